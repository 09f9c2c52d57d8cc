# The look-up of a word in the table of function_words.py.

cdef struct Listed:
    Int as_pronoun, alone, as_determiner
    Int is_reflexive, is_floating, is_plural, is_of, is_pointer, stands_alone
    Int is_weather, is_clock, is_raising

cdef Listed a_listed_word
require_layout(a_listed_word, sizeof(Listed), function_words.LISTED)

cdef Int NO_KIND = function_words.NO_KIND, N_LISTED = len(function_words.HASHES)
cdef Int* LISTED_HASHES = constants.ints(function_words.HASHES, N_LISTED)
cdef Listed* LISTED_WORDS = <Listed*>constants.read(
    function_words.TABLE, function_words.LISTED, N_LISTED + 1
)


cdef Listed* listed(Word* word) noexcept nogil:
    """Return what the closed word classes and the short lists say of a word."""
    cdef Int low = 0, high = N_LISTED - 1, middle
    while low < high:
        middle = (low + high) >> 1
        if LISTED_HASHES[middle] < word.lower:
            low = middle + 1
        else:
            high = middle
    return &LISTED_WORDS[low if LISTED_HASHES[low] == word.lower else N_LISTED]
