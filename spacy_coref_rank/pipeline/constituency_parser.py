"""The ``constituency_parser`` component."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import storage
from ..core.spans import Labelled
from ..scoring.brackets import score_brackets
from .component import Component, choose


class ConstituencyParser(Component):
    """Gives each sentence a constituency tree, by the built-in parser or benepar."""

    def __init__(
        self, nlp: Language, name: str, pretrained: str | None, backend: str, benepar_model: str
    ) -> None:
        super().__init__(nlp, name, pretrained)
        self.benepar = None
        if choose("backend", backend, ("builtin", "benepar")) == "benepar":
            from ..syntax.benepar_backend import Benepar

            self.benepar = Benepar(benepar_model)
        self._declare_extras()

    def extras(self) -> list[str]:
        return ["benepar"] if self.benepar else []

    def parts(self) -> list[str]:
        return ["parser"]

    def default_trainers(self) -> list[Any]:
        from ..training.parser import ParserTrainer

        return [ParserTrainer()]

    def can_learn_from(self, reference: Doc) -> bool:
        return storage.TREES in reference.spans

    def predict(self, docs: Sequence[Doc]) -> list[list[Labelled]]:
        """Return each Doc's phrases in pre-order."""
        if self.benepar:
            return self.benepar(docs, self._builtin)
        return self._builtin(docs)

    def _builtin(self, docs: Sequence[Doc]) -> list[list[Labelled]]:
        from ..syntax.parser import Parser
        from ..syntax.words import Words

        words = Words.from_docs(docs)
        names, label, start, end, _ = self.weights.load("parser", Parser)(words)
        phrases: list[list[Labelled]] = [[] for _ in docs]
        columns = (words.piece[start], label, words.token[start], words.token[end - 1] + 1)
        for piece, code, first, last in zip(*(column.tolist() for column in columns), strict=True):
            phrases[piece].append((names[code], first, last))
        return phrases

    def set_annotations(self, docs: Sequence[Doc], predicted: list[list[Labelled]]) -> None:
        """Store the phrases on the Docs, as a span group."""
        for doc, phrases in zip(docs, predicted, strict=True):
            # A sentence of whitespace gets an empty tree, so that trees and sentences pair up.
            empty = [
                ("X", sentence.start, sentence.end)
                for sentence in doc.sents
                if all(token.is_space for token in sentence)
            ]
            ordered = sorted(phrases + empty, key=lambda phrase: (phrase[1], -phrase[2]))
            spans = [Span(doc, start, end, label=label) for label, start, end in ordered]
            storage.put_group(doc, storage.TREES, spans, tokens=len(doc))
            if self.benepar:
                self.benepar.tidy(doc)

    def clear(self, doc: Doc) -> None:
        storage.put_group(doc, storage.TREES, [])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_brackets(examples)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        super().to_disk(path)
        if self.benepar:
            self.benepar.to_disk(Path(path) / "benepar")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Component:
        if self.benepar and (Path(path) / "benepar").exists():
            self.benepar.model = str(Path(path) / "benepar")
        return super().from_disk(path)
