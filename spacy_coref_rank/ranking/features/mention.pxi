# What the network knows of a mention on its own; see mention.py.

cdef enum:
    MAX_REPEATS = 4  # counted on each side
    NEARBY = 30  # mentions on each side, among which I and you are counted
    CLASHES = 1, AGREES = 2, AGREES_AS_PERSON = 3  # a pronoun and the subject that it awaits

cdef struct Description:
    # Words; -1 is none.
    Int head, governor, adjective
    Int post  # the head's first dependent that follows it
    Int before, after, further, final  # beside the mention, and the last of its segment
    Int verb, upper, mark, aux, complement, clause
    # Spellings; 0 where they must not count.
    Int word, first_word, determiner_word, suffix, shape
    # From the mention table.
    Int kind, role, entity, supersense, semclass, animacy, gender, number
    Int may_be_person, in_title, refers, dummy, length, nested, quoted, has_voice
    Int titled, name_length, name_gender, first_name_frequency, possessor_kind
    # Among the other mentions of its document.
    Int head_before, head_after, string_before, string_after, sentences_since_head
    Int place_in_sentence, sentence_index, place_in_turn, turn_length
    Int first_persons, second_persons, awaited_fit, awaited_kind, awaited_seen

cdef Description a_description
DESCRIPTION = dtype_of(a_description)


def describe_mentions(table, records, name_frequencies, word_vectors):
    """Return each mention's ``DESCRIPTION``, and the rows of its head's and its verb's vectors.

    ``name_frequencies`` has that of each mention's given name.
    """
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int n = size(table, 0)
    mentions, frequency = read_mentions(hand, table, words.n), hand.ints(name_frequencies, n)
    word_vector = hand.ints(word_vectors, words.n + 1)
    descriptions, vector_rows = zeros(DESCRIPTION, n), empty(INT, n, 2)
    rows, vectors = <Description*>data(descriptions), <Int*>data(vector_rows)
    # Each mention's nearest earlier one with the same head, and with the same words.
    heads, strings = hand.filled(n, 0), hand.filled(n, 0)
    same_head, same_string = hand.filled(n, -1), hand.filled(n, -1)
    by_head, by_string = empty_table(hand, heads, n), empty_table(hand, strings, n)
    with nogil:
        for k in range(n):
            m = &mentions[k]
            describe_alone(m, mentions, words, &rows[k])
            rows[k].first_name_frequency = frequency[k]
            vectors[2 * k], vectors[2 * k + 1] = m.vector, word_vector[within(m.verb, words.n + 1)]
            heads[k], strings[k] = m.kind if has(IS_PERSONAL, m.kind) else m.lemma, m.bare
        fill_table(&by_head, n, same_head)
        fill_table(&by_string, n, same_string)
        describe_after_earlier(mentions, n, same_head, same_string, rows)
        describe_before_later(mentions, n, same_head, same_string, rows)
    return descriptions, vector_rows


cdef void describe_alone(
    Mention* m, Mention* mentions, Words words, Description* row
) noexcept nogil:
    head, verb, first = word_at(words, m.head), word_at(words, m.verb), word_at(words, m.start)
    row.head, row.governor, row.adjective = m.head, m.governor, head.adjective
    row.post = head.post if head.post < m.end else -1
    row.before, row.after = first.previous, word_at(words, m.end - 1).next
    row.further, row.final = word_at(words, row.after).next, head.segment_last
    row.verb, row.upper, row.mark, row.aux = m.verb, m.upper_verb, verb.mark, verb.aux
    row.complement, row.clause = verb.complement, verb.clause

    # People's names, and words that the user has typed, say nothing by their spelling.
    if not (m.known or (m.personal_name and m.kind == s.NAME)):
        row.word, row.first_word = head.lower, first.lower
        row.determiner_word = word_at(words, m.determiner).lower
    row.suffix, row.shape = 0 if m.known else head.suffix, head.shape

    row.kind, row.role, row.entity = look_up(&UNGENDERED, m.kind), m.role, m.entity
    row.supersense, row.semclass, row.animacy = m.supersense, m.semclass, m.animacy
    row.gender, row.number, row.may_be_person = m.gender, m.number, m.may_be_person
    row.in_title, row.refers, row.dummy = m.in_title, m.refers, m.dummy
    row.length, row.nested, row.quoted = bin_of(m.end - 1 - m.start), m.outer >= 0, m.quote > 0
    row.has_voice = bits(m.voice != 0, m.speaker >= 0, m.addressee >= 0)
    row.titled, row.name_length = m.title != 0, capped(name_length(m), 4)
    row.name_gender = m.female_share
    row.possessor_kind = mentions[m.possessor].kind if m.possessor >= 0 else -1


cdef void describe_after_earlier(
    Mention* mentions, Int n, Int* same_head, Int* same_string, Description* rows
) noexcept nogil:
    cdef Int turn_start = 0, segment_start = 0, first_persons, second_persons
    for k in range(n):
        row, m = &rows[k], &mentions[k]
        row.sentences_since_head = -1
        if same_head[k] >= m.document_start:
            row.head_before = capped(rows[same_head[k]].head_before + 1, MAX_REPEATS)
            row.sentences_since_head = bin_of(m.segment - mentions[same_head[k]].segment)
        if same_string[k] >= m.document_start:
            row.string_before = capped(rows[same_string[k]].string_before + 1, MAX_REPEATS)
        if m.segment != mentions[segment_start].segment:
            segment_start = k
        if m.turn != mentions[turn_start].turn:
            turn_start = k
        row.place_in_sentence = capped(k - segment_start, 5)
        row.sentence_index = bin_of(m.segment - mentions[m.document_start].segment)
        row.place_in_turn = bin_of(m.segment - mentions[turn_start].segment) // 2
        row.turn_length = k - turn_start + 1  # so far; the next pass takes the turn's last count
        first_persons = second_persons = 0
        for j in range(max(k - NEARBY, m.document_start), min(k + NEARBY, n)):
            if mentions[j].document_start == m.document_start:
                first_persons += mentions[j].kind == s.I_
                second_persons += mentions[j].kind == s.YOU
        row.first_persons = bin_of(first_persons) // 2
        row.second_persons = bin_of(second_persons) // 2


cdef void describe_before_later(
    Mention* mentions, Int n, Int* same_head, Int* same_string, Description* rows
) noexcept nogil:
    cdef Int turn_length = 0
    for k in range(n - 1, -1, -1):
        row, m = &rows[k], &mentions[k]
        if k == n - 1 or m.turn != mentions[k + 1].turn:
            turn_length = row.turn_length
        row.turn_length = bin_of(turn_length) // 2
        if same_head[k] >= m.document_start:
            rows[same_head[k]].head_after = capped(row.head_after + 1, MAX_REPEATS)
        if same_string[k] >= m.document_start:
            rows[same_string[k]].string_after = capped(row.string_after + 1, MAX_REPEATS)
        if m.awaits >= 0 and has(IS_PERSONAL, m.kind):
            subject = &mentions[m.awaits]
            row.awaited_kind, row.awaited_seen = subject.kind, rows[m.awaits].head_before > 0
            if disagree(m, subject):
                row.awaited_fit = CLASHES
            else:
                row.awaited_fit = AGREES_AS_PERSON if subject.semclass == s.PERSON else AGREES
