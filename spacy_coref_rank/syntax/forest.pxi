# Spans in pre-order, and the trees that they make.

cdef Int N_TAGS = len(TAG.names)
cdef Int* TAG_IDS = constants.ints(TAG.ids, N_TAGS)


cdef void sort_spans(Int* start, Int* end, Int n, Int* order) noexcept nogil:
    """Write the spans' indices by start, then longest first, and then as given.

    Shellsort is quick on spans that are nearly in order, and needs no buffer.
    """
    cdef Int gap = 1, at
    for i in range(n):
        order[i] = i
    while 9 * gap < n:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, n):
            span, at = order[i], i
            while at >= gap and comes_before(span, order[at - gap], start, end):
                order[at] = order[at - gap]
                at -= gap
            order[at] = span
        gap //= 3


cdef inline bint comes_before(Int span, Int other, Int* start, Int* end) noexcept nogil:
    if start[span] != start[other]:
        return start[span] < start[other]
    return end[span] > end[other] if end[span] != end[other] else span < other


def grow_forest(phrase_labels, phrase_starts, phrase_ends, label_ids, tags, lowers):
    """Merge phrases and words into nodes.

    Return the nodes' starts, ends, labels, words and parents as rows, and each word's node.
    """
    hand = Handover()
    cdef Int n_words = size(tags, 0), n_phrases = size(phrase_labels, 0), word = 0, phrase
    cdef Int n = n_words + n_phrases
    ids = hand.ints(label_ids, size(label_ids, 0))
    label = hand.indices(phrase_labels, n_phrases, 0, size(label_ids, 0))
    start = hand.indices(phrase_starts, n_phrases, 0, n_words)
    end = hand.indices(phrase_ends, n_phrases, 0, n_words + 1)
    tag, lower = hand.indices(tags, n_words, 0, N_TAGS), hand.ints(lowers, n_words)
    order = hand.filled(n_phrases, 0)
    table, preterminals = empty(INT, 5, n), empty(INT, n_words)
    nodes, preterminal = <Int*>data(table), <Int*>data(preterminals)
    starts, ends, hashes = nodes, nodes + n, nodes + 2 * n
    spellings, parent = nodes + 3 * n, nodes + 4 * n
    with nogil:
        sort_spans(start, end, n_phrases, order)
        for node in range(n):
            phrase = order[node - word] if node - word < n_phrases else -1
            if phrase >= 0 and start[phrase] <= word:
                starts[node], ends[node] = start[phrase], end[phrase]
                hashes[node], spellings[node] = ids[label[phrase]], 0
            else:
                starts[node], ends[node], preterminal[word] = word, word + 1, node
                hashes[node], spellings[node] = TAG_IDS[tag[word]], lower[word]
                word += 1
            parent[node] = enclosing(node, ends, parent)
    return table, preterminals


def drop_crossing(starts, ends, scores):
    """Return the spans' indices in pre-order, less repeats and the weaker of two that cross."""
    hand = Handover()
    cdef Int n = size(starts, 0), depth = 0, below, count = 0, span, following
    cdef bint wins
    start, end = hand.ints(starts, n), hand.ints(ends, n)
    score = <double*>hand.read(scores, DOUBLE, n)
    stack = hand.filled(n, 0)  # the places in ``order`` of the open spans, innermost last
    result = empty(INT, n)
    order = <Int*>data(result)
    with nogil:
        sort_spans(start, end, n, order)
        for at in range(n):
            span, following = order[at], order[min(at + 1, n - 1)]
            if at + 1 < n and start[following] == start[span] and end[following] == end[span]:
                order[at], order[at + 1] = -1, following if score[following] > score[span] else span
                continue
            while depth and end[order[stack[depth - 1]]] <= start[span]:
                depth -= 1
            wins, below = True, depth
            while wins and below and end[order[stack[below - 1]]] < end[span]:
                below -= 1
                wins = score[span] > score[order[stack[below]]]
            if wins:
                for crossed in range(below, depth):
                    order[stack[crossed]] = -1
                stack[below], depth = at, below + 1
            else:
                order[at] = -1
        for at in range(n):
            span = order[count] = order[at]
            count += span >= 0
    return result[:count]
