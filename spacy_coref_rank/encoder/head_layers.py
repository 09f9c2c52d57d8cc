"""The heads' stored layers, and their activation."""

import numpy as np

from ..core.arrays import Array
from ..core.weights import Part

ADAPTER_PREFIX = "adapter."
# A part with these arrays holds its whole encoder: an ONNX graph, and a tokenizer's JSON.
GRAPH, TOKENIZER = "graph", "tokenizer"
_GELU_LINEAR, _GELU_CUBIC = np.float32(0.7978846), np.float32(0.0356774)


def gelu(x: Array) -> Array:
    """GELU by its usual approximation with tanh, which is within 0.0005 and far quicker."""
    gate = x * x
    gate *= _GELU_CUBIC
    gate += _GELU_LINEAR
    gate *= x
    np.tanh(gate, out=gate)
    gate += 1
    gate *= x
    gate *= 0.5
    return gate


class Layers:
    """The arrays of the part ``heads`` that are not the encoder's."""

    def __init__(self, part: Part) -> None:
        self.arrays = {
            name: array.astype(np.float32)
            for name, array in part.arrays.items()
            if not name.startswith(ADAPTER_PREFIX) and name not in (GRAPH, TOKENIZER)
        }

    def linear(self, name: str, x: Array) -> Array:
        """Apply a linear layer to the last axis."""
        weight = self.arrays[f"{name}.weight"]
        product = (x.reshape(-1, x.shape[-1]) @ weight.T).reshape(*x.shape[:-1], len(weight))
        if (bias := self.arrays.get(f"{name}.bias")) is not None:
            product += bias
        return product
