"""Mention-pair scores from outside the ranker, and their interpolation with the ranker's own."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..names.identities import Identities

_NAMES_PER_MENTION = 3  # earlier names whose scores one mention keeps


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
    from_encoder: bool = True  # if not, they are only the scores of some pairs of names


def with_name_scores(
    pairs: PairScores | None, identities: Identities | None, n_mentions: int
) -> PairScores | None:
    """Add the classifier's scores for the links between names that it left to the ranker."""
    if identities is None or not identities.leanings:
        return pairs
    if pairs is None:
        shape = n_mentions, _NAMES_PER_MENTION
        antecedents, scores = np.full(shape, -1, np.int32), np.full(shape, -np.inf, np.float32)
        for row, antecedent, score in identities.leanings:
            rank = antecedents[row].argmin()
            antecedents[row, rank], scores[row, rank] = antecedent, score
        return PairScores(antecedents, scores, 1.0, 1.0, 0.0, 0.0, from_encoder=False)
    scores, bearers = pairs.scores.copy(), identities.bearers
    for row, antecedent, score in identities.leanings:
        listed = pairs.antecedents[row].tolist()
        scores[row, [bearers.get(other) == bearers[antecedent] for other in listed]] += score
    return pairs._replace(scores=scores)
