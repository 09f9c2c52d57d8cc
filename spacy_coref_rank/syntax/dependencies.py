"""Dependency trees, made projective so that every subtree is a span."""

import numpy as np

from ..core.arrays import Bools, Ints, Records
from ._loops import project, promote_predicates
from .labels import DEP


class Dependencies:
    """The dependency trees of a batch, as arrays over its words. -1 stands for no word."""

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
        self.links = links = project(head, segment)
        self.parent, self.left, self.right = links[0], links[1], links[2]
        self.eldest, self.sibling, self.bottom_up, self.end = links[3], links[4], links[5], links[6]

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
        promoted = promote_predicates(words)
        return Dependencies(*promoted, self.segment) if promoted else self
