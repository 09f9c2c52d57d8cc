"""A public encoder's files: fetched from Hugging Face or found in a folder, and read as arrays."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.telemetry import silence_hub

CONFIG, TOKENIZER, TENSORS = "config.json", "tokenizer.json", "model.safetensors"
# The commits that the bundled and the released weights were trained on.
REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-MiniLM-L12-v2": "a50ef00143b4d5391434df20ae11632588ac25be",
}
# These count positions from just after the padding token's id; BERT counts from 0.
_ROBERTA_TYPES = ("roberta", "xlm-roberta", "camembert")
_MODEL_TYPES = ("bert", *_ROBERTA_TYPES)

LINEARS = ("query_key_value", "attended", "expand", "contract")  # of one layer, in running order
_STORED_LINEARS = {
    "query_key_value": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attended": ("attention.output.dense",),
    "expand": ("intermediate.dense",),
    "contract": ("output.dense",),
}


class Affine(NamedTuple):
    """A linear layer, whose weight is [inputs, outputs], or a layer norm's gain and shift."""

    weight: Array
    bias: Array


class Layer(NamedTuple):
    """One transformer layer."""

    linears: dict[str, Affine]  # by the names in LINEARS
    attention_norm: Affine
    output_norm: Affine


class Embeddings(NamedTuple):
    """What turns piece ids into the first layer's input."""

    pieces: Array
    positions: Array  # row 0 is a window's first piece
    norm: Affine


class Delta(NamedTuple):
    """What tuning changed in an encoder, and the ``Checkpoint.checksum`` of that encoder."""

    adapters: dict[str, Array]
    checksum: str


def adapter_names(layer: int, linear: str) -> tuple[str, str]:
    """The names of the two arrays whose product tuning adds to a linear layer's weight."""
    return f"adapter.{layer}.{linear}.down", f"adapter.{layer}.{linear}.up"


def unloadable(name: str, cause: object) -> OSError:
    """The error for an encoder that is missing or damaged."""
    return OSError(
        f"The encoder {name!r} could not be loaded: {cause}\nWithout access to huggingface.co, "
        f"download its {CONFIG}, {TOKENIZER} and {TENSORS} elsewhere, and give their folder as "
        "config={'encoder': ...}."
    )


def _fetched(name: str, file: str) -> Path:
    """A file of a model on Hugging Face. Once it is in the cache, the network is not used."""
    silence_hub()
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    revision = REVISIONS.get(name)
    try:
        cached = try_to_load_from_cache(name, file, revision=revision)
        return Path(
            cached if isinstance(cached, str) else hf_hub_download(name, file, revision=revision)
        )
    except Exception as error:  # each of the client's transports has errors of its own
        cause = f"it is no folder, and fetching {file} failed ({type(error).__name__}: {error})"
        raise unloadable(name, f"{cause}. If the download broke off, try again.") from error


def plain_tokenizer(description: str) -> Any:
    """Return a ``tokenizers.Tokenizer`` that never truncates, and reads "<s>" in a text as text."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(description)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer


@dataclass(frozen=True)
class Checkpoint:
    """A BERT or RoBERTa model, by its name on Hugging Face or its folder."""

    name: str

    def file(self, file: str) -> Path:
        """Where one of the model's files lies, after fetching it if need be."""
        folder = Path(self.name).expanduser()
        if not folder.is_dir():
            return _fetched(self.name, file)
        if not (folder / file).is_file():
            raise unloadable(self.name, f"the folder has no {file}")
        return folder / file

    @cached_property
    def config(self) -> dict[str, Any]:
        """The model's settings, once they are known to describe a supported model."""
        try:
            config = json.loads(self.file(CONFIG).read_bytes())
        except ValueError as error:
            raise unloadable(self.name, f"its {CONFIG} is damaged ({error})") from error
        kind, activation = config.get("model_type"), config.get("hidden_act")
        if kind not in _MODEL_TYPES or activation != "gelu":
            raise ValueError(
                f"The encoder {self.name!r} is of type {kind!r} with activation {activation!r}. "
                f"Use one of the types {', '.join(_MODEL_TYPES)}, with 'gelu'."
            )
        return config

    @property
    def n_heads(self) -> int:
        """The number of attention heads in a layer."""
        return self.config["num_attention_heads"]

    @property
    def epsilon(self) -> float:
        """What the layer norms add to the variance."""
        return self.config["layer_norm_eps"]

    @cached_property
    def tokenizer(self) -> Any:
        """The model's ``plain_tokenizer``."""
        file = self.file(TOKENIZER)
        try:
            return plain_tokenizer(file.read_text(encoding="utf-8"))
        except Exception as error:  # the library raises nothing narrower
            raise unloadable(self.name, f"its {TOKENIZER} is damaged ({error})") from error

    def _tensor(self, key: str) -> Array:
        """A tensor by its bare name, whichever task's prefix the file gives it."""
        from safetensors import SafetensorError, safe_open

        older = key.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        try:
            with safe_open(self.file(TENSORS), "np") as tensors:
                for stored in tensors.keys():  # noqa: SIM118 (it is no dict)
                    if stored.endswith((key, older)):
                        return tensors.get_tensor(stored).astype(np.float32, copy=False)
        except (SafetensorError, TypeError) as error:
            raise unloadable(self.name, f"its {TENSORS} cannot be read ({error})") from error
        raise unloadable(self.name, f"its {TENSORS} has no {key}")

    def _affine(self, key: str) -> Affine:
        return Affine(self._tensor(f"{key}.weight").T, self._tensor(f"{key}.bias"))

    def embeddings(self) -> Embeddings:
        """The embeddings, with that of the only segment type in use added to the positions'."""
        config = self.config
        skipped = config["pad_token_id"] + 1 if config["model_type"] in _ROBERTA_TYPES else 0
        return Embeddings(
            self._tensor("embeddings.word_embeddings.weight"),
            self._tensor("embeddings.position_embeddings.weight")[skipped:]
            + self._tensor("embeddings.token_type_embeddings.weight")[0],
            self._affine("embeddings.LayerNorm"),
        )

    def layer(self, number: int, adapters: Mapping[str, Array] | None = None) -> Layer:
        """A layer, counted from 1, with those of the ``adapters`` that are its own merged in."""
        prefix = f"encoder.layer.{number - 1}"
        linears = {}
        for linear, keys in _STORED_LINEARS.items():
            parts = [self._affine(f"{prefix}.{key}") for key in keys]
            weight = np.ascontiguousarray(np.hstack([part.weight for part in parts]))
            down, up = adapter_names(number, linear)
            if adapters and down in adapters:
                weight += adapters[down].astype(np.float32) @ adapters[up].astype(np.float32)
            linears[linear] = Affine(weight, np.concatenate([part.bias for part in parts]))
        return Layer(
            linears,
            self._affine(f"{prefix}.attention.output.LayerNorm"),
            self._affine(f"{prefix}.output.LayerNorm"),
        )

    def checksum(self, depth: int) -> str:
        """A digest of the weights up to a layer, however the file names and orders them.

        They are rounded to float16 first, so a copy in half precision passes too.
        """
        digest = hashlib.sha256()

        def add(*arrays: Array) -> None:
            for array in arrays:
                digest.update(array.astype("<f2").tobytes())

        add(self._tensor("embeddings.word_embeddings.weight"))
        for layer in map(self.layer, range(1, depth + 1)):
            for affine in (*layer.linears.values(), layer.attention_norm, layer.output_norm):
                add(*affine)
        return digest.hexdigest()
