"""An encoder's first layers as an ONNX graph, in float32 or with its linear layers in int8.

The graph takes ``ids`` [windows, pieces], and ``marks`` of that shape if the encoder has learnt
any. It gives ``state_<layer>`` [windows, pieces, width] and ``attention_<layer>`` [heads, pairs].
A pair is given by ``pair_windows`` and by ``pair_places``, its index in a flattened attention map.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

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
_HEADS_FIRST, _PIECES_LAST = [0, 2, 1, 3], [0, 2, 3, 1]  # of [windows, pieces, heads, width]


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

    def split(self, x: str, n_parts: int) -> list[str]:
        """Add a node that cuts the last axis into equal parts, and name them."""
        parts = [f"value_{len(self._nodes)}_{part}" for part in range(n_parts)]
        self._nodes.append(helper.make_node("Split", [x], parts, name=parts[0], axis=-1))
        return parts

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


def trivial_graph() -> bytes:
    """Return a graph that only serves to see whether a device starts."""
    builder = Builder()
    return builder.to_bytes({"x": (np.float32, 1)}, [builder.add("Relu", "x")])


def _integers(*values: int) -> Array:
    return np.array(values, np.int64)


class _EncoderBuilder(Builder):
    """Between the layers, the pieces of all windows are the rows of one matrix, ``state``."""

    def __init__(self, checkpoint: Checkpoint, int8: bool, marks: Array | None) -> None:
        super().__init__()
        self._epsilon, self._n_heads = checkpoint.epsilon, checkpoint.n_heads
        embeddings = checkpoint.embeddings()
        self._calibration = Calibration(checkpoint, embeddings) if int8 else None
        self._width = embeddings.pieces.shape[1]
        self._batch, self._length = self.add("Shape", "ids"), self.add("Shape", "ids", start=1)
        self._by_window = self.add("Concat", self._batch, _integers(-1), axis=0)
        positions = self.add("Slice", embeddings.positions, _integers(0), self._length)
        # An encoder with marks is shipped whole, and must be small.
        stored = np.float32 if not int8 else np.float16 if marks is None else np.int8
        summed = self.add("Add", self._pieces(embeddings.pieces, stored), positions)
        state = self.add("LayerNormalization", summed, *embeddings.norm, epsilon=self._epsilon)
        if marks is not None:
            state = self.add("Add", state, self.add("Gather", marks, "marks"))
        self.state = self._flat(state)

    def _pieces(self, table: Array, stored: type) -> str:
        if stored is not np.int8:
            rows = self.add("Gather", table.astype(stored), "ids")
            return self.add("Cast", rows, to=TensorProto.FLOAT)
        step = np.abs(table).max(1, keepdims=True) / np.iinfo(np.int8).max + np.float32(_TINY)
        levels = self.add("Gather", np.rint(table / step).astype(np.int8), "ids")
        steps = self.add("Gather", step, "ids")
        return self.add("Mul", self.add("Cast", levels, to=TensorProto.FLOAT), steps)

    def _flat(self, x: str) -> str:
        return self.add("Reshape", x, _integers(-1, self._width))

    def by_window(self, x: str, output: str = "") -> str:
        return self.add("Reshape", x, self._by_window, output=output)

    def add_layer(self, layer: Layer, attention_output: str | None) -> None:
        smoothing = self._calibration.smoothing(layer) if self._calibration else {}

        def product(name: str, x: str) -> str:
            weight = layer.linears[name].weight
            if self._calibration:
                return self.int8_product(x, weight, zero_level(name), smoothing.get(name))
            return self.add("MatMul", x, weight)

        def added_and_normed(name: str, x: str, skipped: str, norm: Affine) -> str:
            # On a CPU, the fused SkipLayerNormalization takes three times as long as these steps.
            output = self.add("Add", product(name, x), layer.linears[name].bias)
            summed = self.add("Add", output, skipped)
            return self.add("LayerNormalization", summed, *norm, epsilon=self._epsilon)

        projected = self.by_window(product("query_key_value", self.state))
        attended = self._attend(projected, layer.linears["query_key_value"].bias, attention_output)
        middle = added_and_normed(
            "attended", self._flat(attended), self.state, layer.attention_norm
        )
        hidden = self._fused("BiasGelu", product("expand", middle), layer.linears["expand"].bias)
        self.state = added_and_normed("contract", hidden, middle, layer.output_norm)

    def _fused(self, operator: str, *inputs: str | Array, **settings: Any) -> str:
        return self.add(operator, *inputs, domain=_RUNTIME_OPERATORS, **settings)

    def _attend(self, projected: str, bias: Array, output: str | None) -> str:
        """The fused operator is quicker, but never forms the map that an ``output`` reads."""
        if output is None:
            thirds = self.split(projected, 3)
            return self._fused("MultiHeadAttention", *thirds, bias, num_heads=self._n_heads)
        by_head = self.add("Concat", self._batch, _integers(self._n_heads, -1), axis=0)
        query, key, value = (
            self.add("Transpose", self.add("Reshape", third, by_head), perm=order)
            for third, order in zip(
                self.split(self.add("Add", projected, bias), 3),
                (_HEADS_FIRST, _PIECES_LAST, _HEADS_FIRST),
                strict=True,
            )
        )
        scale = (self._width // self._n_heads) ** -0.5
        attention = self.add(
            "Softmax", self._fused("FusedMatMul", query, key, alpha=scale), axis=-1
        )
        shares = self.add(
            "GatherElements", self.add("Reshape", attention, _integers(-1)), self._pair_indices
        )
        self.add("Reshape", shares, self._pairs_by_head, output=output, allowzero=1)
        return self.add("Transpose", self.add("MatMul", attention, value), perm=_HEADS_FIRST)

    @cached_property
    def _pair_indices(self) -> str:
        """For each head in turn, where the pairs lie in a layer's flattened maps."""
        map_size = self.add("Mul", self._length, self._length)
        window_size = self.add("Mul", map_size, _integers(self._n_heads))
        in_first_head = self.add("Add", self.add("Mul", "pair_windows", window_size), "pair_places")
        heads = self.add("Mul", np.arange(self._n_heads, dtype=np.int64)[:, None], map_size)
        return self.add("Reshape", self.add("Add", heads, in_first_head), _integers(-1))

    @cached_property
    def _pairs_by_head(self) -> str:
        n_pairs = self.add("Shape", "pair_places")
        return self.add("Concat", _integers(self._n_heads), n_pairs, axis=0)


def encoder_graph(
    checkpoint: Checkpoint,
    layers: Iterable[Layer],
    states: Sequence[int],
    attention: Sequence[int],
    int8: bool,
    marks: Array | None = None,
) -> bytes:
    """Return the graph of the checkpoint's embeddings and these ``layers``.

    It gives some layers' ``states`` and some layers' ``attention``. Layers count from 1, and the
    state of layer 0 is the embeddings, to which the rows of ``marks`` are added.
    """
    builder = _EncoderBuilder(checkpoint, int8, marks)
    for number, layer in enumerate(chain([None], layers)):
        if layer:
            builder.add_layer(layer, f"attention_{number}" if number in attention else None)
        if number in states:
            builder.by_window(builder.state, output=f"state_{number}")
    inputs: dict[str, tuple[type, int]] = {"ids": (np.int64, 2)}
    if marks is not None:
        inputs["marks"] = (np.int64, 2)
    if attention:
        inputs |= {"pair_windows": (np.int64, 1), "pair_places": (np.int64, 1)}
    outputs = [f"state_{n}" for n in states] + [f"attention_{n}" for n in attention]
    return builder.to_bytes(inputs, outputs)
