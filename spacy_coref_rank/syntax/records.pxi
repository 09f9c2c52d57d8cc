# The table of ``Word`` records, which _loops.pxd describes.

cdef enum:
    N_COPIED_COLUMNS = 10
    N_COPIED_LINKS = 5
    BOTTOM_UP = 5  # that row of the links

cdef Word a_word
WORD = dtype_of(a_word)
require(WORD.names[:N_COPIED_COLUMNS] == ROW.names[:N_COPIED_COLUMNS], "the same first columns")

cdef Int DET, POSS, CONJ, APPOS, AMOD, AUX, MARK, WH_ADVERB = TAG["WRB"]
DET, POSS, CONJ, APPOS, AMOD, AUX, MARK = DEP.codes("det poss conj appos amod aux mark")
cdef CodeSet SUBJECT = code_set(labels.SUBJECT)
cdef CodeSet COMPLEMENT = code_set(DEP.among("acomp attr dobj oprd"))
cdef CodeSet CLAUSE = code_set(DEP.among("ccomp xcomp csubj"))
_BE = np.array(list(map(string_id, "be am is are was were been being 's 're 'm".split())), INT)
cdef Int N_FORMS_OF_BE = len(_BE)
cdef Int* FORMS_OF_BE = constants.ints(_BE, N_FORMS_OF_BE)


cdef Words read_words(Handover hand, records) except *:
    cdef Int n_rows = size(records, 0)
    require(n_rows > 0, "a last record that stands for no word")
    return Words(<Word*>hand.read(records, WORD, n_rows), n_rows - 1)


def word_records(word_columns, dependency_links):
    """Return the table of ``WORD``s, given the columns of ``Words`` and their trees' ``links``."""
    hand = Handover()
    cdef Int n = size(word_columns, 1)
    columns = <Int*>hand.read(word_columns, INT, sizeof(Columns) // sizeof(Int), n)
    links = <Int*>hand.read(dependency_links, INT, N_LINKS, n)
    result = empty(WORD, n + 1)
    cdef Words words = Words(<Word*>data(result), n)
    with nogil:
        memset(words.rows, 0xFF, (n + 1) * sizeof(Word))  # every field is -1
        for i in range(n):
            fields = <Int*>word_at(words, i)
            for field in range(<Int>N_COPIED_COLUMNS):
                fields[field] = columns[field * n + i]
            for field in range(<Int>N_COPIED_LINKS):
                fields[N_COPIED_COLUMNS + field] = links[field * n + i]
        add_neighbours(words)
        add_relatives(words, links + BOTTOM_UP * n)
    return result


cdef void add_neighbours(Words words) noexcept nogil:
    sentinel = word_at(words, -1)
    sentinel.shape = sentinel.entity = sentinel.continues_entity = sentinel.is_be = 0
    sentinel.content_after = words.n
    for i in range(words.n):
        word, before = word_at(words, i), word_at(words, i - 1)
        word.content_before = before.content_before if has(PUNCTUATION, word.tag) else i
        word.is_be = 0
        for form in range(N_FORMS_OF_BE if has(VERB, word.tag) else 0):
            word.is_be |= word.lower == FORMS_OF_BE[form]
        word.segment_first = word.opens = word.closes = i
        if word.segment == before.segment:
            word.previous, before.next, word.segment_first = i - 1, i, before.segment_first
        word_at(words, word.left).opens = i  # of subtrees with one start, the last is largest
    for i in range(words.n - 1, -1, -1):
        word, after = word_at(words, i), word_at(words, i + 1)
        word.content_after = after.content_after if has(PUNCTUATION, word.tag) else i
        word.segment_last = i if word.next < 0 else after.segment_last
        word_at(words, word.right).closes = i


cdef void add_relatives(Words words, Int* bottom_up) noexcept nogil:
    for i in range(words.n - 1, -1, -1):  # from the right, so that the first one stays
        word = word_at(words, i)
        if word.parent < 0:
            continue
        parent = word_at(words, word.parent)
        if word.dep == DET:
            parent.det = i
        elif word.dep == POSS:
            parent.poss = i
        elif word.dep == CONJ:
            parent.conj = i
        elif word.dep == APPOS:
            parent.appos = i
        elif word.dep == AMOD:
            parent.adjective = i
        elif word.dep == AUX:
            parent.aux = i
        elif has(SUBJECT, word.dep):
            parent.subject = i
        elif has(COMPLEMENT, word.dep):
            parent.complement = i
        elif has(CLAUSE, word.dep):
            parent.clause = i
        if word.dep == MARK or word.tag == WH_ADVERB:
            parent.mark = i
        if i > word.parent:
            parent.post = i
    for i in range(words.n - 1, -1, -1):
        word = word_at(words, bottom_up[i])
        parent = word_at(words, word.parent)
        word.verb = word.parent if has(VERB, parent.tag) and parent.dep != AMOD else parent.verb
