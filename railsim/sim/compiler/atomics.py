"""The one operation with which threads share out work in compiled code."""

from typing import Any

from numba import types

from railsim.sim.compiler.lane_types import define
from railsim.sim.compiler.records import Table


def swap_if(counter: Table, expected: int, new: int) -> int:
    """Set a one-number int64 array to `new` if it holds `expected`, and return what it held."""
    found = int(counter[0])
    counter[0] = new if found == expected else found
    return found


def _emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    place = context.make_array(signature.args[0])(context, builder, values[0]).data
    pairs = zip(values[1:], signature.args[1:], strict=True)
    numbers = [context.cast(builder, *pair, types.int64) for pair in pairs]
    return builder.extract_value(builder.cmpxchg(place, *numbers, "seq_cst", "seq_cst"), 0)


define(swap_if, lambda *_: types.int64, _emit, types.Array, types.Integer, types.Integer)
