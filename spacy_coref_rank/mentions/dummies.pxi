# The constructions in which *it* may refer to nothing.

cdef enum:  # in the order of DUMMIES
    NO_DUMMY, WEATHER, RAISING, CLAUSE_AFTER, INFINITIVE_AFTER, INFINITIVE_UNDER, CLEFT
    SMALL_CLAUSE

cdef CodeSet SURE_DUMMY = code_set(IS_SURE_DUMMY), AUXILIARY = code_set(DEP.among("aux auxpass"))
cdef CodeSet PREDICATE = code_set(DEP.among("acomp attr oprd"))
cdef CodeSet MAY_BE_INFINITIVE = code_set(DEP.among("xcomp advcl relcl"))
cdef Int CCOMP = DEP["ccomp"], XCOMP = DEP["xcomp"], RELCL = DEP["relcl"]
cdef Int TO = TAG["TO"], ADJECTIVE = TAG["JJ"], TIME = ENTITY["TIME"]

cdef struct Dependents:  # a word's first of each kind, or -1
    Int to, predicate, ccomp, xcomp, relcl, infinitive


cdef void list_dependents(Words words, Dependents* dependents) noexcept nogil:
    """Fill a row for each word, and a last one for no word."""
    for i in range(words.n + 1):
        dependents[i] = Dependents(-1, -1, -1, -1, -1, -1)
    for i in range(words.n - 1, -1, -1):  # from the right, so that the first one stays
        word = word_at(words, i)
        if word.tag == TO and word.parent >= 0:
            dependents[within(word.parent, words.n)].to = i
    for i in range(words.n - 1, -1, -1):
        word = word_at(words, i)
        if word.parent < 0:
            continue
        above = &dependents[within(word.parent, words.n)]
        if has(PREDICATE, word.dep):
            above.predicate = i
        elif word.dep == CCOMP:
            above.ccomp = i
        elif word.dep == XCOMP:
            above.xcomp = i
        elif word.dep == RELCL:
            above.relcl = i
        if has(MAY_BE_INFINITIVE, word.dep) and dependents[i].to >= 0:
            above.infinitive = i


cdef void add_dummy(Mention* m, Words words, Dependents* dependents) noexcept nogil:
    """Write ``dummy`` and ``is_empty`` for an *it* that is a subject.

    Its verb alone makes it a dummy in "it rains" and "it seems that", but not in "it is cloudy",
    which water can be.
    """
    # The parser sometimes hangs a subject on its auxiliary.
    governor = word_at(words, m.governor)
    cdef Int at = governor.parent if has(AUXILIARY, governor.dep) else m.governor
    verb, of_verb = word_at(words, at), &dependents[within(at, words.n + 1)]
    predicate = word_at(words, of_verb.predicate)
    of_predicate = &dependents[within(of_verb.predicate, words.n + 1)]
    cdef bint linked = of_verb.predicate >= 0
    cdef bint is_time = listed(predicate).is_clock != 0 or predicate.entity == TIME
    if (
        listed(verb).is_weather
        or listed(word_at(words, of_verb.xcomp)).is_weather
        or listed(predicate).is_weather
        or (is_time and verb.is_be)
    ):
        m.dummy = WEATHER
    elif listed(verb).is_raising and of_verb.ccomp > at and not linked:
        m.dummy = RAISING
    elif linked and max(of_verb.ccomp, of_predicate.ccomp) > of_verb.predicate:
        m.dummy = CLAUSE_AFTER
    elif linked and of_verb.infinitive > of_verb.predicate:
        m.dummy = INFINITIVE_AFTER
    elif of_predicate.infinitive >= 0:
        m.dummy = INFINITIVE_UNDER
    elif of_predicate.relcl >= 0:
        m.dummy = CLEFT
    elif verb.tag == ADJECTIVE and max(of_verb.infinitive, of_verb.ccomp) >= 0:
        m.dummy = SMALL_CLAUSE
    m.is_empty = has(SURE_DUMMY, m.dummy) and not linked
