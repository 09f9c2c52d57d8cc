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

from ..core.arrays import Bools, Floats, Ints
from ..core.jit import compiled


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
    norms = np.zeros(len(queries.scale))
    _squared_norms(
        *queries, used, n_groups, alpha, np.zeros(n_features + n_groups, np.int64), norms
    )
    cost = cost or 1 / np.sqrt(norms[norms > 0]).mean() ** 2
    weights, none, shared = np.zeros(n_features), np.zeros(n_groups), np.zeros(2)
    trees, duals = np.zeros(len(gram), np.float32), np.zeros(len(norms))
    resting = np.zeros(len(norms), bool)
    state = (norms, cost, gram, alpha, weights, none, shared, trees, duals, resting)
    if start is not None:
        _sweep(*queries, used, *state, np.minimum(start, cost))
    for epoch in tqdm(
        range(epochs), desc=f"Ranking SVM, alpha {alpha}", unit="epoch", mininterval=2
    ):
        if epoch % 5 == 0:
            resting[:] = False
        violation = _sweep(*queries, np.random.permutation(used), *state, np.zeros(0))
        if violation < tolerance and epoch % 5 == 0:
            break
    none += shared[0]
    weights[: 3 * n_groups] -= np.repeat(none, 3)
    return Solution(weights.astype(np.float32), float(none.sum()), alpha * trees, duals)


@compiled
def _squared_norms(
    offsets: Ints,
    right: Ints,
    tree: Ints,
    ids: Ints,
    row_offsets: Ints,
    scale: Floats,
    used: Ints,
    n_groups: int,
    alpha: float,
    marks: Ints,
    norms: Floats,
) -> None:
    """The kernel of each difference with itself. ``marks`` has features, and then groups."""
    groups = len(marks) - n_groups
    for q in used:
        a, active = right[q], 0
        for i in range(row_offsets[a], row_offsets[a + 1]):
            marks[ids[i]] = q + 1
            if ids[i] < 3 * n_groups:
                marks[groups + ids[i] // 3] = q + 1
                active += 1
        for b in range(offsets[q], offsets[q + 1]):
            if b != a and offsets[q] in (a, b):
                norms[b] = 2 + alpha  # NULL shares no feature with a cluster
            elif b != a:
                common = n_groups - active  # NONE in both, unless b has another predicate
                for i in range(row_offsets[b], row_offsets[b + 1]):
                    common += marks[ids[i]] == q + 1
                    common -= ids[i] < 3 * n_groups and marks[groups + ids[i] // 3] != q + 1
                norm = 2 - 2 * common * scale[a] * scale[b]
                norms[b] = norm if norm > 1e-9 else 0


@compiled
def _score(
    row: int,
    is_null: bool,
    ids: Ints,
    row_offsets: Ints,
    weights: Floats,
    none: Floats,
    shared: Floats,
) -> float:
    total = 0.0 if is_null else shared[1]
    for i in range(row_offsets[row], row_offsets[row + 1]):
        total += weights[ids[i]]
        if ids[i] < 3 * len(none):
            total -= none[ids[i] // 3] + shared[0]
    return total


@compiled
def _add(
    row: int,
    is_null: bool,
    step: float,
    ids: Ints,
    row_offsets: Ints,
    weights: Floats,
    none: Floats,
    shared: Floats,
) -> None:
    """``shared`` is the shift of all NONE weights, and their sum."""
    if not is_null:
        shared[0] += step
        shared[1] += step * len(none)
    for i in range(row_offsets[row], row_offsets[row + 1]):
        weights[ids[i]] += step
        if ids[i] < 3 * len(none):
            none[ids[i] // 3] -= step
            shared[1] -= step


@compiled
def _sweep(
    offsets: Ints,
    right: Ints,
    tree: Ints,
    ids: Ints,
    row_offsets: Ints,
    scale: Floats,
    order: Ints,
    norms: Floats,
    cost: float,
    gram: Floats,
    alpha: float,
    weights: Floats,
    none: Floats,
    shared: Floats,
    trees: Floats,
    duals: Floats,
    resting: Bools,
    start: Floats,
) -> float:
    """One pass; returns the largest violation. With ``start``, set the duals to it instead."""
    worst = 0.0
    for q in order:
        null, a = offsets[q], right[q]
        tree_score = np.nan  # computed when first needed
        for b in range(null, offsets[q + 1]):
            if resting[b] or norms[b] == 0:
                continue
            sign = (a == null) - (b == null)
            if len(start):
                step = start[b]
            else:
                if np.isnan(tree_score) and sign:
                    total, kernels = np.float32(0), gram[tree[q]]
                    for t in range(len(trees) if alpha else 0):
                        total += kernels[t] * trees[t]
                    tree_score = alpha * float(total)
                margin = scale[a] * _score(
                    a, a == null, ids, row_offsets, weights, none, shared
                ) - scale[b] * _score(b, b == null, ids, row_offsets, weights, none, shared)
                margin += sign * tree_score if sign else 0.0
                step = min(max(duals[b] + (1 - margin) / norms[b], 0.0), cost) - duals[b]
                resting[b] = duals[b] == 0 and margin > 1.5
                worst = max(worst, abs(1 - margin) * (step != 0))
            if step != 0:
                duals[b] += step
                _add(a, a == null, step * scale[a], ids, row_offsets, weights, none, shared)
                _add(b, b == null, -step * scale[b], ids, row_offsets, weights, none, shared)
                trees[tree[q]] += sign * step
                tree_score += alpha * sign * step
    return worst
