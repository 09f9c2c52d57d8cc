from ..core._loops cimport Handover, Int
from .schema cimport Mention

cdef Mention* read_mentions(Handover hand, table, Int n_words) except NULL
