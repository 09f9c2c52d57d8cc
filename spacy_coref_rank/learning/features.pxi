# The hashing of feature templates, and the look-up of those hashes in a vocabulary.

cdef enum:
    CANDIDATES_AT_ONCE = 32  # their keys and values fit into the L1 cache

cpdef enum:
    ITSELF = -1  # in place of a word's field: the atom is the candidate's own column

cdef Handover constants = Handover()
cdef Int LAST_BINNED = len(BINS) - 1
cdef Int* BIN_OF_COUNT = constants.ints(BINS, LAST_BINNED + 1)


cdef Int bin_of(Int count) noexcept nogil:
    """Return the bin of a count or distance; see ``BIN_NAMES``. A negative one counts as 0."""
    return BIN_OF_COUNT[capped(count, LAST_BINNED)]


cdef struct Atom:  # a row of a plan
    Int template
    Int field
    Int attribute  # of the word that the field holds, or ITSELF

cdef struct Sources:
    Int* candidates
    Int n_candidates, n_fields
    Int* words
    Int n_words, n_attributes
    Atom* plan
    Int n_atoms, n_templates


cdef Sources read_sources(Handover hand, candidates, words, plan) except *:
    cdef Sources s
    s.n_candidates, s.n_fields = size(candidates, 0), size(candidates, 1)
    s.n_words, s.n_attributes = size(words, 0), size(words, 1)
    s.n_atoms, s.n_templates = size(plan, 0), 0
    s.candidates = <Int*>hand.read(candidates, INT, s.n_candidates, s.n_fields)
    s.words = <Int*>hand.read(words, INT, s.n_words, s.n_attributes)
    s.plan = <Atom*>hand.read(plan, INT, s.n_atoms, 3)
    for i in range(s.n_atoms):
        atom = &s.plan[i]
        s.n_templates += i == 0 or atom.template != s.plan[i - 1].template
        require(
            atom.template == s.n_templates - 1
            and 0 <= atom.field < s.n_fields
            and ITSELF <= atom.attribute < (s.n_attributes if s.n_words else 0),
            "templates in order, over fields that the tables have",
        )
    return s


cdef void hash_block(Sources s, Int start, Int n, Int* keys) noexcept nogil:
    """Write the keys of n candidates, one candidate after another."""
    cdef Int value
    cdef bint is_first
    for i in range(s.n_atoms):
        atom = s.plan[i]
        is_first = i == 0 or s.plan[i - 1].template != atom.template
        for row in range(n):
            value = s.candidates[(start + row) * s.n_fields + atom.field]
            if atom.attribute != ITSELF:
                value = s.words[within(value, s.n_words) * s.n_attributes + atom.attribute]
            key = &keys[row * s.n_templates + atom.template]
            key[0] = mix(atom.template + 1 if is_first else key[0], value)


def hash_templates(candidates, words, plan):
    """Return one hash for each candidate (a row) and template (a column)."""
    hand = Handover()
    cdef Sources sources = read_sources(hand, candidates, words, plan)
    result = empty(INT, sources.n_candidates, sources.n_templates)
    keys = <Int*>data(result)
    with nogil:
        hash_block(sources, 0, sources.n_candidates, keys)
    return result


def number_templates(candidates, words, plan, KeyIndex vocabulary not None):
    """Return the vocabulary's numbers for those hashes, without holding all of them at once."""
    hand = Handover()
    cdef Sources sources = read_sources(hand, candidates, words, plan)
    cdef Int start = 0, n, width = sources.n_templates
    result = empty(INT32, sources.n_candidates, width)
    numbers = <int32_t*>data(result)
    keys = <Int*>hand.scratch(CANDIDATES_AT_ONCE * width, sizeof(Int))
    with nogil:
        while start < sources.n_candidates:
            n = min(sources.n_candidates - start, CANDIDATES_AT_ONCE)
            hash_block(sources, start, n, keys)
            probe(&vocabulary.table, keys, n * width, numbers + start * width)
            start += n
    return result
