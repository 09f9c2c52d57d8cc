# The subset-tree kernel between query trees and a DAG; subset_tree.py describes the method.

@cython.final
cdef class Nodes:
    """The nodes of many trees, numbered consecutively.

    The rows of ``table`` are a hash of each node's production, a hash of its whole subtree, its
    first child and its next sibling. A missing child or sibling is -1.
    """

    cdef readonly object offsets, table
    cdef Handover hand
    cdef Int n, n_trees, largest
    cdef Int* starts
    cdef Int* production
    cdef Int* subtrees
    cdef Int* first_child
    cdef Int* next_sibling

    def __cinit__(self, trees):
        """Link and hash the nodes of some ``Fragments``."""
        hand = self.hand = Handover()
        cdef Int n = size(trees.label, 0), first, above
        self.n, self.n_trees, self.offsets = n, size(trees.offsets, 0) - 1, trees.offsets
        self.starts = hand.offsets(self.offsets, self.n_trees, n)
        require(self.starts[0] == 0 and self.starts[self.n_trees] == n, "every node in a tree")
        label, word = hand.ints(trees.label, n), hand.ints(trees.word, n)
        parent = hand.ints(trees.parent, n)
        self.table = empty(INT, 4, n)
        production = self.production = <Int*>data(self.table)
        subtrees = self.subtrees = production + n
        self.first_child, self.next_sibling = production + 2 * n, production + 3 * n
        for node in range(n):
            production[node], subtrees[node] = folded(word[node], label[node]), word[node]
            self.first_child[node] = self.next_sibling[node] = -1
        for tree in range(self.n_trees):
            first = self.starts[tree]
            self.largest = max(self.largest, self.starts[tree + 1] - first)
            for node in range(self.starts[tree + 1] - 1, first - 1, -1):
                subtrees[node] = mix(0, plus(subtrees[node], production[node]))
                if parent[node] >= node - first:
                    require(False, "each node's parent to come before it")
                if parent[node] >= 0:
                    above = first + parent[node]
                    self.next_sibling[node] = self.first_child[above]
                    self.first_child[above] = node
                    production[above] = mix(production[above], label[node])
                    subtrees[above] = mix(subtrees[above], subtrees[node])

    @property
    def subtree(self):
        """Return the hash of each node's subtree."""
        return self.table[1]

    def norms(self, double decay):
        """Return the square root of each tree's kernel with itself."""
        hand, result = Handover(), empty(DOUBLE, self.n_trees)
        norms = <double*>data(result)
        delta = <double*>hand.scratch(self.largest * self.largest, sizeof(double))
        with nogil:
            for tree in range(self.n_trees):
                norms[tree] = sqrt(self.own_kernel(tree, decay, delta))
        return result

    cdef double own_kernel(self, Int tree, double decay, double* delta) noexcept nogil:
        cdef Int first = self.starts[tree], end = self.starts[tree + 1], n = end - first, x, y
        cdef double kernel = 0, value
        production = self.production
        for a in range(end - 1, first - 1, -1):
            for b in range(end - 1, a - 1, -1):
                if production[a] != production[b]:
                    continue
                value, x, y = decay, self.first_child[a], self.first_child[b]
                while x >= 0 and y >= 0:
                    if production[x] == production[y]:
                        value *= 1 + delta[(x - first) * n + y - first]
                    x, y = self.next_sibling[x], self.next_sibling[y]
                delta[(a - first) * n + b - first] = delta[(b - first) * n + a - first] = value
                kernel += value if a == b else 2 * value
        return kernel


# A query node against the DAG. Its *delta* with a subtree is the weighted count of the fragments
# that both have at their root. ``deltas[row:]`` lists those with the subtrees ``low:high``, and
# then the one with every other subtree of its production, which is the decay.
cdef struct Match:
    Int low, high, row
    double sum

# The results of looking up each query node in the DAG; -1 is none.
cdef struct Query:
    int32_t* production  # the DAG's number for it
    int32_t* run  # the DAG's run for its production under its parent's
    int32_t* same  # the last node with its subtree, which stands for all: mentions share most
    Match* matches
    float* deltas


@cython.final
cdef class DagIndex:
    """The arrays of a ``Dag`` that the comparison reads, checked once."""

    cdef Handover hand
    cdef KeyIndex keys  # of the productions, and then of the runs
    cdef Int n_productions, n_subtrees
    cdef double decay
    cdef Int* bounds
    cdef Int* runs
    cdef int32_t* children
    cdef int32_t* parents
    cdef float* weights
    cdef double* production_weights

    def __cinit__(self, keys, bounds, runs, children, parents, weights, production_weights, decay):
        hand = self.hand = Handover()
        cdef Int n_runs = size(runs, 0) - 1, n_entries = size(children, 0)
        self.keys, self.decay = KeyIndex(keys), decay
        self.n_productions, self.n_subtrees = size(bounds, 0) - 1, size(weights, 0)
        require(size(keys, 0) == self.n_productions + n_runs, "a key for each production and run")
        self.bounds = hand.offsets(bounds, self.n_productions, self.n_subtrees)
        self.runs = hand.offsets(runs, n_runs, n_entries)
        self.children = <int32_t*>hand.read(children, INT32, n_entries)
        self.parents = <int32_t*>hand.read(parents, INT32, n_entries)
        self.weights = <float*>hand.read(weights, FLOAT, self.n_subtrees)
        self.production_weights = <double*>hand.read(production_weights, DOUBLE, self.n_productions)

    def compare(self, Nodes nodes not None, tree_sums, subtree_totals=None):
        """Add to ``tree_sums`` each tree's weighted sum of kernels, divided by its own norm.

        With ``subtree_totals`` (subtrees by trees), also add there each subtree's share, undivided.
        """
        hand = Handover()
        cdef Int n = nodes.n, room
        cdef Query query
        cdef float* totals = NULL
        sums = <double*>hand.write(tree_sums, DOUBLE, nodes.n_trees)
        if subtree_totals is not None:
            totals = <float*>hand.write(subtree_totals, FLOAT, self.n_subtrees, nodes.n_trees)
        norms = <double*>hand.read(nodes.norms(self.decay), DOUBLE, nodes.n_trees)
        query.production = <int32_t*>hand.scratch(n, sizeof(int32_t))
        query.run = <int32_t*>hand.scratch(n, sizeof(int32_t))
        query.same = <int32_t*>hand.scratch(n, sizeof(int32_t))
        query.matches = <Match*>hand.scratch(n, sizeof(Match))
        own, edges = empty_table(hand, nodes.subtrees, n), hand.filled(n, 0)
        with nogil:
            fill_table(&own, n, NULL)
            probe(&own, nodes.subtrees, n, query.same)
            room = self.find(nodes, edges, query)
        query.deltas = <float*>hand.scratch(room, sizeof(float))
        with nogil:
            self.add_sums(nodes, query, norms, sums)
            if totals:
                self.add_shares(nodes, query, totals)

    cdef Int find(self, Nodes nodes, Int* edges, Query query) noexcept nogil:
        """Look up each node's production and run, and return the size of the deltas' buffer."""
        cdef Int child, position, p, run, room = 1
        for node in range(nodes.n):
            child, position = nodes.first_child[node], 0
            while child >= 0:
                edges[child] = mix(plus(nodes.production[node], position), nodes.production[child])
                child, position = nodes.next_sibling[child], position + 1
        probe(&self.keys.table, nodes.production, nodes.n, query.production)
        probe(&self.keys.table, edges, nodes.n, query.run)
        for node in range(nodes.n):
            p = query.production[node] if query.production[node] < self.n_productions else -1
            run = max(query.run[node] - self.n_productions, -1)
            query.production[node], query.run[node] = <int32_t>p, <int32_t>run
            prefetch(self.runs + max(run, 0))
            prefetch(self.bounds + max(p, 0))
            prefetch(self.production_weights + max(p, 0))
        for node in range(nodes.n):
            p, run = query.production[node], query.run[node]
            if run >= 0:
                prefetch(self.children + self.runs[run])
                prefetch(self.parents + self.runs[run])
            if p >= 0 and query.same[node] == node:
                prefetch(self.weights + self.bounds[p])
                room += self.bounds[p + 1] - self.bounds[p] + 1
        return room

    cdef void add_sums(self, Nodes nodes, Query query, double* norms, double* sums) noexcept nogil:
        """Fill each distinct node's ``Match`` bottom-up, and add its sum to its trees'."""
        cdef Int row = 0
        memset(query.matches, 0, nodes.n * sizeof(Match))
        for tree in range(nodes.n_trees - 1, -1, -1):
            for node in range(nodes.starts[tree + 1] - 1, nodes.starts[tree] - 1, -1):
                if query.production[node] >= 0:
                    if query.same[node] == node:
                        row += self.fill_match(nodes, query, node, row)
                    sums[tree] += query.matches[query.same[node]].sum / norms[tree]

    cdef Int fill_match(self, Nodes nodes, Query query, Int node, Int row) noexcept nogil:
        """Write a node's deltas from ``row`` on, and return their number.

        A delta is the decay times, for each child, one plus the children's delta. That factor is 1
        unless the two children have one production, so only those entries of a column are visited.
        """
        cdef Int p = query.production[node], child = nodes.first_child[node], start, stop
        cdef Int low = self.bounds[p], high = self.bounds[p + 1]
        cdef uint64_t at
        cdef float decay = <float>self.decay, excess = 0
        cdef Match of_child
        own, children, parents = query.deltas + row, self.children, self.parents
        if child >= 0 and nodes.next_sibling[child] < 0:
            # Over an only child those subtrees lie together, and the row lists no others.
            start, stop = self.run_of(query.run[child])
            if start < stop and low <= parents[start] < high:
                low = parents[start]
            high, of_child = min(high, low + stop - start), query.matches[query.same[child]]
            for i in range(high - low):
                own[i] = decay + decay * delta_with(children[start + i], of_child, query.deltas)
            own[high - low], child = decay, -1
        else:
            for i in range(high - low + 1):
                own[i] = decay
        while child >= 0:
            start, stop = self.run_of(query.run[child])
            of_child = query.matches[query.same[child]]
            for i in range(start, stop):
                at = <uint64_t>(parents[i] - low)
                if at < <uint64_t>(high - low):  # it is, unless two keys collide
                    own[at] += own[at] * delta_with(children[i], of_child, query.deltas)
            child = nodes.next_sibling[child]
        weights = self.weights + low
        for i in range(high - low):
            excess += (own[i] - decay) * weights[i]
        query.matches[node] = Match(low, high, row, decay * self.production_weights[p] + excess)
        return high - low + 1

    cdef inline (Int, Int) run_of(self, Int run) noexcept nogil:
        if run < 0:
            return 0, 0
        return self.runs[run], self.runs[run + 1]

    cdef void add_shares(self, Nodes nodes, Query query, float* totals) noexcept nogil:
        cdef Int p, stride = nodes.n_trees
        for tree in range(nodes.n_trees):
            for node in range(nodes.starts[tree], nodes.starts[tree + 1]):
                p, match = query.production[node], query.matches[query.same[node]]
                if p >= 0:
                    for subtree in range(self.bounds[p], self.bounds[p + 1]):
                        totals[subtree * stride + tree] += delta_with(subtree, match, query.deltas)


cdef inline float delta_with(Int subtree, Match match, float* deltas) noexcept nogil:
    # The difference is unsigned, so any subtree that is not listed lands just past the list.
    cdef uint64_t place = <uint64_t>(subtree - match.low)
    cdef uint64_t n_listed = <uint64_t>(match.high - match.low)
    return deltas[match.row + <Int>(place if place < n_listed else n_listed)]
