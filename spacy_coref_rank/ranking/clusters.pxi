# The partial clusters, and the choice of those that a mention may join.
#
# A cluster is identified by its first mention. Candidates are the recent clusters plus those that
# an index by head, name and speaker finds at any distance, so the work per mention is bounded.

cdef enum:
    MAX_STEPS = 300  # mentions walked back for recent clusters
    PER_KEY = 5, KEY_STEPS = 25  # clusters found, and mentions visited, through one index key
    N_KEYS = 7
    N_SUGGESTED = 8  # of the pair scores' antecedents, the best are always options
    MAX_INDEXED = N_KEYS * PER_KEY + 2 + N_SUGGESTED  # the two are the speaker and the addressee
    MAX_KEY_MEMBERS = 4  # members that are compared beyond the latest ones
    # What a mention adds to its cluster's salience, which halves with each sentence.
    SUBJECT_SALIENCE = 32, OUTERMOST_SALIENCE = 16, NESTED_SALIENCE = 8
    MAX_HALVINGS = 30

cdef CodeMap PRONOUN_BIT = code_map(catalogue.PRONOUN_BIT)


cdef Int most_options(Tables* t) noexcept:
    """Return how many options ``gather`` can list for one mention, with NULL."""
    if t.most_recent == ALL or t.most_recent > t.n:
        return t.n + 1
    return min(t.n + 1, 1 + t.most_recent + MAX_INDEXED)


cdef Int most_pairs(Tables* t) noexcept:
    """Return how many members ``gather`` can list for one mention. No mention is listed twice."""
    if t.members == ALL or t.members > t.n:
        return t.n
    return min(t.n, most_options(t) * (t.members + MAX_KEY_MEMBERS))


def index_links(table, lowers):
    """Link each key of each mention to its previous occurrence, as ``mention * N_KEYS + key``."""
    hand = Handover()
    cdef Int n = size(table, 0), n_words = size(lowers, 0)
    mentions, lower = read_mentions(hand, table, n_words), hand.ints(lowers, n_words)
    keys, result = hand.filled(n * N_KEYS, 0), empty(INT, n * N_KEYS)
    index, links = empty_table(hand, keys, n * N_KEYS), <Int*>data(result)
    with nogil:
        for k in range(n):
            write_keys(&mentions[k], lower, keys + k * N_KEYS)
            # No other document shares a key, and a missing key equals no other.
            for key in range(k * N_KEYS, (k + 1) * N_KEYS):
                keys[key] = folded(keys[key], mentions[k].document_start) if keys[key] else key
        fill_table(&index, n * N_KEYS, links)
    return result


cdef void write_keys(Mention* m, Int* lower, Int* keys) noexcept nogil:
    if has(HAS_WORDING, m.kind):
        keys[0], keys[1] = m.bare, m.lemma
    if m.identity:
        keys[0] = m.identity
    keys[2] = m.acronym or m.name
    if m.name:
        keys[3], keys[4] = lower[m.name_end - 1], m.given_row or lower[m.name_start]
    # Small negative numbers stand for a participant, a gender, or a sense of a word.
    if has(IS_PARTICIPANT, m.kind):
        keys[5] = -1 - m.kind
    elif (m.gender == MALE or m.gender == FEMALE) and m.kind != s.NAME:
        keys[5] = -4 - m.gender
    elif has(IS_NOMINAL, m.kind):
        keys[5] = -8 * m.sense
    keys[6] = m.party or m.formal_1


cdef void gather(Int k, Tables* t, int32_t* suggested, Int n_suggested, Options* o) noexcept nogil:
    """List mention k's options and their members.

    With ``t.members`` at 0, each earlier mention is an option of its own. ``suggested`` are likely
    antecedents of this mention.
    """
    mention, state = &t.mentions[k], o.state
    cdef Int recent = t.recent[k], lowest = mention.document_start, entry, found
    o.n, o.n_pairs, o.table[0].barred = 1, 0, 0
    if recent != ALL:
        lowest = max(lowest, k - MAX_STEPS)
    for j in range(k - 1, lowest - 1, -1):
        if t.members == 0 or state[state[j].cluster].seen_by != k:
            if o.n - 1 == recent:
                break
            add_option(k, j, o)
    if recent != ALL:
        for key in range(<Int>N_KEYS):
            entry, found = t.links[k * N_KEYS + key], 0
            for _ in range(<Int>KEY_STEPS):
                if entry < 0 or found == PER_KEY:
                    break
                found += add_if_new(k, entry // N_KEYS, o)
                entry = t.links[entry]
        add_if_new(k, mention.speaker, o)
        add_if_new(k, mention.addressee, o)
        for rank in range(min(n_suggested, <Int>N_SUGGESTED)):
            add_if_new(k, suggested[rank], o)
    for i in range(1, o.n):
        add_members(&o.table[i], t.members, o)


cdef inline void add_option(Int k, Int via, Options* o) noexcept nogil:
    option = &o.table[o.n]
    option.cluster, option.via, option.barred, option.doubted = o.state[via].cluster, via, 0, 0
    o.state[option.cluster].seen_by = k
    o.n += 1


cdef bint add_if_new(Int k, Int via, Options* o) noexcept nogil:
    """Make the cluster of an earlier mention an option, unless it is one."""
    if not 0 <= via < k or o.state[o.state[via].cluster].seen_by == k:
        return False
    add_option(k, via, o)
    return True


cdef void add_members(Option* option, Int most, Options* o) noexcept nogil:
    """List an option's latest members, and then its key members if they are earlier.

    The key members are the one through which it was found, its latest noun phrase, its fullest name
    and its first mention.
    """
    cluster = &o.state[option.cluster]
    cdef Int j = option.via if most == 0 else cluster.last
    cdef Int key_members[MAX_KEY_MEMBERS]
    option.first_pair, option.nearest, option.anchor = o.n_pairs, j, j
    while True:
        o.members[o.n_pairs] = j
        o.n_pairs += 1
        if o.state[j].previous < 0 or 0 <= most <= o.n_pairs - option.first_pair:
            break
        j = o.state[j].previous
    key_members[0], key_members[1] = option.via, cluster.nominal
    key_members[2], key_members[3] = cluster.named, option.cluster
    for i in range(<Int>MAX_KEY_MEMBERS if most > 0 else 0):
        if 0 <= key_members[i] < j:
            for pair in range(option.first_pair, o.n_pairs):
                if o.members[pair] == key_members[i]:
                    break
            else:
                o.members[o.n_pairs] = key_members[i]
                o.n_pairs += 1
    option.end_pair = o.n_pairs


cdef inline Int faded(Int salience, Int sentences) noexcept nogil:
    """Return a salience after it has halved for each of these sentences."""
    return salience >> capped(sentences, MAX_HALVINGS)


cdef inline Int name_length(Mention* m) noexcept nogil:
    return m.name_end - m.name_start


cdef void join(Int k, Int target, Mention* mentions, State* state) noexcept nogil:
    """Add mention k to a cluster; ``target == k`` starts one."""
    mention, cluster = &mentions[k], &state[target]
    state[k].cluster = target
    if target == k:
        cluster.last = cluster.named = cluster.nominal = cluster.last_I = cluster.last_you = -1
    else:
        cluster.salience = faded(cluster.salience, mention.segment - mentions[cluster.last].segment)
    state[k].previous = cluster.last
    cluster.last = k
    cluster.size += 1
    if mention.role == s.SUBJECT:
        cluster.salience += SUBJECT_SALIENCE
        cluster.subjects += 1
    else:
        cluster.salience += OUTERMOST_SALIENCE if mention.outer < 0 else NESTED_SALIENCE
    cluster.takes |= mention.takes
    cluster.refuses |= mention.refuses
    if mention.gender and (cluster.gender == 0 or has(IS_GENDERED, mention.kind)):
        cluster.gender = mention.gender
    cluster.number = cluster.number or mention.number
    cluster.female_share = cluster.female_share or mention.female_share
    cluster.party = cluster.party or mention.party
    cluster.identity = cluster.identity or mention.identity
    cluster.pronouns |= look_up(&PRONOUN_BIT, mention.kind)
    if has(IS_NOMINAL, mention.kind):
        cluster.nominal = k
    if mention.kind == s.I_:
        cluster.last_I = k
    elif mention.kind == s.YOU:
        cluster.last_you = k
    if mention.name != 0 and (
        cluster.named < 0 or name_length(mention) > name_length(&mentions[cluster.named])
    ):
        cluster.named = k


cdef inline Int cluster_of(Int j, Int k, State* state) noexcept nogil:
    """Return the cluster of mention j if that comes before mention k, or else -1."""
    return state[j].cluster if 0 <= j < k else -1
