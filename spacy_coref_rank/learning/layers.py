"""The thinc layers that the parser, the mention finder and the ranker are built from."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Linear, Model, NumpyOps, chain

from ..core.arrays import Array, Bools, Floats, Ints, indices
from ..core.errors import require_fit
from ._loops import spread_gradient, sum_bags
from .sums import aligned

Backprop = Callable[[Any], Any]
_AXES = {"E": ("nV", "nO"), "W": ("nO", "nI"), "b": ("nO",)}  # of each kind of weights, as in thinc


class Bags(NamedTuple):
    """Row ``i`` has the features ``ids[offsets[i]:offsets[i + 1]]``; an id of -1 is skipped."""

    ids: Ints  # int32
    offsets: Ints

    @classmethod
    def of_rows(cls, ids: Ints) -> "Bags":
        """Make a bag of each row of a matrix."""
        return cls(ids.ravel(), indices(len(ids) + 1) * ids.shape[1])


def summed(bags: Bags, embeddings: Any) -> Floats:
    """Return the sum of each bag's rows of ``embeddings``."""
    return sum_bags(bags.ids, bags.offsets, np.ascontiguousarray(embeddings, np.float32))


def BagSum(n_features: int, width: int, *, dropout: float = 0.0) -> Model:
    """Build a layer from bags to the sum of their features' embeddings."""

    def init(model: Model, X: Any = None, Y: Any = None) -> None:
        table: Any = np.random.normal(0, 0.02, (n_features, width)).astype(np.float32)
        model.set_param("E", table)

    def forward(model: Model, bags: Bags, is_train: bool) -> tuple[Array, Backprop]:
        table: Any = model.get_param("E")
        ids, scale = bags.ids, np.float32(1)
        if is_train and dropout:
            ids = np.where(_dropout_mask(ids.shape, dropout), ids, np.int32(-1))
            scale = np.float32(1 / (1 - dropout))
        out = summed(Bags(ids, bags.offsets), table)
        if scale != 1:
            out *= scale

        def backprop(d_out: Array) -> None:
            d_table = np.zeros_like(table)
            spread_gradient(ids, bags.offsets, d_out * scale, d_table)
            model.inc_grad("E", d_table)

        return out, backprop

    dims: dict[str, int | None] = {"nO": width, "nV": n_features}
    return Model("bag_sum", forward, init=init, params={"E": None}, dims=dims)


def Rectify(dropout: float = 0.0) -> Model:
    """Build a layer that applies ReLU and dropout in one mask."""

    def forward(model: Model, X: Array, is_train: bool) -> tuple[Array, Backprop]:
        if not is_train:
            return np.maximum(X, 0), lambda dY: dY * (X > 0)
        active = (X > 0) & _dropout_mask(X.shape, dropout) if dropout else X > 0
        mask = active * np.float32(1 / (1 - dropout))
        return X * mask, lambda dY: dY * mask

    return Model("rectify", forward)


def Dense(n_in: int, n_out: int) -> Model:
    """Build an affine layer."""
    return Linear(nO=n_out, nI=n_in)


def Classifier(n_features: int, width: int, n_out: int, *, dropout: float = 0.0) -> Model:
    """Build a network from bags to scores, through two hidden layers."""
    return on_cpu(
        chain(
            BagSum(n_features, width, dropout=dropout / 2),
            Rectify(dropout),
            Dense(width, 2 * width),
            Rectify(dropout),
            Dense(2 * width, n_out),
        )
    )


def on_cpu(model: Model) -> Model:
    """Make a model run on the CPU through NumPy's BLAS, whatever the pipeline's other ops are."""
    ops = NumpyOps(use_blis=False)
    for node in model.walk():
        node.ops = ops
    return model


def parameters(model: Model) -> list[tuple[Model, str]]:
    """Return the layer and name of each weight array, in the order in which they are stored."""
    return [(node, name) for node in model.walk(order="dfs_pre") for name in node.param_names]


def initialized(model: Model) -> Model:
    """Draw random weights for every layer, and return the model."""
    for node in model.walk(order="dfs_pre"):
        if node.param_names:
            node.initialize()
    return model


def quantised(weights: Array) -> Array:
    """Round to float16 less its last two bits, which compresses well and moves no score."""
    bits = np.asarray(weights, np.float16).view(np.uint16)
    return ((bits + np.uint16(2)) & np.uint16(0xFFFC)).view(np.float16)


def export_params(model: Model) -> dict[str, Array]:
    """Return the weights to store."""
    return {
        f"param_{i}": quantised(np.asarray(node.get_param(name)))
        for i, (node, name) in enumerate(parameters(model))
    }


def import_params(model: Model, arrays: Mapping[str, Any]) -> Model:
    """Set the weights that ``export_params`` gave, and return the model."""
    for i, (node, name) in enumerate(parameters(model)):
        values: Any = aligned(arrays[f"param_{i}"])
        shape = tuple(node.get_dim(axis) for axis in _AXES[name])
        require_fit(values.shape == shape, f"param_{i} of shape {shape}, but got {values.shape}")
        node.set_param(name, values)
    return model


def _dropout_mask(shape: tuple[int, ...], dropout: float) -> Bools:
    noise = np.frombuffer(np.random.bytes(int(np.prod(shape))), np.uint8)
    return (noise >= round(256 * dropout)).reshape(shape)
