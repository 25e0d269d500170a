"""Matrix products, a tile at a time, with each tile's running sums held in registers.

A call into BLAS costs more than a whole step of a small network, so the engine has its own. Python
loops here unroll each tile while it compiles. No tile's shape changes the order of any sum.
"""

from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from nnlib.engine.compiler import routine
from nnlib.engine.vectors import (
    FLOATS,
    LANES,
    TILE,
    emit_add_neighbours,
    emit_address,
    emit_multiply_add,
    emit_shuffle,
    emit_spread,
)

# Only AVX-512 has the registers for 8 or 16 running sums.
_MANY_REGISTERS = bool(binding.get_host_cpu_features().get("avx512f"))
_MATRIX = types.Array(types.float32, 2, "C")


@routine
def multiply(out: np.ndarray, left: np.ndarray, transposed: bool, right: np.ndarray) -> None:
    """out = left @ right, or left.T @ right."""
    rows, width = out.shape
    steps = (1, left.shape[1]) if transposed else (left.shape[1], 1)
    if _MANY_REGISTERS and width % (4 * LANES) == 0:
        _multiply_4_by_64(out, left, steps, right)
    elif _MANY_REGISTERS and width % (2 * LANES) == 0:
        _multiply_4_by_32(out, left, steps, right)
    elif _MANY_REGISTERS and rows % 8 == 0:
        _multiply_8_by_16(out, left, steps, right)
    else:
        _multiply_4_by_16(out, left, steps, right)


@routine
def multiply_rows(out: np.ndarray, left: np.ndarray, right: np.ndarray, spare: np.ndarray) -> None:
    """out = left @ right.T. `spare` is room for right.T, with a row for each column that counts."""
    if len(right) % LANES == 0:
        _transpose(spare, right)
        multiply(out, left, False, spare)
    else:
        _dot_rows(out, left, right)


class _Matrix:
    """A kernel's matrix argument, while its instructions are being written."""

    def __init__(self, context: Any, builder: Any, value: Any) -> None:
        self._context, self._builder, self._value = context, builder, value
        shape = context.make_array(_MATRIX)(context, builder, value).shape
        self.rows, self.columns = cgutils.unpack_tuple(builder, shape)

    def load(self, row: Any, column: Any, kind: Any = FLOATS) -> Any:
        return self._builder.load(self._address(row, column, kind), align=4)

    def store(self, row: Any, column: Any, value: Any) -> None:
        self._builder.store(value, self._address(row, column, value.type), align=4)

    def _address(self, row: Any, column: Any, kind: Any) -> Any:
        return emit_address(self._context, self._builder, _MATRIX, self._value, [row, column], kind)


def _loop(builder: Any, stop: Any, step: int) -> Any:
    return cgutils.for_range_slice(builder, stop.type(0), stop, stop.type(step))


def _run(builder: Any, start: Any, count: int, step: int = 1) -> list:
    return [builder.add(start, start.type(index * step)) for index in range(count)]


def _outer_sums(builder: Any, stop: Any, step: int, shape: tuple[int, int], factors: Any) -> list:
    """For each left and right vector in `factors(k)`, their product summed over k."""
    slots = [cgutils.alloca_once_value(builder, FLOATS(None)) for _ in range(shape[0] * shape[1])]
    with _loop(builder, stop, step) as (k, _):
        lefts, rights = factors(k)
        for index, slot in enumerate(slots):
            terms = lefts[index // shape[1]], rights[index % shape[1]], builder.load(slot)
            builder.store(emit_multiply_add(builder, *terms), slot)
    return [builder.load(slot) for slot in slots]


def _tiled_multiply(height: int, vectors: int) -> Any:
    """out[i, j] = sum over k of left.flat[i * steps[0] + k * steps[1]] * right[k, j]"""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> None:
        out, left, right = (_Matrix(context, builder, args[index]) for index in (0, 1, 3))
        down, across = cgutils.unpack_tuple(builder, args[2])
        with (
            _loop(builder, out.columns, vectors * LANES) as (column, _),
            _loop(builder, out.rows, height) as (row, _),
        ):
            rows, columns = _run(builder, row, height), _run(builder, column, vectors, LANES)

            def factors(k: Any) -> tuple[list, list]:
                places = (builder.add(builder.mul(i, down), builder.mul(k, across)) for i in rows)
                singles = (left.load(k.type(0), place, ir.FloatType()) for place in places)
                lefts = [emit_spread(builder, single) for single in singles]
                return lefts, [right.load(k, j) for j in columns]

            sums = _outer_sums(builder, right.rows, 1, (height, vectors), factors)
            for index, vector in enumerate(sums):
                out.store(rows[index // vectors], columns[index % vectors], vector)

    signature = types.void(_MATRIX, _MATRIX, types.UniTuple(types.intp, 2), _MATRIX)
    return intrinsic(lambda _, out, left, steps, right: (signature, lower))


_multiply_4_by_16, _multiply_8_by_16 = _tiled_multiply(4, 1), _tiled_multiply(8, 1)
_multiply_4_by_32, _multiply_4_by_64 = _tiled_multiply(4, 2), _tiled_multiply(4, 4)


def _folded(builder: Any, sums: list, runs: tuple[int, ...]) -> list:
    for run in runs:
        pairs = zip(sums[::2], sums[1::2], strict=True)
        sums = [emit_add_neighbours(builder, *pair, run) for pair in pairs]
    return sums


@intrinsic
def _dot_rows(_: Any, out: Any, left: Any, right: Any) -> Any:
    """out = left @ right.T for narrow layers: 4 x 4 dot products, folded into one vector."""

    def lower(context: Any, builder: Any, _: Any, args: Any) -> None:
        out, left, right = (_Matrix(context, builder, value) for value in args)
        with (
            _loop(builder, out.rows, TILE) as (row, _),
            _loop(builder, out.columns, TILE) as (column, _),
        ):
            rows, columns = _run(builder, row, TILE), _run(builder, column, TILE)

            def dots(some: list) -> list:
                def factors(k: Any) -> tuple[list, list]:
                    return [left.load(i, k) for i in some], [right.load(j, k) for j in columns]

                sums = _outer_sums(builder, left.columns, LANES, (len(some), TILE), factors)
                return _folded(builder, sums, (1, 2))

            by_row = dots(rows) if _MANY_REGISTERS else [dots([i])[0] for i in rows]
            (tile,) = _folded(builder, by_row, (4, 8))
            for index, i in enumerate(rows):
                lanes = list(range(TILE * index, TILE * (index + 1)))
                out.store(i, column, emit_shuffle(builder, tile, tile, lanes))

    return types.void(_MATRIX, _MATRIX, _MATRIX), lower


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
        out, source = (_Matrix(context, builder, value) for value in args)
        with (
            _loop(builder, source.rows, side) as (row, _),
            _loop(builder, source.columns, side) as (column, _),
        ):
            square = [source.load(i, column, strip) for i in _run(builder, row, side)]
            for power in range(side.bit_length() - 1):
                square = swap_corners(builder, square, 2**power)
            for j, vector in zip(_run(builder, column, side), square, strict=True):
                out.store(j, row, vector)

    return types.void(_MATRIX, _MATRIX), lower
