"""Ranges of a text as well-formed HTML, in blocks that a browser lays out only when they show."""

import heapq
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

BLOCK = 4000  # characters, at least
MAX_LEVELS = 3  # of nesting that widen a box
CHARACTERS_A_LINE = 70  # for the height of a block that has not been laid out yet

# Where to end a block, best first: after a blank line, after a line, after a sentence, anywhere.
_CUTS = [re.compile(cut) for cut in (r"\n[^\S\n]*\n", r"\n", r"[.!?]\s", r"\s")]


class Element(NamedTuple):
    """The characters that one ``<span>`` holds."""

    start: int
    end: int
    attributes: str
    style: str
    is_box: bool = True  # whether it has a border, which those around it must make room for
    is_rest: bool = False  # whether it is the second part of one that was cut


@dataclass
class _Open:
    element: Element
    tag_at: int  # in the list of parts
    levels: int = 0  # of boxes inside it


def in_blocks(text: str, elements: Sequence[Element]) -> str:
    """Return the escaped text with its elements. One that crosses another is drawn in two parts."""
    pending = [_entry(element) for element in elements if element.start < element.end]
    heapq.heapify(pending)
    ends = list(_block_ends(text))
    if len(ends) == 1:
        return _nested(text, 0, len(text), pending)
    blocks = []
    for start, end in zip([0, *ends], ends, strict=False):
        lines = (end - start) // CHARACTERS_A_LINE + text.count("\n", start, end) // 2
        inside = _nested(text, start, end, pending)
        blocks.append(f'<div class="block" style="--lines:{lines}">{inside}</div>')
    return "".join(blocks)


def _entry(element: Element) -> tuple[int, int, bool, Element]:
    return element.start, -element.end, element.is_box, element


def _block_ends(text: str) -> Iterator[int]:
    end = 0
    while len(text) - end > 2 * BLOCK:
        cuts = (cut.search(text, end + BLOCK, end + 2 * BLOCK) for cut in _CUTS)
        end = next((cut.end() for cut in cuts if cut), end + 2 * BLOCK)
        yield end
    yield len(text)


def _nested(text: str, position: int, end: int, pending: list) -> str:
    """Write the text up to ``end``, and take the elements that start there off the heap."""
    parts: list[str] = []
    stack: list[_Open] = []
    while stack or (pending and pending[0][0] < end):
        if stack and (not pending or stack[-1].element.end <= pending[0][0]):
            closed = stack.pop()
            parts += [escape(text[position : closed.element.end]), "</span>"]
            parts[closed.tag_at], position = _opening(closed), closed.element.end
            if stack:
                levels = closed.levels + 1 if closed.element.is_box else closed.levels
                stack[-1].levels = max(stack[-1].levels, levels)
            continue
        element = heapq.heappop(pending)[-1]
        if element.end > (limit := stack[-1].element.end if stack else end):
            heapq.heappush(pending, _entry(element._replace(start=limit, is_rest=True)))
            element = element._replace(end=limit)
        parts += [escape(text[position : element.start]), ""]
        stack.append(_Open(element, len(parts) - 1))
        position = element.start
    return "".join(parts) + escape(text[position:end])


def _opening(opened: _Open) -> str:
    element, style = opened.element, opened.element.style
    if element.is_box and opened.levels:
        style += f";--levels:{min(opened.levels, MAX_LEVELS)}"
    return f'<span {element.attributes}{" data-rest" if element.is_rest else ""} style="{style}">'
