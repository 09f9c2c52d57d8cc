"""The word tables that the workflow builds: gender, semantic class, nicknames and vectors."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Ints, Records, string_id
from ..core.hashing import probe
from ..core.jit import compiled
from ..core.weights import Part
from ..learning.features import Vocabulary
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
        self.words: list[str] = arrays["words"].tobytes().decode().split("\n")
        self.rows = {word: row for row, word in enumerate(self.words)}
        self.entries = np.zeros(len(self.words), ENTRY)
        for name in ENTRY.names or ():
            self.entries[name] = arrays[name]
        self.hypernym, self.supersense = arrays["hypernym"], arrays["supersense"]  # per synset
        self.vectors = arrays["vectors"] / np.float32(127)  # unit length; row 0 is zero
        self._singular, self._sense = self.entries["singular"], self.entries["sense"]
        self._entry_rows = self.entries.view(np.int32).reshape(len(self.words), -1)
        self._numbers = Vocabulary(np.array([string_id(word) for word in self.words], np.int64))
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
            table = np.zeros((3, len(words) + 1), np.int64)
            singular, vector, plurals = table[0], table[1], table[2]
            numbers = self._numbers.keys, self._numbers.slots
            found = np.empty(len(words), np.int32)
            n_plurals = _look_up(words.lower, words.tag, *numbers, self.entries, found, table)
            for word in plurals[:n_plurals].tolist():
                singular[word] = self._singular_row(words.spelling(word).lower)
            words.derived[self] = WordRows(singular, vector)
        return words.derived[self]


@compiled
def _look_up(
    lower: Ints, tag: Ints, known: Ints, slots: Ints, entries: Records, found: Ints, table: Ints
) -> int:
    """Write each word's entry and vector as it is spelled. List the plurals, and count them."""
    rows, vector, plurals, n_plurals = table[0], table[1], table[2], 0
    probe(lower, known, slots, found)
    for word in range(len(lower)):
        rows[word] = max(found[word], 0)
        vector[word], plurals[n_plurals] = entries[rows[word]].vector, word
        n_plurals += PLURAL[tag[word]]
    return n_plurals
