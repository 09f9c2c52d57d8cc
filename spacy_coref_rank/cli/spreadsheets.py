"""Writing CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

_FORMULA_STARTS = ("=", "+", "-", "@")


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
