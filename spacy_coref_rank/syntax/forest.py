"""The trees of many sentences as flat arrays, in pre-order."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Ints, string_id
from ._loops import drop_crossing, grow_forest
from .dependencies import Dependencies
from .labels import DEP, TAG
from .words import Words


def label_ids(names: list[str]) -> Ints:
    """Return the hashes by which a forest knows these labels."""
    return np.array([string_id(name) for name in names], np.int64)


_RELATION_NAMES = [name.lower() for name in DEP.names]
_RELATION_IDS = label_ids(_RELATION_NAMES)


class Phrases(NamedTuple):
    """Labelled word spans that do not cross. Of equal spans, the outer one comes first."""

    names: list[str]
    label: Ints  # index into names
    start: Ints
    end: Ints  # exclusive
    ids: Ints | None = None  # ``label_ids(names)``, if they are at hand


class Forest:
    """Constituency trees. Each array but ``preterminal`` has an entry per node."""

    start: Ints
    end: Ints
    label: Ints  # a hash of its name
    word: Ints  # a hash of a preterminal's word; 0 for a phrase
    parent: Ints  # -1 for a root
    preterminal: Ints  # each word's node

    def __init__(self, words: Words, phrases: Phrases) -> None:
        self.names, label, start, end, ids = phrases
        ids = label_ids(self.names) if ids is None else ids
        nodes, self.preterminal = grow_forest(label, start, end, ids, words.tag, words.lower)
        self.start, self.end, self.label = nodes[0], nodes[1], nodes[2]
        self.word, self.parent = nodes[3], nodes[4]

    @classmethod
    def of_relations(cls, words: Words, tree: Dependencies) -> "Forest":
        """Make each word a node, named for its relation, over its preterminal and dependents."""
        return cls(words, Phrases(_RELATION_NAMES, tree.dep, tree.left, tree.end, _RELATION_IDS))

    def name(self, node: int) -> str:
        """Return a node's label as text."""
        return next(name for name in self.names + TAG.names if string_id(name) == self.label[node])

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


def uncrossed(start: Ints, end: Ints, score: Array) -> Ints:
    """Return the spans' indices in pre-order, less repeats and the weaker of two that cross."""
    return drop_crossing(start, end, score)
