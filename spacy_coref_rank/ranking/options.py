"""The decoder's inputs, and the buffers that hold one mention's options at a time."""

from dataclasses import dataclass
from numbers import Integral
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, filled
from ..core.errors import require_fit
from ..learning.features import Vocabulary
from ..learning.layers import Bags
from ..mentions.schema import IS_PRONOUN
from ._loops import ALL, index_links
from .analysis import Analysis
from .features import catalogue
from .features.preferences import expectations

FEW_RECENT = 2
_NO_PATHS = Vocabulary(np.zeros(0, np.int64))


@dataclass(frozen=True)
class Scope:
    """The limits on a mention's options, and their features. The defaults are Rahman and Ng's."""

    recent_for_pronouns: int = ALL  # clusters
    recent_for_others: int = ALL
    members: int = ALL  # the latest that are compared; with 0, options are mentions, not clusters
    extended: bool = False  # our own features and constraints, beside the paper's
    summaries: int = catalogue.FIRST_SUMMARIES  # how many of them an extended model knows
    events: bool = False  # whether verbs are among its mentions
    learns_dummies: bool = False  # else an *it* that looks like a dummy is never linked
    # A noun phrase whose anaphoricity is under this has only FEW_RECENT of the recent clusters.
    unlikely_under: float = 0.0

    def __post_init__(self) -> None:
        counts = self.recent_for_pronouns, self.recent_for_others, self.members
        require_fit(
            all(isinstance(count, Integral) and ALL <= count < 2**31 for count in counts),
            f"numbers of recent clusters and of members, or {ALL} for all, but got {counts}",
        )
        require_fit(self.summaries in range(len(catalogue.SUMMARY) + 1), "known summary features")

    @property
    def path_base(self) -> int:
        """Return the number of the first path feature."""
        return catalogue.SUMMARY_OFFSETS.item(self.summaries)


class Tables(NamedTuple):
    """The arrays of a batch that the decoder reads, and the decoder's settings."""

    mentions: Array  # schema.MENTION
    lower: Array  # [word]
    node_parent: Array  # [node of the forest]
    node_label: Array
    vectors: Array  # float32 [row of the word tables, axis]
    word_vector: Array  # [word]: its row of the vectors
    expected: Array  # float32 [mention, axis]; see features.preferences
    scheme: int  # an index into catalogue.SCHEMES
    links: Array  # see ``index_links`` in clusters.pxi
    anaphoricity: Array  # [mention]: NULL's feature
    resolvable: Array | None  # bool [mention]; any other must choose NULL
    paths: Vocabulary  # the model's
    path_base: int
    recent: Array  # [mention]: how many of the latest clusters are its options
    most_recent: int  # the largest of those numbers, or ALL
    members: int
    extended: bool
    learns_dummies: bool
    n_summaries: int
    overrules: bool  # false in training; see ``overrule`` in constraints.pxi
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
        """Collect a batch's arrays.

        ``anaphoricity`` becomes a feature of NULL, and ``threshold`` is the lowest probability at
        which a link is made.
        """
        mentions, lower = analysis.mentions, analysis.words.lower
        limits = scope.recent_for_pronouns, scope.recent_for_others
        is_pronoun = IS_PRONOUN[mentions["kind"]]
        recent = np.array(limits[::-1], np.int64).take(is_pronoun)
        if anaphoricity is None:
            null = filled(len(mentions), catalogue.NULL_BASE, np.int64)
        else:
            null = catalogue.ANAPHORICITY_EDGES.searchsorted(anaphoricity) + (
                catalogue.NULL_BASE + 1
            )
            recent[(anaphoricity < scope.unlikely_under) & ~is_pronoun] = FEW_RECENT
        return cls(
            mentions,
            lower,
            analysis.forest.parent,
            analysis.forest.label,
            analysis.word_tables.vectors,
            analysis.word_tables.lookup(analysis.words).vector,
            expectations(analysis, preferences),
            scheme,
            index_links(mentions, lower),
            null,
            resolvable,
            _NO_PATHS if paths is None else paths,
            scope.path_base,
            recent,
            ALL if ALL in limits else max(*limits, FEW_RECENT),
            scope.members,
            scope.extended,
            scope.learns_dummies,
            scope.summaries if scope.extended else 0,
            scope.extended and not training,
            closest_first,
            float(threshold),
        )


class Options(NamedTuple):
    """The clusters so far, and the latest mention's options. Option 0 is NULL.

    A *pair* is the mention and one member of an option.
    """

    state: Array  # [mention]; options.pxi describes its fields, and those of ``table``
    sizes: Array  # the numbers of options and of pairs in use
    table: Array  # [option]
    scores: Array  # float32 [option]
    probabilities: Array  # float32 [option]
    members: Array  # [pair]
    relations: Array  # catalogue.RELATION [pair]
    path_keys: Array  # [pair]
    ids: Array  # int32; option o has the features ids[offsets[o]:offsets[o + 1]]
    offsets: Array

    @property
    def n(self) -> int:
        """Return the number of options, including NULL."""
        return int(self.sizes[0])

    @property
    def n_pairs(self) -> int:
        """Return the number of pairs over all options."""
        return int(self.sizes[1])

    @property
    def nearest(self) -> Array:
        """Return each option's latest member. NULL's entry has no meaning."""
        return self.table["nearest"][: self.n]

    @property
    def barred(self) -> Array:
        """Return for each option the bits of the ``Constraint``s that rule it out, or 0."""
        return self.table["barred"][: self.n]

    def bags(self) -> Bags:
        """Return a copy of the options' features."""
        n = self.n
        return Bags(self.ids[: self.offsets[n]].copy(), self.offsets[: n + 1].copy())
