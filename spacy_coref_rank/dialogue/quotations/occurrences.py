"""An index of where clusters occur, which answers for many clusters and places at once."""

import numpy as np

from ...core.arrays import Array

_PLACES = 1 << 32  # more than any batch has words
_LAST = np.iinfo(np.int64).max


class Occurrences:
    """Pairs of a cluster and a place, such as a word or an utterance. Arguments broadcast."""

    def __init__(self, cluster: Array, place: Array) -> None:
        self._keys = np.concatenate([[-_LAST // 2], np.sort(cluster * _PLACES + place), [_LAST]])

    def last(self, cluster: Array, place: Array, nth: int = 1) -> Array:
        """Return the place of a cluster's ``nth`` last occurrence before ``place``, or -1."""
        return self._place(cluster, self._keys.searchsorted(cluster * _PLACES + place) - nth)

    def next(self, cluster: Array, place: Array) -> Array:
        """Return the place of a cluster's first occurrence from ``place`` on, or -1."""
        return self._place(cluster, self._keys.searchsorted(cluster * _PLACES + place))

    def count(self, cluster: Array, start: Array | int = 0, end: Array | int = _PLACES) -> Array:
        """Return how often a cluster occurs from ``start`` to before ``end``."""
        first = cluster * _PLACES
        low = self._keys.searchsorted(first + np.maximum(start, 0))
        return np.maximum(self._keys.searchsorted(first + end) - low, 0)

    def _place(self, cluster: Array, index: Array) -> Array:
        found, place = np.divmod(self._keys.take(index, mode="clip"), _PLACES)
        return np.where(found == cluster, place, -1)
