"""Markdown: CommonMark with GitHub's tables, footnotes, task lists and maths, and front matter.

MDX, Quarto, R Markdown and the templates of site generators are read as Markdown, less their code.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyromark

from ..core.spans import Offsets
from . import html
from .code import code_ranges, fences
from .mapped import CODE, LOCKED, MappedText
from .tidy import tidy_with_labels

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
# The parser's own option would also take two rules in mid-document for front matter.
_FRONT_MATTER = re.compile(
    r"\ufeff?(?:\s{0,99}(---|\+\+\+)[ \t]*\r?\n"
    r"(?=(?:#[^\n]*\n|\r?\n){0,20}[^\n]*[:=])"  # its first line, comments aside, sets a field
    r".*?\n(?:\1|\.\.\.)[ \t\r]*$)?",
    re.DOTALL | re.MULTILINE,
)
_LONE_RETURN = re.compile(r"\r(?!\n)")
# A paragraph of JavaScript in MDX, and a block of code between a template's tags.
_SCRIPT = re.compile(
    r"^(?:import (?:[\"'{]|[^\n]{1,400} from [\"'])"
    r"|export (?:[{*]|(?:const|default|function|let|var|class|async) ))"
    r"(?:[^\n]+\n?(?!\r\n))*"
    r"|\{(?:%-?|\{[<%]) ?highlight\b(?s:.*?)(?:(?:end|/ ?)highlight[^\n]*|\Z)",
    re.MULTILINE,
)
_BRACE = re.compile(r"\\.|[{}]")
MAX_EXPRESSION = 5000  # characters between two braces
_CONTINUATION_BYTE, _TOP_TWO_BITS = 0b1000_0000, 0b1100_0000  # of UTF-8

_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link", "Image"})
_NOT_PROSE = frozenset({"CodeBlock", "Image"})
# The text of these links is their address, or the key under which it is defined.
_LINK_FLAGS = {"Autolink": CODE, "Email": CODE, "Shortcut": LOCKED, "Collapsed": LOCKED}
_CODE_MARKS = {"Code": "`", "InlineMath": "$", "DisplayMath": "$"}

_SPECIAL = re.compile(
    r"[\\`*\[\]{}<|~$]"
    r"|(?<![^\W_])_|_(?![^\W_])"  # inside a word it means nothing
    r"|&(?=#?\w*(?:;|$))"
    r"|^[-+=>#]|(?<= )#|!$"
)
_LIST_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")
_EMPHASIS_MARKS = "*_~"
MAX_PREFIX = 40  # characters beside an edit that are searched for marks


class _Event(NamedTuple):
    kind: str
    value: Any
    start: int  # characters of the source
    end: int


def read_markdown(source: str) -> MappedText:
    """Return the prose of a Markdown document."""
    reader = _Reader(source)
    for event in _events(reader.prose):
        reader.take(event)
    return tidy_with_labels(reader.page.builder.build())


def _blanked(text: str, ranges: Sequence[Offsets]) -> str:
    """Return the text with empty lines in place of the ranges, which may overlap."""
    parts, position = [], 0
    for start, end in sorted(ranges):
        if end > position:
            parts += [text[position:start], "\n" * (end - max(start, position))]
            position = end
    return "".join([*parts, text[position:]])


def _expressions(text: str) -> Iterator[Offsets]:
    """Yield the ranges in braces outside code: MDX's expressions, attributes and template tags."""
    opened = []
    for brace in _BRACE.finditer(_blanked(text, list(code_ranges(text))) if "{" in text else ""):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened and brace.end() - (start := opened.pop()) <= MAX_EXPRESSION:
            yield start, brace.end()


def _without_stray_code(text: str) -> str:
    """Blank the code that CommonMark would take for a paragraph or for HTML."""
    fenced = list(fences(text))
    outside = _blanked(text, [fence[:2] for fence in fenced])
    scripts = [script.span() for script in _SCRIPT.finditer(outside)]
    return _blanked(text, [*scripts, *(fence[:2] for fence in fenced if fence.follows_tag)])


def _events(prose: str) -> Iterator[_Event]:
    text = _without_stray_code(_LONE_RETURN.sub("\n", prose))
    front_matter = _FRONT_MATTER.match(text)
    skipped = front_matter.end() if front_matter else 0
    body = text[skipped:]
    events = list(pyromark.events_with_range(body, options=_OPTIONS))
    places = np.array([(at["start"], at["end"]) for _, at in events], np.int64)
    if not body.isascii():  # the parser counts bytes
        data = np.frombuffer(body.encode(), np.uint8)
        places -= np.flatnonzero(data & _TOP_TWO_BITS == _CONTINUATION_BYTE).searchsorted(places)
    for (event, _), (start, end) in zip(events, (places + skipped).tolist(), strict=True):
        yield _Event(*_named(event), start, end)


def _named(variant: Any) -> tuple[str, Any]:
    """Return the name and the details of one of the parser's events or tags.

    The parser gives an event or a tag as its name, or as a dict from its name to its details.
    """
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


class _Reader:
    def __init__(self, source: str) -> None:
        self._html_blocks: list[Offsets] = []
        text = MappedText.of(source, partial(_escape, source, self._html_blocks))
        for start, end in _expressions(source):
            text.flags[start:end] |= CODE
        self.prose, self.page = text.prose, html.Page(text)
        self._html_lines: list[Offsets] = []
        self._skipping = 0  # how many code blocks and images are open
        self._link_flags = self._block_flags = 0
        self._depth_at_block = 0  # of the page's elements

    def take(self, event: _Event) -> None:
        kind, value, start, end = event
        flags = self._link_flags | self._block_flags
        if kind in ("Start", "End"):
            self._take_tag(*_named(value), opens=kind == "Start")
        elif self._skipping:
            pass
        elif kind == "Text" and self.prose[start:end] == value:
            self.page.add_text(start, end, flags)
        elif kind == "Text":
            self.page.add_shown(value.replace("\n", " "), start, end, flags)
        elif kind in _CODE_MARKS:
            self._take_code(event)
        elif kind in ("SoftBreak", "HardBreak"):
            self.page.end_line()
        elif kind == "Html":
            self._html_lines.append((start, end))
        elif kind == "InlineHtml":
            self.page.add_html(start, end)
        elif kind == "Rule":
            self.page.end_block()

    def _take_tag(self, tag: str, details: Any, opens: bool) -> None:
        if tag in _NOT_PROSE:
            self._skipping += 1 if opens else -1
        if tag == "Link":
            link_type = _named(details["link_type"])[0] if opens else ""
            self._link_flags = _LINK_FLAGS.get(link_type, 0)
        elif tag not in _INLINE:
            self._block_flags = LOCKED if opens and tag == "Heading" else 0
            # A tag in running text, such as an unquoted "<title>", ends with its block.
            self.page.close_to(self._depth_at_block)
            if self._html_lines:
                self._take_html_block()
            self.page.end_block()
            self._depth_at_block = self.page.depth

    def _take_html_block(self) -> None:
        """Read a block of HTML.

        In a block quote each line of it starts with a ``>``, so that it is no range of HTML.
        """
        lines, self._html_lines = self._html_lines, []
        if not any(self.prose[end:start].strip() for (_, end), (start, _) in pairwise(lines)):
            self._html_blocks.append((lines[0][0], lines[-1][1]))
            self.page.add_html(*self._html_blocks[-1])

    def _take_code(self, event: _Event) -> None:
        """Read inline code.

        A mention of code is what stands between its marks, where that is what it shows.
        """
        code, written = event.value.strip(), self.prose[event.start : event.end]
        inside = written.lstrip(_CODE_MARKS[event.kind]).lstrip()
        if code and inside.startswith(code):
            start = event.end - len(inside)
            self.page.add_text(start, start + len(code), CODE)
        else:
            self.page.add_shown(" ".join(code.split()), event.start, event.end, CODE)


def _escape(
    source: str, html_blocks: Sequence[Offsets], text: str, start: int, end: int
) -> str | None:
    block = bisect_right(html_blocks, start, key=lambda block: block[0]) - 1
    if block >= 0 and start < html_blocks[block][1]:
        return html.escape(source, text, start, end)
    escaped = _LIST_NUMBER.sub(r"\1\\", _SPECIAL.sub(r"\\\g<0>", text))
    return escaped if _fits(source, escaped, start, end) else None


def _fits(source: str, text: str, start: int, end: int) -> bool:
    """Return whether the signs beside a range keep their meaning with ``text`` written there."""
    before, after = source[max(start - 1, 0) : start], source[end : end + 2]
    if (
        before in ("\\", "<", "&")
        or before == "["
        and after[:1] == "]"
        and after[1:] not in ("(", "[")
    ):
        return False
    starts_line = (
        not source[max(start - MAX_PREFIX, 0) : start].rpartition("\n")[2].strip(" \t>-+*")
    )
    if starts_line and text.isdigit() and after[:1] in (".", ")"):
        return False
    # Whether "*" opens or closes depends on the kinds of character on both of its sides.
    outer_before = source[max(start - MAX_PREFIX, 0) : start].rstrip(_EMPHASIS_MARKS)[-1:]
    outer_after = source[end : end + MAX_PREFIX].lstrip(_EMPHASIS_MARKS)[:1]
    sides = (
        (before, outer_before, source[start], text[0]),
        (after[:1], outer_after, source[end - 1], text[-1]),
    )
    return not any(
        mark and mark in _EMPHASIS_MARKS and outer.strip() and old.isalnum() != new.isalnum()
        for mark, outer, old, new in sides
    )
