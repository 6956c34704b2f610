"""Four ways of driving the `railsim` experiment, as API controllers, for the score to rank."""

from railsim import api
from railsim.sim.driver.sensors import Sensor
from railsim.units import KMH_PER_MPS

BRAKING_FROM_DEMAND = 0.8
LOW_LIMIT_MPS, SPEEDING_MPS = 65 / KMH_PER_MPS, 15 / KMH_PER_MPS

Readings = dict[str, float]


def hurried(readings: Readings) -> api.Controls:
    """Holds the limit until it has to brake, however early it is."""
    return _controls(readings, _holding(readings))


def coasting(readings: Readings) -> api.Controls:
    """Shuts off power well before it has to brake, but leaves that later when it is late."""
    coasts_from = 0.08 + 0.004 * max(0.0, _in_si(readings, Sensor.schedule_pressure) + 10)
    handle = _holding(readings)
    coasts = readings["braking_demand"] > coasts_from and _in_si(readings, Sensor.current_speed) > 8
    return _controls(readings, min(handle, 0.0) if coasts else handle)


def speeding(readings: Readings) -> api.Controls:
    """Hurries, and cruises 15 km/h over the low limits."""
    is_low = _in_si(readings, Sensor.speed_limit) < LOW_LIMIT_MPS
    return _controls(readings, _holding(readings, SPEEDING_MPS if is_low else -0.3))


def rough(readings: Readings) -> api.Controls:
    """Hurries, and holds the limit by slamming between full power and full brake."""
    return _controls(readings, 1.0 if _holding(readings, -0.7) > 0 else -1.0)


def _in_si(readings: Readings, sensor: Sensor) -> float:
    return sensor.low + readings[sensor.name] * (sensor.high - sensor.low)


def _holding(readings: Readings, over_mps: float = -0.3) -> float:
    wanted_mps = _in_si(readings, Sensor.speed_limit) + over_mps
    return max(-1.0, min(1.0, 0.7 * (wanted_mps - _in_si(readings, Sensor.current_speed))))


def _controls(readings: Readings, handle: float) -> api.Controls:
    """All four brake for targets, watch signals and answer the horn alike."""
    demand = readings["braking_demand"]
    handle = -demand if demand > BRAKING_FROM_DEMAND else handle
    is_warned = demand > 0.3 and readings["signal_aspect"] < 0.5
    return api.Controls(
        throttle=max(handle, 0.0),
        brake=max(-handle, 0.0),
        acknowledge=readings["aws_alert"] > 0.5,
        attention=1.0 if is_warned or readings["distance_to_signal"] < 0.1 else 0.6,
    )
