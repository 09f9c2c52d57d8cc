"""The compiled loops that read tokens into arrays, and build trees over them."""

from libc.math cimport expf, log
from libc.stdint cimport INT64_MIN
from libc.string cimport memset

from ..core._loops cimport (
    DOUBLE, FLOAT, INT, code_set, data, dtype_of, empty, has, require, require_layout, size, zeros,
)
from ..learning._loops cimport bin_of, bits

import numpy as np

from ..core.arrays import string_id
from . import labels
from .forms import SPELLING
from .labels import DEP, ENTITY, TAG

NOUN, PROPER, PLURAL = code_set(labels.NOUN), code_set(labels.PROPER), code_set(labels.PLURAL)
VERB, PUNCTUATION = code_set(labels.VERB), code_set(labels.PUNCTUATION)

cdef Handover constants = Handover()

include "columns.pxi"
include "dependencies.pxi"
include "records.pxi"
include "forest.pxi"
include "parser.pxi"
include "fragments.pxi"
