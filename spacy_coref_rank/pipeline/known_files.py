"""Files of known entries: JSON, JSON Lines, or a table as a spreadsheet saves it."""

import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.errors import CorpusError
from ..corpora.json_records import read_objects
from ..english.legal import LEGAL_FORMS, POST_NOMINALS
from ..readers.encoding import TextFile, raise_error, read_text
from ..readers.tables import read_table, without_formula_guard
from .known_rows import Row, checked_rows, field_of

_SAVE_AS = "Save the known entries as CSV or JSON, in UTF-8."
_SPREADSHEETS = (".xlsx", ".xls", ".ods", ".numbers")


def read_rows(path: Path) -> list[Row]:
    """Return the entries of a file. Its ending or its content tells whether it is JSON."""
    if path.suffix.lower() in _SPREADSHEETS:
        raise CorpusError(f"{path}: {path.suffix} files are not read. {_SAVE_AS}")
    text = read_text(path, advice=_SAVE_AS)
    entries = (
        read_objects(TextFile(path, advice=_SAVE_AS), False, raise_error)
        if text.lstrip().startswith(("[", "{")) or path.suffix.lower() in (".json", ".jsonl")
        else _table_entries(text, str(path))
    )
    return checked_rows((f"{path}:{line}", entry) for line, entry in entries)


def _table_entries(text: str, source: str) -> Iterator[tuple[int, dict[str, Any]]]:
    lines = enumerate(io.StringIO(text, newline=""), 1)
    advice = "A table of known entries starts with a row such as: name,aliases,type,pronoun"
    for line, cells in read_table(lines, source, "name", advice=advice):
        entry = {title: without_formula_guard(cell.strip()) for title, cell in cells.items()}
        try:
            fields = set(map(field_of, entry))
        except ValueError as error:
            raise CorpusError(f"{source}: in the header, {error}") from None
        for title, cell in entry.items():
            if field_of(title) == "aliases" and _seems_a_list(cell):
                cause = f"{cell!r:.80} is read as one alias. Put semicolons between aliases."
                warnings.warn(f"{source}:{line}: {cause}", stacklevel=1)
        # Without this column every row counts as renamed, so rows of one name are merged.
        yield line, entry if "found_as" in fields else {**entry, "found_as": ""}


def _seems_a_list(aliases: str) -> bool:
    """Return whether a cell has a comma, other than one such as that of "Acme, Inc.", in it."""
    after_commas = re.findall(r",\s*([^\W\d]+)", aliases.lower().replace(".", ""))
    is_delimited = aliases.startswith("[") or ";" in aliases or "|" in aliases
    return not is_delimited and not set(after_commas) <= LEGAL_FORMS | POST_NOMINALS
