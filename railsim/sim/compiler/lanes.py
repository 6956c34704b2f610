"""Operations that read the same for one run as for a vector of runs side by side.

Each Python body says what happens to one run, and the function above it emits the machine code.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function

from railsim.sim.compiler.lane_types import LANES, Vector, common_type, define, store_whole
from railsim.sim.compiler.records import Table

Lanes = Any
"""A vector, in code that never runs on a single number."""

_INDEX = ir.IntType(32)


def _compiled[Function: Callable[..., Any]](
    typer: Any, emit: Any
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        define(function, typer, emit, *[types.Any] * function.__code__.co_argcount)
        return function

    return register


def _shaped_like(kind: Any, element: Any) -> Any:
    return Vector(element) if isinstance(kind, Vector) else element


def _type_where(context: Any, condition: Any, *choices: Any) -> Any:
    common = common_type(context, choices)
    if isinstance(condition, Vector) and not isinstance(common, Vector):
        return Vector(types.int32 if isinstance(common, types.Integer) else common)
    return common


def _emit_where(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pairs = zip(values[1:], signature.args[1:], strict=True)
    choices = (context.cast(builder, *pair, signature.return_type) for pair in pairs)
    return builder.select(values[0], *choices)


@_compiled(_type_where, _emit_where)
def where[Value](condition: bool, if_so: Value, otherwise: Value) -> Value:
    return if_so if condition else otherwise


@_compiled(lambda _, kind: kind, lambda _c, builder, _s, values: builder.not_(values[0]))
def negated(condition: bool) -> bool:
    return not condition


def _emit_lane_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    width = LANES if isinstance(signature.args[0], Vector) else 1
    return builder.zext(builder.bitcast(values[0], ir.IntType(width)), ir.IntType(64))


@_compiled(lambda _, kind: types.int64, _emit_lane_bits)
def lane_bits(condition: bool) -> int:
    """One bit for each lane where the condition holds, so it is true if that is anywhere."""
    return int(condition)


@_compiled(
    lambda _, kind: kind, lambda _c, builder, _s, bits: builder.cttz(bits[0], ir.IntType(1)(0))
)
def lowest_lane(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def _emit_converted(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.cast(builder, values[0], signature.args[0], signature.return_type)


@_compiled(lambda _, kind, target: _shaped_like(kind, target.dtype), _emit_converted)
def converted(number: Any, target: Any) -> Any:
    """The number as a NumPy type. Fractions are cut off."""
    return target(number)


def _emit_square_root(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = values[0].type
    name = f"llvm.sqrt.v{LANES}f64" if isinstance(kind, ir.VectorType) else "llvm.sqrt.f64"
    root = get_or_insert_function(builder.module, ir.FunctionType(kind, [kind]), name)
    return builder.call(root, values)


@_compiled(lambda _, kind: kind, _emit_square_root)
def square_root(number: float) -> float:
    return math.sqrt(number)


def _emit_as_float32(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(values[0], context.get_value_type(signature.return_type))


@_compiled(lambda _, kind: _shaped_like(kind, types.float32), _emit_as_float32)
def float32_with_bits(bits: Any) -> Any:
    return np.int32(bits).view(np.float32)


def _data(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    assert signature.args[0].layout == "C"
    return context.make_array(signature.args[0])(context, builder, values[0]).data


def _emit_look_up(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data, index = _data(context, builder, signature, values), values[1]
    if not isinstance(signature.args[1], Vector):
        return builder.load(builder.gep(data, [index]))
    found = context.get_value_type(signature.return_type)(ir.Undefined)
    for lane in map(_INDEX, range(LANES)):
        place = builder.gep(data, [builder.extract_element(index, lane)])
        found = builder.insert_element(found, builder.load(place), lane)
    return found


@_compiled(lambda _, table, index: _shaped_like(index, table.dtype), _emit_look_up)
def look_up(table: Table, index: int) -> float:
    return float(table.flat[index])


_ROW = Vector(types.float32)


def _row_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    row_type = context.get_value_type(_ROW)
    rows = builder.bitcast(_data(context, builder, signature, values), row_type.as_pointer())
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(rows, [row], source_etype=row_type)


def _emit_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer = _row_pointer(context, builder, signature, values)
    return builder.load(pointer, align=4, typ=context.get_value_type(_ROW))


@_compiled(lambda *_: _ROW, _emit_load)
def load(values: Table, row: int) -> Lanes:
    """One row of a float32 array that is LANES wide."""
    return values[row, 0]


def _emit_store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    vector = context.cast(builder, values[2], signature.args[2], _ROW)
    store_whole(builder, vector, _row_pointer(context, builder, signature, values))
    return context.get_dummy_value()


@_compiled(lambda *_: types.none, _emit_store)
def store(values: Table, row: int, vector: Lanes) -> None:
    values[row] = vector


def _type_rows_at(_context: Any, tables: Any, _index: Any) -> Any:
    return types.BaseTuple.from_types([table.copy(ndim=1) for table in tables])


def _emit_rows_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (tables, index), rows = signature.args, []
    for place, row in enumerate(signature.return_type):
        get_row = context.get_function(operator.getitem, row(tables[place], index))
        rows.append(get_row(builder, [builder.extract_value(values[0], place), values[1]]))
    return context.make_tuple(builder, signature.return_type, rows)


@_compiled(_type_rows_at, _emit_rows_at)
def rows_at(tables: tuple[Table, ...], index: int) -> tuple[Table, ...]:
    return tuple(table[index] for table in tables)
