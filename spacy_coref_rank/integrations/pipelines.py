"""The adapters' spaCy pipeline: the default one, and any one as plain data for a cache."""

import hashlib
import json
import warnings
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import metadata
from typing import Any

import spacy
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.util import get_package_path, is_package

from ..core.versions import require_readable
from ..pipeline.component import Component

BASE = "en_core_web_sm"
FORMAT = 1  # of a description
_SAMPLED_VECTORS = 1000  # rows of a table that can hold 400 MB
_SETTING = str | int | float | None


@cache
def default_pipeline() -> Language:
    """Return spaCy's small English pipeline with the default ranker."""
    nlp = spacy.load(BASE)
    nlp.add_pipe("coref_ranker")
    return nlp


def describe(nlp: Language) -> dict[str, Any]:
    """Return how a pipeline is loaded, with a fingerprint of what it is now.

    The description is the same in every process, and does not change as the pipeline is used.
    """
    digest = hashlib.sha256()
    for data in _contents(nlp):
        digest.update(data)
    return {
        "format": FORMAT,
        "source": _source(nlp),
        "components": list(nlp.pipe_names),
        "configs": {
            name: json.loads(json.dumps(nlp.get_pipe_config(name)))
            for name, component in nlp.pipeline
            if isinstance(component, Component)
        },
        "versions": {name: metadata.version(name) for name in ("spacy", "spacy-coref-rank")},
        "fingerprint": digest.hexdigest(),
    }


def load_described(description: Mapping[str, Any]) -> Language:
    """Load a pipeline again, or raise a ``ValueError`` if the result is another pipeline.

    After an upgrade the bundled weights are expected to differ, so that is only a warning.
    """
    require_readable(description["format"], FORMAT, "The stored pipeline")
    source, names = description["source"], description["components"]
    if source is None:
        raise ValueError("The stored pipeline came from no package or folder. Pass it as nlp=.")
    nlp = spacy.load(source)
    for name, stored in description["configs"].items():
        if name not in nlp.component_names:
            config = dict(stored)
            later = (other for other in names[names.index(name) :] if other in nlp.component_names)
            nlp.add_pipe(config.pop("factory"), name, config=config, before=next(later, None))
    for name in nlp.component_names:
        (nlp.enable_pipe if name in names else nlp.disable_pipe)(name)
    loaded = describe(nlp)
    if loaded["fingerprint"] != description["fingerprint"]:
        if loaded["versions"] == description["versions"] or loaded["components"] != names:
            raise ValueError(
                f"The stored pipeline differs from what {source!r} gives: it was changed after it "
                "was loaded, or its files have changed. Pass it as nlp=."
            )
        warnings.warn(
            f"The pipeline was stored with {description['versions']}, and its weights or settings "
            "differ now. Pass it as nlp= if you had changed it after loading it.",
            stacklevel=3,
        )
    return nlp


def _source(nlp: Language) -> str | None:
    """Return the package or the folder that a pipeline was loaded from.

    A package's name holds on every machine. A saved copy of it has that name too.
    """
    if nlp.path is None:
        return None
    package, path = f"{nlp.lang}_{nlp.meta['name']}", nlp.path.resolve()
    is_installed = is_package(package) and get_package_path(package).resolve() in path.parents
    return package if is_installed else str(path)


def _contents(nlp: Language) -> Iterator[Any]:
    """Yield buffers that hold the pipeline's settings, rules and weights.

    LlamaIndex asks for them on the event loop, so weights are read in place: ``nlp.to_bytes``
    would take several times as long.
    """
    vectors = nlp.vocab.vectors.data
    yield _json([nlp.pipe_names, vectors.shape])
    yield vectors[:: len(vectors) // _SAMPLED_VECTORS + 1].tobytes()
    yield nlp.vocab.lookups.to_bytes()
    yield from _state(nlp.tokenizer)
    for name, component in nlp.pipeline:
        yield _json(nlp.get_pipe_config(name))
        yield from _state(component)


def _state(part: Any) -> Iterator[Any]:
    if isinstance(part, Component):
        settings = {key: value for key, value in vars(part).items() if isinstance(value, _SETTING)}
        yield _json([{key: settings[key] for key in settings if key[0] != "_"}, part.state()])
        yield from (part.weights.data(name) for name in part.parts() if name in part.weights)
    elif isinstance(part, TrainablePipe):
        yield part.to_bytes(exclude=["vocab", "model"])
        for layer in part.model.walk():
            yield from (shim.to_bytes() for shim in layer.shims)
            for name in filter(layer.has_param, layer.param_names):
                yield layer.get_param(name).tobytes()
    elif hasattr(part, "to_bytes"):
        yield part.to_bytes(exclude=["vocab"])


def _json(value: Any) -> bytes:
    return json.dumps(value, sort_keys=True).encode()
