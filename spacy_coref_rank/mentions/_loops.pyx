"""The compiled loops that find mentions and fill the mention table."""

from libc.math cimport expf
from libc.stdint cimport int32_t

from ..core._loops cimport (
    BOOL, DOUBLE, FLOAT, INT, INT32, Bool, CodeMap, CodeSet, capped, code_map, code_set, data,
    dtype_of, empty, has, look_up, mix, plus, require, require_layout, size, within, zeros,
)
from ..learning._loops cimport bin_of, bits
from ..syntax._loops cimport (
    NOUN, PLURAL, PROPER, PUNCTUATION, VERB, Word, Words, enclosing, read_words, word_at,
)
from ..syntax.forms cimport LOWER, TITLE, UPPER
from . cimport schema as s
from ..english.word_tables cimport FEMALE, MALE, NEUTER, UNKNOWN, Entry

import numpy as np

from ..core.arrays import string_id
from ..syntax import labels
from ..syntax.labels import DEP, ENTITY, TAG, code_table
from . import function_words
from . import schema as python_schema
from .dummies import IS_SURE_DUMMY
from .schema import CLASSES, MENTION
from ..english.word_facts import COMMON_GIVEN_NAME
from ..english.word_tables import ENTRY, SUPERSENSES
from ..english.wordlists import SURE_TITLES

cdef Handover constants = Handover()

cdef Int NUMERAL, CLITIC, APPOS, CONJ, COMPOUND
NUMERAL, CLITIC = TAG.codes("CD POS")
APPOS, CONJ, COMPOUND = DEP.codes("appos conj compound")
cdef Int PERSON_ENTITY = ENTITY["PERSON"], PERSON_SENSE = SUPERSENSES.index("person")

include "tables.pxi"
include "function_words.pxi"
include "edges.pxi"
include "finder.pxi"
include "events.pxi"
include "attributes.pxi"
include "kinds.pxi"
include "meaning.pxi"
include "dummies.pxi"
include "names.pxi"
