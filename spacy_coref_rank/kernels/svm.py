"""A trained SVM over a sum of tree kernels, with a calibrated probability."""

from collections.abc import Callable, Mapping

import numpy as np

from ..core.arrays import Floats, chunks, filled, sigmoid
from ..core.weights import Part
from ..syntax.fragments import Fragments
from .subset_tree import Dag, add_kernel_sums

TreeSource = Callable[[str, slice], Fragments]


class TreeSvm:
    """One DAG per kind of tree. The probability is ``sigmoid(slope * margin + shift)``."""

    def __init__(
        self, dags: Mapping[str, Dag], bias: float = 0.0, slope: float = 1.0, shift: float = 0.0
    ) -> None:
        self.dags, self.bias, self.slope, self.shift = dags, bias, slope, shift

    @classmethod
    def from_part(cls, part: Part) -> "TreeSvm":
        """Load a stored SVM."""
        dags = {
            name: Dag({field: part.arrays[f"{name}.{field}"] for field in Dag.FIELDS}, decay)
            for name, decay in part.meta["decays"].items()
        }
        return cls(dags, *part.meta["line"])

    def to_part(self) -> Part:
        """Return what is stored of the SVM."""
        return Part(
            {
                "decays": {name: dag.decay for name, dag in self.dags.items()},
                "line": [self.bias, self.slope, self.shift],
            },
            {
                f"{name}.{field}": array
                for name, dag in self.dags.items()
                for field, array in dag.to_arrays().items()
            },
        )

    def margins(self, trees: TreeSource, n: int) -> Floats:
        """Return the margin of each of ``n`` mentions, whose trees ``trees`` builds on demand."""
        margins = filled(n, self.bias, np.float64)
        for rows in chunks(n, 1024):
            for name, dag in self.dags.items():
                add_kernel_sums(dag, trees(name, rows), margins[rows])
        return margins

    def probabilities(self, margins: Floats) -> Floats:
        """Turn margins into calibrated probabilities."""
        return sigmoid(self.slope * margins + self.shift)
