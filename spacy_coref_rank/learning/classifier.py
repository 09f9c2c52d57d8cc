"""A network over templates, with its vocabulary: what the parser and the mention finder store."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.jit import compiled
from ..core.simd import BLOCK
from ..core.weights import Part
from .features import Atoms, Templates, Vocabulary
from .layers import Classifier, export_params, import_params, initialized, parameters
from .sums import add_bag, affine, fetch, fetch_bag, rectify, widened, with_bias

_AT_ONCE = 32  # candidates
_AHEAD = 2  # the embeddings are fetched for the candidate that comes this much later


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
    def _trained(self) -> tuple[Any, Floats, Floats]:
        """The embeddings, and the matrices of the hidden and the last layer."""
        embeddings, *layers = (node.get_param(name) for node, name in parameters(self.model))
        return embeddings, with_bias(*layers[:2]), widened(with_bias(*layers[2:]), BLOCK)

    def predict(self, atoms: Atoms) -> Floats:
        """Return a trained classifier's scores, candidates by outputs.

        They are those of ``model``, without thinc's cost per call.
        """
        features = self.templates.numbers(atoms, self.vocabulary)
        embeddings, hidden, last = self._trained
        scores = np.empty((len(features), self._shape["n_out"]), np.float32)
        first = np.empty((_AT_ONCE, embeddings.shape[1]), np.float32)
        second = np.empty((_AT_ONCE, hidden.shape[1]), np.float32)
        third, active = np.empty(last.shape[1], np.float32), np.empty(len(last), np.int64)
        _forward(features, embeddings, hidden, last, first, second, third, active, scores)
        return scores


@compiled
def _forward(
    features: Ints,
    embeddings: Floats,
    hidden: Floats,
    last: Floats,
    first: Floats,
    second: Floats,
    third: Floats,
    active: Ints,
    scores: Floats,
) -> None:
    """Take a few candidates through one layer at a time, so that its matrix stays in the cache.

    ``first``, ``second`` and ``third`` are room for the layers' values.
    """
    for start in range(0, len(features), _AT_ONCE):
        some = features[start : start + _AT_ONCE]
        for row in range(len(some)):
            fetch_bag(some[min(row + _AHEAD, len(some) - 1)], embeddings)
            for unit in range(first.shape[1]):
                first[row, unit] = 0
            add_bag(some[row], embeddings, first[row])
            rectify(first[row])
        fetch(hidden)
        for row in range(len(some)):
            affine(first[row], hidden, second[row], active)
            rectify(second[row])
        fetch(last)
        for row in range(len(some)):
            affine(second[row], last, third, active)
            for unit in range(scores.shape[1]):
                scores[start + row, unit] = third[unit]
