"""The subset-tree kernel (Collins and Duffy 2001), against many trees at once.

The stored trees are merged into one DAG of distinct subtrees, grouped by production (Aiolli et
al. 2006). A query node is compared with each distinct subtree of its production once, however
many trees hold it. The result is exact.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..core.arrays import (
    MULTIPLIER,
    Array,
    Floats,
    Ints,
    Records,
    chunks,
    empty_table,
    indices,
    mix,
    offsets_of,
    ranges,
    run_starts,
)
from ..core.hashing import empty_slots, link_equal, probe, slot_of
from ..core.jit import compiled
from ..core.simd import prefetch
from ..learning.features import Vocabulary, mixed
from ..syntax.fragments import Fragments

# A query node against the DAG. Its *delta* with a subtree is the weighted count of the fragments
# that both have at their root. ``deltas[row:]`` lists those with the subtrees ``low:high``, and
# then the one with every other subtree of its production, which is the decay.
_MATCH = np.dtype([("low", np.int64), ("high", np.int64), ("row", np.int64), ("sum", np.float64)])
_PRODUCTION, _SUBTREE, _FIRST_CHILD, _NEXT_SIBLING = range(4)  # the rows of ``Nodes.table``
_TREES_AT_ONCE = 64  # few, so that the table of deltas stays in the cache


class Nodes(NamedTuple):
    """The nodes of many trees, numbered through."""

    offsets: Ints
    # The rows are a hash of its label and its children's, a hash of all that lies below,
    # its first child and its next sibling, which are -1 if it has none.
    table: Ints
    largest: int  # the number of nodes in one tree

    @classmethod
    def of(cls, trees: Fragments) -> "Nodes":
        """Link and hash the nodes of these trees."""
        table = np.empty((4, len(trees.label)), np.int64)
        return cls(trees.offsets, table, _link(*trees, table))

    @property
    def subtree(self) -> Ints:
        """A hash of all that lies below each node."""
        return self.table[_SUBTREE]

    def norms(self, decay: float) -> Floats:
        """Return the square root of each tree's kernel with itself."""
        offsets, table, largest = self
        norms = np.empty(len(offsets) - 1)
        _norms(offsets, table, decay, np.empty((largest, largest)), norms)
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
        # Each column again, by its children's productions, with the subtree that holds each entry.
        # A first column keeps its order.
        column = offsets_of(parent == self.bounds[of_entry])[1:]
        by_child = np.lexsort((production[self.children], column))
        sorted_children, holders = self.children[by_child], parent[by_child].astype(np.int32)
        # A *run* is the part of a column whose children have one production.
        above, position = self.productions[of_entry], entry // sizes[of_entry]
        edges = mix(above + position, self.productions[production[sorted_children]])
        starts = np.flatnonzero(run_starts(edges))
        runs = np.append(starts, len(edges))
        # What ``_look_up`` and ``_compare`` read.
        index = Vocabulary(np.concatenate([self.productions, edges[starts]]))
        self._index = index.keys, index.slots
        production_weights = np.bincount(production, self.weights, len(sizes))
        self._subtrees = (
            self.bounds,
            runs,
            sorted_children,
            holders,
            self.weights,
            production_weights,
        )

    @classmethod
    def merge(cls, nodes: Nodes, decay: float, weights: Floats) -> tuple["Dag", Ints]:
        """Return the DAG in which each tree counts with its weight, and each node's place in it."""
        productions, subtrees, first_child, next_sibling = nodes.table
        order = np.lexsort((subtrees, productions))
        is_new = run_starts(subtrees[order])
        place = np.empty(len(order), np.int64)
        place[order] = offsets_of(is_new)[1:] - 1
        distinct = order[is_new]
        starts = np.flatnonzero(run_starts(productions[distinct]))
        bounds = np.append(starts, len(distinct))
        production = indices(len(starts)).repeat(np.diff(bounds))
        columns = []  # for the k-th child: which subtrees have one, and its place
        having, child = indices(len(distinct)), first_child[distinct]
        arity = np.zeros(len(distinct), np.int64)
        while (child >= 0).any():
            having, child = having[child >= 0], child[child >= 0]
            columns.append((having, place[child]))
            arity[having] += 1
            child = next_sibling[child]
        child_bounds = offsets_of(arity[starts] * np.diff(bounds))
        children = np.zeros(child_bounds[-1], np.int32)
        for k, (having, places) in enumerate(columns):
            p = production[having]
            children[child_bounds[p] + k * np.diff(bounds)[p] + having - bounds[p]] = places
        summed = np.bincount(place, np.repeat(weights, np.diff(nodes.offsets)), len(distinct))
        arrays = (
            productions[distinct[starts]],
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

    def compare(self, nodes: Nodes, sums: Floats, totals: Floats | None = None) -> None:
        """Add to ``sums`` each tree's weighted sum of kernels, divided by the tree's own norm.

        With ``totals`` (trees by subtrees), also add there each subtree's share, undivided.
        """
        offsets, table, _ = nodes
        n = table.shape[1]
        keys, found = np.empty(2 * n, np.int64), np.empty(3 * n, np.int32)
        room = _look_up(table, *self._index, *self._subtrees, empty_slots(n), keys, found)
        matches, deltas = empty_table(n, _MATCH), np.empty(room, np.float32)
        norms = nodes.norms(self.decay)
        _compare(offsets, table, found, *self._subtrees, self.decay, norms, matches, deltas, sums)
        if totals is not None:
            _scatter(offsets, found[:n], found[2 * n :], self.bounds, matches, deltas, totals)


def add_kernel_sums(dag: Dag, trees: Fragments, sums: Floats) -> None:
    """Add to ``sums`` each tree's weighted sum of its normalised kernels with the DAG's trees."""
    if len(sums) <= _TREES_AT_ONCE:
        dag.compare(Nodes.of(trees), sums)
    else:
        for chunk in chunks(len(sums), _TREES_AT_ONCE):
            dag.compare(Nodes.of(trees.run(chunk)), sums[chunk])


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
        dag.compare(Nodes.of(trees.run(chunk)), np.zeros(totals.shape[1]), totals.T)
        out[chunk] += (holds @ totals).T / norms[chunk, None]
    return out


@compiled
def _link(offsets: Ints, label: Ints, word: Ints, parent: Ints, table: Ints) -> int:
    """Fill the table of ``Nodes``, and return the size of the largest tree."""
    production, subtree, largest = table[_PRODUCTION], table[_SUBTREE], 0
    first_child, next_sibling = table[_FIRST_CHILD], table[_NEXT_SIBLING]
    for node in range(len(label)):
        production[node], subtree[node] = label[node] + word[node] * MULTIPLIER, word[node]
        first_child[node] = next_sibling[node] = -1
    for tree in range(len(offsets) - 1):
        largest = max(largest, offsets[tree + 1] - offsets[tree])
        for node in range(offsets[tree + 1] - 1, offsets[tree] - 1, -1):
            subtree[node] = mixed(0, subtree[node] + production[node])
            if parent[node] >= 0:
                above = offsets[tree] + parent[node]
                next_sibling[node], first_child[above] = first_child[above], node
                production[above] = mixed(production[above], label[node])
                subtree[above] = mixed(subtree[above], subtree[node])
    return largest


@compiled
def _norms(offsets: Ints, table: Ints, decay: float, delta: Floats, norms: Floats) -> None:
    production = table[_PRODUCTION]
    first_child, next_sibling = table[_FIRST_CHILD], table[_NEXT_SIBLING]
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
    table: Ints,
    known: Ints,
    slots: Ints,
    bounds: Ints,
    runs: Ints,
    children: Ints,
    holders: Ints,
    weights: Floats,
    production_weights: Floats,
    own_slots: Ints,
    keys: Ints,
    found: Ints,
) -> int:
    """Write the three parts of ``found``, and return the room that the nodes' deltas need.

    The first has the DAG's number of each node's production, and the second its run under its
    parent; -1 is none. The third has the last node with the same subtree, which stands for all:
    mentions of one sentence share most subtrees.
    """
    productions, subtrees, n = table[_PRODUCTION], table[_SUBTREE], table.shape[1]
    link_equal(subtrees, own_slots, keys)
    for node in range(n):
        keys[node] = keys[n + node] = productions[node]
        found[2 * n + node] = own_slots[slot_of(subtrees[node], subtrees, own_slots)]
    for node in range(n):
        child, position = table[_FIRST_CHILD, node], 0
        while child >= 0:
            keys[n + child] = mixed(productions[node] + position, productions[child])
            child, position = table[_NEXT_SIBLING, child], position + 1
    probe(keys, known, slots, found)
    for node in range(n):
        found[n + node] = max(found[n + node] - len(production_weights), -1)
        prefetch(runs, found[n + node])
        prefetch(bounds, found[node])
        prefetch(production_weights, found[node])
    room = 0
    for node in range(n):
        p, run = found[node], found[n + node]
        if run >= 0:
            prefetch(children, runs[run])
            prefetch(holders, runs[run])
        if p >= 0 and found[2 * n + node] == node:
            prefetch(weights, bounds[p])
            room += bounds[p + 1] - bounds[p] + 1
    return room


@compiled
def _compare(
    offsets: Ints,
    table: Ints,
    found: Ints,
    bounds: Ints,
    runs: Ints,
    children: Ints,
    holders: Ints,
    weights: Floats,
    production_weights: Floats,
    exact_decay: float,
    norms: Floats,
    matches: Records,
    deltas: Floats,
    sums: Floats,
) -> None:
    """Fill each distinct node's ``_MATCH`` bottom-up, and add its sum to its trees'.

    A delta is the decay times, for each child, one plus the children's delta. That factor is 1
    unless the two children have one production, so only those entries of a column are visited.
    """
    n = table.shape[1]
    production, run, same = found[:n], found[n : 2 * n], found[2 * n :]
    first_child, next_sibling = table[_FIRST_CHILD], table[_NEXT_SIBLING]
    row, tree, decay = 0, len(sums) - 1, np.float32(exact_decay)
    for node in range(len(production) - 1, -1, -1):
        while node < offsets[tree]:
            tree -= 1
        p, match, child = production[node], matches[same[node]], first_child[node]
        if p < 0:
            match.low = match.high = match.row = 0
            continue
        if same[node] == node:
            low, width = bounds[p], bounds[p + 1] - bounds[p]
            own = deltas[row:]
            if child >= 0 and next_sibling[child] < 0:
                # Over an only child those subtrees lie together, and the row lists no others.
                start, stop = (
                    (runs[run[child]], runs[run[child] + 1]) if run[child] >= 0 else (0, 0)
                )
                low, width = holders[start] if start < stop else low, stop - start
                its, theirs = matches[same[child]], children[start:]
                below, its_low, listed = deltas[its.row :], its.low, np.uint64(its.high - its.low)
                for i in range(width):
                    # Unsigned, so any subtree that is not listed lands just past the list.
                    own[i] = decay + decay * below[min(np.uint64(theirs[i] - its_low), listed)]
                own[width], child = decay, -1
            else:
                for i in range(width + 1):
                    own[i] = decay
            match.low, match.high, match.row = low, low + width, row
            row += width + 1
            while child >= 0:
                start, stop = (
                    (runs[run[child]], runs[run[child] + 1]) if run[child] >= 0 else (0, 0)
                )
                its, theirs, holding = matches[same[child]], children[start:], holders[start:]
                below, its_low, listed = deltas[its.row :], its.low, np.uint64(its.high - its.low)
                for i in range(stop - start):
                    delta = below[min(np.uint64(theirs[i] - its_low), listed)]
                    at = np.uint64(holding[i] - low)
                    own[at] += own[at] * delta
                child = next_sibling[child]
            excess, weight = np.float32(0), weights[low:]
            for i in range(width):
                excess += (own[i] - decay) * weight[i]
            match.sum = decay * production_weights[p] + excess
        sums[tree] += match.sum / norms[tree]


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
