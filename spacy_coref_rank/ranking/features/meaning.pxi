# The summary features of what an option means: its class, its name's words, and a pronoun's verb.
#
# As in summary.pxi, ``m`` is the mention, ``a`` the option's anchor and ``f`` its row.

cdef enum:
    MAX_CLASS_RANK = 3, OTHER_CLASS = 4
    MAX_EVENT_DISTANCE = 2  # sentences

cdef double NEUTRAL_PREFERENCE = 4.0, LEVELS_PER_NAT = 1.5


cdef void summarise_meaning(Int k, Tables* t, Options* o) noexcept nogil:
    """Complete the rows that ``summarise`` has begun."""
    m = &t.mentions[k]
    cdef Int kind = look_up(&UNGENDERED, m.kind), family = look_up(&FAMILY_OF_KIND, m.kind)
    cdef Int in_class = 0, rank
    cdef bint definite = m.kind == s.DEFINITE or m.kind == s.DEMONSTRATIVE, named, is_nominal
    for i in range(1, o.n):
        option, f = &o.table[i], &o.summaries[i]
        if option.barred:
            continue
        a = &t.mentions[option.anchor]
        named, is_nominal = o.state[option.cluster].named >= 0, has(IS_NOMINAL, a.kind)
        rank = OTHER_CLASS
        if is_nominal and a.semclass == m.semclass:
            rank, in_class = capped(in_class, MAX_CLASS_RANK), in_class + 1
        f.scheme = Value(t.scheme, f.best_wording.first, kind)
        f.meaning_of_cluster = Value(a.supersense, named, family)
        f.entity_and_meaning = Value(a.entity, m.supersense, definite)
        f.rank_in_class = Value(rank, named, family)
        f.could_be_person = Value(a.animacy, a.may_be_person != 0, kind)
        f.number_of_noun = Value(a.number if is_nominal else 0, a.semclass == s.PERSON, kind)
        f.conjuncts = Value(
            bits(a.kind == s.COORDINATION, m.kind == s.COORDINATION, False),
            <Int>(m.word_mask & a.word_mask != 0) + <Int>(m.word_mask & ~a.word_mask == 0),
            0,
        )
        f.event = Value(
            a.is_event * (2 if a.governor < 0 else 1),
            capped(m.segment - a.segment, MAX_EVENT_DISTANCE),
            kind,
        )
        f.likeness_to_name = Value(likeness_to_name(m, a, t), definite, 0)
        f.preference = Value(preference_for(k, a, t), family, 0)


cdef Int likeness_to_name(Mention* m, Mention* a, Tables* t) noexcept nogil:
    """Return how like a description's head is to the closest word of a thing's name."""
    cdef double cosine = 0
    if not (m.vector and has(IS_DESCRIPTION, m.kind) and a.name and not a.personal_name):
        return UNKNOWN_LEVEL
    for word in range(a.name_start, a.name_end):
        cosine = max(cosine, cosine_of(t.vectors, m.vector, t.word_vector[word]))
    return level_of(10 * cosine, MAX_LEVEL)


cdef Int preference_for(Int k, Mention* a, Tables* t) noexcept nogil:
    """Return how well a noun fits the place of pronoun k in its clause."""
    expected = row_of(t.expected, k)
    if not (a.vector and has(IS_NOMINAL, a.kind) and t.expected.columns and expected[0] != 0):
        return UNKNOWN_LEVEL
    cdef double fit = dot(expected, row_of(t.vectors, a.vector), t.expected.columns)
    return level_of(NEUTRAL_PREFERENCE + LEVELS_PER_NAT * fit, MAX_LEVEL)
