"""Speaker labels, known by a shape that recurs at the start of lines.

A glossary, a form and a manual have such lines too, so each shape must show that it belongs to a
conversation. The less a shape sets a name apart, the more it has to show.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import mean, median
from typing import NamedTuple

from .label_shapes import Mark, heads
from .stamps import find_notices, is_exact, is_stamp

MAX_NEW_NAMES = 2 / 3  # the share of labels that may bring a new name, if names are to recur
MAX_TURN_PARAGRAPHS = 10  # for each label, unless names recur
MAX_TURN = 1500  # characters for each label, likewise
SHORT_TURN = 300  # characters
MANY_TURNS = 5  # for each name; so many need only some talk
MAX_TITLE_WORDS = 8
MAX_SMALL_WORD = 3  # letters of a word that no title ends in
MAX_FAINT_PARAGRAPHS = 3  # for each label of a shape that prose has too
MAX_CLOSE_PARAGRAPHS = 1.5  # for each label, without signs of talk
MIN_SENTENCES = 0.5  # the share of turns that must be whole sentences, without signs of talk
TALK_SAMPLE = 1000  # characters of a turn's first paragraph that are searched for signs of talk
MIN_TALK = 0.25  # the share of turns that must show such signs
MIN_TALK_IF_LONG = 0.06

_TALK = re.compile(
    r"\bI(?![\w/.)-])|\w ?\?(?!\w)|(?i:\b(?:i'm|me|my|thanks|thank you|hi|okay|yeah)\b)"
)
# Weaker signs, which a manual has too.
_ADDRESS = re.compile(r"\b(?:we|us|our|you|your|yes|hello)\b", re.IGNORECASE)
_SENTENCE = re.compile(r"\A[\"'“‘]?[A-Z].*[.!?…][\"'”’]?\Z", re.DOTALL)
_SELF = re.compile(r"\bI\b(?!\))")
_POSSESSIVE = re.compile(r"\w['’]s\b")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r")
_BLANK_LINES = re.compile(rf"(?:{_BLANK_LINE.pattern})\s*")
_LAST_LINE = re.compile(r"[.!?…][\"'”’)\]]*[ \t]*[\r\n]")
_SENTENCE_ENDS = tuple(".!?…\"'”’)]-—:*")


class Label(NamedTuple):
    """Characters ``start:end`` are a label, time and all, and ``end:turn_end`` are what is said."""

    start: int
    end: int
    name_start: int
    name_end: int
    turn_end: int
    speaker: str


class _Line(NamedTuple):
    start: int
    text: str
    follows_blank: bool


_NO_LINE = _Line(0, "", follows_blank=False)


class _Shape(NamedTuple):
    mark: Mark
    is_timed: bool


class _Candidate(NamedTuple):
    label: Label
    shape: _Shape
    firm_end: int
    is_sure: bool  # a program's stamp, a name and a colon or brackets need no other line


def find_labels(text: str, *, spoken: bool = False) -> list[Label]:
    """Return the speaker labels of a text, in order.

    With ``spoken`` the text is known to be speech, as subtitles are, and any ``Name:`` counts.
    """
    candidates = list(_candidates(text, spoken))
    by_shape = defaultdict(list)
    for candidate in candidates:
        by_shape[candidate.shape].append(candidate)
    accepted = [
        shape
        for shape, found in by_shape.items()
        if (spoken and shape.mark is Mark.COLON)
        or (not spoken or shape.mark is not Mark.LINE_END)
        and _is_conversation(text, found)
    ]
    if not accepted:
        return []
    # A transcript has one main shape. A line in another counts if it names one of the speakers.
    main = max(accepted, key=lambda s: (len(by_shape[s]), s.is_timed, -s.mark.value))
    speakers = {candidate.label.speaker for candidate in by_shape[main]}
    chosen = {
        c.label.start: c
        for c in reversed(candidates)
        if c.is_sure
        or (spoken and c.shape.mark is Mark.COLON)
        or (c.shape.is_timed or c.shape.mark is Mark.COLON)
        and c.label.speaker in speakers
    }
    chosen.update((c.label.start, c) for c in by_shape[main])
    in_order: list[_Candidate] = []
    counts = Counter(candidate.label.speaker for candidate in chosen.values())
    for start, candidate in sorted(chosen.items()):
        if in_order and _is_an_answer(text, in_order[-1], candidate, counts):
            continue
        if not in_order or in_order[-1].label.end <= start:
            in_order.append(candidate)
    labels = _with_turns(_namesakes_apart(text, in_order), len(text))
    if main.is_timed:
        return [_up_to_a_notice(text, label) for label in labels]
    return labels if spoken else _without_narration(text, labels)


def _is_an_answer(text: str, last: _Candidate, new: _Candidate, counts: Counter[str]) -> bool:
    """Return whether a line such as "Sure", right under a name, is what that speaker says."""
    return (
        new.shape == _Shape(Mark.LINE_END, is_timed=False)
        and counts[new.label.speaker] < counts[last.label.speaker]
        and not text[last.label.end : new.label.start].strip()
    )


def _with_turns(labels: Sequence[Label], length: int) -> list[Label]:
    ends = [*(label.start for label in labels[1:]), length]
    return [label._replace(turn_end=end) for label, end in zip(labels, ends, strict=False)]


def _namesakes_apart(text: str, candidates: Sequence[_Candidate]) -> list[Label]:
    """Return the candidates' labels, with a firm where it tells speakers apart.

    Two speakers, such as "Sales - Ann" and "Sales - Ben", may need their whole labels.
    """
    firms = defaultdict(set)
    for label, _, firm_end, _ in candidates:
        if firm_end > label.name_end:
            firms[label.speaker].add(text[label.name_end : firm_end])
    return [
        label._replace(name_end=end, speaker=" ".join(text[label.name_start : end].split()))
        if len(firms[label.speaker]) > 1
        else label
        for label, _, end, _ in candidates
    ]


def _up_to_a_notice(text: str, label: Label) -> Label:
    """Return the label with its turn cut at a chat program's notice.

    A day and a time before the words of a line open a new message, if the label has them too.
    """
    if find_notices(text, label.start, label.end):
        for notice in find_notices(text, label.end, label.turn_end):
            return label._replace(turn_end=notice.start)
    return label


def _without_narration(text: str, labels: list[Label]) -> list[Label]:
    """Return the labels with their long turns cut short.

    In a book that quotes short exchanges, the pages after each are not the last speaker's.
    """
    lengths = [label.turn_end - label.end for label in labels]
    if mean(lengths) <= MAX_TURN or median(lengths) > SHORT_TURN:
        return labels
    counts, kept = Counter(label.speaker for label in labels), []
    for label, length in zip(labels, lengths, strict=True):
        if length <= MAX_TURN:
            kept.append(label)
        elif counts[label.speaker] > 1:  # else it is a heading
            end = _LAST_LINE.search(text, label.end, label.turn_end)
            kept.append(label._replace(turn_end=end.end()) if end else label)
    return kept


def _lines(text: str) -> list[_Line]:
    """Return the lines that are not blank."""
    lines, position, follows_blank = [], 0, True
    for line in text.splitlines(keepends=True):
        if line.strip():
            lines.append(_Line(position, line, follows_blank))
        position, follows_blank = position + len(line), not line.strip()
    return lines


def _is_own_stamp(line: str) -> bool:
    """Return whether the line under a name is its time, and not the next cue's."""
    return is_stamp(line) and "-->" not in line


def _runs_on(line: _Line) -> bool:
    """Return whether a line continues the sentence of the line before it."""
    return not line.follows_blank and line.text.lstrip()[:1].islower()


def _is_title(line: _Line) -> bool:
    words = line.text.split()
    is_short = line.follows_blank and 0 < len(words) <= MAX_TITLE_WORDS
    return is_short and (len(words[-1]) > MAX_SMALL_WORD or not words[-1].islower())


def _candidates(text: str, spoken: bool) -> Iterator[_Candidate]:
    lines = [_NO_LINE, _NO_LINE, *_lines(text), _NO_LINE]
    taken = 0
    in_transcript = spoken  # whether a label may follow a line that ends in mid-sentence
    follows_label = False
    seen: set[str] = set()
    for number in range(2, len(lines) - 1):
        earlier, before, (at, line, follows_blank), after = lines[number - 2 : number + 2]
        free, opens, follows_label = taken, follows_label or follows_blank, False
        for mark, stamp, (low, high), firm_end, end in heads(line) if at >= taken else ():
            speaker, start, end = " ".join(line[low:high].split()), at, at + end
            if not stamp and before.start >= free and is_stamp(before.text):
                start, stamp = before.start, before.text
                if "-->" in stamp and earlier.text.strip("\ufeff \t\r\n").isdigit():
                    start = earlier.start  # the number of a cue
            elif not stamp and mark is Mark.LINE_END and _is_own_stamp(after.text):
                end, stamp = after.start + len(after.text.rstrip()), after.text
            elif not stamp and mark is Mark.LINE_END and firm_end > high and _runs_on(after):
                continue  # "Ida Crane, the harbour master, can be reached" is a wrapped sentence
            opens = opens or before.text.rstrip().endswith(_SENTENCE_ENDS)
            opens = (
                opens or _is_title(before) and (mark is not Mark.LINE_END or earlier is _NO_LINE)
            )
            if not (opens or stamp or in_transcript or speaker in seen):
                continue
            in_transcript |= (mark is Mark.COLON or bool(stamp)) and follows_blank
            follows_label |= mark is not Mark.LINE_END
            seen.add(speaker)
            taken = max(taken, end)
            is_sure = mark is Mark.COLON and bool(stamp) and is_exact(stamp)
            is_sure |= mark is Mark.BRACKETS and bool(stamp) and line[low - 1] == "<"
            label = Label(start, end, at + low, at + high, end, speaker)
            yield _Candidate(label, _Shape(mark, bool(stamp)), at + firm_end, is_sure)


def _is_conversation(text: str, candidates: Sequence[_Candidate]) -> bool:
    """Return whether the candidates of one shape are the labels of a conversation."""
    if any(candidate.is_sure for candidate in candidates):
        return True
    if len(candidates) < 2:
        return False
    mark, is_timed = candidates[0].shape
    labels = _with_turns(_namesakes_apart(text, candidates), len(text))
    openings = [_opening(text, label) for label in labels]
    names = {label.speaker for label in labels}

    def share(sign: re.Pattern[str]) -> float:
        return len([opening for opening in openings if sign.search(opening)]) / len(openings)

    # In a conversation people speak again, where the headwords of a list each come once.
    recurs = len(names) < len(labels) and len(names) <= max(2, MAX_NEW_NAMES * len(labels))
    starts_text = not text[: labels[0].start].strip("\ufeff \t\r\n")
    is_long = len(names) > 1 and len(labels) >= MANY_TURNS * len(names)
    is_settings = not is_timed and all(name[0].islower() for name in names)  # or of user names
    talks = share(_TALK) >= (MIN_TALK_IF_LONG if is_long and not is_settings else MIN_TALK)
    paragraphs = len(_BLANK_LINES.findall(text, labels[0].start)) + 1
    is_dense = len(text) - labels[0].start <= MAX_TURN * len(labels)
    if mark is Mark.LINE_END and not is_timed:
        tight = not any(_BLANK_LINE.search(text, label.end, label.end + 4) for label in labels)
        introduced = starts_text and tight and is_dense and all(" " in name for name in names)
        introduced &= all(c.firm_end == c.label.name_end for c in candidates)
        # A title is often given twice running, but it does not come back after the next.
        recurs &= len(list(groupby(label.speaker for label in labels))) > len(names)
        is_titles = all(text.startswith("#", label.start) for label in labels) and not recurs
        is_talk = len(names) > 1 and talks and share(_SELF) > 0 and not is_titles
        return is_talk and (recurs and (is_dense or share(_SELF) > 1 / 2) or introduced)
    if mark not in (Mark.COLON, Mark.LINE_END):
        is_close = len(names) > 1 and paragraphs <= MAX_FAINT_PARAGRAPHS * len(labels)
        is_plain = starts_text and share(_SELF) == 1 and (is_timed or mark is Mark.BRACKETS)
        is_talk = talks and (is_timed or share(_SELF) > 0)
        is_log = is_timed and mark is Mark.BRACKETS and share(_SENTENCE) > MIN_SENTENCES
        return is_close and (recurs and (is_talk or is_log) or is_plain)
    if is_settings:
        return talks and (recurs or starts_text and share(_SELF) == 1)
    if talks:
        # Long sections under "Ida Crane's View:" have headings, and no speakers.
        is_opening = starts_text and not any(map(_POSSESSIVE.search, names))
        is_close = paragraphs <= MAX_TURN_PARAGRAPHS * len(labels) and (is_dense or is_opening)
        return is_close or recurs and (len(names) > 1 or is_timed or starts_text)
    if is_timed and recurs:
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
