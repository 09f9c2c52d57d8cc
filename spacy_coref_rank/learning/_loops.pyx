"""The compiled loops that hash templates and run the small networks."""

from libc.string cimport memcpy, memset

from ..core._loops cimport (
    FLOAT, INT, INT32, KeyIndex, capped, data, empty, mix, prefetch, probe, require, size, within,
    zeros,
)

from ..core.arrays import BINS

include "sums.pxi"
include "features.pxi"
include "classifier.pxi"
