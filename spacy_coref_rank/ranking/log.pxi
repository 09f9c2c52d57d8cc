# The log of the options that the decoder scored; see log.py.

cpdef enum:
    NO_CLUSTER = -1, UNJUDGED = -2  # in place of a mention's gold cluster

cdef struct LogEntry:
    int32_t mention, nearest, anchor  # NULL has -1 for the last two
    # How many of its compared members are in the mention's gold cluster, in any, and not UNJUDGED.
    int32_t hits, marked, judged
    int32_t n_ids
    float score
    float from_pairs  # the part of the score that the pair scores gave

cdef LogEntry a_log_entry
ENTRY = np.dtype([
    (name, FLOAT if name in ("score", "from_pairs") else INT32) for name in <dict>a_log_entry
])

cdef struct Log:
    Int* gold
    Bool* wanted
    LogEntry* entries
    int32_t* ids
    float* dense
    Int n_entries, n_ids  # in use


cdef void log_options(Int k, Options* o, Matrix dense, Pairs* pairs, Log* out) noexcept nogil:
    """Append mention k's allowed options to the log. ``pairs`` may be NULL."""
    cdef Int gold
    if not out.wanted[k] or o.table[0].barred:
        return
    for i in range(o.n):
        option, entry = &o.table[i], &out.entries[out.n_entries]
        if option.barred:
            continue
        entry.mention, entry.score = <int32_t>k, o.scores[i]
        entry.from_pairs = 0
        if i and pairs:
            entry.from_pairs = <float>score_of_cluster(k, option.cluster, pairs, o.state)
        entry.nearest = <int32_t>(option.nearest if i else -1)
        entry.anchor = <int32_t>(option.anchor if i else -1)
        entry.hits = entry.marked = entry.judged = 0
        for pair in range(option.first_pair, option.end_pair):
            gold = out.gold[o.members[pair]]
            entry.hits += gold >= 0 and gold == out.gold[k]
            entry.marked += gold >= 0
            entry.judged += gold != UNJUDGED
        entry.n_ids = <int32_t>(o.offsets[i + 1] - o.offsets[i])
        memcpy(out.ids + out.n_ids, o.ids + o.offsets[i], entry.n_ids * sizeof(int32_t))
        row = out.dense + out.n_entries * dense.columns
        memcpy(row, row_of(dense, i), dense.columns * sizeof(float))
        out.n_entries += 1
        out.n_ids += entry.n_ids
