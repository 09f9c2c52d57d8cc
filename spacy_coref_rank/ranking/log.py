"""A record of the options that the decoder weighed, from which the network is trained."""

import numpy as np

from ..core.arrays import Array
from ._loops import NO_CLUSTER, UNJUDGED, Walk

__all__ = ["NO_CLUSTER", "UNJUDGED", "Recorder"]


class Recorder:
    """Collects the allowed options of the wanted mentions, given each mention's gold cluster."""

    STRETCH = 128  # mentions that are logged at once, in room for the most that they can need

    def __init__(self, gold: Array, wanted: Array) -> None:
        self.gold, self.wanted = gold, wanted
        self._parts: list[tuple[Array, Array, Array]] = []

    def log(self, walk: Walk) -> None:
        """Run the decoder to its end."""
        while walk.k < len(self.gold):
            self._parts.append(walk.run_logged(self.STRETCH, self.gold, self.wanted))

    def result(self) -> tuple[Array, Array, Array]:
        """Return all entries (see log.pxi), their features in turn, and their dense inputs."""
        entries, ids, dense = map(np.concatenate, zip(*self._parts, strict=True))
        return entries, ids, dense
