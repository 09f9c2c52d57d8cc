# From an option's relations, paths and summary to the numbers that a model knows them by.

cdef enum:
    N_PREDICATES = 3  # some, most or all members

cdef Int N_RELATIONS = len(catalogue.RELATIONS), N_PAPER_RELATIONS = catalogue.N_PAPER_RELATIONS
cdef Int N_SUMMARIES = len(catalogue.SUMMARY), FIRST_SUMMARIES = catalogue.FIRST_SUMMARIES
cdef Int* RELATION_OFFSETS = constants.ints(catalogue.RELATION_OFFSETS, N_RELATIONS + 1)
cdef Int N_RELATION_VALUES = RELATION_OFFSETS[N_RELATIONS]
cdef Int* SUMMARY_OFFSETS = constants.ints(catalogue.SUMMARY_OFFSETS, N_SUMMARIES + 1)
cdef Value* SUMMARY_STRIDES = <Value*>constants.read(
    catalogue.SUMMARY_STRIDES, INT, N_SUMMARIES, c.N_AXES
)


cdef inline Int n_null_features(Tables* t) noexcept nogil:
    return 2 if t.extended else 0


cdef Int most_ids(Tables* t) noexcept:
    """Return the room that ``number_features`` needs. It writes one number past those it keeps."""
    cdef Int of_pairs = most_pairs(t) * (t.n_relations + 1)
    return n_null_features(t) + of_pairs + most_options(t) * t.n_summaries + 1


cdef void number_features(Tables* t, Options* o) noexcept nogil:
    """Write each allowed option's feature numbers after NULL's.

    The predicate NONE gets no number: it is what remains when the other three are absent.
    """
    cdef Int end = n_null_features(t), n_members
    o.offsets[1] = end
    for i in range(1, o.n):
        option = &o.table[i]
        if not option.barred:
            relations, paths = o.relations + option.first_pair, o.path_rows + option.first_pair
            n_members = option.end_pair - option.first_pair
            if n_members == 1:
                end += number_pair(relations, t.n_relations, o.ids + end)
            else:
                end += number_pairs(relations, n_members, t.n_relations, o.counts, o.ids + end)
            end += number_paths(paths, n_members, t.path_base, o.ids + end)
            end += number_summary(&o.summaries[i], t.n_summaries, o.ids + end)
        o.offsets[i + 1] = end


cdef Int number_pair(Relations* relations, Int n_relations, int32_t* ids) noexcept nogil:
    """``number_pairs`` for an option with one member, as most have."""
    cdef Int count = 0
    values = <Int*>relations
    for field in range(n_relations):
        ids[count] = <int32_t>(N_PREDICATES * (RELATION_OFFSETS[field] + values[field] + 1) - 1)
        count += (field < N_PAPER_RELATIONS) | (values[field] != 0)
    return count


cdef Int number_pairs(
    Relations* relations, Int n_members, Int n_relations, Int* counts, int32_t* ids
) noexcept nogil:
    """Write each value of each relation, with how many members have it. Return their number."""
    cdef Int count = 0, value, having, predicate
    for pair in range(n_members):
        values = <Int*>&relations[pair]
        for field in range(n_relations):
            counts[within(RELATION_OFFSETS[field] + values[field], N_RELATION_VALUES)] += 1
    for pair in range(n_members):
        values = <Int*>&relations[pair]
        for field in range(n_relations):
            value = within(RELATION_OFFSETS[field] + values[field], N_RELATION_VALUES)
            having = counts[value]
            counts[value] = 0
            predicate = <Int>(2 * having >= n_members) + <Int>(having == n_members)
            ids[count] = <int32_t>(N_PREDICATES * value + predicate)
            count += (having > 0) & ((field < N_PAPER_RELATIONS) | (values[field] != 0))
    return count


cdef Int number_paths(int32_t* rows, Int n_members, Int base, int32_t* ids) noexcept nogil:
    """Write each known path once, and return their number."""
    cdef Int count = 0, at
    for pair in range(n_members):
        if rows[pair] >= 0:
            ids[count], at = <int32_t>(base + rows[pair]), 0
            while ids[at] != ids[count]:
                at += 1
            count += at == count
    return count


cdef Int number_summary(Summary* summary, Int n_summaries, int32_t* ids) noexcept nogil:
    values = <Value*>summary
    for field in range(n_summaries):
        value, stride = &values[field], &SUMMARY_STRIDES[field]
        ids[field] = <int32_t>(
            SUMMARY_OFFSETS[field]
            + stride.first * value.first
            + stride.second * value.second
            + stride.third * value.third
        )
    return n_summaries
