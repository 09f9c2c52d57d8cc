"""MUC, B-cubed, CEAF and LEA, as counts that add up over documents."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable

import numpy as np

from ..core.arrays import Array

Clusters = Iterable[Collection[Hashable]]
METRICS = ("muc", "b3", "ceafm", "ceafe", "lea")  # CEAF with phi-3 and with phi-4
_GOLD_RIGHT, _GOLD_TOTAL, _PREDICTED_RIGHT, _PREDICTED_TOTAL = range(4)  # the columns of counts


def no_counts() -> Array:
    """Return zero counts, to which the documents' counts can be added."""
    return np.zeros((len(METRICS), 4), np.float64)


def has_gold(total: Array) -> bool:
    """Return whether there was any gold cluster to recall."""
    return bool(total[:, _GOLD_TOTAL].any())


def counts(gold: Clusters, predicted: Clusters, *, singletons: bool = False) -> Array:
    """Return a row per metric: recall's numerator and denominator, then precision's.

    Without ``singletons`` both sides lose theirs, as in CoNLL-2012. With them both keep all.
    """
    smallest = 1 if singletons else 2
    keys, responses = (
        [cluster for cluster in map(set, side) if len(cluster) >= smallest]
        for side in (gold, predicted)
    )
    key_of = {mention: i for i, cluster in enumerate(keys) for mention in cluster}
    overlaps = Counter(
        (key_of[mention], j)
        for j, cluster in enumerate(responses)
        for mention in cluster
        if mention in key_of
    )
    # A row for each key and response that share mentions.
    table = np.array([(*pair, n) for pair, n in overlaps.items()], np.int64).reshape(-1, 3)
    key, response, shared = table.T
    key_sizes, response_sizes = (
        np.array([len(cluster) for cluster in side], np.float64) for side in (keys, responses)
    )
    key_size, response_size = key_sizes[key], response_sizes[response]
    gold_mentions, predicted_mentions = key_sizes.sum(), response_sizes.sum()

    def b_cubed(own: Array) -> float:
        return float((shared**2 / own).sum())

    def lea(own: Array, other: Array) -> float:
        """Sum the resolved links. A singleton's one link is resolved only by another singleton."""
        resolved = shared * (shared - 1) / np.maximum(own - 1, 1)
        return float(np.where(own > 1, resolved, np.where(other == 1, 1.0, 0.0)).sum())

    links = (shared - 1).sum()
    mention_ceaf = _aligned(key, response, shared)
    entity_ceaf = _aligned(key, response, 2 * shared / (key_size + response_size))
    lea_recall, lea_precision = lea(key_size, response_size), lea(response_size, key_size)
    return np.array(
        [
            [links, gold_mentions - len(keys), links, predicted_mentions - len(responses)],
            [b_cubed(key_size), gold_mentions, b_cubed(response_size), predicted_mentions],
            [mention_ceaf, gold_mentions, mention_ceaf, predicted_mentions],
            [entity_ceaf, len(keys), entity_ceaf, len(responses)],
            [lea_recall, gold_mentions, lea_precision, predicted_mentions],
        ],
        np.float64,
    )


def rahman_ng_counts(gold: Clusters, predicted: Clusters) -> Array:
    """Count with singletons, less the predicted ones that are no gold mention.

    This is the convention of Rahman and Ng (2009), and kinder than the official scorers'.
    """
    keys = list(gold)
    marked = {mention for cluster in keys for mention in cluster}
    responses = [c for c in predicted if len(c) > 1 or marked.intersection(c)]
    return counts(keys, responses, singletons=True)


def _aligned(i: Array, j: Array, similarity: Array) -> float:
    """Return the total similarity of the best one-to-one alignment of the clusters.

    The matrix is sparse, because a book has thousands of clusters.
    """
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not len(i):
        return 0.0
    rows, columns = np.arange(i.max() + 1, dtype=np.int64), j.max() + 1
    # Each row may also take a column of its own, which is worth nothing.
    graph = csr_matrix(
        (
            np.append(similarity + 1.0, np.ones(len(rows), np.float64)),
            (np.append(i, rows), np.append(j, columns + rows)),
        )
    )
    return float(graph[min_weight_full_bipartite_matching(graph, maximize=True)].sum() - len(rows))


def precision_recall_f(total: Array) -> Array:
    """Turn the counts in the last axis into precision, recall and F. 0/0 is 0."""
    recall = total[..., _GOLD_RIGHT] / np.maximum(total[..., _GOLD_TOTAL], 1)
    precision = total[..., _PREDICTED_RIGHT] / np.maximum(total[..., _PREDICTED_TOTAL], 1)
    f = 2 * precision * recall / np.maximum(precision + recall, 1e-12)
    return np.stack([precision, recall, f], axis=-1)


def summarise(total: Array) -> dict[str, float]:
    """Return the scores under spaCy's kind of names, such as ``coref_muc_f``."""
    scores = {
        f"coref_{metric}_{name}": float(value)
        for metric, row in zip(METRICS, precision_recall_f(total), strict=True)
        for name, value in zip("prf", row, strict=True)
    }
    conll = sum(scores[f"coref_{metric}_f"] for metric in ("muc", "b3", "ceafe")) / 3
    return {"coref_conll_f": conll, **scores}


def by_name(scores: dict[str, float]) -> dict[str, dict[str, float]]:
    """Return ``p``, ``r`` and ``f`` under each metric's usual name, and their CoNLL average."""
    table = {
        name: {x: scores[f"coref_{metric}_{x}"] for x in "prf"}
        for metric, name in zip(METRICS, ("MUC", "B3", "CEAF-m", "CEAF-e", "LEA"), strict=True)
    }
    averaged = [table[name] for name in ("MUC", "B3", "CEAF-e")]
    return {**table, "CoNLL": {x: sum(row[x] for row in averaged) / 3 for x in "prf"}}
