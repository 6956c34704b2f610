"""What a network is told each tick."""

from enum import IntEnum

from railsim.sim.kernel import kernel
from railsim.sim.records import Table
from railsim.sim.scenario import Scenario
from railsim.sim.state import State


class Sensor(IntEnum):
    current_speed = 0
    speed_limit = 1
    signal_aspect = 2
    distance_to_signal = 3
    distance_to_station = 4
    gradient = 5
    visibility = 6
    aws_alert = 7
    fatigue = 8
    stress = 9
    route_familiarity = 10
    cognitive_load = 11
    sleepiness = 12
    braking_demand = 13
    at_station = 14
    schedule_pressure = 15
    speed_headroom = 16
    next_speed_limit = 17
    # Rail-002 only.
    distance_to_next_stop = 18
    attention = 19


SENSOR_COUNT = len(Sensor)
STANDARD_SENSORS = tuple(sensor.name for sensor in Sensor if sensor <= Sensor.next_speed_limit)

_FULL_SPEED_MPS = 50.0
SENSOR_RANGES: dict[str, tuple[float, float]] = {sensor.name: (0.0, 1.0) for sensor in Sensor} | {
    "current_speed": (0.0, _FULL_SPEED_MPS),
    "speed_limit": (0.0, _FULL_SPEED_MPS),
    "next_speed_limit": (0.0, _FULL_SPEED_MPS),
    "signal_aspect": (0.0, 3.0),
    "distance_to_signal": (0.0, 1000.0),
    "distance_to_station": (0.0, 1000.0),
    "gradient": (-0.04, 0.04),
    "sleepiness": (1.0, 9.0),
    "schedule_pressure": (-180.0, 180.0),
    "speed_headroom": (0.0, 5.0),
}
"""The readings, in SI, that a network sees as 0 and as 1. Beyond them a sensor saturates."""


@kernel
def read(scenario: Scenario, state: State, values: Table, lane: int) -> None:
    """Write the raw readings into one lane. None of them looks at the true aspect."""
    setup = scenario.setup
    section = scenario.sections[state.section_index]
    to_signal_m = scenario.signals[state.signal_index].position_m - state.position_m
    to_station_m = scenario.stations[state.station_index].stop_m - state.position_m
    row = values[:, lane]
    row[Sensor.current_speed.value] = state.speed_mps
    row[Sensor.speed_limit.value] = state.limit_mps
    row[Sensor.signal_aspect.value] = state.perceived_aspect
    row[Sensor.distance_to_signal.value] = to_signal_m
    row[Sensor.distance_to_station.value] = to_station_m
    row[Sensor.gradient.value] = section.gradient
    row[Sensor.visibility.value] = setup.visibility
    row[Sensor.aws_alert.value] = state.horn | state.vigilance_alarm
    row[Sensor.fatigue.value] = state.fatigue
    row[Sensor.stress.value] = state.stress
    row[Sensor.route_familiarity.value] = setup.familiarity
    row[Sensor.cognitive_load.value] = state.workload
    row[Sensor.sleepiness.value] = state.sleepiness_kss
    row[Sensor.braking_demand.value] = state.braking_demand
    row[Sensor.at_station.value] = state.dwell_left_s > 0.0
    row[Sensor.schedule_pressure.value] = state.lateness_s
    row[Sensor.speed_headroom.value] = state.limit_mps - state.speed_mps
    row[Sensor.next_speed_limit.value] = section.next_limit_mps
    row[Sensor.distance_to_next_stop.value] = to_station_m / setup.length_m
    row[Sensor.attention.value] = state.alertness
