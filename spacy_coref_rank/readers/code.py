"""Code as people set it off in any kind of text: in a fence, in backticks or after a prompt."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.spans import Offsets

LINE = re.compile(r"(?P<text>[^\r\n]*)(?:\r\n|\r|\n|\Z)")
# A row of tildes alone may as well part two scenes, and backticks may open ``a quotation''.
_OPENING = re.compile(
    r"[\ufeff \t>*+.\d-]{0,40}"
    r"(?:(?P<ticks>`{3,})(?:[^`']*|[^`={]*[={][^`]*)|(?P<tildes>~{3,})\{?\w+\}?)"
)
# An apostrophe before a space ends what old books and manuals `quote' in this way.
_INLINE = re.compile(r"(?<![\w`])(`{1,3})(?!`)(?:(?!'[\s.,;])[^`\r\n]){1,400}\1(?!`)")
_PROMPT = re.compile(r"(?<![^\r\n])[ \t]{0,40}>>> [^\r\n]*(?:\r?\n[ \t]{0,40}\.\.\. [^\r\n]*)*")


class Fence(NamedTuple):
    """A block of code, with its two fence lines."""

    start: int
    end: int
    follows_tag: bool  # its paragraph opens with a tag, so CommonMark takes it for HTML


def fences(text: str) -> Iterator[Fence]:
    """Yield the fenced blocks. One that is never closed takes the rest."""
    if "```" not in text and "~~~" not in text:
        return
    mark, start, paragraph = "", 0, ""
    for line in LINE.finditer(text):
        words = line["text"].strip()
        if mark:
            if words.endswith(mark) and not words.strip(mark[0] + "> \t"):
                yield Fence(start, line.end("text"), paragraph.startswith("<"))
                mark = ""
        elif opening := _OPENING.fullmatch(words):
            mark, start = opening["ticks"] or opening["tildes"], line.start()
        else:
            paragraph = words and (paragraph or words)
    if mark:
        yield Fence(start, len(text), paragraph.startswith("<"))


def code_ranges(text: str) -> Iterator[Offsets]:
    """Yield the ranges of all three kinds. They may overlap."""
    yield from (fence[:2] for fence in fences(text))
    for sign, pattern in (("`", _INLINE), (">>> ", _PROMPT)):
        if sign in text:
            yield from (match.span() for match in pattern.finditer(text))
