import json
import math
from random import Random

import numpy as np
import pytest
from railway_kit import REFERENCE, bundled, card_of, line, line_data, plain_train
from scipy.optimize import minimize

from railsim import api
from railsim.driving.convoy import alone
from railsim.files.errors import UserError
from railsim.scenarios.builder import make_journey
from railsim.scenarios.least_energy import least_energy_of, least_energy_run
from railsim.scenarios.planning.gradients import ImpossibleLineError
from railsim.scenarios.running_time import shortest_running_time
from railsim.scenarios.train import load_train
from railsim.sim.state import Controls
from railsim.units import GRAVITY_MPS2
from tests.railway_kit import FunctionDriver

MASS_KG, PULL_MPS2, BRAKE_MPS2 = 200_000, 0.5, 0.8


def simple_train(**changes):
    figures = {
        "mass_t": MASS_KG / 1000,
        "length_m": 1,
        "rotating_mass_factor": 1,
        "service_brake_mps2": BRAKE_MPS2,
        "tractive_effort_kmh_kn": [(0, PULL_MPS2 * MASS_KG / 1000)],
        "davis_a_n": 0,
        "davis_b_n_per_mps": 0,
        "davis_c_n_per_mps2": 0,
    }
    return plain_train(**figures | changes)


@pytest.mark.parametrize("time_s", [330, 400, 1500])
@pytest.mark.parametrize("legs", [1, 3])
def test_without_resistance_it_is_the_kinetic_energy_of_the_lowest_speed_that_will_do(time_s, legs):
    route = line([8000 * leg for leg in range(1, legs + 1)], [(0, 108)]).to_route()
    lost_s_per_mps = (1 / PULL_MPS2 + 1 / BRAKE_MPS2) / 2
    speed_mps = (time_s - math.sqrt(time_s**2 - 4 * lost_s_per_mps * 8000)) / (2 * lost_s_per_mps)
    run = least_energy_run(route, simple_train(), legs * time_s)
    assert run.energy_kwh == pytest.approx(legs * MASS_KG * speed_mps**2 / 2 / 3.6e6, rel=0.004)
    assert run.running_time_s == pytest.approx(legs * time_s, abs=0.05)


def test_with_all_the_time_in_the_world_only_the_climb_and_the_rolling_cost_anything():
    route = line([6000], gradients_permil=[(0, 0), (2000, 20), (5000, 0)]).to_route()
    run = least_energy_run(route, simple_train(davis_a_n=3000), 1e7)
    work_j = MASS_KG * GRAVITY_MPS2 * 60 + 3000 * 6000
    assert run.energy_kwh == pytest.approx(work_j / 3.6e6, rel=0.002)


def test_it_agrees_with_a_general_optimiser_on_hills_and_limits():
    step_m, time_s, drag_per_m = 100.0, 290.0, 40 / MASS_KG
    slopes = np.repeat([0.012, -0.025, 0.02, 0.0], 10)
    ceilings_jpkg = np.where(np.arange(1, 40) >= 16, 60 / 3.6, 90 / 3.6) ** 2 / 2

    def pull_mps2(inner_jpkg):
        jpkg = np.pad(inner_jpkg, 1)
        drag_mps2 = 0.015 + GRAVITY_MPS2 * slopes + drag_per_m * (jpkg[1:] + jpkg[:-1])
        return np.diff(jpkg) / step_m + drag_mps2

    def spare(x):
        speeds_mps = np.pad(np.sqrt(2 * x[:39]), 1)
        early_s = time_s - np.sum(2 * step_m / (speeds_mps[1:] + speeds_mps[:-1]))
        braking = np.diff(np.pad(x[:39], 1)) + BRAKE_MPS2 * step_m
        return np.concatenate([x[39:] - pull_mps2(x[:39]) * step_m, braking, [early_s]])

    best = minimize(
        lambda x: x[39:].sum(),
        np.append(ceilings_jpkg, np.full(40, 20.0)),
        bounds=[*((1, top) for top in ceilings_jpkg), *[(0, PULL_MPS2 * step_m)] * 40],
        constraints={"type": "ineq", "fun": spare},
        options={"maxiter": 300},
    )
    gradients = [(0, 12), (1000, -25), (2000, 20), (3000, 0)]
    route = line([4000], [(0, 90), (1600, 60)], gradients).to_route()
    run = least_energy_run(route, simple_train(davis_a_n=3000, davis_c_n_per_mps2=40), time_s)
    assert best.success and run.energy_kwh < 0.9 * run.flat_out_energy_kwh
    assert run.energy_kwh == pytest.approx(best.fun * MASS_KG / 3.6e6, rel=0.015)


@pytest.mark.parametrize("seed", range(12))
def test_on_any_line_it_keeps_the_limits_and_more_time_never_costs_more(seed):
    random = Random(seed)
    places_m = [0, *sorted(random.sample(range(1, 4000), 5))]
    route = line(
        sorted({4000, *random.sample(range(100, 4000, 100), seed % 5)}),
        [(at_m, random.choice([15, 60, 140])) for at_m in places_m[::2]],
        [(at_m, random.uniform(-35, 35)) for at_m in places_m],
    ).to_route()
    train = load_train(random.choice(["commuter", "express", "railcar"]))
    shortest_s = shortest_running_time(route, train).running_time_s
    energies_kwh = []
    for factor in (1, 1.002, 1.1, 2, 30):
        run = least_energy_run(route, train, shortest_s * factor)
        squares = run.speeds_mps**2
        assert run.running_time_s <= shortest_s * factor + 1e-6
        assert (run.speeds_mps <= route.limits_mps.step_at(run.positions_m) + 1e-9).all()
        assert not np.interp(route.stops_m, run.positions_m, run.speeds_mps).any()
        assert (
            -np.diff(squares) / 2 <= train.service_brake_mps2 * np.diff(run.positions_m) + 1e-6
        ).all()
        energies_kwh.append(run.energy_kwh)
    assert energies_kwh[0] == pytest.approx(run.flat_out_energy_kwh, rel=0.003)
    assert (np.diff(energies_kwh) <= 0.003 * energies_kwh[0]).all()
    assert energies_kwh[-1] < energies_kwh[0]


def test_a_heavy_train_keeps_the_run_up_that_a_bank_needs_however_slack_the_time():
    route = line([5000], gradients_permil=[(0, 0), (3000, 80), (3300, 0)]).to_route()
    run = least_energy_run(route, simple_train(), 1e5)
    needed_mps = math.sqrt(2 * 300 * (0.08 * GRAVITY_MPS2 - PULL_MPS2))
    assert np.interp(3000, run.positions_m, run.speeds_mps) >= needed_mps
    assert run.energy_kwh == pytest.approx(MASS_KG * GRAVITY_MPS2 * 24 / 3.6e6, rel=0.003)
    with pytest.raises(ImpossibleLineError):
        least_energy_run(route, simple_train(mass_t=5000), 1e5)


def follower_of(best):
    """Drives the real railway along the best run, looking ahead to allow for the build-up."""

    def decide(run):
        state, setup = run.state, run.journey.scenario.setup
        here_m = state.position_m
        to_go_m = run.journey.stations[state.station_index].stop_m - here_m
        needed = state.speed_mps**2 / (2 * max(to_go_m, 0.01)) / setup.service_brake_mps2
        if needed > 0.93 or (state.brake and to_go_m < 400 and state.speed_mps):
            return Controls(brake=needed + 0.02, by_person=True)
        if to_go_m < 500:
            return Controls(by_person=True)
        wanted_mps = np.interp(
            here_m + 1.5 * state.speed_mps + 5, best.positions_m, best.speeds_mps
        )
        return Controls(throttle=min(1, 3 * (wanted_mps - state.speed_mps)), by_person=True)

    return FunctionDriver(decide)


def test_a_driver_who_follows_the_best_run_on_the_railway_itself_uses_about_that_much():
    experiment = bundled().varied(
        line=line(
            [5000, 11_000], [(0, 110)], [(0, 6), (2000, -4), (4000, 0), (7000, 9), (9000, 0)]
        ),
        world={"weather": "clear"},
        signalling={"held_reds_per_50_km": 0},
    )
    journey = alone(make_journey(experiment, 0))
    best = least_energy_of(journey)
    card = card_of(follower_of(best).drive(journey))
    assert card.stops_made == 2 and 0 < card.lateness_s < 8  # the build-up's delay
    assert best.energy_kwh * 0.99 < card.energy_kwh < best.energy_kwh * 1.05


def test_a_journeys_best_run_stands_at_each_held_red_and_no_punctual_driver_beats_it():
    experiment = bundled().varied(
        route={"length_km": 9, "stations": 2}, signalling={"held_reds_per_50_km": 12, "hold_s": 60}
    )
    for seed in range(4):
        journey = make_journey(experiment, seed)
        best, setup = least_energy_of(journey), journey.scenario.setup
        stands_m = best.positions_m[best.speeds_mps == 0]
        reds_m = journey.signals[journey.signals["hold_s"] > 0]["position_m"]
        assert all(((red_m - 110 <= stands_m) & (stands_m < red_m)).any() for red_m in reds_m)
        held_s = setup.timetable_s - setup.dwell_s - best.running_time_s
        assert 35 * len(reds_m) < held_s < 50 * len(reds_m)  # the rest is spent moving up
        assert best.energy_kwh < card_of(REFERENCE.drive(journey)).energy_kwh


def test_the_command_and_the_call_agree_and_name_the_shortest_time(cli, tmp_path):
    (path := tmp_path / "line.json").write_text(json.dumps(line_data((6000,))))
    shortest_s = api.running_time(path, "railcar").running_time_s
    command = ("least-energy", "--route", path, "--train", "railcar", "--time")
    printed = json.loads(cli(*command, 400, "--json").out)
    assert printed["energy_kwh"] == api.least_energy(path, "railcar", time_s=400).energy_kwh
    assert printed["running_time_s"] == pytest.approx(400, abs=0.05)
    assert f"{printed['energy_kwh']:.1f} kWh" in cli(*command, 400).out
    assert cli(*command, f"{shortest_s:.1f}").status == 0
    for time_s in (shortest_s - 1, 0, -5):
        status, out, said = cli(*command, time_s)
        assert (status, out) == (2, "") and f"shortest possible time is {shortest_s:.1f} s" in said
    assert "--time" in cli(*command, "nan").err
    with pytest.raises(UserError, match="time_s must be a number"):
        api.least_energy(path, time_s="400")


def test_evaluate_adds_each_journeys_figure_only_when_asked(cli, tiny_experiment_file):
    command = ("evaluate", "reference", "--experiment", tiny_experiment_file, "--routes", 2)
    plain, added = (json.loads(cli(*command, "--json", *x).out) for x in ([], ["--least-energy"]))
    experiment = api.load_experiment(tiny_experiment_file)
    least = [least_energy_of(make_journey(experiment, seed)).energy_kwh for seed in range(2)]
    assert [run.pop("least_energy_kwh") for run in added["runs"]] == least and added == plain
    runs = api.evaluate("reference", experiment, routes=2, least_energy=True).runs
    assert [run.least_energy_kwh for run in runs] == least
    assert f"{sum(least) / 2:.1f} kWh" in cli(*command, "--least-energy").out


def test_on_a_long_hilly_line_many_more_speeds_find_next_to_nothing_more(monkeypatch):
    random = Random(1)
    hills = [(at_m, random.uniform(-16, 10)) for at_m in range(0, 30_000, 400)]
    route, train = (
        line([30_000], [(0, 140), (9000, 100), (14_000, 140)], hills).to_route(),
        load_train("express"),
    )
    time_s = 1.08 * shortest_running_time(route, train).running_time_s
    usual_kwh = least_energy_run(route, train, time_s).energy_kwh
    monkeypatch.setattr("railsim.scenarios.least_energy.SPEEDS_TRIED", 200)
    assert usual_kwh == pytest.approx(least_energy_run(route, train, time_s).energy_kwh, rel=0.003)
