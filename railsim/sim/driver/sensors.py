"""What a network is told each tick."""

from enum import IntEnum

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import store
from railsim.sim.compiler.records import Table
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Setup
from railsim.sim.state import State


class Sensor(IntEnum):
    """Its value is its row in a network. `low` and `high` are the readings that it sees as 0 and 1.

    `levels` is set where nothing lies between a few readings.
    """

    label: str
    low: float
    high: float
    unit: str
    meaning: str
    levels: int

    def __new__(
        cls, label: str, low: float, high: float, unit: str, meaning: str, levels: int = 0
    ) -> "Sensor":
        sensor = int.__new__(cls, len(cls.__members__))
        sensor._value_ = int(sensor)
        vars(sensor).update(
            label=label, low=low, high=high, unit=unit, meaning=meaning, levels=levels
        )
        return sensor

    current_speed = "Speed", 0.0, 50.0, "m/s", "How fast the train is going"
    speed_limit = "Speed limit", 0.0, 50.0, "m/s", "The limit that applies here"
    signal_aspect = (
        "Signal aspect",
        0.0,
        3.0,
        "red 0, green 3",
        "What the driver takes the next signal to show",
        4,
    )
    distance_to_signal = "Distance to signal", 0.0, 1000.0, "m", "How far off the next signal is"
    distance_to_station = "Distance to station", 0.0, 1000.0, "m", "How far off the next stop is"
    gradient = "Gradient", -0.04, 0.04, "", "How steeply the line climbs here, as rise over run"
    visibility = "Visibility", 0.0, 1.0, "", "How far signals can be seen, as a share of 800 m"
    aws_alert = "AWS horn", 0.0, 1.0, "", "Whether the horn or the vigilance alarm is sounding", 2
    fatigue = "Fatigue", 0.0, 1.0, "", "Tiredness from time at the controls and from hard attention"
    stress = "Stress", 0.0, 1.0, "", "It jumps at an incident, and grows when the train is late"
    route_familiarity = (
        "Familiarity",
        0.0,
        1.0,
        "",
        "How well the route is known, and so how complacent the driver is",
    )
    cognitive_load = "Workload", 0.0, 1.0, "", "How much needs the driver's mind at once"
    sleepiness = "Sleepiness", 1.0, 9.0, "KSS", "From very alert at 1 to fighting sleep at 9"
    braking_demand = (
        "Braking demand",
        0.0,
        1.0,
        "",
        "The share of the brake that a computer works out for the most pressing stop, red or limit",
    )
    at_station = "At a station", 0.0, 1.0, "", "Whether the doors are open", 2
    schedule_pressure = (
        "Lateness",
        -180.0,
        180.0,
        "s late",
        "How far behind the timetable the train is",
    )
    speed_headroom = "Gap to the limit", 0.0, 5.0, "m/s", "How far the speed is under the limit"
    next_speed_limit = "Next limit", 0.0, 50.0, "m/s", "The next limit that differs from this one"
    distance_to_next_stop = (
        "Share left to the stop",
        0.0,
        1.0,
        "",
        "How far off the next stop is, as a share of the route",
    )
    attention = (
        "Alertness",
        0.0,
        1.0,
        "",
        "Rail-002's attention, which fades in the 90 s after a control was last worked",
    )


SENSOR_COUNT = len(Sensor)
SENSOR_RANGES = {sensor.name: (sensor.low, sensor.high) for sensor in Sensor}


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
