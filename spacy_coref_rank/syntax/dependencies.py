"""Dependency trees, made projective so that every subtree is a span."""

import numpy as np

from ..core.arrays import Bools, Ints, Records
from ..core.jit import compiled
from .labels import DEP

_PREDICATE = DEP.among("attr acomp")
_EXPLETIVE, _COPULA = DEP.codes("expl cop")


class Dependencies:
    """The trees of a batch, as arrays over its words. -1 is no word."""

    parent: Ints
    left: Ints  # the first and the last word of its subtree
    right: Ints
    eldest: Ints  # its first dependent
    sibling: Ints  # its parent's next dependent
    bottom_up: Ints  # all words, each before its parent
    end: Ints  # the word after ``right``
    links: Ints  # those seven, as its rows

    def __init__(self, head: Ints, dep: Ints, segment: Ints) -> None:
        self.dep, self.segment = dep, segment
        self.links = links = np.empty((7, len(head)), np.int64)
        self.parent, self.left, self.right = links[0], links[1], links[2]
        self.eldest, self.sibling, self.bottom_up, self.end = links[3], links[4], links[5], links[6]
        _project(head, segment, links, np.zeros((3, len(head)), np.int64))

    def first_child(self, chosen: Bools) -> Ints:
        """Return each word's first dependent among the chosen words, or -1."""
        (words,) = chosen.nonzero()
        n = len(chosen)
        first = np.full(n + 1, n, np.int64)  # the roots fall into the last place
        np.minimum.at(first, self.parent[words], words)
        first[first == n] = -1
        return first[:n]

    def child(self, label: str) -> Ints:
        """Return each word's first dependent by this relation, or -1."""
        return self.first_child(self.dep == DEP[label])

    def with_predicates_as_heads(self, words: Records) -> "Dependencies":
        """Return Stanford's analysis: a predicate heads its clause, and *be* is its ``cop``.

        ``words`` are the records that were made from these trees.
        """
        head, dep = np.empty(len(self.dep), np.int64), self.dep.copy()
        if not _promote_predicates(words, np.empty(len(words), np.int64), head, dep):
            return self
        return Dependencies(head, dep, self.segment)


@compiled
def _promote_predicates(words: Records, stand_in: Ints, head: Ints, dep: Ints) -> bool:
    """Rewrite ``head`` and ``dep``, and return whether any changed. "There is" stays as it is."""
    stand_in[-1], any_promoted = -1, False
    for word in range(len(head)):
        stand_in[word], child = word, words[word].eldest if words[word].is_be else -1
        while child >= 0:
            if words[child].dep == _EXPLETIVE:
                stand_in[word] = word
                break
            if stand_in[word] == word and _PREDICATE[words[child].dep] and not words[child].is_be:
                stand_in[word] = child
            child = words[child].sibling
    for word in range(len(head)):
        head[word] = stand_in[words[word].parent]
    for copula in range(len(head)):
        predicate = stand_in[copula]
        if predicate != copula:
            head[predicate], dep[predicate] = head[copula], dep[copula]
            head[copula], dep[copula], any_promoted = predicate, _COPULA, True
    return any_promoted


@compiled
def _project(head: Ints, segment: Ints, links: Ints, scratch: Ints) -> None:
    """Grow subtrees bottom-up. A dependent cut off from its head joins the next tree it touches."""
    n = len(head)
    parent, left, right = links[0], links[1], links[2]
    eldest, sibling, queue, end = links[3], links[4], links[5], links[6]
    waiting, done, block = scratch[0], scratch[1], scratch[2]
    for word in range(n):
        parent[word] = eldest[word] = sibling[word] = -1
        left[word] = right[word] = queue[word] = word
        block[word] = -1  # at either edge of a finished subtree: that subtree's root
        if head[word] >= 0:
            waiting[head[word]] += 1
    queued = 0
    for word in range(n):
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
    for word in range(n - 1, -1, -1):
        end[word] = right[word] + 1
        if parent[word] >= 0:
            sibling[word], eldest[parent[word]] = eldest[parent[word]], word
