"""Where a text names its speakers: a transcript's labels, and the names in inverted tags."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..annotations import storage
from ..core.arrays import Array, ranges, run_starts
from ..core.spans import SpeakerSpan
from ..english.speech_words import SPEECH_VERBS
from ..mentions.finder import Spans, head_words
from ..readers.labels import find_labels
from ..syntax.forms import LOWER, SYMBOL, TITLE
from ..syntax.labels import TAG
from ..syntax.words import Words
from .voices import LabelPlace

_CLOSING_MARKS = frozenset(['"', "'", "''", "»"])
_MANNER = ("ly", "ing")  # endings


def find_speakers(words: Words, docs: Sequence[Doc]) -> tuple[list[SpeakerSpan], list[LabelPlace]]:
    """Return the turns and the labels of some Docs. Given speakers come last, and so prevail."""
    speakers: list[SpeakerSpan] = []
    labels: list[LabelPlace] = []
    may_be_transcripts = _pieces_with_colons_or_lines(words, len(docs))
    for piece, doc in enumerate(docs):
        turns = []
        if storage.SPEAKER_LABELS in doc.spans:
            group = storage.read_group(doc, storage.SPEAKER_LABELS)
            names = [(span.start_char, span.end_char) for span in group]
            labels += [LabelPlace(*name, *name) for name in _places(words, piece, names)]
        elif piece in may_be_transcripts and (found := find_labels(doc.text)):
            wholes = _places(words, piece, [(label.start, label.end) for label in found])
            names = _places(words, piece, [(label.name_start, label.name_end) for label in found])
            labels += [LabelPlace(*a, *b) for a, b in zip(wholes, names, strict=True)]
            turns = [(label.start, label.turn_end, label.speaker) for label in found]
        turns += storage.read_speakers(doc)
        if not turns:
            continue
        places = _places(words, piece, [turn[:2] for turn in turns])
        speakers += [
            (start, end, turn[2])
            for (start, end), turn in zip(places, turns, strict=True)
            if start < end
        ]
    return speakers, [label for label in labels if label.name_start < label.name_end]


def _pieces_with_colons_or_lines(words: Words, n_pieces: int) -> set[int]:
    # The first word of each piece has line breaks before it too.
    if ":" not in words.symbols and len(words) - words.newlines.tolist().count(0) <= n_pieces:
        return set()
    has_colon = [":" in form.text for form in words.forms]
    is_sign = np.array(has_colon, bool)[words.form] | (words.newlines > 0) & ~run_starts(
        words.piece
    )
    return set(words.piece[is_sign].tolist())


def _places(words: Words, piece: int, offsets: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    if not offsets:
        return []
    first, last = np.array(offsets, np.int64).T
    start, end = words.at_chars(first, last, piece)
    return list(zip(start.tolist(), end.tolist(), strict=True))


def with_speakers(words: Words, spans: Spans, labels: Sequence[LabelPlace]) -> Spans:
    """Make each label's name one mention, and the name in *"…," said Lydia* one too."""
    if labels:
        start, end, name_start, name_end = np.array(labels, np.int64).T
        spans = _with_only(words, spans, start, end, name_start, name_end)
    if not words.has_any(_CLOSING_MARKS):
        return spans
    verb, end = _misread_tags(words, spans)
    return _with_only(words, spans, verb, end, verb + 1, end) if len(verb) else spans


def _misread_tags(words: Words, spans: Spans) -> tuple[Array, Array]:
    """Return the verb and the end of the name, for inverted tags whose name is no mention."""
    marks = np.flatnonzero(words.has_form(_CLOSING_MARKS)[1:-2]) + 1
    marks = marks[
        (words.shape[marks - 1] == SYMBOL)
        & (words.shape[marks + 1] == LOWER)
        & (words.shape[marks + 2] == TITLE)
        & (words.end_char[marks] < words.start_char[marks + 1])
        & (words.paragraph[marks] == words.paragraph[marks + 2])
    ]
    found = []
    for verb in (marks + 1).tolist():
        form, end = words.spelling(verb).lower, verb + 2
        if form not in SPEECH_VERBS and not form.endswith("ed"):
            continue
        while end < len(words) and _goes_on_as_name(words, end):
            end += 1
        near = slice(*spans.start.searchsorted([verb, verb + 2]))
        is_whole = (spans.end[near] >= end) & (spans.start[near] > verb)
        if end < len(words) and words.spelling(end).lower.endswith(_MANNER):
            is_whole &= (spans.end[near] == end).all()  # not *said Harriet stiffly*
        if (spans.start[near] == verb).any() or not is_whole.any():
            found.append((verb, end))
    verbs, ends = np.array(found, np.int64).reshape(-1, 2).T
    return verbs, ends


def _goes_on_as_name(words: Words, word: int) -> bool:
    return bool(
        words.shape[word] == TITLE
        and words.paragraph[word] == words.paragraph[word - 1]
        and words.tag[word] != TAG["PRP"]
    )


def _with_only(
    words: Words, spans: Spans, start: Array, end: Array, name_start: Array, name_end: Array
) -> Spans:
    """Replace the mentions that touch each range of words by the one name in it.

    A mention whose head comes before or after the range only loses the words that are in it.
    """
    is_taken = np.zeros(len(words), bool)
    is_taken[ranges(start, end)[1]] = True
    before = end.searchsorted(spans.head, side="right")
    low, high = np.append(0, end)[before], np.append(start, len(words))[before]
    trimmed = Spans(np.maximum(spans.start, low), np.minimum(spans.end, high), *spans[2:])
    head = head_words(words, name_start, name_end)
    names = Spans(name_start, name_end, head, np.ones(len(head), bool))
    merged = trimmed.take(~is_taken[spans.head]).followed_by(names)
    _, order = np.unique(merged.start * (len(words) + 1) - merged.end, return_index=True)
    return merged.take(order)
