"""An encoder's first layers as an ONNX graph, in float32 or with its linear layers in int8.

The graph takes ``ids`` [windows, pieces] and ``padding`` [windows, 1, 1, pieces], which is added to
the attention scores. It gives ``state_<layer>`` [windows, pieces, width] and ``attention_<layer>``
[windows, heads, pieces, pieces] for the layers that its ``Outputs`` name.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from ..core.arrays import Array
from .calibration import Calibration
from .checkpoint import Affine, Checkpoint, Layer

_RUNTIME_OPERATORS = "com.microsoft"
_OPSET, _IR_VERSION = 17, 8
# Seven bits: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow.
_LARGEST_WEIGHT = 63
_TOP_LEVEL = 255
CENTRED_ZERO, GELU_ZERO = 128, 16  # the level that stands for 0; GELU is hardly ever negative
_TINY = 1e-20


class Builder:
    """Collects a graph's nodes and constants."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def _named(self, value: str | Array) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(value, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def add(self, operator: str, *inputs: str | Array, output: str = "", **settings: Any) -> str:
        """Add a node, whose inputs are other nodes' outputs or arrays, and name its output."""
        output = output or f"value_{len(self._nodes)}"
        names = [self._named(value) for value in inputs]
        self._nodes.append(helper.make_node(operator, names, [output], name=output, **settings))
        return output

    def int8_product(self, x: str, weight: Array, zero: int, smoothing: Array | None = None) -> str:
        """``x @ weight`` in integers, for a matrix ``x``.

        Each row of ``x`` has a scale of its own, so a piece with a huge value costs the others no
        precision, and a text's result does not depend on what it is batched with.
        """
        if smoothing is not None:
            x, weight = self.add("Mul", x, smoothing), weight / smoothing[:, None]
        column_step = (np.abs(weight).max(0) / _LARGEST_WEIGHT + _TINY).astype(np.float32)
        highest, lowest = (self.add(f"Reduce{end}", x, axes=[1]) for end in ("Max", "Min"))
        row_step = self.add(
            "Max",
            self.add("Div", highest, np.array(_TOP_LEVEL - zero, np.float32)),
            self.add("Div", lowest, np.array(-zero, np.float32)),
            np.array(_TINY, np.float32),
        )
        flat_step = self.add("Reshape", row_step, np.array([-1], np.int64))
        zeros = self.add("Expand", np.array(zero, np.uint8), self.add("Shape", flat_step))
        product = self.add(
            "MatMulIntegerToFloat",
            self.add("QuantizeLinear", x, flat_step, zeros, axis=0),
            np.rint(weight / column_step).astype(np.int8),
            np.array(1, np.float32),
            column_step,
            np.array(zero, np.uint8),
            domain=_RUNTIME_OPERATORS,
        )
        return self.add("Mul", product, row_step)

    def to_bytes(self, inputs: Mapping[str, tuple[type, int]], outputs: Sequence[str]) -> bytes:
        """The ONNX model. Each input is given with its type and its number of axes."""
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [
                helper.make_tensor_value_info(
                    name, helper.np_dtype_to_tensor_dtype(np.dtype(kind)), [None] * rank
                )
                for name, (kind, rank) in inputs.items()
            ],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(_RUNTIME_OPERATORS, 1)]
        model = helper.make_model(graph, ir_version=_IR_VERSION, opset_imports=opsets)
        return model.SerializeToString()


def zero_level(linear: str) -> int:
    """The level that stands for 0 in the input of one of a layer's linear layers."""
    return GELU_ZERO if linear == "contract" else CENTRED_ZERO


class _Shapes(NamedTuple):
    """The names of the shapes that a batch's values take; between layers they are ``flat``."""

    by_window: str
    by_head: str
    flat: Array


class _EncoderBuilder(Builder):
    def __init__(self, checkpoint: Checkpoint, int8: bool) -> None:
        super().__init__()
        self._epsilon = checkpoint.epsilon
        embeddings = checkpoint.embeddings()
        self._calibration = Calibration(checkpoint, embeddings) if int8 else None
        self._width = width = embeddings.pieces.shape[1]
        self._head_width = width // checkpoint.n_heads
        batch = self.add("Shape", "ids")
        self.shapes = _Shapes(
            self.add("Concat", batch, np.array([width], np.int64), axis=0),
            self.add("Concat", batch, np.array([-1, self._head_width], np.int64), axis=0),
            np.array([-1, width], np.int64),
        )
        table = embeddings.pieces.astype(np.float16) if int8 else embeddings.pieces
        pieces = self.add("Cast", self.add("Gather", table, "ids"), to=TensorProto.FLOAT)
        length = self.add("Shape", "ids", start=1)
        positions = self.add("Slice", embeddings.positions, np.zeros(1, np.int64), length)
        summed = self.add("Reshape", self.add("Add", pieces, positions), self.shapes.flat)
        self.state = self._normed(summed, embeddings.norm)

    def _normed(self, x: str, norm: Affine) -> str:
        return self.add("LayerNormalization", x, *norm, epsilon=self._epsilon)

    def add_layer(self, number: int, layer: Layer) -> None:
        smoothing = self._calibration.smoothing(layer) if self._calibration else {}

        def product(name: str, x: str) -> str:
            weight = layer.linears[name].weight
            if self._calibration:
                return self.int8_product(x, weight, zero_level(name), smoothing.get(name))
            return self.add("MatMul", x, weight)

        def linear(name: str, x: str) -> str:
            return self.add("Add", product(name, x), layer.linears[name].bias)

        attended = self._attend(linear("query_key_value", self.state), f"attention_{number}")
        middle = self.add("Add", linear("attended", attended), self.state)
        middle = self._normed(middle, layer.attention_norm)
        bias = layer.linears["expand"].bias
        hidden = self.add("BiasGelu", product("expand", middle), bias, domain=_RUNTIME_OPERATORS)
        output = self.add("Add", linear("contract", hidden), middle)
        self.state = self._normed(output, layer.output_norm)

    def _attend(self, query_key_value: str, name: str) -> str:
        def by_head(third: int, order: list[int]) -> str:
            start, end, axis = np.array(
                [[third * self._width], [(third + 1) * self._width], [1]], np.int64
            )
            part = self.add("Slice", query_key_value, start, end, axis)
            return self.add("Transpose", self.add("Reshape", part, self.shapes.by_head), perm=order)

        heads_first, pieces_last = [0, 2, 1, 3], [0, 2, 3, 1]
        scale = np.array(self._head_width**-0.5, np.float32)
        query = self.add("Mul", by_head(0, heads_first), scale)
        scores = self.add("Add", self.add("MatMul", query, by_head(1, pieces_last)), "padding")
        attention = self.add("Softmax", scores, axis=-1, output=name)
        attended = self.add("MatMul", attention, by_head(2, heads_first))
        return self.add(
            "Reshape", self.add("Transpose", attended, perm=heads_first), self.shapes.flat
        )


def encoder_graph(
    checkpoint: Checkpoint,
    adapters: Mapping[str, Array],
    states: Sequence[int],
    attention: Sequence[int],
    int8: bool,
) -> bytes:
    """The graph that gives these layers' ``states``, and then those layers' ``attention``.

    Layers count from 1, and the state of layer 0 is the embeddings.
    """
    builder = _EncoderBuilder(checkpoint, int8)
    for number in range(max([*states, *attention]) + 1):
        if number:
            builder.add_layer(number, checkpoint.layer(number, adapters))
        if number in states:
            builder.add(
                "Reshape", builder.state, builder.shapes.by_window, output=f"state_{number}"
            )
    return builder.to_bytes(
        {"ids": (np.int64, 2), "padding": (np.float32, 4)},
        [f"state_{number}" for number in states] + [f"attention_{number}" for number in attention],
    )
