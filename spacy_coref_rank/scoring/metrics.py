"""MUC, B-cubed, CEAF and LEA, as counts that add up over documents."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable

import numpy as np

from ..core.arrays import Array

Clusters = Iterable[Collection[Hashable]]
METRICS = ("muc", "b3", "ceafm", "ceafe", "lea")  # CEAF with phi-3 and with phi-4


def counts(gold: Clusters, predicted: Clusters, *, singletons: bool = False) -> Array:
    """A row per metric: recall's numerator and denominator, then precision's.

    Without ``singletons`` both sides lose theirs, as in CoNLL-2012. With them, only predicted
    singletons that are no gold mention are dropped (Rahman and Ng 2009).
    """
    keys = [c for c in map(set, gold) if len(c) > 1 or singletons and c]
    key_of = {mention: i for i, cluster in enumerate(keys) for mention in cluster}
    responses = [c for c in map(set, predicted) if len(c) > 1 or singletons and c & key_of.keys()]
    overlaps = Counter(
        (key_of[mention], j)
        for j, cluster in enumerate(responses)
        for mention in cluster
        if mention in key_of
    )
    i, j, shared = np.array([(*pair, n) for pair, n in overlaps.items()], np.int64).reshape(-1, 3).T
    k, r = (np.array([len(cluster) for cluster in side], float) for side in (keys, responses))

    def lea(own: Array, other: Array) -> float:
        links = np.where(own > 1, shared * (shared - 1) / np.maximum(own - 1, 1), other == 1)
        return float(links.sum())

    muc = (shared - 1).sum()
    mention_ceaf, entity_ceaf = _aligned(i, j, shared), _aligned(i, j, 2 * shared / (k[i] + r[j]))
    return np.array(
        [
            [muc, (k - 1).sum(), muc, (r - 1).sum()],
            [(shared**2 / k[i]).sum(), k.sum(), (shared**2 / r[j]).sum(), r.sum()],
            [mention_ceaf, k.sum(), mention_ceaf, r.sum()],
            [entity_ceaf, len(k), entity_ceaf, len(r)],
            [lea(k[i], r[j]), k.sum(), lea(r[j], k[i]), r.sum()],
        ]
    )


def _aligned(i: Array, j: Array, similarity: Array) -> float:
    """The best one-to-one alignment's total. Sparse, since a book has thousands of clusters."""
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not len(i):
        return 0.0
    rows, columns = np.arange(i.max() + 1), j.max() + 1
    # Each row may also take a column of its own, which is worth nothing.
    graph = csr_matrix(
        (
            np.append(similarity + 1.0, np.ones(len(rows))),
            (np.append(i, rows), np.append(j, columns + rows)),
        )
    )
    return float(graph[min_weight_full_bipartite_matching(graph, maximize=True)].sum() - len(rows))


def precision_recall_f(total: Array) -> Array:
    """From counts in the last axis. 0/0 is 0."""
    recall = total[..., 0] / np.maximum(total[..., 1], 1)
    precision = total[..., 2] / np.maximum(total[..., 3], 1)
    f = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return np.stack([precision, recall, f], axis=-1)


def summarise(total: Array) -> dict[str, float]:
    scores = {
        f"coref_{metric}_{name}": float(value)
        for metric, row in zip(METRICS, precision_recall_f(total), strict=True)
        for name, value in zip("prf", row, strict=True)
    }
    conll = sum(scores[f"coref_{metric}_f"] for metric in ("muc", "b3", "ceafe")) / 3
    return {"coref_conll_f": conll, **scores}


def by_name(scores: dict[str, float]) -> dict[str, dict[str, float]]:
    """``p``, ``r`` and ``f`` under each metric's usual name, and their CoNLL average."""
    table = {
        name: {x: scores[f"coref_{metric}_{x}"] for x in "prf"}
        for metric, name in zip(METRICS, ("MUC", "B3", "CEAF-m", "CEAF-e", "LEA"), strict=True)
    }
    averaged = [table[name] for name in ("MUC", "B3", "CEAF-e")]
    return {**table, "CoNLL": {x: sum(row[x] for row in averaged) / 3 for x in "prf"}}
