"""A batch's words as one string, which regular expressions can search across token boundaries."""

import re
from collections.abc import Iterable, Iterator, Set

import numpy as np

from ..core.arrays import offsets_of
from ..core.text import PLAIN_QUOTES
from ..syntax.words import Words

Range = tuple[int, int]  # of words or characters, with an exclusive end

_REACH = 320  # characters from a signal word to either end of a match
_GAPS = np.array(["", " ", "\n", "\f"], object)


class Prose:
    """The text with plain quotation marks, and one character for any run of whitespace.

    That character is a form feed around a document, a line feed before a paragraph, or a space.
    """

    def __init__(self, words: Words) -> None:
        spelled = [form.text.translate(PLAIN_QUOTES) for form in words.forms]
        gap = np.full(len(words), 3, np.int64)
        gap[1:] = words.start_char[1:] != words.end_char[:-1]
        gap[1:][words.paragraph[1:] > words.paragraph[:-1]] = 2
        gap[1:][words.document[1:] > words.document[:-1]] = 3
        length = np.array([len(text) for text in spelled], np.int64)[words.form]
        self.words, self.end = words, offsets_of(length + (gap > 0))[1:]
        self.start = self.end - length
        self.text = "".join(_GAPS[gap] + np.array(spelled, object)[words.form]) + "\f"

    def words_at(self, start: int, end: int) -> Range:
        """Return the words that overlap a range of characters."""
        return int(self.end.searchsorted(start, "right")), int(self.start.searchsorted(end))

    def matches(self, pattern: re.Pattern[str], signals: Set[str]) -> Iterator[re.Match[str]]:
        """Yield a pattern's matches. It is only tried near these words, which is much quicker."""
        if not self.words.has_any(signals):
            return
        at = self.start[self.words.has_form(signals)]
        for near in np.split(at, np.flatnonzero(np.diff(at) > 2 * _REACH) + 1):
            yield from pattern.finditer(self.text, max(near[0] - _REACH, 0), near[-1] + _REACH)


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for any of these whole words, in any case."""
    return rf"(?i:\b(?:{'|'.join(sorted(words, reverse=True))})(?!\w))"
