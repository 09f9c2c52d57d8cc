"""Scores for pairs of mentions that come from outside the ranker, and how they join its own."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.jit import step


class PairScores(NamedTuple):
    """Each mention's likely antecedents, best first, on a scale that has NULL at 0.

    A cluster scores ``ranker_weight`` times the ranker's score, plus ``weight`` times the sum of
    ``bias`` and the log-sum-exp of its listed members' scores. With none listed, that is
    ``floor``.
    """

    antecedents: Array  # int32 [mention, rank]; -1 is none
    scores: Array  # float32 [mention, rank]
    ranker_weight: float
    weight: float
    bias: float
    floor: float


@step
def cluster_score(k: int, cluster: int, pairs: PairScores, state: Array) -> float:
    """Return what the pair scores add to the score of a cluster for mention k."""
    total = 0.0
    for rank in range(pairs.antecedents.shape[1]):
        j = pairs.antecedents[k, rank]
        if 0 <= j < k and state[j].cluster == cluster:
            total += np.exp(np.float64(pairs.scores[k, rank]))
    return pairs.weight * (pairs.bias + (np.log(total) if total else pairs.floor))


@step
def add_pair_scores(
    k: int, pairs: PairScores, state: Array, options: Array, n: int, scores: Array
) -> None:
    """Mix the pair scores into the ranker's, in place."""
    for o in range(n):
        scores[o] *= pairs.ranker_weight
        if o and options[o].allowed:
            scores[o] += cluster_score(k, options[o].cluster, pairs, state)
