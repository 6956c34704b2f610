"""How hard the train must brake for what lies ahead, gradients included."""

from railsim.sim.kernel import clamp, kernel
from railsim.sim.scenario import RED_STANDOFF_M, Aspect, Scenario
from railsim.sim.state import State

OUT_OF_ROOM = 2.0
"""The demand at or beyond a stopping point, and the most that it is ever reported as."""


@kernel
def work_here_jpkg(scenario: Scenario, state: State) -> float:
    section = scenario.sections[state.section_index]
    into_m = state.position_m - section.start_m
    return float(section.braking_work_jpkg + section.braking_mps2 * into_m)


@kernel
def share_needed(speed_mps: float, target_mps: float, room_jpkg: float) -> float:
    """The share of full service braking that just reaches the target speed in the room left."""
    if room_jpkg <= 0.0:
        return OUT_OF_ROOM
    excess_jpkg = 0.5 * (speed_mps * speed_mps - target_mps * target_mps)
    return clamp(excess_jpkg / room_jpkg, 0.0, OUT_OF_ROOM)


@kernel
def stop_work_jpkg(scenario: Scenario, state: State, expects_red: bool) -> float:
    """Braking work at the nearest place where the train must stand."""
    work_jpkg: float = scenario.stations[state.station_index].stop_work_jpkg
    if expects_red:
        return min(work_jpkg, float(scenario.signals[state.signal_index].stop_work_jpkg))
    return work_jpkg


@kernel
def update(scenario: Scenario, state: State) -> None:
    here_jpkg = work_here_jpkg(scenario, state)
    section = scenario.sections[state.section_index]
    stop_jpkg = stop_work_jpkg(scenario, state, state.perceived_aspect == Aspect.RED)
    for_stop = share_needed(state.speed_mps, 0.0, stop_jpkg - here_jpkg)
    for_limit = share_needed(
        state.speed_mps, section.target_mps, section.target_work_jpkg - here_jpkg
    )
    state.braking_demand = clamp(for_stop, for_limit, OUT_OF_ROOM)

    if state.aspect == Aspect.RED:
        signal = scenario.signals[state.signal_index]
        signal_jpkg = signal.stop_work_jpkg + RED_STANDOFF_M * section.braking_mps2
        needed = share_needed(state.speed_mps, 0.0, signal_jpkg - here_jpkg)
        state.closest_call = max(state.closest_call, needed)
