"""Tiles: tiny matrices that compiled code keeps in the processor's vector registers.

A compiler tunes loops for thousands of items, so on rows of a hundred floats most of the time goes
to setting up. A tile is 1 or 6 rows of 16 floats. It has + * / and broadcasts as a NumPy array
does, at about one instruction a row. LLVM picks the instructions for whatever processor it is on.

Only this file uses numba's internals, and `steps.py` falls back on plain loops if they change.
Nothing here checks bounds.
"""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from semantics._fast.compiled import FAST_MATH, HEIGHT, WIDTH

_MATRIX = types.float32[:, ::1]
_ROW = ir.VectorType(ir.FloatType(), WIDTH)
_INT = ir.IntType(32)

# Three stages of summing rows of 8. Each lays two rows end to end, and adds two picks of their
# places. Moving numbers between the halves of a row is slow, so only the last stage does.
_PACKING = (
    ([0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
    ([0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]),
    ([0, 1, 2, 3, 12, 13, 14, 15], [4, 5, 6, 7, 8, 9, 10, 11]),
)


class Tile(types.Type):
    def __init__(self, height: int) -> None:
        self.height = height
        super().__init__(f"Tile({height})")


@register_model(Tile)
class _TileModel(models.PrimitiveModel):
    def __init__(self, manager: Any, tile: Tile) -> None:
        super().__init__(manager, tile, ir.ArrayType(_ROW, tile.height))


def _on_matrix(result: Any, rows: Any, tiles: list[Any], emit: Callable[..., Any]) -> Any:
    """An instruction on (matrix, rows, column, *tiles). `emit` gets a pointer into each row."""

    def with_pointers(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        matrix = context.make_array(_MATRIX)(context, builder, values[0])
        several = isinstance(rows, types.UniTuple)
        pointers = []
        for row in cgutils.unpack_tuple(builder, values[1]) if several else [values[1]]:
            row = context.cast(builder, row, rows.dtype if several else rows, types.intp)
            cell = cgutils.get_item_pointer(context, builder, _MATRIX, matrix, [row, values[2]])
            pointers.append(builder.bitcast(cell, _ROW.as_pointer()))
        out = emit(builder, pointers, *(cgutils.unpack_tuple(builder, v) for v in values[3:]))
        return out and cgutils.pack_array(builder, out)

    return result(_MATRIX, rows, types.intp, *tiles), with_pointers


@intrinsic
def load(typing: Any, matrix: Any, rows: Any, column: Any) -> Any:
    """matrix[rows, column : column + WIDTH], for one row or a tuple of rows."""

    def emit(builder: Any, pointers: Any) -> Any:
        return [builder.load(pointer, align=4) for pointer in pointers]

    return _on_matrix(Tile(getattr(rows, "count", 1)), rows, [], emit)


@intrinsic
def load_column(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """matrix[row, column : column + HEIGHT] stood on end, each number filling a row of the tile."""

    def emit(builder: Any, pointers: Any) -> Any:
        start = builder.bitcast(pointers[0], ir.FloatType().as_pointer())
        return [_fill(builder, builder.load(builder.gep(start, [_INT(i)]))) for i in range(HEIGHT)]

    return _on_matrix(Tile(HEIGHT), row, [], emit)


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, tile: Any) -> Any:
    """matrix[row, column : column + WIDTH] = tile"""

    def emit(builder: Any, pointers: Any, rows: Any) -> None:
        builder.store(rows[0], pointers[0], align=4)

    return _on_matrix(types.void, row, [Tile(1)], emit)


@intrinsic
def add_to(typing: Any, matrix: Any, rows: Any, column: Any, tile: Any) -> Any:
    """matrix[rows, column : column + WIDTH] += tile. A row named twice gets both changes."""

    def emit(builder: Any, pointers: Any, changes: Any) -> None:
        for pointer, change in zip(pointers, changes, strict=True):
            builder.store(builder.fadd(builder.load(pointer, align=4), change), pointer, align=4)

    return _on_matrix(types.void, rows, [tile], emit)


@intrinsic
def prefetch(typing: Any, array: Any, place: Any) -> Any:
    """Start fetching array.flat[place] and its neighbors, so that a later read need not wait."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cell = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        hint = [builder.bitcast(cell, cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in hint])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), hint)

    return types.void(array, types.intp), emit


@intrinsic
def row_sums(typing: Any, tile: Any) -> Any:
    """One row, which starts with the sum of each row of `tile` and goes on with zeros."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = [
            builder.fadd(_pick(builder, row, row, range(8)), _pick(builder, row, row, range(8, 16)))
            for row in cgutils.unpack_tuple(builder, values[0])
        ]
        zeros = rows[0].type(None)
        for picks in _PACKING:
            rows = [
                builder.fadd(*(_pick(builder, a, b, places) for places in picks))
                for a, b in zip(rows[::2], [*rows[1::2], zeros], strict=False)
            ]
        return cgutils.pack_array(builder, [_pick(builder, rows[0], zeros, range(WIDTH))])

    return Tile(1)(tile), emit


@intrinsic
def first_half(typing: Any, tile: Any) -> Any:
    """A row with zeros for its second half, which the compiler then need not work out."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row, places = builder.extract_value(values[0], 0), [*range(8), *range(16, 24)]
        return cgutils.pack_array(builder, [_pick(builder, row, _ROW(None), places)])

    return Tile(1)(Tile(1)), emit


@intrinsic
def column_sums(typing: Any, tile: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows = cgutils.unpack_tuple(builder, values[0])
        return cgutils.pack_array(builder, [reduce(builder.fadd, rows)])

    return Tile(1)(tile), emit


@intrinsic
def product(typing: Any, tile: Any) -> Any:
    """The product of the first HEIGHT numbers of a row, in double precision."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        row = builder.extract_value(values[0], 0)
        numbers = (builder.extract_element(row, _INT(i)) for i in range(HEIGHT))
        return reduce(builder.fmul, [builder.fpext(n, ir.DoubleType()) for n in numbers])

    return types.float64(Tile(1)), emit


@intrinsic
def first(typing: Any, tile: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(builder.extract_value(values[0], 0), _INT(0))

    return types.float32(Tile(1)), emit


@intrinsic
def sqrt(typing: Any, tile: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_ROW, [_ROW])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32")
        row = builder.call(root, [builder.extract_value(values[0], 0)])
        return cgutils.pack_array(builder, [row])

    return Tile(1)(Tile(1)), emit


def _pick(builder: Any, a: Any, b: Any, places: Sequence[int]) -> Any:
    """The numbers at these places of a and b laid end to end."""
    return builder.shuffle_vector(a, b, ir.VectorType(_INT, len(places))(list(places)))


def _fill(builder: Any, number: Any) -> Any:
    row = builder.insert_element(_ROW(None), number, _INT(0))
    return _pick(builder, row, row, [0] * WIDTH)


def _place_by_place(instruction: Callable[..., Any], *operators: Any) -> Any:
    """A function of two tiles, or of a tile and a number, which `operators` then also stand for."""

    @intrinsic
    def apply(typing: Any, a: Any, b: Any) -> Any:
        height = max(getattr(side, "height", 1) for side in (a, b))

        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            left, right = (
                [_fill(builder, v)] if v.type == _ROW.element else cgutils.unpack_tuple(builder, v)
                for v in values
            )
            pairs = [(left[i % len(left)], right[i % len(right)]) for i in range(height)]
            return cgutils.pack_array(builder, [instruction(builder, *pair) for pair in pairs])

        return Tile(height)(*(s if isinstance(s, Tile) else types.float32 for s in (a, b))), emit

    for sign in operators:
        overload(sign, jit_options={"fastmath": set(FAST_MATH)})(
            lambda a, b: (lambda a, b: apply(a, b)) if Tile in (type(a), type(b)) else None
        )
    return apply


_place_by_place(ir.IRBuilder.fadd, operator.add, operator.iadd)
_place_by_place(ir.IRBuilder.fmul, operator.mul)
_place_by_place(ir.IRBuilder.fdiv, operator.truediv)
maximum = _place_by_place(lambda code, a, b: code.select(code.fcmp_ordered(">", a, b), a, b))
minimum = _place_by_place(lambda code, a, b: code.select(code.fcmp_ordered("<", a, b), a, b))
