"""The word tables that the workflow builds: gender, semantic class, nicknames and vectors."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Ints, are_indices
from ..core.errors import require_fit
from ..core.weights import Part
from ..core.word_list import Rows, WordList
from ..syntax.labels import PLURAL
from ..syntax.words import Words

SUPERSENSES = (
    "none Tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
).split()
UNKNOWN, MALE, FEMALE, NEUTER = range(4)


class Entry(NamedTuple):
    """What the tables say of a word. Rows and synsets count from 1, so 0 is "none" throughout."""

    sense: int  # synsets
    second_sense: int
    name_sense: int  # of the capitalised word
    may_be_person: int
    gender: int
    female_share: int  # as a first name, from 1 to 7
    name_frequency: int  # as a first name, from 1 to 5
    formal_1: int  # the rows of the names that it is short for
    formal_2: int
    formal_3: int
    singular: int  # the row of an irregular plural's
    opposite: int  # the row of the other gender's word
    vector: int


ENTRY = np.dtype([(name, np.int32) for name in Entry._fields])
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "f"))


class WordRows(NamedTuple):
    """Rows of the tables for each word of a batch. Index -1 is no word."""

    singular: Ints  # of ``entries``: as it is spelled, but of its singular if it is tagged plural
    vector: Ints  # of ``vectors``, as it is spelled


class WordTables:
    """``entries`` has an ``ENTRY`` for each of ``words``, and ``rows`` finds a word's."""

    def __init__(self, part: Part) -> None:
        arrays = part.arrays
        self.words = WordList(arrays["words"].tobytes())
        _check(arrays, len(self.words))
        self.rows = Rows(self.words)
        self.entries = np.zeros(len(self.words), ENTRY)
        for name in ENTRY.names or ():
            self.entries[name] = arrays[name]
        self.hypernym = arrays["hypernym"].astype(np.int32)  # per synset
        self.supersense = arrays["supersense"].astype(np.int32)
        self.vectors = arrays["vectors"] / np.float32(127)  # unit length; row 0 is zero
        self._singular, self._sense = self.entries["singular"], self.entries["sense"]
        self._vector = self.entries["vector"].astype(np.int64)
        self._entry_rows = self.entries.view(np.int32).reshape(len(self.words), -1)
        self._singular_row = lru_cache(maxsize=1 << 15)(self._as_singular)

    def entry(self, row: int) -> Entry:
        """Return a row of ``entries`` as plain numbers."""
        return Entry._make(self._entry_rows[row].tolist())

    def _as_singular(self, plural: str) -> int:
        row = self.rows.get(plural, 0)
        if singular := self._singular.item(row):
            return singular
        for ending, stem in _ENDINGS:
            if plural.endswith(ending):
                singular = self.rows.get(plural[: -len(ending)] + stem, 0)
                if self._sense.item(singular):
                    return singular
        return row

    def lookup(self, words: Words) -> WordRows:
        """Return where the tables have each of these words."""
        if self not in words.derived:
            singular = np.zeros(len(words) + 1, np.int64)
            np.maximum(self.words.index.rows(words.lower), 0, out=singular[:-1])
            vector = self._vector[singular]
            for word in PLURAL[words.tag].nonzero()[0].tolist():
                singular[word] = self._singular_row(words.spelling(word).lower)
            words.derived[self] = WordRows(singular, vector)
        return words.derived[self]


def _check(arrays: Mapping[str, Array], n_words: int) -> None:
    """Raise an ``ArrayError`` unless every number in the tables is a valid row or code."""
    n_synsets, vectors = len(arrays["hypernym"]), arrays["vectors"]
    require_fit(n_synsets and vectors.ndim == 2, "synsets, and a matrix of vectors")
    limits = {
        **dict.fromkeys(("sense", "second_sense", "name_sense", "hypernym"), n_synsets),
        **dict.fromkeys(("formal_1", "formal_2", "formal_3", "singular", "opposite"), n_words),
        **{"may_be_person": 2, "gender": NEUTER + 1, "female_share": 8, "name_frequency": 6},
        **{"vector": len(vectors), "supersense": len(SUPERSENSES)},
    }
    for name, limit in limits.items():
        length = n_words if name in Entry._fields else n_synsets
        require_fit(
            arrays[name].shape == (length,) and are_indices(arrays[name], limit),
            f"{length} values of {name!r}, from 0 to {limit - 1}",
        )
