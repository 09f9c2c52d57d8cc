"""Where the mentions of a batch lie in its Docs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, Ints, Records
from ..core.jit import compiled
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
    words, n = analysis.words, len(analysis.mentions)
    places = Places(np.empty(n, np.int64), np.empty((n, 2), np.int64), np.empty((n, 2), np.int64))
    _place(analysis.mentions, words.piece, words.token, words.start_char, words.end_char, *places)
    return places


def locate(analysis: Analysis, n_docs: int) -> Iterator[Located]:
    """Yield the places of each Doc's mentions."""
    doc, tokens, chars = places_of(analysis)
    bounds = doc.searchsorted(np.arange(n_docs + 1, dtype=np.int64)).tolist()
    for rows in map(slice, bounds, bounds[1:]):
        yield Located(rows, tokens[rows], chars[rows].astype("<i4"))


@compiled
def _place(
    mentions: Records,
    piece: Ints,
    token: Ints,
    start_char: Ints,
    end_char: Ints,
    doc: Ints,
    tokens: Ints,
    chars: Ints,
) -> None:
    for k in range(len(mentions)):
        first, last = mentions[k].start, mentions[k].end - 1
        doc[k], tokens[k, 0], tokens[k, 1] = piece[first], token[first], token[last] + 1
        chars[k, 0], chars[k, 1] = start_char[first], end_char[last]
