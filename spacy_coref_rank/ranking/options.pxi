# The decoder's inputs (``Tables``) and buffers (``Options``). options.py documents their fields.

cpdef enum:
    ALL = -1  # in place of a number of clusters or members

cdef struct Tables:
    Mention* mentions
    Int n
    Int* lower
    Int* node_parent
    Int* node_label
    Matrix vectors
    Int* word_vector
    Matrix expected
    Int* links
    Int* anaphoricity
    Bool* resolvable  # or NULL
    Table* paths
    Int* recent
    Int scheme, path_base, most_recent, members, n_relations, n_summaries
    bint extended, learns_dummies, overrules, closest_first
    double threshold

# There is one for each mention. The fields from ``last`` on describe the cluster that it starts.
cdef struct State:
    Int cluster
    Int previous  # the member before it, or -1
    Int last  # its latest member
    Int size
    Int named  # the member with the fullest name, or -1
    Int nominal  # the latest member that is no pronoun, or -1
    Int takes, refuses, gender, number, female_share, party, identity
    Int pronouns  # a PRONOUN_BIT for each kind among its members
    Int last_I, last_you, salience, subjects
    Int seen_by  # the latest mention that listed it as an option

# There is one for each option, and the first is NULL.
cdef struct Option:
    Int cluster
    Int via  # the member through which it was found
    Int first_pair, end_pair  # its part of the arrays that have an entry for each pair
    Int nearest  # its latest member
    Int anchor  # the member that matches best, or else names it
    Int barred  # the bits of the constraints that rule it out; 0 if it is allowed
    Int doubted  # see ``overrule``

cdef struct Options:
    State* state
    Int n, n_pairs  # in use
    Option* table
    float* scores
    float* probabilities
    Summary* summaries
    Int* members
    Relations* relations
    Int* path_keys
    int32_t* path_rows
    Int* counts  # by value of a relation; all 0 between two uses
    int32_t* ids
    Int* offsets

cdef State a_state
cdef Option an_option
cdef Relations some_relations
cdef Summary a_summary
STATE, OPTION = dtype_of(a_state), dtype_of(an_option)
require_layout(some_relations, sizeof(Relations), catalogue.RELATION)
require_layout(a_summary, sizeof(Summary), catalogue.SUMMARY_ROW)


cdef Tables read_tables(Handover hand, tables) except *:
    """Check a ``Tables`` of options.py, and every index in it that a step follows."""
    cdef Tables t
    cdef Int n = size(tables.mentions, 0), n_words = size(tables.lower, 0)
    cdef Int n_nodes = size(tables.node_parent, 0)
    cdef KeyIndex paths = <KeyIndex?>tables.paths
    t.n, t.scheme, t.path_base, t.threshold = n, tables.scheme, tables.path_base, tables.threshold
    t.most_recent, t.members, t.extended = tables.most_recent, tables.members, tables.extended
    t.n_summaries = tables.n_summaries if t.extended else 0
    t.n_relations = N_RELATIONS if t.extended else N_PAPER_RELATIONS
    t.learns_dummies, t.overrules = tables.learns_dummies, tables.overrules
    t.closest_first = tables.closest_first
    require(
        t.most_recent >= ALL and t.members >= ALL and 0 <= t.n_summaries <= N_SUMMARIES,
        "a scope whose numbers are in range",
    )
    t.mentions = read_mentions(hand, tables.mentions, n_words)
    t.lower = hand.ints(tables.lower, n_words)
    t.node_parent = hand.parents(tables.node_parent, n_nodes)
    t.node_label = hand.ints(tables.node_label, n_nodes)
    t.vectors, t.expected = read_matrix(hand, tables.vectors), read_matrix(hand, tables.expected)
    require(
        t.expected.rows == n and t.expected.columns in (0, t.vectors.columns),
        "preferences that are as wide as the words' vectors",
    )
    t.word_vector = hand.indices(tables.word_vector, n_words + 1, 0, t.vectors.rows)
    t.links = hand.indices(tables.links, n * N_KEYS, -1, n * N_KEYS)
    t.anaphoricity, t.recent = hand.ints(tables.anaphoricity, n), hand.ints(tables.recent, n)
    t.resolvable = NULL
    if tables.resolvable is not None:
        t.resolvable = <Bool*>hand.read(tables.resolvable, BOOL, n)
    require(paths is not None, "a vocabulary of paths")
    hand.held.append(paths)
    t.paths = &paths.table
    for k in range(n):
        require(
            0 <= t.mentions[k].node < n_nodes
            and 0 <= t.mentions[k].vector < t.vectors.rows
            and (t.most_recent == ALL or 0 <= t.recent[k] <= t.most_recent),
            "a node, a vector and a number of recent clusters for every mention",
        )
    return t


cdef inline float* row_of(Matrix matrix, Int row) noexcept nogil:
    return matrix.values + row * matrix.columns
