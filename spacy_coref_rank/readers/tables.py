"""CSV and TSV, as spreadsheets, data frames and scripts save them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ..core.errors import CorpusError
from .encoding import Line, OnError, raise_error
from .size import MAX_CHARACTERS, too_long

DELIMITERS = ",\t;|"
MAX_LINES_ABOVE_HEADER = 50
MAX_ROW_LINES = 1_000_000
_NO_DELIMITER = "\x1f"  # in a table of one column, a comma belongs to the text
_FORMULA_STARTS = ("=", "+", "-", "@")
_LIKE_A_VALUE = re.compile(r"^\d|[.!:]$")


class Row(NamedTuple):
    """A row's cells, and the line that it starts on."""

    line: int
    cells: list[str]


class Header(NamedTuple):
    """The row of titles, and how the table is written."""

    line: int  # its last
    delimiter: str
    titles: list[str]
    is_spaced: bool  # a space follows each delimiter

    @property
    def width(self) -> int:
        """The number of cells up to the last that is filled."""
        return max((place for place, title in enumerate(self.titles, 1) if title), default=0)

    @property
    def has_values(self) -> bool:
        """Return whether a cell is a number, a date or a sentence, as titles seldom are."""
        return any(map(_LIKE_A_VALUE.search, self.titles))


def spelled_as(name: str, names: Iterable[str]) -> list[str]:
    """Return the names that are ``name``, or else those that differ only in case and spacing."""
    alike = [other for other in names if other.strip().casefold() == name.strip().casefold()]
    return [other for other in alike if other == name] or alike


def is_formula(cell: str) -> bool:
    """Return whether a spreadsheet would run a cell, unless an apostrophe stands before it."""
    return cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))


def without_formula_guard(cell: str) -> str:
    """Return a cell less the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and is_formula(cell[1:]) else cell


def read_table(
    lines: Iterable[Line],
    source: str,
    column: str,
    on_error: OnError = raise_error,
    *,
    advice: str = "",
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row that has a value, by the header's titles, with its first line's number.

    The header is the row that names ``column``. ``advice`` ends the message that none does.
    """
    lines = iter(lines)
    top = _top(lines)
    header = find_header(top, lambda title: bool(spelled_as(column, [title])))
    if header is None:
        if first := next((line.strip() for _, line in top if line.strip()), None):
            cause = f"no header has the column {column!r}; the file starts {first[:80]!r}"
            raise CorpusError(f"{source}: {cause}. {advice}".strip())
        return
    matches = spelled_as(column, header.titles)
    if len(matches) > 1:
        raise CorpusError.at(source, header.line, f"two columns are called {column!r}; rename one")
    names, needed = _distinct(header.titles), header.titles.index(matches[0])
    body = chain((line for line in top if line[0] > header.line), lines)
    for number, cells in read_rows(body, header, source, on_error):
        if len(cells) <= needed or "".join(cells[len(names) :]).strip():
            cause = (
                f"the header has {len(names)} cells and this row {len(cells)}. "
                f"A cell that holds {header.delimiter!r} or a line break needs double quotes."
            )
            on_error(CorpusError.at(source, number, cause))
            continue
        row = zip(names, header.titles, [*cells, *[""] * len(names)], strict=False)
        yield number, {name: cell for name, title, cell in row if title or cell}


def _top(lines: Iterator[Line]) -> list[Line]:
    top, size = [], 0
    for line in lines:
        top.append(line)
        size += len(line[1])
        if len(top) == MAX_LINES_ABOVE_HEADER or size > MAX_CHARACTERS:
            break
    return top


def _distinct(titles: list[str]) -> list[str]:
    """A column without a title of its own is named by its place, so that no cell is lost."""
    names: dict[str, None] = {}
    for place, title in enumerate(titles, 1):
        name = title or f"column {place}"
        while name in names or name != title and name in titles:
            name += f" {place}"
        names[name] = None
    return list(names)


def find_header(lines: Sequence[Line], is_wanted: Callable[[str], bool]) -> Header | None:
    """Return the first row that has a wanted title, unless it lies below the table's header.

    A title, a date or other remarks may stand above it.
    """
    rows = [row for delimiter in DELIMITERS for row in _as_headers(lines, delimiter)]
    named = (row for row in rows if any(map(is_wanted, row.titles)))
    header = min(named, key=lambda row: (row.line, -len(row.titles)), default=None)
    if header is None:
        return None
    readings = [row for row in rows if row.line == header.line and len(row.titles) > 1]
    for above in (row for row in rows if row.line < header.line):
        alike = (row for row in readings if row.delimiter == above.delimiter)
        if _heads(above, next(alike, header)):
            return None
    return header if len(header.titles) > 1 else header._replace(delimiter=_NO_DELIMITER)


def _as_headers(lines: Sequence[Line], delimiter: str) -> Iterator[Header]:
    """Yield each line as a row of titles. A title in quotation marks may take more lines."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    for at, (_, line) in enumerate(lines):
        texts = (text for _, text in lines[at:])
        reader = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            titles = [cell.strip() for cell in next(reader)]
        except csv.Error:
            continue
        is_spaced = delimiter != "\t" and line.count(f"{delimiter} ") >= len(titles) - 1 > 0
        yield Header(lines[at + reader.line_num - 1][0], delimiter, titles, is_spaced)


def _heads(above: Header, row: Header) -> bool:
    """Return whether a row is data under the row above, and not a header under a remark."""
    if sum(map(bool, above.titles)) < 2:
        return False
    is_as_wide, is_a_phrase = above.width >= row.width, above.is_spaced and not row.is_spaced
    if row.has_values and not above.has_values:
        return is_as_wide or not is_a_phrase
    return is_as_wide and not is_a_phrase and row.has_values >= above.has_values


def read_rows(
    lines: Iterable[Line], header: Header, source: str, on_error: OnError = raise_error
) -> Iterator[Row]:
    """Yield the rows below a header, but for empty ones and the header of a second file."""
    for row in _rows(iter(lines), header, source, on_error):
        stripped = [cell.strip() for cell in row.cells]
        if any(stripped) and (stripped != header.titles or len(stripped) == 1):
            yield row


def cells_of(line: str, delimiter: str) -> list[str]:
    """Return the cells of one line by itself, without the space around them."""
    row = next(_as_headers([(1, line)], delimiter), None)
    return row.titles if row else [cell.strip() for cell in line.split(delimiter)]


def _rows(lines: Iterator[Line], header: Header, source: str, on_error: OnError) -> Iterator[Row]:
    """A stray quotation mark spoils one row at most: the lines that it swallowed are read again."""
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
            size += len(line[1])
            if size > MAX_CHARACTERS or len(taken) > MAX_ROW_LINES:
                raise _EndlessRow
            yield line[1]

    while True:
        taken.clear()
        reader = csv.reader(
            feed(), delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True
        )
        try:
            cells = next(reader)
        except StopIteration:
            return
        except _EndlessRow:
            if not _is_plain_row(taken[0][1], header) or not _is_plain_row(taken[1][1], header):
                cause = f"{too_long('the row')}, or close its quotation mark. The rest is not read."
                raise CorpusError.at(source, taken[0][0], cause) from None
        except csv.Error:
            pass
        else:
            if not _swallows_tabs(cells, taken, header):
                yield Row(taken[0][0], cells)
                continue
        number, line = taken[0]
        again.extendleft(reversed(taken[1:]))
        if header.delimiter in ("\t", _NO_DELIMITER):  # such files often quote nothing
            yield Row(number, line.rstrip("\r\n").split(header.delimiter))
        else:
            cause = 'a quoted cell does not end properly; write " inside a cell as ""'
            on_error(CorpusError.at(source, number, cause))


class _EndlessRow(Exception):
    """Stops the reading of a row that has passed the limit."""


def _is_plain_row(line: str, header: Header) -> bool:
    """Return whether a line has all the cells of a row between tabs, whatever its quotes."""
    return header.delimiter == "\t" and header.width <= line.count("\t") + 1 <= len(header.titles)


def _swallows_tabs(cells: list[str], lines: Sequence[Line], header: Header) -> bool:
    """Return whether what reads as a quoted cell is several cells of a TSV that quotes nothing."""
    first, last = lines[0][1], lines[-1][1]
    if header.delimiter != "\t" or not any("\t" in cell for cell in cells):
        return False
    if len(lines) == 1:
        return _is_plain_row(first, header)
    is_indented = last.startswith("\t") and not first.startswith("\t")
    return (
        "\t" in first
        and "\t" in last
        and not is_indented
        and (_is_plain_row(first, header) or _is_plain_row(last, header))
    )
