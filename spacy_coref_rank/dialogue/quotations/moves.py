"""Move mentions between a prediction's clusters, and keep their scores and candidates true."""

import numpy as np

from ...annotations.prediction import NEW, NO_CANDIDATE, Prediction
from ...core.arrays import Array
from ...core.hashing import previous_equal


class Moves:
    """Clusters under change. Until ``finish``, a cluster's number need not be its first row."""

    def __init__(self, prediction: Prediction) -> None:
        self.prediction = prediction
        self.cluster = prediction.cluster.copy()
        self.scores: dict[int, float] = {}

    def move(self, row: int, cluster: int, score: float) -> None:
        """Put a mention into a cluster, with the probability that it belongs there."""
        self.cluster[row], self.scores[row] = cluster, score

    def fresh_cluster(self, row: int) -> int:
        """Return the number of a cluster that has no mention but those moved there for ``row``."""
        return len(self.cluster) + row

    def finish(self) -> None:
        """Write the clusters back, and mend each mention whose antecedent has changed."""
        if not self.scores:
            return
        prediction = self.prediction
        _, first, inverse = np.unique(self.cluster, return_index=True, return_inverse=True)
        old, new = previous_equal(prediction.cluster), previous_equal(self.cluster)
        prediction.cluster[:] = first[inverse]
        cluster = prediction.cluster.tolist()
        for row in {*np.flatnonzero(old != new).tolist(), *self.scores}:
            self._rewrite_candidates(row, int(old[row]), int(new[row]), cluster)

    def _rewrite_candidates(self, row: int, old: int, new: int, cluster: list[int]) -> None:
        """Put the option that a mention now has first, and scale the others to what is left."""
        prediction = self.prediction
        score = self.scores.get(row, float(prediction.score[row]))
        others = [
            (antecedent, probability)
            for antecedent, probability in zip(
                prediction.antecedents[row].tolist(),
                prediction.probabilities[row].tolist(),
                strict=True,
            )
            if antecedent not in (NO_CANDIDATE, new)
            and (antecedent == NEW or cluster[antecedent] != cluster[row])
            and (row in self.scores or antecedent != old)
        ]
        scale = min(1.0, (1 - score) / (sum(probability for _, probability in others) or 1.0))
        options = [(new if new >= 0 else NEW, score), *((a, p * scale) for a, p in others)]
        options.sort(key=lambda option: -option[1])
        antecedents: Array = prediction.antecedents[row]
        options = (options + [(NO_CANDIDATE, 0.0)] * len(antecedents))[: len(antecedents)]
        antecedents[:], prediction.probabilities[row] = zip(*options, strict=True)
        prediction.score[row] = score
