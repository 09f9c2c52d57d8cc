"""Utterances: the quotations that plainly have one speaker, such as the halves around a tag."""

from dataclasses import dataclass, field

import numpy as np

from ...core.arrays import Array, offsets_of
from ...mentions import schema as s
from ...syntax.words import Words
from ..speakers import Dialogue
from ..speech_tags import SENTENCE_ENDS, Tag

SHORT_NARRATION, LONG_NARRATION = 40, 150  # words between two utterances
MAX_LATE_TAG = 2  # paragraphs; a tag that comes later belongs to a story within the quotation

# What lies between an utterance and the one before it.
GAPS = (
    "same paragraph",
    "nothing",
    "short narration",
    "medium narration",
    "long narration",
)
SAME_PARAGRAPH, NOTHING, SHORT, MEDIUM, LONG = GAPS


@dataclass
class Utterance:
    """One or more outermost quotations, with the vocatives that are in no nested one."""

    quotations: list[int]  # indices into the dialogue's
    start: int  # words
    end: int
    tag: Tag | None
    gap: str
    vocatives: list[int] = field(default_factory=list)


def find_utterances(words: Words, mentions: Array, dialogue: Dialogue) -> list[list[Utterance]]:
    """Return the utterances of each document that has any."""
    paragraph = dialogue.paragraph
    full_stops = offsets_of(words.has_form(SENTENCE_ENDS))
    documents: dict[int, list[Utterance]] = {}
    of_quote: dict[int, Utterance] = {}
    for number, quotation in enumerate(dialogue.quotations):
        if quotation.outer >= 0:
            continue
        start, tag = quotation.start, quotation.tag
        if tag and tag.verb > start and paragraph[tag.verb] - paragraph[start] > MAX_LATE_TAG:
            tag = None
        utterances = documents.setdefault(int(words.document[start]), [])
        last = utterances[-1] if utterances else None
        gap = _gap(last.end, start, paragraph) if last else LONG
        if last and gap == SAME_PARAGRAPH and _goes_on(last, start, tag, full_stops):
            last.quotations.append(number)
            last.end, last.tag = quotation.end, last.tag or tag
        else:
            utterances.append(Utterance([number], start, quotation.end, tag, gap))
        of_quote[number + 1] = utterances[-1]
    rows = np.flatnonzero(mentions["role"] == s.VOCATIVE)
    for row, quote in zip(rows.tolist(), mentions["quote"][rows].tolist(), strict=True):
        if utterance := of_quote.get(quote):
            utterance.vocatives.append(row)
    return list(documents.values())


def _gap(end: int, start: int, paragraph: Array) -> str:
    """Say what parts two quotations. Two that touch are two turns, even in one paragraph."""
    apart = paragraph[start] - paragraph[end - 1]
    if apart == 0 and start > end and start - end <= LONG_NARRATION:
        return SAME_PARAGRAPH
    if apart <= 1 and start - end <= SHORT_NARRATION:
        return NOTHING
    if start - end <= SHORT_NARRATION:
        return SHORT
    return MEDIUM if start - end <= LONG_NARRATION else LONG


def _goes_on(last: Utterance, start: int, tag: Tag | None, full_stops: Array) -> bool:
    """Whether no more than one tag, which then serves both, stands between the quotations."""
    if last.tag and tag:
        return last.tag.speaker == tag.speaker
    sentences = full_stops[start] - full_stops[last.end]
    if last.tag and last.tag.verb >= last.end:
        return bool(full_stops[start - 1] == full_stops[last.end])  # none but the tag's own
    return sentences == 0 and not tag
