"""LitBank's quotations (Sims and Bamman 2020), each with its speaker among the marked entities."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..core.errors import CorpusError
from ..core.spans import Offsets, Turn
from ..readers.encoding import read_lines, read_text
from .detokenize import detokenize
from .document import Document

MAX_BEAT = 1  # sentences of narration between two quotations of one speaker in one paragraph
PROBE = 30  # letters of a sentence by which it is found in the whole novel
MAX_SKIP = 2000  # letters of the novel between two sentences of the excerpt
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_NO_LETTER = re.compile(r"[^a-z]")


@dataclass
class Excerpt:
    """A text with some known speakers. Speakers and mentions use the same names for entities."""

    id: str
    text: str
    quotations: list[Turn]
    mentions: dict[Offsets, str]
    masked: set[int] = field(default_factory=set)  # the starts of quotations whose tag was deleted
    marks_addressees: bool = False  # whether ``mentions`` has the *you* and the vocatives of speech
    is_news: bool = False  # its speakers address nobody in the text, unless they say *you*


class _Range(NamedTuple):
    """The sentence and token at which an annotation starts, and those at which it ends."""

    sentence: int
    token: int
    last_sentence: int
    last_token: int


def read_excerpts(litbank: Path, split: str) -> Iterator[Excerpt]:
    """Yield the excerpts of ``train``, ``dev`` or ``test``, from a folder laid out as LitBank is.

    The annotated text has no paragraphs, which turn-taking depends on. They are taken from the
    whole novel where ``original/`` has it, and else laid out as a printer would, by the speakers.
    """
    for name in read_text(litbank / f"splits/{split}.ids").split():
        stem = Path(name).stem
        lines = read_text(litbank / f"quotations/tsv/{stem}.txt").splitlines()
        sentences = [line.split(" ") for line in lines]
        quotations = _annotations(litbank / f"quotations/tsv/{stem}.ann", "QUOTE", "ATTRIB")
        mentions = _annotations(litbank / f"coref/tsv/{stem}.ann", "MENTION", "COREF")
        novel = litbank / f"original/{stem.removesuffix('_brat')}.txt"
        breaks = _printed_paragraphs(sentences, quotations)
        if novel.exists():
            found = _paragraphs_in(read_text(novel), lines)
            breaks = [found.get(number, guess) for number, guess in enumerate(breaks)]
        document = Document(stem, "")
        detokenize(document, sentences, breaks)
        yield Excerpt(
            stem,
            document.text,
            [Turn(*_offsets(document, at), speaker) for at, speaker in quotations],
            {_offsets(document, at): entity for at, entity in mentions},
            marks_addressees=True,
        )


def _annotations(path: Path, place: str, link: str) -> list[tuple[_Range, str]]:
    """Return each range that a ``place`` line gives, with the entity of its ``link`` line."""
    ranges, entities = {}, {}
    for number, line in read_lines(path, None):
        kind, *fields = line.rstrip("\r\n").split("\t")
        try:
            if kind == place:
                ranges[fields[0]] = _Range(*map(int, fields[1:5]))
            elif kind == link:
                entities[fields[0]] = fields[1]
        except (ValueError, TypeError, IndexError) as error:
            raise CorpusError.at(path, number, f"This {kind} line is incomplete.") from error
    return sorted((at, entities[key]) for key, at in ranges.items() if key in entities)


def _offsets(document: Document, at: _Range) -> Offsets:
    first = document.sentences[at.sentence] + at.token
    last = min(document.sentences[at.last_sentence] + at.last_token, len(document.words) - 1)
    return document.words[first][0], document.words[last][1]


def _printed_paragraphs(
    sentences: list[list[str]], quotations: list[tuple[_Range, str]]
) -> list[bool]:
    """Say which sentences start a paragraph, if each turn of talk has one of its own."""
    breaks = [False] * len(sentences)
    turns: dict[int, list[_Range]] = defaultdict(list)
    last_speaker, last_sentence = "", 0
    for at, speaker in quotations:
        goes_on = speaker == last_speaker and at.sentence - last_sentence <= MAX_BEAT + 1
        turns[len(turns) - 1 if goes_on else len(turns)].append(at)
        last_speaker, last_sentence = speaker, at.last_sentence
    for turn in turns.values():
        after = turn[-1].last_sentence + 1
        if after < len(sentences) and sentences[after][0].islower():
            after += 1  # a tag that was split off as a sentence
        for number in (turn[0].sentence, after):
            if number < len(sentences):
                breaks[number] = not sentences[number][0].islower()
    return breaks


def _paragraphs_in(novel: str, lines: list[str]) -> dict[int, bool]:
    """Say, for the sentences that are found in the novel, whether they start a paragraph there."""
    paragraphs = [_NO_LETTER.sub("", text.lower()) for text in _BLANK_LINE.split(novel)]
    letters, starts, position = "".join(paragraphs), set(), 0
    for paragraph in paragraphs:
        starts.add(position)
        position += len(paragraph)
    found: dict[int, bool] = {}
    position = 0
    for number, line in enumerate(lines):
        sentence = _NO_LETTER.sub("", line.lower())
        if not found and len(sentence) < PROBE:  # a heading stands in the table of contents too
            continue
        limit = position + MAX_SKIP if found else len(letters)
        at = letters.find(sentence[:PROBE], position, limit)
        if sentence and at >= 0:
            found[number], position = at in starts, at + len(sentence)
    return found
