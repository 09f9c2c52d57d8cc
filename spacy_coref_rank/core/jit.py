"""Compilation of inner loops.

Compiled functions are scalar loops over arrays that the caller allocates, and cannot allocate any
themselves. That keeps the one-time compilation short: numba's array expressions, sorts and
reference counts take seconds to compile.
"""

import gc
import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from inspect import ismodule, unwrap
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import overload

_PACKAGE = __name__.partition(".")[0]
_OPTIONS = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},  # lets sums vectorise; infinities stay exact
    "no_cfunc_wrapper": True,
    "_nrt": False,  # no reference counts
}
# A step cannot prune a branch on an argument that is None, and compiles a little faster for it.
_STEP_OPTIONS = {**_OPTIONS, "no_rewrites": True}


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call, and cache beside the package or else in the user's cache folder."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher.compile = _without_collection()(dispatcher.compile)
    # If numba finds no writable folder, each process compiles.
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return dispatcher


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a part of a compiled loop. Its entry from Python is compiled only if it is used."""
    from_python = cache(lambda: compiled(function))

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return from_python()(*arguments)

    overload(call, jit_options=_STEP_OPTIONS, strict=False)(lambda *arguments: function)
    return call


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the garbage collector, which otherwise takes a tenth of the compilation's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
            _collect_once()


@cache
def _collect_once() -> None:
    """Run now the full collection that numba's start-up has made due.

    Its 100,000 lasting objects would otherwise stall some later call by a seventh of a second.
    """
    gc.collect()


@cache
def _announce() -> None:
    logging.getLogger(_PACKAGE).warning(
        "spacy-coref-rank is compiling for this machine. That can take a minute, once."
    )


def _ingredients(function: Any) -> Iterator[bytes]:
    """Yield all that is compiled into a function: its code, its constants and its callees'."""
    code, scopes = function.__code__, [function.__globals__]
    yield code.co_code + repr((code.co_consts, code.co_names)).encode()
    for scope in scopes:
        for value in (scope[name] for name in code.co_names if name in scope):
            if isinstance(value, np.ndarray):
                yield value.tobytes()
            elif isinstance(value, int | float | tuple | np.generic):
                yield repr(value).encode()
            elif ismodule(value):
                if value.__name__.startswith(_PACKAGE) and vars(value) not in scopes:
                    scopes.append(vars(value))
            elif hasattr(value, "__wrapped__") and value.__module__.startswith(_PACKAGE):
                yield from _ingredients(unwrap(value))


class _Cache(FunctionCache):
    """numba's cache, but a damaged or unwritable one only costs a compilation.

    numba notices changes to a function's own file alone. This one also notices them in the
    functions that it calls and the constants that it reads.
    """

    def _index_key(self, signature: Any, codegen: Any) -> tuple:
        digest = hashlib.sha256(b"".join(_ingredients(self._py_func))).hexdigest()
        return (*super()._index_key(signature, codegen), digest)

    def load_overload(self, signature: Any, context: Any) -> Any:
        found = None
        try:
            found = super().load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
        if found is None:
            _announce()
        return found

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):  # the index may be damaged as well as read-only
            super().save_overload(signature, result)
