"""The fastest way along a line, from the traction and resistance that drive the train."""

import math

from railsim.sim.compiler.kernel import entry_point, kernel
from railsim.sim.compiler.records import Floats
from railsim.sim.railway.motion import drag_mps2, full_traction_mps2
from railsim.sim.scenario import Setup


@entry_point
def fit_fastest_speeds(
    setup: Setup,
    traction_mps2: Floats,
    step_m: Floats,
    gradient: Floats,
    braking_mps2: Floats,
    speed_mps: Floats,
) -> None:
    """Lower `speed_mps`, the ceiling at each point, to what power and brakes allow.

    The other arrays describe the steps between the points.
    """
    for index in range(len(step_m)):
        from_mps, slope, length_m = speed_mps[index], gradient[index], step_m[index]
        early_mps2 = _full_power_mps2(setup, traction_mps2, from_mps, slope)
        midway_mps = _speed_after(from_mps, early_mps2, 0.5 * length_m)
        mean_mps2 = _full_power_mps2(setup, traction_mps2, midway_mps, slope)
        reached_mps = _speed_after(from_mps, mean_mps2, length_m)
        speed_mps[index + 1] = min(speed_mps[index + 1], reached_mps)
    for index in range(len(step_m) - 1, -1, -1):
        curve_mps = _speed_after(speed_mps[index + 1], braking_mps2[index], step_m[index])
        speed_mps[index] = min(speed_mps[index], curve_mps)


@kernel
def _full_power_mps2(setup: Setup, traction: Floats, speed_mps: float, gradient: float) -> float:
    return full_traction_mps2(setup, traction, speed_mps) - drag_mps2(setup, speed_mps, gradient)


@kernel
def _speed_after(speed_mps: float, acceleration_mps2: float, distance_m: float) -> float:
    # A train that can start on the gradient never stalls on it, however coarse the step.
    return math.sqrt(max(0.25, speed_mps * speed_mps + 2.0 * acceleration_mps2 * distance_m))
