"""The last step of every reader: regular spacing, and one form of speaker label.

A statistical parser changes its mind over a line break, a doubled space or a time before a name.
Tidy prose has one space between words, one blank line between paragraphs, and labels that read
``Name: ``.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..core.spans import Offsets, Turn
from .hyphens import broken_words
from .labels import Label, find_labels
from .mapped import CODE, LOCKED, MappedText, ProseBuilder
from .stamps import find_notices, find_times

PARAGRAPH = "\n\n"
NEW_PARAGRAPH = "\u2029"  # one character that is read as a blank line
LABEL_END = ":"
# spaCy's tokenizer takes quadratic time in a long run of signs. A rule is therefore cut to one
# sign, and any other long run without a space is opaque.
MAX_REPEAT = 16  # copies of one sign
MAX_WORD = 100  # characters

_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_BLANK = r"\s\xad\ufeff\u200b\u200e\u200f"  # whitespace, and what is not seen at all
_UNTIDY = re.compile(
    rf"[{_BLANK}]{{2,}}|(?! )[{_BLANK}]|(?P<sign>[^\w\s]|_)(?P=sign){{{MAX_REPEAT},}}"
    r"|(?P<ligature>[\ufb00-\ufb06])"
)
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_WORD + 1},}}")
_ADDRESS_SIGN = re.compile(r"://|www\.|@")
_WORD_AT_END = re.compile(r"[\w.+-]*$")
_REST_OF_ADDRESS = re.compile(r"[^\s<>\"]*[\w/]")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]{0,3}\s*$")
_LOOK_BACK = 40  # characters that are searched for the end of a sentence


def tidy_with_labels(text: MappedText) -> MappedText:
    """Return tidy prose, with the turns of whatever speaker labels it has."""
    return tidy(text.overwritten(broken_words(text.prose)), find_labels(text.prose))


def tidy(
    text: MappedText,
    labels: Sequence[Label] = (),
    *,
    name_speakers: bool = True,
    run_on: bool | None = None,
) -> MappedText:
    """Return prose with regular spacing, in which each of the ``labels`` starts a paragraph.

    Without ``name_speakers`` the labels stay as they are written. ``run_on`` says whether a
    sentence goes on past a label that repeats its speaker; by default the capitals decide.
    """
    writer = _Writer(text, name_speakers)
    position = 0
    for label in labels:
        writer.add_between_turns(position, label.start)
        if name_speakers and writer.is_interrupted(label, run_on):
            writer.continue_turn(label)
        else:
            writer.add_turn(label)
        position = label.turn_end
    if labels:
        writer.add_between_turns(position, len(text.prose))
    else:
        writer.add_words(position, len(text.prose), PARAGRAPH)
    prose = writer.builder.build()
    _flag_blobs_and_addresses(prose)
    return replace(prose, turns=writer.turns, labels=writer.names)


def ends_sentence(text: str, position: int) -> bool:
    """Return whether a sentence's last sign comes just before a position."""
    return bool(_SENTENCE_END.search(text, max(position - _LOOK_BACK, 0), position))


class _Run(NamedTuple):
    """A stretch that is tidy as it stands, a rule or a ligature."""

    start: int
    end: int
    is_rule: bool
    letters: str = ""  # of a ligature


def _runs(text: str, start: int, end: int) -> Iterator[_Run]:
    words = text[start:end]
    start, end = end - len(words.lstrip()), start + len(words.rstrip())
    for untidy in _UNTIDY.finditer(text, start, end):
        if start < untidy.start():
            yield _Run(start, untidy.start(), is_rule=False)
        if untidy["sign"]:
            yield _Run(*untidy.span(), is_rule=True)
        elif ligature := untidy["ligature"]:
            yield _Run(*untidy.span(), False, unicodedata.normalize("NFKC", ligature))
        start = untidy.end()
    if start < end:
        yield _Run(start, end, is_rule=False)


class _Writer:
    """Builds tidy prose, and notes where its turns and their speakers' names lie."""

    def __init__(self, text: MappedText, name_speakers: bool) -> None:
        self.builder, self.text, self.name_speakers = ProseBuilder(text), text.prose, name_speakers
        self.turns: list[Turn] = []
        self.names: list[Offsets] = []
        self._said = ""  # under the last label
        self._starts_with_capital = False  # the last turn

    def add_between_turns(self, start: int, end: int) -> None:
        """Add text that lies in no speaker's turn.

        A chat's notice is read without its stamp. Its *you* is unknown, so it is not edited.
        """
        for notice in find_notices(self.text, start, end) if self.name_speakers else ():
            self.add_words(start, notice.start, PARAGRAPH)
            self.add_words(notice.words_start, notice.end, PARAGRAPH, LOCKED)
            start = notice.end
        self.add_words(start, end, PARAGRAPH)

    def add_turn(self, label: Label) -> None:
        builder = self.builder
        self._separate(PARAGRAPH)
        start = builder.length
        if not self.name_speakers:
            self.add_words(label.start, label.name_start, "")
            self._separate(self._space_at(label.name_start - 1) if builder.length > start else "")
        name_start = builder.length
        # The parser would take a telephone number or "speaker 0" apart.
        is_odd = self.name_speakers and " " in label.speaker and not label.speaker[0].isupper()
        flags = CODE if is_odd and label.speaker[-1].isdigit() else LOCKED
        if label.name_start < label.name_end:
            self.add_words(label.name_start, label.name_end, "", flags)
        else:
            builder.put(label.speaker, label.start, label.start, flags)
        self.names.append((name_start, builder.length))
        if self.name_speakers:
            builder.insert(LABEL_END)
        else:
            self.add_words(label.name_end, label.end, self._space_at(label.name_end))
        self._add_speech(label)
        self._starts_with_capital = self._said[:1].isupper()
        self.turns.append(Turn(start, builder.length, label.speaker))

    def is_interrupted(self, label: Label, run_on: bool | None) -> bool:
        """Return whether a label only repeats the speaker in the middle of a sentence."""
        last = self.turns[-1] if self.turns else None
        if not last or last.speaker != label.speaker or last.end < self.builder.length:
            return False
        if run_on is None:
            following = self.text[label.end : label.turn_end].lstrip()
            run_on = self._starts_with_capital and following[:1].islower()
        return run_on and not ends_sentence(self._said, len(self._said))

    def continue_turn(self, label: Label) -> None:
        self._add_speech(label)
        self.turns[-1] = self.turns[-1]._replace(end=self.builder.length)

    def _add_speech(self, label: Label) -> None:
        """Add the words of a turn. A time at the start of a line is no part of what is said."""
        position, gap, said = label.end, " ", []
        times = find_times(self.text, label.end, label.turn_end) if self.name_speakers else []
        for start, end in [*times, (label.turn_end, label.turn_end)]:
            self.add_words(position, start, gap)
            if words := self.text[position:start].strip():
                said.append(words)
                gap = PARAGRAPH if ends_sentence(words, len(words)) else " "
            position = end
        self._said = " ".join(said)

    def add_words(self, start: int, end: int, gap: str, flags: int = 0) -> None:
        """Add a range without the space at its ends, after ``gap`` unless the range is blank."""
        previous = None
        for run in _runs(self.text, start, end):
            if previous:
                self._add_space(previous, run, flags)
            else:
                self._separate(gap)
            if run.is_rule:
                self.builder.put(self.text[run.start], run.start, run.end, LOCKED)
            elif run.letters:
                self.builder.put(run.letters, run.start, run.end, flags)
            else:
                self.builder.copy(run.start, run.end, flags)
            previous = run

    def _add_space(self, before: _Run, after: _Run, flags: int) -> None:
        """Add the space or the break between two runs of words.

        A rule on a line of its own is a paragraph.
        """
        space = self.text[before.end : after.start]
        breaks = len(_LINE_BREAK.findall(space)) + (NEW_PARAGRAPH in space)
        if breaks > 1 or breaks and (before.is_rule or after.is_rule):
            self.builder.put(PARAGRAPH, before.end, after.start)
        elif any(map(str.isspace, space)):
            self.builder.put(" ", before.end, after.start, flags)

    def _separate(self, gap: str) -> None:
        if self.builder.length:
            self.builder.insert(gap)

    def _space_at(self, position: int) -> str:
        return " " if self.text[position : position + 1].isspace() else ""


def _flag_blobs_and_addresses(text: MappedText) -> None:
    prose, position = text.prose, 0
    for blob in _LONG_WORD.finditer(prose):
        text.flags[blob.start() : blob.end()] |= CODE
    while sign := _ADDRESS_SIGN.search(prose, position):
        start = _WORD_AT_END.search(prose, max(sign.start() - _LOOK_BACK, 0), sign.start())
        rest = _REST_OF_ADDRESS.match(prose, sign.end(), sign.end() + MAX_WORD)
        position = rest.end() if rest else sign.end()
        text.flags[start.start() if start else sign.start() : position] |= LOCKED
