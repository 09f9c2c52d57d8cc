"""Small array tools that all stages share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from spacy.strings import hash_string  # type: ignore[attr-defined]

Array = np.ndarray[Any, Any]

MULTIPLIER = -0x61C8864680B583EB  # 2**64 / golden ratio, as a signed integer
CHUNK = 4096


def string_id(text: str) -> int:
    """A stable, positive 63-bit hash."""
    return hash_string(text) >> 1


def mix(first: Array, second: Array | int) -> Array:
    """Combine two hashes; the order matters."""
    mixed = (first * MULTIPLIER + second) * MULTIPLIER
    return mixed ^ (mixed >> 29)


def chunks(n: int, size: int = CHUNK) -> Iterator[slice]:
    """Slices that cover ``range(n)``, so that temporaries stay small on long documents."""
    return (slice(start, min(start + size, n)) for start in range(0, n, size))


def offsets_of(counts: Array | list[int]) -> Array:
    """Where each of several runs starts, and the total last."""
    offsets = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=offsets[1:])
    return offsets


def ranges(starts: Array, ends: Array) -> tuple[Array, Array]:
    """All of ``range(start, end)`` in turn: which range each value is from, and the value."""
    counts = np.maximum(ends - starts, 0)
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (starts - offsets_of(counts)[:-1])[owner]


def run_starts(keys: Array) -> Array:
    """Whether each element differs from the one before it."""
    starts = np.ones(len(keys), bool)
    starts[1:] = keys[1:] != keys[:-1]
    return starts


def best_per_group(groups: Array, scores: Array) -> Array:
    """The index of the highest score in each group, by ascending group."""
    order = np.lexsort((-scores, groups))
    return order[run_starts(groups[order])]


def find(table: Array, keys: Array) -> Array:
    """The index of each key in a sorted table, or -1."""
    if not len(table):
        return np.full(keys.shape, -1)
    at = np.minimum(np.searchsorted(table, keys), len(table) - 1)
    return np.where(table[at] == keys, at, -1)


def previous_equal(keys: Array) -> Array:
    """The index of the nearest earlier equal key, or -1."""
    order = np.argsort(keys, kind="stable")
    previous = np.empty(len(keys), np.int64)
    previous[order] = np.where(run_starts(keys[order]), -1, np.roll(order, 1))
    return previous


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
BINS = np.searchsorted(_BIN_EDGES, np.arange(_BIN_EDGES[-1] + 1), side="right") - 1


def binned(counts: Array) -> Array:
    """Counts and distances on a roughly logarithmic scale; see ``BIN_NAMES``."""
    return BINS.take(counts, mode="clip")


def sigmoid(x: Array) -> Array:
    return 0.5 * (1 + np.tanh(0.5 * x))


def softmax(x: Array) -> Array:
    exp = np.exp(x - x.max(-1, keepdims=True))
    return exp / exp.sum(-1, keepdims=True)


def group_softmax(scores: Array, offsets: Array) -> Array:
    """A softmax within each run that ``offsets`` delimits; no run is empty."""
    sizes = np.diff(offsets)
    exp = np.exp(scores - np.repeat(np.maximum.reduceat(scores, offsets[:-1]), sizes))
    return exp / np.repeat(np.add.reduceat(exp, offsets[:-1]), sizes)
