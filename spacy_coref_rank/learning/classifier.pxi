# The forward pass of ``FeatureClassifier``.

cdef enum:
    AHEAD = 2  # embeddings are prefetched this many candidates ahead


def classify(features, embeddings, hidden_layer, last_layer, Int n_out):
    """Return ``n_out`` scores for each row of feature numbers.

    A few candidates go through one layer at a time, so that its matrix stays in the cache.
    """
    hand = Handover()
    cdef Int n = size(features, 0), n_ids = size(features, 1), start = 0, count
    cdef Matrix table = read_matrix(hand, embeddings)
    cdef Matrix hidden = read_matrix(hand, hidden_layer), last = read_matrix(hand, last_layer)
    require(
        hidden.rows == table.columns + 1
        and last.rows == hidden.columns + 1
        and 0 <= n_out <= last.columns,
        "layers that fit each other",
    )
    ids = <int32_t*>hand.read(features, INT32, n, n_ids)
    first = <float*>hand.scratch(CANDIDATES_AT_ONCE * table.columns, sizeof(float))
    second = <float*>hand.scratch(CANDIDATES_AT_ONCE * hidden.columns, sizeof(float))
    third = <float*>hand.scratch(last.columns, sizeof(float))
    result = empty(FLOAT, n, n_out)
    scores = <float*>data(result)
    with nogil:
        while start < n:
            count = min(n - start, CANDIDATES_AT_ONCE)
            memset(first, 0, count * table.columns * sizeof(float))
            for row in range(count):
                fetch_bag(ids + min(start + row + AHEAD, n - 1) * n_ids, n_ids, table)
                add_bag(ids + (start + row) * n_ids, n_ids, table, first + row * table.columns)
            rectify(first, count * table.columns)
            fetch(hidden.values, hidden.rows * hidden.columns)
            for row in range(count):
                outputs = second + row * hidden.columns
                affine(first + row * table.columns, hidden, outputs, hidden.columns)
            rectify(second, count * hidden.columns)
            fetch(last.values, last.rows * last.columns)
            for row in range(count):
                affine(second + row * hidden.columns, last, third, last.columns)
                memcpy(scores + (start + row) * n_out, third, n_out * sizeof(float))
            start += count
    return result
