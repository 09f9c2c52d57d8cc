"""Running an encoder with ONNX Runtime. Its int8 graph is built on first use and kept on disk."""

import hashlib
import os
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import missing_extra
from ..core.files import atomic
from .checkpoint import TENSORS, Checkpoint, Delta, unloadable

PRECISION_VARIABLE = "COREF_RANK_PRECISION"
GRAPH_FORMAT = 1  # part of a cached graph's name: raise it whenever the graph changes
_PACKAGES = ("onnxruntime", "onnx", "tokenizers", "safetensors", "huggingface_hub")
_CPU = "CPUExecutionProvider"
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
# Pieces in one run, padding included. A CPU is fastest while a layer's values fit its cache.
_CPU_BATCH, _GPU_BATCH = 512, 4096
_NO_ATTENTION = -1e9
_CHECKSUM_BYTES = 4


class Output(NamedTuple):
    """What the encoder made of one window, by layer."""

    states: dict[int, Array]  # [pieces, width]
    attention: dict[int, Array]  # [heads, attending piece, attended piece]


def require_extra() -> None:
    """Raise unless the runtime's packages are installed."""
    if not all(map(find_spec, _PACKAGES)):
        raise missing_extra("pretrained='accurate'", "accurate")


def allowed_threads() -> int:
    """As many as the strictest of ``OMP_NUM_THREADS`` and the loaded maths libraries allows.

    Those follow the CPUs that the process may run on, and ``threadpoolctl.threadpool_limits``.
    """
    from threadpoolctl import threadpool_info

    limits = [pool["num_threads"] for pool in threadpool_info()]
    wanted = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if wanted.isdecimal() and int(wanted) > 0:
        limits.append(int(wanted))
    return min(limits, default=os.cpu_count() or 1)


def _gpus() -> list[str]:
    import onnxruntime

    return [name for name in _GPUS if name in onnxruntime.get_available_providers()]


def wants_int8() -> bool:
    """Whether to compute in int8: the default without a GPU. bfloat16 is run as float32."""
    chosen = os.environ.get(PRECISION_VARIABLE)
    if chosen and chosen not in ("float32", "bfloat16", "int8"):
        raise ValueError(f"{PRECISION_VARIABLE} is {chosen!r}; use float32, bfloat16 or int8.")
    return chosen == "int8" if chosen else not _gpus()


def new_session(graph: bytes, gpus: Sequence[str] = ()) -> Any:
    """A session for a graph, on the first of the ``gpus`` that works, or on the CPU."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = allowed_threads()
    options.enable_mem_pattern = False  # it would plan, and keep, a buffer for every batch shape
    # Idle threads would otherwise spin while spaCy needs the CPU.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(graph, options, providers=[*gpus, _CPU])


def cache_folder() -> Path:
    """Where built graphs are kept: among Hugging Face's assets, so ``HF_HOME`` moves them."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "spacy-coref-rank"


def _checksum(graph: bytes) -> bytes:
    return zlib.crc32(graph).to_bytes(_CHECKSUM_BYTES, "little")


def _stored_graph(file: Path) -> bytes | None:
    """The cached graph, unless it is missing or damaged."""
    try:
        with file.open("rb") as stored:
            checksum, graph = stored.read(_CHECKSUM_BYTES), stored.read()
    except OSError:
        return None
    return graph if graph and checksum == _checksum(graph) else None


def _store_graph(file: Path, graph: bytes) -> None:
    try:
        with atomic(file) as stored:
            stored.write(_checksum(graph))
            stored.write(graph)
    except OSError as error:
        warnings.warn(
            f"The encoder's graph cannot be kept in {file.parent} ({error}), so every process "
            "builds it anew. Set HF_ASSETS_CACHE to a writable folder.",
            stacklevel=1,
        )


class Transformer:
    """An encoder that gives some layers' ``states`` and some layers' ``attention``.

    It runs only as deep as these need. ``int8`` is chosen by ``wants_int8`` unless it is given.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        states: Sequence[int],
        attention: Sequence[int] = (),
        delta: Delta | None = None,
        int8: bool | None = None,
    ) -> None:
        require_extra()
        self.checkpoint, self._delta = checkpoint, delta
        self.states, self.attention = sorted(set(states)), sorted(set(attention))
        self.int8 = wants_int8() if int8 is None else int8
        self._sessions: dict[int, Any] = {}

    def _cache_file(self) -> Path:
        tensors = self.checkpoint.file(TENSORS).resolve()
        status = tensors.stat()
        source = str(tensors), status.st_size, status.st_mtime_ns, self.checkpoint.config
        digest = hashlib.sha256(repr((GRAPH_FORMAT, source, self.states, self.attention)).encode())
        if self._delta:
            digest.update(self._delta.checksum.encode())
            for name, array in sorted(self._delta.adapters.items()):
                digest.update(name.encode() + array.tobytes())
        return cache_folder() / f"{digest.hexdigest()[:24]}.graph"

    def _graph(self) -> bytes:
        # A float32 graph is hardly more than a copy of the weights, and is not worth keeping.
        if self.int8 and (graph := _stored_graph(self._cache_file())):
            return graph
        from .graph import encoder_graph

        checkpoint, delta = self.checkpoint, self._delta
        if delta and checkpoint.checksum(max(self.states)) != delta.checksum:
            raise unloadable(
                checkpoint.name, "its weights are not those that the model was tuned on"
            )
        adapters = delta.adapters if delta else {}
        graph = encoder_graph(checkpoint, adapters, self.states, self.attention, self.int8)
        if self.int8:
            _store_graph(self._cache_file(), graph)
        return graph

    @property
    def _session(self) -> Any:
        """This process's session: a forked worker has none of its parent's threads."""
        if os.getpid() not in self._sessions:
            self._sessions[os.getpid()] = new_session(self._graph(), [] if self.int8 else _gpus())
        return self._sessions[os.getpid()]

    def __call__(self, windows: Iterable[Array]) -> Iterator[Output]:
        """Each window's output, in order. Neighbours are batched, so sort short ones by length."""
        batch: list[Array] = []
        for window in windows:
            limit = _CPU_BATCH if self._session.get_providers()[0] == _CPU else _GPU_BATCH
            if batch and (len(batch) + 1) * max(len(window), *map(len, batch)) > limit:
                yield from self._run(batch)
                batch = []
            batch.append(window)
        if batch:
            yield from self._run(batch)

    def _run(self, batch: Sequence[Array]) -> Iterator[Output]:
        ids = np.zeros((len(batch), max(map(len, batch))), np.int64)
        padding = np.full(ids.shape, _NO_ATTENTION, np.float32)
        for row, window in enumerate(batch):
            ids[row, : len(window)], padding[row, : len(window)] = window, 0
        results = self._session.run(None, {"ids": ids, "padding": padding[:, None, None]})
        states = dict(zip(self.states, results, strict=False))
        attention = dict(zip(self.attention, results[len(states) :], strict=True))
        for row, size in enumerate(map(len, batch)):
            yield Output(
                {layer: state[row, :size] for layer, state in states.items()},
                {layer: maps[row, :, :size, :size] for layer, maps in attention.items()},
            )
