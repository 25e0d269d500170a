"""A Numba type for 16 float32s that the processor handles at once.

Kernels write `a * b + c`, `where(a > b, a, b)` and so on; a plain number stands for 16 copies of
itself. LLVM maps each operation to whatever the processor has (AVX-512, AVX2, NEON), in the same
order everywhere. This file is only the plumbing: the arithmetic of learning is in its neighbours.
"""

import math
import operator
import platform
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from nnlib.engine.compiler import routine

LANES = 16
TILE = 4  # matrices are worked on four rows at a time, and padded to match
Vector = Any

FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
_INTS = ir.VectorType(_INT, LANES)


class _LaneType(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)


_vector, _mask = _LaneType("vector"), _LaneType("mask")


@register_model(_LaneType)
class _LaneModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LaneType) -> None:
        bits = ir.VectorType(ir.IntType(1), LANES)
        super().__init__(manager, kind, FLOATS if kind == _vector else bits)


def padded(size: int, multiple: int) -> int:
    return -(-size // multiple) * multiple


def aligned_zeros(*shape: int) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape)
    memory = np.zeros(size + LANES, np.float32)
    start = -memory.ctypes.data % (4 * LANES) // 4
    return memory[start : start + size].reshape(shape)


def emit_shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(lanes))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(kind, _LaneType):
        return value
    return emit_spread(builder, context.cast(builder, value, kind, types.float32))


def emit_spread(builder: Any, single: Any) -> Any:
    first_lane = builder.insert_element(FLOATS(ir.Undefined), single, _INT(0))
    return emit_shuffle(builder, first_lane, first_lane, [0] * LANES)


def _lowering(build: Callable) -> Callable:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return build(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    return lower


def _call(name: str, builder: Any, *values: Any, returns: Any = FLOATS) -> Any:
    shape = ir.FunctionType(returns, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


def emit_multiply_add(builder: Any, *terms: Any) -> Any:
    return _call("llvm.fmuladd.v16f32", builder, *terms)


def _define_operator(symbol: Callable, result: _LaneType, build: Callable) -> None:
    type_callable(symbol)(lambda _: lambda a, b: result if _vector in (a, b) else None)
    for pair in (_LaneType, _LaneType), (_LaneType, types.Number), (types.Number, _LaneType):
        lower_builtin(symbol, *pair)(_lowering(build))


_define_operator(operator.add, _vector, ir.IRBuilder.fadd)
_define_operator(operator.sub, _vector, ir.IRBuilder.fsub)
_define_operator(operator.mul, _vector, ir.IRBuilder.fmul)
_define_operator(operator.truediv, _vector, ir.IRBuilder.fdiv)
_define_operator(operator.gt, _mask, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define_operator(operator.lt, _mask, lambda builder, a, b: builder.fcmp_ordered("<", a, b))


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """`number` in every lane."""
    return _vector(number), _lowering(lambda builder, vector: vector)


@intrinsic
def lane_numbers(_: Any) -> Any:
    """0, 1, ... 15."""
    return _vector(), _lowering(lambda builder: FLOATS([float(lane) for lane in range(LANES)]))


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one instruction."""
    return _vector(a, b, c), _lowering(emit_multiply_add)


@intrinsic
def rough_inverse_root(_: Any, a: Any) -> Any:
    """1 / sqrt(a) to within 4%, by halving and negating the exponent."""

    def build(builder: Any, vector: Any) -> Any:
        halved = builder.lshr(builder.bitcast(vector, _INTS), _INTS([1] * LANES))
        return builder.bitcast(builder.sub(_INTS([0x5F375A86] * LANES), halved), FLOATS)

    return _vector(a), _lowering(build)


@intrinsic
def where(_: Any, condition: Any, a: Any, b: Any) -> Any:
    return _vector(condition, a, b), _lowering(ir.IRBuilder.select)


@routine
def clip(a: Vector, limit: float) -> Vector:
    """`a`, kept between -limit and limit. NaN stays NaN."""
    a = where(a > limit, limit, a)
    return where(a < -limit, -limit, a)


@intrinsic
def low_bits_as_exponent(_: Any, a: Any) -> Any:
    """The float whose exponent field is the low bits of `a`: a power of two."""

    def build(builder: Any, vector: Any) -> Any:
        shifted = builder.shl(builder.bitcast(vector, _INTS), _INTS([23] * LANES))
        return builder.bitcast(shifted, FLOATS)

    return _vector(a), _lowering(build)


def emit_totals(builder: Any, vectors: list, runs: tuple[int, ...]) -> Any:
    """Each vector's sum, one to a lane. Each step adds lanes that are `run` apart.

    While there are several vectors, each step also packs two into one. The order of `runs`
    sets the rounding, so changing a caller's order changes what links show.
    """
    homes = [0] * len(vectors)
    for step, run in enumerate(runs):
        stay = [lane + LANES if lane & run else lane for lane in range(LANES)]
        cross = [lane ^ run for lane in stay]
        homes = [home + run if index >> step & 1 else home for index, home in enumerate(homes)]
        vectors = [
            builder.fadd(*(emit_shuffle(builder, *pair, lanes) for lanes in (stay, cross)))
            for pair in zip(vectors[::2], vectors[1::2] or vectors, strict=True)
        ]
    return emit_shuffle(builder, vectors[0], vectors[0], homes)


@intrinsic
def total(_: Any, a: Any) -> Any:
    """The sum of the lanes."""

    def build(builder: Any, vector: Any) -> Any:
        return builder.extract_element(emit_totals(builder, [vector], (8, 4, 2, 1)), _INT(0))

    return types.float32(a), _lowering(build)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: list) -> Any:
    view = context.make_array(kind)(context, builder, array)
    pointer = cgutils.get_item_pointer(context, builder, kind, view, index, wraparound=False)
    return builder.bitcast(pointer, FLOATS.as_pointer())


@intrinsic
def load(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + 16]. Past a row's end, columns run on into the next rows."""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, matrix, args[0], args[1:]), align=4)

    return _vector(matrix, types.intp, types.intp), lower


@intrinsic
def store(_: Any, matrix: Any, row: Any, column: Any, vector: Any) -> Any:
    """matrix[row, column : column + 16] = vector"""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> None:
        address = _address(context, builder, matrix, args[0], args[1:3])
        builder.store(args[3], address, align=4)

    return types.void(matrix, types.intp, types.intp, _vector), lower


@intrinsic
def block(_: Any, array: Any, start: Any, rows: Any, columns: Any) -> Any:
    """array.ravel()[start:][: rows * columns].reshape(rows, columns), unchecked."""
    matrix = types.Array(types.float32, 2, "C")

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        source = context.make_array(array)(context, builder, args[0])
        slot = cgutils.alloca_once(builder, context.get_value_type(matrix), zfill=True)
        view, four = context.make_array(matrix)(context, builder, ref=slot), args[1].type(4)
        data, strides = builder.gep(source.data, [args[1]]), [builder.mul(args[3], four), four]
        context.populate_array(
            view, data=data, shape=list(args[2:]), strides=strides, itemsize=four, meminfo=None
        )
        return builder.load(slot)

    return matrix(array, types.intp, types.intp, types.intp), lower


@intrinsic
def flush_tiny_numbers(_: Any, on: Any) -> Any:
    """Treat numbers under 1e-38 as zero on this thread, or stop; returns the earlier choice.

    A penalty shrinks unused weights into that range, where x86 runs a hundred times slower.
    """

    def lower(context: Any, builder: Any, _: Any, args: Any) -> Any:
        if platform.machine().lower() not in ("x86_64", "amd64"):
            return args[0]
        slot, flags = cgutils.alloca_once(builder, _INT), _INT(0x8040)
        register = builder.bitcast(slot, cgutils.voidptr_t)
        _call("llvm.x86.sse.stmxcsr", builder, register, returns=ir.VoidType())
        before = builder.load(slot)
        others = builder.and_(before, builder.not_(flags))
        builder.store(builder.or_(others, builder.select(args[0], flags, _INT(0))), slot)
        _call("llvm.x86.sse.ldmxcsr", builder, register, returns=ir.VoidType())
        return builder.icmp_unsigned("!=", before, others)

    return types.boolean(types.boolean), lower
