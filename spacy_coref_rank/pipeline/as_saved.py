"""Run the base pipeline over a reader's prose, in pieces of a size that it can take."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotations import storage
from ..core.spans import Offsets, Turn
from ..core.text import PLAIN_QUOTES
from ..readers.labels import LABELS
from ..readers.mapped import MappedText
from ..readers.plain import PARAGRAPH, ends_sentence
from .component import Component

PIECE = 10_000  # characters other than whitespace
# Where to cut, best first: a paragraph break, a sentence end, any space.
_CUTS = [re.compile(cut) for cut in (PARAGRAPH, r"[.!?][\"'”’)]{0,4} ", " ")]
_ATTRIBUTES: Any = ["HEAD", "DEP", "TAG", "POS", "LEMMA", "MORPH", "ENT_IOB", "ENT_TYPE"]
_LABEL_END = ": "


class Piece(NamedTuple):
    """A stretch of prose that becomes one Doc. Its turns and labels count from its own start."""

    start: int
    text: str
    turns: list[Turn]
    labels: list[Offsets]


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
    pieces = [Piece(a, text.prose[a:b], [], []) for a, b in zip(starts, ends, strict=False)]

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
        if piece.text.translate(PLAIN_QUOTES) != piece.text:
            doc = _respelled(doc, piece.text)
        for turn in piece.turns:
            storage.write_speaker(doc, *turn)
        names = (doc.char_span(*label, alignment_mode="expand") for label in piece.labels)
        doc.spans[LABELS] = [name for name in names if name]
        yield doc


def own_components(nlp: Language) -> list[str]:
    """Return the names of the first of our components and of all after it."""
    first = min(
        i for i, (_, component) in enumerate(nlp.pipeline) if isinstance(component, Component)
    )
    return nlp.pipe_names[first:]


def _tokenised(nlp: Language, piece: Piece) -> Doc:
    """The parser reads straight quotes, and may not run a heading or a label into what follows."""
    text = piece.text
    doc = nlp.make_doc(text.translate(PLAIN_QUOTES))
    breaks = [m.end() for m in re.finditer(PARAGRAPH, text) if not ends_sentence(text, m.start())]
    for start, end in piece.labels:
        breaks += [start, end + len(_LABEL_END)] if text.startswith(_LABEL_END, end) else [start]
    if breaks:
        starts_sentence = np.isin(doc.to_array("IDX").astype(np.int64), breaks)
        starts_sentence[0] = True
        doc.from_array(["SENT_START"], starts_sentence.astype(np.uint64))  # type: ignore[arg-type]
    return doc


def _respelled(parsed: Doc, text: str) -> Doc:
    """A Doc with the same tokens and annotations, over a text of the same length."""
    doc = Doc(
        parsed.vocab,
        words=[text[token.idx : token.idx + len(token)] for token in parsed],
        spaces=[bool(token.whitespace_) for token in parsed],
    )
    doc.from_array(_ATTRIBUTES, parsed.to_array(_ATTRIBUTES))
    for key, group in parsed.spans.items():
        doc.spans[key] = [Span(doc, span.start, span.end, label=span.label) for span in group]
    return doc
