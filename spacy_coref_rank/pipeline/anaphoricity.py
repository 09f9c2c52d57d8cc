"""The ``anaphoricity`` component."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..annotations import storage, views
from ..core.arrays import Array
from ..ranking.analysis import Analysis, anaphoricity_part
from ..ranking.places import locate
from ..scoring.examples import score_anaphoricity
from .component import Component, choose

KERNELS = ("drt", "det", "dcpt", "drt+det", "drt+dcpt")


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
