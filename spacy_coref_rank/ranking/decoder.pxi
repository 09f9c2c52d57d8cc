# The decoder's loop; decoder.py drives it.

cdef Int NEW_ANTECEDENT = NEW_ENTITY


@cython.final
cdef class Walk:
    """The state of one left-to-right pass over some ``Tables``, which fills their ``Decisions``.

    ``run`` decides many mentions. A scorer in Python calls ``describe`` and ``decide`` in turn
    instead, and writes the scores between the two.
    """

    cdef readonly tuple buffers  # the fields of ``Options`` in options.py
    cdef readonly Int k  # the next mention
    cdef Handover hand
    cdef Tables t
    cdef Options o
    cdef Int* sizes  # Python's copy of ``o.n`` and ``o.n_pairs``
    cdef Int* follow  # or NULL
    cdef Int named  # the option that the mention's name forces, or 0
    cdef bint is_described, has_networks, has_context, has_pairs
    cdef Networks networks
    cdef Context context
    cdef Pairs pairs
    # The decisions.
    cdef Int* cluster
    cdef float* score
    cdef Int* antecedents
    cdef float* probabilities
    cdef Int n_listed  # antecedents of each mention

    def __cinit__(self, tables, decisions, follow):
        """Allocate the buffers. Given ``follow``, the gold clusters, take the gold links."""
        hand = self.hand = Handover()
        self.t = read_tables(hand, tables)
        cdef Int n = self.t.n, n_options = most_options(&self.t), n_pairs = most_pairs(&self.t)
        self.follow = NULL if follow is None else hand.ints(follow, n)
        n_listed = self.n_listed = size(decisions.antecedents, 1)
        self.cluster = <Int*>hand.write(decisions.cluster, INT, n)
        self.score = <float*>hand.write(decisions.score, FLOAT, n)
        self.antecedents = <Int*>hand.write(decisions.antecedents, INT, n, n_listed)
        self.probabilities = <float*>hand.write(decisions.probabilities, FLOAT, n, n_listed)

        o, self.buffers = &self.o, ()
        o.state, self.sizes = <State*>self.shared(STATE, n), <Int*>self.shared(INT, 2)
        o.table = <Option*>self.shared(OPTION, n_options)
        o.scores = <float*>self.shared(FLOAT, n_options)
        o.probabilities = <float*>self.shared(FLOAT, n_options)
        o.members = <Int*>self.shared(INT, n_pairs)
        o.relations = <Relations*>self.shared(catalogue.RELATION, n_pairs)
        o.path_keys = <Int*>self.shared(INT, n_pairs)
        o.ids = <int32_t*>self.shared(INT32, most_ids(&self.t))
        o.offsets = <Int*>self.shared(INT, n_options + 1)
        o.summaries = <Summary*>hand.scratch(n_options if self.t.extended else 0, sizeof(Summary))
        o.path_rows = <int32_t*>hand.scratch(n_pairs, sizeof(int32_t))
        o.counts = hand.filled(N_RELATION_VALUES, 0)

    cdef void* shared(self, dtype, Int n) except NULL:
        """Allocate the next of ``buffers``."""
        array = zeros(dtype, n)
        self.buffers += (array,)
        return data(array)

    def score_with(self, layers, values, context, pairs):
        """Let the networks score the options. ``context`` and ``pairs`` may be None."""
        cdef Int n = self.t.n
        self.has_networks = self.has_context = self.has_pairs = False
        self.networks = read_networks(self.hand, layers, values, n, most_options(&self.t))
        self.has_networks = True
        if context is not None:
            self.context = read_context(self.hand, context, n, self.networks.dense.columns)
            self.has_context = True
        if pairs is not None:
            self.pairs, self.has_pairs = read_pairs(self.hand, pairs, n), True

    def run(self, Int n_mentions):
        """Resolve this many mentions, or all that are left."""
        with nogil:
            self.advance(n_mentions, NULL)

    def run_logged(self, Int n_mentions, gold, wanted):
        """Resolve, and return the ``ENTRY``, features and dense inputs of each allowed option.

        Only the ``wanted`` mentions are logged, and of those none whose link is forced.
        """
        hand = Handover()
        cdef Int n = capped(n_mentions, self.t.n), room = n * most_options(&self.t)
        cdef Log out
        require(self.has_networks, "networks whose options are logged")
        entries, ids = empty(ENTRY, room), empty(INT32, n * most_ids(&self.t))
        dense = empty(FLOAT, room, self.networks.dense.columns)
        out.gold, out.wanted = hand.ints(gold, self.t.n), <Bool*>hand.read(wanted, BOOL, self.t.n)
        out.entries, out.ids = <LogEntry*>data(entries), <int32_t*>data(ids)
        out.dense, out.n_entries, out.n_ids = <float*>data(dense), 0, 0
        with nogil:
            self.advance(n, &out)
        used = slice(out.n_entries)
        return entries[used].copy(), ids[: out.n_ids].copy(), dense[used].copy()

    def describe(self):
        """Gather and describe the next mention's options. Return whether they need scores."""
        require(self.k < self.t.n and not self.is_described, "a mention that is not yet described")
        self.describe_options()
        return not self.is_skipped()

    def decide(self):
        """Join the mention that was described to its best option."""
        require(self.is_described, "a mention that is described")
        self.take_best(NULL)

    cdef void advance(self, Int n_mentions, Log* out) noexcept nogil:
        for _ in range(min(n_mentions, self.t.n - self.k)):
            if not self.is_described:
                self.describe_options()
            self.take_best(out)

    cdef inline bint is_skipped(self) noexcept nogil:
        return self.follow != NULL and self.follow[self.k] == UNJUDGED

    cdef void describe_options(self) noexcept nogil:
        t, o, k = &self.t, &self.o, self.k
        self.is_described, self.named = True, 0
        if self.is_skipped():
            self.sizes[0], self.sizes[1] = 1, 0
            return
        if self.has_pairs:
            gather(k, t, self.pairs.antecedents + k * self.pairs.n_ranks, self.pairs.n_ranks, o)
        else:
            gather(k, t, NULL, 0, o)
        self.sizes[0], self.sizes[1] = o.n, o.n_pairs
        relate(k, t, o)
        if t.extended:
            self.named = constrain(k, t, o)
            o.ids[0], o.ids[1] = <int32_t>t.anaphoricity[k], <int32_t>summarise(k, t, o)
        if t.n_summaries > FIRST_SUMMARIES:
            summarise_meaning(k, t, o)
        if t.overrules:
            overrule(k, t, o)
            if self.named:
                o.table[0].barred = 0  # so that the forced link gets a probability
        number_features(t, o)

    cdef void take_best(self, Log* out) noexcept nogil:
        t, o, k = &self.t, &self.o, self.k
        cdef Int best = 0, n_open = o.n if t.resolvable == NULL or t.resolvable[k] else 1
        if not self.is_skipped():
            if self.has_context:
                context_features(k, &self.context, o, self.networks.dense)
            if self.has_networks:
                score_options(k, &self.networks, o)
            if self.has_pairs:
                add_pair_scores(k, &self.pairs, o)
            penalise_doubted(o)
            if out:
                log_options(k, o, self.networks.dense, &self.pairs if self.has_pairs else NULL, out)
            best = normalise_scores(o, n_open, t.closest_first)
            if self.follow:
                best = gold_option(k, o, n_open, self.follow)
            elif 0 < self.named < n_open:
                best = self.named
            if o.probabilities[best] < t.threshold:
                best = 0
            self.score[k] = o.probabilities[best]
            row = k * self.n_listed
            list_best(o, n_open, self.antecedents + row, self.probabilities + row, self.n_listed)
        self.cluster[k] = o.table[best].cluster if best else k
        join(k, self.cluster[k], t.mentions, o.state)
        self.k, self.is_described = k + 1, False


cdef inline bint is_open(Options* o, Int i, Int n_open) noexcept nogil:
    return i < n_open and (n_open == 1 or not o.table[i].barred)


cdef Int normalise_scores(Options* o, Int n_open, bint closest_first) noexcept nogil:
    """Take a softmax over the allowed ones of the first ``n_open`` options, and return the best.

    Ties go to NULL, and then to recency.
    """
    cdef Int best = 0
    cdef double top = -INFINITY, total = 0
    for i in range(n_open):
        if is_open(o, i, n_open) and o.scores[i] > top:
            top, best = o.scores[i], best if closest_first and best else i
    for i in range(o.n):
        o.probabilities[i] = <float>(exp(o.scores[i] - top) if is_open(o, i, n_open) else 0)
        total += o.probabilities[i]
    for i in range(o.n):
        o.probabilities[i] = <float>(o.probabilities[i] / total)
    return best


cdef Int gold_option(Int k, Options* o, Int n_open, Int* gold) noexcept nogil:
    """Return the first open option whose latest member is of the mention's gold cluster, or 0."""
    for i in range(1, n_open):
        if is_open(o, i, n_open) and 0 <= gold[k] == gold[o.table[i].nearest]:
            return i
    return 0


cdef void list_best(Options* o, Int n_open, Int* antecedents, float* best, Int n) noexcept nogil:
    """List the n likeliest options, by insertion."""
    cdef Int at
    for i in range(n_open):
        at = n
        while at and o.probabilities[i] > best[at - 1]:
            at -= 1
            if at + 1 < n:
                best[at + 1], antecedents[at + 1] = best[at], antecedents[at]
        if at < n:
            best[at] = o.probabilities[i]
            antecedents[at] = o.table[i].nearest if i else NEW_ANTECEDENT
