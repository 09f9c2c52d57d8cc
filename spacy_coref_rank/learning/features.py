"""Sparse features: templates over named integer columns, and the values seen in training."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import BINS, CHUNK, Ints, Records, as_matrix, mix
from ..core.jit import compiled, step

_ITSELF = -1  # in place of a word's field: the atom is the candidate's own column
_WORD_FIELDS = {"word": "lower"}  # where templates and the words' table differ in name
_LAST_BINNED = len(BINS) - 1

mixed = step(mix)


@step
def bin_of(count: int) -> int:
    """Return the bin of one count or distance, of which a negative one is 0; see ``BIN_NAMES``."""
    return BINS[0 if count < 0 else count if count < _LAST_BINNED else _LAST_BINNED]


@step
def bits(ones: bool, twos: bool, fours: bool) -> int:
    """Number a combination of up to three answers, so that it makes one atom."""
    return (1 if ones else 0) | (2 if twos else 0) | (4 if fours else 0)


class Atoms(NamedTuple):
    """What templates can say of each of some candidates.

    An atom is a field of ``rows``, or ``<field>_<attribute>``: the field then holds a word, and
    the atom is that word's attribute in ``words``. So ``head_tag`` needs only the field ``head``.
    """

    rows: Records
    words: Records


def in_blocks(
    fill: Callable[[int, Records], tuple[int, int]], dtype: np.dtype, n_words: int, most: int
) -> Iterator[Records]:
    """Yield the candidates of all words in blocks, so that memory stays bounded.

    ``fill(word, rows)`` writes those of ``word`` and of the following ones, up to ``most`` for
    each, while they are sure to fit. It returns the next word and the number of rows written.
    """
    word = 0
    while word < n_words:
        rows = np.empty(min(CHUNK, most * n_words), dtype)
        word, count = fill(word, rows)
        if count:
            yield rows[:count]


class Templates:
    """Each template is one atom's name, or several joined by ``+``."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._parts = [name.split("+") for name in names]
        self._plans: dict[tuple[str, ...], Ints] = {}

    def keys(self, atoms: Atoms | Mapping[str, np.ndarray]) -> Ints:
        """Return one hash for each candidate (a row) and template (a column)."""
        if isinstance(atoms, Atoms):
            plan = self._plan(atoms.rows.dtype.names or (), atoms.words.dtype.names or ())
            table, words = as_matrix(atoms.rows), as_matrix(atoms.words)
        else:
            plan = self._plan(tuple(atoms), ())
            table = words = np.array(list(atoms.values()), np.int64).T.copy()
        keys = np.empty((len(table), len(self.names)), np.int64)
        _hash(table, words, plan, keys)
        return keys

    def _plan(self, fields: tuple[str, ...], word_fields: tuple[str, ...]) -> Ints:
        """A row for each atom of each template: the template, a field, and a word's field."""

        def source(atom: str) -> tuple[int, int]:
            if atom in fields:
                return fields.index(atom), _ITSELF
            field, _, attribute = atom.rpartition("_")
            attribute = _WORD_FIELDS.get(attribute, attribute)
            if field not in fields or attribute not in word_fields:
                raise ValueError(f"A feature template names {atom!r}, which this version lacks.")
            return fields.index(field), word_fields.index(attribute)

        if (plan := self._plans.get(fields)) is None:
            rows = [(i, *source(atom)) for i, atoms in enumerate(self._parts) for atom in atoms]
            plan = self._plans[fields] = np.array(rows, np.int64)
        return plan


class Vocabulary:
    """Numbers the known keys, as int32. An unknown key gets -1, and a repeated one its last."""

    def __init__(self, keys: Ints) -> None:
        self.keys = keys
        self.slots = np.empty(1 << (3 * len(keys)).bit_length(), np.int32)
        self.slots.fill(-1)
        probe(keys, keys, self.slots, True, np.empty(len(keys), np.int32))

    @classmethod
    def count(cls, keys: Iterable[Ints], min_count: int, limit: int | None = None) -> "Vocabulary":
        """Number the keys seen at least ``min_count`` times, most frequent first."""
        tallies = [np.unique(batch, return_counts=True) for batch in keys]
        distinct, inverse = np.unique(np.concatenate([t[0] for t in tallies]), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([t[1] for t in tallies]))
        order = np.argsort(-counts, kind="stable")
        return cls(distinct[order[counts[order] >= min_count][:limit]])

    def __len__(self) -> int:
        return len(self.keys)

    def rows(self, keys: Ints) -> Ints:
        """Return the number of each key, in the shape of ``keys``."""
        rows = np.empty(keys.shape, np.int32)
        self.fill(keys.ravel(), rows.ravel())
        return rows

    def fill(self, keys: Ints, rows: Ints) -> None:
        """Write the numbers of a flat array of keys into ``rows``."""
        probe(keys, self.keys, self.slots, False, rows)


@compiled
def _hash(table: Ints, words: Ints, plan: Ints, keys: Ints) -> None:
    for row in range(len(table)):
        key, last_template = 0, -1
        for atom in range(len(plan)):
            template, attribute = plan[atom, 0], plan[atom, 2]
            value = table[row, plan[atom, 1]]
            if attribute != _ITSELF:
                value = words[value, attribute]
            key = mixed(key if template == last_template else template + 1, value)
            keys[row, template], last_template = key, template


@compiled
def probe(keys: Ints, known: Ints, slots: Ints, insert: bool, rows: Ints) -> None:
    """Look keys up in, or with ``insert`` add them to, a vocabulary's open-addressed table."""
    mask = len(slots) - 1
    for i in range(len(keys)):
        slot = (keys[i] >> 20) & mask
        while slots[slot] >= 0 and known[slots[slot]] != keys[i]:
            slot = (slot + 1) & mask
        if insert:
            slots[slot] = i
        rows[i] = slots[slot]
