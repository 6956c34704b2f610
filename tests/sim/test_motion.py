"""The physics against closed-form answers."""

import math

import pytest
from railway_kit import (
    BRAKE,
    COAST,
    POWER,
    bundled,
    empty_line,
    hold,
    hold_until,
    line,
    plain_train,
    rolling,
)

from railsim.driving.run import Run
from railsim.sim.state import Controls
from railsim.units import GRAVITY_MPS2


def has_stopped(state):
    return state.speed_mps == 0


def test_a_constant_force_gives_half_a_t_squared():
    state = hold(Run(empty_line()), POWER, 40)
    assert state.speed_mps == pytest.approx(0.5 * 40)
    assert state.position_m == pytest.approx(0.5 * 0.5 * 40**2)


@pytest.mark.parametrize("tick_s", [0.1, 0.5, 1])
def test_braking_takes_v_squared_over_two_b_at_any_tick(tick_s):
    run = rolling(empty_line(world={"tick_s": tick_s}), 25.0)
    assert hold_until(run, BRAKE, has_stopped).position_m == pytest.approx(25**2 / (2 * 0.75))


def test_throttle_and_brake_are_netted():
    state = hold(Run(empty_line()), Controls(throttle=0.9, brake=0.4), 10)
    assert state.speed_mps == pytest.approx(0.5 * 0.5 * 10)


def test_rotating_parts_add_inertia_but_no_weight():
    slope = line(gradients_permil=[(0, -20)])
    run = rolling(empty_line(slope, plain_train(rotating_mass_factor=1.25)), 1.0)
    assert hold(run, COAST, 30).speed_mps == pytest.approx(1 + 30 * 0.02 * GRAVITY_MPS2 / 1.25)


def test_coasting_over_a_hill_conserves_energy():
    hill = line(gradients_permil=[(0, 0), (200, 15), (1200, 0)])
    state = hold_until(rolling(empty_line(hill), 25.0), COAST, lambda s: s.position_m > 1300)
    assert state.speed_mps == pytest.approx(math.sqrt(25**2 - 2 * GRAVITY_MPS2 * 15), rel=0.01)


def test_linear_drag_decays_speed_exponentially():
    run = rolling(empty_line(train=plain_train(davis_b_n_per_mps=500)), 30.0)
    assert hold(run, COAST, 100).speed_mps == pytest.approx(30 * math.exp(-0.5), rel=1e-3)


def test_power_against_air_drag_follows_a_tanh():
    run = Run(empty_line(train=plain_train(davis_a_n=10_000, davis_c_n_per_mps2=100)))
    balancing_mps, net_mps2 = math.sqrt(40_000 / 100), 0.4
    for seconds in (50, 100, 150):
        expected_mps = balancing_mps * math.tanh(net_mps2 * seconds / balancing_mps)
        assert hold(run, POWER, 50).speed_mps == pytest.approx(expected_mps, rel=3e-3)


def test_tractive_effort_is_interpolated():
    train = plain_train(tractive_effort_kmh_kn=[(0, 100), (100, 20)])
    run = rolling(empty_line(train=train), 45.5 / 3.6)
    assert hold(run, POWER, 0.5).acceleration_mps2 == pytest.approx(1.0 - 0.8 * 0.455)


def test_brakes_build_up_and_lengthen_the_stop():
    run = rolling(empty_line(train=plain_train(build_up_s=2), world={"tick_s": 0.1}), 20.0)
    assert hold(run, BRAKE, 1).brake_level == pytest.approx(0.5)
    lost_m = hold_until(run, BRAKE, has_stopped).position_m - 20**2 / (2 * 0.75)
    assert lost_m == pytest.approx(20 * 2 / 2, rel=0.07)


def test_brakes_come_off_as_slowly_as_they_go_on():
    run = rolling(empty_line(train=plain_train(build_up_s=2)), 20.0)
    hold(run, BRAKE, 2)
    assert hold(run, COAST, 0.5).brake_level == pytest.approx(0.75)


@pytest.mark.parametrize("permil", [-30, 0, 30])
def test_brakes_hold_and_never_push(permil):
    state = hold(Run(empty_line(line(gradients_permil=[(0, permil)]))), BRAKE, 30)
    assert (state.position_m, state.speed_mps) == (0, 0)


def test_the_emergency_brake_is_latched_until_the_train_stands():
    run = rolling(empty_line(), 20.0)
    run.advance(Controls(emergency=True))
    state = hold_until(run, POWER, has_stopped)
    assert state.position_m == pytest.approx(20**2 / (2 * 1.0))
    assert state.emergency_brakes == 1
    assert hold(run, POWER, 4).speed_mps > 0


def test_a_limit_holds_until_the_rear_has_cleared_it_however_short_it_is():
    run = rolling(empty_line(line(limits_kmh=[(0, 108), (500, 36), (503, 108)])), 8.0)
    hold(run, COAST, 100)
    restricted_m = run.trace["position_m"][run.trace["limit_mps"] == 10]
    assert (restricted_m.min(), restricted_m.max()) == (500, 600)  # in steps of 4 m, to 603


def test_overspeed_counts_only_beyond_the_tolerance():
    assert hold(rolling(empty_line(), 30.5), COAST, 10).overspeed_s == 0
    assert hold(rolling(empty_line(), 30.6), COAST, 10).overspeed_s == 10
    state = hold(rolling(empty_line(), 32.0), COAST, 10)
    assert (state.overspeed_s, state.overspeed_m) == (10, pytest.approx(20))


def test_the_default_train_has_its_stated_rates_and_rain_costs_a_little():
    def rate_mps2(controls, speed_mps, weather="clear"):
        run = rolling(empty_line(train=bundled().train, weather=weather), speed_mps)
        return hold(run, controls, 2).acceleration_mps2

    assert rate_mps2(POWER, 0.0) == pytest.approx(0.8, abs=0.02)
    assert rate_mps2(BRAKE, 5.0) == pytest.approx(-0.9, abs=0.02)
    assert rate_mps2(Controls(emergency=True), 5.0) == pytest.approx(-1.2, abs=0.02)
    assert rate_mps2(BRAKE, 5.0, "rain") == pytest.approx(-0.8, abs=0.02)
