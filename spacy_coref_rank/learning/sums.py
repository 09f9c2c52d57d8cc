"""Sums of a matrix's rows, which is nearly all that the networks do in prediction.

All matrices are contiguous float32. They are fastest if their width is a multiple of ``BLOCK``.
"""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.jit import step
from ..core.simd import BLOCK, LINE, add_scaled, aligned, load, prefetch, store


def with_bias(weights: Any, bias: Any) -> Floats:
    """Turn an affine layer's weights, outputs by inputs, into the matrix that ``affine`` takes."""
    return aligned(np.vstack([np.asarray(weights).T, np.asarray(bias)]))


def widened(matrix: Floats, multiple: int) -> Floats:
    """Add columns of zeros, up to a multiple of a number.

    With ``LINE`` every row is aligned. With ``BLOCK`` it costs less than a few single columns do.
    """
    return aligned(
        np.pad(matrix, [(0, 0)] * (matrix.ndim - 1) + [(0, -matrix.shape[-1] % multiple)])
    )


@step
def fetch_bag(ids: Ints, table: Floats) -> None:
    """Start to fetch the rows that ``add_bag`` will read."""
    width = table.shape[1]
    for column in range(0, width, BLOCK):
        for row in ids:
            for line in range(0, BLOCK, LINE):
                prefetch(table, max(row, 0) * width + column + line)


@step
def fetch(matrix: Floats) -> None:
    """Start to fetch a whole matrix."""
    for at in range(0, matrix.size, LINE):
        prefetch(matrix, at)


@step
def add_bag(ids: Ints, table: Floats, total: Floats) -> None:
    """Add to ``total`` the rows of ``table`` that ``ids`` names. An id of -1 is skipped."""
    width = len(total)
    rest = width - width % BLOCK
    for column in range(0, rest, BLOCK):
        block = load(total, column)
        for row in ids:  # a weight of 0 costs less than a branch that cannot be predicted
            block = add_scaled(block, row >= 0, load(table, max(row, 0) * width + column))
        store(total, column, block)
    for row in ids[: len(ids) if rest < width else 0]:
        for column in range(rest, width if row >= 0 else 0):
            total[column] += table[row, column]


@step
def affine(inputs: Floats, matrix: Floats, outputs: Floats, active: Ints) -> None:
    """Apply a matrix that has a row for each input, and the bias last, for its first outputs.

    Most inputs are 0 after ``rectify``, so their rows are not read. ``active`` is room for the
    numbers of the others.
    """
    n_in, width, stride, n_active = len(inputs), len(outputs), matrix.shape[1], 0
    for row in range(n_in):
        active[np.uint64(n_active)] = row
        n_active += inputs[row] != 0
    rest = width - width % BLOCK
    for column in range(0, rest, BLOCK):
        block = load(matrix, n_in * stride + column)
        for row in active[:n_active]:
            block = add_scaled(block, inputs[np.uint64(row)], load(matrix, row * stride + column))
        store(outputs, column, block)
    for column in range(rest, width):
        total = matrix[n_in, column]
        for row in active[:n_active]:
            total += inputs[row] * matrix[row, column]
        outputs[column] = total


@step
def rectify(values: Floats) -> None:
    """Set the negative values to 0."""
    for unit in range(len(values)):
        values[unit] = max(values[unit], np.float32(0))
