"""The trees of many sentences as flat arrays, in pre-order."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Floats, Ints, string_id
from ..core.jit import compiled, step
from .dependencies import Dependencies
from .labels import DEP, TAG
from .words import Words


def label_ids(names: list[str]) -> Ints:
    """Return the hashes by which a forest knows these labels."""
    return np.array([string_id(name) for name in names], np.int64)


_RELATION_NAMES = [name.lower() for name in DEP.names]
_RELATION_IDS = label_ids(_RELATION_NAMES)
_TAG_IDS = TAG.ids


class Phrases(NamedTuple):
    """Labelled word spans that do not cross. Of equal spans, the outer one comes first."""

    names: list[str]
    label: Ints  # index into names
    start: Ints
    end: Ints  # exclusive
    ids: Ints | None = None  # ``label_ids(names)``, if they are at hand


class Forest:
    """Phrases and one preterminal per word. All arrays but the last have an entry per node."""

    start: Ints
    end: Ints
    label: Ints  # a hash of its name
    word: Ints  # a hash of a preterminal's word; 0 for a phrase
    parent: Ints  # -1 for a root
    preterminal: Ints  # each word's node

    def __init__(self, words: Words, phrases: Phrases) -> None:
        self.names, label, start, end, ids = phrases
        ids = label_ids(self.names) if ids is None else ids
        order = np.empty(len(label), np.int64)
        nodes = np.empty((5, len(label) + len(words)), np.int64)
        self.start, self.end, self.label = nodes[0], nodes[1], nodes[2]
        self.word, self.parent = nodes[3], nodes[4]
        self.preterminal = np.empty(len(words), np.int64)
        _grow(label, start, end, ids, words.tag, words.lower, order, nodes, self.preterminal)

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
    order, stack = np.empty(len(start), np.int64), np.empty(len(start), np.int64)
    return order[: _drop_crossing(start, end, np.asarray(score, np.float64), order, stack)]


@step
def enclosing(span: int, end: Ints, parent: Ints) -> int:
    """Return the nearest span around one, or -1, given that of each earlier span in pre-order."""
    above = span - 1
    while above >= 0 and end[above] < end[span]:
        above = parent[above]
    return above


@step
def node_over(start: int, end: int, node: int, starts: Ints, ends: Ints, parent: Ints) -> int:
    """Return the highest node with exactly a span's words, or else the lowest over them.

    ``node`` is the preterminal of its first word, and the arrays are a forest's.
    """
    while parent[node] >= 0 and (
        ends[node] < end or (starts[parent[node]] == start and ends[parent[node]] == end)
    ):
        node = parent[node]
    return node


@step
def _sort_spans(start: Ints, end: Ints, order: Ints) -> None:
    """Write the spans' indices by start, then longest first, and then as given.

    This is Shell's sort, which is quick on spans that are nearly in order and needs no room.
    """
    gap = 1
    for span in range(len(order)):
        order[span] = span
    while 9 * gap < len(order):
        gap = 3 * gap + 1
    while gap:
        for at in range(gap, len(order)):
            span = order[at]
            while at >= gap:
                other = order[at - gap]
                ahead = start[span] - start[other] or end[other] - end[span] or span - other
                if ahead > 0:
                    break
                order[at] = other
                at -= gap
            order[at] = span
        gap //= 3


@compiled
def _grow(
    label: Ints,
    start: Ints,
    end: Ints,
    ids: Ints,
    tag: Ints,
    lower: Ints,
    order: Ints,
    nodes: Ints,
    preterminal: Ints,
) -> None:
    """Merge the phrases and the words into the rows of ``nodes``: those that a forest has."""
    starts, ends, labels, words, parent = nodes[0], nodes[1], nodes[2], nodes[3], nodes[4]
    _sort_spans(start, end, order)
    word = 0
    for node in range(len(parent)):
        phrase = order[node - word] if node - word < len(order) else -1
        if phrase >= 0 and start[phrase] <= word:
            starts[node], ends[node] = start[phrase], end[phrase]
            labels[node], words[node] = ids[label[phrase]], 0
        else:
            starts[node], ends[node], preterminal[word] = word, word + 1, node
            labels[node], words[node] = _TAG_IDS[tag[word]], lower[word]
            word += 1
        parent[node] = enclosing(node, ends, parent)


@compiled
def _drop_crossing(start: Ints, end: Ints, score: Floats, order: Ints, stack: Ints) -> int:
    """Write what ``uncrossed`` returns into ``order``, and return its length."""
    _sort_spans(start, end, order)
    depth = 0  # the stack holds the places in ``order`` of the open spans, innermost last
    for at in range(len(order)):
        span, following = order[at], order[min(at + 1, len(order) - 1)]
        if following != span and start[following] == start[span] and end[following] == end[span]:
            order[at], order[at + 1] = -1, following if score[following] > score[span] else span
            continue
        while depth and end[order[stack[depth - 1]]] <= start[span]:
            depth -= 1
        wins, below = True, depth
        while wins and below and end[order[stack[below - 1]]] < end[span]:
            below -= 1
            wins = score[span] > score[order[stack[below]]]
        if wins:
            for crossed in range(below, depth):
                order[stack[crossed]] = -1
            stack[below], depth = at, below + 1
        else:
            order[at] = -1
    count = 0
    for span in order:
        order[count] = span
        count += span >= 0
    return count
