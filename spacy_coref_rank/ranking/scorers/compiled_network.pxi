# The networks' forward pass inside the decoder; compiled_network.py describes its arrays.

cdef struct Network:  # one member of the ensemble
    Matrix encoder, features, dense, hidden
    float* output
    float* mentions  # its part of each mention's hidden layer, ``mention_stride`` apart
    # A mention's encoding is large, so only the latest are kept, each in the slot of its number
    # modulo their count. An older one is computed again when it is needed.
    float* encodings
    Int* slots  # the mention in each, or -1
    float* own
    float* first

cdef struct Networks:
    Network* each
    Int n, width, n_encoded, n_slots, mention_stride
    Matrix dense
    float* hidden  # of one option
    Bool* contends
    double temperature, link_bias, margin


cdef Matrix matrix_of(float* stack, Int index, Int rows, Int columns) noexcept:
    return Matrix(stack + index * rows * columns, rows, columns)


cdef Networks read_networks(Handover hand, layers, values, Int n_mentions, Int n_options) except *:
    """Check ``Layers`` and ``Activations`` against each other."""
    cdef Networks nets
    cdef Int n = size(layers.encoder, 0), n_units = size(layers.encoder, 1) - 1
    cdef Int n_outputs = size(layers.encoder, 2), n_hidden = size(layers.output, 1)
    cdef Int n_features = size(layers.features, 1), width = size(layers.features, 2)
    cdef Int n_dense = size(values.dense, 1), dense_rows = n_dense + 1 if n_dense else 0
    nets.n, nets.width, nets.mention_stride = n, width, n * n_units
    nets.n_encoded = N_BLOCKS * width + NEW + 1  # no later output is scored
    nets.n_slots = max(min(<Int>values.n_slots, n_mentions), 1)
    nets.temperature, nets.link_bias = layers.temperature, layers.link_bias
    nets.margin = layers.margin
    require(n > 0 and n_units >= 0 and nets.n_encoded <= n_outputs, "layers that fit each other")
    encoder = <float*>hand.read(layers.encoder, FLOAT, n, n_units + 1, n_outputs)
    features = <float*>hand.read(layers.features, FLOAT, n, n_features, width)
    dense = <float*>hand.read(layers.dense, FLOAT, n, dense_rows, width)
    hidden = <float*>hand.read(layers.hidden, FLOAT, n, width + 1, n_hidden)
    output = <float*>hand.read(layers.output, FLOAT, n, n_hidden)
    mentions = <float*>hand.read(values.mentions, FLOAT, n_mentions, n * n_units)
    own = <float*>hand.write(values.own, FLOAT, n, nets.n_encoded)
    first = <float*>hand.write(values.first, FLOAT, n, n_options, width)
    inputs = <float*>hand.write(values.dense, FLOAT, n_options, n_dense)
    nets.dense = Matrix(inputs, n_options, n_dense)
    nets.contends = <Bool*>hand.write(values.contends, BOOL, n_options)
    nets.hidden = <float*>hand.scratch(n_hidden, sizeof(float))
    nets.each = <Network*>hand.scratch(n, sizeof(Network))
    for i in range(n):
        net = &nets.each[i]
        net.encoder = matrix_of(encoder, i, n_units + 1, n_outputs)
        net.features = matrix_of(features, i, n_features, width)
        net.dense = matrix_of(dense, i, dense_rows, width)
        net.hidden = matrix_of(hidden, i, width + 1, n_hidden)
        net.output, net.mentions = output + i * n_hidden, mentions + i * n_units
        net.own, net.first = own + i * nets.n_encoded, first + i * n_options * width
        net.encodings = <float*>hand.scratch(nets.n_slots * nets.n_encoded, sizeof(float))
        net.slots = hand.filled(nets.n_slots, -1)
    return nets


def embed_mentions(feature_rows, dense_inputs, embeddings, dense_layer, hidden_layer):
    """Write the rectified first layer of each mention, given its features and its dense input."""
    hand = Handover()
    cdef Matrix table = read_matrix(hand, embeddings), matrix = read_matrix(hand, dense_layer)
    cdef Int n = size(feature_rows, 0), n_ids = size(feature_rows, 1), width = table.columns
    require(matrix.rows > 0 and matrix.columns == width, "layers that fit each other")
    ids = <int32_t*>hand.read(feature_rows, INT32, n, n_ids)
    dense = <float*>hand.read(dense_inputs, FLOAT, n, matrix.rows - 1)
    hidden = <float*>hand.write(hidden_layer, FLOAT, n, width)
    with nogil:
        for k in range(n):
            fetch_bag(ids + k * n_ids, n_ids, table)
            affine(dense + k * (matrix.rows - 1), matrix, hidden + k * width, width)
            add_bag(ids + k * n_ids, n_ids, table, hidden + k * width)
            rectify(hidden + k * width, width)


def rate_types(hidden_layer, type_layer, Int n_types):
    """Return each mention's probability of each entity type, on a scale from 0 to 255."""
    hand = Handover()
    cdef Matrix hidden = read_matrix(hand, hidden_layer), matrix = read_matrix(hand, type_layer)
    require(
        matrix.rows == hidden.columns + 1 and 0 <= n_types <= matrix.columns,
        "layers that fit each other",
    )
    result = empty(BYTE, hidden.rows, n_types)
    levels, scores = <uint8_t*>data(result), <float*>hand.scratch(matrix.columns, sizeof(float))
    with nogil:
        for k in range(hidden.rows):
            affine(row_of(hidden, k), matrix, scores, matrix.columns)
            for i in range(n_types):
                odds_against = <double>expf(-scores[i])
                levels[k * n_types + i] = <uint8_t>level_of(255 / (1 + odds_against), 255)
    return result


cdef float* encoding_of(Int j, Networks* nets, Network* net) noexcept nogil:
    """Return one network's encoding of mention j, which holds until the next call."""
    cdef Int slot = j % nets.n_slots
    encoding = net.encodings + slot * nets.n_encoded
    if net.slots[slot] != j:
        affine(net.mentions + j * nets.mention_stride, net.encoder, encoding, nets.n_encoded)
        net.slots[slot] = j
    return encoding


cdef inline void add_to(float* total, float* terms, Int n) noexcept nogil:
    for unit in range(n):
        total[unit] += terms[unit]


cdef float score_option(Int i, Networks* nets, Network* net, Options* o) noexcept nogil:
    """Return one network's score of an option. ``net.own`` holds the mention's encoding."""
    cdef Int width = nets.width
    cdef float total = 0
    first, hidden = net.first + i * width, nets.hidden
    if net.dense.rows:
        affine(row_of(nets.dense, i), net.dense, first, width)
    else:
        memset(first, 0, width * sizeof(float))
    add_bag(o.ids + o.offsets[i], o.offsets[i + 1] - o.offsets[i], net.features, first)
    add_to(first, net.own + AS_MENTION * width, width)
    if i:
        nearest = encoding_of(o.table[i].nearest, nets, net)
        add_to(first, nearest + AS_NEAREST * width, width)
        query, key = net.own + AS_QUERY * width, nearest + AS_KEY * width
        for unit in range(width):
            first[unit] += query[unit] * key[unit]
        add_to(first, encoding_of(o.table[i].anchor, nets, net) + AS_ANCHOR * width, width)
    else:
        total = net.own[N_BLOCKS * width + NEW] - <float>nets.link_bias
    rectify(first, width)
    affine(first, net.hidden, hidden, net.hidden.columns)
    rectify(hidden, net.hidden.columns)
    for unit in range(net.hidden.columns):
        total += hidden[unit] * net.output[unit]
    return total


cdef void add_scores(Int k, Networks* nets, Network* net, Options* o) noexcept nogil:
    """Add one network's score to each option that contends."""
    for i in range(o.n):
        if nets.contends[i]:
            fetch_bag(o.ids + o.offsets[i], o.offsets[i + 1] - o.offsets[i], net.features)
    memcpy(net.own, encoding_of(k, nets, net), nets.n_encoded * sizeof(float))
    for i in range(o.n):
        if nets.contends[i]:
            o.scores[i] += score_option(i, nets, net, o)


cdef void score_options(Int k, Networks* nets, Options* o) noexcept nogil:
    """Give each allowed option of mention k the mean score of the networks that see it."""
    contends, scores = nets.contends, o.scores
    cdef Int leader = 0
    cdef bint is_contested = False
    cdef double lead, offset = 0, mean
    for i in range(o.n):
        contends[i], scores[i] = i == 0 or not o.table[i].barred, 0
    add_scores(k, nets, &nets.each[0], o)
    for i in range(o.n):
        if not o.table[i].barred and (scores[i] > scores[leader] or o.table[leader].barred):
            leader = i
    lead = scores[leader]
    for i in range(1, o.n):
        contends[i] &= scores[i] >= lead - nets.margin
        is_contested |= contends[i] != 0
    contends[0] = is_contested  # otherwise the other networks would move all scores alike
    for other in range(1, nets.n if is_contested else 0):
        add_scores(k, nets, &nets.each[other], o)
    # An option that only the first network saw stays as far behind its leader as it was.
    if contends[leader]:
        offset = <double>scores[leader] / nets.n - lead
    for i in range(o.n):
        mean = <double>scores[i] / nets.n if contends[i] else scores[i] + offset
        scores[i] = <float>(mean / nets.temperature)
