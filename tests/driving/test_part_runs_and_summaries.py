"""Known values of the score on part of a route, and of what a summary makes of several runs."""

import pytest
from railway_kit import BRAKE, COAST, POWER, card_of, empty_line, hold, line, rolling

from railsim.driving.score import is_clean, progress, score_items
from railsim.driving.scorecard import summarise
from railsim.sim.compiler.records import new_record
from railsim.sim.scenario import Rules, Setup
from railsim.sim.state import Outcome, State

SETUP = new_record(
    Setup,
    score_version=Rules.WITH_ECONOMY.value,
    length_m=6000,
    station_count=2,
    timetable_s=600,
    flat_out_jpkg=1000,
)


def ended(outcome, **fields):
    return new_record(State, outcome=outcome.value, time_s=300, **fields)


def test_arriving_a_little_short_of_the_board_is_full_progress():
    assert progress(ended(Outcome.ARRIVED, position_m=5994), SETUP) == 1
    assert progress(ended(Outcome.STALLED, position_m=5994), SETUP) == 0.999


def test_half_a_route_is_allowed_half_the_energy_and_half_the_changes_of_force():
    half = {"position_m": 3000, "stops_made": 1, "energy_jpkg": 600, "force_changes_mps2": 25}
    items = score_items(ended(Outcome.STALLED, **half), SETUP)
    assert items["economy"] == pytest.approx(30 * (300 / 600) ** 2 / 2)
    assert items["smoothness"] == pytest.approx(10 / 2 / 2)


def test_a_missed_stop_alone_makes_a_run_unclean():
    assert is_clean(ended(Outcome.ARRIVED, stops_made=2), SETUP)
    assert not is_clean(ended(Outcome.ARRIVED, stops_made=1), SETUP)


def test_every_stop_made_is_not_clean_after_a_red_or_without_arriving():
    assert not is_clean(ended(Outcome.ARRIVED, stops_made=2, signals_passed_at_danger=1), SETUP)
    assert not is_clean(ended(Outcome.CRASHED, stops_made=2), SETUP)


def test_a_scorecard_gives_the_size_of_the_error_of_a_stop_that_fell_short():
    run = rolling(empty_line(line([200, 4000])), 0.0)
    run.state.position_m = 196
    hold(run, BRAKE, 0.5)
    assert card_of(run).stop_errors_m == (4,)


def test_mean_attention_is_the_mean_over_the_ticks_driven():
    run = rolling(empty_line(), 10.0)
    hold(run, COAST._replace(attention=0.2), 3)
    hold(run, COAST._replace(attention=0.6), 1)
    assert card_of(run).mean_attention == pytest.approx(0.3)


def test_the_idle_rate_is_the_share_of_ticks_spent_coasting():
    run = rolling(empty_line(), 10.0)
    for controls, seconds in ((POWER, 2), (COAST, 1), (BRAKE, 1)):
        hold(run, controls, seconds)
    assert card_of(run).idle_rate == 0.25


def test_a_summary_takes_the_median_stop_and_counts_each_kind_of_unsafe_run(short_run):
    changes = [
        {"stop_errors_m": (1.0, 2.0)},
        {"stop_errors_m": (9.0,), "crashes": 1},
        {"stop_errors_m": (), "aws_missed": 1},
    ]
    summary = summarise([card_of(short_run).model_copy(update=each) for each in changes])
    assert (summary.median_stop_error_m, summary.stops_share, summary.unsafe_runs) == (2, 0.5, 2)


@pytest.mark.parametrize(
    ("field", "mean"),
    [
        ("overspeed_s", "mean_overspeed_s"),
        ("running_time_s", "mean_running_time_s"),
        ("lateness_s", "mean_lateness_s"),
        ("mean_attention", "mean_attention"),
    ],
)
def test_a_summary_takes_the_mean_of_each_other_figure(short_run, field, mean):
    cards = [card_of(short_run).model_copy(update={field: value}) for value in (0.1, 0.2, 0.9)]
    assert getattr(summarise(cards), mean) == pytest.approx(0.4)
