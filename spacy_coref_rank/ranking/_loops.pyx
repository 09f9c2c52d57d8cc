"""The compiled decoder, with the features that it computes and the network that it runs."""

cimport cython
from libc.math cimport INFINITY, exp, expf, log
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset

from ..core._loops cimport (
    BOOL, BYTE, FLOAT, INT, INT32, MULTIPLIER, Bool, CodeMap, CodeSet, Handover, Hash, Int,
    KeyIndex, Table, capped, code_map, code_set, data, dtype_of, empty, empty_table, fill_table,
    folded, has, level_of, look_up, probe, require, require_layout, size, within, zeros,
)
from ..learning._loops cimport (
    Matrix, add_bag, affine, bin_of, bits, fetch_bag, read_matrix, rectify,
)
from ..mentions cimport schema as s
from ..mentions._loops cimport read_mentions
from ..mentions.schema cimport Mention
from ..english.word_tables cimport FEMALE, MALE, NEUTER
from ..syntax._loops cimport Words, read_words, word_at
from . cimport constraints as bar
from .features cimport catalogue as c
from .features.catalogue cimport Relations, Summary, Value
from .scorers.network cimport AS_ANCHOR, AS_KEY, AS_MENTION, AS_NEAREST, AS_QUERY, N_BLOCKS, NEW

import numpy as np

from ..annotations.prediction import NEW as NEW_ENTITY
from ..mentions import schema
from ..mentions.dummies import IS_SURE_DUMMY
from ..syntax.labels import DEP
from .constraints import DOUBT
from .features import catalogue

cdef Handover constants = Handover()

cdef CodeSet IS_PARTICIPANT = code_set(schema.IS_PARTICIPANT)
cdef CodeSet IS_GENDERED = code_set(schema.IS_GENDERED)
cdef CodeSet IS_THIRD_PERSON = code_set(schema.IS_THIRD_PERSON)
cdef CodeSet IS_PERSONAL = code_set(schema.IS_PERSONAL)
cdef CodeSet IS_NOMINAL = code_set(schema.IS_NOMINAL)
cdef CodeSet IS_DESCRIPTION = code_set(schema.IS_DESCRIPTION)
cdef CodeSet HAS_WORDING = code_set(schema.HAS_WORDING)
cdef CodeMap UNGENDERED = code_map(schema.UNGENDERED)


cdef inline bint clash(Int a, Int b) noexcept nogil:
    """Return whether two attributes are both known (not 0) and differ."""
    return (a != b) & (a != 0) & (b != 0)


include "options.pxi"
include "clusters.pxi"
include "features/mention.pxi"
include "features/preferences.pxi"
include "features/relations.pxi"
include "features/summary.pxi"
include "features/meaning.pxi"
include "features/numbering.pxi"
include "constraints.pxi"
include "context.pxi"
include "pair_scores.pxi"
include "scorers/compiled_network.pxi"
include "log.pxi"
include "decoder.pxi"
