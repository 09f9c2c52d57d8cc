"""The trees that describe a mention's context.

DRT, DET and DCPT are Kong and Zhou's (2011); the substructure is Rahman and Ng's (2011).
"""

from functools import cached_property

import numpy as np

from ..core.arrays import Array, offsets_of, ranges, string_id
from .dependencies import Dependencies
from .forest import Forest
from .fragments import FOCUS, Fragments, root_paths
from .labels import DEP, NOUN, VERB
from .words import Words

MAX_CHAIN = 20  # governors followed up from a mention
MAX_DEPENDENTS = 30  # of one word
MAX_NODES = 400  # of a subtree that is copied whole

_NP, _X, _Y = map(string_id, ("NP", "x", "y"))
_CHUNKS = [string_id(label) for label in ("NP", "WHNP", "ADJP", "QP")]
_VERBAL = [string_id(label) for label in ("VP", "S", "SQ", "SINV", "SBARQ")]
_VP = _VERBAL[0]


class FocusTrees:
    """Builds each kind of tree for rows of a mention table."""

    def __init__(self, words: Words, forest: Forest, mentions: Array, is_be: Array) -> None:
        self.words, self.forest, self.mentions, self.is_be = words, forest, mentions, is_be

    def __call__(self, structure: str, rows: slice | Array) -> Fragments:
        return getattr(self, structure)(self.mentions[rows])

    @cached_property
    def stanford(self) -> Dependencies:
        return self.words.dependencies.with_predicates_as_heads(self.is_be)

    @cached_property
    def relations(self) -> Forest:
        return Forest.of_relations(self.words, self.stanford)

    def _dependents(self, word: Array) -> tuple[Array, Array]:
        first = self.stanford.child_offsets[word]
        owner, at = ranges(
            first, np.minimum(self.stanford.child_offsets[word + 1], first + MAX_DEPENDENTS)
        )
        dependent = self.stanford.children[at]
        kept = self.stanford.dep[dependent] != DEP["punct"]  # Stanford's scheme leaves it out
        return owner[kept], dependent[kept]

    @staticmethod
    def _paths(
        forest: Forest,
        owners: list[Array],
        seeds: list[Array],
        focus: Array,
        top: Array | None = None,
    ) -> Fragments:
        owner, seed = np.concatenate(owners), np.concatenate(seeds)
        offsets = offsets_of(np.bincount(owner, minlength=len(focus)))
        return root_paths(forest, seed[np.lexsort((seed, owner))], offsets, focus, top)

    def drt(self, mentions: Array) -> Fragments:
        """The chain of governors, with every word linked to it except by ``det``."""
        chain = [mentions["head"]]
        while len(chain) < MAX_CHAIN and (chain[-1] >= 0).any():
            chain.append(np.where(chain[-1] >= 0, self.stanford.parent[chain[-1]], -1))
        table = np.stack(chain, axis=1)
        owner, word = np.nonzero(table >= 0)[0], table[table >= 0]
        of_word, dependent = self._dependents(word)
        kept = self.stanford.dep[dependent] != DEP["det"]
        leaf = self.relations.preterminal
        return self._paths(
            self.relations,
            [owner, owner[of_word[kept]]],
            [leaf[word], leaf[dependent[kept]]],
            self.relations.parent[leaf[mentions["head"]]],
        )

    def dcpt(self, mentions: Array) -> Fragments:
        """The path to the root, with the paths of the head, its governor and its dependents."""
        head, each, leaf = mentions["head"], np.arange(len(mentions)), self.forest.preterminal
        governor = self.stanford.parent[head]
        owner, dependent = self._dependents(head)
        return self._paths(
            self.forest,
            [each, each, owner],
            [leaf[head], leaf[np.where(governor < 0, head, governor)], leaf[dependent]],
            mentions["node"],
        )

    @cached_property
    def _subtree_end(self) -> Array:
        return self.forest.start.searchsorted(self.forest.end)

    def _subtrees(self, nodes: Array) -> tuple[Array, Array]:
        return ranges(nodes, np.minimum(self._subtree_end[nodes], nodes + MAX_NODES))

    def substructure(self, mentions: Array) -> Fragments:
        """The subtree under the mention's parent, with ``x`` for words and ``y`` for it."""
        node = mentions["node"]
        top = np.where(self.forest.parent[node] < 0, node, self.forest.parent[node])
        owner, seed = self._subtrees(top)
        outside = (seed < node[owner]) | (seed >= self._subtree_end[node][owner])
        trees = self._paths(
            self.forest, [owner[outside], np.arange(len(node))], [seed[outside], node], node, top
        )
        is_focus = trees.label & FOCUS != 0
        return trees._replace(
            label=trees.label ^ FOCUS * is_focus,
            word=np.where(is_focus, _Y, _X * (trees.word != 0)),
        )

    @cached_property
    def _chunk_edges(self) -> tuple[Array, Array]:
        """Each word's chunk: the lowest noun or adjective phrase right above it, if that has no
        phrase of these kinds inside; a run of verbs; or the word alone."""
        forest, n = self.forest, len(self.words)
        is_chunk = np.isin(forest.label, _CHUNKS)
        inner = offsets_of(is_chunk)
        base = np.flatnonzero(is_chunk & (inner[self._subtree_end] - inner[1:] == 0))
        joined = np.zeros(n + 1, bool)  # to the word before
        joined[ranges(forest.start[base] + 1, forest.end[base])[1]] = True
        verb = VERB[self.words.tag]
        joined[1:n] |= verb[1:] & verb[:-1] & (np.diff(self.words.segment) == 0)
        edges = np.flatnonzero(~joined)
        chunk = np.cumsum(~joined[:n]) - 1
        return edges[chunk], edges[chunk + 1]

    def det(self, mentions: Array) -> Fragments:
        """The mention, with nearby candidates, its predicates and its first right sibling."""
        node = mentions["node"]
        owner, inside = self._subtrees(node)
        tops, extra = zip(*map(self._expansion, mentions), strict=True)
        owners = np.repeat(np.arange(len(node)), [len(seeds) for seeds in extra])
        seeds = np.array([seed for seeds in extra for seed in seeds], np.int64)
        return _without_chains(
            self._paths(self.forest, [owner, owners], [inside, seeds], node, np.array(tops))
        )

    def _expansion(self, mention: Array) -> tuple[int, list[int]]:
        forest, words, node = self.forest, self.words, mention["node"]
        chunk_start, chunk_end = self._chunk_edges
        first, last = words.segment_offsets[mention["segment"] + np.arange(2)]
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
            span = np.arange(forest.start[sibling], forest.end[sibling])
            governor = words.dependencies.parent[span]
            heads = span[(governor < span[0]) | (governor > span[-1])]
            seeds.append(forest.preterminal[max(heads, key=lambda word: NOUN[words.tag[word]])])
        return int(top), seeds

    @cached_property
    def _starts(self) -> Array:
        return np.ascontiguousarray(self.mentions["start"])

    def _predicate(self, node: int) -> list[int]:
        """The verb that heads a clause or verb phrase."""
        child = node + 1
        while child < self._subtree_end[node]:
            if self.forest.word[child] and VERB[self.words.tag[self.forest.start[child]]]:
                return [child]
            if self.forest.label[child] == _VP:
                node, child = child, child + 1
            else:
                child = self._subtree_end[child]
        return []


def _agree(first: Array, second: Array) -> bool:
    def person(mention: Array) -> int:
        return {1: 1, 2: 1, 3: 2}.get(int(mention["pronoun_type"]), 3)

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
