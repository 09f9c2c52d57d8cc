# The interpolation of mention-pair scores with the ranker's; see pair_scores.py.

cdef struct Pairs:
    int32_t* antecedents
    float* scores
    Int n_ranks
    double ranker_weight, weight, bias, floor


cdef Pairs read_pairs(Handover hand, pairs, Int n) except *:
    cdef Pairs p
    p.n_ranks = size(pairs.antecedents, 1)
    p.antecedents = <int32_t*>hand.read(pairs.antecedents, INT32, n, p.n_ranks)
    p.scores = <float*>hand.read(pairs.scores, FLOAT, n, p.n_ranks)
    p.ranker_weight, p.weight = pairs.ranker_weight, pairs.weight
    p.bias, p.floor = pairs.bias, pairs.floor
    return p


cdef double score_of_cluster(Int k, Int cluster, Pairs* pairs, State* state) noexcept nogil:
    cdef double total = 0
    for at in range(k * pairs.n_ranks, (k + 1) * pairs.n_ranks):
        if cluster_of(pairs.antecedents[at], k, state) == cluster:
            total += exp(pairs.scores[at])
    return pairs.weight * (pairs.bias + (log(total) if total else pairs.floor))


def cluster_score(Int k, Int cluster, pair_scores, states):
    """Return what the pair scores add to the score of a cluster for mention k."""
    hand = Handover()
    cdef Int n = size(states, 0)
    cdef Pairs pairs = read_pairs(hand, pair_scores, n)
    require(0 <= cluster < k < n, "a mention and an earlier cluster")
    return score_of_cluster(k, cluster, &pairs, <State*>hand.read(states, STATE, n))


cdef void add_pair_scores(Int k, Pairs* pairs, Options* o) noexcept nogil:
    """Mix the pair scores into the ranker's, in place."""
    for i in range(o.n):
        o.scores[i] *= pairs.ranker_weight
        if i and not o.table[i].barred:
            o.scores[i] += score_of_cluster(k, o.table[i].cluster, pairs, o.state)
