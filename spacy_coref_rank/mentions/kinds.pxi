# What kind of mention a span is: which pronoun, a name, or a description by its determiner.


cdef void add_kind(Mention* m, Text* text) noexcept nogil:
    """Write ``kind`` and ``determiner``."""
    words = text.words
    head, entry = word_at(words, m.head), entry_at(text.entries, text.singular[m.head])
    cdef Int as_pronoun = listed(head).as_pronoun, alone = listed(head).alone
    m.determiner = max(inside(m, head.det), m.start)
    cdef Int by_determiner = listed(word_at(words, m.determiner)).as_determiner
    # "Marks and Spencer" is one name, and "US" and the "'s" of a possessor are no pronouns.
    cdef bint one_name = (
        word_at(words, head.conj).continues_entity != 0 and head.entity != PERSON_ENTITY
    )
    cdef bint looks_like_pronoun = head.tag == CLITIC or (
        has(NOUN, head.tag) and (head.shape == UPPER or m.end - m.start > 1)
    )
    # "the Court" and "this President" describe, in spite of their capital.
    cdef bint describes = by_determiner == s.INDEFINITE or (
        by_determiner != NO_KIND
        and m.head == m.determiner + 1
        and entry.sense != entry.name_sense
        and head.shape != UPPER
        and not word_at(words, m.head + 1).continues_entity
    )
    if m.head < head.conj < m.end and not one_name:
        m.kind = s.COORDINATION
    elif as_pronoun != NO_KIND and not looks_like_pronoun:
        m.kind = as_pronoun
    elif alone != NO_KIND and m.head == m.start:
        m.kind = alone
    elif text.proper[m.head] and not describes:
        m.kind = s.NAME
    elif inside(m, head.poss) >= 0:
        m.kind = s.POSSESSED
    elif by_determiner != NO_KIND:
        m.kind = by_determiner
    elif word_at(words, m.start).tag == NUMERAL or head.tag == NUMERAL:
        m.kind = s.NUMBERED
    else:
        m.kind = s.BARE_PLURAL if has(PLURAL, head.tag) else s.BARE_SINGULAR


cdef Int head_of_name(Mention* m, Text* text) noexcept nogil:
    """Return the head of a mention's name, or -1.

    A description takes the name in apposition to it: "the baker, Nora Hale".
    """
    cdef Int apposed = word_at(text.words, m.head).appos if has(IS_DESCRIPTION, m.kind) else -1
    while apposed >= 0:
        word = word_at(text.words, apposed)
        if word.dep == APPOS and text.proper[within(apposed, text.words.n)]:
            break
        apposed = word.sibling
    return m.head if m.kind == s.NAME else inside(m, apposed)
