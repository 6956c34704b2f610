"""Every sensor's reading in one known situation."""

from dataclasses import replace

import pytest
from railway_kit import COAST, empty_line, hold, hold_until, line, rolling, with_signal

from railsim.driving.sensing import SensedRun
from railsim.sim.driver.sensors import Sensor
from railsim.sim.scenario import Aspect

WIDE = (-2000.0, 2000.0)


def readings_of(run):
    """In SI, with none saturated."""
    sensed = SensedRun(run, {sensor.name: WIDE for sensor in Sensor})
    readings = WIDE[0] + sensed.readings().astype(float) * (WIDE[1] - WIDE[0])
    return dict(zip(Sensor.__members__, readings, strict=True))


@pytest.fixture(scope="module")
def situation():
    """At 15 m/s and 100 m, on a climb in rain, with a 36 km/h limit at 500 m and a stop at 1 km."""
    route = line([1000, 4000], [(0, 72), (500, 36), (700, 18), (900, 72)], [(0, 10), (400, -20)])
    journey = with_signal(empty_line(route, weather="rain"), 0, best_aspect=Aspect.YELLOW)
    setup = journey.scenario.setup.copy()
    setup.familiarity = 0.4
    run = rolling(replace(journey, scenario=journey.scenario._replace(setup=setup)), 15.0)
    run.state.position_m = 100 - 7.5
    run.state.speed_mps += 0.5 * 0.0981
    hold(run, COAST, 0.5)
    state = run.state
    state.position_m, state.fatigue, state.stress, state.sleepiness_kss = 100, 0.3, 0.2, 6
    state.lateness_s, state.alertness = 12, 0.8
    return readings_of(run)


KNOWN = {
    "current_speed": 15,
    "speed_limit": 20,
    "signal_aspect": 1,
    "distance_to_signal": 150,
    "distance_to_station": 900,
    "gradient": 0.01,
    "visibility": 0.5,
    "aws_alert": 1,
    "fatigue": 0.3,
    "stress": 0.2,
    "route_familiarity": 0.4,
    "cognitive_load": 0.25 + 0.25 + 0.15 + 0.15 * 0.5,
    "sleepiness": 6,
    "braking_demand": (15**2 - 10**2) / 2 / (0.75 * 400 + 9.81 * (3 - 2)),
    "at_station": 0,
    "schedule_pressure": 12,
    "speed_headroom": 5,
    "next_speed_limit": 10,
    "distance_to_next_stop": 900 / 4000,
    "attention": 0.8,
}


@pytest.mark.parametrize("sensor", Sensor.__members__)
def test_each_sensor_reads_its_known_value(situation, sensor):
    assert situation[sensor] == pytest.approx(KNOWN[sensor], abs=1e-3)


def test_at_station_is_on_while_the_doors_are_open():
    run = rolling(empty_line(), 0.0)
    run.state.dwell_left_s = 3
    assert readings_of(run)["at_station"] == pytest.approx(1, abs=1e-3)


def test_the_closest_call_is_the_share_of_the_brake_needed_to_stop_at_a_red():
    run = rolling(with_signal(empty_line(), 0, hold_s=10), 10.0)
    state = hold_until(run, COAST, lambda state: state.position_m >= 150)
    assert state.closest_call == pytest.approx(10**2 / 2 / (0.75 * 100))


def test_stress_fades_from_full_to_none_in_four_minutes():
    run = rolling(empty_line(), 30.0)
    run.state.stress = 1.0
    assert hold(run, COAST, 60).stress == pytest.approx(0.75)
