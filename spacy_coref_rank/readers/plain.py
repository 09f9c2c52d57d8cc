"""Plain text as people save it, with or without speakers who are known already."""

from collections.abc import Sequence
from dataclasses import replace

from ..core.spans import Offsets, Turn
from .code import code_ranges
from .hyphens import broken_words
from .labels import Label, find_labels
from .mapped import LOCKED, MappedText, without_surrogates
from .printed import without_layout
from .tidy import MAX_WORD, ends_sentence, tidy

_MAX_INDENT = 40  # characters


def read_plain(
    source: str,
    speakers: Sequence[Turn] = (),
    name_speakers: bool = True,
    *,
    pages: Sequence[Offsets] | None = None,
    is_speech: bool = False,
) -> MappedText:
    """Return the tidy prose of a plain text, whose ``speakers`` may be known already.

    With ``name_speakers`` each turn opens with ``Name: ``, whatever label it had. Without, the
    prose has the words of the source and no others. Speech has no layout to read through.
    """
    text = MappedText.of(source).without_colours()
    for start, end in code_ranges(source):
        text.flags[start:end] |= LOCKED
    has_layout = name_speakers and not (speakers or is_speech)
    if has_layout:
        text = without_layout(text, pages)
    labels = find_labels(text.prose)
    if has_layout:
        text = text.overwritten(broken_words(text.prose))
    if not speakers:
        return tidy(text, labels, name_speakers=name_speakers)
    known = sorted(
        Turn(start, end, " ".join(without_surrogates(name).split()))
        for start, end, name in speakers
    )
    prose = tidy(text, _labels_of(source, known, labels) if name_speakers else [], run_on=False)
    labelled = {(turn.end, turn.speaker) for turn in prose.turns}
    others = [turn for turn in _in_prose(prose, known) if (turn.end, turn.speaker) not in labelled]
    return replace(prose, turns=sorted([*prose.turns, *others]))


def _labels_of(text: str, turns: Sequence[Turn], written: Sequence[Label]) -> list[Label]:
    """Return a label for each known turn that starts a sentence, empty if none is written."""
    at = {place: label for label in written for place in range(label.start, label.end + 2)}
    labels: list[Label] = []
    for start, end, name in turns:
        label = at.get(start, Label(start, start, start, start, end, name))
        before = text[max(start - _MAX_INDENT, 0) : start].rstrip(" \t")
        opens = start in at or not before or before[-1].isspace() or ends_sentence(text, start)
        free = not labels or labels[-1].turn_end <= label.start
        if opens and free and 0 < len(name) <= MAX_WORD and text[label.end : end].strip():
            labels.append(label._replace(turn_end=end, speaker=name))
    return labels


def _in_prose(text: MappedText, turns: Sequence[Turn]) -> list[Turn]:
    """Return turns over the source as turns over the prose, less what was added at their ends."""
    placed = []
    for turn in turns:
        start, end = text.to_prose(turn.start, turn.end)
        while start < end and _is_filler(text, start):
            start += 1
        while start < end and _is_filler(text, end - 1):
            end -= 1
        if start < end:
            placed.append(Turn(start, end, turn.speaker))
    return placed


def _is_filler(text: MappedText, position: int) -> bool:
    return text.prose[position].isspace() or text.starts[position] == text.ends[position]
