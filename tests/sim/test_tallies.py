"""Known values of the tallies that only the score and fitness read."""

import pytest
from railway_kit import (
    BRAKE,
    COAST,
    POWER,
    empty_line,
    hold,
    hold_until,
    line,
    rolling,
    with_signal,
)

from railsim.sim.scenario import Rules
from railsim.sim.state import Controls


def nearing_a_station(speed_mps, short_m):
    run = rolling(empty_line(line([1000, 4000])), speed_mps)
    state = run.state
    state.position_m = 1000 - short_m
    passed = run.journey.signals["position_m"].searchsorted(state.position_m)
    state.signal_index = state.magnet_index = passed
    return run


@pytest.mark.parametrize("short_m", [4, -4])
def test_a_stop_short_of_the_board_is_as_far_out_as_one_beyond_it(short_m):
    state = hold(nearing_a_station(0.0, short_m), BRAKE, 0.5)
    assert (state.stops_made, state.stop_error_sum_m, state.last_stop_error_m) == (1, 4, -short_m)


def test_a_stop_relieves_the_strain_of_paying_attention():
    run = rolling(empty_line(line([1000, 4000]), driver={"attention_costs": True}), 0.0)
    run.state.position_m, run.state.strain = 1000, 0.8
    assert hold(run, BRAKE, 0.5).strain == pytest.approx(0.5 / 400)


@pytest.mark.parametrize(("speed_mps", "credit"), [(6.0, 0.5), (18.0, 0.25)])
def test_the_credit_for_overrunning_a_station_falls_with_speed(speed_mps, credit):
    run = nearing_a_station(speed_mps, 20)
    assert hold_until(run, COAST, lambda state: state.station_index).near_stop_credit == credit


def test_the_closest_stop_allows_five_metres_beyond_the_board():
    state = hold(nearing_a_station(10.0, 100), COAST, 0.5)
    assert state.closest_stop == pytest.approx(10**2 / 2 / (0.75 * (95 + 5)))


def test_the_speed_at_which_a_red_is_passed_is_kept():
    run = rolling(with_signal(empty_line(), 0, hold_s=10), 20.0)
    state = hold_until(run, COAST, lambda state: state.signals_passed_at_danger)
    assert state.speed_past_reds_mps == 20


def test_rail_002_charges_five_points_for_an_emergency_brake():
    journey = empty_line()
    journey.scenario.setup.score_version = Rules.RAIL_002.value
    assert hold(rolling(journey, 10.0), Controls(emergency=True), 1).penalty_points == 5


def test_the_handles_travel_counts_both_ways():
    run = rolling(empty_line(), 10.0)
    for controls in (POWER, BRAKE, COAST):
        state = hold(run, controls, 1)
    assert state.handle_travel == 1 + 2 + 1
