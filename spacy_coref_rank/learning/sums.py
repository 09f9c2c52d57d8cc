"""Sums of a matrix's rows, which is nearly all that the networks do in prediction.

All matrices are contiguous float32. They are fastest if their width is a multiple of ``BLOCK``.
"""

from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.jit import step
from ..core.simd import BLOCK, add_scaled, aligned, load, store


def with_bias(weights: Any, bias: Any) -> Floats:
    """Turn an affine layer's weights, outputs by inputs, into the matrix that ``affine`` takes."""
    return aligned(np.vstack([np.asarray(weights).T, np.asarray(bias)]))


def in_whole_blocks(matrix: Floats) -> Floats:
    """Widen a matrix with columns of zeros. A whole block costs less than a few single columns."""
    return aligned(np.pad(matrix, [(0, 0), (0, -matrix.shape[1] % BLOCK)]))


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
    """Apply a matrix that has a row for each input, and the bias last.

    Most inputs are 0 after ``rectify``, so their rows are not read. ``active`` is room for the
    numbers of the others.
    """
    n_in, width, n_active = len(inputs), len(outputs), 0
    for row in range(n_in):
        active[np.uint64(n_active)] = row
        n_active += inputs[row] != 0
    rest = width - width % BLOCK
    for column in range(0, rest, BLOCK):
        block = load(matrix, n_in * width + column)
        for row in active[:n_active]:
            block = add_scaled(block, inputs[np.uint64(row)], load(matrix, row * width + column))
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
