"""Small trees around a mention, as flat arrays: what the tree kernel compares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, offsets_of, ranges
from ..core.jit import compiled
from .forest import Forest

FOCUS = np.int64(-1 << 63)  # the sign bit, which no label has, is the papers' "-CUR"
MAX_DEPTH = 60  # levels followed up from a node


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

    @classmethod
    def join(cls, parts: Sequence["Fragments"]) -> "Fragments":
        """Return the trees of all parts, in order."""
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(offsets_of(sizes), *(np.concatenate([p[i] for p in parts]) for i in (1, 2, 3)))


def root_paths(
    forest: Forest, tree: Ints, seed: Ints, focus: Ints, top: Ints | None = None
) -> Fragments:
    """Return a tree for each focus node: the union of the paths up from its seeds.

    ``tree`` says whose each ``seed`` is. A path ends at the tree's ``top``, or else at the root.
    """
    seeds = tree * len(forest.parent) + seed
    seeds.sort()
    top = np.zeros(len(focus), np.int64) if top is None else top
    offsets, capacity = np.zeros(len(focus) + 1, np.int64), 8 * len(seeds) + MAX_DEPTH
    while True:
        table = np.empty((3, capacity), np.int64)
        if _collect(forest.parent, forest.label, seeds, focus.copy(), top, offsets, table):
            nodes, label, parent = table[:, : offsets[-1]]
            return Fragments(offsets, label, forest.word[nodes], parent)
        capacity *= 4


@compiled
def _collect(
    above: Ints, labels: Ints, seeds: Ints, focus: Ints, top: Ints, offsets: Ints, table: Ints
) -> bool:
    """Write each tree's nodes, labels and parents into ``table``. False if that is too small."""
    nodes, label, parent = table[0], table[1], table[2]
    end = seed = 0
    for tree in range(len(top)):
        start, base = end, tree * len(above)
        while seed < len(seeds) and seeds[seed] < base + len(above):
            node, at = seeds[seed] - base, end
            seed += 1
            for _ in range(MAX_DEPTH):  # insert each node in order, until one is there already
                while at > start and nodes[at - 1] > node:
                    at -= 1
                if node < top[tree] or (at > start and nodes[at - 1] == node):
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
            label[i] = labels[node] ^ FOCUS if node == focus[tree] else labels[node]
            while at >= start and nodes[at] > above[node]:
                at = start + parent[at]
            parent[i] = at - start if at >= start and nodes[at] == above[node] else -1
        offsets[tree + 1] = end
    return True
