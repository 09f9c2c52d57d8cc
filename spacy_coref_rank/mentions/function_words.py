"""What the closed word classes and a few short lists say of a word, for compiled loops."""

import numpy as np

from ..core.arrays import record_type, string_id
from ..english import wordlists
from . import schema as s

NO_KIND = -1

_AS_PRONOUN = {
    word: s.KINDS.index(pronoun)
    for pronoun, forms in wordlists.PERSONAL_PRONOUNS.items()
    for word in " ".join(forms).split()
}
_ALONE = {
    **dict.fromkeys(wordlists.INDEFINITE_PRONOUNS, s.ONE),
    **dict.fromkeys(("this", "that"), s.THIS),
    **dict.fromkeys(("these", "those"), s.THESE),
}
_AS_DETERMINER = {
    **dict.fromkeys(wordlists.INDEFINITE_DETERMINERS, s.INDEFINITE),
    **dict.fromkeys(wordlists.QUANTIFIERS, s.QUANTIFIED),
    **dict.fromkeys(wordlists.DEMONSTRATIVES, s.DEMONSTRATIVE),
    "the": s.DEFINITE,
}
# The kind of mention that a word makes in each use, and the lists that it is on.
_KINDS = {"as_pronoun": _AS_PRONOUN, "alone": _ALONE, "as_determiner": _AS_DETERMINER}
_LISTS = {
    "is_reflexive": " ".join(forms[-1] for forms in wordlists.PERSONAL_PRONOUNS.values()).split(),
    "is_floating": wordlists.FLOATING_QUANTIFIERS,
    "is_plural": wordlists.PLURAL_WORDS,
    "is_of": ["of"],
    "is_pointer": wordlists.POINTERS,
    "stands_alone": wordlists.LONE_WORDS,
    "is_weather": wordlists.WEATHER_WORDS,
    "is_clock": wordlists.CLOCK_WORDS,
    "is_raising": wordlists.RAISING_VERBS,
}
_WORDS = sorted(set().union(*_KINDS.values(), *_LISTS.values()), key=string_id)
HASHES = np.array([string_id(word) for word in _WORDS], np.int64)
LISTED = record_type(*_KINDS, *_LISTS)
TABLE = np.array(
    [
        (
            *(kinds.get(word, NO_KIND) for kinds in _KINDS.values()),
            *(word in members for members in _LISTS.values()),
        )
        for word in [*_WORDS, ""]  # last, any other word
    ],
    LISTED,
)
