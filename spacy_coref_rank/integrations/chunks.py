"""Resolve the chunks that another library's splitter cut, and gave back as bare strings."""

import html
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from ..english.wordlists import DEMONSTRATIVES, PERSONAL_PRONOUNS
from ..output.edits import Change, Edit, apply_edits
from ..pipeline.coref_ranker import ranker_of
from ..pipeline.reading import Reading, read
from ..readers import guess
from ..readers.formats import FORMATS, check_format, format_by_name
from ..readers.parts import BETWEEN_PAGES
from .locating import Locator, Passage
from .pages import page_number

ENTITIES = "entities"  # the key of a chunk's metadata
OUR_ENTITIES = "coref_entities"  # the key where the user's metadata has the other one already

_PRONOUNS = DEMONSTRATIVES | {
    word for cases in PERSONAL_PRONOUNS.values() for words in cases for word in words.split()
}
_FILE_KEYS = ("source", "file_path", "file_name")


class Chunk(NamedTuple):
    """A chunk that stands alone, and the names of the entities that it mentions."""

    text: str
    entities: list[str]


class CutDocument(NamedTuple):
    """A document, and the chunks that a splitter has made of it."""

    text: str
    metadata: Mapping[str, Any]
    chunks: Sequence[str]


def entities_key(metadata: Mapping[str, Any]) -> str:
    """Return the key under which a chunk's entities join the metadata that it has."""
    return OUR_ENTITIES if ENTITIES in metadata else ENTITIES


def check_arguments(nlp: Language, format: str | None, settings: Mapping[str, Any]) -> None:
    """Raise now what a wrong pipeline, format or setting would raise at the first document."""
    if format is not None:
        check_format(format)
    ranker_of(nlp)
    read(nlp, "").chunk(0, 0, **settings)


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
    return _resolve_parts(read(nlp, source, format), format, [chunks], settings)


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
    chunks = [document.chunks for document in documents]
    return _resolve_parts(read(nlp, texts, format), format, chunks, settings)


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
            resolved.append(_resolved(reading, text, passages, settings))
    if lost:
        warnings.warn(
            f"{lost} of {len(resolved)} chunks are left unresolved: the splitter rewrote their "
            "text, so that it cannot be found in the document.",
            stacklevel=2,
        )
    return resolved


def _resolved(
    reading: Reading, chunk: str, passages: Sequence[Passage], settings: Mapping[str, Any]
) -> Chunk:
    """What lies between two passages is no part of the chunk, so each stands alone."""
    names: list[str] = []
    changes: list[Change] = []
    for passage in passages:
        start, end = int(passage.starts[0]), int(passage.ends[-1])
        names += [entity.name for entity in reading.entities_in(start, end)]
        changes += _in_chunk(reading.chunk(start, end, **settings).edits, passage)
    return Chunk(
        apply_edits(chunk, changes),
        [name for name in dict.fromkeys(names) if not _is_pronoun(name)],
    )


def _in_chunk(edits: Sequence[Edit], passage: Passage) -> Iterator[Change]:
    for edit in edits:
        first = int(passage.starts.searchsorted(edit.start_char))
        last = int(passage.ends.searchsorted(edit.end_char, side="right")) - 1
        if first <= last:
            text = edit.replacement if passage.has_markup else html.unescape(edit.replacement)
            yield int(passage.in_chunk[first]), int(passage.in_chunk[last]) + 1, text


def _is_pronoun(name: str) -> bool:
    """An entity that is never described has a pronoun for its name. "US" is none."""
    return name[:1].lower() + name[1:] in _PRONOUNS
