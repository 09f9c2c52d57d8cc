"""The excerpts of a chat's history that are read. Their total length is bounded."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..core.spans import Offsets
from ..pipeline.as_saved import Piece
from ..readers.formats import read_source
from ..readers.mapped import MappedText
from ..readers.tidy import PARAGRAPH
from .messages import Message

SEARCHED = 100  # messages
RECENT = 5  # of the user's messages; an older one is read only if it may bring up a topic
# The characters that are read of one question and of all, and likewise of the answers.
QUESTION, QUESTIONS = 200, 440
LAST_ANSWER, EARLIER_ANSWER, ANSWERS = 420, 100, 600
_MARKED_UP = 4000  # characters at the start of a message, from which its excerpt is taken
_LEAST_SHARE = 36  # characters of a paragraph or a list's item

_PRONOUN = re.compile(r"\b(he|him|his|she|her|its?|they|them|their)\b", re.IGNORECASE)
_MARKUP = re.compile(r"[^\w ,.?!'’()$%:;-]|_|  |^\W|^\d+[.)]")  # without any, a text is its prose
_PARAGRAPH = re.compile(r"\S(?:[^\n]|\n(?!\n))*")
_ITEM_MARK = re.compile(r"([-*+•]|\d+[.)]|#+)\s")
_LAST_SENTENCE = re.compile(r".*[.!?]\s+(?=\S)", re.DOTALL)
# Where to end an excerpt, best first: a sentence's end, a pause, a word's end.
_ENDS = [
    re.compile(f".*{end}", re.DOTALL) for end in (r"\w\w[.!?](?=\s)", r"\S(?=[,;:]\s| [-–—(])")
]
_WORD_END = re.compile(r".*\S(?=\s)", re.DOTALL)
_LEAST_WORDS = 3  # of a message that brings up a topic


class Excerpt(NamedTuple):
    """What is read of one earlier message."""

    piece: Piece
    is_users: bool
    age: int  # 1 for the user's previous message and the answer to it, 2 for the exchange before
    is_opening: bool  # whether it is the user's first message that may bring up a topic
    items: list[Offsets]  # the items of its list
    cuts: list[int]  # where it breaks off in mid-phrase


def excerpts(said: Iterator[Message]) -> list[Excerpt]:
    """Return the excerpts in order, given the messages before the last one, latest first."""
    questions: list[tuple[int, int, Message]] = []  # each with its distance and its age
    answers: list[tuple[int, int, Message]] = []
    for distance, message in enumerate(islice(said, SEARCHED)):
        if message.text and not message.text.isspace():
            age = len(questions) + 1
            (questions if message.is_users else answers).append((distance, age, message))
    topical = [question for question in questions if _may_bring_up_topic(question[2].text)]
    opening = (topical or questions)[-1:]
    wanted = [*questions[:1], *opening, *questions[1:RECENT], *topical]
    chosen: dict[int, Excerpt] = {}
    room = QUESTIONS
    for distance, age, message in wanted:
        if distance not in chosen and min(len(message.text), QUESTION) <= room:
            chosen[distance] = _excerpt(message, QUESTION, age, distance == opening[0][0])
            room -= len(chosen[distance].piece.text)
    room = ANSWERS
    for number, (distance, age, message) in enumerate(answers[:RECENT]):
        limit = min(EARLIER_ANSWER if number else LAST_ANSWER, room)
        if limit >= min(len(message.text), _LEAST_SHARE):
            chosen[distance] = _excerpt(message, limit, age, False)
            room -= len(chosen[distance].piece.text)
    return [chosen[at] for at in sorted(chosen, reverse=True) if chosen[at].piece.text]


def _may_bring_up_topic(text: str) -> bool:
    """Return whether a message has a few words, and its first sentence has no pronoun."""
    start = re.split(r"[.!?]\s", text[:QUESTION])[0]
    return len(text[:QUESTION].split()) >= _LEAST_WORDS and not _PRONOUN.search(start)


def _excerpt(message: Message, limit: int, age: int, is_opening: bool) -> Excerpt:
    source = message.text[: _MARKED_UP if limit > QUESTION else _MARKED_UP // 4].strip()
    text = read_source(source, "markdown") if _MARKUP.search(source) else MappedText.of(source)
    blocks = [match.span() for match in _PARAGRAPH.finditer(text.prose)]
    if message.is_users and len(text.prose) > limit:
        blocks = _start_and_last_sentence(text.prose)
    excerpt = Excerpt(Piece(0, "", [], [], []), message.is_users, age, is_opening, [], [])
    kept = ""
    for (start, end), share in zip(blocks, _shares(blocks, limit), strict=False):
        end, is_cut = _end_within(text.prose, start, end, share)
        kept += PARAGRAPH if kept else ""
        at, kept = len(kept), kept + text.prose[start:end]
        excerpt.piece.opaque.extend((at + a, at + b) for a, b in text.opaque_runs(start, end))
        if _is_item(text, start):
            excerpt.items.append((at, len(kept)))
        if is_cut:
            excerpt.cuts.append(len(kept))
    return excerpt._replace(piece=excerpt.piece._replace(text=kept))


def _start_and_last_sentence(prose: str) -> list[Offsets]:
    """A long question tends to give its background first, and to ask at its end."""
    before = _LAST_SENTENCE.match(prose)
    if before is None:
        return [(0, len(prose))]
    return [(0, len(before[0].rstrip())), (before.end(), len(prose))]


def _shares(blocks: list[Offsets], limit: int) -> Iterator[int]:
    """Divide the limit among the first paragraphs, since each begins with what it is about."""
    needs = [min(end - start, _LEAST_SHARE) for start, end in blocks]
    room = limit
    for number, (start, end) in enumerate(blocks):
        if room < needs[number]:
            return
        least = max(limit // 3, _LEAST_SHARE) if number == 0 else _LEAST_SHARE
        share = min(max(room - sum(needs[number + 1 :]), least), end - start, room)
        room -= share
        yield share


def _end_within(prose: str, start: int, end: int, share: int) -> tuple[int, bool]:
    """Return where to end a paragraph, and whether that is in mid-phrase."""
    if end - start <= share:
        return end, False
    for pattern in _ENDS:
        match = pattern.match(prose, start, start + share + 1)
        if match and match.end() - start > share // 3:
            return match.end(), False
    match = _WORD_END.match(prose, start, start + share + 1)
    return match.end() if match else start + share, True


def _is_item(text: MappedText, start: int) -> bool:
    """Return whether a paragraph is an item of an outermost list, or a heading."""
    line = text.source.rfind("\n", 0, int(text.starts[start])) + 1
    return bool(_ITEM_MARK.match(text.source, line))
