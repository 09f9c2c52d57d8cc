# Dual coordinate descent for the ranking SVM; ranking_svm.py describes the problem.

@cython.final
cdef class Solver:
    """The solver's state: the checked ``Queries``, and the weights, which it updates in place."""

    cdef readonly object norms  # [row]: the kernel of its difference with itself
    cdef readonly object weights, none_weights, trees, duals
    cdef readonly object shrunk  # [row]: it is far beyond the margin, so sweeps skip it (shrinking)
    cdef readonly double none_shift  # what all NONE weights share
    cdef double none_sum, alpha
    cdef Handover hand
    cdef Int n_queries, n_rows, n_features, n_groups, n_trees
    cdef Int* offsets
    cdef Int* right
    cdef Int* tree
    cdef Int* row_offsets
    cdef int32_t* ids
    cdef double* scale
    cdef float* gram

    def __cinit__(self, queries, Int n_features, Int n_groups, gram, double alpha):
        hand = self.hand = Handover()
        cdef Int n = size(queries.right, 0), n_rows = size(queries.scale, 0)
        cdef Int n_ids = size(queries.ids, 0), n_trees = size(gram, 0)
        self.n_queries, self.n_rows, self.n_trees = n, n_rows, n_trees
        self.n_features, self.n_groups, self.alpha = n_features, n_groups, alpha
        self.offsets = hand.offsets(queries.offsets, n, n_rows)
        self.right = hand.indices(queries.right, n, 0, n_rows)
        self.tree = hand.indices(queries.tree, n, 0, n_trees)
        self.row_offsets = hand.offsets(queries.row_offsets, n_rows, n_ids)
        self.ids = <int32_t*>hand.read(queries.ids, INT32, n_ids)
        if n_ids:
            require(0 <= queries.ids.min() <= queries.ids.max() < n_features, "known features")
        self.scale = <double*>hand.read(queries.scale, DOUBLE, n_rows)
        self.gram = <float*>hand.read(gram, FLOAT, n_trees, n_trees)
        self.weights, self.none_weights = zeros(DOUBLE, n_features), zeros(DOUBLE, n_groups)
        self.trees, self.duals = zeros(FLOAT, n_trees), zeros(DOUBLE, n_rows)
        self.norms, self.shrunk = zeros(DOUBLE, n_rows), zeros(BOOL, n_rows)

    def compute_norms(self, used_queries):
        """Fill ``norms`` for the rows of these queries. Only those rows are trained on."""
        hand = Handover()
        cdef Int n = size(used_queries, 0), n_predicates = 3 * self.n_groups, q, a, active, common
        cdef double norm
        used = hand.indices(used_queries, n, 0, self.n_queries)
        # The latest query whose right row has each feature, and a predicate of each group.
        with_feature, with_group = hand.filled(self.n_features, -1), hand.filled(self.n_groups, -1)
        norms, ids, row_offsets = <double*>data(self.norms), self.ids, self.row_offsets
        with nogil:
            for place in range(n):
                q = used[place]
                a, active = self.right[q], 0
                for i in range(row_offsets[a], row_offsets[a + 1]):
                    with_feature[ids[i]] = q
                    if ids[i] < n_predicates:
                        with_group[ids[i] // 3] = q
                        active += 1
                for b in range(self.offsets[q], self.offsets[q + 1]):
                    if b != a and (self.offsets[q] == a or self.offsets[q] == b):
                        norms[b] = 2 + self.alpha  # NULL shares no feature with a cluster
                    elif b != a:
                        common = self.n_groups - active  # NONE in both, unless b has a predicate
                        for i in range(row_offsets[b], row_offsets[b + 1]):
                            common += with_feature[ids[i]] == q
                            common -= ids[i] < n_predicates and with_group[ids[i] // 3] != q
                        norm = 2 - 2 * common * self.scale[a] * self.scale[b]
                        norms[b] = norm if norm > 1e-9 else 0

    def sweep(self, query_order, double cost, start_duals=None):
        """Make one pass, and return the largest violation. ``start_duals`` make it a warm start."""
        hand = Handover()
        cdef Int n = size(query_order, 0), q, null, a, sign
        cdef double worst = 0, tree_score = 0, step, margin
        cdef bint has_tree_score
        cdef double* start = NULL
        if start_duals is not None:
            start = <double*>hand.read(start_duals, DOUBLE, self.n_rows)
        order = hand.indices(query_order, n, 0, self.n_queries)
        norms, duals = <double*>data(self.norms), <double*>data(self.duals)
        weights, none = <double*>data(self.weights), <double*>data(self.none_weights)
        trees, shrunk = <float*>data(self.trees), <Bool*>data(self.shrunk)
        with nogil:
            for place in range(n):
                q = order[place]
                null, a, has_tree_score = self.offsets[q], self.right[q], False
                for b in range(null, self.offsets[q + 1]):
                    if shrunk[b] or norms[b] == 0:
                        continue
                    sign = <Int>(a == null) - <Int>(b == null)
                    if start:
                        step = start[b]
                    else:
                        if sign and not has_tree_score:
                            tree_score, has_tree_score = self.score_tree(q, trees), True
                        margin = self.score(a, a == null, weights, none)
                        margin -= self.score(b, b == null, weights, none)
                        margin += sign * tree_score
                        step = min(max(duals[b] + (1 - margin) / norms[b], 0.0), cost) - duals[b]
                        shrunk[b] = duals[b] == 0 and margin > 1.5
                        if step != 0:
                            worst = max(worst, fabs(1 - margin))
                    if step != 0:
                        duals[b] += step
                        self.add(a, a == null, step * self.scale[a], weights, none)
                        self.add(b, b == null, -step * self.scale[b], weights, none)
                        trees[self.tree[q]] += sign * step
                        tree_score += self.alpha * sign * step
        return worst

    cdef double score_tree(self, Int query, float* trees) noexcept nogil:
        cdef float total = 0
        kernels = self.gram + self.tree[query] * self.n_trees
        for other in range(self.n_trees if self.alpha else 0):
            total += kernels[other] * trees[other]
        return self.alpha * total

    cdef double score(self, Int row, bint is_null, double* weights, double* none) noexcept nogil:
        cdef double total = 0 if is_null else self.none_sum, shift = self.none_shift
        cdef Int n_predicates = 3 * self.n_groups
        ids = self.ids
        for i in range(self.row_offsets[row], self.row_offsets[row + 1]):
            total += weights[ids[i]]
            if ids[i] < n_predicates:
                total -= none[ids[i] // 3] + shift
        return self.scale[row] * total

    cdef void add(
        self, Int row, bint is_null, double step, double* weights, double* none
    ) noexcept nogil:
        cdef Int n_predicates = 3 * self.n_groups, n_none = 0 if is_null else self.n_groups
        ids = self.ids
        for i in range(self.row_offsets[row], self.row_offsets[row + 1]):
            weights[ids[i]] += step
            if ids[i] < n_predicates:
                none[ids[i] // 3] -= step
                n_none -= 1
        self.none_shift += 0 if is_null else step
        self.none_sum += step * n_none
