from ..core._loops cimport CodeSet, Handover, Int, within

# One record per word, with every attribute and link that the compiled loops need.
cdef struct Word:
    # The first columns of ``Words``.
    Int lower, suffix, shape, tag, dep, entity, continues_entity, segment, paragraph, document
    # The first links of ``Dependencies``.
    Int parent, left, right
    Int eldest, sibling  # its first dependent, and its parent's next one
    Int is_be  # whether it is a form of "be"
    # The remaining fields are indices of words.
    Int previous, next  # within the segment
    Int segment_first, segment_last
    Int content_before  # the nearest word that is no punctuation, which may be this one
    Int content_after  # likewise; the number of words if there is none
    Int opens  # the head of the largest subtree that starts here, else this word
    Int closes  # likewise for the largest subtree that ends here
    Int verb  # the nearest verb among its ancestors
    # Its first dependent of each kind.
    Int det, poss, conj, appos, subject, adjective, aux
    Int mark  # a subordinating conjunction, or "when" and the like
    Int complement, clause
    Int post  # any dependent that follows it

# The table has one row more than there are words. That sentinel stands for no word, so a loop can
# follow a link of -1 without a test: its links are -1 again, as are its tag and relation.
cdef struct Words:
    Word* rows
    Int n  # of real words

cdef Words read_words(Handover hand, records) except *

cdef CodeSet NOUN, PROPER, PLURAL, VERB, PUNCTUATION  # as in labels.py


cdef inline Word* word_at(Words words, Int index) noexcept nogil:
    """Return a word's record. The places before the first and after the last hold no word."""
    return &words.rows[within(index, words.n + 1)]


cdef inline Int enclosing(Int span, Int* end, Int* parent) noexcept nogil:
    """Return the nearest span around one, or -1, given that of each earlier span in pre-order."""
    cdef Int above = span - 1
    while above >= 0 and end[above] < end[span]:
        above = parent[above]
    return above
