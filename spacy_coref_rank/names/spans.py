"""Mend the finder's spans, so that each name is a mention."""

import numpy as np

from ..core.arrays import Array, indices, mix
from ..english.name_span import NameIndex
from ..english.wordlists import FILLERS
from ..mentions.finder import Spans, head_words
from ..syntax.forest import uncrossed
from ..syntax.forms import UPPER
from ..syntax.labels import DEP
from ..syntax.words import Words
from .prose import Range

_ARGUMENT = DEP.among("nsubj nsubjpass dobj pobj poss")


def without_fillers(words: Words, spans: Spans) -> Spans:
    """Drop "Mhm" and its like. In capitals or as an argument ("Oh resigned"), it may be a name."""
    if not words.has_any(FILLERS):
        return spans
    is_filler = words.has_form(FILLERS) & (words.shape != UPPER) & ~_ARGUMENT[words.dep]
    return spans.take(~is_filler[spans.start] | (spans.end - spans.start > 1))


def with_whole_names(spans: Spans, index: NameIndex) -> Spans:
    """Give each name a mention that is headed in it and covers it.

    Where the finder has only pieces of a name, one mention takes their place. Beside a whole
    name, a piece such as "Space" in "Space Shuttle Aurora" is dropped.
    """
    words, first, stop = index.words, index.start, index.end
    name = index.at[spans.head]
    covers = (spans.start <= first[name]) & (spans.end >= stop[name])
    # A coordination that starts with a name is no mention of that name.
    conjunct = words.records["conj"][spans.head]
    is_own = (name >= 0) & ((conjunct < stop[name]) | (conjunct >= spans.end))
    is_missing = np.ones(len(first), bool)
    is_missing[name[is_own & covers]] = False
    is_dropped = is_own & ~covers
    if not is_missing.any() and not is_dropped.any():
        return spans
    is_piece = is_own & is_missing[name]
    is_inner = is_dropped & ~is_piece
    if is_inner.any():
        is_dropped[is_inner] = ~_may_refer(spans.take(is_inner), index)
    start, end, refers = first.copy(), stop.copy(), np.zeros(len(first), bool)
    np.minimum.at(start, name[is_piece], spans.start[is_piece])
    np.maximum.at(end, name[is_piece], spans.end[is_piece])
    refers[name[is_piece & spans.refers]] = True
    added = Spans(start, end, head_words(words, first, stop), refers).take(is_missing)
    return _merged(added, spans.take(~(is_dropped | is_piece)))


def _may_refer(pieces: Spans, index: NameIndex) -> Array:
    """Tell "Texas" in "Bank of Texas", and "Lisbon" in "Lisbon Metro" if the text has the city."""
    words = index.words
    keys = set(mix(words.lower[index.end - 1], words.document[index.start]).tolist())
    own = mix(words.lower[pieces.end - 1], words.document[pieces.start])
    recurs = np.array([key in keys for key in own.tolist()], bool)
    return recurs | (pieces.end >= index.end[index.at[pieces.head]])


def with_added(spans: Spans, added: Spans) -> Spans:
    """Add spans, in place of those that cross them or have the same head."""
    return _merged(added, spans.take(~np.isin(spans.head, added.head)))


def _merged(added: Spans, others: Spans) -> Spans:
    both = added.followed_by(others)
    is_added = indices(len(both.start)) < len(added.start)
    return both.take(uncrossed(both.start, both.end, is_added.astype(np.float64)))


def rows_of(spans: Spans, ranges: list[Range]) -> list[int]:
    """Return for each range of words the shortest span that covers it and has its head there.

    It is -1 where there is none.
    """
    by_head: Array = np.argsort(spans.head, kind="stable")
    edges = spans.head[by_head].searchsorted(np.array(ranges, np.int64).reshape(-1, 2))
    start, end, order = spans.start.tolist(), spans.end.tolist(), by_head.tolist()
    return [
        max(
            (row for row in order[low:high] if start[row] <= first and end[row] >= stop), default=-1
        )
        for (first, stop), (low, high) in zip(ranges, edges.tolist(), strict=True)
    ]
