# The word that selects each mention, and what it suggests of a pronoun; see preferences.py.

PLACES = ("none", "nsubj", "nsubjpass", "dobj", "pobj", "poss", "subject of a predicate")
cdef CodeMap PLACE_OF_DEP = code_map(
    np.array([PLACES.index(name) if name in PLACES else 0 for name in DEP.names], INT)
)
cdef Int OF_SUBJECT = PLACES.index("nsubj"), OF_PREPOSITION = PLACES.index("pobj")
cdef Int OF_PREDICATE = PLACES.index("subject of a predicate")
cdef CodeSet IS_PREDICATE = code_set(DEP.among("acomp attr"))


def find_governors(table, relations, parents, word_vectors):
    """Return each mention's place, and the row of the vector of the word that selects it."""
    hand = Handover()
    cdef Int n = size(table, 0), n_words = size(relations, 0), governor
    mentions, dep = read_mentions(hand, table, n_words), hand.ints(relations, n_words)
    parent, predicate = hand.indices(parents, n_words, -1, n_words), hand.filled(n_words, -1)
    word_vector = hand.ints(word_vectors, n_words + 1)
    places, vector_rows = empty(INT, n), empty(INT, n)
    place, vector = <Int*>data(places), <Int*>data(vector_rows)
    for word in range(n_words - 1, -1, -1):  # from the right, so that the first one stays
        if has(IS_PREDICATE, dep[word]) and parent[word] >= 0:
            predicate[parent[word]] = word
    for k in range(n):
        place[k], governor = look_up(&PLACE_OF_DEP, dep[mentions[k].head]), parent[mentions[k].head]
        if governor >= 0 and place[k] == OF_PREPOSITION:
            governor = parent[governor]
        elif governor >= 0 and place[k] == OF_SUBJECT and predicate[governor] >= 0:
            place[k], governor = OF_PREDICATE, predicate[governor]
        vector[k] = word_vector[within(governor, n_words + 1)]
    return places, vector_rows


def expect_nouns(kinds, places, governor_rows, word_vectors, linear_maps):
    """Return for each third-person pronoun its governor's vector times the map of its place."""
    hand = Handover()
    cdef Matrix vectors = read_matrix(hand, word_vectors)
    cdef Int n = size(kinds, 0), width = vectors.columns, n_places = len(PLACES)
    kind, place = hand.ints(kinds, n), hand.indices(places, n, 0, n_places)
    governor = hand.indices(governor_rows, n, 0, vectors.rows)
    maps = <float*>hand.read(linear_maps, FLOAT, n_places, width, width)
    result = zeros(FLOAT, n, width)
    expected = <float*>data(result)
    with nogil:
        for k in range(n):
            vector, total = row_of(vectors, governor[k]), expected + k * width
            for row in range(width if has(IS_THIRD_PERSON, kind[k]) else 0):
                weight, terms = vector[row], maps + (place[k] * width + row) * width
                for axis in range(width):
                    total[axis] += weight * terms[axis]
    return result
