"""What the decoder reads, and the buffers that hold one mention's options at a time."""

from dataclasses import dataclass
from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Floats, Ints, Records, zero_table
from ..core.jit import compiled
from ..learning.features import Vocabulary
from ..learning.layers import Bags
from ..mentions.schema import IS_PRONOUN
from . import clusters
from .analysis import Analysis
from .clusters import ALL
from .features import catalogue
from .features.preferences import expectations

FEW_RECENT = 2
_FEW_MENTIONS = 30  # so few that allocating their buffers would cost as much as filling them
_NO_PATHS = Vocabulary(np.zeros(0, np.int64))
_NO_EVIDENCE, _NO_FILTER = np.zeros(0), np.zeros(0, bool)


@dataclass(frozen=True)
class Scope:
    """Which options a mention has and how they are described. The defaults are Rahman and Ng's."""

    recent_for_pronouns: int = ALL  # clusters
    recent_for_others: int = ALL
    members: int = ALL  # the latest that are compared; with 0, options are mentions, not clusters
    extended: bool = False  # our own features and constraints, beside the paper's
    summaries: int = catalogue.FIRST_SUMMARIES  # how many of them an extended model knows
    events: bool = False  # whether verbs are among its mentions
    learns_dummies: bool = False  # else an *it* that looks like a dummy is never linked
    # A noun phrase whose anaphoricity is under this has only FEW_RECENT of the recent clusters.
    unlikely_under: float = 0.0

    @property
    def path_base(self) -> int:
        """The number of the first path feature."""
        return catalogue.SUMMARY_OFFSETS.item(self.summaries)


class Tables(NamedTuple):
    """All that the decoder reads of a batch, with its settings."""

    mentions: Array  # schema.MENTION
    lower: Array  # [word]
    node_parent: Array  # [node of the forest]
    node_label: Array
    vectors: Array  # float32 [row of the word tables, axis]
    word_vector: Array  # [word]: its row of the vectors
    expected: Array  # float32 [mention, axis]; see features.preferences
    scheme: int  # an index into catalogue.SCHEMES
    links: Array  # see clusters.index_links
    anaphoricity: Array  # [mention]: NULL's feature
    resolvable: Array  # bool [mention]; any other must choose NULL. If empty, all are.
    path_keys: Array  # the model's vocabulary of paths
    path_slots: Array
    path_base: int
    recent: Array  # [mention]: how many of the latest clusters are its options
    most_recent: int  # the largest of those numbers, or ALL
    members: int
    extended: bool
    learns_dummies: bool
    n_relations: int
    n_summaries: int
    overrules: bool  # false in training; see constraints.overrule
    closest_first: bool
    threshold: float

    @classmethod
    def of(
        cls,
        analysis: Analysis,
        scope: Scope,
        paths: Vocabulary | None = None,
        *,
        preferences: Array | None = None,
        scheme: int = 0,
        anaphoricity: Array | None = None,
        resolvable: Array | None = None,
        training: bool = False,
        closest_first: bool = False,
        threshold: float = 0.0,
    ) -> "Tables":
        """``anaphoricity`` is evidence on NULL, and ``threshold`` a link's least probability."""
        mentions, lower = analysis.mentions, analysis.words.lower
        limits = scope.recent_for_pronouns, scope.recent_for_others
        null, recent = np.empty(len(mentions), np.int64), np.empty(len(mentions), np.int64)
        evidence = _NO_EVIDENCE if anaphoricity is None else anaphoricity
        _weigh_anaphoricity(mentions, evidence, *limits, scope.unlikely_under, null, recent)
        paths = _NO_PATHS if paths is None else paths
        return cls(
            mentions,
            lower,
            analysis.forest.parent,
            analysis.forest.label,
            analysis.word_tables.vectors,
            analysis.word_tables.lookup(analysis.words).vector,
            expectations(analysis, preferences),
            scheme,
            clusters.index_links(mentions, lower),
            null,
            _NO_FILTER if resolvable is None else resolvable,
            paths.keys,
            paths.slots,
            scope.path_base,
            recent,
            ALL if ALL in limits else max(*limits, FEW_RECENT),
            scope.members,
            scope.extended,
            scope.learns_dummies,
            len(catalogue.RELATIONS) if scope.extended else catalogue.N_PAPER_RELATIONS,
            scope.summaries if scope.extended else 0,
            scope.extended and not training,
            closest_first,
            float(threshold),
        )


@compiled
def _weigh_anaphoricity(
    mentions: Records,
    anaphoricity: Floats,
    for_pronouns: int,
    for_others: int,
    unlikely_under: float,
    null: Ints,
    recent: Ints,
) -> None:
    """Write NULL's feature and the number of recent options. ``anaphoricity`` may be empty."""
    for k in range(len(mentions)):
        is_pronoun = IS_PRONOUN[mentions[k].kind]
        null[k], recent[k] = catalogue.NULL_BASE, for_pronouns if is_pronoun else for_others
        if len(anaphoricity):
            null[k] += 1
            for edge in catalogue.ANAPHORICITY_EDGES:
                null[k] += edge < anaphoricity[k]
            if anaphoricity[k] < unlikely_under and not is_pronoun:
                recent[k] = FEW_RECENT


class Options(NamedTuple):
    """The clusters so far, and the latest mention's options. Option 0 is NULL.

    A *pair* is the mention and one member of an option.
    """

    state: Array  # clusters.STATE [mention]
    sizes: Array  # the numbers of options and of pairs in use
    table: Array  # clusters.OPTION [option]
    scores: Array  # float32 [option]
    probabilities: Array  # float32 [option]
    summaries: Array  # catalogue.SUMMARY_ROW [option]
    summary_matrix: Array  # the same memory, as [option, field]
    members: Array  # [pair]
    relations: Array  # catalogue.RELATION [pair]
    relation_matrix: Array  # the same memory, as [pair, field]
    path_keys: Array  # [pair]
    path_rows: Array  # int32 [pair]
    counts: Array  # scratch, by value of a relation
    ids: Array  # int32; option o has the features ids[offsets[o]:offsets[o + 1]]
    offsets: Array

    @classmethod
    def empty(cls, tables: Tables) -> "Options":
        """Allocate buffers that hold the options of any mention of the tables."""
        n_mentions = len(tables.mentions)
        n_options = n_pairs = n_mentions + 2
        if tables.most_recent != ALL:
            n_options = min(n_options, 1 + tables.most_recent + clusters.MAX_INDEXED)
            if tables.members != ALL:
                n_pairs = min(n_pairs, n_options * (tables.members + clusters.MAX_TELLING))
        buffers = _buffers(
            n_options, n_pairs, tables.n_relations, tables.n_summaries, tables.extended
        )
        return cls(zero_table(n_mentions, clusters.STATE), *buffers)

    @classmethod
    def borrowed(cls, tables: Tables) -> "Options":
        """Like ``empty``, but a short text gets buffers that this thread's next one gets again."""
        n_mentions = len(tables.mentions)
        if n_mentions > _FEW_MENTIONS:
            return cls.empty(tables)
        buffers = _shared_buffers(
            get_ident(), tables.n_relations, tables.n_summaries, tables.extended
        )
        return cls(zero_table(n_mentions, clusters.STATE), *buffers)

    @property
    def n(self) -> int:
        return int(self.sizes[0])

    @property
    def n_pairs(self) -> int:
        return int(self.sizes[1])

    @property
    def nearest(self) -> Array:
        """Each option's latest member; NULL's entry means nothing."""
        return self.table["nearest"][: self.n]

    def bags(self) -> Bags:
        """Return a copy of the options' features."""
        n = self.n
        return Bags(self.ids[: self.offsets[n]].copy(), self.offsets[: n + 1].copy())


def _buffers(
    n_options: int, n_pairs: int, n_relations: int, n_summaries: int, extended: bool
) -> tuple[Array, ...]:
    """The fields of ``Options`` after ``state``. None keeps anything from mention to mention."""
    table = zero_table(n_options, clusters.OPTION)
    table["allowed"] = 1
    summaries = np.zeros((n_options, catalogue.N_AXES * len(catalogue.SUMMARY)), np.int64)
    relations = np.zeros((n_pairs, len(catalogue.RELATIONS)), np.int64)
    offsets = np.zeros(n_options + 1, np.int64)
    offsets[1] = n_null = 2 if extended else 0
    n_ids = n_null + n_pairs * (n_relations + 1) + n_options * n_summaries + 1
    return (
        np.zeros(2, np.int64),
        table,
        np.zeros(n_options, np.float32),
        np.zeros(n_options, np.float32),
        np.ndarray(n_options, catalogue.SUMMARY_ROW, summaries),
        summaries,
        np.zeros(n_pairs, np.int64),
        np.ndarray(n_pairs, catalogue.RELATION, relations),
        relations,
        np.zeros(n_pairs, np.int64),
        np.zeros(n_pairs, np.int32),
        np.zeros(catalogue.RELATION_OFFSETS[-1], np.int64),
        np.zeros(n_ids, np.int32),
        offsets,
    )


@lru_cache(maxsize=64)
def _shared_buffers(
    thread: int, n_relations: int, n_summaries: int, extended: bool
) -> tuple[Array, ...]:
    return _buffers(_FEW_MENTIONS + 2, _FEW_MENTIONS + 2, n_relations, n_summaries, extended)
