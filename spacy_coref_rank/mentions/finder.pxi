# From the scores of the candidate edges to mentions.

cpdef enum:
    EDGE, REFERS, COREFERS, N_OUTPUTS  # the network's


cdef inline double probability_of(float log_odds) noexcept nogil:
    return 1 / (1 + <double>expf(-log_odds))


def add_likely_mentions(
    candidates, edge_scores, double min_corefers, Int count, place_table, referring, strengths
):
    """Add the mentions that the best edges make, after the first ``count``. Return the new count.

    The rows of ``place_table`` are their starts, ends and heads.
    """
    hand = Handover()
    cdef Int n = size(candidates, 0), room = size(strengths, 0), best = 0, first_word = 0
    cdef double refers_chance, corefers_chance
    require(count >= 0, "a number of mentions")
    edges = <Edge*>hand.read(candidates, CANDIDATE, n)
    scores = <float*>hand.read(edge_scores, FLOAT, n, N_OUTPUTS)
    places = <Int*>hand.write(place_table, INT, 3, room)
    start, end, head = places, places + room, places + 2 * room
    refers = <Bool*>hand.write(referring, BOOL, room)
    strength = <double*>hand.write(strengths, DOUBLE, room)
    with nogil:
        for i in range(n):
            edge = &edges[i]
            if scores[i * N_OUTPUTS + EDGE] > scores[best * N_OUTPUTS + EDGE]:
                best = i
            if i + 1 < n and edges[i + 1].head == edge.head and edges[i + 1].slot == edge.slot:
                continue
            if edge.slot == LEFT:
                first_word = edges[best].edge
            else:
                refers_chance = probability_of(scores[best * N_OUTPUTS + REFERS])
                corefers_chance = probability_of(scores[best * N_OUTPUTS + COREFERS])
                if (refers_chance > 0.5 or corefers_chance > min_corefers) and count < room:
                    start[count], end[count] = first_word, edges[best].edge + 1
                    head[count], refers[count] = edge.head, refers_chance > 0.5
                    strength[count] = refers_chance + 2 * corefers_chance
                    count += 1
            best = i + 1
    return count
