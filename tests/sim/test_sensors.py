"""Every sensor's reading in one known situation."""

from dataclasses import replace

import pytest
from railway_kit import COAST, empty_line, hold, hold_until, line, readings_of, rolling, with_signal

from railsim.sim.driver.sensors import Sensor
from railsim.sim.scenario import Aspect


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
    state.lateness_s, state.alertness, state.throttle, state.brake = 12, 0.8, 0.1, 0.4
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
    "stop_urgency": 15**2 / 2 / 900 / 0.75,
    "signal_urgency": 15**2 / 2 / 125 / 0.75,
    "limit_urgency": (15**2 - 10**2) / 2 / 400 / 0.75,
    "later_limit_urgency": (15**2 - 5**2) / 2 / 600 / 0.75,
    "stop_nearness": 500 / 1400,
    "signal_nearness": 500 / 625,
    "limit_nearness": 500 / 900,
    "later_limit_nearness": 500 / 1100,
    "gradient_ahead": (0.01 * 200 - 0.02 * 300) / 500,
    "downhill_pull": 9.81 * 0.008 / 0.75,
    "own_handle": -0.3,
    "acceleration": -0.0981,
    "brake_rating": 0.75,
    "rail_grip": 1,
    "sunflower": 0,
}


@pytest.mark.parametrize("sensor", Sensor.__members__)
def test_each_sensor_reads_its_known_value(situation, sensor):
    assert situation[sensor] == pytest.approx(KNOWN[sensor], abs=1e-3)


def test_at_station_is_on_while_the_doors_are_open():
    run = rolling(empty_line(), 0.0)
    run.state.dwell_left_s = 3
    assert readings_of(run)["at_station"] == pytest.approx(1, abs=1e-3)


def test_the_vigilance_alarm_is_heard_as_the_horn_is():
    run = rolling(empty_line(), 10.0)
    assert readings_of(run)["aws_alert"] == pytest.approx(0, abs=1e-3)
    run.state.vigilance_alarm = True
    assert readings_of(run)["aws_alert"] == pytest.approx(1, abs=1e-3)


def test_a_stop_within_500_m_adds_a_fifth_to_the_workload():
    far, near = (readings_of(rolling(empty_line(line([m, 4000])), 0.0)) for m in (510, 490))
    assert near["cognitive_load"] - far["cognitive_load"] == pytest.approx(0.2, abs=1e-3)


def test_the_sunflower_shows_an_answered_horn():
    run = rolling(with_signal(empty_line(), 0, best_aspect=Aspect.YELLOW), 10.0)
    hold_until(run, COAST, lambda state: state.position_m > 100)
    assert readings_of(run)["sunflower"] == pytest.approx(1, abs=1e-3)


def test_urgency_is_against_the_rated_brake_however_slippery_the_rail():
    readings = readings_of(rolling(empty_line(faults={"low_adhesion_chance": 1}), 30.0))
    assert readings["rail_grip"] == pytest.approx(0.55 / 0.75, abs=1e-3)
    assert readings["signal_urgency"] == pytest.approx(2, abs=1e-3)
    assert readings["stop_urgency"] == pytest.approx(30**2 / 2 / 10_000 / 0.75, abs=1e-3)


def test_the_closest_call_is_the_share_of_the_brake_needed_to_stop_at_a_red():
    run = rolling(with_signal(empty_line(), 0, hold_s=10), 10.0)
    state = hold_until(run, COAST, lambda state: state.position_m >= 150)
    assert state.closest_call == pytest.approx(10**2 / 2 / (0.75 * 100))


def test_stress_fades_from_full_to_none_in_four_minutes():
    run = rolling(empty_line(), 30.0)
    run.state.stress = 1.0
    assert hold(run, COAST, 60).stress == pytest.approx(0.75)
