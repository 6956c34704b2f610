"""Perception, fatigue, stress, workload and sleepiness."""

import math

import numpy as np
import pytest
from railway_kit import (
    BRAKE,
    COAST,
    REFERENCE,
    empty_line,
    hold,
    hold_until,
    line,
    reference_until,
    rolling,
    with_signal,
)

from railsim.driving.run import Run
from railsim.sim.driver.sleep import sleepiness_kss
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls

FREE_ATTENTION = {"attention_costs": False}


def watching_a_red(attention, seed=0):
    journey = with_signal(empty_line(seed=seed, driver=FREE_ATTENTION), 0, hold_s=10.0)
    run = Run(journey)
    hold(run, Controls(brake=1.0, attention=attention), 110)
    return run.trace[1:]


def test_full_attention_never_misreads():
    assert (watching_a_red(1.0)["perceived_aspect"] == Aspect.RED).all()


@pytest.mark.parametrize("attention", [0.0, 0.4, 0.7])
def test_a_red_is_misread_as_often_as_the_gate_predicts(attention):
    trace = np.concatenate([watching_a_red(attention, seed) for seed in range(5)])
    read_as_red = np.mean((1 / 6) / (1 - trace["effective_attention"]))
    assert np.mean(trace["perceived_aspect"] == Aspect.RED) == pytest.approx(read_as_red, abs=0.04)


def test_noise_depends_on_the_seed_and_the_tick_alone():
    first, again, other = (watching_a_red(0.0, seed)["perceived_aspect"] for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize(("weather", "sighting_m"), [("clear", 800), ("rain", 400), ("fog", 180)])
def test_weather_sets_how_far_away_a_signal_is_seen(weather, sighting_m):
    journey = empty_line(weather=weather, signalling={"min_spacing_m": 1500})
    run = reference_until(journey, lambda t: (t["signal_index"] == 2) & t["signal_in_sight"])
    assert sighting_m - 15 < journey.signals[2].position_m - run.state.position_m <= sighting_m


@pytest.mark.parametrize(("passed", "expected"), [(3, 3), (2, 1), (1, 0)])
def test_out_of_sight_the_driver_expects_one_step_worse(passed, expected):
    run = rolling(with_signal(empty_line(weather="fog"), 0, best_aspect=passed), 10.0)
    state = hold_until(run, COAST, lambda state: state.signal_index == 1)
    assert (state.aspect, state.perceived_aspect) == (Aspect.GREEN, expected)


def test_fatigue_rises_linearly_and_resets_at_a_station():
    trace = REFERENCE.drive(empty_line(line((5000, 9000)), driver=FREE_ATTENTION)).trace
    arrival = np.flatnonzero(trace["stops_made"])[0]
    assert np.diff(trace["fatigue"][:arrival]) == pytest.approx(0.5 / 1200)
    assert trace["fatigue"][arrival] == 0


def test_staring_tires_the_driver_until_full_attention_misreads():
    def after_six_minutes(attention):
        run = rolling(empty_line(), 10.0)
        hold(run, Controls(attention=attention), 360)
        return hold(run, Controls(attention=1.0), 0.5).effective_attention

    assert after_six_minutes(1.0) < 5 / 6 < after_six_minutes(0.7)


def test_a_rested_eye_is_enough_on_the_longest_leg_of_the_most_familiar_route():
    journey = empty_line(line((40_000,)))
    journey.scenario.setup.familiarity = 1.0
    run = rolling(journey, 25.0)
    assert hold(run, Controls(attention=0.5), 1300).weariness == 1
    assert 5 / 6 < hold(run, COAST, 0.5).effective_attention < 0.9


def test_familiarity_dulls_attention():
    def effective(familiarity):
        journey = empty_line()
        journey.scenario.setup.familiarity = familiarity
        return hold(Run(journey), BRAKE, 0.5).effective_attention

    assert effective(0.0) - effective(1.0) == pytest.approx(0.05)


def test_stress_jumps_at_an_incident_and_decays():
    run = rolling(empty_line(), 2.0)
    startled = hold(run, Controls(emergency=True), 0.5).stress
    assert startled == pytest.approx(0.3, abs=0.01)
    assert hold(run, BRAKE, 20).stress < startled


def test_stress_grows_once_the_train_is_a_minute_late():
    run = Run(empty_line())
    assert hold(run, BRAKE, 60).stress == 0
    assert hold(run, BRAKE, 55).stress > 0.05


def test_workload_rises_with_what_is_in_play():
    def at_the_magnet(aspect, weather="clear", route=None):
        journey = with_signal(empty_line(route, weather=weather), 0, best_aspect=aspect)
        run = rolling(journey, 10.0)
        return hold_until(run, COAST, lambda state: state.magnet_index).workload

    busy = line((500, 3000), [(0, 108), (300, 40)])
    quiet, warned = at_the_magnet(Aspect.GREEN), at_the_magnet(Aspect.YELLOW)
    foggy = at_the_magnet(Aspect.YELLOW, "fog")
    assert quiet == 0 < warned < foggy < at_the_magnet(Aspect.YELLOW, "fog", busy) <= 1


@pytest.mark.parametrize(("clock_h", "awake_h"), [(7, 0.5), (9, 2), (16.8, 10), (4, 20)])
def test_sleepiness_follows_the_three_process_model(clock_h, awake_h):
    s = 2.4 + (14 - 2.4) * math.exp(-0.0353 * awake_h)
    c = 2.5 * math.cos(2 * math.pi * (clock_h - 16.8) / 24)
    u = -0.5 + 0.5 * math.cos(2 * math.pi * (clock_h - 19.8) / 12)
    w = -5.72 * math.exp(-1.51 * awake_h)
    journey = empty_line(world={"clock_h": [clock_h] * 2, "awake_h": [awake_h] * 2})
    assert Run(journey).state.sleepiness_kss == pytest.approx(10.6 - 0.6 * (s + c + u + w))


def test_the_small_hours_after_a_day_awake_are_sleepiest():
    assert sleepiness_kss(4.0, 21.0) > 7 > 4 > sleepiness_kss(11.0, 4.0)


def test_sleepiness_grows_through_a_night_run():
    journey = empty_line(world={"clock_h": [0, 0], "awake_h": [16, 16]})
    kss = REFERENCE.drive(journey).trace["sleepiness_kss"]
    assert kss[-1] > kss[0]
