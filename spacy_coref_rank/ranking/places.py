"""Where the mentions of a batch lie in its Docs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from .analysis import Analysis


class Located(NamedTuple):
    """One Doc's mentions: their rows in the batch, and their token and character offsets."""

    rows: slice
    tokens: Array
    chars: Array


def locate(analysis: Analysis, n_docs: int) -> Iterator[Located]:
    """Yield the places of each Doc's mentions."""
    words, first, last = analysis.words, analysis.mentions["start"], analysis.mentions["end"] - 1
    tokens = np.stack([words.token[first], words.token[last] + 1], axis=1)
    chars = np.stack([words.start_char[first], words.end_char[last]], axis=1).astype("<i4")
    bounds = words.piece[first].searchsorted(np.arange(n_docs + 1, dtype=np.int64)).tolist()
    for rows in map(slice, bounds, bounds[1:]):
        yield Located(rows, tokens[rows], chars[rows])
