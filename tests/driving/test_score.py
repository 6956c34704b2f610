import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from railway_kit import POWER, REFERENCE, bundled, card_of, empty_line, hold_until, rolling

from railsim.driving.run import Run
from railsim.driving.score import score
from railsim.driving.scorecard import summarise
from railsim.scenarios.builder import make_journey
from railsim.sim.state import Controls, Outcome


def score_with(run, **changes):
    final = run.trace[-1:].copy()
    for name, value in changes.items():
        final[name] = value
    return score(final, run.journey.scenario.setup)[0]


def test_a_perfect_run_earns_each_item_in_full(short_run):
    card = card_of(short_run)
    earned = {name: points for name, points in card.items.items() if points}
    assert (earned, card.score) == ({"progress": 20, "stops": 40, "punctuality": 40}, 100)


@pytest.mark.parametrize(
    ("fault", "cost"),
    [
        ({"overspeed_s": 10, "overspeed_m": 100}, 4),
        ({"aws_missed": 1}, 10),
        ({"false_presses": 4}, 1),
        ({"emergency_brakes": 1}, 5),
        ({"tpws_trips": 1}, 10),
        ({"vigilance_trips": 1}, 10),
        ({"signals_passed_at_danger": 1}, 60),
        ({"signals_passed_at_danger": 5}, 100),
        ({"stops_excellent": 1, "stops_acceptable": 1}, 3),
        ({"stops_excellent": 1}, 8),
    ],
)
def test_what_each_fault_costs(short_run, fault, cost):
    assert score_with(short_run, **fault) == pytest.approx(100 - cost)


def test_passing_a_red_never_outscores_a_safe_run_with_poor_stops_two_minutes_late(short_run):
    sloppy = score_with(short_run, stops_excellent=0, punctuality_credit=2 * 180 / 270)
    assert sloppy > score_with(short_run, signals_passed_at_danger=1)


def test_rail_002_fails_the_service_after_fifty_penalty_points():
    run = Run(
        make_journey(bundled("rail-002").varied(route={"limits_kmh": [40], "length_km": 5}), 0)
    )
    state = hold_until(run, POWER, lambda state: state.outcome)
    assert state.outcome == Outcome.SERVICE_FAILED
    assert (card_of(run).items["service_failure"], card_of(run).score) == (-50, 0)


def test_energy_is_the_work_done_at_the_wheel():
    run = rolling(empty_line(), 0.0)
    state = hold_until(run, POWER, lambda state: state.speed_mps >= 20)
    assert card_of(run).energy_kwh == pytest.approx(0.5 * 100_000 * state.speed_mps**2 / 3.6e6)


def test_a_summary_counts_the_unsafe_runs(short_run):
    good = card_of(short_run)
    bad = good.model_copy(update={"score": 20.0, "clean": False, "signals_passed_at_danger": 2})
    summary = summarise([good, good, good, bad])
    assert (summary.mean_score, summary.clean_share) == (80, 0.75)
    assert (summary.unsafe_runs, summary.signals_passed_at_danger) == (1, 2)


LEVEL = st.floats(-1, 2) | st.just(float("nan"))
CONTROLS = st.builds(
    Controls,
    LEVEL,
    st.just(0.0) | LEVEL,
    st.just(False) | st.booleans(),
    st.booleans(),
    LEVEL,
    st.booleans(),
)
ANY_DRIVING = st.lists(st.tuples(CONTROLS, st.integers(1, 120)), min_size=1, max_size=12)


@given(
    driving=ANY_DRIVING, seed=st.integers(0, 99), name=st.sampled_from(["railsim", "night-shift"])
)
def test_any_driving_keeps_the_state_sound_and_the_score_in_range(driving, seed, name):
    run = Run(make_journey(bundled(name).varied(route={"length_km": 3, "stations": 2}), seed))
    for controls, ticks in driving:
        for _ in range(ticks):
            run.advance(controls)
    REFERENCE.finish(run)
    trace = run.trace
    assert run.is_over
    assert all(np.isfinite(trace[name]).all() for name in trace.dtype.names)
    assert (np.diff(trace["position_m"]) >= 0).all()
    for level in ("throttle", "brake", "effective_attention", "fatigue", "stress", "workload"):
        assert 0 <= trace[level].min() <= trace[level].max() <= 1
    assert 0 <= card_of(run).score <= 100
