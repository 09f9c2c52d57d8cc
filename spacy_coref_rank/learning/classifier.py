"""A network over templates, with its vocabulary: what the parser and the mention finder store."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.weights import Part
from .features import Atoms, Templates, Vocabulary
from .layers import Bags, Classifier, export_params, import_params, initialized, parameters, summed


class FeatureClassifier:
    """Gives each candidate ``n_out`` scores. Training updates ``model``, a thinc network."""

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
        """Draw the weights that training starts from."""
        initialized(self.model)
        return self

    @classmethod
    def from_part(cls, part: Part, dropout: float = 0.0) -> "FeatureClassifier":
        """Load a stored classifier. ``dropout`` applies if it is trained further."""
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
        """Return what is stored of the classifier, with further settings of its stage."""
        return Part(
            {"templates": self.templates.names, **self._shape, **meta},
            {"keys": self.vocabulary.keys, **export_params(self.model)},
        )

    @cached_property
    def _trained(self) -> list[Any]:
        return [node.get_param(name) for node, name in parameters(self.model)]

    def predict(self, atoms: Atoms) -> Floats:
        """Return a trained classifier's scores, candidates by outputs.

        They are those of ``model``, without thinc's cost per call.
        """
        embeddings, *layers = self._trained
        features = Bags.of_rows(self.vocabulary.rows(self.templates.keys(atoms)))
        values = summed(features, embeddings)
        for weights, bias in zip(layers[::2], layers[1::2], strict=True):
            values = np.maximum(values, 0, out=values) @ weights.T
            values += bias
        return values
