"""Array types, and small array functions that all stages share.

Every integer array names its dtype, because NumPy 1 on Windows would make it 32 bits wide and
truncate hashes. On one sentence the overhead of a NumPy call exceeds its work, so these functions
make few calls.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from spacy.strings import hash_string  # type: ignore[attr-defined]

Ints = NDArray[np.signedinteger[Any]]  # int64 unless a comment says otherwise
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Records = NDArray[np.void]  # a table with named fields; see ``record_type``
Array = NDArray[Any]  # where any of these will do

MULTIPLIER = -0x61C8864680B583EB  # 2**64 / golden ratio, as a signed integer
CHUNK = 4096


def record_type(*fields: str) -> np.dtype[np.void]:
    """Return the dtype of a table whose fields are all int64."""
    return np.dtype([(name, np.int64) for name in fields])


def zero_table(n_rows: int, dtype: np.dtype) -> Records:
    """Return a zeroed record array, about ten times as fast as ``np.zeros`` does."""
    return np.ndarray(n_rows, dtype, np.zeros(n_rows * dtype.itemsize, np.uint8))


def as_matrix(table: Records) -> Ints:
    """View a contiguous table of a ``record_type`` as rows by fields."""
    return np.ndarray((len(table), table.itemsize // 8), np.int64, table)


def indices(n: int) -> Ints:
    """Return ``range(n)`` as an array."""
    return np.arange(n, dtype=np.int64)


def filled(shape: int | tuple[int, ...], value: float, dtype: type) -> Array:
    """Return the same as ``np.full``, at a fraction of its cost for a small array."""
    array: Array = np.empty(shape, dtype)
    array.fill(value)
    return array


def string_id(text: str) -> int:
    """Return a stable, positive 63-bit hash of a string."""
    return hash_string(text) >> 1


def mix(first: Any, second: Any) -> Any:
    """Combine two hashes, or two arrays of them. The order matters."""
    mixed = (first * MULTIPLIER + second) * MULTIPLIER
    return mixed ^ (mixed >> 29)


def chunks(n: int, size: int = CHUNK) -> Iterator[slice]:
    """Yield slices that cover ``range(n)``, so that temporaries stay small on long documents."""
    for start in range(0, n, size):
        yield slice(start, min(start + size, n))


def offsets_of(counts: Array | Sequence[int]) -> Ints:
    """Return where each of several runs starts, given their lengths, and the total last."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.add.accumulate(counts, dtype=np.int64, out=offsets[1:])
    return offsets


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Concatenate every ``range(start, end)``, and return each value's range and the value."""
    counts = np.maximum(ends - starts, 0)
    owner = indices(len(counts)).repeat(counts)
    return owner, indices(len(owner)) + (starts - offsets_of(counts)[:-1])[owner]


def run_starts(keys: Array) -> Bools:
    """Return whether each element differs from the one before it. The first one does."""
    starts = np.empty(len(keys), bool)
    starts[:1] = True
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def best_per_group(groups: Ints, scores: Array) -> Ints:
    """Return the index of the highest score in each group, by ascending group."""
    order = np.lexsort((-scores, groups))
    return order[run_starts(groups[order])]


def are_indices(values: Array, n: int) -> bool:
    """Return whether these are integers that all lie in ``range(n)``."""
    return values.dtype.kind in "iu" and bool(((values >= 0) & (values < n)).all())


def find(table: Array, keys: Array) -> Ints:
    """Return the index of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(keys.shape, -1, np.int64)
    at = table.searchsorted(keys)
    return np.where(table.take(at, mode="clip") == keys, at, -1)


_BIN_EDGES = [0, 1, 2, 3, 4, 5, 7, 10, 15, 22, 32, 64, 128]
BIN_NAMES = (
    "0",
    "1",
    "2",
    "3",
    "4",
    "5-6",
    "7-9",
    "10-14",
    "15-21",
    "22-31",
    "32-63",
    "64-127",
    "128+",
)
BINS = np.searchsorted(_BIN_EDGES, indices(_BIN_EDGES[-1] + 1), side="right") - 1


def binned(counts: Ints) -> Ints:
    """Put counts and distances on a roughly logarithmic scale; see ``BIN_NAMES``."""
    return BINS.take(counts, mode="clip")


def sigmoid(x: Floats) -> Floats:
    """Turn log-odds into probabilities, without overflow."""
    return 0.5 * (1 + np.tanh(0.5 * x))


def softmax(x: Floats) -> Floats:
    """Turn the scores along the last axis into probabilities."""
    exp = np.exp(x - x.max(-1, keepdims=True))
    return exp / exp.sum(-1, keepdims=True)


def group_softmax(scores: Floats, offsets: Ints) -> Floats:
    """Take a softmax within each run that ``offsets`` delimits. No run may be empty."""
    sizes = np.diff(offsets)
    exp = np.exp(scores - np.repeat(np.maximum.reduceat(scores, offsets[:-1]), sizes))
    return exp / np.repeat(np.add.reduceat(exp, offsets[:-1]), sizes)
