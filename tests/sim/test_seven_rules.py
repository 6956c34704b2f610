"""The rules that every change to the railway must keep. docs/model.md lists them."""

import statistics

import numpy as np
import pytest
from railway_kit import (
    BRAKE,
    REFERENCE,
    bundled,
    card_of,
    empty_line,
    hold,
    reference_except,
    rolling,
    with_signal,
)

from railsim.driving.run import controls_in
from railsim.driving.sensing import SensedRun
from railsim.scenarios.builder import PURPOSES, make_journey, make_route
from railsim.sim.driver.reference import handle_for
from railsim.sim.driver.sensors import SENSOR_RANGES
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.storage.catalogue import evaluate, open_driver
from tests.railway_kit import FunctionDriver

RAILWAY = ("position_m", "speed_mps", "aspect", "horn", "aws_missed", "stops_made", "lateness_s")


@pytest.fixture(scope="module")
def thousand_runs():
    journeys = (make_journey(bundled(), seed) for seed in range(1000))
    return [(card_of(REFERENCE.drive(journey)), journey.minimum_time_s) for journey in journeys]


def repeat_controls(run, **changes):
    return FunctionDriver(
        lambda copy: controls_in(run.trace[copy.tick + 1])._replace(**changes)
    ).drive(run.journey)


def test_1_a_networks_controls_give_the_same_run_tick_by_tick(short_journey):
    run = open_driver("autopilot").driver.drive(short_journey)
    assert (repeat_controls(run).trace == run.trace).all()


def test_1_a_person_with_the_same_controls_gets_the_same_railway_and_score(short_run):
    by_hand = repeat_controls(short_run, by_person=True)
    for column in RAILWAY:
        assert (by_hand.trace[column] == short_run.trace[column]).all()
    assert card_of(by_hand).items == card_of(short_run).items


def test_1_a_person_is_never_gated_but_still_tires_and_hands_that_on():
    run = rolling(empty_line(driver={"pinned_attention": 0.0}), 10.0)
    tired = hold(run, Controls(attention=0.0, by_person=True), 300).fatigue
    seen = run.trace[1:][run.trace["signal_in_sight"][1:]]
    assert (seen["perceived_aspect"] == seen["aspect"]).all()
    assert tired > 0.5
    assert hold(run, Controls(), 0.5).fatigue == pytest.approx(tired, abs=0.01)


def crawl(run):
    """Does everything right, at two thirds of the limit."""
    state = run.state
    handle = handle_for(run.journey.scenario, state, 0.75, state.limit_mps / 3)
    return Controls(max(handle, 0), max(-handle, 0), False, state.horn, by_person=True)


CHEATS = {
    "standing": FunctionDriver(lambda run: BRAKE),
    "crawling": FunctionDriver(crawl),
    "flat out": reference_except(throttle=1.0, brake=0.0),
    "holding the button": reference_except(acknowledge=True),
    "tapping the button": reference_except(acknowledge=lambda state: state.tick % 2 == 0),
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_2_not_driving_scores_at_least_30_below_the_reference_driver(cheat):
    for seed in range(2):
        journey = make_journey(bundled(), seed)
        honest, cheating = (card_of(d.drive(journey)) for d in (REFERENCE, CHEATS[cheat]))
        assert cheating.score <= honest.score - 30


def test_3_every_route_has_three_held_reds(thousand_runs):
    assert {card.reds_approached for card, _ in thousand_runs} == {3}


def test_3_even_the_latest_driver_meets_them_all():
    card = card_of(CHEATS["crawling"].drive(make_journey(bundled(), 5)))
    assert card.lateness_s > 600
    assert card.reds_approached == 3


@pytest.mark.parametrize("length_km", [0.6, 2, 8])
def test_3_a_short_route_has_one(length_km):
    short = bundled().varied(route={"length_km": length_km, "stations": 1})
    assert {card.reds_approached for card in evaluate(REFERENCE, short, range(20))} == {1}


@pytest.mark.parametrize("attention", [0.0, 1.0])
def test_4_the_same_driving_scores_the_same_at_any_attention(short_run, attention):
    card = card_of(repeat_controls(short_run, attention=attention))
    assert card.mean_attention == attention
    assert card.items == card_of(short_run).items


def test_4_yet_the_reference_driver_does_clearly_worse_with_attention_pinned_low(thousand_runs):
    dull = list(evaluate(REFERENCE, bundled().varied(driver={"pinned_attention": 0.2}), range(50)))
    alert = statistics.fmean(card.score for card, _ in thousand_runs[:50])
    assert statistics.fmean(card.score for card in dull) < alert - 30
    assert sum(card.signals_passed_at_danger for card in dull) > 0


def readings_up_to_signal_3(attention, weather, **signal_3):
    """Dead magnets hold the horn the same. The train stands near the signal at the end."""
    journey = empty_line(weather=weather, faults={"failed_magnet_chance": 1})
    stop_at_m = journey.signals[3].position_m - 50
    sensed, rows = SensedRun(rolling(with_signal(journey, 3, **signal_3), 15.0), SENSOR_RANGES), []
    for _ in range(600):
        is_braking = sensed.run.state.position_m > stop_at_m - 150
        sensed.advance(Controls(brake=is_braking, attention=attention))
        rows.append(sensed.readings())
    assert (sensed.run.state.signal_index, sensed.run.state.speed_mps) == (3, 0)
    return np.array(rows)


@pytest.mark.parametrize("weather", ["clear", "fog"])
@pytest.mark.parametrize(
    "signal_3", [{"hold_s": 10}, {"clear_at_s": 999}, {"best_aspect": Aspect.YELLOW}]
)
def test_5_at_no_attention_the_true_aspect_changes_no_sensor(weather, signal_3):
    def differs(attention):
        green = readings_up_to_signal_3(attention, weather)
        return (readings_up_to_signal_3(attention, weather, **signal_3) != green).any()

    assert not differs(0.0)
    assert differs(1.0)


def test_6_the_reference_driver_is_clean_and_brisk_on_a_thousand_routes(thousand_runs):
    assert all(card.clean and card.stops_made == 8 for card, _ in thousand_runs)
    assert not any(card.overspeed_s or card.emergency_brakes for card, _ in thousand_runs)
    assert {card.weather for card, _ in thousand_runs} == {"clear", "rain", "fog"}
    ratios = [card.running_time_s / minimum_s for card, minimum_s in thousand_runs]
    assert min(ratios) > 1
    assert statistics.fmean(ratios) < 1.1


def test_7_training_validation_and_test_routes_never_overlap():
    routes = [make_route(bundled(), seed, use) for use in PURPOSES for seed in range(300)]
    assert len({route.stops_m.tobytes() for route in routes}) == len(routes) == 900


def test_7_evaluation_uses_test_routes():
    (card,) = evaluate(REFERENCE, bundled(), [4])
    timetables_s = {use: make_journey(bundled(), 4, use).stations[-1].due_s for use in PURPOSES}
    assert [use for use in PURPOSES if timetables_s[use] == card.timetable_s] == ["test"]
