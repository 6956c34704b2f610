"""Looks, misreading, judging, reaction, notches, the interlock and stress, against known values."""

import statistics

import numpy as np
import pytest
from railway_kit import (
    BRAKE,
    COAST,
    POWER,
    REFERENCE,
    bundled,
    card_of,
    empty_line,
    hold,
    hold_until,
    line,
    readings_of,
    rolling,
    with_signal,
)

from railsim.driving.run import Run
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.limits import Limits
from railsim.sim.driver.sleep import sleepiness_kss
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls

ALERT = {"clock_h": [16, 16], "awake_h": [3, 3]}
SLEEPY = {"clock_h": [5, 5], "awake_h": [40, 40]}


def limited(route=None, *, seed=0, weather="clear", familiarity=0.0, world=(), **limits):
    """An empty line, for an alert driver whose attention costs nothing."""
    journey = empty_line(
        route,
        base="human",
        seed=seed,
        weather=weather,
        world=ALERT | dict(world),
        driver={"attention_costs": False, "limits": limits},
    )
    journey.scenario.setup.familiarity = familiarity
    return journey


def staring(journey, attention, seconds=50):
    """The trace of a train that stands at the origin, and is not yet late enough for stress."""
    run = Run(journey)
    hold(run, Controls(brake=1.0, attention=attention), seconds)
    return run.trace[1:]


def handles(run):
    return run.trace["throttle"] - run.trace["brake"]


@pytest.mark.parametrize("tick_s", [0.1, 0.5])
@pytest.mark.parametrize(
    ("attention", "look_every_s", "looks"), [(1, 1, 50), (0.2, 1, 10), (1, 5, 10), (0, 1, 0)]
)
def test_looks_come_in_proportion_to_attention(tick_s, attention, look_every_s, looks):
    trace = staring(limited(world={"tick_s": tick_s}, look_every_s=look_every_s), attention)
    assert trace["looks"][-1] - trace["looks"][0] == pytest.approx(looks, abs=1)


def test_a_signal_out_of_sight_is_not_looked_at_until_it_appears():
    run = rolling(limited(weather="fog"), 10.0)
    assert hold_until(run, COAST, lambda state: state.signal_in_sight).looks == 1
    assert run.state.position_m == pytest.approx(250 - 180, abs=5)


def test_the_horn_prompts_a_look_from_a_driver_who_pays_no_attention():
    run = rolling(with_signal(limited(look_every_s=60), 0, best_aspect=Aspect.YELLOW), 10.0)
    state = hold_until(run, Controls(attention=0.0), lambda state: state.horn)
    assert list(run.trace["looks"][-2:]) == [1, 2] and state.looked_s == state.time_s


def test_a_belief_lasts_until_the_next_look():
    journey = with_signal(limited(look_every_s=10, misreading=0), 0, clear_at_s=13.0)
    trace = staring(journey, 1.0)
    assert trace["time_s"][trace["aspect"] == Aspect.GREEN][0] == 13
    believed_s = trace["time_s"][trace["perceived_aspect"] == Aspect.GREEN][0]
    assert believed_s == pytest.approx(20, abs=0.5)


@pytest.mark.parametrize("expected", [Aspect.RED, Aspect.GREEN])
def test_a_failed_look_finds_what_was_expected(expected):
    run = Run(with_signal(limited(misreading=100), 0, best_aspect=Aspect.YELLOW))
    run.state.expected_aspect = expected
    state = hold(run, Controls(brake=1.0, attention=0.5), 30)
    assert state.failed_looks > 10 and (run.trace["perceived_aspect"][1:] == expected).all()


@pytest.mark.parametrize(
    ("attention", "signal_m", "weather", "familiarity", "chance"),
    [
        (1.0, 40, "clear", 0, 0),
        (1.0, 800, "clear", 0, 0.3),
        (1.0, 400, "clear", 0, 0.3 / 8),
        (1.0, 400, "rain", 0, 0.3 * 1.25),
        (1.0, 800, "clear", 1, 0.3 * 1.5),
        (0.4, 40, "clear", 0, 0.6**3),
    ],
)
def test_how_often_a_look_fails(attention, signal_m, weather, familiarity, chance):
    looks = failures = 0
    for seed in range(20):
        journey = limited(seed=seed, weather=weather, familiarity=familiarity, look_every_s=0.1)
        last = staring(with_signal(journey, 0, position_m=signal_m), attention)[-1]
        looks, failures = looks + last["looks"], failures + last["failed_looks"]
    assert failures / looks == pytest.approx(chance, rel=0.15, abs=0.002)


@pytest.mark.parametrize("tick_s", [0.25, 1])
def test_distances_are_out_by_8_per_cent_and_the_error_drifts_over_20_s(tick_s):
    experiment = bundled("human").varied(world={"tick_s": tick_s})
    runs = (REFERENCE.drive(make_journey(experiment, seed)) for seed in range(8))
    errors = np.concatenate([run.trace["misjudgement"] for run in runs])
    lag = round(20 / tick_s)
    assert (errors.mean(), errors.std()) == pytest.approx((0, 0.08), abs=0.006)
    assert np.corrcoef(errors[lag:], errors[:-lag])[0, 1] == pytest.approx(1 / np.e, abs=0.05)


@pytest.mark.parametrize(("stop_m", "seems_m"), [(150, 165), (130, 130)])
def test_that_error_is_in_every_distance_but_the_stop_gauge(stop_m, seems_m):
    run = rolling(limited(line([stop_m, 3000], [(0, 72), (400, 36)])), 15.0)
    run.state.misjudgement = 0.1
    readings = readings_of(run)
    assert readings["stop_nearness"] == pytest.approx(500 / (500 + seems_m), abs=1e-3)
    assert readings["stop_urgency"] == pytest.approx(15**2 / 2 / seems_m / 0.75, abs=1e-3)
    assert readings["limit_nearness"] == pytest.approx(500 / (500 + 440), abs=1e-3)
    to_signal_m = run.journey.signals[0].position_m
    assert readings["distance_to_signal"] == pytest.approx(1.1 * to_signal_m, abs=0.01)


def delays_s(decision, column, **changes):
    """From a decision to the start of the tick in which the hands act on it, over many seeds."""
    journey, delays = limited(**changes), []
    for noise_seed in range(150):
        journey.scenario.setup.noise_seed = noise_seed
        run = Run(journey)
        while not run.state[column]:
            run.advance(decision)
        delays.append(run.trace["time_s"][-2])
    return np.array(delays)


@pytest.mark.parametrize(
    ("decision", "column"),
    [(POWER, "throttle"), (Controls(acknowledge=True), "acknowledge_pressed")],
)
@pytest.mark.parametrize(("world", "mean_s"), [(ALERT, 0.5), (SLEEPY, 1.0)])
def test_a_decision_takes_half_a_second_when_alert_and_twice_that_when_sleepy(
    decision, column, world, mean_s
):
    delays = delays_s(decision, column, world=world | {"tick_s": 0.1}, notches_per_s=100)
    assert delays.mean() == pytest.approx(mean_s, rel=0.06)
    assert (delays.min(), delays.max()) == pytest.approx((0.7 * mean_s, 1.6 * mean_s), abs=0.06)


def test_at_the_usual_tick_a_decision_never_acts_at_once():
    assert set(delays_s(POWER, "throttle")) == {0.5, 1.0}
    assert set(delays_s(POWER, "throttle", reaction_s=0.05)) == {0.5}
    assert set(delays_s(POWER, "throttle", reaction_s=0)) == {0}


def test_workload_slows_reactions():
    busy = line((500, 3000), [(0, 108), (300, 40)])
    run = rolling(with_signal(limited(busy), 0, best_aspect=Aspect.YELLOW), 10.0)
    state = hold_until(run, COAST, lambda state: state.horn)
    assert (state.workload, state.reaction_s) == pytest.approx((0.85, 0.5 * 1.9))


@pytest.mark.parametrize(
    ("notches", "decision", "handle"),
    [
        (10, Controls(throttle=0.34), 0.3),
        (10, Controls(throttle=0.36), 0.4),
        (10, Controls(throttle=0.2, brake=0.97), -0.8),
        (10, Controls(brake=0.04), 0),
        (4, Controls(throttle=0.6), 0.5),
    ],
)
def test_the_handle_goes_to_the_nearest_notch(notches, decision, handle):
    run = rolling(limited(notches=notches), 10.0)
    hold(run, decision, 3)
    assert handles(run)[-1] == pytest.approx(handle)


@pytest.mark.parametrize("tick_s", [0.1, 0.5])
def test_the_handle_moves_14_notches_a_second(tick_s):
    run = rolling(limited(world={"tick_s": tick_s}, reaction_s=0), 10.0)
    hold(run, POWER, 1)
    hold(run, BRAKE, 1)
    assert handles(run)[-1] == pytest.approx(1 - 1.4)


def test_a_person_has_neither_that_delay_nor_those_notches():
    run = Run(limited())
    run.advance(Controls(throttle=0.93, acknowledge=True, by_person=True))
    assert (run.state.throttle, run.state.acknowledge_pressed) == (0.93, True)


@pytest.mark.parametrize("by_person", [False, True])
def test_an_emergency_application_puts_the_handle_to_full_brake(by_person):
    run = rolling(limited(), 5.0)
    power = POWER._replace(by_person=by_person)
    hold(run, power, 2)
    while not run.state.emergency_applied:
        run.advance(power._replace(emergency=True))
    applied = run.tick
    hold_until(run, power, lambda state: state.speed_mps == 0)
    assert run.tick > applied + 5 and (handles(run)[applied:] == -1).all()


def test_after_a_station_stop_the_handle_has_to_come_all_the_way_from_full_brake():
    run = rolling(limited(line([100, 3000])), 0.0)
    run.state.position_m = 99
    hold(run, POWER, 1)
    hold_until(run, POWER, lambda state: state.dwell_left_s == 0)
    assert run.state.stops_made == 1 and (handles(run)[2:] == -1).all()
    hold(run, POWER, 3)
    assert handles(run)[-6:] == pytest.approx([-1, -0.3, 0.4, 1, 1, 1])


@pytest.mark.parametrize(
    ("stress", "stress_effect", "factor"), [(0.25, 1, 1.05), (0.5, 1, 1), (1, 1, 0.6), (1, 0, 1)]
)
def test_stress_sharpens_attention_up_to_a_point_and_then_dulls_it(stress, stress_effect, factor):
    run = Run(limited(stress_effect=stress_effect))
    run.state.stress = stress
    state = hold(run, Controls(attention=0.5), 0.5)
    assert state.effective_attention == pytest.approx(0.5 * factor, abs=1e-3)


def test_sleep_inertia_wears_off_in_the_first_hours_awake():
    just_woken, later = sleepiness_kss(12.0, 0.0), sleepiness_kss(12.0, 3.0)
    pressure_kss = 0.6 * 11.6 * (1 - np.exp(-0.0353 * 3))
    assert just_woken - later + pressure_kss == pytest.approx(0.6 * 5.72, abs=0.04)


def mean_score(held_up_s=0, **limits):
    experiment, scores = bundled("human").varied(driver={"limits": limits}), []
    for seed in range(30):
        run = Run(make_journey(experiment, seed))
        hold(run, BRAKE, held_up_s)
        REFERENCE.finish(run)
        scores.append(card_of(run).score)
    return statistics.fmean(scores)


WORSE = {
    "look_every_s": 10,
    "misreading": 30,
    "judging_error": 0.25,
    "reaction_s": 1,
    "slowing": 4,
    "notches": 3,
    "notches_per_s": 2,
    "stress_effect": 5,
}


@pytest.mark.parametrize("limit", Limits.model_fields)
def test_each_limit_turned_up_alone_harms_the_reference_driver(limit):
    held_up_s = 110 if limit == "stress_effect" else 0  # on time, it feels no stress
    assert mean_score(held_up_s, **{limit: WORSE[limit]}) < mean_score(held_up_s) - 2
