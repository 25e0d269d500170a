"""Plumbing for `products.py`: loops and matrices whose use writes LLVM instructions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.core import cgutils

from nnlib.engine.simd.vectors import FLOATS, emit_spread

MATRIX = types.Array(types.float32, 2, "C")


class Matrix(NamedTuple):
    builder: Any
    corner: Any  # the address of [0, 0]
    rows: Any
    columns: Any
    steps: tuple[Any, Any]  # from one row to the next, and from one column to the next

    @classmethod
    def of(cls, context: Any, builder: Any, argument: Any) -> "Matrix":
        array = context.make_array(MATRIX)(context, builder, argument)
        rows, columns = cgutils.unpack_tuple(builder, array.shape)
        return cls(builder, array.data, rows, columns, (columns, columns.type(1)))

    def moved(self, row: Any, column: Any) -> "Matrix":
        """The same memory, with [row, column] as its corner."""
        corner = self.corner
        for count, step in zip((row, column), self.steps, strict=True):
            distance = self.builder.mul(step, step.type(count) if isinstance(count, int) else count)
            corner = self.builder.gep(corner, [distance])
        return self._replace(corner=corner)

    def load(self, row: Any, column: Any, kind: Any = FLOATS) -> Any:
        return self.builder.load(self._address(row, column, kind), align=4)

    def spread(self, row: Any, column: Any) -> Any:
        """One number in every lane."""
        return emit_spread(self.builder, self.load(row, column, ir.FloatType()))

    def store(self, row: Any, column: Any, value: Any) -> None:
        self.builder.store(value, self._address(row, column, value.type), align=4)

    def _address(self, row: Any, column: Any, kind: Any) -> Any:
        return self.builder.bitcast(self.moved(row, column).corner, kind.as_pointer())


@contextmanager
def loop(builder: Any, stop: Any, step: int) -> Iterator[Any]:
    """for index in range(0, stop, step), where stop is above 0."""
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    index = builder.phi(stop.type)
    yield index
    following = builder.add(index, stop.type(step), flags=["nsw"])
    index.add_incoming(stop.type(0), before)
    index.add_incoming(following, builder.block)
    branch = builder.cbranch(builder.icmp_signed("<", following, stop), body, after)
    branch.set_metadata("llvm.loop", _no_unrolling(builder.module))
    builder.position_at_end(after)


def _no_unrolling(module: Any) -> Any:
    """A tile is unrolled already. LLVM's own unrolling would only run it out of registers."""
    hint = module.add_metadata(["llvm.loop.unroll.disable"])
    node = ir.MDValue(module, [], str(len(module.metadata)))
    node.operands = node, hint  # LLVM wants a loop's hints to start with themselves
    return node
