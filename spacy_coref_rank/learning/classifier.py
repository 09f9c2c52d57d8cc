"""A network over feature templates, which the parser and the mention finder both use."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..core.arrays import Floats
from ..core.weights import Part
from ._loops import classify
from .features import Atoms, Templates, Vocabulary
from .layers import Classifier, export_params, import_params, initialized, parameters
from .sums import BLOCK, padded, with_bias


class FeatureClassifier:
    """A classifier with ``n_out`` scores for each candidate. Training updates ``model``."""

    def __init__(
        self,
        templates: Sequence[str],
        vocabulary: Vocabulary,
        width: int,
        n_out: int,
        dropout: float = 0.0,
    ) -> None:
        self.templates, self.vocabulary = Templates(templates), vocabulary
        self.n_out = n_out
        self._shape = {"width": width, "n_out": n_out}
        self.model = Classifier(len(vocabulary), width, n_out, dropout=dropout)

    def randomised(self) -> "FeatureClassifier":
        """Draw the random weights that training starts from, and return the classifier."""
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
        """Return the classifier's weights for storage, with the caller's settings in ``meta``."""
        return Part(
            {"templates": self.templates.names, **self._shape, **meta},
            {"keys": self.vocabulary.keys, **export_params(self.model)},
        )

    @cached_property
    def _trained(self) -> tuple[Any, Floats, Floats]:
        """Return the embeddings, and the matrices of the hidden and the output layer."""
        embeddings, *layers = (node.get_param(name) for node, name in parameters(self.model))
        return embeddings, with_bias(*layers[:2]), padded(with_bias(*layers[2:]), BLOCK)

    def predict(self, atoms: Atoms) -> Floats:
        """Return a trained classifier's scores, candidates by outputs.

        They are those of ``model``, without thinc's cost per call.
        """
        features = self.templates.numbers(atoms, self.vocabulary)
        return classify(features, *self._trained, self.n_out)
