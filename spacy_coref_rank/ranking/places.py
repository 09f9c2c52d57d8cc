"""The positions of a batch's mentions in its Docs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Ints
from .analysis import Analysis


class Places(NamedTuple):
    """Each mention's Doc, and its start and end there in tokens and in characters."""

    doc: Ints
    tokens: Ints  # [mention, 2]
    chars: Ints


class Located(NamedTuple):
    """One Doc's mentions: their rows in the batch, and their token and character offsets."""

    rows: slice
    tokens: Array
    chars: Array


def places_of(analysis: Analysis) -> Places:
    """Return the places of all mentions."""
    words, mentions = analysis.words, analysis.mentions
    first, last = mentions["start"], mentions["end"] - 1
    tokens, chars = np.empty((2, len(mentions), 2), np.int64)
    tokens[:, 0], tokens[:, 1] = words.token[first], words.token[last] + 1
    chars[:, 0], chars[:, 1] = words.start_char[first], words.end_char[last]
    return Places(words.piece[first], tokens, chars)


def locate(analysis: Analysis, n_docs: int) -> Iterator[Located]:
    """Yield the places of each Doc's mentions."""
    doc, tokens, chars = places_of(analysis)
    bounds = doc.searchsorted(np.arange(n_docs + 1, dtype=np.int64)).tolist()
    for rows in map(slice, bounds, bounds[1:]):
        yield Located(rows, tokens[rows], chars[rows].astype("<i4"))
