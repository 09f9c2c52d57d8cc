# Verbs as antecedents; see events.py.

cdef enum:
    MAX_VERBS = 12  # that are looked back over
    HEADS_MENTION = 1, POINTS = 2, POINTED_TO = 4  # the bits of a word's state

cdef CodeSet FULL_VERB = code_set(TAG.among("VB VBD VBG VBN VBP VBZ"))
cdef CodeSet CLAUSE = code_set(DEP.among("ROOT ccomp xcomp advcl conj"))


def pointed_verbs(records, spans):
    """Return the verbs that a pronoun could point back to, and that head no mention yet."""
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int n = size(spans.head, 0), n_verbs = 0, count = 0
    cdef bint is_nearest, governs
    start, end = hand.ints(spans.start, n), hand.ints(spans.end, n)
    head = hand.indices(spans.head, n, 0, words.n)
    state, result = hand.filled(words.n, 0), empty(INT, words.n)
    verbs = <Int*>data(result)
    with nogil:
        for k in range(n):
            state[head[k]] |= HEADS_MENTION
            if end[k] - start[k] == 1 and listed(word_at(words, head[k])).is_pointer:
                state[head[k]] |= POINTS
        for at in range(words.n):
            word, is_nearest = word_at(words, at), True
            for back in range(min(n_verbs, <Int>MAX_VERBS) if state[at] & POINTS else 0):
                earlier = verbs[n_verbs - 1 - back]
                verb = word_at(words, earlier)
                if verb.segment < word.segment - 1:
                    break
                governs = earlier == word.parent or earlier == word_at(words, word.parent).parent
                if not governs and verb.document == word.document:
                    if is_nearest or (verb.parent < 0 and verb.segment != word.segment):
                        state[earlier] |= POINTED_TO
                    is_nearest = False
            if has(FULL_VERB, word.tag) and has(CLAUSE, word.dep):
                verbs[n_verbs] = at
                n_verbs += 1
        for i in range(n_verbs):
            if state[verbs[i]] == POINTED_TO:
                verbs[count] = verbs[i]
                count += 1
    return result[:count]


def mark_events(table, records):
    """Describe each mention that is a lone verb as one thing that happened."""
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef bint is_verb
    mentions = read_mentions(hand, table, words.n)
    for k in range(size(table, 0)):
        m = &mentions[k]
        head = word_at(words, m.head)
        # The tagger takes some speakers' labels and other names for verbs.
        is_verb = has(FULL_VERB, head.tag) and (m.refers == 0 or head.shape == LOWER)
        if is_verb and has(CLAUSE, head.dep) and m.end - m.start == 1:
            m.is_event, m.kind, m.number = 1, s.BARE_SINGULAR, s.SINGULAR
            m.gender, m.animacy = NEUTER, s.INANIMATE
            m.semclass = m.supersense = m.sense = m.second_sense = m.may_be_person = 0
