"""Writing CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

from ..readers.tables import is_formula


def csv_rows(rows: Iterable[Sequence[object]]) -> str:
    """Return rows as CSV. A cell that a spreadsheet would run gets an apostrophe in front."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [f"'{cell}" if isinstance(cell, str) and is_formula(cell) else cell for cell in row]
        for row in rows
    )
    return buffer.getvalue()


def csv_header(columns: Sequence[str], to_file: bool) -> str:
    """Return the first row. In a file, a byte order mark makes Excel read UTF-8."""
    return ("\ufeff" if to_file else "") + csv_rows([columns])
