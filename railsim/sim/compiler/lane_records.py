"""LANES records side by side, field by field, so that each field reads and writes as a vector.

One lane of them reads and writes as an ordinary record. A kernel written for one run therefore
compiles for a record, for a lane, and (if it does not branch on a field) for all lanes at once.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from railsim.sim.compiler.lane_types import LANES, Vector, store_whole

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
_BYTE, _WORD = ir.IntType(8), ir.IntType(64)
_CACHE_LINE_BYTES = 64


class _SideBySide(types.Type):  # type: ignore[misc]
    """All the lanes, or just one."""

    def __init__(self, fields: dict[str, Any], is_one_lane: bool) -> None:
        self.fields, self.is_one_lane = fields, is_one_lane
        self.offsets, self.size_bytes = {}, 0
        for name in sorted(fields, key=lambda name: -_size_bytes(fields[name])):
            self.offsets[name] = self.size_bytes
            self.size_bytes += LANES * _size_bytes(fields[name])
        super().__init__(f"{'Lane' if is_one_lane else 'Lanes'}[{next(iter(fields))}, ...]")

    @property
    def key(self) -> Any:
        return tuple(self.fields.items()), self.is_one_lane

    def type_of(self, name: str) -> Any:
        return self.fields[name] if self.is_one_lane else Vector(self.fields[name])


def _size_bytes(element: Any) -> int:
    return int(getattr(element, "bitwidth", 8)) // 8


def _fields_of(kind: Any) -> dict[str, Any]:
    if isinstance(kind, types.Record):
        return dict(kind.members)
    if isinstance(kind, _SideBySide):
        return kind.fields
    return dict(zip(kind.fields, map(types.unliteral, kind.types), strict=True))


@register_model(_SideBySide)
class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _SideBySide) -> None:
        super().__init__(manager, kind, [("bytes", types.voidptr), ("lane", types.int64)])


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = _SideBySide

    def generic_resolve(self, kind: _SideBySide, name: str) -> Any:
        return kind.type_of(name) if name in kind.fields else None


def _place(context: Any, builder: Any, kind: Any, value: Any, name: str) -> tuple[Any, Any]:
    """A field's address, and its type in memory, where a truth value takes a byte."""
    stored = context.get_data_type(kind.fields[name])
    start, lane = cgutils.unpack_tuple(builder, value, 2)
    into_bytes = builder.mul(lane, _WORD(_size_bytes(kind.fields[name])))
    address = builder.gep(start, [builder.add(into_bytes, _WORD(kind.offsets[name]))])
    stored = stored if kind.is_one_lane else ir.VectorType(stored, LANES)
    return builder.bitcast(address, stored.as_pointer()), stored


@lower_getattr_generic(_SideBySide)
def _get(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    address, stored = _place(context, builder, kind, value, name)
    found = builder.load(address, align=1, typ=stored)
    if kind.fields[name] == types.boolean:
        return builder.icmp_unsigned("!=", found, stored(None))
    return found


@lower_setattr_generic(_SideBySide)
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    kind, given = signature.args
    address, stored = _place(context, builder, kind, values[0], name)
    new = context.cast(builder, values[1], given, kind.type_of(name))
    store_whole(builder, builder.zext(new, stored), address)


@_intrinsic
def side_by_side(_typing: Any, example: Any) -> Any:
    """Zeroed lanes with the fields of a record or named tuple, on the calling function's stack."""
    kind = _SideBySide(_fields_of(example), is_one_lane=False)

    def emit(context: Any, builder: Any, _signature: Any, _values: Any) -> Any:
        start = cgutils.alloca_once(builder, _BYTE, kind.size_bytes)
        start.align = _CACHE_LINE_BYTES
        cgutils.memset(builder, start, _WORD(kind.size_bytes), 0)
        return cgutils.make_anonymous_struct(builder, [start, _WORD(0)])

    return kind(example), emit


@_intrinsic
def lane_of(_typing: Any, lanes: Any, _lane: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.insert_value(*values, 1)

    return _SideBySide(lanes.fields, is_one_lane=True)(lanes, types.int64), emit


@_intrinsic
def copy_into(_typing: Any, target: Any, source: Any) -> Any:
    """Copy every field, between a lane and a record or from a named tuple."""

    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        for name, field in _fields_of(source).items():
            found = context.get_getattr(source, name)(context, builder, source, values[1], name)
            context.get_setattr(name, types.none(target, field))(builder, (values[0], found))
        return context.get_dummy_value()

    return types.none(target, source), emit
