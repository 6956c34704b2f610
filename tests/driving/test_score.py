import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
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
    rolling,
)

from railsim.driving.run import Run
from railsim.driving.score import score_items
from railsim.driving.scorecard import summarise
from railsim.scenarios.builder import make_journey
from railsim.sim.compiler.records import new_record
from railsim.sim.scenario import Rules, Setup
from railsim.sim.state import Controls, Outcome, State

PERFECT = {
    "outcome": Outcome.ARRIVED.value,
    "position_m": 6000,
    "time_s": 600,
    "stops_made": 2,
    "stops_excellent": 2,
    "timekeeping_credit": 2,
    "punctuality_credit": 2,
    "energy_jpkg": 600,
}


def items_with(rules=Rules.WITH_ECONOMY, **changes):
    """Two stops in 6 km and ten minutes, which flat out would take 1,000 J/kg."""
    figures = {"length_m": 6000, "station_count": 2, "timetable_s": 600, "flat_out_jpkg": 1000}
    setup = new_record(Setup, score_version=rules.value, **figures)
    items = score_items(new_record(State, **PERFECT | changes), setup)
    return {name: float(points) for name, points in items.items() if abs(points) > 1e-9}


def score_with(rules=Rules.WITH_ECONOMY, **changes):
    return sum(items_with(rules, **changes).values())


def test_a_perfect_run_earns_each_item_in_full():
    full = {"progress": 10, "stops": 20, "punctuality": 30, "economy": 30, "smoothness": 10}
    assert items_with() == pytest.approx(full)


@pytest.mark.parametrize(
    ("change", "item", "points"),
    [
        ({"position_m": 1500, "outcome": Outcome.STALLED.value}, "progress", 2.5),
        ({"stop_error_sum_m": 2}, "stops", 18.8),
        ({"stops_made": 1}, "stops", 10),
        ({"timekeeping_credit": 1.5}, "punctuality", 22.5),
        ({"energy_jpkg": 1000}, "economy", 10.8),
        ({"energy_jpkg": 100}, "economy", 30),
        ({"stops_made": 1}, "economy", 15),
        ({"time_s": 660, "lateness_s": 60}, "economy", 30 / 1.1**8),
        ({"time_s": 540, "lateness_s": -60, "energy_jpkg": 1200}, "economy", 7.5),
        ({"force_changes_mps2": 50}, "smoothness", 5),
        ({"force_changes_mps2": 150}, "smoothness", 1),
    ],
)
def test_what_each_item_earns(change, item, points):
    assert items_with(**change)[item] == pytest.approx(points)


@pytest.mark.parametrize(
    ("fault", "item", "fault_points"),
    [
        ({"overspeed_m2ps": 100 * (5 / 3.6) ** 2, "worst_overspeed_mps": 5 / 3.6}, "overspeed", 5),
        (
            {"overspeed_m2ps": 10 * (20 / 3.6) ** 2, "worst_overspeed_mps": 20 / 3.6},
            "overspeed",
            28,
        ),
        ({"aws_missed": 1}, "missed_aws", 20),
        ({"false_presses": 5}, "false_presses", 2),
        ({"emergency_brakes": 1}, "emergency_brakes", 6),
        ({"tpws_trips": 1}, "interventions", 20),
        ({"vigilance_trips": 1}, "interventions", 20),
        ({"signals_passed_at_danger": 1}, "signals_passed_at_danger", 160),
        ({"outcome": Outcome.CRASHED.value}, "crashes", 200),
    ],
)
def test_each_fault_point_takes_a_hundredth_of_what_is_left(fault, item, fault_points):
    assert items_with(**fault)[item] == pytest.approx(100 * math.expm1(-fault_points / 100))


def test_faults_share_what_they_take_together():
    items = items_with(aws_missed=3, tpws_trips=2)
    assert sum(items.values()) == pytest.approx(100 / math.e)
    assert items["missed_aws"] / items["interventions"] == pytest.approx(1.5)


def test_two_bad_drivers_can_be_ranked():
    assert 0 < score_with(signals_passed_at_danger=4) < score_with(signals_passed_at_danger=3) < 1


def test_a_perfect_run_past_a_red_loses_to_a_safe_one_that_is_bad_at_everything_else():
    bad = {"stop_error_sum_m": 12, "timekeeping_credit": 0, "energy_jpkg": 5000}
    assert score_with(**bad, force_changes_mps2=999) > score_with(signals_passed_at_danger=1)


@pytest.mark.parametrize(
    ("fault", "cost"),
    [
        ({}, 0),
        ({"overspeed_s": 10, "overspeed_m": 100}, 4),
        ({"aws_missed": 1}, 10),
        ({"false_presses": 4}, 1),
        ({"emergency_brakes": 1}, 5),
        ({"tpws_trips": 1, "vigilance_trips": 1}, 20),
        ({"signals_passed_at_danger": 1}, 60),
        ({"outcome": Outcome.CRASHED.value, "position_m": 3000}, 70),
        ({"stops_excellent": 1, "stops_acceptable": 1}, 3),
        ({"stops_excellent": 1}, 8),
        ({"punctuality_credit": 1}, 20),
    ],
)
def test_a_journey_from_the_first_release_keeps_its_rules(fault, cost):
    assert score_with(Rules.FIRST_RELEASE, **fault) == pytest.approx(100 - cost)


@pytest.mark.parametrize(
    ("change", "changed"),
    [
        ({}, {}),
        ({"stops_excellent": 0, "stops_acceptable": 2}, {"stops": 2}),
        ({"stops_excellent": 0, "stops_made": 0}, {"stops": -3}),
        ({"penalty_points": 7}, {"penalties": -7}),
        (
            {"outcome": Outcome.CRASHED.value, "position_m": 3000},
            {"progress": 40, "service_failure": -50},
        ),
    ],
)
def test_rail_002_keeps_its_papers_terms(change, changed):
    full = {"progress": 80, "punctuality": 15, "stops": 5}
    assert items_with(Rules.RAIL_002, **change) == pytest.approx(full | changed)


@pytest.mark.parametrize(("over_kmh", "is_clean"), [(9.5, True), (10.5, False)])
def test_a_run_more_than_10_kmh_over_a_limit_is_not_clean(over_kmh, is_clean):
    run = rolling(empty_line(), 30 + over_kmh / 3.6)
    state = hold(run, COAST, 2)
    assert state.overspeed_m2ps == pytest.approx(2 * (over_kmh / 3.6) ** 2)
    REFERENCE.finish(run)
    assert card_of(run).clean == is_clean


def test_the_step_adds_up_the_energy_and_the_changes_of_force():
    run = rolling(empty_line(), 10.0)
    for controls in (POWER, COAST, BRAKE):
        state = hold(run, controls, 4)
    assert state.energy_jpkg == pytest.approx((12**2 - 10**2) / 2)
    assert state.force_changes_mps2 == pytest.approx(0.5 + 0.5 + 0.75)


def test_economy_is_judged_against_the_work_of_the_fastest_run():
    climb = empty_line(line(gradients_permil=[(0, 5)]))
    braked_m = 30**2 / 2 / (0.75 + 0.049)
    expected_jpkg = 30**2 / 2 + 0.049 * (10_000 - braked_m)
    assert climb.scenario.setup.flat_out_jpkg == pytest.approx(expected_jpkg, rel=0.01)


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
    good = card_of(short_run).model_copy(update={"score": 100.0})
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
    driving=ANY_DRIVING,
    seed=st.integers(0, 99),
    name=st.sampled_from(["railsim", "night-shift", "night-shift-human"]),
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
