"""The compiled loops of the subset-tree kernel, and of the ranking SVM's solver."""

cimport cython
from libc.math cimport fabs, sqrt
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memset

from ..core._loops cimport (
    BOOL, DOUBLE, FLOAT, INT, INT32, Bool, Handover, Int, KeyIndex, Table, data, empty, empty_table,
    fill_table, folded, mix, plus, prefetch, probe, require, size, zeros,
)

include "subset_tree.pxi"
include "ranking_svm.pxi"
