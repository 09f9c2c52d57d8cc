"""Speaker labels, as people type them and as Zoom, Teams, Otter, Slack and WhatsApp export them.

Lines that have the shape of a label are found first. A glossary, a form and a manual have such
lines too, so each style of label must then show that it belongs to a conversation.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ..core.spans import Offsets

MAX_NAME_WORDS = 5
MAX_LABEL = 160  # characters; only this much of a line is looked at
MAX_NEW_NAMES = 2 / 3  # the share of labels that may bring a new name, if names are to recur
MAX_TURN_PARAGRAPHS = 10  # for each label, unless names recur
MAX_CLOSE_PARAGRAPHS = 1.5  # for each label, without signs of talk
MIN_SENTENCES = 0.5  # the share of turns that must be whole sentences, without signs of talk
TALK_SAMPLE = 1000  # characters of a turn's first paragraph that are searched for signs of talk
MIN_TALK = 0.25  # the share of turns that must show such signs

# What starts a line of a form, a manual or a log.
FIELD_WORDS = frozenset(
    "note notes warning caution tip tips example examples subject from to cc bcc date time re "
    "title abstract summary source sources figure table step chapter section keywords address "
    "phone email location price name history plan assessment diagnosis medications allergies "
    "results result methods method background conclusion conclusions objective impression update "
    "ingredients attendees participants present agenda topic duration sent action items "
    "args arguments parameters returns raises yields usage syntax options default type types "
    "input output description version status license copyright see important hint todo error "
    "errors info debug warn fix fixes fixed added changed removed deprecated features bug "
    "requirements installation overview introduction definition solution problem reason "
    "filename listing pros cons goal url link id file path value http https part day week".split()
)
_PARTICLES = frozenset("al bin da de del della den der di dos du el ibn la le ten van von".split())

_GAP = r"[ \t\xa0\u202f\u200e\u200f]"
_CLOCK = (
    r"\d{1,3}:(?:\d{1,2}:\d{1,2}|\d\d)(?:[.,]\d{1,3})?"
    rf"(?:{_GAP}?[AaPp]\.?[Mm]\b\.?)?"
)
_DAY = (
    r"(?:\d{1,4}[-/.]\d{1,2}(?:[-/.]\d{1,4})?|Today|Yesterday"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6} \d{1,2}[a-z]{0,2}(?:, \d{4})?)"
)
_MOMENT = rf"(?:{_DAY}(?:,? (?:at )?|T))?{_CLOCK}(?:Z| UTC)?(?: ?(?:-->|[-–]) ?{_CLOCK})?"
_TIME = rf"[*_]{{0,2}}[\[(]?{_MOMENT}[\])]?[*_]{{0,2}}"
_ACCENT_OR_EMOJI = r"\u0300-\u036f\u200d\u2600-\u27bf\ufe0f\U0001f300-\U0001faff"
_PHONE = r"\+\d[\d ()\xa0‑-]{5,20}\d"
_WORDS = rf"[^\W\d_](?:[\w.'’@{_ACCENT_OR_EMOJI}-]|,?{_GAP}(?=[\w{_ACCENT_OR_EMOJI}])){{0,60}}?"
_NAME = rf"(?P<name>{_PHONE}|{_WORDS})"
_ROLE = r"(?: [(\[](?![\d:]{3})[^()\[\]\n]{1,40}[)\]])?"  # (she/her), (Guest)
_BOLD = r"(?:\*{1,2}|__)?"
_WHO = rf"{_BOLD}(?:[@~]{_GAP}?)?{_NAME}{_ROLE}{_BOLD}"
_LEAD = r"[\ufeff \t\xa0\u200e\u200f]{0,12}(?:(?:>>|[-–*>]) ?)??"
_DASH = rf"{_GAP}{{0,8}}(?:[-–—|•·]{_GAP}{{1,3}})?"
_COLON = rf" ?:{_BOLD}(?=\s|$)"
_RECIPIENT = r"(?: {1,2}[Tt]o [^:]{1,70})?"
_LINE_END = r"(?=\s*$)"


class _Style(Enum):
    TIMED = auto()  # a time and a colon: "[00:05] Mira: …"
    TIMED_HEADING = auto()  # a time, and the words on the next line: "Mira  0:05"
    COLON = auto()  # "Mira: …"
    HEADING = auto()  # the name alone on its line


_SHAPES = [
    (style, re.compile(_LEAD + shape))
    for style, shape in (
        (_Style.TIMED, rf"{_TIME}\s{{1,4}}From {{1,2}}{_WHO}{_RECIPIENT}{_COLON}"),
        (_Style.TIMED, rf"{_TIME}{_DASH}{_WHO}{_COLON}"),
        (_Style.TIMED, rf"{_TIME}{_DASH}<{_NAME}>"),
        (_Style.TIMED, rf"{_WHO},?{_DASH}(?<![\w:]){_TIME}{_COLON}"),
        (_Style.TIMED, rf"{_WHO}{_COLON}{_GAP}{{1,8}}(?=[*_]{{0,2}}[\[(]){_TIME}(?=\s|$)"),
        (_Style.TIMED, rf"\[{_NAME}{_ROLE}\]{_DASH}{_TIME}:?(?=\s|$)"),
        (_Style.TIMED_HEADING, rf"{_WHO},?{_DASH}(?<![\w:]){_TIME}{_LINE_END}"),
        (_Style.TIMED_HEADING, rf"{_WHO}{_DASH}(?=[*_]{{0,2}}[\[(]){_TIME}(?=\s)"),
        (_Style.TIMED_HEADING, rf"{_TIME}{_DASH}{_WHO}{_LINE_END}"),
        (_Style.COLON, rf"{_WHO}{_COLON}"),
        (_Style.COLON, rf"\[{_NAME}\]{_COLON}"),
        (_Style.HEADING, rf"(?:#{{1,6}} )?{_WHO}{_LINE_END}"),
    )
]
_TIMED_STYLES = (_Style.TIMED, _Style.TIMED_HEADING)
_HAS_CLOCK = re.compile(r"\d:\d")
_TIME_ALONE = re.compile(rf"\s{{0,12}}{_TIME}\s*")
_LEADING_TIME = re.compile(
    rf"\n{_GAP}{{0,12}}((?=[\[(]){_TIME}|{_TIME}(?={_GAP}{{0,12}}(?:[\r\n]|$)))"
)
_TALK = re.compile(
    r"\bI(?![\w/.-])|\w\?(?!\w)|(?i:\b(?:i'm|me|my|thanks|thank you|hi|okay|yeah)\b)"
)
# Weaker signs, which a manual has too.
_ADDRESS = re.compile(r"\b(?:we|us|our|you|your|yes|hello)\b", re.IGNORECASE)
_SENTENCE = re.compile(r"\A[\"'“‘]?[A-Z].*[.!?…][\"'”’]?\Z", re.DOTALL)
_SELF = re.compile(r"\bI\b")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_SENTENCE_ENDS = tuple(".!?…\"'”’)]-—:*")


class Label(NamedTuple):
    """Characters ``start:end`` are a label, time and all, and ``end:turn_end`` are what is said."""

    start: int
    end: int
    name_start: int
    name_end: int
    turn_end: int
    speaker: str


class _Candidate(NamedTuple):
    label: Label
    style: _Style


def find_labels(text: str, *, spoken: bool = False) -> list[Label]:
    """Return the speaker labels of a text, in order.

    With ``spoken`` the text is known to be speech, as subtitles are, and any ``Name:`` counts.
    """
    candidates = list(_candidates(text, spoken))
    if not candidates:
        return []
    by_style = {
        style: _with_turns([c.label for c in candidates if c.style is style], len(text))
        for style in _Style
    }
    if spoken:
        return by_style[_Style.COLON]
    accepted = [
        style for style, labels in by_style.items() if _is_conversation(text, labels, style)
    ]
    if not accepted:
        return []
    # A transcript has one main style. A line in another counts if it names one of the speakers.
    main = max(accepted, key=lambda style: (len(by_style[style]), style in _TIMED_STYLES))
    speakers = {label.speaker for label in by_style[main]}
    labels = [
        label
        for label, style in candidates
        if style in (main, _Style.TIMED)
        or style is not _Style.HEADING
        and label.speaker in speakers
    ]
    return _with_turns(labels, len(text))


def find_times(text: str, start: int, end: int) -> list[Offsets]:
    """Return the time stamps that start a line in a range: alone on it, or in brackets."""
    return [match.span(1) for match in _LEADING_TIME.finditer(text, start, end)]


def _with_turns(labels: Sequence[Label], length: int) -> list[Label]:
    ends = [*(label.start for label in labels[1:]), length]
    return [label._replace(turn_end=end) for label, end in zip(labels, ends, strict=False)]


def _candidates(text: str, spoken: bool) -> Iterator[_Candidate]:
    lines = text.splitlines(keepends=True)
    position = taken = 0
    in_transcript = spoken  # whether a label may follow a line that ends in mid-sentence
    seen: set[str] = set()
    for number, line in enumerate(lines):
        start, position = position, position + len(line)
        if start < taken or not (found := _shape_of(line)):
            continue
        style, match = found
        speaker, end = " ".join(match["name"].split()), start + match.end()
        name = start + match.start("name"), start + match.end("name")
        before = lines[number - 1] if number else ""
        if start - len(before) >= taken and _TIME_ALONE.fullmatch(before):
            start, style = start - len(before), _timed(style)
            if "-->" in before and number > 1 and lines[number - 2].strip().isdigit():
                start -= len(lines[number - 2])  # the number of a cue
        elif style is _Style.HEADING and number + 1 < len(lines):
            after = lines[number + 1]
            if _TIME_ALONE.fullmatch(after) and "-->" not in after:
                end, style = position + len(after.rstrip()), _Style.TIMED_HEADING
        if spoken and style is _Style.TIMED:
            style = _Style.COLON
        opens = not before.strip() or before.rstrip().endswith(_SENTENCE_ENDS)
        placed = opens or style in _TIMED_STYLES or in_transcript or speaker in seen
        if placed and _is_name(speaker, style):
            in_transcript |= style is not _Style.HEADING and not before.strip()
            seen.add(speaker)
            taken = end
            yield _Candidate(Label(start, end, *name, end, speaker), style)


def _timed(style: _Style) -> _Style:
    return _Style.TIMED if style in (_Style.COLON, _Style.TIMED) else _Style.TIMED_HEADING


def _shape_of(line: str) -> tuple[_Style, re.Match[str]] | None:
    head = line[:MAX_LABEL]
    has_colon = ":" in head
    if not has_colon and not 0 < len(head.split()) <= MAX_NAME_WORDS:
        return None
    has_clock = has_colon and _HAS_CLOCK.search(head)
    for style, shape in _SHAPES:
        possible = has_clock if style in _TIMED_STYLES else has_colon or style is _Style.HEADING
        if possible and (match := shape.match(head)):
            return style, match
    return None


def _is_name(name: str, style: _Style) -> bool:
    words = name.split()
    if len(words) > MAX_NAME_WORDS or len(words) == 1 and name.lower() in FIELD_WORDS:
        return False
    if style is _Style.TIMED:  # a contact can be saved under any name
        return True
    if words[0].lower() in FIELD_WORDS or style is _Style.HEADING and name.endswith("."):
        return False
    if len(words) == 1 and style is not _Style.HEADING:  # a user name
        return True
    return words[0][0].isupper() and all(
        not word[0].islower() or word in _PARTICLES for word in words[1:]
    )


def _is_conversation(text: str, labels: Sequence[Label], style: _Style) -> bool:
    """Whether the candidates of one style are the labels of a conversation."""
    if style is _Style.TIMED or len(labels) < 2:
        return style is _Style.TIMED and bool(labels)
    openings = [_opening(text, label) for label in labels]
    names = {label.speaker for label in labels}

    def share(sign: re.Pattern[str]) -> float:
        return len([opening for opening in openings if sign.search(opening)]) / len(openings)

    # In a conversation people speak again, where the headwords of a list each come once.
    recurs = len(names) < len(labels) and len(names) <= max(2, MAX_NEW_NAMES * len(labels))
    starts_text = not text[: labels[0].start].strip()
    talks = share(_TALK) >= MIN_TALK
    if style is _Style.HEADING:
        tight = not any(_BLANK_LINE.search(text, label.end, label.end + 4) for label in labels)
        introduced = starts_text and tight and all(" " in name for name in names)
        return len(names) > 1 and talks and share(_SELF) > 0 and (recurs or introduced)
    if style is _Style.COLON and all(name[0].islower() for name in names):  # or a file of settings
        return talks and recurs
    paragraphs = len(_BLANK_LINE.findall(text, labels[0].start)) + 1
    if talks:
        return recurs or paragraphs <= MAX_TURN_PARAGRAPHS * len(labels)
    if style is _Style.TIMED_HEADING and recurs:
        return True
    # Without signs of talk, the turns must be sentences that follow one another closely.
    shouted = starts_text and all(name.isupper() for name in names)
    return (
        (recurs and len(names) > 1 or shouted or starts_text and share(_ADDRESS) >= MIN_TALK)
        and share(_SENTENCE) > MIN_SENTENCES
        and paragraphs <= MAX_CLOSE_PARAGRAPHS * len(labels)
    )


def _opening(text: str, label: Label) -> str:
    said = text[label.end : min(label.turn_end, label.end + TALK_SAMPLE)]
    return _BLANK_LINE.split(said.strip(), maxsplit=1)[0].strip()
