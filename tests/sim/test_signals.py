from dataclasses import replace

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
    reference_until,
    rolling,
    with_signal,
)

from railsim.driving.run import Run
from railsim.sim.compiler.records import new_table
from railsim.sim.scenario import Aspect, Waypoint
from railsim.sim.state import Outcome
from railsim.storage.catalogue import open_journey

R, Y, YY, G = Aspect


@pytest.fixture
def red_at_4():
    return with_signal(empty_line(), 4, hold_s=10.0)


def test_a_red_is_announced_by_two_yellows_and_then_one(red_at_4):
    assert red_at_4.aspects(Run(red_at_4).state)[:6].tolist() == [G, G, YY, Y, R, G]


def test_the_signals_behind_a_train_protect_it():
    run = reference_until(empty_line(), lambda trace: trace["signal_index"] == 5)
    assert run.journey.aspects(run.state)[:6].tolist() == [G, G, YY, Y, R, G]


def test_a_held_red_clears_only_after_the_train_has_stood_at_it(red_at_4):
    trace = REFERENCE.drive(red_at_4).trace
    there = trace[trace["signal_index"] == 4]
    stood, cleared = there[there["speed_mps"] == 0][0], there[there["aspect"] != R][0]
    assert 0 < red_at_4.signals[4].position_m - stood.position_m < 100
    assert cleared.time_s - stood.time_s == 10
    assert trace[-1].reds_approached == 1


def test_standing_far_from_a_held_red_does_not_clear_it(red_at_4):
    run = reference_until(red_at_4, lambda trace: trace["signal_index"] == 4)
    state = hold(run, BRAKE, 100)
    assert red_at_4.signals[4].position_m - state.position_m > 100
    assert (state.speed_mps, state.aspect) == (0, R)


def test_passing_a_red_trips_the_train_and_the_run_goes_on(red_at_4):
    run = rolling(red_at_4, 20.0)
    assert hold_until(run, COAST, lambda s: s.signals_passed_at_danger).emergency_applied
    stood_m = hold_until(run, POWER, lambda s: s.speed_mps == 0).position_m
    assert hold(run, POWER, 9).position_m == stood_m
    REFERENCE.finish(run)
    card = card_of(run)
    assert (card.finished, card.signals_passed_at_danger, card.clean) == (True, 1, False)


def test_running_into_the_train_ahead_is_a_crash():
    journey = empty_line()
    rear_m = journey.signals[2].position_m + 50
    standing = new_table(Waypoint, 2, time_s=[-1, 1e12], rear_m=rear_m)
    journey = replace(journey, scenario=journey.scenario._replace(train_ahead=standing))
    journey = with_signal(journey, 2, occupied_at_s=-1, clear_at_s=900)
    run = rolling(journey, 25.0)
    state = hold_until(run, COAST, lambda s: s.outcome)
    assert state.outcome == Outcome.CRASHED
    assert state.position_m == pytest.approx(rear_m, abs=12.5)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"signalling": {"trains_ahead": ["reference"]}},
        {"faults": {"dark_signal_chance": 0.2}},
        {"train": "express", "line": line((1000, 2100, 9000), [(0, 160)])},
    ],
)
def test_an_aspect_never_drops_without_its_warning_sequence(changes):
    experiment = bundled().varied(**changes)
    for seed in range(25):
        trace = REFERENCE.drive(open_journey(experiment, seed)).trace
        drops, is_next_signal = -np.diff(trace["aspect"]), np.diff(trace["signal_index"]) > 0
        assert drops[~is_next_signal].max() <= 0
        is_red = trace["aspect"][1:] == R
        assert (trace["aspect"][:-1][is_next_signal & is_red] == Y).all()
        if "faults" not in changes:  # a dark signal stays a caution after it is passed
            assert drops[is_next_signal].max() <= 1


def test_the_train_ahead_causes_cautions_of_its_own():
    experiment = bundled().varied(signalling={"held_reds_per_50_km": 0})
    finals = [REFERENCE.drive(open_journey(experiment, seed)).state for seed in range(5)]
    assert sum(final.horns for final in finals) > 0
    assert not any(final.reds_approached for final in finals)
