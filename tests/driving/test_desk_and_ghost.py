import numpy as np
import pytest

from railsim.driving.ghost import Ghost
from railsim.driving.incidents import incidents_of
from railsim.driving.manual import Button
from railsim.sim.state import Controls


def test_a_tap_between_ticks_is_taken_once():
    button = Button()
    button.press()
    button.release()
    assert [button.take(), button.take()] == [True, False]


def test_a_tick_sees_the_release_between_two_quick_presses():
    button = Button()
    button.press()
    button.take()
    button.release()
    button.press()
    assert [button.take(), button.take(), button.take()] == [False, True, True]


@pytest.mark.parametrize("late_s", [-7.0, 0.0, 12.0])
def test_the_gap_is_how_much_later_the_same_place_is_passed(short_run, late_s):
    state = short_run.trace[short_run.trace["speed_mps"].argmax()]
    lead_s = Ghost("", short_run).lead_s(state.time_s + late_s, state.position_m, state.speed_mps)
    assert lead_s == pytest.approx(late_s)


def test_a_slow_start_shows_in_the_gap(short_run):
    ghost, state = Ghost("", short_run), short_run.trace[10]
    assert ghost.lead_s(0.0, 0.0, 0.0) == 0
    assert ghost.lead_s(state.time_s + 2, state.position_m, state.speed_mps) == pytest.approx(2)


def test_trains_standing_at_one_platform_are_level(short_run):
    state = short_run.trace[np.flatnonzero(short_run.trace["dwell_left_s"])[20]]
    for error_m in (-8, 8):
        assert Ghost("", short_run).lead_s(state.time_s, state.position_m + error_m, 0.0) == 0


def test_there_is_no_gap_beyond_where_the_ghost_ended(short_run):
    assert Ghost("", short_run.branch(50)).lead_s(100.0, 2000.0, 20.0) is None


def test_incidents_match_the_tallies(short_run):
    assert incidents_of(short_run.journey, short_run.trace) == []
    run = short_run.branch(0)
    while not run.is_over:
        run.advance(Controls(throttle=1.0))
    kinds = [incident.kind for incident in incidents_of(run.journey, run.trace)]
    assert kinds.count("aws_missed") == run.state.aws_missed > 0
    assert kinds.count("red_passed") == run.state.signals_passed_at_danger > 0
