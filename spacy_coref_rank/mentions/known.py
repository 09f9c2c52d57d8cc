"""The user's lexicon: phrases whose pronoun the user knows."""

import csv
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..corpora.encoding import read_text
from ..errors import CorpusError
from ..syntax.labels import DEP, ENTITY
from ..syntax.words import PLAIN_QUOTES, Words
from . import schema as s
from .finder import Spans, head_words
from .lexicon import FEMALE, MALE, NEUTER, SUPERSENSES, UNKNOWN

_ALL = s.TAKES_HE | s.TAKES_SHE | s.TAKES_IT | s.TAKES_THEY
# value: gender, number, the pronoun that it takes, and those that it allows.
VALUES = {
    "male": (MALE, s.SINGULAR, s.TAKES_HE, s.TAKES_HE),
    "female": (FEMALE, s.SINGULAR, s.TAKES_SHE, s.TAKES_SHE),
    "neuter": (NEUTER, s.SINGULAR, s.TAKES_IT, s.TAKES_IT | s.TAKES_THEY),
    "plural": (UNKNOWN, s.PLURAL, s.TAKES_THEY, s.TAKES_THEY),
    "they": (UNKNOWN, s.PLURAL, s.TAKES_THEY, s.TAKES_THEY),
}
_VALUE_TITLES = ("gender", "value", "pronoun")
MAX_PHRASE = 12  # words


def _key(text: str) -> str:
    return "".join(text.translate(PLAIN_QUOTES).split())


def _check(phrase: object, value: object) -> str:
    if not isinstance(phrase, str) or not phrase.strip():
        raise ValueError(f"lexicon has the entry {phrase!r}, which is no phrase")
    if not isinstance(value, str) or value.strip().lower() not in VALUES:
        raise ValueError(f"lexicon gives {phrase!r} the value {value!r}; use {', '.join(VALUES)}")
    return value.strip().lower()


def read_entries(path: Path) -> dict[str, str]:
    """A JSON object, or lines of a phrase and a value with a tab, comma or semicolon between."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        try:
            return {phrase: _check(phrase, value) for phrase, value in json.loads(text).items()}
        except json.JSONDecodeError as error:
            raise CorpusError.at(path, error.lineno, f"not valid JSON: {error.msg}") from None
        except ValueError as error:
            raise CorpusError(f"{path}: {error}") from None
    entries: dict[str, str] = {}
    header_delimiter, column = "", -1
    for number, line in enumerate(text.splitlines(), 1):
        line = line.strip().rstrip(",;\t ")
        if not line or line.startswith(("#", "sep=")):
            continue
        delimiter = header_delimiter or max("\t,;", key=line.rfind)
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        titles = [i for i, cell in enumerate(cells) if cell.strip().lower() in _VALUE_TITLES]
        if titles and not entries and len(cells) > 1:
            header_delimiter, column = delimiter, titles[0]
            continue
        try:
            if len(cells) <= max(column, 1):
                raise ValueError("expected a phrase, then a tab or comma, then its value")
            # With a header the phrase is in the first other column; without, it may hold commas.
            phrase = cells[column == 0] if header_delimiter else delimiter.join(cells[:-1])
            phrase, value = phrase.strip(), cells[column]
            if entries.setdefault(phrase, _check(phrase, value)) != _check(phrase, value):
                raise ValueError(f"{phrase!r} was given another value above")
        except ValueError as error:
            raise CorpusError.at(path, number, str(error)) from None
    return entries


class KnownPhrases:
    """A phrase in lower case matches any case; any other matches as given or in capitals."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self.entries = {phrase: _check(phrase, value) for phrase, value in entries.items()}
        self._values: dict[str, dict[str, str]] = defaultdict(dict)
        for phrase, value in self.entries.items():
            self._values[_key(phrase).lower()][_key(phrase)] = value
        self._prefixes = {key[:i] for key in self._values for i in range(1, len(key) + 1)}

    def matches(self, words: Words) -> list[tuple[int, int, str]]:
        """The longest phrase from each word on, without overlaps."""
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
    start, end = np.array([match[:2] for match in matches]).T
    head = head_words(words, start, end)
    match = np.maximum(start.searchsorted(spans.head, side="right") - 1, 0)
    inside = (start[match] <= spans.head) & (spans.head < end[match])
    whole = inside & (spans.start <= start[match]) & (spans.end >= end[match])
    missing = words.dep[head] != DEP["compound"]
    missing[match[whole]] = False
    kept = ~inside | whole
    added = Spans(start, end, head, np.ones(len(start), bool))
    merged = [
        np.concatenate([old[kept], new[missing]]) for old, new in zip(spans, added, strict=True)
    ]
    order = np.lexsort((-merged[1], merged[0]))
    return Spans(*(column[order] for column in merged))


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
            mention["female_share"] = {"male": 1, "female": 7}.get(value, 0)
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
