"""The subset-tree kernel (Collins and Duffy 2001), against many trees at once.

The stored trees are merged into one DAG of distinct subtrees, grouped by production (Aiolli et
al. 2006). A query node is compared with each distinct subtree of its production once, however
many trees hold it. The result is exact.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.arrays import (
    MULTIPLIER,
    Array,
    Floats,
    Ints,
    Records,
    chunks,
    indices,
    offsets_of,
    ranges,
    run_starts,
)
from ..core.hashing import empty_slots, link_equal, slot_of
from ..core.jit import compiled
from ..learning.features import Vocabulary, bisect, mixed
from ..syntax.fragments import Fragments

# A query node against the DAG. Its *delta* with a subtree is the weighted count of the fragments
# that both have at their root. ``deltas[row:]`` lists those with the subtrees ``low:high``, and
# then the one with every other subtree of its production, which is the decay.
_MATCH = np.dtype([("low", np.int64), ("high", np.int64), ("row", np.int64), ("sum", np.float64)])
_TREES_AT_ONCE = 64  # few, so that the table of deltas stays in the cache


class Nodes(NamedTuple):
    """The nodes of many trees, numbered through."""

    offsets: Ints
    production: Ints  # a hash of its label and its children's
    subtree: Ints  # a hash of all that lies below
    first_child: Ints  # -1 for none, as is the next
    next_sibling: Ints

    @classmethod
    def of(cls, trees: Fragments) -> "Nodes":
        """Link and hash the nodes of these trees."""
        table = np.empty((4, len(trees.label)), np.int64)
        _link(*trees, table)
        return cls(trees.offsets, table[0], table[1], table[2], table[3])

    def norms(self, decay: float) -> Floats:
        """Return the square root of each tree's kernel with itself."""
        offsets, production, _, first_child, next_sibling = self
        norms = np.zeros(len(offsets) - 1)
        largest = max([end - start for start, end in pairwise(offsets.tolist())], default=0)
        delta = np.empty((largest, largest))
        _norms(offsets, production, first_child, next_sibling, decay, delta, norms)
        return norms


class Dag:
    """Distinct subtrees, each with a weight, sorted by production and then by their first child's.

    Production ``p`` has the subtrees ``bounds[p]:bounds[p + 1]``. Their children lie in
    ``children`` from ``child_bounds[p]`` on: all first children, then all second ones, and so on.
    """

    FIELDS = ("productions", "bounds", "child_bounds", "children", "weights")

    def __init__(self, arrays: Mapping[str, Array], decay: float) -> None:
        """``arrays`` need only be sorted by production. ``place`` says where each subtree went."""
        self.productions, self.bounds, self.child_bounds, children, weights = (
            arrays[name] for name in self.FIELDS
        )
        self.decay = float(decay)
        sizes = np.diff(self.bounds)
        production = indices(len(sizes)).repeat(sizes)
        # For each entry of ``children``: whose child it is, and whether the first.
        of_entry, entry = ranges(np.zeros(len(sizes), np.int64), np.diff(self.child_bounds))
        parent, is_first = self.bounds[of_entry] + entry % sizes[of_entry], entry < sizes[of_entry]
        below = np.zeros(len(weights), np.int64)
        below[parent[is_first]] = production[children[is_first]]
        order = np.lexsort((below, production))
        self.place = np.empty(len(order), np.int64)
        self.place[order] = indices(len(order))
        moved = children[indices(len(children)) + order[parent] - parent]
        self.children, self.weights = self.place[moved].astype(np.int32), weights[order]
        # Each column again, sorted by child, with the subtree that holds each entry.
        by_child = np.lexsort((self.children, offsets_of(parent == self.bounds[of_entry])[1:]))
        self._sorted_children = self.children[by_child]
        self._holders = parent[by_child].astype(np.int32)
        self._production_weights = np.bincount(production, self.weights, len(sizes))
        self._numbers = Vocabulary(self.productions)

    @classmethod
    def merge(cls, nodes: Nodes, decay: float, weights: Floats) -> tuple["Dag", Ints]:
        """Return the DAG in which each tree counts with its weight, and each node's place in it."""
        order = np.lexsort((nodes.subtree, nodes.production))
        is_new = run_starts(nodes.subtree[order])
        place = np.empty(len(order), np.int64)
        place[order] = offsets_of(is_new)[1:] - 1
        distinct = order[is_new]
        starts = np.flatnonzero(run_starts(nodes.production[distinct]))
        bounds = np.append(starts, len(distinct))
        production = indices(len(starts)).repeat(np.diff(bounds))
        columns = []  # for the k-th child: which subtrees have one, and its place
        having, child = indices(len(distinct)), nodes.first_child[distinct]
        arity = np.zeros(len(distinct), np.int64)
        while (child >= 0).any():
            having, child = having[child >= 0], child[child >= 0]
            columns.append((having, place[child]))
            arity[having] += 1
            child = nodes.next_sibling[child]
        child_bounds = offsets_of(arity[starts] * np.diff(bounds))
        children = np.zeros(child_bounds[-1], np.int32)
        for k, (having, places) in enumerate(columns):
            p = production[having]
            children[child_bounds[p] + k * np.diff(bounds)[p] + having - bounds[p]] = places
        summed = np.bincount(place, np.repeat(weights, np.diff(nodes.offsets)), len(distinct))
        arrays = (
            nodes.production[distinct[starts]],
            bounds,
            child_bounds,
            children,
            summed.astype(np.float32),
        )
        dag = cls(dict(zip(cls.FIELDS, arrays, strict=True)), decay)
        return dag, dag.place[place]

    def to_arrays(self) -> dict[str, Array]:
        """Return what is stored of the DAG."""
        return {name: getattr(self, name) for name in self.FIELDS}

    def compare(self, nodes: Nodes, totals: Floats | None = None) -> Floats:
        """Return each tree's weighted sum of kernels, not normalised.

        With ``totals`` (trees by subtrees), also add there each subtree's share.
        """
        n, known = len(nodes.production), self._numbers
        production, same = np.empty(n, np.int64), np.empty(n, np.int64)
        room = _look_up(
            *(nodes.production, nodes.subtree, known.keys, known.slots, self.bounds),
            *(empty_slots(n), production, same),
        )
        matches, deltas = np.empty(n, _MATCH), np.empty(room, np.float32)
        sums = np.zeros(len(nodes.offsets) - 1)
        query = nodes.offsets, production, same
        _compare(
            *(*query, nodes.first_child, nodes.next_sibling),
            *(self.bounds, self.child_bounds, self._sorted_children, self._holders),
            *(self.weights, self._production_weights, self.decay),
            *(matches, deltas, sums),
        )
        if totals is not None:
            _scatter(*query, self.bounds, matches, deltas, totals)
        return sums


def weighted_kernel_sums(dag: Dag, trees: Fragments) -> Floats:
    """Return for each tree the weighted sum of its normalised kernels with the DAG's trees."""
    if trees.size > _TREES_AT_ONCE:
        parts = (trees.run(chunk) for chunk in chunks(trees.size, _TREES_AT_ONCE))
        return np.concatenate([weighted_kernel_sums(dag, part) for part in parts])
    nodes = Nodes.of(trees)
    return dag.compare(nodes) / nodes.norms(dag.decay)


def weighted_dag(trees: Fragments, weights: Floats, decay: float) -> Dag:
    """Return the DAG of an SVM's support trees, with each one's norm folded into its weight."""
    nodes = Nodes.of(trees)
    return Dag.merge(nodes, decay, weights / nodes.norms(decay))[0]


def gram_matrix(trees: Fragments, decay: float, out: Floats | None = None) -> Floats:
    """Return the normalised kernel of every pair of trees, added to ``out``."""
    from scipy.sparse import csr_matrix

    nodes, n = Nodes.of(trees), trees.size
    norms = nodes.norms(decay)
    dag, place = Dag.merge(nodes, decay, np.zeros(n))
    owner, _ = ranges(trees.offsets[:-1], trees.offsets[1:])
    holds = csr_matrix(
        ((1 / norms)[owner].astype(np.float32), (owner, place)), (n, len(dag.weights))
    )
    out = np.zeros((n, n), np.float32) if out is None else out
    for chunk in chunks(n, 32):
        totals = np.zeros((len(dag.weights), chunk.stop - chunk.start), np.float32)
        dag.compare(
            Nodes.of(trees.take(np.arange(chunk.start, chunk.stop, dtype=np.int64))), totals.T
        )
        out[chunk] += (holds @ totals).T / norms[chunk, None]
    return out


@compiled
def _link(offsets: Ints, label: Ints, word: Ints, parent: Ints, table: Ints) -> None:
    production, subtree, first_child, next_sibling = table[0], table[1], table[2], table[3]
    for node in range(len(label)):
        production[node], subtree[node] = label[node] + word[node] * MULTIPLIER, word[node]
        first_child[node] = next_sibling[node] = -1
    for tree in range(len(offsets) - 1):
        for node in range(offsets[tree + 1] - 1, offsets[tree] - 1, -1):
            subtree[node] = mixed(0, subtree[node] + production[node])
            if parent[node] >= 0:
                above = offsets[tree] + parent[node]
                next_sibling[node], first_child[above] = first_child[above], node
                production[above] = mixed(production[above], label[node])
                subtree[above] = mixed(subtree[above], subtree[node])


@compiled
def _norms(
    offsets: Ints,
    production: Ints,
    first_child: Ints,
    next_sibling: Ints,
    decay: float,
    delta: Floats,
    norms: Floats,
) -> None:
    for tree in range(len(norms)):
        first, kernel = offsets[tree], 0.0
        for a in range(offsets[tree + 1] - 1, first - 1, -1):
            for b in range(offsets[tree + 1] - 1, a - 1, -1):
                if production[a] == production[b]:
                    value, x, y = decay, first_child[a], first_child[b]
                    while x >= 0 and y >= 0:
                        if production[x] == production[y]:
                            value *= 1 + delta[x - first, y - first]
                        x, y = next_sibling[x], next_sibling[y]
                    delta[a - first, b - first] = delta[b - first, a - first] = value
                    kernel += value if a == b else 2 * value
        norms[tree] = np.sqrt(kernel)


@compiled
def _look_up(
    productions: Ints,
    subtrees: Ints,
    known: Ints,
    slots: Ints,
    bounds: Ints,
    own_slots: Ints,
    production: Ints,
    same: Ints,
) -> int:
    """Write the DAG's number of each node's production, or -1. Return the room for their deltas.

    Mentions of one sentence share most subtrees. The last node with each, ``same``, stands for all.
    """
    link_equal(subtrees, own_slots, same)
    room = 0
    for node in range(len(productions)):
        production[node] = slots[slot_of(productions[node], known, slots)]
    for node in range(len(productions)):
        p, same[node] = production[node], own_slots[slot_of(subtrees[node], subtrees, own_slots)]
        if p >= 0 and same[node] == node:
            room += bounds[p + 1] - bounds[p] + 1
    return room


@compiled
def _compare(
    offsets: Ints,
    production: Ints,
    same: Ints,
    first_child: Ints,
    next_sibling: Ints,
    bounds: Ints,
    child_bounds: Ints,
    children: Ints,
    holders: Ints,
    weights: Floats,
    production_weights: Floats,
    exact_decay: float,
    matches: Records,
    deltas: Floats,
    sums: Floats,
) -> None:
    """Fill each distinct node's ``_MATCH`` bottom-up, and add its sum to its trees'.

    A delta is the decay times, for each child, one plus the children's delta. That factor is 1
    unless the two children have one production, so only those entries of a column are visited.
    """
    row, tree, decay = 0, len(sums) - 1, np.float32(exact_decay)
    for node in range(len(production) - 1, -1, -1):
        while node < offsets[tree]:
            tree -= 1
        p, match, child = production[node], matches[same[node]], first_child[node]
        if p < 0:
            continue
        if same[node] == node:
            low, size, column = bounds[p], bounds[p + 1] - bounds[p], child_bounds[p]
            width = size
            # Over an only child those subtrees lie together, and the row lists no others.
            if child >= 0 and next_sibling[child] < 0:
                q, width = production[child], 0
                if q >= 0:
                    start = bisect(children, column, column + size, bounds[q])
                    width = bisect(children, start, column + size, bounds[q + 1]) - start
                    low += start - column
            match.low, match.high, match.row = low, low + width, row
            own = deltas[row:]
            row += width + 1
            for i in range(width + 1):
                own[i] = decay
            while child >= 0:
                q = production[child]
                if q >= 0:
                    start = bisect(children, column, column + size, bounds[q])
                    stop = bisect(children, start, column + size, bounds[q + 1])
                    its, theirs, holding = matches[same[child]], children[start:], holders[start:]
                    below, its_low = deltas[its.row :], its.low
                    listed = np.uint64(its.high - its_low)
                    for i in range(stop - start):
                        # Unsigned, so any subtree that is not listed lands just past the list.
                        delta = below[min(np.uint64(theirs[i] - its_low), listed)]
                        at = np.uint64(holding[i] - low)
                        own[at] += own[at] * delta
                child, column = next_sibling[child], column + size
            excess, weight = np.float32(0), weights[low:]
            for i in range(width):
                excess += (own[i] - decay) * weight[i]
            match.sum = decay * production_weights[p] + excess
        sums[tree] += match.sum


@compiled
def _scatter(
    offsets: Ints,
    production: Ints,
    same: Ints,
    bounds: Ints,
    matches: Records,
    deltas: Floats,
    totals: Floats,
) -> None:
    for tree in range(len(offsets) - 1):
        for node in range(offsets[tree], offsets[tree + 1]):
            p, match = production[node], matches[same[node]]
            if p >= 0:
                for subtree in range(bounds[p], bounds[p + 1]):
                    at = subtree if match.low <= subtree < match.high else match.high
                    totals[tree, subtree] += deltas[match.row + at - match.low]
