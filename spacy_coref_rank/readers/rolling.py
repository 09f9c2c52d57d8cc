"""Rolling captions, in which a cue shows the end of the cue before it again."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..core.spans import Offsets
from .mapped import MappedText

MAX_PAUSE = 0.1  # seconds between two cues of which the second may repeat the first
MAX_LINES = 8  # at a cue's end that the next may repeat
_WORD = re.compile(r"\S+")


class Cue(NamedTuple):
    """A cue's times in seconds, and its range of the cues' text."""

    begins: float
    ends: float
    start: int
    end: int


class _Word(NamedTuple):
    start: int
    text: str
    speaker: str


class Repeats:
    """Which of the cues' text only repeats, and where each word is shown again."""

    def __init__(self, text: MappedText, cues: Sequence[Cue], voices: Sequence[Offsets]) -> None:
        self.ranges: list[Offsets] = []  # in order
        self._text = text
        self._copies: dict[int, list[int]] = {}  # by the place where a word is first shown
        first_shown: dict[int, int] = {}
        earlier: list[_Word] = []
        ended = 0.0
        for cue, words in zip(cues, _words(text.prose, cues, voices), strict=True):
            pairs = self._overlap(earlier, words) if cue.begins <= ended + MAX_PAUSE else []
            for old, new in pairs:
                first = first_shown[new.start] = first_shown.get(old.start, old.start)
                self._copies.setdefault(first, []).append(new.start)
            if pairs:
                self.ranges.append((cue.start, new.start + len(new.text)))
            earlier, ended = words or earlier, cue.ends
        self._repeated = sorted(self._copies)

    def _overlap(self, earlier: list[_Word], words: list[_Word]) -> list[tuple[_Word, _Word]]:
        """Return the words of a cue's last lines that the next cue starts with, in pairs."""
        prose = self._text.prose
        line_starts = [
            i
            for i, word in enumerate(earlier)
            if not i or "\n" in prose[earlier[i - 1].start : word.start]
        ]
        for i in line_starts[-MAX_LINES:]:
            pairs = list(zip(earlier[i:], words, strict=False))
            if len(pairs) == len(earlier) - i and all(old[1:] == new[1:] for old, new in pairs):
                return pairs
        return []

    def __call__(self, start: int, end: int) -> list[Offsets]:
        """Return the editable ranges of the source that show a range of it again."""
        text = self._text
        first, last = text.to_prose(start, end)
        at = bisect_right(self._repeated, first) - 1
        if at < 0:
            return []
        word = self._repeated[at]
        shifts = (copy - word for copy in self._copies[word])
        return [
            text.to_source(first + shift, last + shift)
            for shift in shifts
            if text.prose.startswith(text.prose[word:last], word + shift)
            and self.covers(last + shift - 1)
            and text.is_editable(first + shift, last + shift)
        ]

    def covers(self, position: int) -> bool:
        """Return whether a place in the cues' text lies in one of the ranges."""
        at = bisect_right(self.ranges, position, key=lambda range: range[0]) - 1
        return at >= 0 and position < self.ranges[at][1]


def _words(prose: str, cues: Sequence[Cue], voices: Sequence[Offsets]) -> Iterator[list[_Word]]:
    """Yield each cue's words. The name in a voice's tag is none of them."""
    pending, speaker = list(reversed(voices)), ""
    for cue in cues:
        words, position = [], cue.start
        while True:
            has_voice = bool(pending) and pending[-1][0] < cue.end
            stop, after = pending.pop() if has_voice else (cue.end, cue.end)
            words += [
                _Word(w.start(), w[0], speaker) for w in _WORD.finditer(prose, position, stop)
            ]
            if not has_voice:
                break
            speaker, position = prose[stop:after], after
        yield words
