"""Night shifts, degraded working, TPWS and the vigilance device."""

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
    reference_except,
    rolling,
    with_signal,
)

from railsim.scenarios.builder import make_journey
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls

NIGHT = {"clock_h": [4, 4], "awake_h": [20, 20]}
NOON = {"clock_h": [12, 12], "awake_h": [4, 4]}


def cruise(world, controls, **driver):
    run = rolling(empty_line(world=world, driver=driver), 10.0)
    hold(run, controls, 600)
    return run


def test_the_night_tires_a_driver_faster():
    at_noon, at_night = (
        cruise(world, Controls(attention=0.5), circadian_fatigue=True).state.fatigue
        for world in (NOON, NIGHT)
    )
    assert at_night > 1.5 * at_noon


@pytest.mark.parametrize(
    ("world", "controls", "nods_off"),
    [
        (NIGHT, Controls(attention=0.2), True),
        (NIGHT, Controls(attention=0.75), False),
        (NOON, Controls(attention=0.2), False),
        (NIGHT, Controls(attention=0.2, by_person=True), False),
    ],
)
def test_only_a_slack_modelled_driver_nods_off_and_only_at_night(world, controls, nods_off):
    assert bool(cruise(world, controls, microsleeps=True).state.microsleeps) == nods_off


def test_a_sleeping_driver_sees_nothing_and_moves_nothing():
    run = rolling(empty_line(world=NIGHT, driver={"microsleeps": True}), 10.0)
    state = hold_until(run, Controls(attention=0.1), lambda state: state.microsleeps)
    nap_s = state.asleep_until_s - state.time_s
    assert 1 <= nap_s <= 5
    assert state.effective_attention == 0
    assert hold(run, BRAKE, 1).brake == 0
    assert hold(run, BRAKE, nap_s).brake == 1


def test_a_dark_signal_is_a_red_that_is_then_passed_at_caution():
    journey = empty_line(faults={"dark_signal_chance": 0.3}, seed=1)
    dark = np.flatnonzero(journey.signals["is_dark"])
    assert len(dark) > 0
    run = REFERENCE.drive(journey)
    for index in dark:
        there = run.trace[run.trace["signal_index"] == index]
        assert (there[0].aspect, there[-1].aspect) == (Aspect.RED, Aspect.YELLOW)
        assert np.sum(there["speed_mps"] == 0) * 0.5 >= 25
    assert card_of(run).clean
    assert run.state.reds_approached == 0
    hold_until(rolling(journey, 15.0), COAST, lambda state: state.signals_passed_at_danger)


def test_a_failed_magnet_gives_no_warning_of_a_red():
    journey = with_signal(empty_line(faults={"failed_magnet_chance": 1}), 2, hold_s=10.0)
    state = hold_until(rolling(journey, 20.0), COAST, lambda s: s.signals_passed_at_danger)
    assert (state.horns, state.bells) == (0, 0)


def test_leaf_fall_weakens_power_and_brakes_and_spreads_the_signals():
    train = bundled().train
    dry, leafy = (empty_line(train=train, faults={"low_adhesion_chance": c}) for c in (0, 1))
    assert leafy.low_adhesion
    assert hold(rolling(leafy, 5.0), BRAKE, 2).acceleration_mps2 == pytest.approx(-0.55, abs=0.02)
    assert hold(rolling(leafy, 0.0), POWER, 2).acceleration_mps2 == pytest.approx(0.55, abs=0.02)
    assert len(leafy.signals) < len(dry.signals)


@pytest.mark.parametrize(
    ("is_fitted", "aspect", "speed_mps", "trips"),
    [(True, 0, 19.0, 1), (True, 0, 16.0, 0), (True, 1, 25.0, 0), (False, 0, 19.0, 0)],
)
def test_tpws_trips_a_train_too_fast_to_stop_at_a_red(is_fitted, aspect, speed_mps, trips):
    journey = with_signal(empty_line(signalling={"tpws": is_fitted}), 1, best_aspect=aspect)
    at_m = journey.signals[1].position_m - 150
    state = hold_until(rolling(journey, speed_mps), COAST, lambda s: s.position_m > at_m)
    assert (state.tpws_trips, state.emergency_applied) == (trips, bool(trips))


def test_tpws_saves_the_red_but_counts_against_the_driver():
    run = rolling(with_signal(empty_line(signalling={"tpws": True}), 1, hold_s=10.0), 19.0)
    hold_until(run, COAST, lambda state: state.speed_mps == 0)
    REFERENCE.finish(run)
    card = card_of(run)
    assert (card.signals_passed_at_danger, card.tpws_trips) == (0, 1)
    assert card.score <= 85


@pytest.fixture
def idling():
    run = rolling(empty_line(signalling={"vigilance_device": True}), 10.0)
    assert not hold(run, COAST, 59.5).vigilance_alarm
    assert hold(run, COAST, 0.5).vigilance_alarm
    return run


@pytest.mark.parametrize("answer", [Controls(acknowledge=True), Controls(throttle=0.2)])
def test_the_vigilance_alarm_is_answered_by_the_button_or_the_handle(idling, answer):
    hold(idling, COAST, 6.5)
    state = hold(idling, answer, 10)
    assert (state.vigilance_alarm, state.vigilance_trips, state.false_presses) == (False, 0, 0)


def test_seven_seconds_without_an_answer_stop_the_train(idling):
    assert not hold(idling, COAST, 7).emergency_applied
    assert hold(idling, COAST, 0.5).emergency_applied
    assert card_of(idling).vigilance_trips == 1


def test_the_vigilance_device_rests_while_the_train_stands():
    run = rolling(empty_line(signalling={"vigilance_device": True}), 0.0)
    assert not hold(run, BRAKE, 100).vigilance_alarm


def test_a_driver_who_answers_only_the_aws_is_caught_on_a_long_clear_run():
    journey = empty_line(line((20_000,)), signalling={"vigilance_device": True})
    assert REFERENCE.drive(journey).state.vigilance_trips == 0
    assert reference_except(acknowledge=lambda s: s.horn).drive(journey).state.vigilance_trips > 0


def test_the_reference_driver_is_clean_on_500_night_shifts_that_use_every_hardship():
    journeys = [make_journey(bundled("night-shift"), seed) for seed in range(500)]
    cards = [card_of(REFERENCE.drive(journey)) for journey in journeys]
    assert all(card.clean for card in cards)
    assert not any(card.tpws_trips + card.vigilance_trips for card in cards)
    assert any(card.microsleeps for card in cards)
    assert any(journey.low_adhesion for journey in journeys)
    assert all(journey.junctions for journey in journeys)
    for fault in ("is_dark", "magnet_failed"):
        assert any(journey.signals[fault].any() for journey in journeys)
