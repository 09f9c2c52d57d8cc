# Declarations for all compiled loops. docs/compiling.md explains how pointers are kept in bounds.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

ctypedef int64_t Int
ctypedef uint64_t Hash  # unsigned, because hashes rely on overflow
ctypedef uint8_t Bool  # an element of a NumPy array of booleans

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define coref_prefetch(address) __builtin_prefetch(address, 0, 2)
    #else
    #define coref_prefetch(address) ((void)(address))
    #endif

    #ifdef CHECK_BOUNDS
    #include <stdio.h>
    #include <stdlib.h>
    #define coref_check_bounds(index, n) \\
        if ((index) < -1 || (index) >= (n) || (n) < 1) { \\
            fprintf(stderr, "index %lld of %lld\\n", (long long)(index), (long long)(n)); \\
            abort(); \\
        }
    #else
    #define coref_check_bounds(index, n)
    #endif
    """
    # Between two calls, the base pipeline evicts our tables from the CPU's cache. On one sentence a
    # loop would mostly wait for one cache miss after another, so it prefetches all that it needs.
    void prefetch "coref_prefetch"(const void* address) noexcept nogil
    void check_bounds "coref_check_bounds"(Int index, Int n) noexcept nogil


# Arrays

cdef object INT, INT32, FLOAT, DOUBLE, BOOL, BYTE  # dtypes

cdef class Handover:
    cdef list held
    cdef void* read(self, array, dtype, Int rows, Int columns=*, Int depth=*) except NULL
    cdef void* write(self, array, dtype, Int rows, Int columns=*, Int depth=*) except NULL
    cdef Int* ints(self, array, Int n) except NULL
    cdef Int* indices(self, array, Int n, Int low, Int high) except NULL
    cdef Int* offsets(self, array, Int n_runs, Int total) except NULL
    cdef Int* parents(self, array, Int n) except NULL
    cdef void* scratch(self, Int n, Int itemsize) except NULL
    cdef Int* filled(self, Int n, Int value) except NULL

cdef int require(bint condition, const char* what) except -1
cdef Int size(array, int axis) except -1
cdef object empty(dtype, Int rows, Int columns=*)
cdef object zeros(dtype, Int rows, Int columns=*)
cdef void* data(array) noexcept
cdef object dtype_of(dict fields)
cdef int require_layout(dict fields, Int itemsize, dtype) except -1


cdef inline Int within(Int index, Int n) noexcept nogil:
    """Return an index that is safe in an array of n > 0 elements. As in NumPy, -1 is the last.

    Any other index outside the array is a bug. It also gives the last element, except in the
    checked build, which stops.
    """
    check_bounds(index, n)
    return index if <uint64_t>index < <uint64_t>n else n - 1


cdef inline Int capped(Int count, Int most) noexcept nogil:
    """Clamp a count to the range from 0 to ``most``."""
    return 0 if count < 0 else most if count > most else count


cdef inline Int level_of(double value, Int most) noexcept nogil:
    """Round down, and clamp to the range from 0 to ``most``. NaN gives 0."""
    return most if value >= most else <Int>value if value > 0 else 0


# Sets and maps over small codes, such as tags or kinds of mention. A code is taken modulo 64, so
# every code is safe, and -1 selects the last entry.

ctypedef uint64_t CodeSet

cdef struct CodeMap:
    Int values[64]

cdef CodeMap code_map(table) except *
cdef CodeSet code_set(table) except? 0


cdef inline bint has(CodeSet codes, Int code) noexcept nogil:
    return ((codes >> (code & 63)) & 1) != 0


cdef inline Int look_up(CodeMap* table, Int code) noexcept nogil:
    return table.values[code & 63]


# Hashes

cdef extern from *:
    const Hash MULTIPLIER "0x9E3779B97F4A7C15ULL"  # arrays.MULTIPLIER


cdef inline Int plus(Int first, Int second) noexcept nogil:
    """Add two hashes, with wrap-around."""
    return <Int>(<Hash>first + <Hash>second)


cdef inline Int folded(Int first, Int second) noexcept nogil:
    """Combine two hashes cheaply. The order matters."""
    return <Int>(<Hash>first * MULTIPLIER + <Hash>second)


cdef inline Int mix(Int first, Int second) noexcept nogil:
    """Combine two hashes as ``arrays.mix`` does."""
    cdef Int mixed = folded(folded(first, second), 0)
    return mixed ^ (mixed >> 29)


# An open-addressed hash table. Each slot holds an index into the keys, or -1.
cdef struct Table:
    Int* keys
    int32_t* slots
    Int mask  # the number of slots, less one

cdef Table empty_table(Handover hand, Int* keys, Int n_keys) except *
cdef void fill_table(Table* table, Int n_keys, Int* previous) noexcept nogil
cdef void probe(Table* table, Int* keys, Int n, int32_t* rows) noexcept nogil

cdef class KeyIndex:
    cdef readonly object keys
    cdef Handover hand
    cdef Table table
