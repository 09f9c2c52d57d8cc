"""Compilation of inner loops.

Compiled functions are scalar loops over arrays that the caller allocates. That keeps the
one-time compilation short: numba's array expressions and sorts take seconds each to compile.
"""

from collections.abc import Callable
from typing import Any

import numba

_OPTIONS = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},  # lets sums vectorise; infinities stay exact
    "no_cfunc_wrapper": True,
}


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call, and cache beside the package or else in the user's cache folder."""
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # numba found no writable folder: compile once per process
        return numba.njit(**_OPTIONS)(function)
