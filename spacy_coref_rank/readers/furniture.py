"""What a printed page has besides its text: its number, and running headers and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from .tidy import ends_sentence

MAX_LINES = 4  # at either edge of a page
MAX_LENGTH = 160  # characters of such a line
REACH = 2  # pages; the left and the right page may have headers of their own
MIN_PAGES = 3  # that show a line without a page number, unless the source is that short
MIN_FULL_PAGE = 8  # lines of a page on which a whole sentence may be a footer
MIN_PAGE_LINES, MAX_PAGE_LINES = 10, 150  # between two page numbers, where nothing else parts pages

_NUMBER = re.compile(r"\d{1,9}")
_ROMAN = re.compile(r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})")
# A number at either end, but not that of a list's item.
_MAY_BE_NUMBERED = re.compile(r"\d+(?![\d.)])|.*\d ?[-–—\]]?$")
_BARE_NUMBER = re.compile(r"[-–—\[(| ]*(?:page |p\. ?)?#(?: ?(?:of|/) ?#)?[-–—\])| ]*")


class Line(NamedTuple):
    """A line that is not blank, without the space at its ends."""

    start: int
    end: int
    text: str


def without_furniture(pages: Sequence[Sequence[Line]]) -> list[Sequence[Line]]:
    """Return each page's lines without those at its edges that the pages around it repeat."""
    keys = {line: _key(line) for page in pages for line in page}
    everywhere = Counter(keys.values())
    bodies = list(pages)
    for _ in range(MAX_LINES + 1):
        at_edge = defaultdict(list)
        for number, body in enumerate(bodies):
            for line in {*body[:1], *body[-1:]}:
                if keys[line] and (len(body) > 1 or _BARE_NUMBER.fullmatch(keys[line])):
                    at_edge[keys[line]].append((number, line))
        found = {
            line
            for key, places in at_edge.items()
            for line in _recurring(key, places, everywhere[key], pages)
        }
        if not found:
            break
        for number, body in enumerate(bodies):
            if body:
                bodies[number] = body[body[0] in found : len(body) - (body[-1] in found)]
    # A page that is like its neighbours so far in is a copy of them, or a form.
    return [
        page if body and max(page.index(body[0]), page[::-1].index(body[-1])) > MAX_LINES else body
        for page, body in zip(pages, bodies, strict=True)
    ]


def split_at_page_numbers(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """Return the pages of a text that shows them only by its page numbers, or else the one text.

    Chapters are numbered too, but no chapter starts in the middle of a sentence.
    """
    numbered = defaultdict(list)
    for place, line in enumerate(lines):
        if _MAY_BE_NUMBERED.match(line.text):
            numbered[_key(line)].append(place)
    numbered.pop("", None)
    cuts: set[int] = set()
    for key, places in numbered.items():
        steps = [
            (a, b)
            for a, b in pairwise(places)
            if b - a <= MAX_PAGE_LINES and _counts_on(lines[a], lines[b], 1)
        ]
        full_pages = sum(b - a >= MIN_PAGE_LINES for a, b in steps)
        ends = {place for step in steps for place in step}
        says_page = key != "#" and _BARE_NUMBER.fullmatch(key)
        is_paged = says_page or any(_is_in_a_sentence(lines, end) for end in ends)
        if is_paged and full_pages >= max(MIN_PAGES - 1, len(steps) / 2):
            cuts = max(cuts, ends, key=len)
    edges = [0, *sorted(cut + 1 for cut in cuts), len(lines)]
    return [lines[start:end] for start, end in pairwise(edges) if start < end]


def _is_in_a_sentence(lines: Sequence[Line], place: int) -> bool:
    """Return whether a sentence goes on after this line, or after a header that follows it."""
    for line in lines[place + 1 : place + MAX_LINES]:
        if line.text[0].islower():
            return True
        if ends_sentence(line.text, len(line.text)) or len(line.text.split()) > MIN_FULL_PAGE:
            return False
    return False


def _key(line: Line) -> str:
    """Return a line as it is on any page, or nothing if it is too long to be furniture."""
    if len(line.text) > MAX_LENGTH:
        return ""
    if _ROMAN.fullmatch(line.text):
        return "#"
    return _NUMBER.sub("#", " ".join(line.text.lower().split()))


def _counts_on(first: Line, second: Line, pages: int) -> bool:
    """Return whether a number in a line has grown as the page's number has."""
    pairs = zip(_NUMBER.findall(first.text), _NUMBER.findall(second.text), strict=False)
    return [int(b) - int(a) for a, b in pairs if a != b] == [pages]


def _recurring(
    key: str, places: list[tuple[int, Line]], count: int, pages: Sequence[Sequence[Line]]
) -> Iterator[Line]:
    """Those of the lines with one key at the pages' edges that are furniture.

    A speaker's label may open two pages running, but it also occurs inside them.
    """
    keeps_to_edges = 2 * len(places) > count
    is_usual = len(places) >= min(MIN_PAGES, len(pages) // 2)
    is_number = bool(_BARE_NUMBER.fullmatch(key))
    for at, (number, line) in enumerate(places):
        if ends_sentence(line.text, len(line.text)) and len(pages[number]) < MIN_FULL_PAGE:
            continue
        for other, twin in places[max(at - REACH, 0) : at + REACH + 1]:
            if not 0 < abs(other - number) <= REACH:
                continue
            if _counts_on(line, twin, other - number):
                is_furniture = is_number or keeps_to_edges
            else:
                is_same = line.text.split() == twin.text.split() or _ROMAN.fullmatch(line.text)
                is_furniture = bool(is_same) and keeps_to_edges and is_usual
            if is_furniture:
                yield line
                break
