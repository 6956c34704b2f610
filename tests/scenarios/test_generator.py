import numpy as np
import pytest
from railway_kit import BRAKE, REFERENCE, bundled, card_of

from railsim.driving.convoy import alone
from railsim.driving.run import Run
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import experiment_names
from railsim.sim.scenario import Aspect


@pytest.fixture(scope="module")
def journeys():
    return [make_journey(bundled(), seed) for seed in range(40)]


def test_routes_have_the_stated_shape(journeys):
    for route in (journey.route for journey in journeys):
        assert (route.length_m, len(route.stops_m)) == (50_000, 8)
        assert set(np.round(route.limits_mps.values * 3.6)) <= {40, 60, 80, 110}
        assert 0.005 < np.abs(route.gradients.values).max() <= 0.015


def test_curves_suit_their_limits(journeys):
    for route in (journey.route for journey in journeys):
        positions_m, curvatures_per_m = route.curvature_per_m
        lateral_mps2 = np.abs(curvatures_per_m) * route.limits_mps.step_at(positions_m) ** 2
        assert 0 < lateral_mps2.max() <= 0.9


def test_held_reds_lie_away_from_platforms(journeys):
    for journey in journeys:
        held_m = journey.signals["position_m"][journey.signals["hold_s"] > 0]
        assert len(held_m) == 3
        assert np.abs(held_m[:, None] - np.append(0, journey.route.stops_m)).min() >= 300


def test_a_seed_gives_the_same_line_in_any_weather():
    clear, rain = (make_journey(bundled().overridden(weather=w), 7) for w in ("clear", "rain"))
    for column in ("position_m", "hold_s"):
        assert (clear.signals[column] == rain.signals[column]).all()
    assert clear.station_names == rain.station_names
    assert clear.scenario.setup.noise_seed == rain.scenario.setup.noise_seed


@pytest.mark.parametrize("train", ["commuter", "express"])
def test_service_braking_from_a_yellow_stops_the_train_before_the_red_in_rain(train):
    journey = alone(make_journey(bundled().overridden(train=train, weather="rain"), 3))
    trace = REFERENCE.drive(journey).trace
    for tick in np.flatnonzero(np.diff(trace["signal_index"]))[:-1] + 1:
        run = Run(journey, trace[: tick + 1])
        run.state.speed_mps, next_signal = run.state.limit_mps, run.state.signal_index
        while run.state.speed_mps > 0 and not run.is_over:
            run.advance(BRAKE._replace(acknowledge=run.state.horn))
        assert run.state.signal_index == next_signal


def test_junctions_slow_only_the_trains_that_diverge_and_say_so_at_the_signal():
    experiment = bundled().varied(
        route={"limits_kmh": [110]}, signalling={"junctions_per_50_km": 8}
    )
    kinds = set()
    for seed in range(4):
        journey = make_journey(experiment, seed)
        run = REFERENCE.drive(journey)
        assert (card_of(run).clean, run.state.overspeed_s) == (True, 0)
        for signal, start_m, end_m, is_loop, diverges in journey.junctions:
            on_points = (start_m <= run.trace["position_m"]) & (run.trace["position_m"] < end_m)
            limit_kmh = (40 if is_loop else 50) if diverges else 110
            assert run.trace["limit_mps"][on_points] * 3.6 == pytest.approx(limit_kmh)
            assert journey.signals[signal].diverges == diverges
            assert journey.signals[signal].position_m < start_m
            kinds.add((is_loop, diverges))
        assert journey.signals["diverges"].sum() == sum(j.diverges for j in journey.junctions)
    assert len(kinds) == 4


def test_rail_002_has_cautions_but_no_reds():
    traces = [REFERENCE.drive(make_journey(bundled("rail-002"), seed)).trace for seed in range(10)]
    assert set(np.concatenate(traces)["aspect"]) == {Aspect.YELLOW, Aspect.GREEN}


@pytest.mark.parametrize("name", experiment_names())
def test_every_bundled_experiment_can_be_driven_cleanly(name):
    assert all(card_of(REFERENCE.drive(make_journey(bundled(name), s))).clean for s in range(20))
