"""Checked access to NumPy's arrays, and hash tables, for the compiled loops of all packages."""

import numpy as np

from .arrays import record_type
from .errors import ArrayError

include "arrays.pxi"
include "hashing.pxi"
