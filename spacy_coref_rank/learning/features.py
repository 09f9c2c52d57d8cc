"""Sparse features: templates over named integer columns, and the values seen in training."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import BINS, CHUNK, Ints, Records, as_matrix, empty_table, mix
from ..core.hashing import empty_slots, link_equal, probe
from ..core.jit import compiled, step

_ITSELF = -1  # in place of a word's field: the atom is the candidate's own column
_WORD_FIELDS = {"word": "lower"}  # where templates and the words' table differ in name
_LAST_BINNED = len(BINS) - 1
_ROWS_AT_ONCE = 32  # candidates whose keys fit into the processor's first cache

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
    fill: Callable[..., tuple[int, int]], dtype: np.dtype, words: Records, most: int, *room: Ints
) -> Iterator[Atoms]:
    """Yield the candidates of all words in blocks, so that memory stays bounded.

    ``fill(words, word, rows, *room)`` writes those of ``word`` and of the following ones, up to
    ``most`` for each, while they are sure to fit. It returns the next word and the number of rows.
    """
    word, n_words = 0, len(words) - 1
    while word < n_words:
        rows = empty_table(min(CHUNK, most * n_words), dtype)
        word, count = fill(words, word, rows, *room)
        if count:
            yield Atoms(rows[:count], words)


class Templates:
    """Each template is one atom's name, or several joined by ``+``."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._parts = [name.split("+") for name in names]
        self._plans: dict[np.dtype, Ints] = {}  # by the type of the candidates' rows

    def keys(self, atoms: Atoms | Mapping[str, np.ndarray]) -> Ints:
        """Return one hash for each candidate (a row) and template (a column)."""
        if isinstance(atoms, Atoms):
            table, words, plan = self._sources(atoms)
        else:
            plan = self._plan(tuple(atoms), ())
            table = words = np.array(list(atoms.values()), np.int64).T.copy()
        keys = np.empty((len(table), len(self.names)), np.int64)
        _hash(table, words, plan, keys.ravel())
        return keys

    def numbers(self, atoms: Atoms, vocabulary: "Vocabulary") -> Ints:
        """Return ``vocabulary.rows(self.keys(atoms))``, without holding all keys at once."""
        table, words, plan = self._sources(atoms)
        numbers = np.empty((len(table), len(self.names)), np.int32)
        keys = np.empty(_ROWS_AT_ONCE * len(self.names), np.int64)
        _number(table, words, plan, vocabulary.keys, vocabulary.slots, keys, numbers.ravel())
        return numbers

    def _sources(self, atoms: Atoms) -> tuple[Ints, Ints, Ints]:
        rows, words = atoms
        if (plan := self._plans.get(rows.dtype)) is None:
            plan = self._plan(rows.dtype.names or (), words.dtype.names or ())
            self._plans[rows.dtype] = plan
        return as_matrix(rows), as_matrix(words), plan

    def _plan(self, fields: tuple[str, ...], word_fields: tuple[str, ...]) -> Ints:
        """A row for each atom of each template: the template, a field, and a word's field."""
        rows = [
            (template, *_source(atom, fields, word_fields))
            for template, atoms in enumerate(self._parts)
            for atom in atoms
        ]
        return np.array(rows, np.int64)


def _source(atom: str, fields: tuple[str, ...], word_fields: tuple[str, ...]) -> tuple[int, int]:
    if atom in fields:
        return fields.index(atom), _ITSELF
    field, _, attribute = atom.rpartition("_")
    attribute = _WORD_FIELDS.get(attribute, attribute)
    if field not in fields or attribute not in word_fields:
        raise ValueError(f"A feature template names {atom!r}, which this version lacks.")
    return fields.index(field), word_fields.index(attribute)


class Vocabulary:
    """Numbers the known keys, as int32. An unknown key gets -1, and a repeated one its last."""

    def __init__(self, keys: Ints) -> None:
        self.keys = keys
        self.slots = empty_slots(len(keys))
        link_equal(keys, self.slots, np.empty(len(keys), np.int64))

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
        probe(keys.ravel(), self.keys, self.slots, rows.ravel())
        return rows


@compiled
def _hash(table: Ints, words: Ints, plan: Ints, keys: Ints) -> None:
    """Write the keys into a flat array, candidate after candidate."""
    n_templates = plan[-1, 0] + 1
    for atom in range(len(plan)):
        template, field, attribute = plan[atom, 0], plan[atom, 1], plan[atom, 2]
        is_first = atom == 0 or plan[atom - 1, 0] != template
        for row in range(len(table)):
            value, at = table[row, np.uint64(field)], np.uint64(row * n_templates + template)
            if attribute != _ITSELF:
                value = words[value, np.uint64(attribute)]
            keys[at] = mixed(template + 1 if is_first else keys[at], value)


@compiled
def _number(
    table: Ints, words: Ints, plan: Ints, known: Ints, slots: Ints, keys: Ints, numbers: Ints
) -> None:
    n_templates = plan[-1, 0] + 1
    for start in range(0, len(table), _ROWS_AT_ONCE):
        some = table[start : start + _ROWS_AT_ONCE]
        _hash(some, words, plan, keys)
        probe(keys[: len(some) * n_templates], known, slots, numbers[start * n_templates :])
