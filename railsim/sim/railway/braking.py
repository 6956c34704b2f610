"""How hard the train must brake for what lies ahead, gradients included."""

from railsim.sim.compiler.kernel import clamp, kernel
from railsim.sim.compiler.lanes import where
from railsim.sim.railway.lineside import Lineside
from railsim.sim.railway.stations import ACCEPTABLE_STOP_M
from railsim.sim.scenario import RED_STANDOFF_M, Aspect
from railsim.sim.state import State

OUT_OF_ROOM = 2.0
"""The demand at or beyond a stopping point, and the most that it is ever reported as."""


@kernel
def work_here_jpkg(here: Lineside, state: State) -> float:
    return here.section_work_jpkg + here.braking_mps2 * (state.position_m - here.section_start_m)


@kernel
def share_needed(speed_mps: float, target_mps: float, room_jpkg: float) -> float:
    """The share of full service braking that just reaches the target speed in the room left."""
    excess_jpkg = 0.5 * (speed_mps * speed_mps - target_mps * target_mps)
    return where(room_jpkg <= 0.0, OUT_OF_ROOM, clamp(excess_jpkg / room_jpkg, 0.0, OUT_OF_ROOM))


@kernel
def share_for_limit(speed_mps: float, limit_mps: float, room_jpkg: float) -> float:
    """None for a train that is slow enough already, even where rounding leaves it no room."""
    return where(speed_mps > limit_mps, share_needed(speed_mps, limit_mps, room_jpkg), 0.0)


@kernel
def stop_work_jpkg(here: Lineside, expects_red: bool) -> float:
    """Braking work at the nearest place where the train must stand."""
    nearer_jpkg = min(here.station_work_jpkg, here.signal_work_jpkg)
    return where(expects_red, nearer_jpkg, here.station_work_jpkg)


@kernel
def update(here: Lineside, state: State) -> None:
    here_jpkg = work_here_jpkg(here, state)
    stop_jpkg = stop_work_jpkg(here, state.perceived_aspect == Aspect.RED)
    for_stop = share_needed(state.speed_mps, 0.0, stop_jpkg - here_jpkg)
    for_limit = share_for_limit(state.speed_mps, here.target_mps, here.target_work_jpkg - here_jpkg)
    state.braking_demand = clamp(for_stop, for_limit, OUT_OF_ROOM)

    signal_jpkg = here.signal_work_jpkg + RED_STANDOFF_M * here.braking_mps2
    for_signal = share_needed(state.speed_mps, 0.0, signal_jpkg - here_jpkg)
    state.closest_call = max(state.closest_call, where(state.aspect == Aspect.RED, for_signal, 0.0))
    platform_jpkg = here.station_work_jpkg + ACCEPTABLE_STOP_M * here.braking_mps2
    for_station = share_needed(state.speed_mps, 0.0, platform_jpkg - here_jpkg)
    state.closest_stop = max(state.closest_stop, for_station)
