"""A ranking SVM under Rahman and Ng's composite kernel, by dual coordinate descent.

Ranking is recast as classification without bias: each example is a query's right option minus one
of its wrong ones. Flat vectors are scaled to unit length before subtracting, and their weights are
kept explicit. NULL, each query's first option, also brings a tree, which counts positively where
NULL is right and negatively where it is wrong; there is one coefficient per distinct tree.

A cluster has one of four predicates for each of ``n_groups`` features, nearly always NONE. Rows
list only the others (feature ``3 * group + predicate``), and the NONE weights are tracked as a
shared shift plus a part per group, which gives the same solution as writing them out.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from ..core.arrays import Floats, Ints
from ._loops import Solver


class Queries(NamedTuple):
    """Mentions with their options. Each option is a row, and NULL is a query's first."""

    offsets: Ints  # rows of each query
    right: Ints  # each query's right row
    tree: Ints  # each query's row of the Gram matrix
    ids: Ints  # the features of all rows
    row_offsets: Ints  # where each row's start
    scale: Floats  # 1 / the row's length


@dataclass
class Solution:
    """The trained weights: one per flat feature, and one per distinct tree."""

    weights: Floats  # with NONE folded in: a cluster scores (bias + its rows' weights) * scale
    bias: float
    trees: Floats  # alpha is folded in
    duals: Floats  # per row


def solve(
    queries: Queries,
    used: Ints,
    n_features: int,
    n_groups: int,
    gram: Floats,
    alpha: float,
    *,
    epochs: int,
    tolerance: float = 0.001,
    cost: float | None = None,
    start: Floats | None = None,
) -> Solution:
    """Train on the ``used`` queries. The default ``cost`` is SVM-light's: 1 / (mean norm)²."""
    solver = Solver(queries, n_features, n_groups, gram, alpha)
    solver.compute_norms(used)
    cost = cost or 1 / np.sqrt(solver.norms[solver.norms > 0]).mean() ** 2
    if start is not None:
        solver.sweep(used, cost, np.minimum(start, cost))
    for epoch in tqdm(
        range(epochs), desc=f"Ranking SVM, alpha {alpha}", unit="epoch", mininterval=2
    ):
        if epoch % 5 == 0:
            solver.shrunk[:] = False
        violation = solver.sweep(np.random.permutation(used), cost)
        if violation < tolerance and epoch % 5 == 0:
            break
    weights, none = solver.weights, solver.none_weights + solver.none_shift
    weights[: 3 * n_groups] -= np.repeat(none, 3)
    return Solution(
        weights.astype(np.float32), float(none.sum()), alpha * solver.trees, solver.duals
    )
