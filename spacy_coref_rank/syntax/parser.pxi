# The constituency parser's candidates, and the phrases that their scores make.

cpdef enum:
    MAX_EDGES = 10  # on each side; beyond that, a head's dependents form one flat phrase

cdef enum:
    MOST_CANDIDATES = (MAX_EDGES + 1) * (MAX_EDGES + 1)  # of one head

cdef double NEGLIGIBLE = -12.0  # a score this far below the best adds nothing to a softmax

cdef struct Candidate:
    # Words; -1 is none.
    Int head, governor, first, last, before, after
    Int left, right  # the farthest dependent that the phrase takes in, on each side
    Int next_left, next_right  # the nearest that it leaves out
    Int first_left, last_right  # the head's farthest
    Int end  # of the segment
    # Values.
    Int length, n_left, n_right
    Int subject  # whether the head has one, whether it is inside, and whether it follows
    Int whole  # the sides on which no dependent is left out
    Int is_top  # a root with all its dependents

cdef Candidate a_candidate
CANDIDATE = dtype_of(a_candidate)


def list_candidates(records, Int start, Int most):
    """Return up to ``most`` ``CANDIDATE``s from a word on, and the word at which they stop."""
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int room = min(most, MOST_CANDIDATES * words.n), count = 0, head = start
    require(0 <= start and most >= MOST_CANDIDATES, "room for the candidates of one word")
    dependents = <Int*>hand.scratch(words.n + 3, sizeof(Int))
    result = empty(CANDIDATE, room)
    rows = <Candidate*>data(result)
    with nogil:
        while head < words.n and count + MOST_CANDIDATES <= room:
            if not has(PUNCTUATION, word_at(words, head).tag):
                count += add_candidates(words, head, dependents, rows + count)
            head += 1
    return result[:count], head


cdef Int add_candidates(Words words, Int head, Int* dependents, Candidate* rows) noexcept nogil:
    """Write the candidates of one head, and return their number.

    The buffer ``dependents`` receives those that are more than punctuation. A -1 stands at each
    end, and another for the head at ``middle``: -1, left ..., -1, right ..., -1.
    """
    word = word_at(words, head)
    cdef Int count = 0, middle = 1, stop = 2, child = word.eldest, first, last
    dependents[0] = dependents[1] = -1
    while child >= 0 and stop < words.n + 2:
        if first_content(words, child) <= word_at(words, child).right:
            if child < head:
                dependents[middle], dependents[stop] = child, -1
                middle += 1
            else:
                dependents[stop] = child
            stop += 1
        child = word_at(words, child).sibling
    dependents[stop] = -1
    for i in range(middle, 0, -1):
        if middle - i >= MAX_EDGES and i > 1:
            continue
        first = head if i == middle else first_content(words, dependents[i])
        for j in range(middle, stop):
            if j - middle >= MAX_EDGES and j < stop - 1:
                continue
            last = head if j == middle else last_content(words, dependents[j])
            row = &rows[count]
            count += 1
            row.head, row.governor, row.end = head, word.parent, word.segment_last
            row.first, row.last, row.length = first, last, bin_of(last - first)
            row.before, row.after = word_at(words, first).previous, word_at(words, last).next
            row.left, row.next_left = dependents[i], dependents[i - 1]
            row.right, row.next_right = dependents[j], dependents[j + 1]
            row.first_left, row.last_right = dependents[1], dependents[stop - 1]
            row.n_left, row.n_right = min(middle - i, 4), min(j - middle, 4)
            row.whole = bits(i == 1, j == stop - 1, False)
            row.is_top = i == 1 and j == stop - 1 and word.parent < 0
            row.subject = 0
            if word.subject >= 0:
                row.subject = 1 + bits(first <= word.subject <= last, word.subject > head, False)
    return count


cdef inline Int first_content(Words words, Int head) noexcept nogil:
    return word_at(words, word_at(words, head).left).content_after


cdef inline Int last_content(Words words, Int head) noexcept nogil:
    return word_at(words, word_at(words, head).right).content_before


def add_likely_phrases(candidates, label_scores, Int count, span_table, span_scores):
    """Add the start, end and chain of each root, and of each phrase that is more likely than not.

    A candidate's first score is for no phrase, and the others are for the chains. ``span_table``
    has ``count`` columns so far, and the new count is returned.
    """
    hand = Handover()
    cdef Int n = size(candidates, 0), width = size(label_scores, 1), room = size(span_scores, 0)
    cdef Int best
    cdef double odds, probability
    require(width >= 2, "a score for at least one chain of labels")
    require(0 <= count <= room - n, "room for every candidate")
    cdef double max_lead = log(width)  # all chains together cannot make up for this lead
    rows = <Candidate*>hand.read(candidates, CANDIDATE, n)
    scores = <float*>hand.read(label_scores, FLOAT, n, width)
    spans = <Int*>hand.write(span_table, INT, 3, room)
    starts, ends, chain = spans, spans + room, spans + 2 * room
    score = <double*>hand.write(span_scores, DOUBLE, room)
    with nogil:
        for i in range(n):
            row, own, best = &rows[i], scores + i * width, 1
            for label in range(2, width):
                best = label if own[label] > own[best] else best
            if own[0] - own[best] > max_lead and not row.is_top:
                continue
            odds = 0  # of all chains together, against the best one
            for label in range(1, width):
                if own[label] - own[best] > NEGLIGIBLE:
                    odds += expf(own[label] - own[best])
            probability = odds / (odds + expf(own[0] - own[best]))
            if probability > 0.5 or row.is_top:
                starts[count], ends[count], chain[count] = row.first, row.last + 1, best - 1
                score[count] = probability + row.is_top
                count += 1
    return count


cdef struct PhraseList:
    Int* chains  # [chain, place]: a label, or -1
    Int longest
    Int* label
    Int* start
    Int* end
    Int count


cdef void add_chain(PhraseList* phrases, Int chain, Int start, Int end) noexcept nogil:
    for place in range(chain * phrases.longest, (chain + 1) * phrases.longest):
        if phrases.chains[place] >= 0:
            phrases.label[phrases.count] = phrases.chains[place]
            phrases.start[phrases.count], phrases.end[phrases.count] = start, end
            phrases.count += 1


def list_phrases(span_starts, span_ends, span_chains, records, sentences, chains):
    """Return the labels, starts and ends as rows, under one root for each sentence.

    A phrase over all but punctuation is stretched to be that root. Otherwise the last chain but
    one (S) is added, or the last (X) if the sentence is only punctuation.
    """
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int n = size(span_starts, 0), n_chains = size(chains, 0), n_sentences = 0
    cdef Int at = 0, first = 0, top
    cdef PhraseList phrases
    require(n_chains >= 2, "the two chains for added tops")
    starts, ends = hand.ints(span_starts, n), hand.ints(span_ends, n)
    chain, sentence = hand.indices(span_chains, n, 0, n_chains), hand.ints(sentences, words.n)
    for i in range(words.n):
        n_sentences += i == 0 or sentence[i] != sentence[i - 1]
    phrases.longest, phrases.count = size(chains, 1), 0
    phrases.chains = <Int*>hand.read(chains, INT, n_chains, phrases.longest)
    cdef Int room = (n + n_sentences) * phrases.longest
    result = empty(INT, 3, room)
    phrases.label = <Int*>data(result)
    phrases.start, phrases.end = phrases.label + room, phrases.label + 2 * room
    with nogil:
        for stop in range(1, words.n + 1):
            if stop < words.n and sentence[stop] == sentence[first]:
                continue
            start = word_at(words, first).content_after
            end = word_at(words, stop - 1).content_before + 1
            top = n_chains - 2 if start < stop else n_chains - 1
            if at < n and starts[at] == start and ends[at] == end:
                top, at = chain[at], at + 1
            add_chain(&phrases, top, first, stop)
            while at < n and starts[at] < stop:
                add_chain(&phrases, chain[at], starts[at], ends[at])
                at += 1
            first = stop
    return result[:, : phrases.count]
