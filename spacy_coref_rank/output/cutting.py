"""Cutting a source into chunks of whole sentences, for those who have no splitter of their own."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from spacy.tokens import Doc

from ..core.spans import Offsets
from ..readers.mapped import MappedText
from ..readers.tidy import PARAGRAPH, ends_sentence

# The kinds of place to cut at, best first. A heading or a label is followed by one of the last.
_AFTER_PARAGRAPH, _AFTER_SENTENCE, _AFTER_PHRASE = range(3)
_VISIBLE = re.compile(r"\S")
_GAP = re.compile(r"\s+")
_LAST_SPACE = re.compile(r"\s\S*$")


def cut(mapped: MappedText, starts: Mapping[Doc, int], size: int) -> Iterator[Offsets]:
    """Yield ranges of the source of at most ``size`` characters, which hold all but its spaces.

    ``starts`` says where each Doc lies in the prose. A chunk ends with a paragraph if that leaves
    it half full, else with a sentence, else with a word.
    """
    source, places = mapped.source, _places(mapped, starts)
    position = 0
    while visible := _VISIBLE.search(source, position):
        start = visible.start()
        position = _end(source, places, start, size)
        yield start, start + len(source[start:position].rstrip())


def _end(source: str, places: list[list[int]], start: int, size: int) -> int:
    limit = start + size
    if limit >= len(source):
        return len(source)
    for kind, offsets in enumerate(places):
        last = bisect_right(offsets, limit) - 1
        if last >= 0 and offsets[last] > start + (size // 2 if kind == _AFTER_PARAGRAPH else 0):
            return offsets[last]
    space = _LAST_SPACE.search(source[start : limit + 1])
    return start + space.start() if space else limit


def _places(mapped: MappedText, starts: Mapping[Doc, int]) -> list[list[int]]:
    """Return the offsets in the source at which one can cut, in a list for each kind."""
    prose = mapped.prose
    places: list[list[int]] = [[], [], []]
    sentences = {shift + sent.start_char for doc, shift in starts.items() for sent in doc.sents}
    for gap in _GAP.finditer(prose):
        end, start = gap.span()
        is_paragraph = PARAGRAPH in gap[0]  # the parser may run a sentence on past one
        if not (is_paragraph or start in sentences) or end == 0 or start == len(prose):
            continue
        offset = _between(mapped, end, start)
        places[_AFTER_SENTENCE if ends_sentence(prose, end) else _AFTER_PHRASE].append(offset)
        if is_paragraph and ends_sentence(prose, end):
            places[_AFTER_PARAGRAPH].append(offset)
    return places


def _between(mapped: MappedText, end: int, start: int) -> int:
    """Return where to cut between two sentences, so that each keeps its own markup."""
    left, right = int(mapped.ends[end - 1]), int(mapped.starts[start])
    line_end = mapped.source.find("\n", left, right)
    return line_end if line_end >= 0 else left
