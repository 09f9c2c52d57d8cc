"""Run the base pipeline over a reader's prose, in pieces of a size that it can take."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import storage
from ..core.spans import Offsets, Turn
from ..core.text import PLAIN_QUOTES
from ..readers.mapped import MappedText
from ..readers.tidy import LABEL_END, PARAGRAPH, ends_sentence
from .component import Component

PIECE = 10_000  # characters other than whitespace
# Where to cut, best first: a paragraph break, a sentence end, any space.
_CUTS = [re.compile(cut) for cut in (PARAGRAPH, r"[.!?][\"'”’)]{0,4} ", " ")]
# A dash after a word, and not the start of an option such as --help.
_DASH, _GLUED_DASH = re.compile(r"(-{2,})"), re.compile(r"\w\W{0,3}--")
_WORD = re.compile(r"\S+")
_ATTRIBUTES: Any = ["HEAD", "DEP", "TAG", "POS", "LEMMA", "MORPH", "ENT_IOB", "ENT_TYPE", "ENT_ID"]
# An opaque run with spaces in it is read as its words if it is longer than this.
MAX_OPAQUE_PHRASE = 80  # characters
_CODE_ANNOTATIONS = {"TAG": "NNP", "POS": "PROPN", "ENT_TYPE": "PRODUCT"}
_BREAK_ANNOTATIONS = {"TAG": "_SP", "POS": "SPACE", "ENT_TYPE": ""}
_PAUSES = ",;:-–—"
_INSIDE_ENTITY, _OUTSIDE_ENTITY, _BEGINS_ENTITY = 1, 2, 3  # spaCy's values of ENT_IOB


class Piece(NamedTuple):
    """A stretch of prose that becomes one Doc. Its ranges count from its own start."""

    start: int
    text: str
    turns: list[Turn]
    labels: list[Offsets]
    opaque: list[Offsets]


def piece_starts(prose: str, size: int) -> Iterator[int]:
    """Yield where to cut tidy prose, so that no piece has over ``size`` visible characters."""
    start, window = 0, re.compile(rf"(?:\s*\S){{{size}}}")
    yield 0
    while len(prose) - start > size:
        match = window.match(prose, start)
        if not match or match.end() == len(prose):
            break
        first = match.end() - len(match[0].lstrip())
        cuts = (
            max((cut.end() for cut in pattern.finditer(prose, first, match.end())), default=0)
            for pattern in _CUTS
        )
        start = next((cut for cut in cuts if cut), match.end())
        yield start


def pieces_of(text: MappedText, size: int = PIECE) -> list[Piece]:
    """Return the pieces of a text's prose. Empty prose has none."""
    starts = list(piece_starts(text.prose, size)) if text.prose else []
    ends = [*starts[1:], len(text.prose)]
    pieces = [
        Piece(start, text.prose[start:end], [], [], text.opaque_runs(start, end))
        for start, end in zip(starts, ends, strict=False)
    ]

    def parts(start: int, end: int) -> Iterator[tuple[Piece, int, int]]:
        for piece in pieces[bisect_right(starts, start) - 1 : bisect_left(starts, end)]:
            yield piece, max(start - piece.start, 0), min(end - piece.start, len(piece.text))

    for turn in text.turns:
        for piece, start, end in parts(turn.start, turn.end):
            piece.turns.append(Turn(start, end, turn.speaker))
    for label in text.labels:
        for piece, start, end in parts(*label):
            piece.labels.append((start, end))
    return pieces


def parse(nlp: Language, pieces: Sequence[Piece], batch_size: int | None = None) -> Iterator[Doc]:
    """Run the components that come before ours, and put the speakers on each Doc."""
    tokenised = (_tokenised(nlp, piece) for piece in pieces)
    parsed = nlp.pipe(tokenised, disable=own_components(nlp), batch_size=batch_size)
    for piece, doc in zip(pieces, parsed, strict=True):
        doc.tensor = np.zeros((0,), np.float32)
        if doc.text != piece.text:
            doc = _respelled(doc, piece)
        for turn in piece.turns:
            storage.write_speaker(doc, *turn)
        names = (doc.char_span(*label, alignment_mode="expand") for label in piece.labels)
        doc.spans[storage.SPEAKER_LABELS] = [name for name in names if name]
        yield doc


def own_components(nlp: Language) -> list[str]:
    """Return the names of the first of our components and of all after it."""
    first = min(
        i for i, (_, component) in enumerate(nlp.pipeline) if isinstance(component, Component)
    )
    return nlp.pipe_names[first:]


def _names_in(piece: Piece) -> Iterator[Offsets]:
    """Yield the runs of code or other opaque text that become one token each."""
    for start, end in piece.opaque:
        run = piece.text[start:end]
        if len(run) <= MAX_OPAQUE_PHRASE and "\n" not in run:
            start, end = start + len(run) - len(run.lstrip()), start + len(run.rstrip())
            yield from [(start, end)] if start < end else []
        else:
            yield from (word.span() for word in _WORD.finditer(piece.text, start, end))


def _for_the_parser(piece: Piece) -> str:
    """Return a text of equal length with straight quotes, and a made-up name in place of code."""
    parts, position = [], 0
    for start, end in _names_in(piece):
        parts += [piece.text[position:start], "X".ljust(end - start, "x")]
        position = end
    return "".join([*parts, piece.text[position:]]).translate(PLAIN_QUOTES)


def _tokenised(nlp: Language, piece: Piece) -> Doc:
    """Tokenise a piece, with a sentence boundary after each heading and each speaker's label."""
    text, label_end = piece.text, LABEL_END + " "
    doc = nlp.make_doc(_for_the_parser(piece))
    if "--" in text:
        doc = _split_at_dashes(nlp, doc)
    breaks = [m.start() for m in re.finditer(PARAGRAPH, text) if not ends_sentence(text, m.start())]
    starts = [start + len(PARAGRAPH) for start in breaks]
    for start, end in piece.labels:
        starts += [start, end + len(label_end)] if text.startswith(label_end, end) else [start]
    if unpunctuated := {start for start in breaks if text[start - 1] not in _PAUSES}:
        doc = _with_full_stops(doc, unpunctuated)
    if starts:
        starts_sentence = np.isin(doc.to_array("IDX").astype(np.int64), starts)
        starts_sentence[0] = True
        doc.from_array(["SENT_START"], starts_sentence.astype(np.uint64))  # type: ignore[arg-type]
    return doc


def _split_at_dashes(nlp: Language, doc: Doc) -> Doc:
    """Split tokens such as ``Harriet,--"mad``. spaCy splits a dash only between two letters."""
    words, norms, spaces = [], [], []
    for token in doc:
        parts = [token]
        if _GLUED_DASH.search(token.text) and not token.like_url:
            parts = [part for text in _DASH.split(token.text) for part in nlp.make_doc(text)]
        words += [part.text for part in parts]
        norms += [part.norm for part in parts]
        spaces += [False] * (len(parts) - 1) + [bool(token.whitespace_)]
    split = Doc(doc.vocab, words=words, spaces=spaces)
    return split.from_array(["NORM"], np.array(norms, np.uint64))  # type: ignore[arg-type]


def _with_full_stops(doc: Doc, breaks: Container[int]) -> Doc:
    """Put a full stop and a space in the place of each of these blank lines.

    The tagger sees no sentence boundaries, and would take "Lakes" and "Hilda" for one name.
    """
    is_break = [token.idx in breaks and token.text_with_ws == PARAGRAPH for token in doc]
    stopped = Doc(
        doc.vocab,
        words=["." if stop else token.text for token, stop in zip(doc, is_break, strict=True)],
        spaces=np.logical_or(doc.to_array("SPACY"), is_break).tolist(),
    )
    norms = np.where(is_break, stopped.to_array("NORM"), doc.to_array("NORM"))
    return stopped.from_array(["NORM"], norms)  # type: ignore[arg-type]


def _respelled(parsed: Doc, piece: Piece) -> Doc:
    """Return a Doc with the same tokens and annotations over the piece's own text."""
    start, length, spaced = parsed.to_array(["IDX", "LENGTH", "SPACY"]).astype(np.int64).T
    is_break = np.isin(start, [match.start() for match in re.finditer(PARAGRAPH, piece.text)])
    is_code = np.isin(start, [name_start for name_start, _ in _names_in(piece)])
    end = start + np.where(is_break, length + spaced, length)
    doc = Doc(
        parsed.vocab,
        words=[piece.text[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)],
        spaces=((spaced > 0) & ~is_break).tolist(),
    )
    table = parsed.to_array(_ATTRIBUTES)
    for tokens, annotations in ((is_code, _CODE_ANNOTATIONS), (is_break, _BREAK_ANNOTATIONS)):
        table[tokens, _ATTRIBUTES.index("LEMMA")] = doc.to_array("ORTH")[tokens]
        for attribute, value in annotations.items():
            table[tokens, _ATTRIBUTES.index(attribute)] = doc.vocab.strings.add(value)
    is_speaker = is_code & np.isin(start, [label_start for label_start, _ in piece.labels])
    table[is_speaker, _ATTRIBUTES.index("ENT_TYPE")] = doc.vocab.strings.add("PERSON")
    steps = table[:, _ATTRIBUTES.index("ENT_IOB")]
    follows = np.append(False, (is_code | is_break)[:-1])
    steps[is_code | follows & (steps == _INSIDE_ENTITY)] = _BEGINS_ENTITY
    steps[is_break] = _OUTSIDE_ENTITY
    doc.from_array(_ATTRIBUTES, table)  # type: ignore[arg-type]
    for key, group in parsed.spans.items():
        doc.spans[key] = [Span(doc, s.start, s.end, label=s.label, span_id=s.id) for s in group]
    return doc
