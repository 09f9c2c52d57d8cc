"""Small trees around a mention, as flat arrays: what the tree kernel compares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, offsets_of, ranges
from ..core.jit import compiled
from .forest import Forest

FOCUS = np.int64(-1 << 63)  # the sign bit, which no label has, is the papers' "-CUR"
MAX_DEPTH = 60  # levels followed up from a node
_NO_TOPS = np.zeros(0, np.int64)


class Fragments(NamedTuple):
    """Tree ``i`` has the nodes ``offsets[i]:offsets[i + 1]``, in pre-order."""

    offsets: Ints
    label: Ints
    word: Ints  # 0 unless the node is a preterminal
    parent: Ints  # within its tree; -1 for the root

    @property
    def size(self) -> int:
        """The number of trees."""
        return len(self.offsets) - 1

    def take(self, trees: Ints) -> "Fragments":
        """Return the trees with these indices."""
        _, nodes = ranges(self.offsets[trees], self.offsets[trees + 1])
        return Fragments(offsets_of(np.diff(self.offsets)[trees]), *(a[nodes] for a in self[1:]))

    def run(self, trees: slice) -> "Fragments":
        """Return some consecutive trees, without copying their nodes."""
        offsets = self.offsets[trees.start : trees.stop + 1]
        first, last = offsets.item(0), offsets.item(-1)
        return Fragments(offsets - first, *(column[first:last] for column in self[1:]))

    @classmethod
    def join(cls, parts: Sequence["Fragments"]) -> "Fragments":
        """Return the trees of all parts, in order."""
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(offsets_of(sizes), *(np.concatenate([p[i] for p in parts]) for i in (1, 2, 3)))


def seeds_of(forest: Forest, tree: Ints, node: Ints) -> Ints:
    """Return one number for each pair of a tree and a node that it must have, sorted."""
    return np.sort(tree * len(forest.parent) + node)


def root_paths(forest: Forest, seeds: Ints, focus: Ints, top: Ints = _NO_TOPS) -> Fragments:
    """Return a tree for each focus node: the union of the paths up from its seeds.

    A path ends at the tree's ``top``, or else at the root.
    """
    offsets, capacity = np.zeros(len(focus) + 1, np.int64), 8 * len(seeds) + MAX_DEPTH
    while True:
        table = np.empty((4, capacity), np.int64)
        if _collect(forest.parent, forest.label, forest.word, seeds, focus, top, offsets, table):
            size = offsets.item(-1)
            return Fragments(offsets, table[1, :size], table[2, :size], table[3, :size])
        capacity *= 4


@compiled
def _collect(
    above: Ints,
    labels: Ints,
    words: Ints,
    seeds: Ints,
    focus: Ints,
    top: Ints,
    offsets: Ints,
    table: Ints,
) -> bool:
    """Write the trees' nodes, labels, words and parents into ``table``, if there is room."""
    nodes, label, word, parent = table[0], table[1], table[2], table[3]
    end = seed = 0
    for tree in range(len(focus)):
        start, base, highest = end, tree * len(above), top[tree] if len(top) else 0
        while seed < len(seeds) and seeds[seed] < base + len(above):
            node, at = seeds[seed] - base, end
            seed += 1
            for _ in range(MAX_DEPTH):  # insert each node in order, until one is there already
                while at > start and nodes[at - 1] > node:
                    at -= 1
                if node < highest or (at > start and nodes[at - 1] == node):
                    break
                if end == len(nodes):
                    return False
                for i in range(end, at, -1):
                    nodes[i] = nodes[i - 1]
                nodes[at] = node
                end += 1
                node = above[node]
        for i in range(start, end):
            node, at = nodes[i], i - 1
            word[i] = words[node]
            label[i] = labels[node] ^ FOCUS if node == focus[tree] else labels[node]
            while at >= start and nodes[at] > above[node]:
                at = start + parent[at]
            parent[i] = at - start if at >= start and nodes[at] == above[node] else -1
        offsets[tree + 1] = end
    return True
