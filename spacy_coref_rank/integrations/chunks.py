"""Resolve the chunks that another library's splitter cut, and gave back as bare strings."""

import html
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from ..output.context import BUDGET, context_line, with_line
from ..output.edits import Change, Edit, apply_edits
from ..pipeline.coref_ranker import ranker_of
from ..pipeline.known_setting import KnownSetting, known_rows
from ..pipeline.reading import Reading, read, read_one_of_many
from ..readers import guess
from ..readers.formats import FORMATS, check_format, format_by_name
from ..readers.parts import BETWEEN_PAGES
from .locating import Locator, Passage
from .pages import page_number

MODES = ("replace", "context", "metadata")
ENTITIES, CONTEXT = "entities", "context"  # the keys of a chunk's metadata

_OUR_PREFIX = "coref_"  # of a key that the user's metadata has already
_FILE_KEYS = ("source", "file_path", "file_name")


class Chunk(NamedTuple):
    """A chunk that stands alone, the names of its entities, and its context line."""

    text: str
    entities: list[str]
    context: str | None = None  # None in the mode "replace"


class CutDocument(NamedTuple):
    """A document, and the chunks that a splitter has made of it."""

    text: str
    metadata: Mapping[str, Any]
    chunks: Sequence[str]


def free_key(name: str, metadata: Mapping[str, Any]) -> str:
    """Return the key under which a value of ours joins the metadata that a chunk has."""
    return _OUR_PREFIX + name if name in metadata else name


def checked_settings(
    nlp: Language,
    format: str | None,
    mode: str,
    known: KnownSetting | None,
    settings: Mapping[str, Any],
) -> dict[str, Any]:
    """Return an adapter's settings as plain data, or raise now what the first document would.

    A file of known entries is read here, so that a cache's key covers its content.
    """
    if format is not None:
        check_format(format)
    if mode not in MODES:
        raise ValueError(f"mode is {mode!r}; it is one of {', '.join(map(repr, MODES))}.")
    if mode == "replace" and "budget" in settings:
        raise ValueError("budget limits a context line, and mode='replace' writes none.")
    ranker_of(nlp)
    empty = read(nlp, "")
    (empty.chunk if mode == "replace" else empty.context_line)(0, 0, **settings)
    checked = {**settings, "mode": mode, "known": known_rows(known) or None}
    if "persons" in settings:
        checked["persons"] = sorted(settings["persons"])
    return checked


def guess_format(source: str, splitter: object, metadata: Mapping[str, Any]) -> str:
    """Return the format that the splitter's class, the file's name or else the text points to."""
    words = re.findall("[A-Z][a-z]+|[A-Z]+(?![a-z])", type(splitter).__name__)
    hints = [word.lower() for word in words if word.lower() in FORMATS]
    hints += [format_by_name(str(metadata[key])) for key in _FILE_KEYS if key in metadata]
    return guess.guess_format(source, hints)


def resolve_chunks(
    nlp: Language, source: str, format: str, chunks: Sequence[str], settings: Mapping[str, Any]
) -> list[Chunk]:
    """Return the chunks of one source, resolved with the knowledge of all of it."""
    reading = read_one_of_many(nlp, source, format, settings.get("known"))
    return _resolve_parts(reading, format, [chunks], settings)


def resolve_source(
    nlp: Language,
    documents: Sequence[CutDocument],
    splitter: object,
    format: str | None,
    settings: Mapping[str, Any],
) -> list[Chunk]:
    """Return the chunks of a source, which is one document or a run of pages, in order."""
    texts, first = [document.text for document in documents], documents[0]
    format = format or guess_format(BETWEEN_PAGES.join(texts), splitter, first.metadata)
    if page_number(first.metadata) is None:
        return resolve_chunks(nlp, first.text, format, first.chunks, settings)
    reading = read_one_of_many(nlp, texts, format, settings.get("known"))
    return _resolve_parts(reading, format, [document.chunks for document in documents], settings)


def _resolve_parts(
    reading: Reading, format: str, chunks: Sequence[Sequence[str]], settings: Mapping[str, Any]
) -> list[Chunk]:
    resolved, lost = [], 0
    for part, texts in zip(reading.parts, chunks, strict=True):
        locator = Locator(reading.mapped, format, part)
        for text in texts:
            passages = locator.passages(text)
            if not passages and text.strip():
                lost += 1
            resolved.append(_resolved(reading, format, text, passages, settings))
    if lost:
        warnings.warn(
            f"{lost} of {len(resolved)} chunks are left unresolved: the splitter rewrote their "
            "text, so that it cannot be found in the document.",
            stacklevel=2,
        )
    return resolved


def _resolved(
    reading: Reading,
    format: str,
    chunk: str,
    passages: Sequence[Passage],
    settings: Mapping[str, Any],
) -> Chunk:
    """Make a chunk stand alone. What lies between two of its passages is no part of it."""
    ranges = [(int(passage.starts[0]), int(passage.ends[-1])) for passage in passages]
    mode, names = settings.get("mode", "replace"), reading.contexts.names(ranges)
    options = {key: settings[key] for key in settings.keys() - {"mode", "known", "budget"}}
    if mode == "replace":
        changes: list[Change] = []
        for passage, (start, end) in zip(passages, ranges, strict=True):
            changes += _in_chunk(reading.chunk(start, end, **options).edits, passage)
        return Chunk(apply_edits(chunk, changes), names)
    references = reading.contexts.references(ranges, **options)
    line = context_line(references, settings.get("budget", BUDGET))
    is_html = format == "html" and any(passage.has_markup for passage in passages)
    return Chunk(with_line(line, chunk, is_html) if mode == "context" else chunk, names, line)


def _in_chunk(edits: Sequence[Edit], passage: Passage) -> Iterator[Change]:
    for edit in edits:
        first = int(passage.starts.searchsorted(edit.start_char))
        last = int(passage.ends.searchsorted(edit.end_char, side="right")) - 1
        if first <= last:
            text = edit.replacement if passage.has_markup else html.unescape(edit.replacement)
            yield int(passage.in_chunk[first]), int(passage.in_chunk[last]) + 1, text
