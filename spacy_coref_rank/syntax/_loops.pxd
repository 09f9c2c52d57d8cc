from ..core._loops cimport CodeSet, Handover, Int, within

# One record per word, with all that compiled loops ask about it.
cdef struct Word:
    # The first columns of ``Words``.
    Int lower, suffix, shape, tag, dep, entity, continues_entity, segment, paragraph, document
    # The first links of ``Dependencies``.
    Int parent, left, right, eldest, sibling
    Int is_be  # a form of that verb
    # The rest are words too.
    Int previous, next  # within the segment
    Int segment_first, segment_last
    Int content_before  # the nearest that is no punctuation, this one included
    Int content_after  # the number of words, if there is none
    Int opens  # the head of the largest subtree that starts here, else this word
    Int closes
    Int verb  # the nearest above
    # Its first dependent of each kind.
    Int det, poss, conj, appos, subject, adjective, aux
    Int mark  # a subordinating conjunction, or "when" and the like
    Int complement, clause
    Int post  # any that follows it

# The table has one row more than there are words. That last row stands for no word, so a loop can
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
