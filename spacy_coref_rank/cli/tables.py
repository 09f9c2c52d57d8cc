"""CSV and TSV, as spreadsheets and data frames save and open them."""

import csv
import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ..core.errors import CorpusError

Line = tuple[int, str]  # with its number

MAX_LINES_ABOVE_HEADER = 50
_DELIMITERS = ",\t;|"
_NO_DELIMITER = "\x1f"  # in a table of one column, a comma belongs to the text
_MAX_CELL = 2**31 - 1  # characters
_FORMULA_STARTS = ("=", "+", "-", "@")


class Header(NamedTuple):
    line: int
    delimiter: str
    titles: list[str]
    is_spaced: bool  # a space follows each delimiter


def spelled_as(name: str, names: Iterable[str]) -> list[str]:
    """Return the names that are ``name``, or else those that differ only in case and spacing."""
    alike = [other for other in names if other.strip().casefold() == name.strip().casefold()]
    return [other for other in alike if other == name] or alike


def find_header(lines: Sequence[Line], column: str) -> Header | None:
    """Return the first row that has ``column`` among its cells. A title may stand above it."""
    for number, line in lines:
        readings = [
            Header(number, delimiter, titles, f"{delimiter} " in line)
            for delimiter in _DELIMITERS
            if spelled_as(column, titles := _titles(line, delimiter))
        ]
        if readings:
            header = max(readings, key=lambda header: len(header.titles))
            return header if len(header.titles) > 1 else header._replace(delimiter=_NO_DELIMITER)
    return None


def _titles(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def read_rows(
    lines: Iterator[Line], source: str, column: str, on_error: Callable[[CorpusError], None]
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row that has a value, by the header's titles, with its first line's number."""
    top = list(islice(lines, MAX_LINES_ABOVE_HEADER))
    header = find_header(top, column)
    if header is None:
        if first := next((line.strip() for _, line in top if line.strip()), None):
            raise CorpusError(
                f"{source}: no header has the column {column!r}; the file starts {first[:80]!r}. "
                "Name the column that holds the text with --text-field."
            )
        return
    matches = spelled_as(column, header.titles)
    if len(matches) > 1:
        raise CorpusError.at(source, header.line, f"two columns are called {column!r}; rename one")
    names, text_at = _distinct(header.titles), header.titles.index(matches[0])
    body = chain((line for line in top if line[0] > header.line), lines)
    for number, cells in _cells(body, header, source, on_error):
        stripped = [cell.strip() for cell in cells]
        if not any(stripped) or stripped == header.titles:
            continue
        if len(cells) <= text_at or any(stripped[len(names) :]):
            cause = (
                f"the header has {len(names)} cells and this row {len(cells)}. "
                f"A cell that holds {header.delimiter!r} or a line break needs double quotes."
            )
            on_error(CorpusError.at(source, number, cause))
            continue
        row = zip(names, header.titles, cells, strict=False)
        yield number, {name: cell for name, title, cell in row if title or cell}


def _distinct(titles: list[str]) -> list[str]:
    """A column without a title of its own is named by its place, so that no cell is lost."""
    names: dict[str, None] = {}
    for place, title in enumerate(titles, 1):
        names[title if title and title not in names else f"{title or 'column'} {place}"] = None
    return list(names)


def _cells(
    lines: Iterator[Line], header: Header, source: str, on_error: Callable[[CorpusError], None]
) -> Iterator[tuple[int, list[str]]]:
    """A stray quotation mark spoils one row: the lines that it swallowed are read again."""
    csv.field_size_limit(_MAX_CELL)
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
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
        except csv.Error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            if header.delimiter in ("\t", _NO_DELIMITER):  # such files often quote nothing
                yield number, line.rstrip("\r\n").split(header.delimiter)
            else:
                cause = 'a quoted cell does not end properly; write " inside a cell as ""'
                on_error(CorpusError.at(source, number, cause))
        else:
            yield taken[0][0], cells


def csv_rows(rows: Iterable[Sequence[object]]) -> str:
    """Return rows as CSV. A cell that a spreadsheet would run gets an apostrophe in front."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [f"'{cell}" if _is_formula(cell) else cell for cell in row] for row in rows
    )
    return buffer.getvalue()


def csv_header(columns: Sequence[str], to_file: bool) -> str:
    """Return the first row. In a file, a byte order mark makes Excel read UTF-8."""
    return ("\ufeff" if to_file else "") + csv_rows([columns])


def _is_formula(cell: object) -> bool:
    return isinstance(cell, str) and (
        cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))
    )
