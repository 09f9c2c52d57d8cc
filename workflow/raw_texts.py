"""Unlabelled text for a teacher to label, by kind, cut into passages."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.sections import sections
from spacy_coref_rank.readers.encoding import read_text
from spacy_coref_rank.readers.formats import format_by_name, read_source

_PASSAGE, _SHORT_PASSAGE = 700, 40  # words
_SHORT_EVERY, _SHORT_EACH = 3, 2  # so many short passages are taken from one long one in so many
# Some files lose their paragraphs. A line that goes on for long is cut at the end of a sentence.
_LONG_LINE = re.compile(r"(?m)(?:^|(?<=[.?!] ))(?=.{2000})(.{600,1500}?[a-z]{3}[.?!]) (?=[A-Z])")
_CITATION = re.compile(r"\[\d+\]")
_NOISE = re.compile(r" ?\{\w+\}")  # such as {vocalsound}
_LOOSE_PUNCTUATION = re.compile(r" +(?=[,.?!])")

Turns = list[tuple[str, str]]  # each speaker's name and words


def _prose(file: Path) -> Iterator[str]:
    prose = read_source(_CITATION.sub("", read_text(file)), format_by_name(file)).prose
    yield _LONG_LINE.sub(r"\1\n\n", prose)


def _transcripts(turns: Turns, size: int) -> Iterator[str]:
    """Yield runs of turns, every second one without its speakers' names, as users have both."""
    for number, start in enumerate(range(0, len(turns), size)):
        run = ((name, words) for name, words in turns[start : start + size] if words.strip(" ."))
        yield "\n\n".join(words if number % 2 else f"{name}: {words}" for name, words in run)


def _meeting(file: Path) -> Iterator[str]:
    turns = [
        (turn["speaker"], _LOOSE_PUNCTUATION.sub("", _NOISE.sub("", turn["content"])).strip())
        for turn in json.loads(read_text(file))["meeting_transcripts"]
    ]
    return _transcripts(turns, 60)


def _dialogues(file: Path) -> Iterator[str]:
    """Yield each dialogue as a text, with the variant of a user's turn that has a pronoun."""
    for dialogue in json.loads(read_text(file)):
        lines = (
            line
            for turn in dialogue["dial"]
            for line in (
                turn["usr"]["transcript_with_coreference"] or turn["usr"]["transcript"],
                turn["sys"]["sent"],
            )
        )
        yield "\n\n".join(lines)


# For each kind of text: its files in the data folder, and what reads them.
KINDS: dict[str, dict[str, Callable[[Path], Iterable[str]]]] = {
    "prose": {
        "raw/freshwiki/FreshWiki/txt/*.txt": _prose,
        "raw/oanc/technical/911report/*.txt": _prose,
        "raw/oanc/technical/government/**/*.txt": _prose,
        "raw/oanc/written_2/**/*.txt": _prose,
    },
    "technical": {
        "raw/oanc/technical/plos/*.txt": _prose,
        "raw/economics-book/contents/*.md": _prose,
        "raw/rust-book/src/*.md": _prose,
    },
    "contracts": {"raw/site-policy/Policies/**/*.md": _prose},
    "conversation": {
        "raw/qmsum/data/*/*/*.json": _meeting,
        "chat/gecor/*/CamRest676_annotated.json": _dialogues,
    },
    "fiction": {"litbank/original/*.txt": _prose},
}


def _passages(data: Path, kind: str) -> Iterator[Document]:
    for pattern, read in KINDS[kind].items():
        for file in sorted(data.glob(pattern)):
            for number, text in enumerate(read(file), 1):
                yield from _cut(Document(f"{file.stem}-{number}", text), _PASSAGE)


def _cut(document: Document, size: int) -> Iterator[Document]:
    """Yield the sections of about this many words. A far longer paragraph is left out."""
    return (part for part in sections(document, size) if len(part.text.split()) <= 2 * size)


def read_kinds(data: Path) -> Iterator[tuple[str, list[Document]]]:
    """Yield each kind's passages, and last some short ones, since users often give a few lines."""
    short: list[Document] = []
    for kind in KINDS:
        passages = list(_passages(data, kind))
        yield kind, passages
        for passage in passages[::_SHORT_EVERY]:
            short += islice(_cut(passage, _SHORT_PASSAGE), _SHORT_EACH)
    yield "short", short
