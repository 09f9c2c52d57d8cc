"""Resolve the chunks that another library's splitter cut, and gave back as bare strings.

A splitter may change the spacing, drop a heading or strip the tags. So a chunk is looked for by
its visible characters, in the source and then in the prose, whole and then line by line.
"""

import html
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import spacy
from spacy.language import Language

from ..core.arrays import Array
from ..english.wordlists import DEMONSTRATIVES, PERSONAL_PRONOUNS
from ..output.edits import apply_edits
from ..pipeline.reading import Reading, read
from ..readers.formats import format_by_name

BASE = "en_core_web_sm"
ENTITIES = "entities"  # the key of a chunk's metadata
OUR_ENTITIES = "coref_entities"  # the key where the user's metadata has the other one already

_PRONOUNS = DEMONSTRATIVES | {
    word for cases in PERSONAL_PRONOUNS.values() for words in cases for word in words.split()
}
_FILE_KEYS = ("source", "file_path", "file_name")
_LINE = re.compile(r"[^\r\n]+")
# A loader often strips a file's markup and keeps its name, so a name alone settles no format.
_MAY_BE = {
    "html": re.compile(r"</?[a-zA-Z][^<>]*>"),
    "vtt": re.compile("-->"),
    "srt": re.compile("-->"),
    "markdown": re.compile(""),
}
_MUST_BE = {
    "html": re.compile(r"\A\ufeff?\s*<(?:!doctype html|html|body|div|article|h1|p)\b", re.I),
    "vtt": re.compile(r"\A\ufeff?WEBVTT"),
    "srt": re.compile(r"\A\ufeff?\s*\d+\s+\d+:\d\d:\d\d,\d+ -->"),
    "markdown": re.compile(r"^(?:```|~~~|#{1,6} \S)", re.MULTILINE),
}


class Chunk(NamedTuple):
    """A chunk that stands alone, and the names of the entities that it mentions."""

    text: str
    entities: list[str]

    def metadata(self, given: Mapping[str, Any]) -> dict[str, list[str]]:
        """Return what to add to the metadata that the splitter gave."""
        return {OUR_ENTITIES if ENTITIES in given else ENTITIES: self.entities}


@cache
def default_pipeline() -> Language:
    """Return spaCy's small English pipeline with the default ranker."""
    nlp = spacy.load(BASE)
    nlp.add_pipe("coref_ranker")
    return nlp


def guess_format(source: str, splitter: object, metadata: Mapping[str, Any]) -> str:
    """Return the format that the splitter's class, the file's name or else the text points to."""
    kind = type(splitter).__name__.lower()
    hints = [format for format in _MAY_BE if format in kind]
    hints += [format_by_name(str(metadata[key])) for key in _FILE_KEYS if key in metadata]
    plausible = [hint for hint in hints if hint in _MAY_BE and _MAY_BE[hint].search(source)]
    evident = (format for format, sign in _MUST_BE.items() if sign.search(source))
    return plausible[0] if plausible else next(evident, "text")


def resolve_chunks(
    nlp: Language, source: str, format: str, chunks: Sequence[str], settings: Mapping[str, Any]
) -> list[Chunk]:
    """Return the chunks of one source, resolved with the knowledge of all of it."""
    finder = _Finder(read(nlp, source, format), format)
    resolved, lost = [], 0
    for text in chunks:
        place = finder.place(text)
        if place is None and text.strip():
            lost += 1
        resolved.append(finder.resolved(text, place, settings) if place else Chunk(text, []))
    if lost:
        warnings.warn(
            f"{lost} of {len(chunks)} chunks are left unresolved: the splitter rewrote their text, "
            "so that it cannot be found in the document.",
            stacklevel=2,
        )
    return resolved


class _Place(NamedTuple):
    """Where a chunk's visible characters lie, less any that were not found."""

    in_chunk: Array
    starts: Array  # in the source
    ends: Array
    has_markup: bool  # whether the chunk is a part of the source, and not of its prose


def _is_pronoun(name: str) -> bool:
    """An entity that is never described has a pronoun for its name. "US" is none."""
    return name[:1].lower() + name[1:] in _PRONOUNS


def _visible(text: str) -> tuple[str, Array]:
    """The characters other than whitespace, and their offsets."""
    is_space = np.fromiter(map(str.isspace, text), bool, len(text))
    return "".join(text.split()), np.flatnonzero(~is_space)


class _Haystack:
    """The visible characters of a text, and how far the chunks have come through them."""

    def __init__(self, text: str, starts: Array, ends: Array, has_markup: bool) -> None:
        self._text, offsets = _visible(text)
        self._starts, self._ends, self._has_markup = starts[offsets], ends[offsets], has_markup
        self._last = (-1, 0)

    def place(self, chunk: str, parts: Sequence[tuple[int, int]]) -> _Place | None:
        """Find ranges of a chunk. The first may overlap the last chunk, and the rest follow it."""
        in_chunk: list[Array] = []
        found: list[Array] = []
        for start, end in parts:
            needle, offsets = _visible(chunk[start:end])
            at = self._text.find(needle, found[-1][-1] + 1) if found else self._find(needle)
            if needle and at >= 0:
                in_chunk.append(offsets + start)
                found.append(np.arange(at, at + len(needle), dtype=np.int64))
        if not found:
            return None
        places = np.concatenate(found)
        self._last = int(places[0]), int(places[-1]) + 1
        return _Place(
            np.concatenate(in_chunk), self._starts[places], self._ends[places], self._has_markup
        )

    def _find(self, needle: str) -> int:
        """A chunk comes next, or overlaps the last and reaches past it, or starts a new round."""
        start, end = self._last
        if self._text.startswith(needle, end):
            return end
        at = self._text.find(needle, max(start, end - len(needle) + 1, 0))
        return at if at >= 0 else self._text.find(needle)


class _Finder:
    def __init__(self, reading: Reading, format: str) -> None:
        self._reading, self._format = reading, format
        offsets = np.arange(len(reading.text) + 1, dtype=np.int32)
        self._source = _Haystack(reading.text, offsets[:-1], offsets[1:], has_markup=True)

    @cached_property
    def _prose(self) -> _Haystack:
        mapped = self._reading.mapped
        return _Haystack(mapped.prose, mapped.starts, mapped.ends, has_markup=False)

    def place(self, chunk: str) -> _Place | None:
        whole, lines = [(0, len(chunk))], [line.span() for line in _LINE.finditer(chunk)]
        if place := self._source.place(chunk, whole):
            return place
        stripped = self._format == "html" and not _MAY_BE["html"].search(chunk)
        haystack = self._prose if stripped else self._source
        return haystack.place(chunk, whole) or haystack.place(chunk, lines)

    def resolved(self, chunk: str, place: _Place, settings: Mapping[str, Any]) -> Chunk:
        start, end = int(place.starts[0]), int(place.ends[-1])
        names = (entity.name for entity in self._reading.entities_in(start, end))
        return Chunk(
            apply_edits(chunk, self._changes(place, start, end, settings)),
            [name for name in dict.fromkeys(names) if not _is_pronoun(name)],
        )

    def _changes(
        self, place: _Place, start: int, end: int, settings: Mapping[str, Any]
    ) -> Iterator[tuple[int, int, str]]:
        for edit in self._reading.chunk(start, end, **settings).edits:
            first = int(place.starts.searchsorted(edit.start_char))
            last = int(place.ends.searchsorted(edit.end_char, side="right")) - 1
            if first <= last:
                text = edit.replacement if place.has_markup else html.unescape(edit.replacement)
                yield int(place.in_chunk[first]), int(place.in_chunk[last]) + 1, text
