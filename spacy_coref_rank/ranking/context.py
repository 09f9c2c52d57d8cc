"""The encoder's output as the network's extra inputs, per mention and per option."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..encoder.frozen import BAND, Encoded
from .options import Options

N_SIMILARITIES = 4


class Context:
    """``projection`` has the ``mean`` and ``axes`` that reduce the encoder's vectors."""

    def __init__(
        self,
        n_mentions: int,
        encoded: Iterable[Encoded],
        settings: Mapping[str, Any],
        projection: Mapping[str, Array],
    ) -> None:
        mean, axes = (projection[name].astype(np.float32) for name in ("mean", "axes"))
        self.vectors = np.zeros((n_mentions, axes.shape[1]), np.float32)
        self.attention = np.zeros((n_mentions, BAND + 1, len(settings["channels"])), np.uint8)
        for rows, vectors, attention in encoded:
            self.vectors[rows] = (vectors - mean) @ axes
            self.attention[rows, :BAND] = attention
        self._norms = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors)) + 1e-6

    def of_options(self, k: int, options: Options) -> Array:
        """The most attention to and from any member; then the cosine with the closest member in
        meaning, the furthest, the nearest in the text, and the mean."""
        n, members = options.n, options.members[: options.n_pairs]
        table = np.zeros((n, self.attention.shape[2] + N_SIMILARITIES), np.float32)
        if n > 1:
            first = options.table["first_pair"][1:n]
            attention = self.attention[k, np.minimum(k - 1 - members, BAND)]
            table[1:, :-N_SIMILARITIES] = np.maximum.reduceat(attention, first) / np.float32(255)
            cosine = (
                self.vectors[members]
                @ self.vectors[k]
                * (3 / self._norms[k])
                / self._norms[members]
            )
            table[1:, -4], table[1:, -3] = (
                np.maximum.reduceat(cosine, first),
                np.minimum.reduceat(cosine, first),
            )
            table[1:, -2] = cosine[first]
            table[1:, -1] = np.add.reduceat(cosine, first) / (
                options.table["end_pair"][1:n] - first
            )
        return table
