# Which words are names, and the mention table's fields for them; names.py reads each name.

cdef enum:
    MAX_NAME = 10  # words on either side of the head

cdef Int N_SURE_TITLES = len(SURE_TITLES), COMMON_FREQUENCY = COMMON_GIVEN_NAME
cdef Int* SURE_TITLE_IDS = constants.ints(
    np.array(list(map(string_id, SURE_TITLES)), INT), N_SURE_TITLES
)
cdef CodeSet NOT_BEFORE_NAME = code_set(TAG.among("DT POS"))

cdef struct Name:  # as ``_Name`` in names.py
    Int row, start, end, spelling, title, generation, acronym, is_person, given_row, initial
    Int female_share, gender, gender_is_sure, sense

cdef Name a_name
NAME_ROW = dtype_of(a_name)


def mark_proper(records, word_tables, singular_rows):
    """Mark the proper nouns that need no other use to tell, and list the capitalised nouns left."""
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Entries entries = read_entries(hand, word_tables)
    cdef Int count = 0
    cdef bint is_rare, is_no_word
    singular = hand.ints(singular_rows, words.n + 1)
    marks, left = empty(BOOL, words.n), empty(INT, words.n)
    proper, doubtful = <Bool*>data(marks), <Int*>data(left)
    for at in range(words.n):
        word = word_at(words, at)
        proper[at] = has(PROPER, word.tag) and word.shape != LOWER
        if has(NOUN, word.tag) and word.shape == TITLE and not proper[at]:
            entry = entry_at(entries, singular[at])
            is_rare = entry.vector == 0 or entry.name_frequency >= COMMON_FREQUENCY
            is_no_word = entry.sense == entry.name_sense and is_rare and not has(PLURAL, word.tag)
            proper[at], doubtful[count] = is_no_word or word.entity == PERSON_ENTITY, at
            count += not proper[at]
    return marks, left[:count]


cdef bint is_in_name(Word* word, Bool is_proper) noexcept nogil:
    cdef bint is_capital = word.shape == TITLE or word.shape == UPPER
    return is_proper != 0 or (is_capital and word.entity == PERSON_ENTITY)


cdef bint is_sure_title(Word* word) noexcept nogil:
    for i in range(N_SURE_TITLES):
        if word.lower == SURE_TITLE_IDS[i]:
            return True
    return False


def list_named(table, records, proper_marks, name_heads):
    """Return for each mention with a name its row, and the name's start, end and head."""
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int n = size(table, 0), start, end
    cdef bint is_attached
    mentions = read_mentions(hand, table, words.n)
    proper = <Bool*>hand.read(proper_marks, BOOL, words.n)
    name_head, named = hand.indices(name_heads, n, -1, words.n), []
    for k in range(n):
        m, head = &mentions[k], name_head[k]
        if head < 0 or m.kind == s.COORDINATION:
            continue
        start, end = head, head + 1
        while start > max(m.start, head - MAX_NAME):
            word = word_at(words, start - 1)
            is_attached = word_at(words, start).continues_entity != 0 or is_sure_title(word)
            if has(NOT_BEFORE_NAME, word.tag):
                break
            if not (is_attached or is_in_name(word, proper[start - 1])):
                break
            start -= 1
        while end < min(m.end, head + MAX_NAME):
            word = word_at(words, end)
            is_attached = word.continues_entity != 0 or word.tag == NUMERAL
            if word.tag == CLITIC or not (is_attached or is_in_name(word, proper[end])):
                break
            end += 1
        named.append((k, start, end, head))
    return named


def write_names(table, name_table, word_tables):
    """Copy each ``NAME_ROW`` into its mention, and describe the people."""
    hand = Handover()
    cdef Int n = size(table, 0), n_names = size(name_table, 0)
    cdef Entries entries = read_entries(hand, word_tables)
    mentions = <Mention*>hand.write(table, MENTION, n)
    names = <Name*>hand.read(name_table, NAME_ROW, n_names)
    for i in range(n_names):
        name = &names[i]
        require(0 <= name.row < n, "a mention for every name")
        m, given = &mentions[name.row], entry_at(entries, name.given_row)
        m.name_start, m.name_end, m.name = name.start, name.end, name.spelling
        m.title, m.generation, m.acronym = name.title, name.generation, name.acronym
        m.personal_name, m.given_row = name.is_person, name.given_row
        m.initial, m.female_share = name.initial, name.female_share
        m.formal_1, m.formal_2, m.formal_3 = given.formal_1, given.formal_2, given.formal_3
        if m.kind == s.NAME and name.is_person:
            m.semclass, m.animacy, m.supersense = s.PERSON, s.ANIMATE, PERSON_SENSE
            m.gender, m.number = UNKNOWN, s.SINGULAR if m.start == m.name_start else m.number
            m.vector = m.sense = m.second_sense = 0
        elif m.kind == s.NAME and name.sense:
            m.sense = name.sense
        if name.is_person and m.gender == UNKNOWN:
            m.gender = name.gender
        if name.gender_is_sure and m.kind == s.NAME and m.number == s.SINGULAR:
            m.takes = s.TAKES_HE if name.gender == MALE else s.TAKES_SHE
            m.refuses = s.TAKES_SHE if name.gender == MALE else s.TAKES_HE
