"""How large each input of a linear layer is, measured on one passage, for quantising it well.

A few of RoBERTa's dimensions are some thirty times as large as the rest, and would leave those
only a few of int8's levels. Part of each input's size is therefore moved into the weights, as in
SmoothQuant (Xiao et al. 2023).
"""

import numpy as np

from ..core.arrays import Array, sigmoid, softmax
from .checkpoint import Affine, Checkpoint, Embeddings, Layer

_PASSAGE = (
    "When the harbour board met on 12 March, its chair, Ines Okafor, said that the old crane would "
    'be sold. "We can\'t keep mending it," she told reporters. Two engineers disagreed; they had '
    "tested the cables (all 40 of them) and found no fault.\nWhat happens next? You could ask my "
    "brother, who works there, but he only shrugs. Prices rose by 3.5% last year, and this has "
    "made small ports in Norway and Chile wary of new debts."
)
_GELU_SLOPE = 1.702  # x * sigmoid(1.702 * x) is close enough to GELU for measuring sizes


def _size(values: Array, axis: int) -> Array:
    return np.sqrt(np.mean(np.square(values), axis)) + np.float32(1e-6)


class Calibration:
    """Carries the passage up through the layers, which must be given in order."""

    def __init__(self, checkpoint: Checkpoint, embeddings: Embeddings) -> None:
        self._n_heads, self._epsilon = checkpoint.n_heads, checkpoint.epsilon
        ids = checkpoint.tokenizer.encode(_PASSAGE).ids[: len(embeddings.positions)]
        summed = embeddings.pieces[ids] + embeddings.positions[: len(ids)]
        self._state = self._normed(summed, embeddings.norm)

    def _normed(self, x: Array, norm: Affine) -> Array:
        centred = x - x.mean(-1, keepdims=True)
        return centred / np.sqrt(x.var(-1, keepdims=True) + self._epsilon) * norm.weight + norm.bias

    def smoothing(self, layer: Layer) -> dict[str, Array]:
        """For the two linear layers that read a layer norm: the factor for each of their inputs."""

        def linear(name: str, x: Array) -> Array:
            return x @ layer.linears[name].weight + layer.linears[name].bias

        state, n = self._state, len(self._state)
        by_head = linear("query_key_value", state).reshape(n, 3, self._n_heads, -1)
        query, key, value = by_head.transpose(1, 2, 0, 3)
        attention = softmax(query @ key.transpose(0, 2, 1) * query.shape[-1] ** -0.5)
        attended = (attention @ value).transpose(1, 0, 2).reshape(n, -1)
        middle = self._normed(state + linear("attended", attended), layer.attention_norm)
        hidden = linear("expand", middle)
        output = linear("contract", hidden * sigmoid(_GELU_SLOPE * hidden))
        self._state = self._normed(middle + output, layer.output_norm)
        return {
            name: np.sqrt(_size(layer.linears[name].weight, 1) / _size(x, 0)).astype(np.float32)
            for name, x in (("query_key_value", state), ("expand", middle))
        }
