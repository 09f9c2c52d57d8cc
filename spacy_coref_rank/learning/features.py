"""Sparse features: templates over named integer columns, and the values seen in training."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import CHUNK, Ints, Records, as_matrix
from ..core.hashing import KeyIndex
from ._loops import ITSELF, hash_templates, number_templates

_WORD_FIELDS = {"word": "lower"}  # where templates and the words' table differ in name


class Atoms(NamedTuple):
    """The atomic features of some candidates, which templates conjoin.

    An atom is a field of ``rows``, or has the name ``<field>_<attribute>``. In that case the field
    holds a word's index, and the atom is that word's attribute in ``words``. For example,
    ``head_tag`` needs only the field ``head``.
    """

    rows: Records
    words: Records


def in_blocks(
    list_block: Callable[[Records, int, int], tuple[Records, int]], words: Records
) -> Iterator[Atoms]:
    """Yield the candidates of all words in blocks, so that memory stays bounded.

    ``list_block(words, word, most)`` returns those of ``word`` and of as many following ones as
    fit, and the word at which it stopped.
    """
    word = 0
    while word < len(words) - 1:
        rows, word = list_block(words, word, CHUNK)
        if len(rows):
            yield Atoms(rows, words)


class Templates:
    """Feature templates. Each is one atom's name, or several names joined by ``+``."""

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
        return hash_templates(table, words, plan)

    def numbers(self, atoms: Atoms, vocabulary: "Vocabulary") -> Ints:
        """Return ``vocabulary.rows(self.keys(atoms))``, without holding all keys at once."""
        return number_templates(*self._sources(atoms), vocabulary)

    def _sources(self, atoms: Atoms) -> tuple[Ints, Ints, Ints]:
        rows, words = atoms
        if (plan := self._plans.get(rows.dtype)) is None:
            plan = self._plan(rows.dtype.names or (), words.dtype.names or ())
            self._plans[rows.dtype] = plan
        return as_matrix(rows), as_matrix(words), plan

    def _plan(self, fields: tuple[str, ...], word_fields: tuple[str, ...]) -> Ints:
        """Return a row for each atom of each template: the template, a field and a word's field."""
        rows = [
            (template, *_source(atom, fields, word_fields))
            for template, atoms in enumerate(self._parts)
            for atom in atoms
        ]
        return np.array(rows, np.int64).reshape(-1, 3)


def _source(atom: str, fields: tuple[str, ...], word_fields: tuple[str, ...]) -> tuple[int, int]:
    if atom in fields:
        return fields.index(atom), ITSELF
    field, _, attribute = atom.rpartition("_")
    attribute = _WORD_FIELDS.get(attribute, attribute)
    if field not in fields or attribute not in word_fields:
        raise ValueError(f"A feature template names {atom!r}, which this version lacks.")
    return fields.index(field), word_fields.index(attribute)


class Vocabulary(KeyIndex):
    """A numbering of feature keys, as int32. An unknown key gets -1."""

    @classmethod
    def count(cls, keys: Iterable[Ints], min_count: int, limit: int | None = None) -> "Vocabulary":
        """Number the keys seen at least ``min_count`` times, most frequent first."""
        tallies = [np.unique(batch, return_counts=True) for batch in keys]
        distinct, inverse = np.unique(np.concatenate([t[0] for t in tallies]), return_inverse=True)
        counts = np.bincount(inverse, np.concatenate([t[1] for t in tallies]))
        order = np.argsort(-counts, kind="stable")
        return cls(distinct[order[counts[order] >= min_count][:limit]])
