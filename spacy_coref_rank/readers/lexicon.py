"""Lexicon files: the phrases whose pronoun the user knows. docs/formats.md has the layouts."""

import io
import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import CorpusError
from .encoding import Line, read_text
from .tables import DELIMITERS, Header, cells_of, find_header, read_rows

VALUES = ("male", "female", "neuter", "plural", "they")
# What a table's column of sexes or pronouns holds.
_SHORT_VALUES = {
    **dict.fromkeys(("m", "he", "he/him"), "male"),
    **dict.fromkeys(("f", "she", "she/her"), "female"),
    **dict.fromkeys(("it", "it/its"), "neuter"),
    "they/them": "they",
}
_VALUE_TITLES = {"gender", "sex", "value", "pronoun", "pronouns"}
_PHRASE_TITLES = (  # the likeliest first
    {"phrase", "phrases", "name", "names", "full name"},
    {"entity", "character", "person", "mention", "term", "text", "word"},
)
_OTHER_TITLE = re.compile(r"(.* )?(id|index|no|notes?|remarks?|comments?|description)")
_NUMBER = re.compile(r"\d+(\.0*)?")


class _Entry(NamedTuple):
    line: int
    phrase: str
    value: str


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def checked_value(phrase: object, value: object) -> str:
    """Return the value in its usual spelling, or raise ValueError for a bad entry."""
    if not isinstance(phrase, str) or not phrase.strip():
        raise ValueError(f"lexicon has the entry {phrase!r}, which is no phrase")
    if not isinstance(value, str) or value.strip().lower() not in VALUES:
        raise ValueError(f"lexicon gives {phrase!r} the value {value!r}; use {', '.join(VALUES)}")
    return value.strip().lower()


def read_entries(path: Path) -> dict[str, str]:
    """Read a JSON object, or a table with or without a header, as each phrase's value."""
    text = read_text(path, advice="Save the lexicon as UTF-8 text.")
    if text.lstrip().startswith("{"):
        return _json_entries(text, path)
    entries: dict[str, str] = {}
    for line, phrase, written in _table_entries(text, path):
        try:
            _add(entries, phrase, written)
        except ValueError as error:
            raise CorpusError.at(path, line, str(error)) from None
    return entries


def _add(entries: dict[str, str], phrase: str, written: object) -> None:
    phrase = " ".join(unicodedata.normalize("NFC", phrase).split())
    value = checked_value(phrase, _value(str(written)) or written)
    if entries.setdefault(phrase, value) != value:
        raise ValueError(f"{phrase!r} was given another value above")


def _value(cell: str) -> str | None:
    written = cell.strip().lower()
    return written if written in VALUES else _SHORT_VALUES.get(written)


def _json_entries(text: str, path: Path) -> dict[str, str]:
    def checked(pairs: list[tuple[str, Any]]) -> dict[str, str]:
        entries: dict[str, str] = {}
        for phrase, value in pairs:
            _add(entries, phrase, value)
        return entries

    try:
        return json.loads(text, object_pairs_hook=checked)
    except json.JSONDecodeError as error:
        raise CorpusError.at(path, error.lineno, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise CorpusError(f"{path}: {error}") from None


def _is_remark(line: str) -> bool:
    """Return whether the line is empty, a comment, or Excel's note of the separator."""
    return not line.strip(DELIMITERS + ' "\r\n\xa0') or line.lstrip().startswith(("#", "sep="))


def _title(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", cell.lower()))


def _table_entries(text: str, path: Path) -> Iterator[_Entry]:
    lines = list(enumerate(io.StringIO(text, newline=""), 1))
    found = _header(lines)
    if found is None:
        return _bare_entries(lines, path)
    header = _Row(found.line, found.titles)
    body = (line for line in lines[found.line :] if not line[1].lstrip().startswith("#"))
    rows = [
        _Row(number, [cell.strip() for cell in cells])
        for number, cells in read_rows(body, found._replace(is_spaced=True), str(path))
    ]
    if not rows:
        return iter(())
    value = _value_column(header, rows, path)
    phrase = _phrase_column(header, rows, value, path)
    return (_Entry(row.line, row.cell(phrase), row.cell(value)) for row in rows)


def _header(lines: list[Line]) -> Header | None:
    """Return the last line above the first entry that names a column."""
    known, found = _VALUE_TITLES.union(*_PHRASE_TITLES), None
    for number, line in lines:
        if _is_remark(line) and not re.match(f"#[{DELIMITERS}]", line):  # '#' may head a column
            continue
        rows = (cells_of(line, delimiter) for delimiter in DELIMITERS)
        if any(_value(cell) for cells in rows if len(cells) > 1 for cell in cells):
            break
        header = find_header([(number, line)], lambda title: _title(title) in known)
        found = header if header and len(header.titles) > 1 else found
    return found


def _ambiguous(header: _Row, columns: list[int], role: str, title: str, path: Path) -> CorpusError:
    names = " or ".join(repr(header.cell(c)) if header.cell(c) else str(c + 1) for c in columns)
    return CorpusError.at(
        path,
        header.line,
        f"the header is ambiguous: the {role} could be in column {names}. "
        f"Call one column {title!r}, and rename or remove the others.",
    )


def _value_column(header: _Row, rows: list[_Row], path: Path) -> int:
    titles = dict(enumerate(map(_title, header.cells)))
    titled = [c for c, title in titles.items() if _VALUE_TITLES & set(title.split())]
    columns = [c for c in titled or titles if any(_value(row.cell(c)) for row in rows)]
    if len({tuple(_value(row.cell(c)) for row in rows) for c in columns}) > 1:
        raise _ambiguous(header, columns, "values", "gender", path)
    if not columns and not titled:
        raise CorpusError.at(path, header.line, "no column is called 'gender'")
    return (columns or titled)[0]


def _phrase_column(header: _Row, rows: list[_Row], value: int, path: Path) -> int:
    titles = {
        column: _title(header.cell(column))
        for column in range(len(header.cells))
        if column != value and any(row.cell(column) for row in rows)
    }
    plausible = [
        column
        for column, title in titles.items()
        if title not in _VALUE_TITLES
        and not all(_NUMBER.fullmatch(row.cell(column) or "0") for row in rows)
    ]
    choices = [
        *([column for column, title in titles.items() if title in tier] for tier in _PHRASE_TITLES),
        [column for column in plausible if not _OTHER_TITLE.fullmatch(titles[column])],
        plausible,
    ]
    columns = next(filter(None, choices), [])
    if not columns:
        raise CorpusError.at(path, header.line, "no column holds phrases; call one 'phrase'")
    if len(columns) > 1:
        raise _ambiguous(header, columns, "phrases", "phrase", path)
    return columns[0]


def _bare_entries(lines: list[Line], path: Path) -> Iterator[_Entry]:
    """Without a header the phrase stands before its value, or else after it. It may hold commas."""
    for number, line in lines:
        if _is_remark(line):
            continue
        delimiter = max(DELIMITERS, key=line.rstrip(DELIMITERS + ' "\r\n').rfind)
        cells = [cell for cell in cells_of(line, delimiter) if cell]
        if len(cells) < 2:
            raise CorpusError.at(
                path,
                number,
                "expected a phrase, then a tab or comma, then its value. "
                "A title needs a # in front, or a header such as 'phrase,gender' below it.",
            )
        named = [column for column, cell in enumerate(cells) if cell.lower() in VALUES]
        column = named[-1] if named and not _value(cells[-1]) else len(cells) - 1
        words, value = cells[:column] or cells[1:], cells[column]
        if len(words) > 1 and (delimiter != "," or _has_row_number(words)):
            raise CorpusError.at(
                path,
                number,
                f"the line is ambiguous: which of {words} is the phrase? Add a header such as "
                "'id,phrase,gender', or put the phrase in double quotes.",
            )
        yield _Entry(number, delimiter.join(words), value)


def _has_row_number(cells: list[str]) -> bool:
    """*10,000 Maniacs* has none."""
    thousands = re.match(r"\d{1,3}(,\d{3})+\b", ",".join(cells))
    return not thousands and any(_NUMBER.fullmatch(cell) for cell in cells)
