"""A source that comes in parts: the pages of a document, or the segments of a recording."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..core.spans import Offsets, Turn
from .formats import read_source
from .mapped import LOCKED, MappedText, overwritten
from .plain import read_plain
from .printed import lines_of, runs_on
from .size import MAX_CHARACTERS, too_long
from .tidy import ends_sentence

Part = str | Mapping[str, Any]
BETWEEN_PAGES, BETWEEN_SEGMENTS = "\n\n", "\n"
_TIMES = ("start", "end", "timestamp")


class Parts(NamedTuple):
    """One text, and where each of the parts that it was given in lies."""

    text: str
    ranges: Sequence[Offsets]
    given: Sequence[Part]

    @property
    def are_segments(self) -> bool:
        """Whether the parts are speech, and not pages."""
        return _are_segments(self.given)

    def turns(self) -> list[Turn]:
        """Return the speakers' turns. A sentence may run over several segments of one speaker."""
        turns: list[Turn] = []
        last_speaker = ""
        for part, (start, end) in zip(self.given, self.ranges, strict=True):
            words, speaker = self.text[start:end], _speaker(part)
            if not words.strip():
                continue
            start, end = end - len(words.lstrip()), start + len(words.rstrip())
            if speaker and speaker == last_speaker and self._goes_on(turns[-1].end, start, part):
                turns[-1] = turns[-1]._replace(end=end)
            elif speaker:
                turns.append(Turn(start, end, speaker))
            last_speaker = speaker
        return turns

    def edited(self, changes: Iterable[tuple[int, int, str]]) -> list[Part]:
        """Return the parts as they were given, each with the changes that lie in its text."""
        pending = sorted(changes, reverse=True)
        edited: list[Part] = []
        for part, (start, end) in zip(self.given, self.ranges, strict=True):
            own = []
            while pending and pending[-1][0] < end:
                low, high, new = pending.pop()
                own += [(low - start, high - start, new)] if start <= low and high <= end else []
            text = overwritten(self.text[start:end], own)
            edited.append(text if isinstance(part, str) else {**part, "text": text})
        return edited

    def _goes_on(self, end: int, start: int, part: Part) -> bool:
        """Return whether a sentence continues in the next part.

        A recogniser cuts speech anywhere, while a typed message often ends without a stop.
        """
        return _is_timed(part) or ends_sentence(self.text, end) or self.text[start].islower()


def has_segments(record: Mapping[str, Any]) -> bool:
    """Return whether ``segments`` holds a recogniser's segments, and not the user's own data."""
    segments = record.get("segments")
    return isinstance(segments, list) and any(
        isinstance(segment, Mapping) and "text" in segment for segment in segments
    )


def join_parts(source: Sequence[Part] | Mapping[str, Any], text_field: str = "text") -> Parts:
    """Join a list of parts, or the ``segments`` of a recogniser's result.

    A result's own text is kept if the segments make it up. A ValueError names a bad part.
    """
    whole = source.get(text_field) if isinstance(source, Mapping) else None
    given = source.get("segments") if isinstance(source, Mapping) else source
    if not isinstance(given, list | tuple):
        raise ValueError(
            "A dict is read as a speech recogniser's result, with a list of 'segments'."
        )
    texts = [_text(part, number) for number, part in enumerate(given)]
    between = BETWEEN_SEGMENTS if _are_segments(given) else BETWEEN_PAGES
    if sum(len(text) + len(between) for text in texts) - len(between) > MAX_CHARACTERS:
        raise ValueError(too_long("the text"))
    if isinstance(whole, str) and (ranges := _places(texts, whole)):
        return Parts(whole, ranges, list(given))
    ranges, start = [], 0
    for text in texts:
        ranges.append((start, start + len(text)))
        start += len(text) + len(between)
    return Parts(between.join(texts), ranges, list(given))


def read_parts(parts: Parts, format: str = "text", name_speakers: bool = True) -> MappedText:
    """Return the prose of all the parts, in which no edit can reach from one into the next."""
    turns = parts.turns()
    if format == "text":
        text = read_plain(
            parts.text, turns, name_speakers, pages=parts.ranges, is_speech=parts.are_segments
        )
    elif turns:
        raise ValueError(f"Parts with a 'speaker' are read as plain text, not as {format!r}.")
    else:
        source = _with_sentences_joined(parts) if format in ("markdown", "html") else parts.text
        text = replace(read_source(source, format), source=parts.text)
    cuts = np.array([end for _, end in parts.ranges[:-1]], np.int32)
    at_cut = text.ends.searchsorted(cuts, side="right")
    for place in at_cut[at_cut < len(text.prose)].tolist():
        if text.prose[place].isspace():
            text.flags[place] |= LOCKED
    return text


def _text(part: Any, number: int) -> str:
    text = part.get("text") if isinstance(part, Mapping) else part
    if not isinstance(text, str):
        found = (
            f"its 'text' is {text!r:.40}" if isinstance(part, Mapping) else f"it is {part!r:.40}"
        )
        raise ValueError(f"Part {number} must be a string, or a dict with a 'text'; {found}.")
    return text


def _speaker(part: Part) -> str:
    speaker = None if isinstance(part, str) else part.get("speaker")
    is_missing = speaker is None or speaker != speaker  # a data frame writes NaN
    if isinstance(speaker, int | float) and not is_missing:
        return f"Speaker {speaker:g}"
    return "" if is_missing else str(speaker).strip()


def _is_timed(part: Part) -> bool:
    return not isinstance(part, str) and any(field in part for field in _TIMES)


def _are_segments(parts: Sequence[Part]) -> bool:
    return any(_is_timed(part) or _speaker(part) for part in parts)


def _places(texts: Sequence[str], whole: str) -> list[Offsets]:
    """Return where each text lies in a whole that has nothing else but spaces, or else []."""
    ranges, end = [], 0
    for text in texts:
        start = whole.find(text, end)
        if start < 0 or whole[end:start].strip():
            return []
        end = start + len(text)
        ranges.append((start, end))
    return [] if whole[end:].strip() else ranges


def _with_sentences_joined(parts: Parts) -> str:
    """Return the text with one line end for each blank line that lies inside a sentence."""
    pages = [lines for start, end in parts.ranges if (lines := lines_of(parts.text, start, end))]
    changes = []
    for (*_, last), (first, *_) in pairwise(pages):
        is_words = (last.text[0].isalpha() or last.text[0] == "<") and first.text[0].isalpha()
        if is_words and runs_on(last.text, first.text):
            changes.append((last.end, first.start, "\n".ljust(first.start - last.end)))
    return overwritten(parts.text, changes)
