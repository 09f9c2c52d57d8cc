"""The encoder's output as the network's extra inputs, per mention and per option."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.jit import step
from ..encoder.frozen import BAND, Encoded

N_SIMILARITIES = 4
_MAX_LEVEL, _COSINE_SCALE = np.float32(255), np.float32(3)


class Context(NamedTuple):
    """What a frozen encoder says of a batch's mentions."""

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
        """``projection`` has the ``mean`` and ``axes`` that reduce the encoder's vectors."""
        mean, axes = (projection[name].astype(np.float32) for name in ("mean", "axes"))
        reduced = np.zeros((n_mentions, axes.shape[1]), np.float32)
        band = np.zeros((n_mentions, BAND + 1, len(settings["channels"])), np.uint8)
        for rows, vectors, attention in encoded:
            reduced[rows] = (vectors - mean) @ axes
            band[rows, :BAND] = attention
        norms = np.sqrt(np.einsum("ij,ij->i", reduced, reduced)) + np.float32(1e-6)
        return cls(reduced, norms, band)


@step
def context_features(
    k: int, context: Context, options: Array, n: int, members: Array, dense: Array
) -> None:
    """Write each option's dense inputs.

    They are the most attention to and from any member, and then the cosine with the member that is
    closest in meaning, with the furthest, with the nearest in the text, and on average.
    """
    channels = context.attention.shape[2]
    closest, furthest, nearest, mean = channels, channels + 1, channels + 2, channels + 3
    for o in range(n):
        for column in range(dense.shape[1]):
            dense[o, column] = 0
        first, end = options[o].first_pair, options[o].end_pair
        for pair in range(first, end):
            j, cosine = members[pair], np.float32(0)
            for channel in range(channels):
                level = context.attention[k, min(k - 1 - j, BAND), channel] / _MAX_LEVEL
                dense[o, channel] = max(dense[o, channel], level)
            for axis in range(context.vectors.shape[1]):
                cosine += context.vectors[j, axis] * context.vectors[k, axis]
            cosine *= _COSINE_SCALE / (context.norms[k] * context.norms[j])
            if pair == first:
                dense[o, closest] = dense[o, furthest] = dense[o, nearest] = cosine
            dense[o, closest] = max(dense[o, closest], cosine)
            dense[o, furthest] = min(dense[o, furthest], cosine)
            dense[o, mean] += cosine / (end - first)
