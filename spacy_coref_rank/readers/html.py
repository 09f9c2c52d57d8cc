"""HTML as it is found: the text that a browser shows, with a paragraph for each block."""

import html
import re
from collections import Counter
from dataclasses import replace
from functools import partial
from html.parser import HTMLParser
from typing import NamedTuple

from .mapped import CODE, LOCKED, MappedText, ProseBuilder
from .tidy import PARAGRAPH, tidy_with_labels


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_BLOCKS = _names(
    "address article aside blockquote body button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li "
    "listing main menu nav ol p pre search section select summary table tbody td textarea tfoot "
    "th thead tr ul xmp"
)
_EMPTY = _names("area base br col embed hr img input link meta param source track wbr")
_RAW_TEXT = _names("iframe noembed noframes noscript script style textarea title xmp")
_FOREIGN = _names("svg math")
_NOT_PROSE = (
    _RAW_TEXT
    | _FOREIGN
    | _names("audio canvas datalist listing object plaintext pre rp rt select template video")
)
_INLINE_CODE = _names("code kbd samp tt var")
# Links lead to a heading by its words, and its pronoun often means someone who is yet to be named.
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_CELLS = _names("caption table td th")
# A browser reopens these in the next block if a block ends inside them.
_REOPENED = _names("code tt")
# For an element whose end tag may be left out, the start tags that end it.
_ENDED_BY = {
    "p": _BLOCKS - _names("button select textarea"),
    "li": _names("li"),
    "dt": _names("dt dd"),
    "dd": _names("dt dd"),
    "td": _names("td th tr tbody tfoot"),
    "th": _names("td th tr tbody tfoot"),
    "tr": _names("tr tbody tfoot"),
    "rt": _names("rt rp"),
    "rp": _names("rt rp"),
}
# The classes of a footnote's number and of the sign that links to a heading.
_MARKER_CLASSES = _names("footnote-ref footnote-reference headerlink mw-editsection")
_NOT_DISPLAYED = re.compile(r"display\s{0,9}:\s{0,9}none", re.IGNORECASE)
_REFERENCE = re.compile(r"&(?:#[0-9]{1,32}|#[xX][0-9a-fA-F]{1,32}|[a-zA-Z][a-zA-Z0-9]{0,31});?")
_ENDLESS_NUMBER = re.compile(r"(?<=&#)[0-9]{33,}")
_COMMENT_END = re.compile(r"--!?>")
_LINE_ENDS_AS_SPACES = {ord(end): " " for end in "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"}
_LAST_TAG = "<br>"  # the parser holds back text that no tag follows


def read_html(source: str) -> MappedText:
    """Return the prose of a page or a fragment."""
    page = Page(MappedText.of(source, partial(escape, source)))
    page.add_html(0, len(source))
    return tidy_with_labels(page.builder.build())


def escape(source: str, text: str, start: int, end: int) -> str | None:
    """Return visible text as HTML, unless it would complete a tag or a reference before it."""
    return None if source[start - 1 : start] in ("<", "&") else html.escape(text, quote=False)


def add_with_references(builder: ProseBuilder, start: int, end: int, flags: int = 0) -> None:
    """Add a range of text in which ``&amp;`` and its like stand for characters."""
    for reference in _REFERENCE.finditer(builder.original.prose, start, end):
        shown, stop = html.unescape(reference[0]), reference.end()
        if shown == reference[0]:
            continue
        if not reference[0].startswith("&#") and shown[1:] and reference[0].endswith(shown[1:]):
            shown, stop = shown[0], stop - len(shown[1:])  # "&copy2020" needs no semicolon
        builder.copy(start, reference.start(), flags)
        builder.put(shown.translate(_LINE_ENDS_AS_SPACES), reference.start(), stop, flags)
        start = stop
    builder.copy(start, end, flags)


class _Element(NamedTuple):
    name: str
    block: str  # the name of the innermost block: it, or an element around it
    hidden: bool  # it or an element around it is no prose
    code: bool


class Page:
    """Collects the visible text of a source, and knows which elements are open."""

    def __init__(self, text: MappedText) -> None:
        self.source = text.source
        self.builder = ProseBuilder(replace(text, prose=text.prose.translate(_LINE_ENDS_AS_SPACES)))
        self._open = [_Element("", "", hidden=False, code=False)]
        self._counts: Counter[str] = Counter()
        self._gap = ""  # the break that the next text needs before it
        self._is_xml = self.source.lstrip("\ufeff").startswith("<?xml")

    @property
    def depth(self) -> int:
        """The number of open elements."""
        return len(self._open) - 1

    def add_html(self, start: int, end: int) -> None:
        """Parse a range. As in a browser, a tag or a comment that never ends takes the rest."""
        _Parser(self, start, end).run()

    def add_text(self, start: int, end: int, flags: int = 0, references: bool = False) -> None:
        """Add a range of the source, if the open elements show it."""
        if self._prepare(self.source[start:end]):
            flags |= self._flags()
            if references:
                add_with_references(self.builder, start, end, flags)
            else:
                self.builder.copy(start, end, flags)

    def add_shown(self, text: str, start: int, end: int, flags: int = 0) -> None:
        """Add the text that a range of the source shows, if the open elements show it."""
        if self._prepare(text):
            self.builder.put(text, start, end, flags | self._flags())

    def end_block(self) -> None:
        """Let the next text start a paragraph."""
        self._gap = PARAGRAPH

    def end_line(self) -> None:
        """Let the next text start a line, or a paragraph if this line is empty."""
        self._gap = PARAGRAPH if self._gap else "\n"

    def open(self, name: str, attributes: dict[str, str | None], self_closing: bool) -> bool:
        """Take a start tag, and return whether its element is now open."""
        while name in _ENDED_BY.get(self._open[-1].block, ()):
            self.close(self._open[-1].block)
        if name in _BLOCKS and not self._open[-1].hidden:
            self.end_block()
        elif name == "br" and not self._open[-1].hidden:
            self.end_line()
        in_foreign = name in _FOREIGN or any(self._counts[foreign] for foreign in _FOREIGN)
        if name in _EMPTY or self_closing and (in_foreign or self._is_xml):
            return False
        self._push(name, name in _NOT_PROSE or bool(attributes) and _hides(name, attributes))
        return True

    def close(self, name: str) -> None:
        """Take an end tag. One that closes nothing is ignored, but ``</p>`` and ``</br>`` break."""
        reopened = None
        while self._counts[name]:
            closed = self._pop()
            if closed == name:
                break
            if closed in _REOPENED and name not in _CELLS:
                reopened = closed
        if reopened:
            self._push(reopened, hides=False)
        if name in _BLOCKS and not self._open[-1].hidden:
            self.end_block()
        elif name == "br":
            self.end_line()

    def close_to(self, depth: int) -> None:
        """Close the elements that were opened since the page had this depth."""
        while self.depth > depth:
            self._pop()

    def _flags(self) -> int:
        element = self._open[-1]
        return CODE if element.code else LOCKED if element.block in _HEADINGS else 0

    def _prepare(self, text: str) -> bool:
        if self._open[-1].hidden or self._gap and text.isspace():
            return False
        if self._gap:
            self.builder.insert(self._gap)
            self._gap = ""
        return True

    def _push(self, name: str, hides: bool) -> None:
        outer = self._open[-1]
        block = name if name in _BLOCKS or name in _ENDED_BY else outer.block
        code = outer.code or name in _INLINE_CODE
        self._open.append(_Element(name, block, outer.hidden or hides, code))
        self._counts[name] += 1

    def _pop(self) -> str:
        name = self._open.pop().name
        self._counts[name] -= 1
        return name


def _hides(name: str, attributes: dict[str, str | None]) -> bool:
    if name in ("html", "body"):  # a script shows these when it has loaded
        return False
    classes = (attributes.get("class") or "").split()
    return (
        "hidden" in attributes
        or bool(_NOT_DISPLAYED.search(attributes.get("style") or ""))
        or not _MARKER_CLASSES.isdisjoint(classes)
        or (name == "sup" and "reference" in classes)
    )


class _Parser(HTMLParser):
    """Hands a range's tags and text to a page.

    It is never closed, since older versions of Python then take quadratic time over a tag that
    does not end. They also differ from browsers on comments, which the last two methods mend.
    """

    # Raw text starts only where the page says that its element is open.
    CDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc, assignment]
    RCDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc, assignment]

    def __init__(self, page: Page, start: int, end: int) -> None:
        super().__init__()
        self._page, self._start, self._end = page, start, end

    def run(self) -> None:
        # On one line, the parser's column is an offset. Python refuses to convert endless numbers.
        text = self._page.source[self._start : self._end].replace("\n", " ")
        self.feed(_ENDLESS_NUMBER.sub(lambda digits: "x".ljust(len(digits[0])), text) + _LAST_TAG)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._take_start(tag, attrs, self_closing=False)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._take_start(tag, attrs, self_closing=True)

    def handle_endtag(self, tag: str) -> None:
        self._page.close(tag)

    def handle_data(self, data: str) -> None:
        """Add a run of text to the prose.

        Text runs to the next ``<``, and a ``<`` that starts no tag comes by itself.
        """
        source, start = self._page.source, self._start + self.getpos()[1]
        if start < self._end:
            end = start + 1 if source[start] == "<" else source.find("<", start, self._end)
            self._page.add_text(start, self._end if end < 0 else end, references=True)

    def _take_start(
        self, tag: str, attrs: list[tuple[str, str | None]], self_closing: bool
    ) -> None:
        is_ours = self._start + self.getpos()[1] >= self._end
        if not is_ours and self._page.open(tag, dict(attrs), self_closing) and tag in _RAW_TEXT:
            self.set_cdata_mode(tag)

    def parse_comment(self, i: int, report: bool = True) -> int:
        end = _COMMENT_END.search(self.rawdata, i + len("<!"))
        return end.end() if end else -1

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        return self.parse_bogus_comment(i)
