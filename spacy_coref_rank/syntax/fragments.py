"""Small trees around a mention, as flat arrays: what the tree kernel compares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of, ranges
from ..core.jit import compiled
from .forest import Forest

FOCUS = np.int64(-1 << 63)  # the sign bit, which no label has, is the papers' "-CUR"
MAX_DEPTH = 60  # levels followed up from a node


class Fragments(NamedTuple):
    """Tree ``i`` has the nodes ``offsets[i]:offsets[i + 1]``, in pre-order."""

    offsets: Array
    label: Array
    word: Array  # 0 unless the node is a preterminal
    parent: Array  # within its tree; -1 for the root

    @property
    def size(self) -> int:
        return len(self.offsets) - 1

    def take(self, trees: Array) -> "Fragments":
        _, nodes = ranges(self.offsets[trees], self.offsets[trees + 1])
        return Fragments(offsets_of(np.diff(self.offsets)[trees]), *(a[nodes] for a in self[1:]))

    @classmethod
    def join(cls, parts: Sequence["Fragments"]) -> "Fragments":
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(offsets_of(sizes), *(np.concatenate([p[i] for p in parts]) for i in (1, 2, 3)))


def root_paths(
    forest: Forest, seeds: Array, seed_offsets: Array, focus: Array, top: Array | None = None
) -> Fragments:
    """For each focus node, the union of the paths from its seeds up to ``top`` or the root."""
    top = np.full(len(focus), -1) if top is None else top
    capacity = 8 * len(seeds) + MAX_DEPTH
    while True:
        nodes, parent = np.empty((2, capacity), np.int64)
        offsets = np.zeros(len(focus) + 1, np.int64)
        if _collect(forest.parent, seeds, seed_offsets, top, nodes, parent, offsets):
            break
        capacity *= 4
    nodes = nodes[: offsets[-1]]
    is_focus = nodes == np.repeat(focus, np.diff(offsets))
    return Fragments(
        offsets, forest.label[nodes] ^ FOCUS * is_focus, forest.word[nodes], parent[: offsets[-1]]
    )


@compiled
def _collect(
    above: Array,
    seeds: Array,
    seed_offsets: Array,
    top: Array,
    nodes: Array,
    parent: Array,
    offsets: Array,
) -> bool:
    """Keep each tree's nodes sorted as they come. False if ``nodes`` is too small."""
    end = 0
    for tree in range(len(top)):
        start = end
        for seed in range(seed_offsets[tree], seed_offsets[tree + 1]):
            node = seeds[seed]
            for _ in range(MAX_DEPTH):
                at = end
                while at > start and nodes[at - 1] > node:
                    at -= 1
                if node < 0 or node < top[tree] or (at > start and nodes[at - 1] == node):
                    break
                if end == len(nodes):
                    return False
                for i in range(end, at, -1):
                    nodes[i] = nodes[i - 1]
                nodes[at] = node
                end += 1
                node = above[node]
        for i in range(start, end):
            at = i - 1
            while at >= start and nodes[at] > above[nodes[i]]:
                at = parent[at] + start if parent[at] >= 0 else start - 1
            parent[i] = at - start if at >= start and nodes[at] == above[nodes[i]] else -1
        offsets[tree + 1] = end
    return True
