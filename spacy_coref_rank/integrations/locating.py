"""Find where in its document a chunk lies, when a splitter gave it back as a bare string.

A splitter may change the spacing, drop a line, repeat a heading or strip the tags. So a chunk is
looked for by its visible characters, whole and then line by line, at a cost in proportion to its
own length.
"""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.spans import Offsets
from ..readers.mapped import MappedText
from .search import TextSearch

MAX_GAP = 100  # visible characters that a splitter may have dropped within one passage

_LINE = re.compile(r"[^\r\n]+")
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


class Passage(NamedTuple):
    """Visible characters of a chunk that lie together in the source, and where each one lies."""

    in_chunk: Array
    starts: Array  # in the source
    ends: Array
    has_markup: bool  # whether the chunk is a part of the source, and not of its prose


class Locator:
    """Finds the chunks of a document or of one ``part``, and expects the splitter's order."""

    def __init__(self, mapped: MappedText, format: str, part: Offsets | None = None) -> None:
        self._mapped, self._format = mapped, format
        self._part = start, end = part or (0, len(mapped.source))
        offsets = np.arange(start, end + 1, dtype=np.int32)
        self._source = _Haystack(
            mapped.source[start:end], offsets[:-1], offsets[1:], has_markup=True
        )

    @cached_property
    def _prose(self) -> "_Haystack":
        mapped, part = self._mapped, slice(*self._mapped.to_prose(*self._part))
        return _Haystack(
            mapped.prose[part], mapped.starts[part], mapped.ends[part], has_markup=False
        )

    def passages(self, chunk: str) -> list[Passage]:
        """Return a chunk's passages in its own order, or none if no line of it is found."""
        whole = [(0, len(chunk))]
        if found := self._source.passages(chunk, whole):
            return found
        lines = [line.span() for line in _LINE.finditer(chunk)]
        if self._format == "html" and not _TAG.search(chunk):
            return self._prose.passages(chunk, whole) or self._prose.passages(chunk, lines)
        return self._source.passages(chunk, lines)


class _Match(NamedTuple):
    """A range of the haystack's visible characters, and their offsets in the chunk."""

    start: int
    end: int
    in_chunk: Array


def _visible(text: str) -> tuple[str, Array]:
    """Return the characters other than whitespace, and their offsets."""
    is_space = np.fromiter(map(str.isspace, text), bool, len(text))
    return "".join(text.split()), np.flatnonzero(~is_space)


class _Haystack:
    """The visible characters of a text, and how far the chunks have come through them."""

    def __init__(self, text: str, starts: Array, ends: Array, has_markup: bool) -> None:
        visible, offsets = _visible(text)
        self._search = TextSearch(visible)
        self._starts, self._ends, self._has_markup = starts[offsets], ends[offsets], has_markup
        self._last_start = self._last_end = 0

    def passages(self, chunk: str, parts: list[tuple[int, int]]) -> list[Passage]:
        """Find ranges of a chunk, and join those that lie together."""
        runs: list[list[_Match]] = []
        for start, end in parts:
            needle, offsets = _visible(chunk[start:end])
            previous = runs[-1][-1].end if runs else None
            at = self._find(needle, previous) if needle else -1
            if at < 0:
                continue
            if previous is None or not 0 <= at - previous <= MAX_GAP:
                runs.append([])
            runs[-1].append(_Match(at, at + len(needle), offsets + start))
        if runs:
            # The chunk's body marks the progress. A repeated title or footer does not.
            onward = [run for run in runs if run[-1].end > self._last_end]
            body = max(onward or runs, key=lambda run: run[-1].end - run[0].start)
            self._last_start, self._last_end = body[0].start, body[-1].end
        return [self._passage(run) for run in runs]

    def _find(self, needle: str, previous: int | None) -> int:
        """Return where a line of a chunk lies, or -1.

        A line follows the one that ends at ``previous``, unless the splitter added that.
        """
        if previous is not None and previous > self._last_start:
            at = self._search.find(needle, previous)
            if at >= 0:
                return at
        # It comes next, or overlaps the last chunk and reaches past it, or starts a new round.
        if self._search.text.startswith(needle, self._last_end):
            return self._last_end
        at = self._search.find(needle, max(self._last_start, self._last_end - len(needle) + 1))
        return at if at >= 0 else self._search.find(needle, previous or 0)

    def _passage(self, run: list[_Match]) -> Passage:
        places = np.concatenate([np.arange(m.start, m.end, dtype=np.int64) for m in run])
        in_chunk = np.concatenate([match.in_chunk for match in run])
        return Passage(in_chunk, self._starts[places], self._ends[places], self._has_markup)
