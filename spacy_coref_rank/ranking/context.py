"""A frozen encoder's output, as the extra inputs of the network rankers that were trained on it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..encoder.frozen import BAND, Encoded
from ._loops import N_SIMILARITIES

__all__ = ["N_SIMILARITIES", "Context"]


class Context(NamedTuple):
    """A frozen encoder's vectors and attention for the mentions of a batch."""

    vectors: Array  # float32 [mention, axis]
    norms: Array  # float32 [mention]
    attention: Array  # uint8 [mention, distance - 1, channel]; the last distance is out of reach

    @classmethod
    def of(
        cls,
        n_mentions: int,
        encoded: Iterable[Encoded],
        settings: Mapping[str, Any],
        projection: Mapping[str, Array],
    ) -> "Context":
        """Collect the encoder's output. ``projection`` has the ``mean`` and ``axes`` of a PCA."""
        mean, axes = (projection[name].astype(np.float32) for name in ("mean", "axes"))
        reduced = np.zeros((n_mentions, axes.shape[1]), np.float32)
        band = np.zeros((n_mentions, BAND + 1, len(settings["channels"])), np.uint8)
        for rows, vectors, attention in encoded:
            reduced[rows] = (vectors - mean) @ axes
            band[rows, :BAND] = attention
        norms = np.sqrt(np.einsum("ij,ij->i", reduced, reduced)) + np.float32(1e-6)
        return cls(reduced, norms, band)
