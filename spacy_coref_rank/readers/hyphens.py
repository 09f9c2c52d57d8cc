"""Words that a line's end has broken in two."""

import re
from collections.abc import Iterator
from functools import cached_property

from .mapped import Overwrite

_UNSEEN = "\u200b"  # ``tidy`` leaves it out, and puts no space for it
_BREAK = re.compile(r"[-\xad\u2010][ \t]*(?:\r\n?|\n)[ \t]*(?=\w)")
# Some extractors put a space before the hyphen.
_HEAD = re.compile(r"(?P<word>\w+(?:-\w+)*) ?\Z")
_WORD = re.compile(r"\w+(?:-\w+)*")
_LONGEST_WORD = 40  # characters
# The first halves of words that keep their hyphen, and second halves likewise.
_PREFIXES = frozenset(
    "self well half ill non cross two three four five twenty thirty forty fifty sixty seventy "
    "eighty ninety".split()
)
_SUFFIXES = frozenset("based owned known term year old called born led related".split())
_CONJUNCTIONS = frozenset({"and", "or"})


def broken_words(text: str) -> Iterator[Overwrite]:
    """Yield what to hide so that the halves of each broken word meet."""
    return _Hyphens(text).changes()


class _Hyphens:
    """Decides for each hyphen at a line's end whether it is the word's own or the typesetter's."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _words(self) -> set[str]:
        return set(_WORD.findall(self._text.lower()))

    def changes(self) -> Iterator[Overwrite]:
        text = self._text
        for gap in _BREAK.finditer(text):
            head = _HEAD.search(text, max(gap.start() - _LONGEST_WORD, 0), gap.start())
            tail = _WORD.match(text, gap.end(), gap.end() + _LONGEST_WORD)
            if not head or not tail:
                continue
            is_own = gap[0][0] != "\xad" and self._is_own(head["word"], tail[0])
            is_whole = (head["word"] + tail[0]).lower() in self._words
            is_dash = head.end("word") < gap.start()
            if is_whole or not (is_dash or tail[0] in _CONJUNCTIONS and gap[0][0] != "\xad"):
                start = gap.start() + 1 if is_own else head.end("word")
                yield start, gap.end(), _UNSEEN * (gap.end() - start)

    def _is_own(self, head: str, tail: str) -> bool:
        """Return whether a hyphen at a line's end belongs to the word.

        The text's own spelling elsewhere decides, and else the look of the halves.
        """
        if f"{head}-{tail}".lower() in self._words:
            return True
        if (head + tail).lower() in self._words:
            return False
        if not (head[-1].isalpha() and tail[0].isalpha()) or head.isupper() != tail.isupper():
            return True
        return (
            (tail[0].isupper() and not head.isupper())
            or "-" in head + tail
            or head.lower() in _PREFIXES
            or tail in _SUFFIXES
        )
