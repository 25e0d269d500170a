"""Matrix products, a tile at a time, with each tile's running sums held in registers.

A call into BLAS costs more than a whole step of a small network, so the engine has its own. Python
loops here unroll each tile while it compiles. No tile's shape changes the order of any sum.
A tile may overhang a matrix, into the padding that `network.py` leaves.
"""

from itertools import product
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnlib.engine.compiler import routine
from nnlib.engine.simd.unrolling import MATRIX, Matrix, loop
from nnlib.engine.simd.vectors import (
    FLOATS,
    LANES,
    TILE,
    emit_multiply_add,
    emit_shuffle,
    emit_totals,
)

# Only AVX-512 has the registers for 8 or 16 running sums.
_MANY_REGISTERS = bool(binding.get_host_cpu_features().get("avx512f"))


@routine
def multiply(
    out: np.ndarray, left: np.ndarray, transposed: bool, right: np.ndarray, biases: Any, scales: Any
) -> None:
    """out = (left @ right + biases.T) * scales, perhaps with left.T. Either extra may be None."""
    rows, width = out.shape
    steps = (1, left.shape[1]) if transposed else (left.shape[1], 1)
    if rows == 1 and width % (2 * LANES) == 0:
        _multiply_1_by_32(out, left, steps, right, biases, scales)
    elif _MANY_REGISTERS and width % (4 * LANES) == 0:
        _multiply_4_by_64(out, left, steps, right, biases, scales)
    elif _MANY_REGISTERS and width % (2 * LANES) == 0:
        _multiply_4_by_32(out, left, steps, right, biases, scales)
    elif _MANY_REGISTERS and -rows % 8 < TILE:  # with their padding, the rows come in eights
        _multiply_8_by_16(out, left, steps, right, biases, scales)
    else:
        _multiply_4_by_16(out, left, steps, right, biases, scales)


@routine
def multiply_rows(out: np.ndarray, left: np.ndarray, right: np.ndarray, spare: np.ndarray) -> None:
    """out = left @ right.T. `spare` is room for right.T, with a row for each column that counts."""
    if len(right) % LANES == 0:
        _transpose(spare, right)
        multiply(out, left, False, spare, None, None)
    else:
        _dot_rows(out, left, right)


def _outer_sums(builder: Any, stop: Any, step: int, count: int, factors: Any) -> list:
    """For each left and right vector in `factors(k)`, their product summed over k."""
    slots = [cgutils.alloca_once_value(builder, FLOATS(None)) for _ in range(count)]
    with loop(builder, stop, step) as k:
        for slot, pair in zip(slots, product(*factors(k)), strict=True):
            builder.store(emit_multiply_add(builder, *pair, builder.load(slot)), slot)
    return [builder.load(slot) for slot in slots]


def _tiled_multiply(height: int, width: int) -> Any:
    """`multiply` in tiles of one shape. left[i, k] is left.flat[i * steps[0] + k * steps[1]]."""
    rows, columns = range(height), range(0, width, LANES)

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> None:
        out, left, right = (Matrix.of(context, builder, args[index]) for index in (0, 1, 3))
        biases, scales = (
            None if kind == types.none else Matrix.of(context, builder, value)
            for kind, value in zip(signature.args[4:], args[4:], strict=True)
        )
        left = left._replace(steps=cgutils.unpack_tuple(builder, args[2]))
        with loop(builder, out.rows, height) as row, loop(builder, out.columns, width) as column:

            def factors(k: Any) -> tuple[list, list]:
                down, along = left.moved(row, k), right.moved(k, column)
                return [down.spread(i, 0) for i in rows], [along.load(0, j) for j in columns]

            sums = _outer_sums(builder, right.rows, 1, height * len(columns), factors)
            for (i, j), vector in zip(product(rows, columns), sums, strict=True):
                if biases:
                    vector = builder.fadd(vector, biases.moved(0, row).spread(0, i))
                if scales:
                    vector = builder.fmul(vector, scales.moved(row, column).load(i, j))
                out.moved(row, column).store(i, j, vector)

    def typed(_: Any, out: Any, left: Any, steps: Any, right: Any, biases: Any, scales: Any) -> Any:
        pair = types.UniTuple(types.intp, 2)
        return types.void(MATRIX, MATRIX, pair, MATRIX, biases, scales), lower

    return intrinsic(typed)


_multiply_1_by_32 = _tiled_multiply(1, 32)
_multiply_4_by_16, _multiply_8_by_16 = _tiled_multiply(4, 16), _tiled_multiply(8, 16)
_multiply_4_by_32, _multiply_4_by_64 = _tiled_multiply(4, 32), _tiled_multiply(4, 64)


@intrinsic
def _dot_rows(_: Any, out: Any, left: Any, right: Any) -> Any:
    """out = left @ right.T for narrow layers: 2 x 2 dot products at a time."""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> None:
        out, left, right = (Matrix.of(context, builder, value) for value in args)
        with loop(builder, out.columns, 2) as column, loop(builder, out.rows, 2) as row:

            def factors(k: Any) -> list[list]:
                corners = left.moved(row, k), right.moved(column, k)
                return [[corner.load(0, 0), corner.load(1, 0)] for corner in corners]

            sums = _outer_sums(builder, left.columns, LANES, 4, factors)
            tile = emit_totals(builder, sums, (1, 2, 4, 8))
            for i, lanes in enumerate(([0, 1], [2, 3])):
                out.moved(row, column).store(i, 0, emit_shuffle(builder, tile, tile, lanes))

    return types.void(MATRIX, MATRIX, MATRIX), lower


@intrinsic
def sum_rows(_: Any, out: Any, matrix: Any) -> Any:
    """out[0] = matrix.sum(axis=1)"""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> None:
        out, matrix = (Matrix.of(context, builder, value) for value in args)
        with loop(builder, matrix.rows, TILE) as row:

            def factors(k: Any) -> tuple[list, list]:
                return [matrix.moved(row, k).load(i, 0) for i in range(TILE)], [FLOATS(1.0)]

            sums = _outer_sums(builder, matrix.columns, LANES, TILE, factors)
            out.store(0, row, emit_totals(builder, sums, (8, 4, 2, 1)))

    return types.void(MATRIX, MATRIX), lower


@intrinsic
def _transpose(_: Any, out: Any, source: Any) -> Any:
    """out = source.T, in squares that fit the registers.

    Swapping the off-diagonal corners of every 2 x 2, then 4 x 4, and so on, turns a square.
    """
    side = LANES if _MANY_REGISTERS else LANES // 2
    strip = ir.VectorType(ir.FloatType(), side)

    def swap_corners(builder: Any, square: list, run: int) -> list:
        top = [lane - run + side if lane & run else lane for lane in range(side)]
        bottom = [lane + run for lane in top]
        return [
            emit_shuffle(builder, square[i & ~run], square[i | run], bottom if i & run else top)
            for i in range(side)
        ]

    def lower(context: Any, builder: Any, _: Any, args: Any) -> None:
        out, source = (Matrix.of(context, builder, value) for value in args)
        with loop(builder, source.rows, side) as row, loop(builder, source.columns, side) as column:
            square = [source.moved(row, column).load(i, 0, strip) for i in range(side)]
            for power in range(side.bit_length() - 1):
                square = swap_corners(builder, square, 2**power)
            for j, vector in enumerate(square):
                out.moved(column, row).store(j, 0, vector)

    return types.void(MATRIX, MATRIX), lower
