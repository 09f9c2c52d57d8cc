# A frozen encoder's output as the network's extra inputs for each option; see context.py.

cpdef enum:
    N_SIMILARITIES = 4

cdef float MAX_ATTENTION = 255, COSINE_SCALE = 3

cdef struct Context:
    Matrix vectors
    float* norms
    uint8_t* attention
    Int n_distances, n_channels


cdef Context read_context(Handover hand, context, Int n, Int n_dense) except *:
    cdef Context x
    x.vectors = read_matrix(hand, context.vectors)
    x.norms = <float*>hand.read(context.norms, FLOAT, n)
    x.n_distances, x.n_channels = size(context.attention, 1), size(context.attention, 2)
    x.attention = <uint8_t*>hand.read(context.attention, BYTE, n, x.n_distances, x.n_channels)
    require(
        x.vectors.rows == n and x.n_distances > 0 and n_dense == x.n_channels + N_SIMILARITIES,
        "an encoder's output that fits the mentions and the network",
    )
    return x


cdef void context_features(Int k, Context* x, Options* o, Matrix dense) noexcept nogil:
    """Write each option's dense inputs.

    They are the most attention to and from any member, and then the cosine with the member that is
    closest in meaning, with the furthest, with the nearest in the text, and on average.
    """
    cdef Int closest = x.n_channels, furthest = closest + 1, nearest = closest + 2
    cdef Int mean = closest + 3, j, distance
    cdef float cosine
    memset(dense.values, 0, o.n * dense.columns * sizeof(float))
    for i in range(1, o.n):
        option, row = &o.table[i], row_of(dense, i)
        for pair in range(option.first_pair, option.end_pair):
            j = o.members[pair]
            distance = capped(k - 1 - j, x.n_distances - 1)
            levels = x.attention + (k * x.n_distances + distance) * x.n_channels
            for channel in range(x.n_channels):
                row[channel] = max(row[channel], levels[channel] / MAX_ATTENTION)
            cosine = <float>cosine_of(x.vectors, j, k) * COSINE_SCALE / (x.norms[k] * x.norms[j])
            if pair == option.first_pair:
                row[closest] = row[furthest] = row[nearest] = cosine
            row[closest], row[furthest] = max(row[closest], cosine), min(row[furthest], cosine)
            row[mean] += cosine / (option.end_pair - option.first_pair)
