"""A vector of 32-bit floats for compiled code, so that a network drives many runs at once.

Numba will not vectorise loops this short, and the type below asks LLVM for the vectors directly.
Each lane gets plain IEEE arithmetic, so a run's result does not depend on its lane or its machine.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

Lanes = Any
_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _as_vector(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == _LANES:
        return value
    scalar = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [row], source_etype=_FLOATS)


@_intrinsic
def load(_typing: Any, values: Any, row: Any) -> Any:
    """One row of a contiguous float32 array that is LANES wide."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _row_pointer(context, builder, signature, arguments)
        return builder.load(pointer, align=4, typ=_FLOATS)

    return _LANES(values, row), emit


@_intrinsic
def store(_typing: Any, values: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _row_pointer(context, builder, signature, arguments), align=4)

    return types.void(values, row, vector), emit


def _lanewise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    """A function of two vectors, either of which may be given as a scalar."""

    @_intrinsic
    def function(_typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pairs = zip(arguments, signature.args, strict=True)
            return operation(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

        return _LANES(left, right), emit

    return function


def _times_power_of_two(builder: Any, vector: Any, exponent: Any) -> Any:
    shifted = builder.shl(builder.fptosi(exponent, _INTEGERS), _INTEGERS([23] * LANES))
    return builder.bitcast(builder.add(builder.bitcast(vector, _INTEGERS), shifted), _FLOATS)


def _define_operator(symbol: Any, instruction: str) -> None:
    function = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b))

    @overload(symbol, jit_options={"forceinline": True})
    def _(left, right):  # type: ignore[no-untyped-def]  # Numba matches the annotations too
        return (lambda left, right: function(left, right)) if _LANES in (left, right) else None


minimum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
ldexp = _lanewise(_times_power_of_two)
_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
