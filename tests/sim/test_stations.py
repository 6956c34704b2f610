import pytest
from railway_kit import (
    BRAKE,
    COAST,
    POWER,
    REFERENCE,
    card_of,
    empty_line,
    hold,
    hold_until,
    line,
    rolling,
)

from railsim.driving.run import Run
from railsim.sim.state import Outcome


def stop_beyond_board(error_m, stops_m=(300, 2000)):
    """Brake from the origin at the speed that stops the train there."""
    run = rolling(empty_line(line(stops_m)), (2 * 0.75 * (stops_m[0] + error_m)) ** 0.5)
    hold_until(run, BRAKE, lambda state: state.speed_mps == 0)
    return run


@pytest.mark.parametrize(
    ("error_m", "made", "excellent", "acceptable"),
    [
        (1.9, 1, 1, 0),
        (-2.1, 1, 0, 1),
        (4.9, 1, 0, 1),
        (5.1, 1, 0, 0),
        (-9.9, 1, 0, 0),
        (10.1, 0, 0, 0),
    ],
)
def test_stop_bands(error_m, made, excellent, acceptable):
    state = stop_beyond_board(error_m).state
    assert (state.stops_made, state.stops_excellent) == (made, excellent)
    assert (state.stops_acceptable, state.station_index) == (acceptable, 1)
    assert state.last_stop_error_m == pytest.approx(error_m, abs=0.1)


def test_a_train_that_stops_short_may_draw_up():
    run = stop_beyond_board(-30)
    assert run.state.station_index == 0
    REFERENCE.finish(run)
    assert card_of(run).stops_made == 2


def test_the_train_cannot_move_during_its_dwell():
    run = stop_beyond_board(0)
    assert hold(run, POWER, 30).position_m == pytest.approx(300)
    assert hold(run, POWER, 1).speed_mps > 0


def test_running_through_a_station_misses_it():
    state = hold(rolling(empty_line(line((300, 2000))), 20.0), COAST, 20)
    assert (state.station_index, state.stops_made, state.outcome) == (1, 0, Outcome.RUNNING)


@pytest.mark.parametrize(
    ("error_m", "outcome", "made"),
    [(0, Outcome.ARRIVED, 1), (15, Outcome.ARRIVED, 0), (40, Outcome.CRASHED, 0)],
)
def test_the_terminus_ends_the_run_and_has_a_buffer_stop(error_m, outcome, made):
    run = rolling(empty_line(line((600,), [(0, 120)])), (1.5 * (600 + error_m)) ** 0.5)
    state = hold_until(run, BRAKE, lambda state: state.outcome)
    assert (state.outcome, state.stops_made) == (outcome, made)
    assert state.position_m <= 620


def test_the_timetable_is_the_minimum_with_a_margin_and_the_dwells():
    leg_s = 5000 / 30 + 30 / (2 * 0.5) + 30 / (2 * 0.75)
    due_s = empty_line(line((5000, 10_000))).stations["due_s"]
    assert due_s == pytest.approx([1.07 * leg_s, 2 * 1.07 * leg_s + 30], rel=2e-3)


def test_lateness_grows_by_the_second_and_costs_punctuality():
    run = Run(empty_line())
    assert hold(run, BRAKE, 110).lateness_s == pytest.approx(110)
    REFERENCE.finish(run)
    delay = (run.state.time_s - run.journey.stations[0].due_s) / 120
    assert 0.5 < delay < 1
    assert card_of(run).items["punctuality"] == pytest.approx(30 / (1 + 0.4 * delay + delay**2))


def test_two_idle_minutes_end_the_run():
    run = Run(empty_line())
    assert hold(run, BRAKE, 119).outcome == Outcome.RUNNING
    assert hold(run, BRAKE, 1).outcome == Outcome.STALLED
