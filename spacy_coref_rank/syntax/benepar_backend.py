"""Trees from benepar, without its side effects on the Doc."""

import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.tokens import Doc, Token

from ..core.errors import WeightsError, missing_extra
from ..core.spans import Labelled
from ..core.telemetry import silence_hub

_THEIR_DATA: Any = ("._.", "_constituent_data", None, None)
_NO_PHRASE = {"", "TOP", "ROOT"}
BATCH_PIECES = 500


class Benepar:
    """A benepar parser. Its model is not loaded if benepar's own component has already run."""

    def __init__(self, model: str) -> None:
        silence_hub()  # benepar fetches its encoder's settings and tokenizer from Hugging Face
        try:
            import benepar  # noqa: F401
        except ImportError as error:
            raise missing_extra("backend='benepar'", "benepar") from error
        self.model, self._parser, self._warned = model, None, False

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_parser": None}

    def _location(self) -> str:
        from benepar.integrations.downloader import locate_model

        try:
            return locate_model(self.model)
        except LookupError as error:
            name = self.model if self.model.startswith("benepar_") else "benepar_en3"
            raise WeightsError(
                f"benepar_model={self.model!r} is neither a path nor an installed benepar model. "
                f"Install one with: python -c \"import benepar; benepar.download('{name}')\""
            ) from error

    @property
    def parser(self) -> Any:
        """Return benepar's model, and load it on first use."""
        if self._parser is None:
            silence_hub()  # this may be a new process
            import torch
            from benepar.parse_chart import ChartParser

            # Checkpoints from older transformers hold a buffer that newer ones no longer expect.
            class Lenient(ChartParser):
                def load_state_dict(self, state: dict[str, Any]) -> Any:
                    known = self.state_dict()
                    return super().load_state_dict(
                        {
                            k: v
                            for k, v in state.items()
                            if k in known or not k.endswith("position_ids")
                        }
                    )

            parser = Lenient.from_trained(self._location())
            self._parser = parser.cuda() if torch.cuda.is_available() else parser
        return self._parser

    def __call__(
        self, docs: Sequence[Doc], fallback: Callable[[Sequence[Doc]], list[list[Labelled]]]
    ) -> list[list[Labelled]]:
        """Return each Doc's phrases. ``fallback`` parses the sentences that are too long."""
        return [
            self._reused(doc) if _THEIR_DATA in doc.user_data else self._parse(doc, fallback)
            for doc in docs
        ]

    def _reused(self, doc: Doc) -> list[Labelled]:
        data = doc.user_data[_THEIR_DATA]
        phrases: list[Labelled] = []
        for sentence in doc.sents:
            rows = slice(*data.starts.searchsorted([sentence.start, sentence.end]))
            phrases += _phrases(
                list(sentence),
                data.starts[rows] - sentence.start,
                data.ends[rows] - sentence.start,
                [data.label_vocab[label] for label in data.labels[rows]],
            )
        return phrases

    def _parse(
        self, doc: Doc, fallback: Callable[[Sequence[Doc]], list[list[Labelled]]]
    ) -> list[Labelled]:
        from benepar.integrations.spacy_plugin import SentenceWrapper

        sentences = []
        too_long: set[int] = set()
        for sentence in doc.sents:
            if words := [token for token in sentence if not token.is_space]:
                if self._fits(example := SentenceWrapper(words)):
                    sentences.append(example)
                else:
                    too_long.update(range(sentence.start, sentence.end))
        chains = {i: label.split("::") for label, i in self.parser.config["label_vocab"].items()}
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=".*arg_constraints")  # from torch-struct
            parses = (
                self.parser.parse(
                    sentences, return_compressed=True, subbatch_max_tokens=BATCH_PIECES
                )
                if sentences
                else []
            )
        phrases = [
            phrase
            for example, parse in zip(sentences, parses, strict=True)
            for phrase in _phrases(
                example.sent, parse.starts, parse.ends, [chains.get(i, ()) for i in parse.labels]
            )
        ]
        if too_long:
            if not self._warned:
                warnings.warn(
                    "A sentence is too long for benepar; the built-in parser takes such sentences.",
                    stacklevel=2,
                )
            self._warned = True
            phrases += [phrase for phrase in fallback([doc])[0] if phrase[1] in too_long]
        return phrases

    def _fits(self, example: Any) -> bool:
        parser = self.parser
        if parser.add_timing is not None and len(example.sent) + 2 > len(
            parser.add_timing.timing_table
        ):
            return False
        try:
            encoded = parser.encode(example)
        except (ValueError, StopIteration, AssertionError):  # too many pieces, or a word with none
            return False
        config = getattr(parser.pretrained_model, "config", None)
        return len(encoded.get("input_ids", ())) <= getattr(config, "max_position_embeddings", 512)

    def tidy(self, doc: Doc) -> None:
        """Remove the data that benepar's own component leaves, which prevents serialisation."""
        doc.user_data.pop(_THEIR_DATA, None)

    def to_disk(self, path: Path) -> None:
        """Copy a model that was given as a path, so that the saved pipeline stands alone."""
        source = Path(self.model)
        if source.exists() and source.resolve() != path.resolve():
            with TemporaryDirectory(dir=path.parent) as scratch:  # so two models never mix
                draft = Path(scratch, "new")
                (shutil.copytree if source.is_dir() else shutil.copy)(source, draft)
                if path.exists():
                    path.rename(Path(scratch, "old"))
                draft.rename(path)


def _phrases(
    tokens: list[Token], starts: Sequence[int], ends: Sequence[int], chains: Sequence[Sequence[str]]
) -> Iterator[Labelled]:
    """Yield a sentence's phrases in pre-order, under one root and trimmed of whitespace."""
    for i, (start, end, chain) in enumerate(zip(starts, ends, chains, strict=True)):
        if words := [token for token in tokens[start:end] if not token.is_space]:
            labels = [label for label in chain if label not in _NO_PHRASE] or ["X"] * (i == 0)
            yield from ((label, words[0].i, words[-1].i + 1) for label in labels)
