"""A document's words as the encoder's word pieces, cut into overlapping windows."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array, offsets_of, run_starts
from ..core.text import PLAIN_QUOTES
from ..syntax.forms import SYMBOL
from ..syntax.words import Words

N_SHAPES = SYMBOL + 1
N_MARKS = 2 * N_SHAPES
_WORDS_AT_ONCE = 4096  # the tokenizer needs some hundred bytes for each character


class Pieces(NamedTuple):
    """One document's pieces. Words that no space divides may share one."""

    ids: Array
    # What an uncased tokenizer loses: on a word's first piece, the word's shape, plus ``N_SHAPES``
    # if it opens a paragraph. Other pieces have 0.
    marks: Array
    first: Array  # for each word, its first piece
    last: Array
    opening: int  # the ids that stand before and after each window
    closing: int


class Windowing(NamedTuple):
    """How many pieces a window has at most, and how many at its ends are only context."""

    size: int
    look_back: int
    look_ahead: int


class Window(NamedTuple):
    """A range of pieces that is read at once. Each piece is ``own`` to exactly one window."""

    start: int
    end: int
    own_start: int
    own_end: int

    def ids(self, pieces: Pieces) -> Array:
        """The encoder's input."""
        inner = pieces.ids[self.start : self.end]
        return np.concatenate([[pieces.opening], inner, [pieces.closing]]).astype(np.int64)

    def marks(self, pieces: Pieces) -> Array:
        """The marks of ``ids``."""
        return np.concatenate([[0], pieces.marks[self.start : self.end], [0]]).astype(np.uint8)

    def local(self, piece: Array) -> Array:
        """The places of the document's pieces in ``ids``; the nearest for those outside."""
        return np.clip(piece, self.start, self.end - 1) - self.start + 1


def documents(words: Words) -> list[slice]:
    """The words of each document of a batch that has any."""
    starts = np.flatnonzero(run_starts(words.document)).tolist()
    return [slice(start, end) for start, end in pairwise([*starts, len(words)])]


def to_pieces(words: Words, document: slice, tokenizer: Any) -> Pieces:
    """Tokenise a document with plain quotation marks, and one line break between paragraphs."""
    start, end = words.start_char[document], words.end_char[document]
    gaps = np.where(words.newlines[document] > 1, "\n", np.where(start == np.roll(end, 1), "", " "))
    gaps[0] = ""
    has_gap, forms = gaps != "", words.form[document]
    # No piece reaches across a gap, so a long document can be cut at any of them.
    cuts = np.flatnonzero(has_gap)[_WORDS_AT_ONCE::_WORDS_AT_ONCE].tolist()
    opening, closing = tokenizer.encode("").ids
    ids, first, last, total = [], [], [], 0
    for low, high in pairwise([0, *cuts, len(forms)]):
        texts = [
            gap + words.forms[form].text
            for gap, form in zip(gaps[low:high].tolist(), forms[low:high].tolist(), strict=True)
        ]
        text = "".join(texts).translate(PLAIN_QUOTES)
        encoding = tokenizer.encode(text, add_special_tokens=False)
        ids.append(np.array(encoding.ids or [closing], np.int32))
        piece_end = np.array(encoding.offsets, np.int64).reshape(-1, 2)[:, 1]
        edges = offsets_of([len(text) for text in texts])
        word_start = np.where(has_gap[low:high], edges[:-1] + 1, edges[:-1])
        final = len(ids[-1]) - 1
        first.append(total + np.minimum(piece_end.searchsorted(word_start, side="right"), final))
        # A piece may run on into the next word, and several may end in one character's bytes.
        reaching, within = (piece_end.searchsorted(edges[1:], side) for side in ("left", "right"))
        last.append(total + np.minimum(np.maximum(reaching, within - 1), final))
        total += len(ids[-1])
    first_piece, marks = np.concatenate(first), np.zeros(total, np.uint8)
    word_marks = words.shape[document] + N_SHAPES * (gaps == "\n")
    leads = run_starts(first_piece)  # of several words in one piece, the first gives the mark
    marks[first_piece[leads]] = word_marks[leads]
    return Pieces(np.concatenate(ids), marks, first_piece, np.concatenate(last), opening, closing)


def windows(n_pieces: int, windowing: Windowing) -> Iterator[Window]:
    """The windows that cover a document, in order."""
    done = 0
    while done < n_pieces:
        start = max(done - windowing.look_back, 0)
        end = min(start + windowing.size, n_pieces)
        own_end = end if end == n_pieces else end - windowing.look_ahead
        yield Window(start, end, done, own_end)
        done = own_end
