"""Dependency trees, made projective so that every subtree is a span."""

from functools import cached_property

import numpy as np

from ..core.arrays import Array, offsets_of
from ..core.jit import compiled
from .labels import DEP

_PREDICATE = DEP.among("attr acomp")


class Dependencies:
    """``parent`` (-1 for a root) and each subtree's ``left`` and ``right`` word, inclusive."""

    def __init__(self, head: Array, dep: Array, segment: Array) -> None:
        n = len(head)
        self.dep, self.segment = dep, segment
        self.parent = np.full(n, -1)
        self.left, self.right = np.arange(n), np.arange(n)
        _project(head, segment, self.parent, self.left, self.right, np.zeros((4, n), np.int64))

    @cached_property
    def children(self) -> Array:
        """All dependents, by parent and then by position."""
        order = np.argsort(self.parent, kind="stable")
        return order[self.parent[order] >= 0]

    @cached_property
    def child_offsets(self) -> Array:
        return offsets_of(np.bincount(self.parent[self.children], minlength=len(self.parent)))

    def first_child(self, chosen: Array) -> Array:
        """Each word's first dependent among the chosen words, or -1."""
        words = np.flatnonzero(chosen & (self.parent >= 0))
        first = np.full(len(self.parent), len(self.parent))
        np.minimum.at(first, self.parent[words], words)
        return np.where(first == len(first), -1, first)

    def child(self, label: str) -> Array:
        return self.first_child(self.dep == DEP[label])

    def nearest_above(self, chosen: Array) -> Array:
        """Each word's nearest proper ancestor among the chosen words, or -1."""
        above = self.parent.copy()
        while (searching := np.flatnonzero((above >= 0) & ~chosen[above])).size:
            above[searching] = above[above[searching]]
        return above

    def with_predicates_as_heads(self, is_be: Array) -> "Dependencies":
        """Stanford's analysis of the copula: the predicate heads the clause and *be* is ``cop``."""
        predicate = self.first_child(_PREDICATE[self.dep] & ~is_be)
        copulas = np.flatnonzero(is_be & (predicate >= 0) & (self.child("expl") < 0))
        promoted = predicate[copulas]
        stand_in = np.append(np.arange(len(is_be)), -1)
        stand_in[copulas] = promoted
        head, dep = stand_in[self.parent], self.dep.copy()
        head[promoted], dep[promoted] = head[copulas], dep[copulas]
        head[copulas], dep[copulas] = promoted, DEP["cop"]
        return Dependencies(head, dep, self.segment)


@compiled
def _project(
    head: Array, segment: Array, parent: Array, left: Array, right: Array, scratch: Array
) -> None:
    """Grow subtrees bottom-up. A dependent cut off from its head joins the next tree it touches."""
    n = len(head)
    waiting, queue, done, block = scratch[0], scratch[1], scratch[2], scratch[3]
    for word in range(n):
        if head[word] >= 0:
            waiting[head[word]] += 1
    queued = 0
    for word in range(n):
        block[word] = -1  # at either edge of a finished subtree: that subtree's root
        if waiting[word] == 0:
            queue[queued] = word
            queued += 1
    position = 0
    while position < queued:
        word = queue[position]
        position += 1
        done[word] = 1
        for step in (-1, 1):
            edge = word + step
            while 0 <= edge < n and segment[edge] == segment[word]:
                other = block[edge]
                if other < 0 or head[other] < 0 or not done[head[other]]:
                    break
                parent[other] = word
                if step < 0:
                    left[word] = left[other]
                    edge = left[other] - 1
                else:
                    right[word] = right[other]
                    edge = right[other] + 1
        block[left[word]] = block[right[word]] = word
        above = head[word]
        if above >= 0:
            waiting[above] -= 1
            if waiting[above] == 0:
                queue[queued] = above
                queued += 1
