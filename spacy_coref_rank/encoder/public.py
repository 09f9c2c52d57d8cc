"""A public encoder, made ready to run. Its int8 graph is built on first use and kept on disk."""

import hashlib
import os
import warnings
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..core.errors import missing_extra
from ..core.files import atomic
from ..core.telemetry import silence_hub
from ..core.weights import Weights
from .checkpoint import TENSORS, Checkpoint, Delta, unloadable
from .runtime import Transformer
from .sessions import working_gpus

PRECISION_VARIABLE = "COREF_RANK_PRECISION"
GRAPH_FORMAT = 2  # part of a cached graph's name: raise it whenever the graph changes
_PACKAGES = ("onnx", "safetensors", "huggingface_hub")
_CHECKSUM_BYTES = 4


def require_extra() -> None:
    """Raise unless the packages that fetch an encoder and build its graph are installed."""
    if not all(map(find_spec, _PACKAGES)):
        raise missing_extra("pretrained='accurate'", "accurate")


def uses_public_encoder(weights: Weights) -> bool:
    """Whether a model runs an encoder that it does not hold, and so needs the extra."""
    return "checksum" in weights.meta("heads") or bool(weights.meta("ranker").get("encoder"))


def wants_int8() -> bool:
    """Whether to compute in int8, which is the default without a GPU."""
    chosen = os.environ.get(PRECISION_VARIABLE)
    if chosen and chosen not in ("float32", "int8"):
        raise ValueError(f"{PRECISION_VARIABLE} is {chosen!r}; use float32 or int8.")
    return chosen == "int8" if chosen else not working_gpus()


def cache_folder() -> Path:
    """Where built graphs are kept: among Hugging Face's assets, so ``HF_HOME`` moves them."""
    silence_hub()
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


@dataclass(frozen=True)
class _Graph:
    """Everything that decides a graph. Calling it gives the graph."""

    checkpoint: Checkpoint
    states: list[int]
    attention: list[int]
    delta: Delta | None
    int8: bool

    def _cache_file(self) -> Path:
        tensors = self.checkpoint.file(TENSORS).resolve()
        status = tensors.stat()
        source = str(tensors), status.st_size, status.st_mtime_ns, self.checkpoint.config
        digest = hashlib.sha256(repr((GRAPH_FORMAT, source, self.states, self.attention)).encode())
        if self.delta:
            digest.update(self.delta.checksum.encode())
            for name, array in sorted(self.delta.adapters.items()):
                digest.update(name.encode() + array.tobytes())
        return cache_folder() / f"{digest.hexdigest()[:24]}.graph"

    def __call__(self) -> bytes:
        # A float32 graph is hardly more than a copy of the weights, and is not worth keeping.
        if self.int8 and (graph := _stored_graph(self._cache_file())):
            return graph
        from .graph import encoder_graph

        checkpoint, delta, depth = self.checkpoint, self.delta, max(self.states + self.attention)
        if delta and checkpoint.checksum(depth) != delta.checksum:
            raise unloadable(
                checkpoint.name, "its weights are not those that the model was tuned on"
            )
        adapters = delta.adapters if delta else {}
        layers = (checkpoint.layer(number, adapters) for number in range(1, depth + 1))
        graph = encoder_graph(checkpoint, layers, self.states, self.attention, self.int8)
        if self.int8:
            _store_graph(self._cache_file(), graph)
        return graph


def public_transformer(
    checkpoint: Checkpoint,
    states: Sequence[int],
    attention: Sequence[int] = (),
    delta: Delta | None = None,
    int8: bool | None = None,
) -> Transformer:
    """Return an encoder that gives some layers' ``states`` and some layers' ``attention``.

    It runs only as deep as these need. ``int8`` is chosen by ``wants_int8`` unless it is given.
    """
    require_extra()
    int8 = wants_int8() if int8 is None else int8
    graph = _Graph(checkpoint, sorted(set(states)), sorted(set(attention)), delta, int8)
    return Transformer(graph, [] if int8 else working_gpus())
