"""One mention's options and their features, in buffers that are reused for the next mention."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..learning.features import Vocabulary
from ..learning.layers import Bags
from ..mentions.schema import ONE
from . import catalogue, clusters, constraints, relations, summary
from .analysis import Analysis


@dataclass(frozen=True)
class Scope:
    """Which options a mention has and how they are described. The defaults are Rahman and Ng's."""

    recent_for_pronouns: int = -1  # clusters; -1: all
    recent_for_others: int = -1
    members: int = -1  # latest members compared; -1: all; 0: options are mentions, not clusters
    extended: bool = False  # our own features and constraints, beside the paper's


class Options:
    """Call ``describe`` and then ``join`` for each mention in turn. Option 0 is NULL."""

    def __init__(
        self,
        analysis: Analysis,
        scope: Scope,
        paths: Vocabulary | None,
        anaphoricity: Array | None = None,
    ) -> None:
        self.mentions = mentions = analysis.mentions
        self.scope, self.paths = scope, paths
        self._lower, self._forest = analysis.words.lower, analysis.forest
        self._vectors = analysis.word_tables.vectors
        self._links = clusters.index_links(mentions, self._lower)
        self._recent = np.where(
            mentions["kind"] <= ONE, scope.recent_for_pronouns, scope.recent_for_others
        ).tolist()
        self._null = (
            [catalogue.NULL_BASE] * len(mentions)
            if anaphoricity is None
            else (
                catalogue.NULL_BASE + 1 + catalogue.ANAPHORICITY_EDGES.searchsorted(anaphoricity)
            ).tolist()
        )
        self.state = np.zeros(len(mentions), clusters.STATE)
        n_options = n_pairs = 2 + int(
            (np.arange(len(mentions)) - mentions["document_start"]).max(initial=0)
        )
        if min(scope.recent_for_pronouns, scope.recent_for_others) >= 0:
            recent = max(scope.recent_for_pronouns, scope.recent_for_others)
            n_options = min(n_options, 1 + recent + clusters.MAX_INDEXED)
            if scope.members >= 0:
                n_pairs = min(n_pairs, n_options * (scope.members + 4))
        self.table = np.zeros(n_options, clusters.OPTION)
        self.table["allowed"] = 1
        self.cluster, self.nearest, self.anchor, self.allowed, self._end_pair = (
            self.table[field] for field in ("cluster", "nearest", "anchor", "allowed", "end_pair")
        )
        self.members, self.path_keys = np.zeros((2, n_pairs), np.int64)
        self._path_rows = np.full(n_pairs, -1, np.int32)
        self.relations = np.zeros(n_pairs, catalogue.RELATION)
        self._summaries = np.zeros(n_options, catalogue.SUMMARY_ROW)
        self._relation_table = self.relations.view(np.int64).reshape(n_pairs, -1)
        self._summary_table = self._summaries.view(np.int64).reshape(n_options, -1)
        self._n_relations = (
            len(catalogue.RELATIONS) if scope.extended else catalogue.N_PAPER_RELATIONS
        )
        self._n_summaries = len(catalogue.SUMMARY) * scope.extended
        self._counts = np.zeros(catalogue.RELATION_OFFSETS[-1], np.int64)
        self.ids = np.zeros(
            n_pairs * (self._n_relations + 1) + n_options * self._n_summaries + 3, np.int32
        )
        self.offsets = np.zeros(n_options + 1, np.int64)
        self.offsets[1] = 2 * scope.extended
        self.n = self.n_pairs = 0

    def describe(self, k: int) -> int:
        """Returns the number of options."""
        mentions, state, table, members = self.mentions, self.state, self.table, self.members
        n = self.n = clusters.gather(
            k, mentions, state, self._links, self._recent[k], self.scope.members, table, members
        )
        n_pairs = self.n_pairs = int(self._end_pair[n - 1])
        relations.paper_relations(k, mentions, self._lower, members, n_pairs, self.relations)
        relations.paths(
            k, mentions, self._forest.parent, self._forest.label, members, n_pairs, self.path_keys
        )
        if self.paths is not None:
            self.paths.fill(self.path_keys[:n_pairs], self._path_rows)
        if self.scope.extended:
            relations.name_relations(k, mentions, self._lower, members, n_pairs, self.relations)
            relations.extra_relations(k, mentions, state, members, n_pairs, self.relations)
            constraints.constrain(k, mentions, state, table, n, members, self.relations)
            self.ids[0] = self._null[k]
            self.ids[1] = summary.summarise(
                k,
                mentions,
                state,
                self._vectors,
                table,
                n,
                members,
                self.relations,
                self._summaries,
            )
        summary.encode(
            table,
            n,
            self._relation_table,
            self._n_relations,
            self._path_rows,
            self._summary_table,
            self._n_summaries,
            self._counts,
            self.ids,
            self.offsets,
        )
        return n

    def bags(self) -> Bags:
        """A copy of the options' features."""
        return Bags(self.ids[: self.offsets[self.n]].copy(), self.offsets[: self.n + 1].copy())

    def join(self, k: int, option: int) -> None:
        clusters.join(k, int(self.cluster[option]) if option else k, self.mentions, self.state)
