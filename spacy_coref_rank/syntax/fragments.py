"""Small trees around mentions, as flat arrays. The tree kernel compares them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, offsets_of, ranges
from ._loops import MAX_DEPTH, collect_paths
from .forest import Forest

FOCUS = np.int64(-1 << 63)  # the sign bit, which no label has, is the papers' "-CUR"


class Fragments(NamedTuple):
    """Tree ``i`` has the nodes ``offsets[i]:offsets[i + 1]``, in pre-order."""

    offsets: Ints
    label: Ints
    word: Ints  # 0 unless the node is a preterminal
    parent: Ints  # within its tree; -1 for the root

    @property
    def size(self) -> int:
        """Return the number of trees."""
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
    """Return the *seeds*, the nodes that each tree must have, as sorted ``(tree, node)`` keys."""
    return np.sort(tree * len(forest.parent) + node)


def root_paths(forest: Forest, seeds: Ints, focus: Ints, top: Ints | None = None) -> Fragments:
    """Return a tree for each focus node: the union of the paths up from its seeds.

    A path ends at the tree's ``top``, or else at the root.
    """
    room = 8 * len(seeds) + MAX_DEPTH
    while (fields := collect_paths(forest, seeds, focus, top, room)) is None:
        room *= 4
    return Fragments(*fields)
