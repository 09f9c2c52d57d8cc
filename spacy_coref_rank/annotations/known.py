"""The column of a ``Prediction`` that says which mentions the user's entries matched.

A mention's row holds the key of its entry in ``Prediction.known``, or 0 if it has none, and the
start and end of the matched words, in characters from the start of the mention.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..core.known import Entry
from ..core.spans import Offsets

if TYPE_CHECKING:
    from .prediction import Prediction

KNOWN = "known"
KEY, START, END = range(3)


def entry_at(prediction: "Prediction", row: int) -> Entry | None:
    """Return the entry that a mention matched, if any."""
    column = prediction.columns.get(KNOWN)
    return None if column is None else prediction.known.get(column.item(row, KEY))


def matched_chars(prediction: "Prediction", row: int) -> Offsets:
    """Return the characters, in its Doc, of the words by which a mention matched its entry."""
    start, column = prediction.chars.item(row, 0), prediction.columns[KNOWN]
    return start + column.item(row, START), start + column.item(row, END)


def known_name(prediction: "Prediction", rows: Iterable[int]) -> str | None:
    """Return the name that the user gave to the entity with these mentions, if any."""
    entries = (entry_at(prediction, row) for row in rows) if KNOWN in prediction.columns else ()
    return next((entry.name for entry in entries if entry and entry.links and entry.name), None)


def linking_key(prediction: "Prediction", rows: Iterable[int]) -> int:
    """Return the key of the entry whose entity these mentions are, or 0 if there is none."""
    column = prediction.columns.get(KNOWN)
    keys = () if column is None else (column.item(row, KEY) for row in rows)
    return next((key for key in keys if key and prediction.known[key].links), 0)


def listed_rows(prediction: "Prediction") -> list[int]:
    """Return the mentions that the user says are entities, even where they occur only once."""
    column = prediction.columns.get(KNOWN)
    if column is None:
        return []
    listed = {key for key, entry in prediction.known.items() if entry.is_listed}
    return [row for row, key in enumerate(column[:, KEY].tolist()) if key in listed]
