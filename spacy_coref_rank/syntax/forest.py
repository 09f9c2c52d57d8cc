"""The trees of many sentences as flat arrays, in pre-order."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Bools, Floats, Ints, indices, string_id
from ..core.jit import compiled
from .dependencies import Dependencies
from .labels import DEP, TAG
from .words import Words

_RELATION_NAMES = [name.lower() for name in DEP.names]


class Phrases(NamedTuple):
    """Labelled word spans that do not cross. Of equal spans, the outer one comes first."""

    names: list[str]
    label: Ints  # index into names
    start: Ints
    end: Ints  # exclusive


class Forest:
    """Phrases and one preterminal per word. All arrays but the last have an entry per node."""

    start: Ints
    end: Ints
    label: Ints  # a hash of its name
    word: Ints  # a hash of a preterminal's word; 0 for a phrase
    parent: Ints  # -1 for a root
    preterminal: Ints  # each word's node

    def __init__(self, words: Words, phrases: Phrases) -> None:
        n = len(phrases.label)
        table = np.zeros((4, n + len(words)), np.int64)
        start, end, label, word = table
        start[:n], end[:n] = phrases.start, phrases.end
        label[:n] = _label_ids(tuple(phrases.names))[phrases.label]
        places = indices(len(words) + 1)
        start[n:], end[n:] = places[:-1], places[1:]
        label[n:], word[n:] = TAG.ids[words.tag], words.lower
        order = np.lexsort((-end, start))
        self.names = phrases.names + TAG.names
        self.start, self.end, self.label, self.word = table.take(order, axis=1)
        self.parent = enclosing(self.start, self.end)
        (self.preterminal,) = (order >= n).nonzero()

    @classmethod
    def of_relations(cls, words: Words, tree: Dependencies) -> "Forest":
        """Make each word a node, named for its relation, over its preterminal and dependents."""
        return cls(words, Phrases(_RELATION_NAMES, tree.dep, tree.left, tree.right + 1))

    def nodes(self, start: Ints, end: Ints) -> Ints:
        """Return each span's highest node with exactly its words, else the lowest over them."""
        nodes = self.preterminal[start]
        _climb(nodes, start.copy(), end.copy(), self.start, self.end, self.parent)
        return nodes

    def name(self, node: int) -> str:
        """Return a node's label as text."""
        return next(name for name in self.names if string_id(name) == self.label[node])

    def path(self, source: int, target: int) -> list[str]:
        """Return the labels from one node to another, through ``R`` between two trees."""
        up, down = [], []
        while source != target:
            if source > target:
                up.append(self.name(source))
                source = self.parent[source]
            else:
                down.append(self.name(target))
                target = self.parent[target]
        return [*up, self.name(source) if source >= 0 else "R", *reversed(down)]


@lru_cache(maxsize=16)
def _label_ids(names: tuple[str, ...]) -> Ints:
    return np.array([string_id(name) for name in names], np.int64)


def enclosing(start: Ints, end: Ints) -> Ints:
    """Return the nearest span around each, or -1. They are sorted by start, then longest first."""
    parent = np.empty(len(start), np.int64)
    _link(np.ascontiguousarray(end, np.int64), parent)
    return parent


def uncrossed(start: Ints, end: Ints, score: Array) -> Ints:
    """Return the spans' indices in pre-order, less repeats and the weaker of two that cross."""
    order = np.lexsort((-score, -end, start))
    kept, stack = np.empty(len(order), bool), np.empty(len(order), np.int64)
    _drop_crossing(start[order], end[order], score[order].astype(np.float64), kept, stack)
    return order[kept]


@compiled
def _link(end: Ints, parent: Ints) -> None:
    for node in range(len(end)):
        above = node - 1
        while above >= 0 and end[above] < end[node]:
            above = parent[above]
        parent[node] = above


@compiled
def _climb(
    nodes: Array, start: Array, end: Array, node_start: Array, node_end: Ints, parent: Ints
) -> None:
    for i in range(len(nodes)):
        node = nodes[i]
        while parent[node] >= 0 and (
            node_end[node] < end[i]
            or (node_start[parent[node]] == start[i] and node_end[parent[node]] == end[i])
        ):
            node = parent[node]
        nodes[i] = node


@compiled
def _drop_crossing(start: Ints, end: Ints, score: Floats, kept: Bools, stack: Ints) -> None:
    depth = 0  # the stack holds the kept spans that are still open, innermost last
    for span in range(len(start)):
        while depth and end[stack[depth - 1]] <= start[span]:
            depth -= 1
        wins = span == 0 or start[span] != start[span - 1] or end[span] != end[span - 1]
        below = depth
        while wins and below and end[stack[below - 1]] < end[span]:
            below -= 1
            wins = score[span] > score[stack[below]]
        kept[span] = wins
        if wins:
            for crossed in range(below, depth):
                kept[stack[crossed]] = False
            stack[below] = span
            depth = below + 1
