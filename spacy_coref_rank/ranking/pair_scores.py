"""Mention-pair scores from outside the ranker, and their interpolation with the ranker's own."""

from typing import NamedTuple

from ..core.arrays import Array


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
