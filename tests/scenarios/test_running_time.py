import json

import pytest
from railway_kit import bundled, card_of, freight_train, line, line_data, plain_train

from benchmarks.flat_out import drive_flat_out
from railsim.scenarios.running_time import shortest_running_time
from railsim.units import GRAVITY_MPS2

LEVEL_10_KM_S = 10_000 / 30 + 30 / (2 * 0.5) + 30 / (2 * 0.75)


def shortest_s(route, train=None):
    return shortest_running_time(route.to_route(), train or plain_train()).running_time_s


def test_power_cruise_and_brake():
    assert shortest_s(line()) == pytest.approx(LEVEL_10_KM_S, rel=1e-4)


def test_a_leg_too_short_to_reach_the_limit():
    peak_mps = (2 * 900 / (1 / 0.5 + 1 / 0.75)) ** 0.5
    (leg,) = shortest_running_time(line((900,)).to_route(), plain_train()).legs
    assert leg == pytest.approx((0, 900, peak_mps / 0.5 + peak_mps / 0.75, peak_mps), rel=1e-3)


def test_a_climb_slows_the_start_but_braking_stays_constant():
    net_mps2 = 0.5 - 0.02 * GRAVITY_MPS2
    expected_s = 10_000 / 30 + 30 / (2 * net_mps2) + 30 / (2 * 0.75)
    assert shortest_s(line(gradients_permil=[(0, 20)])) == pytest.approx(expected_s, rel=1e-4)


def test_a_restriction_lasts_for_the_trains_length_too():
    slowing_s = (30 - 10) ** 2 / (2 * 30) * (1 / 0.75 + 1 / 0.5)
    crawling_s = (5 + 100) * (1 / 10 - 1 / 30)
    route = line(limits_kmh=[(0, 108), (5000, 36), (5005, 108)])
    assert shortest_s(route) == pytest.approx(LEVEL_10_KM_S + slowing_s + crawling_s, rel=1e-4)


def test_the_trains_own_top_speed_applies():
    fast_line = line(limits_kmh=[(0, 200)])
    assert shortest_s(fast_line, plain_train(max_speed_kmh=108)) == pytest.approx(
        shortest_s(line())
    )


@pytest.mark.parametrize("train", ["commuter", "express", "railcar", freight_train()])
def test_the_simulation_driven_flat_out_is_within_four_per_cent(train):
    route = line(
        limits_kmh=[(0, 160), (3000, 60), (4000, 160), (6500, 70), (6700, 120)],
        gradients_permil=[(0, 0), (1000, 10), (3000, -8), (7000, 3)],
    )
    experiment = bundled().varied(line=route, train=train)
    card = card_of(drive_flat_out(experiment))
    assert (card.clean, card.overspeed_s) == (True, 0)
    assert card.running_time_s == pytest.approx(shortest_s(route, experiment.train), rel=0.04)


def test_the_command_gives_each_leg_and_the_total(cli, tmp_path):
    path = tmp_path / "line.json"
    path.write_text(json.dumps(line_data((4000, 10_000))))
    result = json.loads(cli("running-time", "--route", path, "--train", "railcar", "--json").out)
    assert [leg["to_m"] for leg in result["legs"]] == [4000, 10_000]
    total_s = shortest_s(line((4000, 10_000)), bundled().varied(train="railcar").train)
    assert result["running_time_s"] == total_s
    assert sum(leg["running_time_s"] for leg in result["legs"]) == pytest.approx(total_s)
    assert f"{total_s:.1f} s" in cli("running-time", "--route", path, "--train", "railcar").out


def test_the_command_refuses_a_wall(cli, tmp_path):
    path = tmp_path / "wall.json"
    path.write_text(json.dumps(line_data(gradients_permil=[(0, 0), (2000, 120)])))
    finished = cli("running-time", "--route", path)
    assert finished.status == 2
    assert "cannot climb the gradient of +120.0 permil at 2.00 km" in finished.err
