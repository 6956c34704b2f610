"""What a tick needs to know of the line, looked up once and then good for many ticks."""

from typing import NamedTuple

from railsim.sim.compiler.kernel import kernel
from railsim.sim.railway import signals
from railsim.sim.scenario import RED_STANDOFF_M, Scenario
from railsim.sim.state import State


class Lineside(NamedTuple):
    # The section under the front of the train.
    section_start_m: float
    section_work_jpkg: float
    gradient: float
    braking_mps2: float
    next_limit_mps: float
    target_m: float
    target_mps: float
    target_work_jpkg: float
    lower_m: float
    lower_mps: float
    lower_still_m: float
    lower_still_mps: float
    gradient_ahead: float
    visibility: float
    due_s: float
    pace_s_per_m: float
    # The next signal, and the next stop: a station, or short of an obstruction that has been seen.
    signal_m: float
    sighting_m: float
    signal_work_jpkg: float
    is_block_occupied: bool
    station_m: float
    station_work_jpkg: float
    is_platform: bool


@kernel
def lineside_at(scenario: Scenario, state: State) -> Lineside:
    section = scenario.sections[state.section_index]
    signal = scenario.signals[state.signal_index]
    station = scenario.stations[state.station_index]
    stop_m, stop_work_jpkg = station.stop_m, station.stop_work_jpkg
    if state.obstruction_seen:
        obstruction = scenario.obstructions[state.obstruction_index]
        if obstruction.position_m - RED_STANDOFF_M < stop_m:
            stop_m = obstruction.position_m - RED_STANDOFF_M
            stop_work_jpkg = obstruction.stop_work_jpkg
    return Lineside(
        section_start_m=section.start_m,
        section_work_jpkg=section.braking_work_jpkg,
        gradient=section.gradient,
        braking_mps2=section.braking_mps2,
        next_limit_mps=section.next_limit_mps,
        target_m=section.target_m,
        target_mps=section.target_mps,
        target_work_jpkg=section.target_work_jpkg,
        lower_m=section.lower_m,
        lower_mps=section.lower_mps,
        lower_still_m=section.lower_still_m,
        lower_still_mps=section.lower_still_mps,
        gradient_ahead=section.gradient_ahead,
        visibility=min(scenario.setup.visibility, section.visibility),
        due_s=section.due_s,
        pace_s_per_m=section.pace_s_per_m,
        signal_m=signal.position_m,
        sighting_m=min(scenario.setup.sighting_m, signal.sighting_m),
        signal_work_jpkg=signal.stop_work_jpkg,
        is_block_occupied=signals.is_occupied(scenario, state, state.signal_index),
        station_m=stop_m,
        station_work_jpkg=stop_work_jpkg,
        is_platform=stop_m == station.stop_m,
    )
