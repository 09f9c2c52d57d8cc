"""Sparse features: templates over named integer columns, and the values seen in training."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..core.arrays import MULTIPLIER, Array
from ..core.jit import compiled


class Templates:
    """Each template is one column's name, or several joined by ``+``."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        parts = [name.split("+") for name in names]
        self._columns = sorted({column for part in parts for column in part})
        self._index = np.full((len(parts), max(map(len, parts))), -1)
        for row, part in zip(self._index, parts, strict=True):
            row[: len(part)] = [self._columns.index(column) for column in part]

    def keys(self, atoms: Mapping[str, Array] | Array) -> Array:
        """One hash per row and template."""
        table = np.array([atoms[column] for column in self._columns], np.int64)
        keys = np.empty((table.shape[1], len(self.names)), np.int64)
        _hash(table, self._index, keys)
        return keys


class Vocabulary:
    """Numbers the known keys. An unknown key gets -1."""

    def __init__(self, keys: Array) -> None:
        self.keys = keys
        self._slots = np.full(1 << (3 * len(keys)).bit_length(), -1, np.int32)
        _probe(keys, keys, self._slots, True, np.empty(len(keys), np.int32))

    @classmethod
    def count(cls, keys: Iterable[Array], min_count: int, limit: int | None = None) -> "Vocabulary":
        """The keys seen at least ``min_count`` times, most frequent first."""
        tallies = [np.unique(batch, return_counts=True) for batch in keys]
        distinct, inverse = np.unique(np.concatenate([t[0] for t in tallies]), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([t[1] for t in tallies]))
        order = np.argsort(-counts, kind="stable")
        return cls(distinct[order[counts[order] >= min_count][:limit]])

    def __len__(self) -> int:
        return len(self.keys)

    def rows(self, keys: Array) -> Array:
        rows = np.empty(keys.size, np.int32)
        self.fill(keys.ravel(), rows)
        return rows.reshape(keys.shape)

    def fill(self, keys: Array, rows: Array) -> None:
        _probe(keys, self.keys, self._slots, False, rows)


@compiled
def _hash(table: Array, index: Array, keys: Array) -> None:
    for row in range(keys.shape[0]):
        for template in range(keys.shape[1]):
            key = template + 1
            for part in range(index.shape[1]):
                if index[template, part] >= 0:
                    key = (key * MULTIPLIER + table[index[template, part], row]) * MULTIPLIER
                    key ^= key >> 29
            keys[row, template] = key


@compiled
def _probe(keys: Array, known: Array, slots: Array, insert: bool, rows: Array) -> None:
    mask = len(slots) - 1
    for i in range(len(keys)):
        slot = (keys[i] >> 20) & mask
        while slots[slot] >= 0 and known[slots[slot]] != keys[i]:
            slot = (slot + 1) & mask
        if insert:
            slots[slot] = i
        rows[i] = slots[slot]
