"""Finding the user's phrases among the words of a batch, at a cost that their number hardly moves.

Spaces, full stops and the style of quotation marks make no difference. The text needs a capital
wherever the phrase has one, so a phrase in lower case matches any case.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar
from unicodedata import normalize

import numpy as np

from ..core.text import PLAIN_QUOTES
from ..syntax.words import Words

T = TypeVar("T")

MAX_PHRASE = 40  # words
_LONGEST_ACRONYM = 4  # a longer phrase in capitals also matches with only its first


def squeezed(text: str) -> str:
    """Return a phrase or a word without what makes no difference to a match."""
    if not text.isascii():
        text = normalize("NFC", text.translate(PLAIN_QUOTES))
    return "".join(text.replace(".", "").split())


def _has_capitals_of(spelling: str, text: str) -> bool:
    if text == spelling or text.isupper():
        return True
    if spelling.isupper() and len(spelling) > _LONGEST_ACRONYM:
        return not text.islower()
    return all(ours.isupper() for its, ours in zip(spelling, text, strict=False) if its.isupper())


class PhraseIndex(Generic[T]):
    """Phrases, each with a value. Several may have the same spelling."""

    def __init__(self, phrases: Iterable[tuple[str, T]]) -> None:
        self._values: dict[str, list[tuple[str, T]]] = {}
        uncapitalised = set()
        for phrase, value in phrases:
            if spelling := squeezed(phrase):
                self._values.setdefault(spelling.lower(), []).append((spelling, value))
                if not spelling[0].isupper():
                    uncapitalised.add(spelling.lower())
        # Most words of a text have no capital, and can start only the few phrases that have none.
        self._keys, self._uncapitalised = sorted(self._values), sorted(uncapitalised)

    def __bool__(self) -> bool:
        return bool(self._keys)

    def _starts_a_phrase(self, text: str) -> bool:
        keys, lower = self._keys if text[0].isupper() else self._uncapitalised, text.lower()
        at = bisect_left(keys, lower)
        return at < len(keys) and keys[at].startswith(lower)

    def find(self, words: Words) -> Iterator[tuple[int, int, list[T]]]:
        """Yield every range of words that is a phrase, with its values, by start and then end."""
        if not self:
            return
        spellings = [squeezed(form.text) for form in words.forms]
        can_start = [bool(word) and self._starts_a_phrase(word) for word in spellings]
        form, segment = words.form.tolist(), words.segment.tolist()
        for start in np.flatnonzero(np.array(can_start, bool)[words.form]).tolist():
            text = ""
            for last in range(start, min(start + MAX_PHRASE, len(form))):
                text += (word := spellings[form[last]])
                if segment[last] != segment[start] or not self._starts_a_phrase(text):
                    break
                found = self._values.get(text.lower(), ()) if word else ()
                if values := [value for its, value in found if _has_capitals_of(its, text)]:
                    yield start, last + 1, values


def longest_first(found: Iterable[tuple[int, int, T]]) -> list[tuple[int, int, T]]:
    """Keep the longest range from each word on, unless it overlaps one that starts earlier."""
    kept: list[tuple[int, int, T]] = []
    for match in sorted(found, key=lambda match: (match[0], -match[1])):
        if not kept or kept[-1][1] <= match[0]:
            kept.append(match)
    return kept
