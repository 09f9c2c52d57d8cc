# The mention table's fields that follow from the words, their syntax and the word tables.

cdef enum:
    MAX_TITLE = 15  # words
    MAX_CLAUSES = 3  # searched upwards for a subject

cdef CodeMap ROLE_OF_DEP = code_map(
    code_table(
        DEP.names,
        {
            s.SUBJECT: "nsubj nsubjpass",
            s.OBJECT: "dobj dative",
            s.PREPOSITIONAL: "pobj",
            s.POSSESSOR: "poss",
            s.PREDICATE: "attr oprd",
            s.APPOSITION: "appos",
            s.CONJUNCT: "conj",
            s.MODIFIER: "compound nmod amod",
        },
    )
)
cdef Int ATTR = DEP["attr"], FULL_STOP = TAG["."]

# What the steps read of a batch.
cdef struct Text:
    Words words
    Int* at_head  # [word]: the mention that it heads, or -1
    Bool* proper  # [word]
    Int* singular  # [word]: the two arrays of ``WordRows``
    Int* vector
    Entries entries
    Synsets supersenses


def describe_spans(spans, records, forest, proper, word_tables, word_rows):
    """Return the mention table, without its names, and two arrays.

    The first has the mention that each word heads, or -1, and one more -1 for no word. The second
    has the head of each mention's name, or -1.
    """
    hand = Handover()
    cdef Text text
    text.words = read_words(hand, records)
    cdef Int n = size(spans.start, 0), n_words = text.words.n
    table, heading, name_heads = zeros(MENTION, n), empty(INT, n_words + 1), empty(INT, n)
    mentions, name_head = <Mention*>data(table), <Int*>data(name_heads)
    text.at_head, text.proper = <Int*>data(heading), <Bool*>hand.read(proper, BOOL, n_words)
    text.singular = hand.ints(word_rows.singular, n_words + 1)
    text.vector = hand.ints(word_rows.vector, n_words + 1)
    text.entries = read_entries(hand, word_tables)
    text.supersenses = read_synsets(hand, word_tables.supersense)
    add_places(hand, mentions, n, spans, forest, &text)
    dependents = <Dependents*>hand.scratch(n_words + 1, sizeof(Dependents))
    with nogil:
        list_dependents(text.words, dependents)
        add_documents(mentions, n, text.words)
        for k in range(n):
            m = &mentions[k]
            add_syntax(m, &text)
            add_kind(m, &text)
            name_head[k] = head_of_name(m, &text)
            add_wording(m, &text)
            add_meaning(m, &text)
            if m.kind == s.IT and m.role == s.SUBJECT:
                add_dummy(m, text.words, dependents)
    return table, heading, name_heads


cdef int add_places(Handover hand, Mention* mentions, Int n, spans, forest, Text* text) except -1:
    """Copy the spans, and write each one's node and the mention around it.

    Its node is the highest with exactly its words, or else the lowest over them.
    """
    cdef Int n_words = text.words.n, n_nodes = size(forest.parent, 0), node
    start = hand.indices(spans.start, n, 0, n_words)
    end = hand.indices(spans.end, n, 0, n_words + 1)
    head, refers = hand.indices(spans.head, n, 0, n_words), <Bool*>hand.read(spans.refers, BOOL, n)
    preterminal = hand.indices(forest.preterminal, n_words, 0, n_nodes)
    starts, ends = hand.ints(forest.start, n_nodes), hand.ints(forest.end, n_nodes)
    parent, outer = hand.parents(forest.parent, n_nodes), hand.filled(n, -1)
    for word in range(n_words + 1):
        text.at_head[word] = -1
    for k in range(n):
        m = &mentions[k]
        m.start, m.end, m.head, m.refers = start[k], end[k], head[k], refers[k]
        node = preterminal[m.start]
        while parent[node] >= 0 and (
            ends[node] < m.end or (starts[parent[node]] == m.start and ends[parent[node]] == m.end)
        ):
            node = parent[node]
        m.node, text.at_head[m.head] = node, k
        m.outer = outer[k] = enclosing(k, end, outer)
    return 0


cdef void add_documents(Mention* mentions, Int n, Words words) noexcept nogil:
    """Write each mention's place in its document."""
    cdef Int document = -1, document_start = 0, outermost = 0
    for k in range(n):
        m = &mentions[k]
        head = word_at(words, m.head)
        if head.document != document:
            document, document_start = head.document, k
        if m.outer < 0:
            outermost = k
        m.segment, m.document_start, m.outermost = head.segment, document_start, outermost
        m.in_title = (
            word_at(words, head.segment_first - 1).paragraph != head.paragraph
            and word_at(words, head.segment_last + 1).paragraph != head.paragraph
            and word_at(words, head.segment_last).tag != FULL_STOP
            and head.segment_last - head.segment_first < MAX_TITLE
        )


cdef inline Int headed_by(Text* text, Int word) noexcept nogil:
    return text.at_head[within(word, text.words.n + 1)]


cdef inline Int inside(Mention* m, Int word) noexcept nogil:
    """Return the word if the mention holds it, else -1."""
    return word if m.start <= word < m.end else -1


cdef void add_syntax(Mention* m, Text* text) noexcept nogil:
    """Write a mention's place in its clause."""
    words = text.words
    head = word_at(words, m.head)
    governor, verb = word_at(words, head.parent), word_at(words, head.verb)
    scope = head if head.parent < 0 else governor
    cdef Int role = look_up(&ROLE_OF_DEP, head.dep)
    m.role = s.REFLEXIVE if listed(head).is_reflexive else role
    m.governor, m.scope_start, m.scope_end = head.parent, scope.left, scope.right + 1
    m.verb, m.verb_word, m.upper_verb = head.verb, verb.lower, verb.verb
    m.possessor = headed_by(text, inside(m, head.poss))
    m.apposed_to = head.parent if head.dep == APPOS else -1
    m.has_apposition = head.appos >= 0
    m.subject_of_predicate = governor.subject if head.dep == ATTR and governor.is_be else -1

    m.awaits, clause = -1, verb
    for _ in range(<Int>MAX_CLAUSES):
        if word_at(words, clause.subject).left > m.head:
            m.awaits = headed_by(text, clause.subject)
            break
        clause = word_at(words, clause.verb)
    clause = governor
    for _ in range(<Int>MAX_CLAUSES):  # a conjoined verb without a subject shares the first one's
        if clause.subject < 0 and clause.dep == CONJ:
            clause = word_at(words, clause.parent)
    m.co_subject = headed_by(text, clause.subject) if role == s.OBJECT else -1

    if m.role == s.SUBJECT and listed(word_at(words, head.next)).is_floating:  # "they both"
        m.several = True
    elif listed(governor).is_of:  # "two of them"
        counter = word_at(words, governor.parent)
        m.several = listed(counter).is_floating != 0 or counter.tag == NUMERAL
