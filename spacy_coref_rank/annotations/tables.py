"""The ranker's tables on a Doc: a row for each mention, and one for each quotation.

They are stored by characters. Reading puts them on today's tokens, and joins those of Docs that
``Doc.from_docs`` made into one.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc

from ..core.arrays import Array
from ..core.known import Entry
from ..core.spans import Place
from . import storage
from .known import END, KEY, KNOWN
from .storage import Table

NEW, NO_CANDIDATE = -1, -2  # the antecedents that are no mention
ROWS_IN_QUOTES = ("speaker", "addressee")  # the columns that hold a mention's row, or -1


class Tables(NamedTuple):
    """What ``Prediction`` keeps for one Doc beside its clusters."""

    mentions: Table
    quotes: Table
    calibration: dict[str, float]
    known: Mapping[int, Entry] = {}  # by the keys in the mentions' column of that name


def shifted(rows: Array, by: int) -> Array:
    """Add to the numbers of rows, and keep the negative values, which stand for no row."""
    return np.where(rows < 0, rows, rows + by) if by else rows


def write(doc: Doc, tables: Tables) -> None:
    """Store the tables on the Doc, with those of the known entries that its mentions matched."""
    keys = set(tables.mentions[KNOWN][:, KEY].tolist()) - {0} if KNOWN in tables.mentions else ()
    known = {str(key): _stored_fields(tables.known[key]) for key in sorted(keys)}
    storage.put_scores(
        doc,
        table=storage.packed(tables.mentions),
        quotes=storage.packed(tables.quotes),
        calibration=tables.calibration,
        **({KNOWN: known} if known else {}),
    )


def _stored_fields(entry: Entry) -> dict[str, Any]:
    return {name: value for name, value in entry._asdict().items() if name != "aliases"}


def read(doc: Doc, required: Sequence[Place] = ()) -> Tables:
    """Return the Doc's tables, with one row for each stretch of tokens, in text order.

    The mentions gain a column "tokens", and a row for each ``required`` place that has none.
    """
    mentions, quotes, calibration, known = _joined(storage.read_scores(doc))
    offsets = storage.TokenOffsets(doc)
    mentions["tokens"] = offsets.covering(mentions["chars"])
    scored = {(start, end) for start, end in mentions["tokens"].tolist()}
    if missing := [place for place in required if place not in scored]:
        added = _unscored(len(missing), mentions["antecedents"].shape[1])
        mentions = _concatenated([mentions, {**added, "tokens": np.array(missing, np.int64)}])
    start, end = mentions["tokens"].T
    # Merging tokens can make two mentions one. The first of them keeps its row.
    text_order = start * (len(doc) + 1) - end
    _, kept, new_row = np.unique(text_order, return_index=True, return_inverse=True)
    mentions = {name: column[kept] for name, column in mentions.items()}
    mentions["chars"] = np.stack([offsets.start[start[kept]], offsets.end[end[kept] - 1]], axis=1)
    antecedents = _renumbered(mentions["antecedents"], new_row)
    is_later = antecedents >= np.arange(len(kept), dtype=np.int64)[:, None]
    mentions["antecedents"] = np.where(is_later, NEW, antecedents)
    if quotes:
        quotes.update({name: _renumbered(quotes[name], new_row) for name in ROWS_IN_QUOTES})
        quotes["doc"] = np.zeros(len(quotes["speaker"]), np.int64)
    return Tables(mentions, quotes, calibration, known)


def _joined(parts: Sequence[tuple[int, dict[str, Any]]]) -> Tables:
    """Join the stored data of some Docs, each given with the character at which it starts."""
    all_mentions, all_quotes, n_rows = [], [], 0
    for start, part in parts:
        mentions = storage.unpacked(part["table"])
        mentions.setdefault("refers", np.ones(len(mentions["chars"]), np.bool_))
        mentions["chars"] = mentions["chars"] + start
        mentions["antecedents"] = shifted(mentions["antecedents"], n_rows)
        all_mentions.append(mentions)
        if quotes := storage.unpacked(part.get("quotes", {})):
            quotes["chars"] = quotes["chars"] + start
            # Docs that earlier releases stored have no addressees.
            quotes.setdefault("addressee", np.full(len(quotes["chars"]), -1, np.int64))
            quotes.setdefault("addressee_score", np.zeros(len(quotes["chars"]), np.float32))
            quotes.update({name: shifted(quotes[name], n_rows) for name in ROWS_IN_QUOTES})
            all_quotes.append(quotes)
        n_rows += len(mentions["chars"])
    calibrations = (part.get("calibration", {}) for _, part in parts)
    calibration: dict[str, float] = next(filter(None, calibrations), {})
    known = {
        int(key): Entry(**fields)
        for _, part in parts
        for key, fields in part.get(KNOWN, {}).items()
    }
    mentions = _concatenated(all_mentions) or _unscored(0, 1)
    return Tables(mentions, _concatenated(all_quotes), calibration, known)


def _concatenated(tables: Sequence[Table]) -> Table:
    """Return the rows of all tables, in the columns that all of them have.

    A table without the column of known entries matched none, so that column is always kept.
    """
    if any(KNOWN in table for table in tables):
        tables = [{KNOWN: np.zeros((len(t["chars"]), END + 1), np.int64), **t} for t in tables]
    names = [name for table in tables[:1] for name in table if all(name in t for t in tables)]
    return {name: np.concatenate([table[name] for table in tables]) for name in names}


def _unscored(n_rows: int, n_candidates: int) -> Table:
    return {
        "chars": np.zeros((n_rows, 2), np.int64),
        "refers": np.ones(n_rows, np.bool_),
        "score": np.full(n_rows, np.nan, np.float32),
        "antecedents": np.full((n_rows, n_candidates), NO_CANDIDATE, np.int64),
        "probabilities": np.zeros((n_rows, n_candidates), np.float32),
    }


def _renumbered(rows: Array, new_row: Array) -> Array:
    renumbered = rows.astype(np.int64)
    renumbered[rows >= 0] = new_row[rows[rows >= 0]]
    return renumbered
