# The constants of forms.py that compiled loops use. A test holds the two files together.

cdef enum:
    LOWER = 1, TITLE, UPPER
