"""What compiled loops need of the processor and numba lacks: blocks of floats, and prefetching.

numba vectorises a loop that adds one row to another, but stores the sum after every row. A block
is stored once, after the last. LLVM splits it into whatever registers the processor has.

Between two calls, the base pipeline pushes our tables out of the cache. On one sentence a loop
would mostly wait for one line of memory after another, so it asks for all of them first.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing import signature
from numba.extending import intrinsic, models, register_model

from .arrays import Array, Floats

BLOCK = 64  # float32 values
_CACHE_LINE, _FLOAT = 64, 4  # bytes
LINE = _CACHE_LINE // _FLOAT  # float32 values
_VECTOR = ir.VectorType(ir.FloatType(), BLOCK)


def aligned(values: Array) -> Floats:
    """Return a float32 copy that starts at a cache line, so that no load straddles two."""
    room = np.empty(values.size + LINE, np.float32)
    start = -room.ctypes.data % _CACHE_LINE // _FLOAT
    copy = room[start : start + values.size].reshape(values.shape)
    copy[...] = values
    return copy


class _BlockType(types.Type):
    """What numba calls a block."""


_BLOCK_TYPE = _BlockType("Block")
register_model(_BlockType)(lambda manager, block: models.PrimitiveModel(manager, block, _VECTOR))


def _is_flat(array: Any) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


def _address(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    data = context.make_array(call.args[0])(context, builder, arguments[0]).data
    return builder.bitcast(builder.gep(data, [arguments[1]]), _VECTOR.as_pointer())


def _emit_load(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    return builder.load(_address(context, builder, call, arguments), align=_FLOAT)


def _emit_store(context: Any, builder: Any, call: Any, arguments: Any) -> None:
    builder.store(arguments[2], _address(context, builder, call, arguments), align=_FLOAT)


def _emit_add_scaled(context: Any, builder: Any, call: Any, arguments: Any) -> Any:
    total, weight, block = arguments
    first = builder.insert_element(_VECTOR(None), weight, ir.IntType(32)(0))
    weights = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), BLOCK)(None))
    fused = ["contract"]
    return builder.fadd(total, builder.fmul(weights, block, flags=fused), flags=fused)


def _emit_prefetch(context: Any, builder: Any, call: Any, arguments: Any) -> None:
    byte, number = ir.IntType(8).as_pointer(), ir.IntType(32)
    address = builder.bitcast(_address(context, builder, call, arguments), byte)
    kind = ir.FunctionType(ir.VoidType(), [byte, number, number, number])
    function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
    for_reading, into_second_cache, as_data = map(number, (0, 2, 1))
    builder.call(function, [address, for_reading, into_second_cache, as_data])


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch ``array.flat[index]`` of a contiguous array. Any index is harmless."""
    return types.void(array, types.intp), _emit_prefetch


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    """Return ``array.flat[start : start + BLOCK]`` of a contiguous float32 array."""
    return (signature(_BLOCK_TYPE, array, types.intp), _emit_load) if _is_flat(array) else None


@intrinsic
def store(_: Any, array: Any, start: Any, block: Any) -> Any:
    """Write a block to where ``load`` would read it."""
    return (types.void(array, types.intp, block), _emit_store) if _is_flat(array) else None


@intrinsic
def add_scaled(_: Any, total: Any, weight: Any, block: Any) -> Any:
    """Return ``total + weight * block``, for two blocks and a number."""
    return signature(_BLOCK_TYPE, total, types.float32, block), _emit_add_scaled
