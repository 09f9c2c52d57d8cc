# Bags of embeddings and affine layers, as sums of a matrix's rows.

cdef extern from "sums.h":
    void add_rows(
        float* total, Int width, float* matrix, Int stride, int32_t* rows, float* weights, Int n
    ) noexcept nogil

cdef enum:
    LINE = 16  # floats in a cache line
    ROWS_AT_ONCE = 256  # rows that are passed to one call of ``add_rows``


cdef Matrix read_matrix(Handover hand, array) except *:
    cdef Int rows = size(array, 0), columns = size(array, 1)
    return Matrix(<float*>hand.read(array, FLOAT, rows, columns), rows, columns)


cdef void fetch(float* values, Int n) noexcept nogil:
    for line in range(n // LINE):
        prefetch(values + line * LINE)


cdef void fetch_bag(int32_t* ids, Int n, Matrix table) noexcept nogil:
    """Prefetch the rows that ``add_bag`` will read."""
    for i in range(n):
        if 0 <= ids[i] < table.rows:
            fetch(table.values + ids[i] * table.columns, table.columns)


cdef void add_bag(int32_t* ids, Int n, Matrix table, float* total) noexcept nogil:
    """Add to ``total`` the rows that ``ids`` names. An id without a row, such as -1, is skipped."""
    cdef int32_t rows[ROWS_AT_ONCE]
    cdef float ones[ROWS_AT_ONCE]
    cdef Int count = 0
    for i in range(n):
        rows[count], ones[count] = ids[i], 1
        count += (ids[i] >= 0) & (ids[i] < table.rows)  # a branch here could not be predicted
        if count == ROWS_AT_ONCE:
            add_rows(total, table.columns, table.values, table.columns, rows, ones, count)
            count = 0
    add_rows(total, table.columns, table.values, table.columns, rows, ones, count)


cdef void affine(float* inputs, Matrix matrix, float* outputs, Int width) noexcept nogil:
    """Compute the first ``width`` outputs of an affine layer whose matrix has the bias last.

    Most inputs are 0 after ``rectify``, so their rows are not read.
    """
    cdef int32_t rows[ROWS_AT_ONCE]
    cdef float weights[ROWS_AT_ONCE]
    cdef Int n_inputs = matrix.rows - 1, count = 0
    memcpy(outputs, matrix.values + n_inputs * matrix.columns, width * sizeof(float))
    for row in range(n_inputs):
        rows[count], weights[count] = <int32_t>row, inputs[row]
        count += inputs[row] != 0
        if count == ROWS_AT_ONCE:
            add_rows(outputs, width, matrix.values, matrix.columns, rows, weights, count)
            count = 0
    add_rows(outputs, width, matrix.values, matrix.columns, rows, weights, count)


cdef void rectify(float* values, Int n) noexcept nogil:
    """Apply ReLU in place."""
    for unit in range(n):
        values[unit] = values[unit] if values[unit] > 0 else <float>0


cdef int32_t* read_ids(Handover hand, ids, Int n_rows) except NULL:
    cdef Int n = size(ids, 0)
    cdef bint fit = True
    values = <int32_t*>hand.read(ids, INT32, n)
    for i in range(n):
        fit &= values[i] < n_rows
    require(fit, "a row of weights for every feature")
    return values


def sum_bags(ids, offsets, embeddings):
    """Return the sum of each bag's rows of ``embeddings``."""
    hand = Handover()
    cdef Int n = size(offsets, 0) - 1
    cdef Matrix table = read_matrix(hand, embeddings)
    features, starts = read_ids(hand, ids, table.rows), hand.offsets(offsets, n, size(ids, 0))
    result = zeros(FLOAT, n, table.columns)
    sums = <float*>data(result)
    with nogil:
        for bag in range(n):
            first, end = starts[bag], starts[bag + 1]
            add_bag(features + first, end - first, table, sums + bag * table.columns)
    return result


def spread_gradient(ids, offsets, d_out, d_table):
    """Add each row of ``d_out`` to the rows of ``d_table`` that its bag names."""
    hand = Handover()
    cdef Int n = size(offsets, 0) - 1, n_rows = size(d_table, 0), width = size(d_table, 1)
    features, starts = read_ids(hand, ids, n_rows), hand.offsets(offsets, n, size(ids, 0))
    gradients = <float*>hand.read(d_out, FLOAT, n, width)
    table = <float*>hand.write(d_table, FLOAT, n_rows, width)
    with nogil:
        for bag in range(n):
            for i in range(starts[bag], starts[bag + 1]):
                if features[i] >= 0:
                    row, gradient = table + features[i] * width, gradients + bag * width
                    for unit in range(width):
                        row[unit] += gradient[unit]
