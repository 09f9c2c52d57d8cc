"""What the three components share: checks, batching, training and serialisation."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import raise_error

from ..annotations import storage
from ..core.errors import WeightsError
from ..core.versions import require_readable
from ..core.weights import Weights, part_files, settings_file
from . import extensions
from .requirements import require_extras

BATCH_TOKENS = 20_000
FORMAT = 1  # of the settings file
_OUTDATED = ".outdated"  # marks a component's folder that a pipeline's save has yet to reach
_ADD_BASE = (
    "Add it after them, as in spacy.load('en_core_web_sm').add_pipe({name!r}), or give a "
    "blank pipeline that model's 'tok2vec', 'tagger' and 'parser' with source=."
)


def choose(setting: str, value: str, choices: Sequence[str]) -> str:
    """Return a setting's value, or raise a ``ValueError`` if it is none of the choices."""
    if value not in choices:
        raise ValueError(f"{setting} is {value!r}; choose from {', '.join(map(repr, choices))}.")
    return value


def has_words(doc: Doc) -> bool:
    """Return whether a Doc has a token that is not whitespace."""
    return len(doc) > 0 and not (doc[0].is_space and all(token.is_space for token in doc))


class Component:
    """A batch learner: it is fitted in ``initialize`` and has no ``update``."""

    # The folder of the model's public encoder, if the user has named one.
    encoder: str | None = None

    def __init__(self, nlp: Language, name: str, pretrained: str | None) -> None:
        if nlp.lang != "en":
            raise ValueError(
                f"{name} handles English only, and this pipeline's language is {nlp.lang!r}. "
                "Add it to an English pipeline with a tagger and a parser, such as en_core_web_sm."
            )
        self.name, self.weights = name, Weights.open(pretrained)
        self._nlp: Callable[[], Language | None] = weakref.ref(nlp)
        self.error_handler = raise_error
        extensions.register()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_nlp": type(None)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        extensions.register()  # this may be a new process

    def predict(self, docs: Sequence[Doc]) -> Any:
        """Return the annotations of Docs that each have a word, and leave the Docs as they are."""
        raise NotImplementedError

    def set_annotations(self, docs: Sequence[Doc], predicted: Any) -> None:
        """Store on the Docs what ``predict`` returned."""
        raise NotImplementedError

    def clear(self, doc: Doc) -> None:
        """Annotate a Doc that has no word."""
        raise NotImplementedError

    def parts(self) -> list[str]:
        """Return the names of the weights that the component runs on."""
        raise NotImplementedError

    def default_trainers(self) -> list[Any]:
        """Return the trainers that ``initialize`` runs unless the config names others."""
        raise NotImplementedError

    def extras(self) -> list[str]:
        """Return the package's extras that the component needs."""
        return []

    def _declare_extras(self, nlp: Language | None = None) -> None:
        """Call this whenever the weights have changed."""
        if (nlp := nlp or self._nlp()) is not None:
            require_extras(nlp, self.extras())

    def can_learn_from(self, reference: Doc) -> bool:
        """Return whether a reference Doc has the annotations that the component learns."""
        return bool(storage.cluster_keys(reference))

    def check(self, doc: Doc) -> None:
        """Raise a ``ValueError`` unless the Doc is tagged and parsed."""
        if len(doc) and (first := doc[0]).tag and first.dep:
            return
        missing = [
            part
            for part, attribute in (("tagger", "TAG"), ("parser", "DEP"))
            if not doc.has_annotation(attribute)
        ]
        if missing:
            raise ValueError(
                f"{self.name} needs a tagger and a parser, and no {' or '.join(missing)} "
                f"has run on this Doc. {_ADD_BASE.format(name=self.name)}"
            )

    def _annotate(self, docs: Sequence[Doc]) -> None:
        worded = []
        for doc in docs:
            if has_words(doc):
                self.check(doc)
                worded.append(doc)
            else:
                self.clear(doc)
        if worded:
            self.set_annotations(worded, self.predict(worded))

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        """Annotate the Docs in batches, and yield them in order."""
        batch: list[Doc] = []
        tokens = 0
        for doc in stream:
            batch.append(doc)
            tokens += len(doc)
            if len(batch) >= batch_size or tokens >= BATCH_TOKENS:
                yield from self._flush(batch)
                batch, tokens = [], 0
        yield from self._flush(batch)

    def _flush(self, batch: list[Doc]) -> Iterator[Doc]:
        """If a batch fails, only the Docs at fault go to the error handler."""
        try:
            self._annotate(batch)
        except Exception as error:
            if len(batch) == 1 or self.error_handler is raise_error:
                self.error_handler(self.name, self, batch, error)
            else:
                for doc in batch:
                    yield from self._flush([doc])
        else:
            yield from batch

    def set_error_handler(self, error_handler: Callable) -> None:
        self.error_handler = error_handler

    def get_error_handler(self) -> Callable:
        return self.error_handler

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        start: list[str] | None = None,
        trainers: dict[str, Any] | None = None,
    ) -> None:
        """Fit on the examples, if they are annotated; ``nlp.initialize()`` alone changes nothing.

        ``start`` names folders or bundled models that supply the parts which are missing.
        ``trainers`` run in the order of their names. A stage that has weights is continued.
        """
        examples = [example for example in get_examples() if has_words(example.reference)]
        if not trainers and not any(self.can_learn_from(eg.reference) for eg in examples):
            return
        from ..training.fit import fit, report_lost_mentions
        from ..training.gold import Sample

        samples = [Sample.of(example, self.encoder) for example in self._parsed(examples, nlp)]
        ordered = (
            [trainers[key] for key in sorted(trainers)] if trainers else self.default_trainers()
        )
        fit(self.weights, samples, ordered, start or ())
        self._declare_extras(nlp)
        if "mentions" in self.parts():
            report_lost_mentions(samples, self.weights)

    def _parsed(self, examples: list[Example], nlp: Language | None) -> Iterator[Example]:
        """spaCy hands over unparsed Docs and disables frozen components, so run them here."""
        earlier = nlp.components[: nlp.component_names.index(self.name)] if nlp else []
        for example in examples:
            doc = example.predicted
            if not doc.has_annotation("DEP"):
                doc = doc.copy()
                for _, component in earlier:
                    doc = doc if isinstance(component, Component) else component(doc)
            self.check(doc)
            yield Example(doc, example.reference)

    def state(self) -> dict[str, Any]:
        """Return the settings to save beside the weights."""
        return {}

    def restore(self, state: dict[str, Any]) -> None:
        """Take back the settings that ``state`` returned."""

    def _saved_parts(self) -> list[str]:
        """An untrained component saves what it has."""
        return [name for name in self.parts() if name in self.weights or self.weights.is_pretrained]

    def _settings(self) -> bytes:
        return srsly.json_dumps({"format": FORMAT, **self.state()}, indent=2).encode()

    def _is_saved_in(self, folder: Path) -> bool:
        files, settings = part_files(folder), settings_file(folder)
        return (
            settings.is_file()
            and settings.read_bytes() == self._settings()
            and all(
                name in files and files[name].read_bytes() == self.weights.data(name)
                for name in self._saved_parts()
            )
        )

    def _mark_later_components(self, path: Path) -> None:
        """spaCy saves a pipeline's components one by one, and may be stopped between two."""
        nlp = self._nlp()
        is_in_pipeline = path.name == self.name and (path.parent / "config.cfg").is_file()
        if nlp is None or not is_in_pipeline or self.name not in nlp.component_names:
            return
        for name, later in nlp.components[nlp.component_names.index(self.name) + 1 :]:
            folder = path.parent / name
            if isinstance(later, Component) and folder.is_dir() and not later._is_saved_in(folder):
                (folder / _OUTDATED).touch()

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the weights and the settings into a folder."""
        self._mark_later_components(Path(path))
        self.weights.to_disk(Path(path), self._saved_parts(), self._settings())
        Path(path, _OUTDATED).unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Component":
        """Load what ``to_disk`` saved."""
        if Path(path, _OUTDATED).exists():
            raise WeightsError(
                f"{path} is left from an earlier pipeline, since saving the new one did not "
                f"finish. Save it again, or remove {Path(path, _OUTDATED)} to load the mixture."
            )
        file = settings_file(Path(path))
        try:
            state = srsly.read_json(file)
        except ValueError as error:
            raise WeightsError(f"{file} is missing or damaged ({error}).") from error
        self._restore(state, str(file))
        self.weights = Weights.open(Path(path))
        self._declare_extras()
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialise the weights and the settings."""
        parts = {name: self.weights.data(name) for name in self._saved_parts()}
        return srsly.msgpack_dumps({"state": {"format": FORMAT, **self.state()}, "parts": parts})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Component":
        """Load what ``to_bytes`` returned."""
        message = srsly.msgpack_loads(data)
        self._restore(message["state"], f"The saved {self.name}")
        self.weights = Weights()
        for name, part in message["parts"].items():
            self.weights.put(name, part)
        self._declare_extras()
        return self

    def _restore(self, state: dict[str, Any], source: str) -> None:
        require_readable(state.get("format", FORMAT), FORMAT, source, WeightsError)
        self.restore(state)
