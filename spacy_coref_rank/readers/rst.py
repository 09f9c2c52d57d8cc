"""reStructuredText. Docutils keeps no positions, so the blocks are told by their indentation."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from .code import LINE
from .mapped import CODE, LOCKED, MappedText, ProseBuilder
from .tidy import PARAGRAPH, tidy_with_labels

# The directives whose content is prose. Any other, like a comment, is not read.
_PROSE_DIRECTIVE = re.compile(
    r"\.\. +(?:(?:attention|caution|danger|error|hint|important|note|tip|warning|seealso|epigraph"
    r"|highlights|pull-quote|todo)::|\[[^\]\s]+\]"
    r"|(?:admonition|topic|sidebar|container|only|figure|deprecated|version(?:added|changed)"
    r"|(?:\w+:)?(?:function|class|method|attribute|data|exception|option))::.*)\s*",
    re.IGNORECASE,
)
_EXPLICIT = re.compile(r"(?:\.\.|__)(?:\s|$)")
_ITEM = re.compile(r"(?:(?:[-+*•|]|\(?(?:\d{1,4}|#)[.)])\s+)*(?P<field>:[^:`]{1,80}:(?:\s+|$))?")
_ADORNMENT = re.compile(r"([^\w\s]|_)\1+")
_GRID_BORDER = re.compile(r"\+[-=+]{3,}")
_SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")
_INLINE = re.compile(
    r"``(?P<literal>\S.{0,400}?)``"
    r"|(?<![\w`])(?::[\w.:+-]{1,40}:)?`(?P<role>[^`<]{1,400})(?:<[^`]{0,400})?`"
    r"(?:(?P<link>__?)|:[\w.+-]{1,40}:)?"
    r"|(?<![\w*])(?P<stars>\*\*?)(?P<emphasis>[^\s*][^*]{0,400})(?<!\s)(?P=stars)(?!\w)"
    r"|\|(?P<substitution>[^\s|][^|]{0,80})\|_{0,2}"
    r"|(?<![\w.+-])(?P<reference>[^\W_]{1,80}(?:[-._+][^\W_]{1,80}){0,9})__?(?!\w)"
    r"|\[[\w#*.-]{1,80}\]_|\\(?P<escaped>\S)|(?<=:):\Z",
    re.DOTALL,
)
_FLAGS = {
    "literal": CODE,
    "role": CODE,
    "substitution": CODE,
    "reference": LOCKED,
    "escaped": LOCKED,
    "emphasis": 0,
}
_SPECIAL = re.compile(r"[\\`*|]|_(?![^\W_])|:$|^[^\w\s\"'“‘]|(?<=^\w)[.)]|(?<=^\d\d)[.)]")


class _Line(NamedTuple):
    start: int  # of its text
    indent: int
    text: str  # without the space around it


class _Block(NamedTuple):
    start: int
    end: int
    flags: int = 0


def read_rst(source: str) -> MappedText:
    """Return the prose of a reStructuredText document."""
    builder = ProseBuilder(MappedText.of(source, partial(_escape, source)))
    for position, end, flags in _blocks(source):
        for markup in _INLINE.finditer(source, position, end):
            builder.copy(position, markup.start(), flags)
            if kind := next(filter(markup.group, _FLAGS), None):
                builder.copy(*markup.span(kind), LOCKED if markup["link"] else flags | _FLAGS[kind])
            position = markup.end()
        builder.copy(position, end, flags)
        builder.insert(PARAGRAPH)
    return tidy_with_labels(builder.build())


def _escape(source: str, text: str, start: int, end: int) -> str | None:
    """Return a replacement as reStructuredText, or None if it cannot be written there.

    A line break in the range stays, since the next line's indentation is markup.
    """
    if any(line_end in source[start:end] for line_end in "\r\n"):
        return None
    return _SPECIAL.sub(r"\\\g<0>", text)


def _lines(source: str) -> Iterator[_Line]:
    for line in LINE.finditer(source):
        written = line["text"]
        margin = written[: len(written) - len(written.lstrip("\ufeff").lstrip())]
        indent = len(margin.lstrip("\ufeff").expandtabs())
        yield _Line(line.start() + len(margin), indent, written[len(margin) :].rstrip())


def _blocks(source: str) -> Iterator[_Block]:
    """Yield the paragraphs and titles.

    A title cannot be edited, or it would outgrow its underline.
    """
    lines = [*_lines(source), _Line(len(source), 0, "")]
    at = 0
    while at < len(lines) - 1:
        line, following = lines[at], lines[at + 1]
        item = _ITEM.match(line.text)
        assert item is not None
        directive = _PROSE_DIRECTIVE.match(line.text, item.end())
        opening = directive.end() if directive else item.end()
        if not line.text or _ADORNMENT.fullmatch(line.text) and line.text not in ("..", "::"):
            at += 1
        elif line.text.startswith(">>>", opening) or _GRID_BORDER.fullmatch(line.text):
            at = _next_blank(lines, at)
        elif _SIMPLE_BORDER.fullmatch(line.text):
            at = _after_simple_table(lines, at)
        elif _EXPLICIT.match(line.text, opening):
            at = _after_indented(lines, at + 1, line.indent + item.end())
        elif _ADORNMENT.fullmatch(following.text) and following.text != "::":
            yield _Block(line.start, line.start + len(line.text), LOCKED)
            at += 2
        else:
            at = _paragraph_end(lines, at, is_item=opening > 0)
            last = lines[at - 1]
            yield _Block(line.start + opening, last.start + len(last.text))
            if last.text.endswith("::") and not (
                directive and last is line and _is_bare(directive)
            ):
                at = _after_literal(lines, at, last.indent)


def _is_bare(directive: re.Match[str]) -> bool:
    return directive.end() == len(directive.string)


def _next_blank(lines: list[_Line], at: int) -> int:
    while lines[at].text:
        at += 1
    return at


def _paragraph_end(lines: list[_Line], at: int, is_item: bool) -> int:
    """Return where a paragraph ends.

    An item's further lines are indented. After another line, indentation starts a definition.
    """
    first, at = lines[at], at + 1
    while (line := lines[at]).text and not _EXPLICIT.match(line.text):
        if line.indent <= first.indent if is_item else line.indent != first.indent:
            break
        if line.text.startswith(">>>"):
            break
        at += 1
    return at


def _after_indented(lines: list[_Line], at: int, indent: int) -> int:
    while at < len(lines) - 1 and (not lines[at].text or lines[at].indent > indent):
        at += 1
    return at


def _after_literal(lines: list[_Line], at: int, indent: int) -> int:
    """Return where the text goes on after a literal block.

    The block after ``::`` is indented, or else each of its lines starts with a sign.
    """
    while at < len(lines) - 1 and not lines[at].text:
        at += 1
    if lines[at].indent > indent:
        return _after_indented(lines, at, indent)
    return at if lines[at].text[:1].isalnum() else _next_blank(lines, at)


def _after_simple_table(lines: list[_Line], at: int) -> int:
    """Return where the text goes on after a simple table.

    It may hold blank lines, and ends with the border that one follows.
    """
    at += 1
    while at < len(lines) - 1:
        at += 1
        if not lines[at].text and _SIMPLE_BORDER.fullmatch(lines[at - 1].text):
            break
    return at
