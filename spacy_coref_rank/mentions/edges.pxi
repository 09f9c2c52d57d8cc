# The words at which a mention may start or end, and what the finder's network knows of each.

cpdef enum:
    LEFT, RIGHT, COORDINATION  # the *slots*: the edges to choose for one head

cdef enum:
    MAX_LEFT = 12, MAX_RIGHT = 60  # words searched from the head; the subtree's own edges count too
    BEFORE = 2, BEYOND = 14  # of those, words searched outside the subtree
    MAX_REACH = 150  # words from a head to an edge of its subtree that may end its mention
    MOST_EDGES = MAX_LEFT + MAX_RIGHT + 4  # with the head on both sides, and the subtree's two

PRONOUN = TAG.among("PRP PRP$")
NEVER_HEAD = TAG.among("WDT WP WP$ WRB EX , . : `` '' -LRB- -RRB- HYPH CC TO POS MD")
cdef CodeSet IS_PRONOUN_TAG = code_set(PRONOUN), IS_NEVER_HEAD = code_set(NEVER_HEAD)
cdef CodeSet NEVER_FIRST = code_set(TAG.among(", . : -RRB- HYPH CC TO POS MD VBZ VBP"))
cdef CodeSet NEVER_LAST = code_set(TAG.among(", . : -LRB- HYPH CC `` MD PRP$ WDT"))
cdef CodeSet ARGUMENT = code_set(DEP.among("nsubj nsubjpass dobj pobj attr dative poss appos"))
cdef CodeSet SPECIFIER = code_set(DEP.among("det nummod mark"))
cdef Int COMMA = TAG[","], OPENING = TAG["-LRB-"], CLOSING = TAG["-RRB-"], QUOTE = string_id('"')

cdef struct Edge:
    Int slot
    # Words; -1 is none.
    Int head, governor, det
    Int previous, next  # on either side of the head
    Int edge
    Int outer, beyond  # the first and the second word outside the edge
    Int branch  # the head's dependent that holds the edge
    Int block  # the head of the largest subtree that comes next outside, past one punctuation mark
    # Values.
    Int distance
    Int place  # whether the edge is in the head's subtree, at its end, or the head itself
    Int closes_branch
    Int block_place  # whether the block hangs on the head, inside the span, or on the governor
    Int entity_cut, head_in_entity
    # What lies from the head to the edge.
    Int verbs, commas
    Int quotes  # whether one is left open
    Int brackets  # 1 if more open than close, -1 if fewer

cdef Edge an_edge
CANDIDATE = dtype_of(an_edge)


def list_edges(records, Int start, Int most):
    """Return up to ``most`` ``CANDIDATE``s from a word on, and the word at which they stop."""
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int room = min(most, MOST_EDGES * words.n), count = 0, head = start
    require(0 <= start and most >= MOST_EDGES, "room for the edges of one word")
    result = empty(CANDIDATE, room)
    rows = <Edge*>data(result)
    with nogil:
        while head < words.n and count + MOST_EDGES <= room:
            if may_be_head(word_at(words, head)):
                count += add_left_edges(words, head, rows + count)
                count += add_right_edges(words, head, rows + count)
            head += 1
        for i in range(count):
            describe_edge(words, &rows[i])
    return result[:count], head


cdef bint may_be_head(Word* word) noexcept nogil:
    # Only a name can corefer from inside a compound.
    if has(NOUN, word.tag) and (word.dep != COMPOUND or has(PROPER, word.tag)):
        return True
    if has(IS_PRONOUN_TAG, word.tag):
        return True
    if has(IS_NEVER_HEAD, word.tag):
        return False
    if has(ARGUMENT, word.dep) or word.det >= 0 or word.poss >= 0:
        return True
    return not has(SPECIFIER, word.dep) and (word.tag == NUMERAL or listed(word).stands_alone != 0)


cdef Int add_left_edges(Words words, Int head, Edge* rows) noexcept nogil:
    word = word_at(words, head)
    cdef Int count = 0, own = word.left if head - word.left <= MAX_REACH else head
    cdef Int limit = word.left if has(IS_PRONOUN_TAG, word.tag) else word.left - BEFORE
    cdef bint plausible
    limit = max(limit, head - MAX_LEFT, word.segment_first)
    for edge in range(min(own, limit), head + 1):
        plausible = edge >= limit and not has(NEVER_FIRST, word_at(words, edge).tag)
        if plausible or edge == own or edge == head:
            rows[count].head, rows[count].slot, rows[count].edge = head, LEFT, edge
            count += 1
    return count


cdef Int add_right_edges(Words words, Int head, Edge* rows) noexcept nogil:
    word = word_at(words, head)
    cdef Int count = 0, own = word.right - has(PUNCTUATION, word_at(words, word.right).tag)
    cdef Int limit = word.right if has(IS_PRONOUN_TAG, word.tag) else word.right + BEYOND
    cdef bint coordinates = word.dep != CONJ and word.conj > head, closes, plausible
    own = own if own - head <= MAX_REACH else head
    limit = min(limit, head + MAX_RIGHT, word.segment_last)
    for edge in range(head, max(own, limit) + 1):
        last = word_at(words, edge)
        closes = last.parent < edge and (
            last.right == edge or has(NOUN, last.tag) or edge <= word.right
        )
        plausible = edge <= limit and (closes or edge <= head + 2) and not has(NEVER_LAST, last.tag)
        if plausible or edge == own or edge == head:
            rows[count].head, rows[count].edge = head, edge
            rows[count].slot = COORDINATION if coordinates and edge >= word.conj else RIGHT
            count += 1
    return count


cdef void describe_edge(Words words, Edge* row) noexcept nogil:
    """Write the fields that follow from ``head``, ``slot`` and ``edge``."""
    head = word_at(words, row.head)
    cdef Int edge = row.edge, low, high, subtree_edge, branch_edge, child, above
    cdef bint is_inside = head.left <= edge <= head.right
    row.governor, row.det, row.previous, row.next = head.parent, head.det, head.previous, head.next
    row.head_in_entity = bits(
        head.continues_entity != 0, word_at(words, row.head + 1).continues_entity != 0, False
    )
    row.branch, child = -1, head.eldest if is_inside and edge != row.head else -1
    while child >= 0 and word_at(words, child).left <= edge:
        row.branch = child
        child = word_at(words, child).sibling
    if row.slot == LEFT:
        low, high, subtree_edge = edge, row.head, head.left
        branch_edge = word_at(words, row.branch).left
        row.outer = word_at(words, edge).previous
        row.beyond = word_at(words, row.outer).previous
        row.block = past_punctuation(words, row).closes
        row.entity_cut = word_at(words, edge).continues_entity
    else:
        low, high, subtree_edge = row.head, edge, head.right
        branch_edge = word_at(words, row.branch).right
        row.outer = word_at(words, edge).next
        row.beyond = word_at(words, row.outer).next
        row.block = past_punctuation(words, row).opens
        row.entity_cut = word_at(words, edge + 1).continues_entity
    row.distance, row.closes_branch = bin_of(high - low), branch_edge == edge
    row.place = bits(is_inside, edge == subtree_edge, edge == row.head)
    row.block_place, above = 0, word_at(words, row.block).parent
    if row.block >= 0:
        row.block_place = 1 + bits(above == row.head, low <= above <= high, above == head.parent)
    count_between(words, low, high, row)


cdef inline Word* past_punctuation(Words words, Edge* row) noexcept nogil:
    outer = word_at(words, row.outer)
    return word_at(words, row.beyond) if has(PUNCTUATION, outer.tag) else outer


cdef void count_between(Words words, Int low, Int high, Edge* row) noexcept nogil:
    cdef Int verbs = 0, commas = 0, quotes = 0, brackets = 0
    for between in range(low, high + 1):
        word = word_at(words, between)
        verbs += has(VERB, word.tag)
        commas += word.tag == COMMA
        quotes += word.lower == QUOTE
        brackets += 1 if word.tag == OPENING else -1 if word.tag == CLOSING else 0
    row.verbs, row.commas, row.quotes = min(verbs, 3), min(commas, 3), quotes % 2
    row.brackets = capped(brackets + 1, 2) - 1
