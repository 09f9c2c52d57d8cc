"""Plain text as people save it. The other readers' prose is tidied here too.

A statistical parser changes its mind over a line break or a doubled space, so the prose has one
space between words and one blank line between paragraphs.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..core.spans import Offsets, Turn
from .labels import Label, find_labels
from .mapped import MappedText, ProseBuilder

PARAGRAPH = "\n\n"
# spaCy's tokenizer takes quadratic time in a run without spaces, so long ones get a stand-in.
MAX_REPEAT = 16  # copies of one sign, as in a rule of "="
MAX_WORD = 200  # characters
STAND_IN = "X"

_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_INVISIBLE = r"\ufeff\u200b\u200e\u200f"
_UNTIDY_SPACE = re.compile(rf"[\s{_INVISIBLE}]{{2,}}|[^\S ]|[{_INVISIBLE}]")
_REPEAT = re.compile(rf"([^\w\s]|_)\1{{{MAX_REPEAT},}}")
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_WORD + 1},}}")
_URL = re.compile(r"(?:\b(?:https?|ftp|file)://|\bwww\.|\bmailto:)\S+")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]]{0,3}\s*$")
_LOOK_BACK = 40  # characters that are searched for the end of a sentence


def read_plain(
    source: str, speakers: Sequence[Turn] = (), name_speakers: bool = True
) -> MappedText:
    """Return the tidy prose of a plain text, whose ``speakers`` may be known already.

    With ``name_speakers`` each turn opens with ``Name: ``, whatever label it had. Without, the
    prose has the words of the source and no others.
    """
    text = without_long_runs(MappedText.of(source))
    labels = find_labels(text.prose)
    if not speakers:
        return tidy(text, labels, name_speakers)
    labels = _labels_of(text.prose, _in_prose(text, speakers), labels) if name_speakers else []
    prose = tidy(text, labels, name_speakers)
    # An added label has no place in the source, so only the turns that it opens include it.
    labelled = {(turn.end, turn.speaker) for turn in prose.turns}
    others = [turn for turn in _in_prose(prose, speakers) if turn[1:] not in labelled]
    return replace(prose, turns=sorted([*prose.turns, *others]))


def tidy(text: MappedText, labels: Sequence[Label] = (), name_speakers: bool = True) -> MappedText:
    """Return prose with regular spacing, in which each of the ``labels`` starts a paragraph."""
    builder = ProseBuilder(text)
    turns: list[Turn] = []
    names: list[Offsets] = []
    position = 0
    for label in labels:
        _add_words(builder, position, label.start, PARAGRAPH)
        _separate(builder, PARAGRAPH)
        start = builder.length
        if not name_speakers:
            _add_words(builder, label.start, label.name_start, "")
            _separate(builder, " " if builder.length > start else "")
        name_start = builder.length
        if label.name_start < label.name_end:
            _add_words(builder, label.name_start, label.name_end, "", locked=True)
        else:
            builder.put(label.speaker, label.start, label.start, locked=True)
        names.append((name_start, builder.length))
        if name_speakers:
            builder.insert(":")
        else:
            gap = " " if text.prose[label.name_end : label.name_end + 1].isspace() else ""
            _add_words(builder, label.name_end, label.end, gap)
        _add_words(builder, label.end, label.turn_end, " ")
        turns.append(Turn(start, builder.length, label.speaker))
        position = label.turn_end
    _add_words(builder, position, len(text.prose), PARAGRAPH)
    prose = builder.build()
    for url in _URL.finditer(prose.prose) if _may_have_url(prose.prose) else ():
        prose.locked[url.start() : url.end()] = True
    return replace(prose, turns=turns, labels=names)


def without_long_runs(text: MappedText) -> MappedText:
    """Return prose in which a rule is cut short, and a blob or an endless URL is one word."""
    for pattern in (_REPEAT, _LONG_WORD):
        builder, position = ProseBuilder(text), 0
        for run in pattern.finditer(text.prose):
            builder.copy(position, run.start())
            builder.put(run[1] if pattern is _REPEAT else STAND_IN, *run.span(), locked=True)
            position = run.end()
        if position:
            builder.copy(position, len(text.prose))
            text = builder.build()
    return text


def ends_sentence(text: str, position: int) -> bool:
    """Return whether a sentence's last sign comes just before a position."""
    return bool(_SENTENCE_END.search(text, max(position - _LOOK_BACK, 0), position))


def _in_prose(text: MappedText, turns: Sequence[Turn]) -> list[Turn]:
    """Turns over the source become turns over the prose, without what was added at their ends."""
    placed = []
    for turn in turns:
        start, end = text.to_prose(turn.start, turn.end)
        while start < end and _is_filler(text, start):
            start += 1
        while start < end and _is_filler(text, end - 1):
            end -= 1
        if start < end:
            placed.append(Turn(start, end, " ".join(turn.speaker.split())))
    return sorted(placed)


def _is_filler(text: MappedText, position: int) -> bool:
    return text.prose[position].isspace() or text.starts[position] == text.ends[position]


def _may_have_url(text: str) -> bool:
    return "://" in text or "www." in text or "mailto:" in text


def _separate(builder: ProseBuilder, gap: str) -> None:
    if builder.length:
        builder.insert(gap)


def _add_words(builder: ProseBuilder, start: int, end: int, gap: str, locked: bool = False) -> None:
    """Add a range without the space at its ends, after ``gap`` unless it is blank."""
    text = builder.original.prose
    words = text[start:end]
    end = start + len(words.rstrip())
    start += len(words) - len(words.lstrip())
    for space in (*_UNTIDY_SPACE.finditer(text, start, end), None):
        stop = space.start() if space else end
        if start < stop:
            _separate(builder, gap)
            gap = ""
            builder.copy(start, stop, locked=locked)
        if space and start < stop and space.end() < end:
            if len(_LINE_BREAK.findall(space[0])) > 1:
                builder.put(PARAGRAPH, *space.span())
            elif any(map(str.isspace, space[0])):
                builder.put(" ", *space.span(), locked=locked)
        start = space.end() if space else end


def _labels_of(text: str, turns: Sequence[Turn], written: Sequence[Label]) -> list[Label]:
    """For each known turn that starts a sentence, the label written there or an empty one."""
    at = {place: label for label in written for place in range(label.start, label.end + 2)}
    labels: list[Label] = []
    for start, end, name in turns:
        label = at.get(start, Label(start, start, start, start, end, name))
        before = text[max(start - _LOOK_BACK, 0) : start].rstrip(" \t")
        opens = start in at or not before or before[-1].isspace() or ends_sentence(text, start)
        free = not labels or labels[-1].turn_end <= label.start
        if opens and free and 0 < len(name) <= MAX_WORD and text[label.end : end].strip():
            labels.append(label._replace(turn_end=end, speaker=name))
    return labels
