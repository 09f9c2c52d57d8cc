"""The user's lexicon: phrases whose pronoun the user knows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from ..core.arrays import Array
from ..core.text import PLAIN_QUOTES
from ..english.word_facts import ALL_FEMALE, ALL_MALE
from ..english.word_tables import FEMALE, MALE, NEUTER, SUPERSENSES, UNKNOWN
from ..readers.lexicon import checked_value
from ..syntax.labels import DEP, ENTITY
from ..syntax.words import Words
from . import schema as s
from .finder import Spans, head_words

_ALL = s.TAKES_HE | s.TAKES_SHE | s.TAKES_IT | s.TAKES_THEY


class _Value(NamedTuple):
    gender: int
    number: int
    takes: int  # its own pronoun
    allows: int  # all the pronouns that may stand for it


VALUES = {
    "male": _Value(MALE, s.SINGULAR, s.TAKES_HE, s.TAKES_HE),
    "female": _Value(FEMALE, s.SINGULAR, s.TAKES_SHE, s.TAKES_SHE),
    "neuter": _Value(NEUTER, s.SINGULAR, s.TAKES_IT, s.TAKES_IT | s.TAKES_THEY),
    "plural": _Value(UNKNOWN, s.PLURAL, s.TAKES_THEY, s.TAKES_THEY),
    "they": _Value(UNKNOWN, s.PLURAL, s.TAKES_THEY, s.TAKES_THEY),
}
MAX_PHRASE = 12  # words


def _key(text: str) -> str:
    return normalize("NFC", "".join(text.translate(PLAIN_QUOTES).split()))


class KnownPhrases:
    """A phrase in lower case matches any case; any other matches as given or in capitals."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = {phrase: checked_value(phrase, value) for phrase, value in entries.items()}
        self._values: dict[str, dict[str, str]] = defaultdict(dict)
        for phrase, value in self.entries.items():
            self._values[_key(phrase).lower()][_key(phrase)] = value
        spellings = {*self._values, *(normalize("NFD", key) for key in self._values)}
        self._prefixes = {key[:i] for key in spellings for i in range(1, len(key) + 1)}

    def matches(self, words: Words) -> list[tuple[int, int, str]]:
        """Return the longest phrase from each word on, without overlaps."""
        found: list[tuple[int, int, str]] = []
        if not self.entries:
            return found
        for start in np.flatnonzero(words.has_form(self._prefixes)).tolist():
            if found and start < found[-1][1]:
                continue
            text, longest = "", None
            for end in range(start + 1, min(start + MAX_PHRASE, len(words)) + 1):
                text += _key(words.spelling(end - 1).text)
                if (
                    text.lower() not in self._prefixes
                    or words.segment[end - 1] != words.segment[start]
                ):
                    break
                for spelling, value in self._values.get(text.lower(), {}).items():
                    if spelling.islower() or text in (spelling, spelling.upper()):
                        longest = start, end, value
            if longest:
                found.append(longest)
        return found


def with_phrases(words: Words, spans: Spans, matches: Sequence[tuple]) -> Spans:
    """Make each range of words one mention, unless it only modifies another noun."""
    if not matches:
        return spans
    start, end = np.array([match[:2] for match in matches], np.int64).T
    head = head_words(words, start, end)
    match = np.maximum(start.searchsorted(spans.head, side="right") - 1, 0)
    inside = (start[match] <= spans.head) & (spans.head < end[match])
    whole = inside & (spans.start <= start[match]) & (spans.end >= end[match])
    missing = words.dep[head] != DEP["compound"]
    missing[match[whole]] = False
    kept = ~inside | whole
    added = Spans(start, end, head, np.ones(len(start), bool))
    merged = spans.take(kept).followed_by(added.take(missing))
    return merged.take(np.lexsort((-merged.end, merged.start)))


def apply_known(mentions: Array, matches: list[tuple[int, int, str]]) -> None:
    """Override what the tables and the entity recogniser said."""
    if not matches:
        return
    by_head = np.argsort(mentions["head"], kind="stable")
    heads = mentions["head"][by_head]
    for start, end, value in matches:
        for i in by_head[slice(*heads.searchsorted([start, end]))]:
            mention = mentions[i]
            if mention["kind"] == s.COORDINATION:
                continue
            mention["gender"], mention["number"], mention["takes"], allowed = VALUES[value]
            mention["refuses"], mention["known"] = _ALL & ~allowed, 1
            mention["female_share"] = {"male": ALL_MALE, "female": ALL_FEMALE}.get(value, 0)
            if value == "plural":
                continue
            was_person, person = mention["semclass"] == s.PERSON, value != "neuter"
            mention["animacy"] = s.ANIMATE if person else s.INANIMATE
            mention["may_be_person"] = person
            if person != was_person:
                mention["semclass"] = s.CLASSES.index("person" if person else "organization")
                mention["supersense"] = SUPERSENSES.index("person" if person else "group")
                mention["vector"] = 0
            if mention["kind"] == s.NAME and (person or was_person):
                mention["entity"] = ENTITY["PERSON" if person else "ORG"]
                mention["personal_name"] = person
