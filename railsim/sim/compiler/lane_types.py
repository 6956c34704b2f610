"""Teaches Numba a vector with one number for each of LANES runs, and its arithmetic.

Numba will not vectorise code like the step by itself, so this asks LLVM for the vectors directly.
Each lane gets plain IEEE arithmetic: a run gives the same bits alone, in any lane, on any machine.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import lower_builtin, lower_cast, models, register_model, type_callable

LANES = 16

_BY_RANK = [types.boolean, types.int32, types.int64, types.uint64, types.float32, types.float64]


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Vector[{element}]")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, LANES))


def element_of(kind: Any) -> Any:
    return kind.element if isinstance(kind, Vector) else types.unliteral(kind)


def common_type(context: Any, kinds: Sequence[Any]) -> Any:
    """As in NumPy, a plain number takes on the precision of the vectors beside it."""
    vectors = [kind.element for kind in kinds if isinstance(kind, Vector)]
    if not vectors:
        return context.unify_types(*map(types.unliteral, kinds))
    elements = list(map(element_of, kinds))
    if not any(isinstance(element, types.Float) for element in vectors):
        if any(isinstance(element, types.Float) for element in elements):
            vectors.append(types.float64)
        elif any(element != types.boolean for element in elements):
            vectors.append(types.int32)
    return Vector(max(vectors, key=_BY_RANK.index))


@lower_cast(types.Number, Vector)
@lower_cast(types.Boolean, Vector)
@lower_cast(types.IntEnumMember, Vector)
def _into_every_lane(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    number = context.cast(builder, value, source, target.element)
    empty = context.get_value_type(target)(ir.Undefined)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


@lower_cast(Vector, Vector)
def _convert(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    wanted = context.get_value_type(target)
    have, want = source.element, target.element
    if isinstance(have, types.Float):
        widening = "fpext" if want.bitwidth > have.bitwidth else "fptrunc"
        instruction = widening if isinstance(want, types.Float) else "fptosi"
    elif isinstance(want, types.Float):
        instruction = "uitofp" if have == types.boolean else "sitofp"
    elif value.type.element.width > wanted.element.width:
        instruction = "trunc"
    else:
        instruction = "zext" if have == types.boolean else "sext"
    return value if value.type == wanted else getattr(builder, instruction)(value, wanted)


def store_whole(builder: Any, value: Any, address: Any) -> None:
    """LLVM would turn a blend into a masked store, which the next load of it has to wait for."""
    element = getattr(value.type, "element", None)
    if isinstance(element, ir.FloatType | ir.DoubleType):
        name = f"llvm.arithmetic.fence.v{LANES}{element.intrinsic_name}"
        signature = ir.FunctionType(value.type, [value.type])
        value = builder.call(get_or_insert_function(builder.module, signature, name), [value])
    builder.store(value, address, align=1)


def define(function: Any, typer: Callable[..., Any], emit: Callable[..., Any], *on: Any) -> None:
    """Give `function` a result type, and the code to emit when its arguments match `on`."""

    def typer_in(context: Any) -> Any:
        return [
            lambda a: typer(context, a),
            lambda a, b: typer(context, a, b),
            lambda a, b, c: typer(context, a, b, c),
        ][len(on) - 1]

    type_callable(function)(typer_in)
    lower_builtin(function, *on)(emit)


def _define_binary(
    functions: Sequence[Any], operation: Callable[[Any, bool, Any, Any], Any], result: Any = None
) -> None:
    def typer(context: Any, *kinds: Any) -> Any:
        if any(isinstance(kind, Vector) for kind in kinds):
            return result or common_type(context, kinds)
        return None

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        common = common_type(context.typing_context, signature.args)
        pairs = zip(values, signature.args, strict=True)
        left, right = (context.cast(builder, *pair, common) for pair in pairs)
        return operation(builder, isinstance(common.element, types.Float), left, right)

    for function in functions:
        define(function, typer, emit, Vector, Vector)
        for plain in (types.Number, types.Boolean, types.IntEnumMember):
            lower_builtin(function, Vector, plain)(emit)
            lower_builtin(function, plain, Vector)(emit)


def _instruction(for_floats: str, for_integers: str) -> Any:
    return lambda builder, is_float, a, b: getattr(
        builder, for_floats if is_float else for_integers
    )(a, b)


def _comparison(sign: str) -> Any:
    return lambda builder, is_float, a, b: (
        builder.fcmp_ordered if is_float else builder.icmp_signed
    )(sign, a, b)


def _choice(sign: str) -> Any:
    return lambda builder, is_float, a, b: builder.select(
        _comparison(sign)(builder, is_float, a, b), a, b
    )


_define_binary([operator.add, operator.iadd], _instruction("fadd", "add"))
_define_binary([operator.sub, operator.isub], _instruction("fsub", "sub"))
_define_binary([operator.mul, operator.imul], _instruction("fmul", "mul"))
_define_binary([operator.truediv], _instruction("fdiv", ""))
_define_binary([operator.and_, operator.iand], _instruction("", "and_"))
_define_binary([operator.or_, operator.ior], _instruction("", "or_"))
_define_binary([operator.xor], _instruction("", "xor"))
_define_binary([operator.lshift], _instruction("", "shl"))
_define_binary([operator.rshift], _instruction("", "lshr"))
_define_binary([min], _choice("<"))
_define_binary([max], _choice(">"))
_COMPARISONS = {"<": "lt", "<=": "le", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}
for _sign, _name in _COMPARISONS.items():
    _define_binary([getattr(operator, _name)], _comparison(_sign), Vector(types.boolean))
define(
    operator.neg,
    lambda _, kind: kind if isinstance(kind, Vector) else None,
    lambda _context, builder, _signature, values: builder.fneg(values[0]),
    Vector,
)
