"""A frozen transformer's view of the mentions: a vector each, and the attention between them.

Only rankers in the weights' format 1 read this.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, indices, ranges
from ..syntax.words import Words
from .checkpoint import Checkpoint
from .pieces import Windowing, documents, to_pieces, windows
from .public import public_transformer, require_extra, wants_int8
from .runtime import Input, Output, Transformer

WINDOWING = Windowing(size=510, look_back=96, look_ahead=16)
BAND = 40  # earlier mentions whose attention is kept
# Attention is kept as a byte: 255 for all of it, and 63 less for each tenth, down to 1e-4.
_LEAST_ATTENTION, _LEVELS_PER_TENTH, _TOP_LEVEL = 1e-4, 63, 255


class Encoded(NamedTuple):
    """What one window says about the mentions whose heads are its own."""

    rows: Array  # of the mention table
    vectors: Array  # each layer's at the head, then the last one's mean over the span
    attention: Array  # uint8 [mention, distance - 1, channel]; 0 outside the window


class _Places(NamedTuple):
    """Each mention's ranges of pieces, as [start or end, mention]."""

    head: Array
    span: Array
    target: Array  # what attention to the mention falls on: its name, or else its head


@lru_cache(maxsize=2)
def _transformer(name: str, layers: tuple[int, ...], int8: bool) -> tuple[Checkpoint, Transformer]:
    checkpoint = Checkpoint(name)
    return checkpoint, public_transformer(checkpoint, layers, range(1, max(layers) + 1), int8=int8)


def _places(mentions: Array, first_piece: Array, first_word: int) -> _Places:
    head = np.stack([mentions["head"], mentions["head"] + 1])
    span = np.stack([mentions["start"], mentions["end"]])
    name = np.stack([mentions["name_start"], mentions["name_end"]])
    target = np.where(mentions["name"] != 0, name, head)
    return _Places(*(first_piece[words - first_word] for words in (head, span, target)))


def run_frozen(
    words: Words, mentions: Array, name: str, layers: Sequence[int], channels: Sequence[int]
) -> Iterator[Encoded]:
    """Run the encoder ``name`` over the words, window by window.

    A channel is ``2 * (layer * heads + head)``, with layers from 0, plus 1 for attention towards
    the later mention.
    """
    require_extra()
    checkpoint, transformer = _transformer(name, tuple(layers), wants_int8())
    for document in documents(words):
        first_row, end_row = mentions["start"].searchsorted([document.start, document.stop])
        pieces = to_pieces(words, document, checkpoint.tokenizer)
        first_piece = np.append(pieces.first, len(pieces.ids))
        places = _places(mentions[first_row:end_row], first_piece, document.start)
        by_head = np.argsort(places.head[0], kind="stable")
        heads = places.head[0, by_head]
        for window in windows(len(pieces.ids), WINDOWING):
            seen = np.sort(by_head[slice(*heads.searchsorted([window.start, window.end]))])
            head = places.head[0, seen]
            own = np.flatnonzero((window.own_start <= head) & (head < window.own_end))
            if len(own):
                local = _Places(
                    *(
                        np.clip(p[:, seen], window.start, window.end) - window.start + 1
                        for p in places
                    )
                )
                ids = window.ids(pieces)
                pairs = np.meshgrid(local.head[0], indices(len(ids)), indexing="ij")
                (output,) = transformer([Input(ids, pairs=np.reshape(pairs, (2, -1)))])
                band = _band(_attention(output, local, channels), seen, own)
                yield Encoded(first_row + seen[own], _vectors(output, local, layers)[own], band)


def _coverage(places: Array, n_pieces: int) -> Array:
    """[mentions, pieces]: 1 within each range, which has a piece at least."""
    start, end = places
    table = np.zeros((len(start), n_pieces), np.float32)
    table[ranges(start, np.maximum(end, start + 1))] = 1
    return table


def _vectors(output: Output, places: _Places, layers: Sequence[int]) -> Array:
    def mean(within: Array, layer: int) -> Array:
        table = _coverage(within, len(output.states[layer]))
        return table / table.sum(1, keepdims=True) @ output.states[layer]

    return np.hstack(
        [*(mean(places.head, layer) for layer in layers), mean(places.span, layers[-1])]
    )


def _attention(output: Output, places: _Places, channels: Sequence[int]) -> Array:
    """Levels [later mention, earlier mention, channel]."""
    n_heads = len(output.attention[1])
    maps, towards_later = np.divmod(np.array(channels, np.int64), 2)
    distinct, inverse = np.unique(maps, return_inverse=True)
    rows = np.stack([output.attention[i // n_heads + 1][i % n_heads] for i in distinct.tolist()])
    rows = rows.reshape(len(distinct), places.head.shape[1], -1)  # from each head to each piece
    n_pieces = rows.shape[2]
    shares = np.clip(rows @ _coverage(places.target, n_pieces).T, _LEAST_ATTENTION, 1)
    levels = (np.log10(shares) * _LEVELS_PER_TENTH + _TOP_LEVEL).astype(np.uint8)[inverse]
    return np.where(towards_later[:, None, None], levels.transpose(0, 2, 1), levels).transpose(
        1, 2, 0
    )


def _band(attention: Array, seen: Array, own: Array) -> Array:
    """For each of the ``own`` among the ``seen`` mentions, its levels with the mentions before."""
    position = np.full(seen[-1] - seen[0] + 2, -1, np.int64)
    position[seen - seen[0]] = np.arange(len(seen), dtype=np.int64)
    earlier = position[
        np.maximum(seen[own, None] - seen[0] - 1 - np.arange(BAND, dtype=np.int64), -1)
    ]
    return np.where((earlier >= 0)[..., None], attention[own[:, None], earlier], np.uint8(0))
