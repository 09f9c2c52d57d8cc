"""A log of the options that the decoder scored, from which the network is trained."""

import numpy as np

from ..core.arrays import Array
from ._loops import NO_CLUSTER, UNJUDGED, Walk

__all__ = ["NO_CLUSTER", "UNJUDGED", "Recorder"]


class Recorder:
    """A log of the allowed options of the wanted mentions, given their gold clusters."""

    BLOCK = 128  # mentions that are logged in one call, which allocates for the worst case

    def __init__(self, gold: Array, wanted: Array) -> None:
        self.gold, self.wanted = gold, wanted
        self._parts: list[tuple[Array, Array, Array]] = []

    def log(self, walk: Walk) -> None:
        """Run the decoder to its end."""
        while walk.k < len(self.gold):
            self._parts.append(walk.run_logged(self.BLOCK, self.gold, self.wanted))

    def result(self) -> tuple[Array, Array, Array]:
        """Return all entries (see log.pxi), their concatenated features and their dense inputs."""
        entries, ids, dense = map(np.concatenate, zip(*self._parts, strict=True))
        return entries, ids, dense
