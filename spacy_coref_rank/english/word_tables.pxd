# What compiled loops use of word_tables.py. A test holds the two files together.

from libc.stdint cimport int32_t

cdef enum:
    UNKNOWN, MALE, FEMALE, NEUTER

cdef struct Entry:
    int32_t sense, second_sense, name_sense, may_be_person, gender, female_share, name_frequency
    int32_t formal_1, formal_2, formal_3, singular, opposite, vector
