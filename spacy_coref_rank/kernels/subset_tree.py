"""The subset-tree kernel (Collins and Duffy 2001), against many trees at once.

The stored trees are merged into one DAG of distinct subtrees, grouped by production (Aiolli et
al. 2006). A query node is compared with each distinct subtree of its production once, however
many trees hold it. The result is exact.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..core.arrays import MULTIPLIER, Array, chunks, find, offsets_of, ranges, run_starts
from ..core.jit import compiled
from ..syntax.fragments import Fragments


class Nodes(NamedTuple):
    """The nodes of many trees, numbered through."""

    offsets: Array
    production: Array
    subtree: Array  # a hash of all that lies below
    first_child: Array  # -1 for none, as is the next
    next_sibling: Array

    @classmethod
    def of(cls, trees: Fragments) -> "Nodes":
        nodes = cls(
            trees.offsets,
            trees.label + trees.word * MULTIPLIER,
            trees.word.copy(),
            *np.full((2, len(trees.label)), -1),
        )
        _link(trees.label, trees.parent, *nodes)
        return nodes

    def norms(self, decay: float) -> Array:
        """The square root of each tree's kernel with itself."""
        kernels = np.zeros(len(self.offsets) - 1)
        largest = int(np.diff(self.offsets).max(initial=0))
        _self_kernels(
            self.offsets,
            self.production,
            self.first_child,
            self.next_sibling,
            decay,
            np.empty((largest, largest)),
            kernels,
        )
        return np.sqrt(kernels)


class Dag:
    """Distinct subtrees, sorted by production, each with a weight.

    Production ``p`` has the subtrees ``bounds[p]:bounds[p + 1]``. Their children lie in
    ``children`` from ``child_bounds[p]`` on: all first children, then all second ones, and so on.
    """

    FIELDS = ("productions", "bounds", "child_bounds", "children", "weights")

    def __init__(self, arrays: Mapping[str, Array], decay: float) -> None:
        self.productions, self.bounds, self.child_bounds, self.children, self.weights = (
            arrays[name] for name in self.FIELDS
        )
        self.decay = decay

    @classmethod
    def merge(cls, nodes: Nodes, decay: float, weights: Array) -> tuple["Dag", Array]:
        """The DAG in which each tree counts with its weight, and each node's place in it."""
        order = np.lexsort((nodes.subtree, nodes.production))
        is_new = run_starts(nodes.subtree[order])
        place = np.empty(len(order), np.int64)
        place[order] = np.cumsum(is_new) - 1
        distinct = order[is_new]
        starts = np.flatnonzero(run_starts(nodes.production[distinct]))
        bounds = np.append(starts, len(distinct))
        production = np.repeat(np.arange(len(starts)), np.diff(bounds))
        columns = []  # for the k-th child: which subtrees have one, and its place
        having, child = np.arange(len(distinct)), nodes.first_child[distinct]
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
        return cls(dict(zip(cls.FIELDS, arrays, strict=True)), decay), place

    def to_arrays(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.FIELDS}

    def compare(self, nodes: Nodes, totals: Array | None = None) -> Array:
        """Each tree's weighted sum of kernels, not normalised.

        With ``totals`` (trees by subtrees), also add there each subtree's share.
        """
        production = find(self.productions, nodes.production)
        size = np.append(np.diff(self.bounds[production[:, None] + np.arange(2)])[:, 0], 0)
        size[:-1] *= production >= 0
        # Mentions of one sentence share most subtrees; each distinct one is compared once.
        same = _first_equal(nodes.subtree)
        sums = np.zeros(len(nodes.production))
        row = offsets_of(np.where(same == np.arange(len(same)), size[:-1] + 1, 0))
        deltas = np.empty(row[-1], np.float32)
        _compare(
            production,
            same,
            nodes.first_child,
            nodes.next_sibling,
            row,
            self.bounds,
            self.child_bounds,
            self.children,
            self.weights,
            np.float32(self.decay),
            deltas,
            sums,
        )
        tree = np.repeat(np.arange(len(nodes.offsets) - 1), np.diff(nodes.offsets))
        if totals is not None:
            _scatter(tree, production, row[same], self.bounds, deltas, totals)
        return np.bincount(tree, sums[same], len(nodes.offsets) - 1)


def _first_equal(subtree: Array) -> Array:
    """For each node the last one with its subtree: the first to be met bottom-up."""
    _, last, inverse = np.unique(subtree[::-1], return_index=True, return_inverse=True)
    return (len(subtree) - 1 - last)[inverse][::-1].copy()


def weighted_kernel_sums(dag: Dag, trees: Fragments) -> Array:
    """For each tree, the sum of its normalised kernels with the DAG's trees, by their weights."""
    sums = np.zeros(trees.size)
    for chunk in chunks(trees.size, 64):  # small, so that the table of deltas stays in the cache
        first, last = trees.offsets[chunk.start], trees.offsets[chunk.stop]
        nodes = Nodes.of(
            Fragments(
                trees.offsets[chunk.start : chunk.stop + 1] - first,
                *(column[first:last] for column in trees[1:]),
            )
        )
        sums[chunk] = dag.compare(nodes) / nodes.norms(dag.decay)
    return sums


def weighted_dag(trees: Fragments, weights: Array, decay: float) -> Dag:
    nodes = Nodes.of(trees)
    return Dag.merge(nodes, decay, weights / nodes.norms(decay))[0]


def gram_matrix(trees: Fragments, decay: float, out: Array | None = None) -> Array:
    """The normalised kernel of every pair of trees, added to ``out``."""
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
        dag.compare(Nodes.of(trees.take(np.arange(chunk.start, chunk.stop))), totals.T)
        out[chunk] += (holds @ totals).T / norms[chunk, None]
    return out


@compiled
def _link(
    label: Array,
    parent: Array,
    offsets: Array,
    production: Array,
    subtree: Array,
    first_child: Array,
    next_sibling: Array,
) -> None:
    for tree in range(len(offsets) - 1):
        for node in range(offsets[tree + 1] - 1, offsets[tree] - 1, -1):
            key = (subtree[node] + production[node]) * MULTIPLIER
            subtree[node] = key ^ (key >> 29)
            if parent[node] >= 0:
                above = offsets[tree] + parent[node]
                next_sibling[node], first_child[above] = first_child[above], node
                key = (production[above] * MULTIPLIER + label[node]) * MULTIPLIER
                production[above] = key ^ (key >> 29)
                key = (subtree[above] * MULTIPLIER + subtree[node]) * MULTIPLIER
                subtree[above] = key ^ (key >> 29)


@compiled
def _self_kernels(
    offsets: Array,
    production: Array,
    first_child: Array,
    next_sibling: Array,
    decay: float,
    delta: Array,
    kernels: Array,
) -> None:
    for tree in range(len(kernels)):
        first = offsets[tree]
        for a in range(offsets[tree + 1] - 1, first - 1, -1):
            for b in range(offsets[tree + 1] - 1, a - 1, -1):
                if production[a] == production[b]:
                    value, x, y = decay, first_child[a], first_child[b]
                    while x >= 0 and y >= 0:
                        if production[x] == production[y]:
                            value *= 1 + delta[x - first, y - first]
                        x, y = next_sibling[x], next_sibling[y]
                    delta[a - first, b - first] = delta[b - first, a - first] = value
                    kernels[tree] += value if a == b else 2 * value


@compiled
def _compare(
    production: Array,
    same: Array,
    first_child: Array,
    next_sibling: Array,
    row: Array,
    bounds: Array,
    child_bounds: Array,
    children: Array,
    weights: Array,
    decay: float,
    deltas: Array,
    sums: Array,
) -> None:
    """A node's row holds its delta with each subtree of its production, and then a zero."""
    for node in range(len(production) - 1, -1, -1):
        p = production[node]
        if p < 0 or same[node] != node:
            continue
        size = bounds[p + 1] - bounds[p]
        own = deltas[row[node] : row[node + 1]]
        for i in range(size):
            own[i] = decay
        own[size] = 0
        child, column = first_child[node], child_bounds[p]
        while child >= 0:
            q = production[child]
            if q >= 0:
                below, theirs = deltas[row[same[child]] :], children[column:]
                first, count = bounds[q], np.uint64(bounds[q + 1] - bounds[q])
                for i in range(size):  # unsigned, so anything out of range lands on the zero
                    own[i] += own[i] * below[min(np.uint64(theirs[i] - first), count)]
            child, column = next_sibling[child], column + size
        total, weight = np.float32(0), weights[bounds[p] :]
        for i in range(size):
            total += own[i] * weight[i]
        sums[node] = total


@compiled
def _scatter(
    tree: Array, production: Array, row: Array, bounds: Array, deltas: Array, totals: Array
) -> None:
    for node in range(len(tree)):
        p = production[node]
        if p >= 0:
            for i in range(bounds[p + 1] - bounds[p]):
                totals[tree[node], bounds[p] + i] += deltas[row[node] + i]
