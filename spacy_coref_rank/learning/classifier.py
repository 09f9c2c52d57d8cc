"""A network over templates, with its vocabulary: what the parser and the mention finder store."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..core.arrays import Array
from ..core.weights import Part
from .features import Templates, Vocabulary
from .layers import Bags, Classifier, export_params, import_params, initialized


class FeatureClassifier:
    def __init__(
        self,
        templates: Sequence[str],
        vocabulary: Vocabulary,
        width: int,
        n_out: int,
        dropout: float = 0.0,
    ) -> None:
        self.templates, self.vocabulary = Templates(templates), vocabulary
        self._shape = {"width": width, "n_out": n_out}
        self.model = Classifier(len(vocabulary), width, n_out, dropout=dropout)

    def randomised(self) -> "FeatureClassifier":
        initialized(self.model)
        return self

    @classmethod
    def from_part(cls, part: Part, dropout: float = 0.0) -> "FeatureClassifier":
        meta = part.meta
        classifier = cls(
            meta["templates"],
            Vocabulary(part.arrays["keys"]),
            meta["width"],
            meta["n_out"],
            dropout,
        )
        import_params(classifier.model, part.arrays)
        return classifier

    def to_part(self, **meta: Any) -> Part:
        return Part(
            {"templates": self.templates.names, **self._shape, **meta},
            {"keys": self.vocabulary.keys, **export_params(self.model)},
        )

    def rows(self, atoms: Mapping[str, Array]) -> Array:
        return self.vocabulary.rows(self.templates.keys(atoms))

    def predict(self, atoms: Mapping[str, Array]) -> Array:
        return self.model.predict(Bags.of_rows(self.rows(atoms)))
