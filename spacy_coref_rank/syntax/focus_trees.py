"""The parse-tree structures that describe a mention's context for the tree kernel.

The dependency relation tree (DRT), the dynamic expansion tree (DET) and the dependency-driven
constituent parse tree (DCPT) are Kong and Zhou's (2011). The substructure is Rahman and Ng's
(2011). A tree's *focus* is the node that stands for the mention.
"""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Ints, Records, indices, offsets_of, ranges, string_id
from ..core.lazy import lazy
from ._loops import linked_seeds
from .dependencies import Dependencies
from .forest import Forest
from .fragments import FOCUS, Fragments, root_paths, seeds_of
from .labels import DEP, NOUN, VERB
from .words import Words

MAX_CHAIN = 20  # governors followed up from a mention
MAX_NODES = 400  # of a subtree that is copied whole

_NP, _X, _Y = map(string_id, ("NP", "x", "y"))
_CHUNKS = [string_id(label) for label in ("NP", "WHNP", "ADJP", "QP")]
_VERBAL = [string_id(label) for label in ("VP", "S", "SQ", "SINV", "SBARQ")]
_VP = string_id("VP")
_PERSON_OF_PRONOUN_TYPE = {1: 1, 2: 1, 3: 2}  # I, we and you; all else is third person


class _Links(NamedTuple):
    """The words of a tree: a chain of governors, and the dependents of the lowest few."""

    chain: int
    with_dependents: int
    relations: Bools  # of the dependents that count
    focus_on_head: bool  # the focus is the node over the head, and not the mention's own


# Stanford's scheme leaves punctuation out.
_DRT = _Links(MAX_CHAIN, MAX_CHAIN, ~DEP.among("punct det"), focus_on_head=True)
_DCPT = _Links(2, 1, ~DEP.among("punct"), focus_on_head=False)


class FocusTrees:
    """A builder of each kind of tree, for the rows of a mention table."""

    def __init__(self, words: Words, forest: Forest, mentions: Records) -> None:
        self.words, self.forest, self.mentions = words, forest, mentions

    def __call__(self, structure: str, rows: slice | Ints) -> Fragments:
        """Return the ``drt``, ``det``, ``dcpt`` or ``substructure`` tree of each of the rows."""
        return getattr(self, structure)(self.mentions[rows])

    @lazy
    def stanford(self) -> Dependencies:
        """Return the dependencies in Stanford's scheme, which Kong and Zhou use."""
        return self.words.dependencies.with_predicates_as_heads(self.words.records)

    @lazy
    def relations(self) -> Forest:
        """Return those dependencies as trees whose nodes are labelled with relations."""
        return Forest.of_relations(self.words, self.stanford)

    def _linked(self, forest: Forest, mentions: Records, links: _Links) -> Fragments:
        """Return the paths to the root from the words that ``links`` joins to each head."""
        head = mentions["head"].copy()
        seeds = linked_seeds(
            head, self.stanford, forest, links.chain, links.with_dependents, links.relations
        )
        focus = forest.parent[forest.preterminal[head]] if links.focus_on_head else mentions["node"]
        return root_paths(forest, seeds, focus)

    def drt(self, mentions: Records) -> Fragments:
        """Return the chain of governors, with every word linked to it except by ``det``."""
        return self._linked(self.relations, mentions, _DRT)

    def dcpt(self, mentions: Records) -> Fragments:
        """Return the paths to the root from the head, its governor and its dependents."""
        return self._linked(self.forest, mentions, _DCPT)

    @lazy
    def _subtree_end(self) -> Ints:
        return self.forest.start.searchsorted(self.forest.end)

    def _subtrees(self, nodes: Ints) -> tuple[Ints, Ints]:
        return ranges(nodes, np.minimum(self._subtree_end[nodes], nodes + MAX_NODES))

    def substructure(self, mentions: Records) -> Fragments:
        """Return the subtree of the mention's parent, with ``x`` for words and ``y`` for it."""
        node = mentions["node"].copy()
        top = np.where(self.forest.parent[node] < 0, node, self.forest.parent[node])
        owner, seed = self._subtrees(top)
        outside = (seed < node[owner]) | (seed >= self._subtree_end[node][owner])
        owner = np.concatenate([owner[outside], indices(len(node))])
        seeds = seeds_of(self.forest, owner, np.concatenate([seed[outside], node]))
        trees = root_paths(self.forest, seeds, node, top)
        is_focus = trees.label & FOCUS != 0
        return trees._replace(
            label=trees.label & ~FOCUS,
            word=np.where(is_focus, np.int64(_Y), np.where(trees.word != 0, np.int64(_X), 0)),
        )

    @lazy
    def _chunk_edges(self) -> tuple[Ints, Ints]:
        """Return the start and end of each word's chunk.

        A chunk is a base noun or adjective phrase, a run of verbs, or else the word alone.
        """
        forest, n = self.forest, len(self.words)
        is_chunk = np.isin(forest.label, _CHUNKS)
        inner = offsets_of(is_chunk)
        base = np.flatnonzero(is_chunk & (inner[self._subtree_end] - inner[1:] == 0))
        joined = np.zeros(n + 1, bool)  # to the word before
        joined[ranges(forest.start[base] + 1, forest.end[base])[1]] = True
        verb = VERB[self.words.tag]
        joined[1:n] |= verb[1:] & verb[:-1] & (np.diff(self.words.segment) == 0)
        edges = np.flatnonzero(~joined)
        chunk = offsets_of(~joined[:n])[1:] - 1
        return edges[chunk], edges[chunk + 1]

    def det(self, mentions: Records) -> Fragments:
        """Return the mention, with nearby candidates, its predicates and its right sibling."""
        node = mentions["node"].copy()
        owner, inside = self._subtrees(node)
        tops, extra = zip(*map(self._expansion, mentions), strict=True)
        owners = indices(len(node)).repeat([len(seeds) for seeds in extra])
        seeds = np.array([seed for seeds in extra for seed in seeds], np.int64)
        owner, seeds = np.concatenate([owner, owners]), np.concatenate([inside, seeds])
        return _without_chains(
            root_paths(
                self.forest, seeds_of(self.forest, owner, seeds), node, np.array(tops, np.int64)
            )
        )

    def _expansion(self, mention: Records) -> tuple[int, list[int]]:
        """Return the node over the mention and two chunks on each side, and the nodes to add."""
        forest, words, node = self.forest, self.words, mention["node"]
        chunk_start, chunk_end = self._chunk_edges
        first, last = words.segment_offsets[mention["segment"] : mention["segment"] + 2]
        low, high = mention["start"], mention["end"]
        for _ in range(2):
            low = chunk_start[low - 1] if low > first else low
            high = chunk_end[high] if high < last else high
        top, seeds = node, []
        while forest.parent[top] >= 0 and (forest.start[top] > low or forest.end[top] < high):
            top = forest.parent[top]
            if forest.label[top] in _VERBAL:
                seeds += self._predicate(top)
        for other in self.mentions[slice(*self._starts.searchsorted([low, mention["start"]]))]:
            if other["end"] <= mention["start"] and other["node"] > top and _agree(mention, other):
                seeds += range(other["node"], self._subtree_end[other["node"]])
        parent, sibling = forest.parent[node], self._subtree_end[node]
        if parent >= 0 and forest.label[parent] == _NP and sibling < self._subtree_end[parent]:
            span = np.arange(forest.start[sibling], forest.end[sibling], dtype=np.int64)
            governor = words.dependencies.parent[span]
            heads = span[(governor < span[0]) | (governor > span[-1])]
            seeds.append(forest.preterminal[max(heads, key=lambda word: NOUN[words.tag[word]])])
        return int(top), seeds

    @lazy
    def _starts(self) -> Ints:
        return np.ascontiguousarray(self.mentions["start"])

    def _predicate(self, node: int) -> list[int]:
        """Return the node of the verb that heads a clause or verb phrase, if there is one."""
        child = node + 1
        while child < self._subtree_end[node]:
            if self.forest.word[child] and VERB[self.words.tag[self.forest.start[child]]]:
                return [child]
            if self.forest.label[child] == _VP:
                node, child = child, child + 1
            else:
                child = self._subtree_end[child]
        return []


def _agree(first: Records, second: Records) -> bool:
    def person(mention: Records) -> int:
        return _PERSON_OF_PRONOUN_TYPE.get(int(mention["pronoun_type"]), 3)

    return person(first) == person(second) and all(
        first[field] == second[field] or not first[field] or not second[field]
        for field in ("number", "gender")
    )


def _without_chains(trees: Fragments) -> Fragments:
    """Remove each phrase whose only child has its category; the focus mark passes down."""
    first = np.repeat(trees.offsets[:-1], np.diff(trees.offsets))
    parent = np.where(trees.parent < 0, -1, trees.parent + first)
    label, difference = trees.label.copy(), trees.label ^ np.roll(trees.label, -1)
    only_child = np.bincount(parent[parent >= 0], minlength=len(parent)) == 1
    removed = only_child & ((difference == 0) | (difference == FOCUS))
    for node in np.flatnonzero(removed):  # in pre-order, so a parent is settled before its child
        if label[node] & FOCUS:
            label[node + 1] = label[node]
        parent[node + 1] = parent[node]
    position = offsets_of(~removed)
    parent = np.where(parent < 0, -1, position[parent] - position[first])
    return Fragments(
        position[trees.offsets], label[~removed], trees.word[~removed], parent[~removed]
    )
