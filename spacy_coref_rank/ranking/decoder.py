"""The one decoder: left to right, each mention joins its best option or starts a cluster.

Prediction, the network's training and the papers' systems all go through ``_walk``. With the
network it is compiled whole. With any other scorer Python runs it, and only its steps are compiled.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..annotations.prediction import NEW, NO_CANDIDATE
from ..core.arrays import Array, filled
from ..core.hashing import probe
from ..core.jit import compiled, step
from ..learning.features import Vocabulary
from .analysis import Analysis
from .clusters import gather, join
from .constraints import constrain, overrule, penalise_doubted
from .context import Context, context_features
from .features import relations
from .features.catalogue import FIRST_SUMMARIES
from .features.meaning import summarise_meaning
from .features.numbering import number_features
from .features.summary import summarise
from .log import UNJUDGED, Log, Recorder, keep
from .options import Options, Scope, Tables
from .pair_scores import PairScores, add_pair_scores
from .scorers.compiled_network import Layers, score_options
from .scorers.network_model import NetworkScorer

N_CANDIDATES = 5
_FOLLOW_SCORES, _NO_SUGGESTIONS = np.zeros(0, np.int64), np.zeros((0, 0), np.int32)


class Scorer(Protocol):
    """Scores the options of one batch's mentions in Python. The mentions come in order."""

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

    def scorer(self, analysis: Analysis) -> Scorer | NetworkScorer: ...


class Decisions(NamedTuple):
    """Per mention, as in a ``Prediction``."""

    cluster: Array
    score: Array
    antecedents: Array  # [mention, candidate]
    probabilities: Array


def decode(
    tables: Tables,
    scorer: Scorer | NetworkScorer | None,
    follow: Array | None = None,
    record: Callable[[int, Options], None] | None = None,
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
    is_unwatched = record is None and isinstance(scorer, NetworkScorer)
    options = Options.borrowed(tables) if is_unwatched else Options.empty(tables)
    gold = _FOLLOW_SCORES if follow is None else follow
    stretch, suggested, log = 1 if record else max(n, 1), _NO_SUGGESTIONS, None
    scoring: tuple[Any, ...]
    if isinstance(scorer, NetworkScorer):
        values = scorer.start(len(options.table))
        walk, scoring = _compiled_walk, (None, scorer.layers, values, scorer.context, scorer.pairs)
        if scorer.pairs:
            suggested = scorer.pairs.antecedents
        if isinstance(record, Recorder):
            stretch, log = record.STRETCH, record.start(options, values.dense.shape[1])
    else:
        walk, scoring = _walk, (scorer, None, None, None, None)
    fields = tuple(tables), tuple(options), tuple(decisions)  # numba is slow to read their names
    for start in range(0, n, stretch):
        stop = min(start + stretch, n)
        walk(start, stop, *fields, gold, suggested, log, *scoring)
        if record:
            record(stop - 1, options)
    return decisions


def _walk(
    start: int,
    stop: int,
    of_tables: tuple,
    of_options: tuple,
    of_decisions: tuple,
    follow: Array,
    suggested: Array,
    log: Log | None,
    scorer: Scorer | None,
    layers: Layers | None,
    values: Any,
    context: Context | None,
    pairs: PairScores | None,
) -> None:
    """Decide the mentions from ``start`` to ``stop``. What is None is not compiled."""
    t, o, decisions = Tables(*of_tables), Options(*of_options), Decisions(*of_decisions)
    mentions, state, table, members = t.mentions, o.state, o.table, o.members
    for k in range(start, stop):
        if len(follow) and follow[k] == UNJUDGED:
            o.sizes[0], o.sizes[1], decisions.cluster[k] = 1, 0, k
            join(k, k, mentions, state)
            continue
        n = gather(k, mentions, state, t.links, suggested, t.recent[k], t.members, table, members)
        n_pairs = table[n - 1]["end_pair"]
        o.sizes[0], o.sizes[1] = n, n_pairs

        relations.paper_relations(k, mentions, t.lower, members, n_pairs, o.relations)
        relations.paths(k, mentions, t.node_parent, t.node_label, members, n_pairs, o.path_keys)
        probe(o.path_keys[:n_pairs], t.path_keys, t.path_slots, o.path_rows)
        named = 0
        if t.extended:
            relations.name_relations(k, mentions, t.lower, members, n_pairs, o.relations)
            relations.wording_relations(k, mentions, state, members, n_pairs, o.relations)
            relations.discourse_relations(k, mentions, state, members, n_pairs, o.relations)
            named = constrain(k, mentions, state, table, n, o.relations, t.learns_dummies)
            o.ids[0] = t.anaphoricity[k]
            o.ids[1] = summarise(
                k, mentions, state, t.vectors, table, n, members, o.relations, o.summaries
            )
        if t.n_summaries > FIRST_SUMMARIES:
            summarise_meaning(
                k, mentions, state, t.vectors, t.word_vector, t.expected, t.scheme,
                table, n, o.summaries,
            )  # fmt: skip
        if t.overrules:
            overrule(k, mentions, state, table, n)
            table[0]["allowed"] |= named != 0  # so that the forced link gets a probability
        number_features(
            table, n, o.relation_matrix, t.n_relations, o.path_rows, t.path_base,
            o.summary_matrix, t.n_summaries, o.counts, o.ids, o.offsets,
        )  # fmt: skip

        if scorer is not None:
            o.scores[:n] = scorer(k, o)
        if context is not None:
            context_features(k, context, table, n, members, values.dense)
        if layers is not None:
            score_options(k, layers, values, table, n, o.ids, o.offsets, o.scores)
        if pairs is not None:
            add_pair_scores(k, pairs, state, table, n, o.scores)
        penalise_doubted(table, n, o.scores)
        if log is not None:
            keep(k, o, values.dense, log)

        n_open = n if not len(t.resolvable) or t.resolvable[k] else 1
        best = _choose(k, table, n, n_open, o.scores, o.probabilities, t.closest_first, follow)
        if 0 < named < n_open and not len(follow):
            best = named
        if o.probabilities[best] < t.threshold:
            best = 0
        decisions.cluster[k] = table[best]["cluster"] if best else k
        decisions.score[k] = o.probabilities[best]
        _keep_best(
            table, n_open, o.probabilities, decisions.antecedents[k], decisions.probabilities[k]
        )
        join(k, decisions.cluster[k], mentions, state)


_compiled_walk = compiled(_walk)


@step
def _choose(
    k: int,
    options: Array,
    n: int,
    n_open: int,
    scores: Array,
    probabilities: Array,
    closest_first: bool,
    follow: Array,
) -> int:
    """Give the first ``n_open`` options their probabilities, and return the one to take.

    Ties go to NULL, and then to recency.
    """
    best, top, total, gold = 0, -np.inf, 0.0, 0
    for o in range(n_open):
        if options[o].allowed or n_open == 1:
            if scores[o] > top:
                top, best = scores[o], best if closest_first and best else o
            if len(follow) and gold == 0 and o and 0 <= follow[k] == follow[options[o].nearest]:
                gold = o
    for o in range(n):
        is_open = o < n_open and (options[o].allowed or n_open == 1)
        probabilities[o] = np.exp(scores[o] - top) if is_open else 0.0
        total += probabilities[o]
    for o in range(n):
        probabilities[o] /= total
    return gold if len(follow) else best


@step
def _keep_best(
    options: Array, n: int, probabilities: Array, antecedents: Array, best: Array
) -> None:
    """List the likeliest options, by insertion."""
    for o in range(n):
        at = len(best)
        while at and probabilities[o] > best[at - 1]:
            at -= 1
            if at + 1 < len(best):
                best[at + 1], antecedents[at + 1] = best[at], antecedents[at]
        if at < len(best):
            best[at], antecedents[at] = probabilities[o], options[o].nearest if o else NEW
