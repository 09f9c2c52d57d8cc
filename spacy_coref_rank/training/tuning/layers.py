"""The encoder's tuned layers in torch."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...core.arrays import Array
from ...encoder.calibration import Calibration
from ...encoder.checkpoint import Checkpoint, Layer, adapter_names
from ...encoder.graph import zero_level
from ...encoder.head_inputs import ATTENTION_CENTRE, ATTENTION_FLOOR, ATTENTION_SPREAD, View
from ...encoder.pieces import N_MARKS
from .linears import AdaptedLinear, FreeLinear, quickest_type
from .recipe import Shape


class Reading(NamedTuple):
    """What the layers give the heads for one document."""

    words: Tensor  # [words, width]
    attention: Tensor  # [pronouns, BAND, 2 * layers * heads], as logarithms
    in_window: Tensor  # [pronouns, BAND]


class TunedLayer(nn.Module):
    """One transformer layer over several windows, whose pieces lie in one matrix."""

    def __init__(
        self,
        layer: Layer,
        checkpoint: Checkpoint,
        rank: int | None,
        smoothing: dict[str, Array],
        exact: bool,
    ) -> None:
        super().__init__()
        self.linears = nn.ModuleDict(
            {
                name: FreeLinear(start, exact)
                if rank is None
                else AdaptedLinear(start, rank, exact, zero_level(name), smoothing.get(name))
                for name, start in layer.linears.items()
            }
        )
        self.norms = layer.attention_norm, layer.output_norm
        self._norms = [[torch.tensor(array) for array in norm] for norm in self.norms]
        self._n_heads, self._epsilon = checkpoint.n_heads, checkpoint.epsilon
        self._type = torch.float32 if exact else quickest_type()

    def forward(
        self, state: Tensor, windows: Sequence[View], is_read: bool
    ) -> tuple[Tensor, list[Tensor]]:
        """The new state and, if it ``is_read``, the attention from and to the pronouns."""
        attended, pointing, sizes = [], [], [len(window.ids) for window in windows]
        projected = self.linears["query_key_value"](state).to(self._type).split(sizes)
        for window, rows in zip(windows, projected, strict=True):
            by_head = rows.view(len(rows), 3, self._n_heads, -1).permute(1, 2, 0, 3)
            query, key, value = by_head.contiguous()
            attention = torch.softmax((query * query.shape[-1] ** -0.5) @ key.mT, -1)
            attended.append((attention @ value).transpose(0, 1).flatten(1))
            if is_read:
                pronouns = torch.from_numpy(window.pronouns)
                away, towards = (attention.index_select(axis, pronouns) for axis in (1, 2))
                pointing.append(torch.cat([away, towards.mT]))
        middle = self._normed(state + self.linears["attended"](torch.cat(attended)), 0)
        hidden = functional.gelu(self.linears["expand"](middle))
        return self._normed(middle + self.linears["contract"](hidden), 1), pointing

    def _normed(self, x: Tensor, which: int) -> Tensor:
        gain, shift = self._norms[which]
        return functional.layer_norm(x, x.shape[-1:], gain, shift, self._epsilon)


class TunedLayers(nn.Module):
    """The tuned layers. They take the frozen layers' output, or else the embeddings.

    With ``exact`` they compute in float32 throughout, which is far slower.
    """

    def __init__(self, checkpoint: Checkpoint, shape: Shape, exact: bool = False) -> None:
        super().__init__()
        calibration = Calibration(checkpoint, checkpoint.embeddings())
        self._attention_layers = shape.attention_layers
        self.layers = nn.ModuleDict()
        for number in range(1, shape.depth + 1):
            layer = checkpoint.layer(number)
            smoothing = calibration.smoothing(layer)
            if number in shape.tuned_layers:
                self.layers[str(number)] = TunedLayer(
                    layer, checkpoint, shape.rank, smoothing, exact
                )
        width = checkpoint.config["hidden_size"]
        self.marks = None if shape.rank else nn.Parameter(torch.zeros(N_MARKS, width))

    def forward(self, state: Tensor, documents: Sequence[Sequence[View]]) -> list[Reading]:
        """One reading for each document, which is given as its windows."""
        windows = [window for document in documents for window in document]
        if self.marks is not None:
            marks = np.concatenate([window.marks for window in windows]).astype(np.int64)
            state = state + functional.embedding(torch.from_numpy(marks), self.marks)
        by_layer = []
        for number, layer in self.layers.items():
            state, pointing = layer(state, windows, int(number) in self._attention_layers)
            by_layer += [pointing] if pointing else []
        states = state.split([len(window.ids) for window in windows])
        readings = map(_read_window, windows, states, zip(*by_layer, strict=True))
        return [
            Reading(*map(torch.cat, zip(*(next(readings) for _ in document), strict=True)))
            for document in documents
        ]

    def adapters(self) -> dict[str, Array]:
        """What layers with adapters have learnt, named as ``Checkpoint.layer`` expects it."""
        return {_stored_name(name): tensor.numpy() for name, tensor in self.state_dict().items()}

    def load_adapters(self, arrays: Mapping[str, Array]) -> None:
        """Set the adapters to those that ``adapters`` has given."""
        self.load_state_dict(
            {name: torch.tensor(arrays[_stored_name(name)]) for name in self.state_dict()}
        )

    def whole_layers(self) -> Iterator[Layer]:
        """What layers without adapters have become."""
        for layer in self.layers.values():
            linears = {name: linear.affine() for name, linear in layer.linears.items()}
            yield Layer(linears, *layer.norms)


def _stored_name(parameter: str) -> str:
    _, number, _, linear, factor = parameter.split(".")
    down, up = adapter_names(int(number), linear)
    return down if factor == "down" else up


def _read_window(window: View, state: Tensor, pointing: Sequence[Tensor]) -> Reading:
    first, last = torch.from_numpy(window.edges)
    maps = torch.cat(list(pointing)).float()  # [channels, pronouns, pieces]
    on_first, on_last = (
        maps.gather(2, pieces.expand(len(maps), -1, -1)) for pieces in torch.from_numpy(window.band)
    )
    levels = (torch.log(on_first + on_last + ATTENTION_FLOOR) - ATTENTION_CENTRE) / ATTENTION_SPREAD
    words = (state.index_select(0, first) + state.index_select(0, last)) / 2
    return Reading(words, levels.permute(1, 2, 0), torch.from_numpy(window.in_window))
