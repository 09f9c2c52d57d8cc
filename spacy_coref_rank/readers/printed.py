"""Text that was laid out in lines and pages, as it is extracted from a PDF.

The prose keeps its length here. What is not to be read becomes blanks, which ``tidy`` leaves out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..core.spans import Offsets
from .furniture import Line, split_at_page_numbers, without_furniture
from .mapped import LOCKED, MappedText, Overwrite
from .tidy import NEW_PARAGRAPH, ends_sentence

MIN_WIDTH, MAX_WIDTH = 25, 200  # characters of a full line, if a page's lines are wrapped
FULL = 0.8  # the share of that width which a line and the next word fill, in any typeface
MAX_HEADING_WORDS = 8
MAX_SMALL_WORD = 3  # letters of a word that has no capital in a heading

_LINE = re.compile(r"[^\s\ufeff](?:[^\r\n\f]*\S)?")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r[^\S\r\n]*\r")


def without_layout(text: MappedText, pages: Sequence[Offsets] | None = None) -> MappedText:
    """Return a text without its pages' furniture, and with its paragraphs as they were written.

    Without ``pages``, form feeds or page numbers tell where they are, if there are any.
    """
    changes = []
    for start, end, blank in _page_gaps(text.prose, pages):
        changes.append((start, end, blank.rjust(end - start)))
        if text.prose[start:end].strip():
            text.flags[start:end] |= LOCKED
    return text.overwritten(changes)


def runs_on(last: str, first: str) -> bool:
    """Return whether a page's last line goes on in the next page's first."""
    if ends_sentence(last, len(last)):
        return first[:1].islower()
    words = last.split()
    capitalised = [words[0], *(word for word in words if len(word) > MAX_SMALL_WORD), words[-1]]
    is_heading = len(words) <= MAX_HEADING_WORDS and not any(map(str.islower, capitalised))
    return first[:1].islower() or last.endswith((",", "-", "\xad")) or not is_heading


def lines_of(text: str, start: int, end: int) -> list[Line]:
    """Return the lines of a range that are not blank."""
    return [Line(*line.span(), line[0]) for line in _LINE.finditer(text, start, end)]


def _pages(text: str, given: Sequence[Offsets] | None) -> list[Sequence[Line]]:
    ranges = [(0, len(text))] if given is None else given
    pages: list[Sequence[Line]] = []
    for start, end in ranges:
        for page in text[start:end].rstrip().split("\f"):
            pages.append(lines_of(text, start, start + len(page)))
            start += len(page) + 1
    return split_at_page_numbers(pages[0]) if len(pages) == 1 else pages


def _page_gaps(text: str, given: Sequence[Offsets] | None) -> Iterator[Overwrite]:
    """Yield the ranges before, between and after the pages' lines, each with its kind of break."""
    pages = _pages(text, given)
    if len(pages) < 2 and given is None and "\f" not in text:
        return
    last, last_width = None, 0
    for body in filter(None, without_furniture(pages)):
        width = _width(body)
        if last is None:
            yield from [(0, body[0].start, "\n")] if body[0].start else []
        else:
            is_full = last_width and _is_full(last, body[0], last_width)
            goes_on = is_full or runs_on(last.text, body[0].text)
            yield last.end, body[0].start, "\n" if goes_on else NEW_PARAGRAPH
        yield from _line_gaps(text, body, width) if width else ()
        last, last_width = body[-1], width
    if last and last.end < len(text):
        yield last.end, len(text), "\n"


def _width(lines: Sequence[Line]) -> int:
    """Return the length of a page's full lines, or 0 if its lines are not wrapped."""
    width = sorted(len(line.text) for line in lines)[len(lines) * 3 // 4]
    is_wrapped = any(line.text[0].islower() for line in lines[1:])
    return width if is_wrapped and MIN_WIDTH <= width <= MAX_WIDTH else 0


def _is_full(line: Line, following: Line, width: int) -> bool:
    return len(line.text) + 1 + len(following.text.split(maxsplit=1)[0]) >= FULL * width


def _line_gaps(text: str, lines: Sequence[Line], width: int) -> Iterator[Overwrite]:
    """Find the breaks between the lines of a page that need mending.

    One extractor marks no paragraph, and another leaves blank lines inside sentences.
    """
    opens = True  # whether the line starts a sentence
    for line, following in pairwise(lines):
        is_ended, is_full = ends_sentence(text, line.end), _is_full(line, following, width)
        goes_on = following.text[0].islower()
        if _BLANK_LINE.search(text, line.end, following.start):
            breaks = is_ended or not (goes_on or is_full and not opens)
            if not breaks:
                yield line.end, following.start, "\n"
        elif breaks := not (is_full or goes_on) and (is_ended or opens):
            yield line.end, following.start, NEW_PARAGRAPH
        opens = breaks or is_ended
