"""What a network is told each tick."""

from enum import IntEnum

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import store
from railsim.sim.compiler.records import Table
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Setup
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
def read(setup: Setup, here: Lineside, state: State, values: Table) -> None:
    """Write the raw readings. None of them looks at the true aspect."""
    to_signal_m = here.signal_m - state.position_m
    to_station_m = here.station_m - state.position_m
    store(values, Sensor.current_speed.value, state.speed_mps)
    store(values, Sensor.speed_limit.value, state.limit_mps)
    store(values, Sensor.signal_aspect.value, state.perceived_aspect)
    store(values, Sensor.distance_to_signal.value, to_signal_m)
    store(values, Sensor.distance_to_station.value, to_station_m)
    store(values, Sensor.gradient.value, here.gradient)
    store(values, Sensor.visibility.value, setup.visibility)
    store(values, Sensor.aws_alert.value, state.horn | state.vigilance_alarm)
    store(values, Sensor.fatigue.value, state.fatigue)
    store(values, Sensor.stress.value, state.stress)
    store(values, Sensor.route_familiarity.value, setup.familiarity)
    store(values, Sensor.cognitive_load.value, state.workload)
    store(values, Sensor.sleepiness.value, state.sleepiness_kss)
    store(values, Sensor.braking_demand.value, state.braking_demand)
    store(values, Sensor.at_station.value, state.dwell_left_s > 0.0)
    store(values, Sensor.schedule_pressure.value, state.lateness_s)
    store(values, Sensor.speed_headroom.value, state.limit_mps - state.speed_mps)
    store(values, Sensor.next_speed_limit.value, here.next_limit_mps)
    store(values, Sensor.distance_to_next_stop.value, to_station_m / setup.length_m)
    store(values, Sensor.attention.value, state.alertness)
