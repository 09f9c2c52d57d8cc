"""WebVTT and SRT: the cues' text as running speech, with its speakers."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ..core.spans import Offsets
from . import html
from .label_shapes import MAX_LABEL
from .labels import Label, find_labels
from .mapped import LOCKED, MappedText, ProseBuilder
from .rolling import Cue, Repeats
from .tidy import PARAGRAPH, tidy

ARROW = "-->"
_LINE = re.compile(r"\ufeff?([^\r\n]*)(?:\r\n|\r|\n|$)")
_WEBVTT_BLOCK = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_TAG = re.compile(r"<[/\w][^<>]*>|\{\\[^{}]*\}")  # the second kind places an SRT cue
_VOICE = re.compile(r"<v(?:\.[^\s.>]*)*\s+([^>\s][^>]*)>")
_RUBY = re.compile(r"<(?P<opens>rt)[\s.>]|</(?:rt|ruby)>")  # "rt" holds a word's pronunciation
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d+)(?:[.,:](\d+))?")
_TIMING = re.compile(rf"{_CLOCK.pattern}\s*{ARROW}\s*{_CLOCK.pattern}")
_LINE_REST = re.compile(r"[^\S\n]*\n?")
_NEW_SPEAKER = re.compile(r" *(?:(?:>|&gt;){2,}|[-–](?![-\d])) *")


class _Line(NamedTuple):
    number: int
    start: int
    text: str


def read_vtt(source: str) -> MappedText:
    """Return the speech of a WebVTT file. A ValueError names the line that is no part of a cue."""
    return _speech(MappedText.of(source, partial(html.escape, source)), is_vtt=True)


def read_srt(source: str) -> MappedText:
    """Return the speech of an SRT file. A ValueError names the line that is no part of a cue."""
    return _speech(MappedText.of(source, _unless_markup), is_vtt=False)


def _unless_markup(text: str, start: int, end: int) -> str | None:
    """Return a replacement, or None if it would be read as markup.

    SRT has no escapes, and a number alone on a line would start a cue.
    """
    return None if _TAG.search(text) or ARROW in text or text.isdigit() else text


class _Transcript:
    """Collects the cues' lines, with the voices' names among the words."""

    def __init__(self, text: MappedText, is_vtt: bool) -> None:
        self.source, self.builder = text.source, ProseBuilder(text)
        self.cues: list[Cue] = []
        self.voices: list[Offsets] = []
        self.changes: list[int] = []  # where a dash says that someone else speaks
        self._add = html.add_with_references if is_vtt else ProseBuilder.copy

    def add_cue(self, timing: _Line, lines: list[_Line]) -> None:
        start = self.builder.length
        for line in lines:
            self._add_line(line)
        begins, ends = map(_seconds, timing.text.split(ARROW)[:2])
        self.cues.append(Cue(begins, ends, start, self.builder.length))

    def _add_line(self, line: _Line) -> None:
        builder, position, end = self.builder, line.start, line.start + len(line.text)
        has_words = in_ruby_text = False
        for tag in (*_TAG.finditer(self.source, position, end), None):
            stop = tag.start() if tag else end
            if not has_words and (dash := _NEW_SPEAKER.match(self.source, position, stop)):
                builder.insert(PARAGRAPH)
                self.changes.append(builder.length)
                position = dash.end()
            has_words = has_words or bool(self.source[position:stop].strip())
            if not in_ruby_text:
                self._add(builder, position, stop)
            if tag and (ruby := _RUBY.match(tag[0])):
                in_ruby_text = bool(ruby["opens"])
            elif tag and (voice := _VOICE.match(tag[0][:MAX_LABEL])):
                start = builder.length
                self._add(builder, stop + voice.start(1), stop + voice.end(1), LOCKED)
                self.voices.append((start, builder.length))
            position = tag.end() if tag else end
        builder.insert("\n")


def _seconds(time: str) -> float:
    clock = _CLOCK.search(time[:MAX_LABEL])
    hours, minutes, seconds, fraction = clock.groups("0") if clock else "0000"
    return (int(hours) * 60 + int(minutes)) * 60 + float(f"{seconds}.{fraction}")


def _speech(text: MappedText, is_vtt: bool) -> MappedText:
    transcript = _Transcript(text.without_colours(), is_vtt)
    for timing, cue_lines in _cues(text.source, is_vtt):
        transcript.add_cue(timing, cue_lines)
    lines = transcript.builder.build()
    repeats = Repeats(lines, transcript.cues, transcript.voices)
    if repeats.ranges:
        lines = replace(lines, prose=_without(lines.prose, repeats.ranges), repeats=repeats)
    voices = [voice for voice in transcript.voices if not repeats.covers(voice[0])]
    changes = [change for change in transcript.changes if not repeats.covers(change)]
    return tidy(lines, _labels(lines.prose, voices, changes), run_on=True)


def _without(prose: str, repeated: list[Offsets]) -> str:
    """Join the lines around each range, which becomes as many blanks."""
    parts, position = [], 0
    for start, end in repeated:
        end = _LINE_REST.match(prose, end).end()  # type: ignore[union-attr]
        parts += [prose[position:start], " " * (end - start)]
        position = end
    return "".join([*parts, prose[position:]])


def _labels(prose: str, voices: list[Offsets], changes: list[int]) -> list[Label]:
    """Find the speakers' labels in the cues.

    A turn runs to the next voice, ``Name:`` or change of speaker.
    """
    labels: dict[int, Label | None] = dict.fromkeys(changes)
    labels.update((label.start, label) for label in find_labels(prose, spoken=True))
    for start, end in voices:
        name = " ".join(prose[start:end].split())
        labels[start] = Label(start, end, start, end, end, name) if name else None
    return [
        label._replace(turn_end=end)
        for start, end in pairwise([*sorted(labels), len(prose)])
        if (label := labels[start]) and label.end <= end
    ]


def _cues(source: str, is_vtt: bool) -> list[tuple[_Line, list[_Line]]]:
    """Return each cue's times and text.

    Blank lines and cue numbers may be missing, as players allow.
    """
    cues: list[tuple[_Line, list[_Line]]] = []
    lines = [_Line(n, m.start(1), m[1]) for n, m in enumerate(_LINE.finditer(source), 1)]
    timings = [ARROW in line.text and _is_timing(line, is_vtt) for line in lines]
    in_cue = in_other_block = False
    starts_block = True
    for line, is_timing, precedes_timing in zip(lines, timings, [*timings[1:], False], strict=True):
        text = line.text.strip()
        if is_timing:
            in_cue, in_other_block = True, False
            cues.append((line, []))
        elif not text:
            in_other_block = False
            in_cue = in_cue and not (is_vtt and not line.text)  # in SRT it may be part of the cue
        elif precedes_timing and (starts_block or text.isdigit()):
            pass  # the cue's identifier
        elif is_vtt and starts_block and _WEBVTT_BLOCK.match(text):
            in_cue, in_other_block = False, True
        elif in_cue:
            cues[-1][1].append(line)
        elif not in_other_block:
            raise _refusal(line, "is outside any cue; a cue starts with its times", is_vtt)
        starts_block = not text
    return cues


def _is_timing(line: _Line, is_vtt: bool) -> bool:
    """Return whether a line gives a cue's times.

    An arrow in words is text. After a digit it must be a cue's times.
    """
    head = line.text.strip()[:MAX_LABEL]
    if _TIMING.match(head):
        return True
    if head[0].isdigit() and ":" in head.partition(ARROW)[0]:
        raise _refusal(line, "has no readable times", is_vtt)
    return False


def _refusal(line: _Line, cause: str, is_vtt: bool) -> ValueError:
    times = "00:01:02.500 --> 00:01:04.000" if is_vtt else "00:01:02,500 --> 00:01:04,000"
    return ValueError(f"line {line.number}: {line.text[:MAX_LABEL]!r} {cause}, as in {times}.")
