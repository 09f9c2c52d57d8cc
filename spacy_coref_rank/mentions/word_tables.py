"""The word tables that the workflow builds: gender, semantic class, nicknames and vectors."""

from functools import lru_cache

import numpy as np

from ..core.arrays import Ints
from ..core.weights import Part
from ..syntax.labels import PLURAL
from ..syntax.words import Words

SUPERSENSES = (
    "none Tops act animal artifact attribute body cognition communication event feeling food group "
    "location motive object person phenomenon plant possession process quantity relation shape "
    "state substance time"
).split()
UNKNOWN, MALE, FEMALE, NEUTER = range(4)

# A word's entry. Rows and synsets count from 1, so 0 is "none" throughout.
ENTRY = np.dtype(
    [
        (name, np.int32)
        for name in (
            "sense",
            "second_sense",
            "name_sense",  # synsets; the last is of the capitalised word
            "may_be_person",
            "gender",
            "female_share",
            "name_frequency",  # as a first name: 1-7 and 1-5
            "formal_1",
            "formal_2",
            "formal_3",  # rows of the names that it is short for
            "singular",
            "opposite",  # rows: of an irregular plural; of the other gender's word
            "vector",
        )
    ]
)
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "f"))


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
        self._lookup = lru_cache(maxsize=1 << 15)(self._rows_of)

    def _rows_of(self, word: str) -> tuple[int, int]:
        row = self.rows.get(word, 0)
        if singular := self._singular.item(row):
            return row, singular
        for ending, stem in _ENDINGS:
            if word.endswith(ending):
                singular = self.rows.get(word[: -len(ending)] + stem, 0)
                if self._sense.item(singular):
                    return row, singular
        return row, row

    def lookup(self, words: Words) -> tuple[Ints, Ints]:
        """Return each word's row as spelled, and as a singular where it is tagged plural."""
        if self not in words.derived:
            rows = np.array([self._lookup(form.lower) for form in words.forms], np.int64)
            spelled, singular = rows.reshape(-1, 2).T.take(words.form, axis=1)
            words.derived[self] = spelled, np.where(PLURAL[words.tag], singular, spelled)
        return words.derived[self]

    def vector_rows(self, words: Words) -> Ints:
        """Return the row of ``vectors`` for each word as spelled. Index -1 is no word."""
        rows = np.zeros(len(words) + 1, np.int64)
        rows[:-1] = self.entries["vector"][self.lookup(words)[0]]
        return rows
