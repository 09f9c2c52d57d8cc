"""The ``anaphoricity`` component."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..analysis import Analysis, anaphoricity_part
from ..arrays import Array
from ..scoring.examples import score_anaphoricity
from . import storage, views
from .component import Component, choose

KERNELS = ("drt", "det", "dcpt", "drt+det", "drt+dcpt")


class Located(NamedTuple):
    """One Doc's mentions: their rows in the batch, and their token and character offsets."""

    rows: slice
    tokens: Array
    chars: Array


def locate(analysis: Analysis, n_docs: int) -> Iterator[Located]:
    words, first, last = analysis.words, analysis.mentions["start"], analysis.mentions["end"] - 1
    tokens = np.stack([words.token[first], words.token[last] + 1], axis=1)
    chars = np.stack([words.start_char[first], words.end_char[last]], axis=1).astype("<i4")
    bounds = words.piece[first].searchsorted(np.arange(n_docs + 1)).tolist()
    for rows in map(slice, bounds, bounds[1:]):
        yield Located(rows, tokens[rows], chars[rows])


class Anaphoricity(Component):
    def __init__(self, nlp: Language, name: str, pretrained: str | None, kernel: str) -> None:
        super().__init__(nlp, name, pretrained)
        self.kernel = choose("kernel", kernel, KERNELS)

    def parts(self) -> list[str]:
        return ["lexicon", "parser", "mentions", anaphoricity_part(self.kernel)]

    def default_trainers(self) -> list[Any]:
        from ..training.anaphoricity import AnaphoricityTrainer
        from ..training.finder import FinderTrainer

        return [FinderTrainer(), AnaphoricityTrainer(self.kernel)]

    def predict(self, docs: Sequence[Doc]) -> tuple[Analysis, Array]:
        analysis = Analysis.of_docs(docs, self.weights)
        return analysis, analysis.anaphoricity(self.kernel)

    def set_annotations(self, docs: Sequence[Doc], predicted: tuple[Analysis, Array]) -> None:
        analysis, probabilities = predicted
        for doc, at in zip(docs, locate(analysis, len(docs)), strict=True):
            storage.put_table(
                doc,
                storage.MENTIONS,
                [Span(doc, *place) for place in at.tokens.tolist()],
                {"chars": at.chars, "anaphoricity": probabilities[at.rows].astype("<f4")},
            )
            views.forget(doc)

    def clear(self, doc: Doc) -> None:
        storage.put_group(doc, storage.MENTIONS, [])

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return score_anaphoricity(examples)
