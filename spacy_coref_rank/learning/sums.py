"""Matrices in the memory layout that the compiled loops sum fastest; see sums.h."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Floats

BLOCK = 64  # float32 values that are summed at once
_CACHE_LINE, _FLOAT = 64, 4  # bytes
LINE = _CACHE_LINE // _FLOAT  # float32 values


def aligned(values: Array) -> Floats:
    """Return a float32 copy that starts at a cache line, so that no load straddles two."""
    room = np.empty(values.size + LINE, np.float32)
    start = -room.ctypes.data % _CACHE_LINE // _FLOAT
    copy = room[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy


def with_bias(weights: Any, bias: Any) -> Floats:
    """Return an affine layer as one matrix, with a row for each input and the bias last."""
    return aligned(np.vstack([np.asarray(weights).T, np.asarray(bias)]))


def padded(matrix: Floats, multiple: int) -> Floats:
    """Pad a matrix with columns of zeros, up to a multiple of a number.

    A multiple of ``LINE`` aligns every row. A multiple of ``BLOCK`` is summed faster than a few
    columns are on their own.
    """
    return aligned(
        np.pad(matrix, [(0, 0)] * (matrix.ndim - 1) + [(0, -matrix.shape[-1] % multiple)])
    )
