"""What the word tables know about one word of a name, as plain values."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from .word_tables import SUPERSENSES, WordTables

COMMON_GIVEN_NAME = 3  # the least ``name_frequency`` of one: a thousand births in the US
VERY_COMMON_GIVEN_NAME = 5  # a hundred thousand
ALL_MALE, ALL_FEMALE = 1, 7  # the ends of the scale of ``female_share``
# The log-odds that a name's bearer is female, by its ``female_share``. They are far below what
# the US counts give, because the text may come from another country or century.
_FEMALE_ODDS = (0.0, -2.5, -1.5, -0.7, 0.0, 0.7, 1.5, 2.5)


class WordFacts(NamedTuple):
    """The entry of a word or phrase in lower case."""

    name_frequency: int  # as a given name; 0 if it is none
    female: float  # log-odds, as a given name
    short_for: tuple[str, ...]  # the names that it is a nickname of
    is_word: bool  # whether English has it other than as a name
    noun_class: str  # WordNet's supersense of the common noun, or "none"
    name_class: str  # the same for the capitalised word
    name_sense: int  # the capitalised word's synset, or 0

    @property
    def is_given_name(self) -> bool:
        return self.name_frequency >= COMMON_GIVEN_NAME

    @property
    def is_plain_noun(self) -> bool:
        return self.noun_class != "none" and not self.is_given_name

    @property
    def is_place(self) -> bool:
        return self.name_class == "location"


Dictionary = Callable[[str], WordFacts]


@lru_cache(maxsize=2)
def dictionary_of(word_tables: WordTables) -> Dictionary:
    """Return the look-up for these tables, which remembers the words that it met last."""
    return lru_cache(maxsize=1 << 14)(partial(_facts, word_tables))


def _facts(word_tables: WordTables, word: str) -> WordFacts:
    entry = word_tables.entry(word_tables.rows.get(word, 0))
    frequency, name_sense = entry.name_frequency, entry.name_sense
    common_sense = 0 if entry.sense == name_sense else entry.sense
    formal = (entry.formal_1, entry.formal_2, entry.formal_3)
    female = _FEMALE_ODDS[entry.female_share]
    return WordFacts(
        name_frequency=frequency,
        female=female if frequency >= COMMON_GIVEN_NAME else female / 2,
        short_for=tuple(word_tables.words[row] for row in formal if row),
        is_word=bool(common_sense or entry.vector and not name_sense and not frequency),
        noun_class=SUPERSENSES[word_tables.supersense[common_sense]] if common_sense else "none",
        name_class=SUPERSENSES[word_tables.supersense[name_sense]] if name_sense else "none",
        name_sense=name_sense,
    )
