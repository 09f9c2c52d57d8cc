# The mention table and the word tables, checked where Python hands them over.

cdef Mention a_mention
cdef Entry an_entry
require_layout(a_mention, sizeof(Mention), MENTION)
require_layout(an_entry, sizeof(Entry), ENTRY)

cdef CodeSet IS_PERSONAL = code_set(python_schema.IS_PERSONAL)
cdef CodeSet IS_NOMINAL = code_set(python_schema.IS_NOMINAL)
cdef CodeSet IS_DESCRIPTION = code_set(python_schema.IS_DESCRIPTION)


cdef Mention* read_mentions(Handover hand, table, Int n_words) except NULL:
    """Return a mention table in which every word and mention that loops follow is in range."""
    cdef Int n = size(table, 0)
    cdef bint fits = True
    mentions = <Mention*>hand.write(table, MENTION, n)
    for k in range(n):
        m = &mentions[k]
        fits &= 0 <= m.start < n_words and 0 <= m.end <= n_words and 0 <= m.head < n_words
        fits &= 0 <= m.name_start <= m.name_end - (m.name != 0) and m.name_end <= n_words
        fits &= 0 <= m.segment < n_words and 0 <= m.document_start <= k
        fits &= -1 <= m.outer < n and -1 <= m.possessor < n and -1 <= m.co_subject < n
        fits &= -1 <= m.awaits < n and -1 <= m.speaker < n and -1 <= m.addressee < n
    require(fits, "mentions that refer only to the words and mentions of their batch")
    return mentions


cdef struct Entries:
    Entry* rows
    Int n


cdef Entries read_entries(Handover hand, word_tables) except *:
    cdef Int n = size(word_tables.entries, 0)
    require(n > 0, "word tables with an entry for unknown words")
    return Entries(<Entry*>hand.read(word_tables.entries, ENTRY, n), n)


cdef inline Entry* entry_at(Entries entries, Int row) noexcept nogil:
    return &entries.rows[within(row, entries.n)]


cdef struct Synsets:  # a value for each
    int32_t* values
    Int n


cdef Synsets read_synsets(Handover hand, values) except *:
    cdef Int n = size(values, 0)
    require(n > 0, "word tables with a synset for none")
    return Synsets(<int32_t*>hand.read(values, INT32, n), n)


cdef inline Int of_synset(Synsets synsets, Int synset) noexcept nogil:
    return synsets.values[within(synset, synsets.n)]
