"""The trees of many sentences as flat arrays, in pre-order."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, string_id
from ..core.jit import compiled
from .dependencies import Dependencies
from .labels import DEP, TAG
from .words import Words

_RELATION_NAMES = [name.lower() for name in DEP.names]


class Phrases(NamedTuple):
    """Labelled word spans that do not cross. Of equal spans, the outer one comes first."""

    names: list[str]
    label: Array  # index into names
    start: Array
    end: Array  # exclusive


class Forest:
    """Phrases and one preterminal per word."""

    def __init__(self, words: Words, phrases: Phrases) -> None:
        n, every_word = len(phrases.label), np.arange(len(words))
        start = np.concatenate([phrases.start, every_word])
        end = np.concatenate([phrases.end, every_word + 1])
        order = np.lexsort((-end, start))
        label_ids = np.array([string_id(name) for name in phrases.names], np.int64)
        self.names = [*phrases.names, *TAG.names]
        self.start, self.end = start[order], end[order]
        self.label = np.concatenate([label_ids[phrases.label], TAG.ids[words.tag]])[order]
        self.word = np.concatenate([np.zeros(n, np.int64), words.lower])[order]  # 0: a phrase
        self.preterminal = np.flatnonzero(order >= n)  # per word
        self.parent = enclosing(self.start, self.end)

    @classmethod
    def of_relations(cls, words: Words, tree: Dependencies) -> "Forest":
        """Each word as a relation node over its preterminal and its dependents."""
        return cls(words, Phrases(_RELATION_NAMES, tree.dep, tree.left, tree.right + 1))

    def nodes(self, start: Array, end: Array) -> Array:
        """For each word span the highest node with exactly that span, else the lowest over it."""
        nodes = self.preterminal[start]
        _climb(nodes, start, end, self.start, self.end, self.parent)
        return nodes

    def name(self, node: int) -> str:
        return next(name for name in self.names if string_id(name) == self.label[node])

    def path(self, source: int, target: int) -> list[str]:
        """The labels from one node to another, through ``R`` if they are in different trees."""
        up, down = [], []
        while source != target:
            if source > target:
                up.append(self.name(source))
                source = self.parent[source]
            else:
                down.append(self.name(target))
                target = self.parent[target]
        return [*up, self.name(source) if source >= 0 else "R", *reversed(down)]


def enclosing(start: Array, end: Array) -> Array:
    """For spans sorted by start and then longest first: the nearest span around each, or -1."""
    parent = np.empty(len(start), np.int64)
    _link(np.ascontiguousarray(end), parent)
    return parent


def uncrossed(start: Array, end: Array, score: Array) -> Array:
    """Indices of the spans in pre-order, less repeats and the weaker of any two that cross."""
    order = np.lexsort((-score, -end, start))
    kept = np.ones(len(order), bool)
    _drop_crossing(
        start[order],
        end[order],
        score[order].astype(np.float64),
        kept,
        np.empty(len(order), np.int64),
    )
    return order[kept]


@compiled
def _link(end: Array, parent: Array) -> None:
    for node in range(len(end)):
        above = node - 1
        while above >= 0 and end[above] < end[node]:
            above = parent[above]
        parent[node] = above


@compiled
def _climb(
    nodes: Array, start: Array, end: Array, node_start: Array, node_end: Array, parent: Array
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
def _drop_crossing(start: Array, end: Array, score: Array, kept: Array, stack: Array) -> None:
    depth = 0
    for span in range(len(start)):
        while depth and end[stack[depth - 1]] <= start[span]:
            depth -= 1
        below = depth
        while below and end[stack[below - 1]] < end[span] and kept[span]:
            below -= 1
            kept[span] = score[span] > score[stack[below]]
        if span and start[span] == start[span - 1] and end[span] == end[span - 1]:
            kept[span] = False
        if kept[span]:
            for crossed in range(below, depth):
                kept[stack[crossed]] = False
            stack[below] = span
            depth = below + 1
