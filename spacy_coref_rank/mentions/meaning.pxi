# What a mention says: hashes of its wording, and its class, animacy, gender and number.

cdef Int ORGANIZATION = CLASSES.index("organization"), ANIMAL_SENSE = SUPERSENSES.index("animal")
cdef CodeMap CLASS_OF_ENTITY = code_map(
    code_table(
        ENTITY.names,
        {
            s.PERSON: "PERSON",
            CLASSES.index("location"): "GPE LOC FAC",
            ORGANIZATION: "ORG",
            CLASSES.index("date"): "DATE",
            CLASSES.index("time"): "TIME",
            CLASSES.index("money"): "MONEY",
            CLASSES.index("percent"): "PERCENT",
            CLASSES.index("object"): "PRODUCT WORK_OF_ART",
        },
    )
)
cdef CodeMap CLASS_OF_SUPERSENSE = code_map(
    code_table(
        SUPERSENSES,
        {
            s.PERSON: "person",
            CLASSES.index("location"): "location",
            ORGANIZATION: "group",
            CLASSES.index("date"): "time",
            CLASSES.index("money"): "possession",
            CLASSES.index("object"): "animal artifact body food object plant substance",
        },
    )
)

cdef CodeSet CONTENT = code_set(labels.NOUN | TAG.among("JJ JJR JJS CD VBG VBN FW"))
cdef CodeSet UNSAID = code_set(labels.PUNCTUATION | TAG.among("DT"))  # what ``bare`` leaves out

cdef enum:
    OF_ROW = 1, OF_SPELLING = 2  # keep the two kinds of hash apart
    MASK_BITS = 63


cdef inline Int mask_bit(Int lemma) noexcept nogil:
    cdef Int place = (lemma >> 8) % MASK_BITS  # in C it has the hash's sign
    return <Int>1 << (place + MASK_BITS if place < 0 else place)


cdef void add_wording(Mention* m, Text* text) noexcept nogil:
    """Write the hashes and masks of the wording.

    A sum of hashes is equal for the same words in any order. A closing *'s* does not count.
    """
    words = text.words
    cdef Int end = m.end, pairs = 0, lemma, hashed, bit
    cdef bint may_count = has(IS_NOMINAL, m.kind) and m.kind != s.COORDINATION
    if word_at(words, end - 1).tag == CLITIC and end - 1 > m.head:
        end -= 1
    for i in range(m.start, end):
        word = word_at(words, i)
        lemma = mix(text.singular[i], OF_ROW) if text.singular[i] else word.lower
        hashed, bit = mix(word.lower, OF_SPELLING), mask_bit(lemma)
        if i > m.start:
            pairs = plus(pairs, mix(word.lower, word_at(words, i - 1).lower))
        if not has(UNSAID, word.tag):
            m.bare = plus(m.bare, hashed)
        if i == m.head:
            m.lemma, m.core = lemma, plus(m.core, hashed)
            m.word_mask |= bit
        elif has(CONTENT, word.tag):
            m.modifiers = plus(m.modifiers, hashed)
            m.word_mask |= bit
            if i < m.head:
                m.core = plus(m.core, hashed)
                m.modifier_mask |= bit
        # Its own numbers run from the start to just after the head: "two cats", "Figure 3".
        if may_count and word.tag == NUMERAL and word.dep != COMPOUND and i <= m.head + 1:
            m.numbers = plus(m.numbers, hashed)
            m.number_mask |= bit
    m.string = mix(word_at(words, m.start).lower, pairs)


cdef void add_pronoun_meaning(Mention* m) noexcept nogil:
    """Write what a personal pronoun says."""
    m.pronoun_type = 1 + m.kind  # PRONOUN_TYPES lists them in the order of the kinds, after "none"
    if m.kind != s.YOU:
        m.number = s.PLURAL if m.kind == s.WE or m.kind == s.THEY else s.SINGULAR
    if m.kind == s.THEY:
        m.takes = s.TAKES_THEY
    elif m.kind == s.IT:
        m.gender, m.animacy, m.takes = NEUTER, s.INANIMATE, s.TAKES_IT
    else:
        m.semclass, m.animacy = s.PERSON, s.ANIMATE
    if m.kind == s.HE:
        m.gender, m.takes, m.refuses = MALE, s.TAKES_HE, s.TAKES_SHE
    elif m.kind == s.SHE:
        m.gender, m.takes, m.refuses = FEMALE, s.TAKES_SHE, s.TAKES_HE


cdef void add_meaning(Mention* m, Text* text) noexcept nogil:
    """Write what the pronoun, the entity type and the word tables say of a mention."""
    head, entry = word_at(text.words, m.head), entry_at(text.entries, text.singular[m.head])
    cdef bint is_name = m.kind == s.NAME, is_nominal = has(IS_NOMINAL, m.kind)
    cdef bint names_person = is_name and head.entity == PERSON_ENTITY
    cdef bint as_name, is_animate, is_typed, is_thing
    m.vector = text.vector[m.head] if text.vector[m.head] else entry.vector
    if has(IS_PERSONAL, m.kind):
        add_pronoun_meaning(m)
        return
    if is_nominal:
        # A lone name is not what it spells: Veronica is no plant. Eton College is a college.
        as_name = names_person or (is_name and (m.head == m.start or entry.sense == 0))
        m.sense = entry.name_sense if as_name else entry.sense
        m.second_sense = entry.second_sense if m.sense == entry.sense else 0
        m.entity, m.supersense = head.entity, of_synset(text.supersenses, m.sense)
        m.may_be_person = entry.may_be_person
    m.semclass = look_up(&CLASS_OF_ENTITY, m.entity) or look_up(&CLASS_OF_SUPERSENSE, m.supersense)

    is_animate = m.semclass == s.PERSON or (m.supersense == ANIMAL_SENSE and not is_name)
    # The recogniser takes many unfamiliar people for places or firms: a name's type is a hint.
    if is_name:
        is_thing = m.supersense != 0 and m.supersense != PERSON_SENSE
    else:
        is_typed = m.semclass != 0 or m.supersense != 0 or m.kind == s.THIS
        is_thing = is_typed and m.semclass != ORGANIZATION
    m.animacy = s.ANIMATE if is_animate else s.INANIMATE if is_thing else 0
    if is_animate or (entry.may_be_person != 0 and entry.gender != UNKNOWN and not is_name):
        m.gender = UNKNOWN if m.kind == s.COORDINATION else entry.gender
    elif is_thing:
        m.gender = NEUTER

    if m.kind == s.COORDINATION or listed(head).is_plural:
        m.number = s.PLURAL
    elif has(PLURAL, head.tag) and not names_person:
        m.number = s.PLURAL
    elif has(NOUN, head.tag) or not is_nominal:
        m.number = s.SINGULAR


def add_hypernyms(table, hypernym):
    """Write the four synsets above each mention's sense, given the one above every synset."""
    hand = Handover()
    cdef Synsets above = read_synsets(hand, hypernym)
    cdef Int n = size(table, 0)
    mentions = <Mention*>hand.write(table, MENTION, n)
    for k in range(n):
        m = &mentions[k]
        m.hypernym_1 = of_synset(above, m.sense)
        m.hypernym_2 = of_synset(above, m.hypernym_1)
        m.hypernym_3 = of_synset(above, m.hypernym_2)
        m.hypernym_4 = of_synset(above, m.hypernym_3)
