"""The encoder's upper layers in torch, which learn low-rank adapters (Hu et al. 2022)."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.arrays import Array
from ...encoder.calibration import Calibration
from ...encoder.checkpoint import Affine, Checkpoint, Layer, adapter_names
from ...encoder.graph import CENTRED_ZERO, Builder, zero_level
from ...encoder.head_inputs import ATTENTION_CENTRE, ATTENTION_FLOOR, ATTENTION_SPREAD, View
from ...encoder.runtime import new_session
from .recipe import Shape

Product = Callable[[Tensor], Tensor]


class Reading(NamedTuple):
    """What the layers give the heads for one document."""

    words: Tensor  # [words, width]
    attention: Tensor  # [pronouns, BAND, 2 * layers * heads], as logarithms
    in_window: Tensor  # [pronouns, BAND]


def _int8_product(weight: Array, zero: int, smoothing: Array | None = None) -> Product:
    builder = Builder()
    output = builder.int8_product("x", np.ascontiguousarray(weight), zero, smoothing)
    session = new_session(builder.to_bytes({"x": (np.float32, 2)}, [output]))
    return lambda x: torch.from_numpy(session.run(None, {"x": x.detach().contiguous().numpy()})[0])


class _FixedProduct(torch.autograd.Function):
    """A product with a fixed matrix, given as one function for each direction."""

    @staticmethod
    def forward(context: Any, x: Tensor, forward: Product, backward: Product) -> Tensor:
        context.backward_product = backward
        return forward(x)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.backward_product(gradients[0]), None, None


class AdaptedLinear(nn.Module):
    """A fixed linear layer plus a learnt product of two thin matrices.

    In ``int8`` the runtime's own kernels multiply by the fixed weights, both forwards and
    backwards. On a CPU that is more than twice as fast as torch's float32.
    """

    def __init__(
        self, fixed: Affine, rank: int, int8: bool, zero: int, smoothing: Array | None
    ) -> None:
        super().__init__()
        n_in, n_out = fixed.weight.shape
        self.down = nn.Parameter(torch.randn(n_in, rank) * n_in**-0.5)
        self.up = nn.Parameter(torch.zeros(rank, n_out))
        self._bias = torch.tensor(fixed.bias)
        self._products: tuple[Product, Product]
        if int8:
            self._products = (
                _int8_product(fixed.weight, zero, smoothing),
                _int8_product(fixed.weight.T, CENTRED_ZERO),
            )
        else:
            weight = torch.tensor(fixed.weight)
            self._products = (lambda x: x @ weight), (lambda gradient: gradient @ weight.T)

    def forward(self, x: Tensor) -> Tensor:
        fixed = _FixedProduct.apply(x, *self._products)
        return fixed.add_(self._bias).addmm_(x @ self.down, self.up)


class AdaptedLayer(nn.Module):
    """One transformer layer over several windows, whose pieces lie in one matrix."""

    def __init__(
        self, layer: Layer, checkpoint: Checkpoint, rank: int, smoothing: dict[str, Array] | None
    ) -> None:
        super().__init__()
        int8, factors = smoothing is not None, smoothing or {}
        self.linears = nn.ModuleDict(
            {
                name: AdaptedLinear(fixed, rank, int8, zero_level(name), factors.get(name))
                for name, fixed in layer.linears.items()
            }
        )
        self._norms = [
            [torch.tensor(array) for array in norm]
            for norm in (layer.attention_norm, layer.output_norm)
        ]
        self._n_heads, self._epsilon = checkpoint.n_heads, checkpoint.epsilon

    def forward(self, state: Tensor, windows: Sequence[View]) -> tuple[Tensor, list[Tensor]]:
        """The new state, and each window's attention from and to its pronouns."""
        attended, pointing = [], []
        projected = self.linears["query_key_value"](state).split([len(w.ids) for w in windows])
        for window, rows in zip(windows, projected, strict=True):
            query, key, value = rows.view(len(rows), 3, self._n_heads, -1).permute(1, 2, 0, 3)
            attention = torch.softmax((query * query.shape[-1] ** -0.5) @ key.mT, -1)
            attended.append((attention @ value).transpose(0, 1).flatten(1))
            pronouns = torch.from_numpy(window.pronouns)
            pointing.append(
                torch.cat(
                    [attention.index_select(1, pronouns), attention.index_select(2, pronouns).mT]
                )
            )
        middle = self._normed(state + self.linears["attended"](torch.cat(attended)), 0)
        hidden = functional.gelu(self.linears["expand"](middle))
        return self._normed(middle + self.linears["contract"](hidden), 1), pointing

    def _normed(self, x: Tensor, which: int) -> Tensor:
        gain, shift = self._norms[which]
        return functional.layer_norm(x, x.shape[-1:], gain, shift, self._epsilon)


class UpperLayers(nn.Module):
    """The tuned layers. They take the frozen layers' output."""

    def __init__(self, checkpoint: Checkpoint, shape: Shape, int8: bool = True) -> None:
        super().__init__()
        calibration = Calibration(checkpoint, checkpoint.embeddings())
        self.layers = nn.ModuleDict()
        for number in range(1, shape.depth + 1):
            layer = checkpoint.layer(number)
            smoothing = calibration.smoothing(layer)
            if number in shape.tuned_layers:
                self.layers[str(number)] = AdaptedLayer(
                    layer, checkpoint, shape.rank, smoothing if int8 else None
                )

    def forward(self, state: Tensor, documents: Sequence[Sequence[View]]) -> list[Reading]:
        """One reading for each document, which is given as its windows."""
        windows = [window for document in documents for window in document]
        by_layer = []
        for layer in self.layers.values():
            state, pointing = layer(state, windows)
            by_layer.append(pointing)
        states = state.split([len(window.ids) for window in windows])
        readings = map(_read_window, windows, states, zip(*by_layer, strict=True))
        return [
            Reading(*map(torch.cat, zip(*(next(readings) for _ in document), strict=True)))
            for document in documents
        ]

    def adapters(self) -> dict[str, Array]:
        """The learnt arrays, named as ``Checkpoint.layer`` expects them."""
        arrays = {}
        for name, parameter in self.named_parameters():
            _, number, _, linear, factor = name.split(".")
            down, up = adapter_names(int(number), linear)
            arrays[down if factor == "down" else up] = parameter.detach().numpy()
        return arrays


def _read_window(window: View, state: Tensor, pointing: Sequence[Tensor]) -> Reading:
    first, last = torch.from_numpy(window.edges)
    maps = torch.cat(list(pointing))  # [channels, pronouns, pieces]
    on_first, on_last = (
        maps.gather(2, pieces.expand(len(maps), -1, -1)) for pieces in torch.from_numpy(window.band)
    )
    levels = (torch.log(on_first + on_last + ATTENTION_FLOOR) - ATTENTION_CENTRE) / ATTENTION_SPREAD
    words = (state.index_select(0, first) + state.index_select(0, last)) / 2
    return Reading(words, levels.permute(1, 2, 0), torch.from_numpy(window.in_window))
