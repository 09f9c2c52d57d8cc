"""The decoder: from left to right, each mention joins its best option or starts a cluster.

Prediction, the network's training and the papers' systems all use the compiled ``Walk`` of
decoder.pxi. The network scores the options inside that loop. For any other scorer, the loop returns
to Python at each mention.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..annotations.prediction import NEW, NO_CANDIDATE
from ..core.arrays import Array, filled
from ..learning.features import Vocabulary
from ._loops import Walk
from .analysis import Analysis
from .log import Recorder
from .options import Options, Scope, Tables
from .scorers.network_model import NetworkScorer

N_CANDIDATES = 5


class Scorer(Protocol):
    """A scorer in Python for the options of one batch. It is called for the mentions in order."""

    def __call__(self, k: int, options: Options) -> Array:
        """Return a score for each option of mention k."""

    def evidence(self, k: int, options: Options, option: int) -> list[tuple[str, float]]:
        """Return each feature of an option with what it adds to the score."""


class RankingModel(Protocol):
    """A trained ranker of any kind."""

    scope: Scope
    paths: Vocabulary | None
    preferences: Any  # see features.preferences; None if it has none
    kernel: str | None  # of the anaphoricity classifier that it was trained with
    filters: bool  # whether that classifier is a filter by design
    filter_threshold: Any  # the probability at which it was trained to filter, or None
    closest_first: bool

    def scorer(self, analysis: Analysis) -> Scorer | NetworkScorer:
        """Return the scorer for one batch."""


class Decisions(NamedTuple):
    """The decoder's output, with a row per mention as in a ``Prediction``."""

    cluster: Array
    score: Array
    antecedents: Array  # [mention, candidate]
    probabilities: Array


def decode(
    tables: Tables,
    scorer: Scorer | NetworkScorer | None,
    follow: Array | None = None,
    record: Callable[[int, Options], None] | Recorder | None = None,
) -> Decisions:
    """Cluster the mentions of the tables.

    With ``follow``, each mention's gold cluster, the clusters grow by the gold links instead of the
    scores, and no scorer is needed. ``record`` is called after each mention with its options; a
    ``Recorder`` collects them inside the compiled loop instead.
    """
    n = len(tables.mentions)
    decisions = Decisions(
        np.zeros(n, np.int64),
        np.zeros(n, np.float32),
        filled((n, N_CANDIDATES), NO_CANDIDATE, np.int64),
        np.zeros((n, N_CANDIDATES), np.float32),
    )
    if n == 1 and follow is None and record is None:  # it can only be new
        decisions.antecedents[0, 0], decisions.probabilities[0, 0], decisions.score[0] = NEW, 1, 1
        return decisions
    walk = Walk(tables, decisions, follow)
    options = Options(*walk.buffers)
    if isinstance(scorer, NetworkScorer):
        values = scorer.start(len(options.table))
        walk.score_with(scorer.layers, values, scorer.context, scorer.pairs)
        scorer = None
    if isinstance(record, Recorder):
        record.log(walk)
    elif scorer is None and record is None:
        walk.run(n)
    else:
        for k in range(n):
            if walk.describe() and scorer is not None:
                options.scores[: options.n] = scorer(k, options)
            walk.decide()
            if record:
                record(k, options)
    return decisions
