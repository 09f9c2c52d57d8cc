# Dependency trees, made projective so that every subtree is a span.

cdef enum:
    N_LINKS = 7  # the arrays of ``Dependencies``

cdef CodeSet PREDICATE = code_set(DEP.among("attr acomp"))
cdef Int EXPLETIVE = DEP["expl"], COPULA = DEP["cop"]


def project(heads, segments):
    """Return the ``links`` of ``Dependencies``.

    Subtrees grow bottom-up. A dependent that is cut off from its head joins the next tree that it
    touches. A word on a cycle, which a Doc can have, stays a root.
    """
    hand = Handover()
    cdef Int n = size(heads, 0), queued = 0, position = 0, word, edge, other
    head, segment = hand.indices(heads, n, -1, n), hand.ints(segments, n)
    n_pending, done = hand.filled(n, 0), hand.filled(n, 0)
    block = hand.filled(n, -1)  # at either edge of a finished subtree: that subtree's root
    result = empty(INT, N_LINKS, n)
    links = <Int*>data(result)
    parent, left, right = links, links + n, links + 2 * n
    eldest, sibling, queue, end = links + 3 * n, links + 4 * n, links + 5 * n, links + 6 * n
    with nogil:
        for word in range(n):
            parent[word] = eldest[word] = sibling[word] = -1
            left[word] = right[word] = queue[word] = word
            if head[word] >= 0:
                n_pending[head[word]] += 1
        for word in range(n):
            if n_pending[word] == 0:
                queue[queued] = word
                queued += 1
        while position < queued:
            word = queue[position]
            position += 1
            done[word] = 1
            for leftwards in range(1, -1, -1):
                edge = word - 1 if leftwards else word + 1
                while 0 <= edge < n and segment[edge] == segment[word]:
                    other = block[edge]
                    if other < 0 or head[other] < 0 or not done[head[other]]:
                        break
                    parent[other] = word
                    if leftwards:
                        left[word], edge = left[other], left[other] - 1
                    else:
                        right[word], edge = right[other], right[other] + 1
            block[left[word]] = block[right[word]] = word
            if head[word] >= 0:
                n_pending[head[word]] -= 1
                if n_pending[head[word]] == 0:
                    queue[queued] = head[word]
                    queued += 1
        for word in range(n - 1, -1, -1):
            end[word] = right[word] + 1
            if parent[word] >= 0:
                sibling[word] = eldest[parent[word]]
                eldest[parent[word]] = word
    return result


def promote_predicates(records):
    """Return the heads and relations with each predicate over its *be*, or None if none changes."""
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int n = words.n
    cdef bint any_promoted = False
    promoted = hand.filled(n + 1, -1)
    heads, relations = empty(INT, n), empty(INT, n)
    head, dep = <Int*>data(heads), <Int*>data(relations)
    with nogil:
        for i in range(n):
            promoted[i] = within(predicate_of(words, i), n)
        for i in range(n):
            word = word_at(words, i)
            head[i], dep[i] = promoted[within(word.parent, n + 1)], word.dep
        for copula in range(n):
            predicate = promoted[copula]
            if predicate != copula:
                head[predicate], dep[predicate] = head[copula], dep[copula]
                head[copula], dep[copula], any_promoted = predicate, COPULA, True
    return (heads, relations) if any_promoted else None


cdef Int predicate_of(Words words, Int index) noexcept nogil:
    """Return the first predicate of a form of *be*, or else the word. "There is" has none."""
    word = word_at(words, index)
    cdef Int found = index, child = word.eldest if word.is_be else -1
    while child >= 0:
        dependent = word_at(words, child)
        if dependent.dep == EXPLETIVE:
            return index
        if found == index and has(PREDICATE, dependent.dep) and not dependent.is_be:
            found = child
        child = dependent.sibling
    return found
