"""The subset-tree kernel (Collins and Duffy 2001), against many trees at once.

The stored trees are merged into one DAG of distinct subtrees, grouped by production (Aiolli et
al. 2006). A query node is compared with each distinct subtree of its production once, however
many trees hold it. The result is exact.
"""

from collections.abc import Mapping

import numpy as np

from ..core.arrays import (
    Array,
    Floats,
    Ints,
    are_indices,
    chunks,
    indices,
    mix,
    offsets_of,
    ranges,
    run_starts,
)
from ..core.errors import require_fit
from ..syntax.fragments import Fragments
from ._loops import DagIndex, Nodes

_TREES_AT_ONCE = 64  # few, so that the table of deltas stays in the cache


class Dag:
    """Distinct subtrees, each with a weight, sorted by production and then by their first child's.

    Production ``p`` has the subtrees ``bounds[p]:bounds[p + 1]``. Their children lie in
    ``children`` from ``child_bounds[p]`` on: all first children, then all second ones, and so on.
    """

    FIELDS = ("productions", "bounds", "child_bounds", "children", "weights")

    def __init__(self, arrays: Mapping[str, Array], decay: float) -> None:
        """Index ``arrays``, whose subtrees need only be sorted by production.

        The subtrees are sorted further, and ``place`` holds the new index of each.
        """
        self.productions, self.bounds, self.child_bounds, children, weights = (
            arrays[name] for name in self.FIELDS
        )
        self.decay = float(decay)
        sizes = np.diff(self.bounds)
        require_fit(
            self.productions.dtype == np.int64
            and _are_runs(self.bounds, len(self.productions), len(weights))
            and _are_runs(self.child_bounds, len(self.productions), len(children))
            and sizes.all()
            and not (np.diff(self.child_bounds) % sizes).any()
            and are_indices(children, len(weights)),
            "a DAG whose productions, subtrees and children fit each other",
        )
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
        sorted_children, parents = self.children[by_child], parent[by_child].astype(np.int32)
        # A *run* is the part of a column whose children have one production.
        above, position = self.productions[of_entry], entry // sizes[of_entry]
        edges = mix(above + position, self.productions[production[sorted_children]])
        starts = np.flatnonzero(run_starts(edges))
        runs = np.append(starts, len(edges))
        keys = np.concatenate([self.productions, edges[starts]])
        production_weights = np.bincount(production, self.weights, len(sizes))
        self.index = DagIndex(
            keys,
            self.bounds,
            runs,
            sorted_children,
            parents,
            self.weights,
            production_weights,
            self.decay,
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


def _are_runs(bounds: Ints, n_runs: int, total: int) -> bool:
    """Return whether ``bounds`` cuts ``range(total)`` into this many runs."""
    is_whole = bounds.shape == (n_runs + 1,) and (bounds[0], bounds[-1]) == (0, total)
    return is_whole and are_indices(np.diff(bounds), total + 1)


def add_kernel_sums(dag: Dag, trees: Fragments, sums: Floats) -> None:
    """Add to ``sums`` each tree's weighted sum of its normalised kernels with the DAG's trees."""
    if len(sums) <= _TREES_AT_ONCE:
        dag.index.compare(Nodes(trees), sums)
    else:
        for chunk in chunks(len(sums), _TREES_AT_ONCE):
            dag.index.compare(Nodes(trees.run(chunk)), sums[chunk])


def weighted_dag(trees: Fragments, weights: Floats, decay: float) -> Dag:
    """Return the DAG of an SVM's support trees, with each one's norm folded into its weight."""
    nodes = Nodes(trees)
    return Dag.merge(nodes, decay, weights / nodes.norms(decay))[0]


def gram_matrix(trees: Fragments, decay: float, out: Floats | None = None) -> Floats:
    """Return the normalised kernel of every pair of trees, added to ``out``."""
    from scipy.sparse import csr_matrix

    nodes, n = Nodes(trees), trees.size
    norms = nodes.norms(decay)
    dag, place = Dag.merge(nodes, decay, np.zeros(n))
    owner, _ = ranges(trees.offsets[:-1], trees.offsets[1:])
    holds = csr_matrix(
        ((1 / norms)[owner].astype(np.float32), (owner, place)), (n, len(dag.weights))
    )
    out = np.zeros((n, n), np.float32) if out is None else out
    for chunk in chunks(n, 32):
        totals = np.zeros((len(dag.weights), chunk.stop - chunk.start), np.float32)
        dag.index.compare(Nodes(trees.run(chunk)), np.zeros(totals.shape[1]), totals)
        out[chunk] += (holds @ totals).T / norms[chunk, None]
    return out
