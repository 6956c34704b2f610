"""What a network is told each tick."""

from enum import IntEnum

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import store, where
from railsim.sim.compiler.records import Table
from railsim.sim.driver.eyes import judged_m
from railsim.sim.railway.braking import share_for_limit, share_needed
from railsim.sim.railway.lineside import Lineside
from railsim.sim.railway.stations import STOP_GAUGE_M
from railsim.sim.scenario import RED_STANDOFF_M, Setup
from railsim.sim.state import State

HALF_NEAR_M = 500.0
_URGENCY = "as a share of the braking that the train is rated at"
_NEARNESS = f"1 when it is here, and half at {HALF_NEAR_M:.0f} m"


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
    ) -> Sensor:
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
    # What a person in the cab could judge, feel or know. Each is about one thing.
    stop_urgency = "Stop urgency", 0.0, 1.0, "", f"How fast the next stop is closing, {_URGENCY}"
    signal_urgency = (
        "Signal urgency",
        0.0,
        1.0,
        "",
        f"How fast the next signal is closing, whatever it shows, {_URGENCY}",
    )
    limit_urgency = (
        "Limit urgency",
        0.0,
        1.0,
        "",
        f"How fast the next lower limit is closing, {_URGENCY}",
    )
    later_limit_urgency = (
        "Later limit urgency",
        0.0,
        1.0,
        "",
        "The same for the next limit after that which is lower still",
    )
    stop_nearness = "Stop nearness", 0.0, 1.0, "", f"How near the next stop seems: {_NEARNESS}"
    signal_nearness = (
        "Signal nearness",
        0.0,
        1.0,
        "",
        f"How near the next signal seems: {_NEARNESS}",
    )
    limit_nearness = (
        "Limit nearness",
        0.0,
        1.0,
        "",
        f"How near the next lower limit seems: {_NEARNESS}",
    )
    later_limit_nearness = (
        "Later limit nearness",
        0.0,
        1.0,
        "",
        "The same for the next limit after that which is lower still",
    )
    gradient_ahead = (
        "Gradient ahead",
        -0.04,
        0.04,
        "",
        "The mean gradient of the next half kilometre or so",
    )
    downhill_pull = (
        "Downhill pull",
        -0.5,
        1.0,
        "",
        f"How hard that gradient pulls the train on, {_URGENCY}",
    )
    own_handle = (
        "Own handle",
        -1.0,
        1.0,
        "brake -1, throttle 1",
        "Where the driver's hand has the handle",
    )
    acceleration = "Acceleration", -1.0, 1.0, "m/s²", "The push or pull that the driver feels"
    brake_rating = "Brake rating", 0.0, 1.0, "m/s²", "How hard this train can brake on a dry rail"
    rail_grip = "Rail grip", 0.0, 1.0, "", "The share of that braking which today's rail allows"
    sunflower = (
        "AWS sunflower",
        0.0,
        1.0,
        "",
        "Whether the last AWS magnet gave a horn that was answered",
        2,
    )


SENSOR_COUNT = len(Sensor)
SENSOR_RANGES = {sensor.name: (sensor.low, sensor.high) for sensor in Sensor}


@kernel
def read(setup: Setup, here: Lineside, state: State, values: Table, last: int) -> None:
    """Write the raw readings, at least up to row `last`. None of them looks at the true aspect."""
    to_signal_m = judged_m(setup, state, here.signal_m)
    to_station_m = here.station_m - state.position_m
    has_gauge = (to_station_m < STOP_GAUGE_M) & here.is_platform
    to_station_m = where(has_gauge, to_station_m, judged_m(setup, state, here.station_m))
    store(values, Sensor.current_speed.value, state.speed_mps)
    store(values, Sensor.speed_limit.value, state.limit_mps)
    store(values, Sensor.signal_aspect.value, state.perceived_aspect)
    store(values, Sensor.distance_to_signal.value, to_signal_m)
    store(values, Sensor.distance_to_station.value, to_station_m)
    store(values, Sensor.gradient.value, here.gradient)
    store(values, Sensor.visibility.value, here.visibility)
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
    if last <= Sensor.attention.value:
        return

    speed_mps, rated_mps2 = state.speed_mps, setup.rated_brake_mps2
    to_stand_m = judged_m(setup, state, here.signal_m - RED_STANDOFF_M)
    to_lower_m = judged_m(setup, state, here.lower_m)
    to_later_m = judged_m(setup, state, here.lower_still_m)
    for_lower = share_for_limit(speed_mps, here.lower_mps, to_lower_m * rated_mps2)
    for_later = share_for_limit(speed_mps, here.lower_still_mps, to_later_m * rated_mps2)
    store(
        values, Sensor.stop_urgency.value, share_needed(speed_mps, 0.0, to_station_m * rated_mps2)
    )
    store(
        values, Sensor.signal_urgency.value, share_needed(speed_mps, 0.0, to_stand_m * rated_mps2)
    )
    store(values, Sensor.limit_urgency.value, for_lower)
    store(values, Sensor.later_limit_urgency.value, for_later)
    store(values, Sensor.stop_nearness.value, _nearness(to_station_m))
    store(values, Sensor.signal_nearness.value, _nearness(to_stand_m))
    store(values, Sensor.limit_nearness.value, _nearness(to_lower_m))
    store(values, Sensor.later_limit_nearness.value, _nearness(to_later_m))
    store(values, Sensor.gradient_ahead.value, here.gradient_ahead)
    store(
        values, Sensor.downhill_pull.value, -setup.gravity_mps2 * here.gradient_ahead / rated_mps2
    )
    store(values, Sensor.own_handle.value, state.throttle - state.brake)
    store(values, Sensor.acceleration.value, state.acceleration_mps2)
    store(values, Sensor.brake_rating.value, rated_mps2)
    store(values, Sensor.rail_grip.value, setup.service_brake_mps2 / rated_mps2)
    store(values, Sensor.sunflower.value, state.sunflower)


@kernel
def _nearness(distance_m: float) -> float:
    return HALF_NEAR_M / (HALF_NEAR_M + max(distance_m, 0.0))
