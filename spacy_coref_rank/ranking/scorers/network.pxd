# The constants of network.py that compiled loops use. A test holds the two files together.

cdef enum:
    AS_NEAREST, AS_ANCHOR, AS_KEY, AS_MENTION, AS_QUERY, N_BLOCKS

cdef enum:
    NEW
