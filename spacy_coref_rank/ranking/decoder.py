"""The one decoder: left to right, each mention joins its best option or starts a cluster."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ..core.arrays import Array
from ..core.jit import compiled
from ..learning.features import Vocabulary
from ..mentions.schema import HE, MODIFIER, SHE
from .analysis import Analysis
from .constraints import keep_from_outer, prefer_agreeing
from .options import Options, Scope

N_CANDIDATES = 5


class Scorer(Protocol):
    """Scores the options of one batch's mentions, which come in order."""

    def __call__(self, k: int, options: Options) -> Array:
        """A float32 score per option."""

    def evidence(self, k: int, options: Options, option: int) -> list[tuple[str, float]]:
        """Each feature of an option with what it adds to the score."""


class RankingModel(Protocol):
    scope: Scope
    paths: Vocabulary | None
    kernel: str | None  # of the anaphoricity classifier that it was trained with
    filters: bool  # whether that classifier is a filter by design
    closest_first: bool

    def scorer(self, analysis: Analysis) -> Scorer: ...


class Decisions(NamedTuple):
    """Per mention. An antecedent is a cluster's latest mention; -1 is NULL and -2 no candidate."""

    cluster: Array
    score: Array
    antecedents: Array  # the best options, best first
    probabilities: Array


def decode(
    model: RankingModel,
    analysis: Analysis,
    *,
    anaphoricity: Array | None = None,
    resolvable: Array | None = None,
    threshold: float = 0.0,
    observe: Callable[[int, Options, Scorer, Array], None] | None = None,
) -> Decisions:
    """``anaphoricity`` is evidence on NULL; a mention that is not ``resolvable`` must choose it.

    ``observe`` sees each mention's options and their probabilities before it joins one.
    """
    n_mentions = len(analysis.mentions)
    options, scorer = (
        Options(analysis, model.scope, model.paths, anaphoricity),
        model.scorer(analysis),
    )
    score = np.zeros(n_mentions, np.float32)
    antecedents = np.full((n_mentions, N_CANDIDATES), -2)
    probabilities = np.zeros((n_mentions, N_CANDIDATES), np.float32)
    may_link = [True] * n_mentions if resolvable is None else resolvable.tolist()
    mentions, ours = analysis.mentions, model.scope.extended
    gendered = (np.isin(mentions["kind"], (HE, SHE)) & ours).tolist()
    inner = ((mentions["role"] == MODIFIER) & (mentions["outer"] >= 0) & ours).tolist()
    for k in range(n_mentions):
        n = options.describe(k)
        if gendered[k]:
            prefer_agreeing(k, options.mentions, options.state, options.table, n)
        elif inner[k]:
            keep_from_outer(k, options.mentions, options.state, options.table, n)
        scores = scorer(k, options)
        choice = _choose(
            k,
            scores,
            options.table,
            n if may_link[k] else 1,
            model.closest_first,
            float(threshold),
            score,
            antecedents,
            probabilities,
        )
        if observe:
            observe(k, options, scorer, scores)
        options.join(k, choice)
    return Decisions(options.state["cluster"], score, antecedents, probabilities)


@compiled
def _choose(
    k: int,
    scores: Array,
    options: Array,
    n: int,
    closest_first: bool,
    threshold: float,
    chosen: Array,
    antecedents: Array,
    probabilities: Array,
) -> int:
    """Turn the scores into probabilities in place. Ties go to NULL, and then to recency."""
    best, top = 0, -np.inf
    for o in range(n):
        if (options[o].allowed or n == 1) and scores[o] > top:
            top = scores[o]
            if not (closest_first and best):
                best = o
    total = 0.0
    for o in range(len(scores)):
        scores[o] = np.exp(scores[o] - top) if o < n and (options[o].allowed or n == 1) else 0.0
        total += scores[o]
    for o in range(n):
        scores[o] /= total
        at = N_CANDIDATES
        while at and scores[o] > probabilities[k, at - 1]:
            at -= 1
            if at + 1 < N_CANDIDATES:
                probabilities[k, at + 1], antecedents[k, at + 1] = (
                    probabilities[k, at],
                    antecedents[k, at],
                )
        if at < N_CANDIDATES:
            probabilities[k, at], antecedents[k, at] = scores[o], options[o].nearest if o else -1
    if scores[best] < threshold:
        best = 0
    chosen[k] = scores[best]
    return best
