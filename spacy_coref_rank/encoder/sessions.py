"""Starting ONNX Runtime: without telemetry, on the right device, and with its share of threads."""

import ctypes
import multiprocessing
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

from ..core.telemetry import silence_runtime

CPU = "CPUExecutionProvider"
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_ONLY_FATAL_MESSAGES = 4


def _runtime() -> Any:
    """Import ONNX Runtime. Nothing else in the package may, since the order matters."""
    is_silent = silence_runtime()
    import onnxruntime

    if is_silent:  # Windows' own tracing ignores the variable, as does a runtime that has started
        onnxruntime.disable_telemetry_events()
    return onnxruntime


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _asked_threads() -> int | None:
    wanted = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return int(wanted) if wanted.isdecimal() and int(wanted) > 0 else None


def _shares_the_machine() -> bool:
    """Whether this is one of several workers, as under ``n_process`` or Dask, left to choose."""
    return multiprocessing.parent_process() is not None and _asked_threads() is None


def allowed_threads() -> int:
    """One in a worker; else the least that ``OMP_NUM_THREADS`` and the maths libraries allow.

    Those follow the CPUs that the process may run on, and ``threadpoolctl.threadpool_limits``.
    """
    if _shares_the_machine():
        return 1
    limits = [pool["num_threads"] for pool in _thread_pools().info()]
    return min(filter(None, [*limits, _asked_threads()]), default=os.cpu_count() or 1)


def worker_limit() -> AbstractContextManager:
    """Within this block, a worker's NumPy keeps to one thread, as its sessions do."""
    return _thread_pools().limit(limits=1) if _shares_the_machine() else nullcontext()


@cache
def working_gpus() -> list[str]:
    """The GPU providers that start. A GPU build of the runtime also lists them without a GPU."""
    runtime = _runtime()
    listed = [name for name in _GPUS if name in runtime.get_available_providers()]
    if not listed:
        return []
    from .graph import trivial_graph

    options = runtime.SessionOptions()
    options.log_severity_level = _ONLY_FATAL_MESSAGES
    try:
        started = runtime.InferenceSession(
            trivial_graph(), options, providers=[*listed, CPU], enable_fallback=False
        ).get_providers()
    except Exception:  # the runtime raises nothing narrower when a driver or a device is missing
        return []
    return [name for name in listed if name in started]


def new_session(graph: bytes, gpus: Sequence[str] = ()) -> Any:
    """Return a session for a graph, on the first of the ``gpus``, or on the CPU."""
    runtime = _runtime()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = allowed_threads()
    options.enable_mem_pattern = False  # it would plan, and keep, a buffer for every batch shape
    if not gpus:  # our graphs are built with the operators that are quickest on a CPU
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Idle threads would otherwise spin while spaCy needs the CPU.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return runtime.InferenceSession(graph, options, providers=[*gpus, CPU])


class OwnSession:
    """The session of one graph in the current process, which starts when it is first called for."""

    def __init__(self, graph: Callable[[], bytes], gpus: Sequence[str] = ()) -> None:
        self._graph, self.gpus = graph, gpus
        self._session: Any = None
        self._lock = threading.Lock()
        _SESSIONS.add(self)

    def __call__(self) -> Any:
        with self._lock:
            if self._session is None:
                self._session = new_session(self._graph(), self.gpus)
            return self._session

    def abandon(self) -> None:
        """Give up a session that a fork has copied.

        Its threads were not copied, so it cannot run, and its destructor would wait for them for
        ever. An extra reference keeps the destructor from running, even at exit.
        """
        if self._session is not None:
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._session, self._lock = None, threading.Lock()


_SESSIONS: "weakref.WeakSet[OwnSession]" = weakref.WeakSet()


def _abandon_sessions() -> None:
    for session in _SESSIONS:
        session.abandon()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_sessions)
