"""The compiled loops that settle which spans are names."""

from ..core._loops cimport CodeSet, Handover, Int, code_set, has, size
from ..syntax._loops cimport PROPER, Words, read_words, word_at

from ..syntax.labels import DEP, TAG

MODIFIER = DEP.among("compound nmod")
cdef CodeSet IS_MODIFIER = code_set(MODIFIER)
cdef Int CLITIC = TAG["POS"]


def list_pieces(records, governors, spans):
    """Return the rows of the spans that modify a later word and stop inside a name."""
    hand, pieces = Handover(), []
    cdef Words words = read_words(hand, records)
    cdef Int n = size(spans.end, 0)
    cdef bint modifies, goes_on
    governor = hand.ints(governors, words.n)
    head, end = hand.indices(spans.head, n, 0, words.n), hand.indices(spans.end, n, 0, words.n + 1)
    for row in range(n):
        last, after = word_at(words, end[row] - 1), word_at(words, end[row])
        dep = word_at(words, head[row]).dep
        modifies = has(IS_MODIFIER, dep) and governor[head[row]] >= end[row]
        goes_on = has(PROPER, after.tag) or (after.continues_entity != 0 and after.tag != CLITIC)
        if modifies and has(PROPER, last.tag) and goes_on:
            pieces.append(row)
    return pieces
