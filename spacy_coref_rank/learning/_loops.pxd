from libc.stdint cimport int32_t

from ..core._loops cimport Handover, Int

cdef struct Matrix:
    float* values
    Int rows
    Int columns

cdef Matrix read_matrix(Handover hand, array) except *
cdef void fetch_bag(int32_t* ids, Int n, Matrix table) noexcept nogil
cdef void add_bag(int32_t* ids, Int n, Matrix table, float* total) noexcept nogil
cdef void affine(float* inputs, Matrix matrix, float* outputs, Int width) noexcept nogil
cdef void rectify(float* values, Int n) noexcept nogil
cdef Int bin_of(Int count) noexcept nogil


cdef inline Int bits(bint ones, bint twos, bint fours) noexcept nogil:
    """Pack three booleans into one number, so that they make one atomic feature."""
    return (1 if ones else 0) | (2 if twos else 0) | (4 if fours else 0)
