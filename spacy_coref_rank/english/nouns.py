"""How close two common nouns are in meaning, by the bundled word tables."""

from functools import cache, lru_cache

import numpy as np

from ..core.arrays import Array
from ..core.weights import Weights
from .word_facts import VERY_COMMON_GIVEN_NAME
from .word_tables import SUPERSENSES, Entry, WordTables

_MAX_DEPTH = 20  # of WordNet's hierarchy


@cache
def _tables() -> WordTables:
    return Weights.open("fast").load("lexicon", WordTables)


@lru_cache(maxsize=1 << 14)
def _entry(word: str) -> Entry:
    return _tables().entry(_tables().rows.get(word, 0))


@lru_cache(maxsize=1 << 12)
def senses(noun: str) -> frozenset[int]:
    """Return the two commonest WordNet synsets of a noun in lower case."""
    return frozenset({_entry(noun).sense, _entry(noun).second_sense} - {0})


def classes(word: str, is_name: bool = False) -> set[int]:
    """Return the synsets that a noun or a name falls under: "city" for "Paris" and "capital"."""
    found = set()
    for sense in {_entry(word).name_sense} if is_name else senses(word):
        for _ in range(_MAX_DEPTH):
            found.add(sense)
            if not (sense := int(_tables().hypernym[sense])):
                break
    return found - {0}


def is_common(word: str) -> bool:
    """Return whether a word is a common noun, and not only a name."""
    return _entry(word).sense not in (0, _entry(word).name_sense)


def is_given_name(word: str) -> bool:
    """Return whether many people have this given name."""
    return _entry(word).name_frequency >= VERY_COMMON_GIVEN_NAME - 1


def supersense(noun: str) -> str:
    """Return the WordNet supersense of a noun, or "none" for an unknown word."""
    sense = _entry(noun).sense
    return SUPERSENSES[_tables().supersense[sense]] if sense else "none"


def vectors(words: list[str]) -> Array:
    """Return a row of unit length for each word. That of an unknown word is zero."""
    return _tables().vectors[np.array([_entry(word).vector for word in words], np.int64)]
