# From arrays to pointers. This is the only file that uses NumPy's C interface.

cdef extern from *:
    """
    #define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
    #include <numpy/arrayobject.h>
    """
    ctypedef struct PyArrayObject
    ctypedef struct PyArray_Descr
    ctypedef Py_ssize_t npy_intp
    int _import_array() except -1
    bint PyArray_Check(object)
    bint PyArray_ISCARRAY_RO(PyArrayObject*)
    bint PyArray_ISWRITEABLE(PyArrayObject*)
    int PyArray_NDIM(PyArrayObject*)
    npy_intp PyArray_DIM(PyArrayObject*, int)
    void* PyArray_DATA(PyArrayObject*)
    npy_intp PyArray_NBYTES(PyArrayObject*)
    PyArray_Descr* PyArray_DESCR(PyArrayObject*)
    object PyArray_SimpleNewFromDescr(int, npy_intp*, PyArray_Descr*)
    void Py_IncRef(object)

from libc.string cimport memset

_import_array()

INT, INT32, FLOAT, DOUBLE, BOOL, BYTE = map(np.dtype, ("i8", "i4", "f4", "f8", "?", "u1"))

cdef enum:
    NO_AXIS = -1
    N_CODES = 64


cdef int require(bint condition, const char* what) except -1:
    """Raise an ``ArrayError`` that says what was expected, unless the condition holds."""
    if not condition:
        raise ArrayError(f"Expected {what.decode('ascii')}.")
    return 0


cdef Int size(array, int axis) except -1:
    """Return the length of an array along an axis."""
    require(PyArray_Check(array), "an array")
    require(axis < PyArray_NDIM(<PyArrayObject*>array), "an array with more axes")
    return PyArray_DIM(<PyArrayObject*>array, axis)


cdef object empty(dtype, Int rows, Int columns=NO_AXIS):
    """Return an uninitialised array. For records, ``np.empty`` takes ten times as long."""
    cdef npy_intp shape[2]
    shape[0], shape[1] = rows, columns
    Py_IncRef(dtype)  # the array takes this reference over
    return PyArray_SimpleNewFromDescr(1 + (columns != NO_AXIS), shape, <PyArray_Descr*>dtype)


cdef object zeros(dtype, Int rows, Int columns=NO_AXIS):
    array = empty(dtype, rows, columns)
    memset(data(array), 0, PyArray_NBYTES(<PyArrayObject*>array))
    return array


cdef void* data(array) noexcept:
    """Return the memory of an array that ``empty`` or ``zeros`` made. Nothing is checked."""
    return PyArray_DATA(<PyArrayObject*>array)


cdef object dtype_of(dict fields):
    """Return the dtype of a struct of ``Int``s. Cython passes any such struct as a dict."""
    return record_type(*fields)


cdef int require_layout(dict fields, Int itemsize, dtype) except -1:
    """Stop the import if a struct differs from the dtype that Python has for it."""
    if tuple(fields) != dtype.names or itemsize != dtype.itemsize:
        raise ImportError(
            f"A compiled struct has the fields {tuple(fields)}, but Python has {dtype.names}. "
            "Make the two agree, and build the package again."
        )
    return 0


cdef bint is_plain(array, dtype) except -1:
    """Return whether an array has this dtype, and is contiguous and aligned."""
    if not PyArray_ISCARRAY_RO(<PyArrayObject*>array):
        return False
    own = <object>PyArray_DESCR(<PyArrayObject*>array)
    return own is dtype or own == dtype


cdef int require_shape(array, Int rows, Int columns, Int depth) except -1:
    cdef int n_axes = 1 + (columns != NO_AXIS) + (depth != NO_AXIS)
    if not (
        size(array, 0) == rows
        and PyArray_NDIM(<PyArrayObject*>array) == n_axes
        and (columns == NO_AXIS or size(array, 1) == columns)
        and (depth == NO_AXIS or size(array, 2) == depth)
    ):
        expected = (rows, columns, depth)[:n_axes]
        raise ArrayError(f"Expected an array of shape {expected}, but got {array.shape}.")
    return 0


cdef class Handover:
    """The boundary at which Python's arrays become pointers.

    Each method checks an array's dtype, shape and layout, and returns a pointer to its data. The
    pointer is valid for as long as this object lives, since it keeps a reference to the array.
    """

    def __cinit__(self):
        self.held = []

    cdef void* read(
        self, array, dtype, Int rows, Int columns=NO_AXIS, Int depth=NO_AXIS
    ) except NULL:
        """Return an input of exactly this shape. It is copied if it is strided or narrower."""
        require_shape(array, rows, columns, depth)
        if not is_plain(array, dtype):
            if array.dtype != dtype and (dtype.names or not np.can_cast(array.dtype, dtype)):
                raise ArrayError(f"Expected an array of {dtype}, but got one of {array.dtype}.")
            array = np.array(array, dtype, order="C")
        self.held.append(array)
        return data(array)

    cdef void* write(
        self, array, dtype, Int rows, Int columns=NO_AXIS, Int depth=NO_AXIS
    ) except NULL:
        """Return an output of exactly this shape and dtype."""
        require_shape(array, rows, columns, depth)
        require(is_plain(array, dtype), "a contiguous output array of the loop's own dtype")
        require(PyArray_ISWRITEABLE(<PyArrayObject*>array), "an output array that can be written")
        self.held.append(array)
        return data(array)

    cdef Int* ints(self, array, Int n) except NULL:
        """Return n integers of any value."""
        return <Int*>self.read(array, INT, n)

    cdef Int* indices(self, array, Int n, Int low, Int high) except NULL:
        """Return n integers that all lie in ``range(low, high)``."""
        values = self.ints(array, n)
        for i in range(n):
            if not low <= values[i] < high:
                raise ArrayError(f"Expected indices from {low} to {high - 1}, but got {values[i]}.")
        return values

    cdef Int* offsets(self, array, Int n_runs, Int total) except NULL:
        """Return ``n_runs + 1`` ascending offsets into an array of ``total`` elements."""
        require(n_runs >= 0, "at least one offset")
        values = self.indices(array, n_runs + 1, 0, total + 1)
        for run in range(n_runs):
            require(values[run] <= values[run + 1], "ascending offsets")
        return values

    cdef Int* parents(self, array, Int n) except NULL:
        """Return the parents of n nodes in pre-order: each is an earlier node, or -1."""
        values = self.ints(array, n)
        for node in range(n):
            require(-1 <= values[node] < node, "each node's parent to come before it")
        return values

    cdef void* scratch(self, Int n, Int itemsize) except NULL:
        """Allocate an uninitialised buffer of n elements."""
        array = empty(BYTE, n, itemsize)
        self.held.append(array)
        return data(array)

    cdef Int* filled(self, Int n, Int value) except NULL:
        """Allocate a buffer of n integers, and fill it with one value."""
        values = <Int*>self.scratch(n, sizeof(Int))
        for i in range(n):
            values[i] = value
        return values


cdef CodeMap code_map(table) except *:
    """Convert an array with a number for each code into a ``CodeMap``."""
    cdef CodeMap copy
    cdef Int n = size(table, 0)
    hand = Handover()
    values = hand.ints(table, n)
    require(0 < n <= N_CODES, "from 1 to 64 codes")
    for code in range(<Int>N_CODES):
        copy.values[code] = values[min(code, n - 1)]
    return copy


cdef CodeSet code_set(table) except? 0:
    """Convert an array with a boolean for each code into a ``CodeSet``."""
    cdef CodeMap copy = code_map(table)
    cdef CodeSet codes = 0
    for code in range(<Int>N_CODES):
        codes |= <CodeSet>(copy.values[code] != 0) << code
    return codes
