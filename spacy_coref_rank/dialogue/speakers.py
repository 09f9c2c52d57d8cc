"""Who speaks and to whom, as far as the text says it outright: the dialogue fields."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, run_starts
from ..core.spans import SpeakerSpan
from ..mentions import schema as s
from ..syntax.forms import LOWER
from ..syntax.words import Words
from ._loops import add_turns
from .quotation_marks import pair_marks, quotation_marks
from .speech_tags import Quotation, find_speech
from .vocatives import find_vocatives
from .voices import LabelPlace, add_labels, add_parties, word_voices

# Where this share of a document's lines end a sentence, its lines are paragraphs.
MIN_WHOLE_LINES = 0.7
_FIRST_PERSON = {
    "kind": s.I_,
    "pronoun_type": s.PRONOUN_TYPES.index("I"),
    "number": s.SINGULAR,
    "semclass": s.PERSON,
    "animacy": s.ANIMATE,
    **dict.fromkeys(("gender", "entity", "name", "identity", "identity_is_sure"), 0),
}
_FINAL_I = frozenset({"i."})
_LINE_ENDS = frozenset(".?!:\"'»…")


class Dialogue(NamedTuple):
    """The quoted speech of a batch. A mention's ``quote`` counts these quotations from 1."""

    quotations: list[Quotation]  # by start
    paragraph: Array  # [word]


def add_dialogue(
    mentions: Array,
    words: Words,
    at_head: Array,
    speakers: Sequence[SpeakerSpan],
    labels: Sequence[LabelPlace],
) -> Dialogue | None:
    """Fill the dialogue fields, and return the quotations if there are any.

    ``at_head`` gives the mention that each word heads, or -1.
    """
    voice = word_voices(words, speakers)
    starts_turn = np.zeros(len(words), bool)
    for label in labels:
        starts_turn[label.start] = True
    add_turns(mentions, words.records, voice, starts_turn)
    dialogue = _find_dialogue(mentions, words, at_head, starts_turn)
    if dialogue:
        quote = np.zeros(len(words), np.int64)
        for number, quotation in enumerate(dialogue.quotations, 1):
            quote[quotation.start : quotation.end] = number
        mentions["quote"] = quote[mentions["head"]]
    add_labels(mentions, at_head, voice, labels)
    _add_addressees(mentions, words)
    if dialogue:
        _add_quoted_speakers(mentions, words, dialogue)
    if speakers and voice.any():
        add_parties(mentions, words, voice, speakers)
    return dialogue


def _find_dialogue(
    mentions: Array, words: Words, at_head: Array, starts_turn: Array
) -> Dialogue | None:
    marks = quotation_marks(words)
    if not len(marks):
        return None
    paragraph = np.cumsum(_paragraph_starts(words) | starts_turn)
    _mend_final_i(mentions, words)
    marked = pair_marks(words, marks, paragraph, np.cumsum(starts_turn))
    quotations = find_speech(words, mentions, at_head, paragraph, marked) if marked else []
    return Dialogue(quotations, paragraph) if quotations else None


def _mend_final_i(mentions: Array, words: Words) -> None:
    """Describe the last word of *"No," said I.* as the pronoun, where it was taken for a name."""
    if not words.has_any(_FINAL_I):
        return
    start = mentions["start"]
    is_alone = words.has_form(_FINAL_I)[start] & (mentions["end"] == start + 1)
    rows = np.flatnonzero(is_alone & (words.shape[start - 1] == LOWER))
    for field, value in _FIRST_PERSON.items() if len(rows) else ():
        mentions[field][rows] = value


def _paragraph_starts(words: Words) -> Array:
    """A blank line starts a paragraph. So does any line, in a text whose lines are not wrapped."""
    starts = run_starts(words.paragraph)
    lines = np.flatnonzero(words.newlines == 1)
    if len(lines):
        is_end = np.array([form.lower[-1] in _LINE_ENDS for form in words.forms], bool)
        is_whole, document = is_end[words.form[lines - 1]], words.document[lines]
        is_unwrapped = np.bincount(document, is_whole) >= MIN_WHOLE_LINES * np.bincount(document)
        starts[lines[is_whole & is_unwrapped[document]]] = True
    return starts


def _add_addressees(mentions: Array, words: Words) -> None:
    """A vocative is the addressee of its turn or quotation, and likely the next turn's speaker."""
    vocative = find_vocatives(mentions, words)
    if not len(vocative):
        return
    mentions["role"][vocative] = s.VOCATIVE
    at = vocative.searchsorted(np.arange(len(mentions), dtype=np.int64))
    earlier, later = vocative[np.maximum(at - 1, 0)], vocative[np.minimum(at, len(vocative) - 1)]
    is_quoted = mentions["quote"] > 0
    for other, scope in ((later, "turn"), (earlier, "turn"), (later, "segment")):
        shared = (mentions[scope][other] == mentions[scope]) & (is_quoted[other] == is_quoted)
        mentions["addressee"][shared] = other[shared]
    answers = (
        (mentions["turn"][earlier] == mentions["turn"] - 1)
        & (mentions["speaker"] < 0)
        & ~is_quoted
        & ~is_quoted[earlier]
        & (earlier >= mentions["document_start"])
    )
    mentions["speaker"][answers] = earlier[answers]


def _add_quoted_speakers(mentions: Array, words: Words, dialogue: Dialogue) -> None:
    """Guess for the ranker: by a tag, or else the paragraph's tag or subject, or alternation."""
    quotations, paragraph = dialogue
    subjects = np.flatnonzero(
        (mentions["quote"] == 0)
        & (mentions["role"] == s.SUBJECT)
        & (mentions["animacy"] == s.ANIMATE)
    )[::-1]
    subject_of = dict(zip(paragraph[mentions["head"][subjects]].tolist(), subjects, strict=True))
    speaker_of = {
        paragraph[quotation.start]: quotation.tag.speaker
        for quotation in reversed(quotations)
        if quotation.tag and quotation.outer < 0
    }
    speaker = np.full(len(quotations) + 1, -1, np.int64)
    listener = speaker.copy()
    for number, quotation in enumerate(quotations, 1):
        if quotation.outer < 0:
            here, document = paragraph[quotation.start], words.document[quotation.start]
            last, last_but_one = (
                row if row >= 0 and words.document[mentions["head"][row]] == document else -1
                for row in (speaker_of.get(here - 1, -1), speaker_of.get(here - 2, -1))
            )
            speaker[number] = speaker_of.setdefault(here, subject_of.get(here, last_but_one))
            listener[number] = last
        if tag := quotation.tag:
            speaker[number] = tag.speaker
            listener[number] = tag.listener if tag.listener >= 0 else listener[number]
    is_quoted = mentions["quote"] > 0
    mentions["speaker"][is_quoted] = speaker[mentions["quote"][is_quoted]]
    is_unaddressed = is_quoted & (mentions["addressee"] < 0)
    mentions["addressee"][is_unaddressed] = listener[mentions["quote"][is_unaddressed]]
