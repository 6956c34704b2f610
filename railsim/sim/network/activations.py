"""Activation functions over all lanes at once, scaled as neat-python scales them."""

import math
from enum import IntEnum

import numpy as np

from railsim.sim.compiler.kernel import clamp, kernel
from railsim.sim.compiler.lanes import Lanes, converted, float32_with_bits

_LOG2_E = math.log2(math.e)
_ROUNDER = 1.5 * 2.0**23  # adding and removing it rounds a 32-bit float to a whole number
_LARGEST = 1e9  # a loop of relu nodes would otherwise reach infinity
_C1, _C2, _C3, _C4, _C5 = (math.log(2) ** n / math.factorial(n) for n in range(1, 6))


class Activation(IntEnum):
    sigmoid = 0
    gauss = 1
    tanh = 2
    clamped = 3
    relu = 4


@kernel
def _exp2(power: Lanes) -> Lanes:
    """Within 4e-6 of 2**power, relatively. The limits keep every result a normal number."""
    power = clamp(power, -60.0, 60.0)
    whole = (power + _ROUNDER) - _ROUNDER
    x = power - whole
    x2 = x * x
    series = (1.0 + _C1 * x) + x2 * ((_C2 + _C3 * x) + x2 * (_C4 + _C5 * x))
    return series * float32_with_bits((converted(whole, np.int32) + 127) << 23)


@kernel
def activate(activation: int, total: Lanes) -> Lanes:
    if activation == Activation.relu:
        return clamp(total, 0.0, _LARGEST)
    if activation == Activation.clamped:
        return clamp(total, -1.0, 1.0)
    if activation == Activation.gauss:
        return _exp2(total * total * (-5.0 * _LOG2_E))
    sigmoid = 1.0 / (1.0 + _exp2(total * (-5.0 * _LOG2_E)))
    return sigmoid * 2.0 - 1.0 if activation == Activation.tanh else sigmoid
