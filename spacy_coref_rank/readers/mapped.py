"""Prose that knows where each of its characters came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array
from ..core.spans import Offsets, Turn
from .size import MAX_CHARACTERS, too_long

# Takes visible text and the source range that it replaces, and returns what to write there, or
# None if writing it there would change the markup around it. It must pickle.
Escape = Callable[[str, int, int], str | None]

Overwrite = tuple[int, int, str]  # a range of prose, and a text of the same length

# The flags of a character of prose.
LOCKED = 1  # edits must leave it
OPAQUE = 2  # it is no English, as code is not: a run of these is read as one name
CODE = LOCKED | OPAQUE

_COLOURS = re.compile(r"(?:\x1b\[[\d;]{0,20}m)+")
_SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    """Return a text of the same length that UTF-8, and so spaCy, can hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def overwritten(text: str, changes: Iterable[Overwrite]) -> str:
    """Return a text with ranges of it, given in order, written over."""
    pieces, position = [], 0
    for start, end, new in changes:
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


def _shown_once(start: int, end: int) -> list[Offsets]:
    return []


def _as_it_is(text: str, start: int, end: int) -> str:
    return text


@dataclass(frozen=True, eq=False)
class MappedText:
    """The prose that the pipeline reads, its speakers' turns, and the map back to the source.

    The map keeps the order of the text. A character that the source lacks has an empty range.
    """

    source: str
    prose: str
    starts: Array  # [prose character]: where it starts in the source
    ends: Array  # [prose character]
    flags: Array  # [prose character]
    escape: Escape = _as_it_is
    turns: Sequence[Turn] = ()  # in the prose, by start; a turn includes its label
    labels: Sequence[Offsets] = ()  # the speakers' names in the prose's labels
    # The other ranges of the source that show a range of it again, as rolling captions do.
    repeats: Callable[[int, int], list[Offsets]] = _shown_once

    @classmethod
    def of(cls, source: str, escape: Escape = _as_it_is) -> "MappedText":
        """Return a source as its own prose, or raise a ValueError if it is too long."""
        if len(source) > MAX_CHARACTERS:
            raise ValueError(too_long("the text"))
        places, flags = np.arange(len(source) + 1, dtype=np.int32), np.zeros(len(source), np.uint8)
        return cls(source, without_surrogates(source), places[:-1], places[1:], flags, escape)

    def overwritten(self, changes: Iterable[Overwrite]) -> "MappedText":
        """Return the text with ranges of its prose, given in order, written over."""
        return replace(self, prose=overwritten(self.prose, changes))

    def without_colours(self) -> "MappedText":
        """Return the text with spaces for a terminal's colour codes, unless one is in a word."""
        prose = self.prose
        spans = (code.span() for code in _COLOURS.finditer(prose))
        return self.overwritten(
            (start, end, " " * (end - start))
            for start, end in spans
            if not (prose[start - 1 : start].isalnum() and prose[end : end + 1].isalnum())
        )

    def to_source(self, start: int, end: int) -> Offsets:
        """Return the source range of some prose, which must not be empty."""
        return int(self.starts[start]), int(self.ends[end - 1])

    def to_prose(self, start: int, end: int) -> Offsets:
        """Return the range of the prose that comes wholly from a source range."""
        # A key of another type would make NumPy convert the whole array for each search.
        first = int(self.starts.searchsorted(np.int32(start)))
        return first, max(first, int(self.ends.searchsorted(np.int32(end), side="right")))

    def is_editable(self, start: int, end: int) -> bool:
        """Return whether some prose is one stretch of the source's text, with no markup inside."""
        return not (self.flags[start:end] & LOCKED).any() and bool(
            (self.ends[start : end - 1] == self.starts[start + 1 : end]).all()
        )

    def opaque_runs(self, start: int, end: int) -> list[Offsets]:
        """Return the runs of opaque characters in some prose, counted from ``start``."""
        opaque = (self.flags[start:end] & OPAQUE) > 0
        edges = np.flatnonzero(np.diff(opaque, prepend=False, append=False)).tolist()
        return list(zip(edges[::2], edges[1::2], strict=True))


class ProseBuilder:
    """Makes new prose from parts of a ``MappedText``'s prose, taken from left to right."""

    def __init__(self, original: MappedText) -> None:
        self.original = original
        self.length = 0  # of the new prose so far
        self._texts: list[str] = []
        self._parts: list[tuple[int, int, bool, int]] = []  # start, end, copied, flags
        self._position = 0

    def copy(self, start: int, end: int, flags: int = 0) -> None:
        """Add a range as it stands."""
        self._add(self.original.prose[start:end], start, end, True, flags)

    def put(self, text: str, start: int, end: int, flags: int = 0) -> None:
        """Add a text that stands for a range as a whole, as ``&`` does for ``&amp;``."""
        self._add(text, start, end, False, flags | LOCKED if len(text) > 1 else flags)

    def insert(self, text: str) -> None:
        """Add a text that stands for nothing, such as the break between two cells."""
        self.put(text, self._position, self._position, LOCKED)

    def _add(self, text: str, start: int, end: int, copied: bool, flags: int) -> None:
        if text:
            self._texts.append(text)
            self._parts.append((start, end, copied, flags))
            self.length += len(text)
            self._position = end

    def build(self) -> MappedText:
        """Return the new prose, mapped all the way back to the source."""
        original = self.original
        lengths = np.array([len(text) for text in self._texts], np.int64)
        start, end, copied, flags = np.array(self._parts, np.int32).reshape(-1, 4).T
        copied, flags = copied.astype(bool), flags.astype(np.uint8)
        flags[~copied & _hold_markup(original, start, end)] |= LOCKED

        # For each new character, the range of the original prose that it stands for.
        is_copy = np.repeat(copied, lengths)
        part_starts = (np.cumsum(lengths) - lengths).astype(np.int32)
        within = np.arange(self.length, dtype=np.int32) - np.repeat(part_starts, lengths)
        first = np.repeat(start, lengths) + np.where(is_copy, within, np.int32(0))
        last = np.where(is_copy, first + 1, np.repeat(end, lengths))

        ends = np.append(np.int32(0), original.ends)[last]
        starts = np.where(first < last, np.append(original.starts, np.int32(0))[first], ends)
        inherited = np.where(first < last, np.append(original.flags, np.uint8(0))[first], 0)
        return replace(
            original,
            prose="".join(self._texts),
            starts=starts,
            ends=ends,
            flags=np.repeat(flags, lengths) | inherited.astype(np.uint8),
            turns=(),
            labels=(),
        )


def _hold_markup(text: MappedText, starts: Array, ends: Array) -> Array:
    """Return, for each range of prose, whether a later character is locked or follows a gap."""
    seams = np.flatnonzero((text.ends[:-1] != text.starts[1:]) | (text.flags[1:] & LOCKED > 0))
    return seams.searchsorted(starts) < seams.searchsorted(ends - 1)
