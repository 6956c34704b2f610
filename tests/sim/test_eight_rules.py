"""The rules that every change to the railway must keep. docs/model.md lists them."""

import inspect
import re
import statistics
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from railway_kit import (
    BRAKE,
    COAST,
    REFERENCE,
    bundled,
    card_of,
    empty_line,
    hold,
    line,
    readings_of,
    reference_decision,
    reference_except,
    rolling,
    with_signal,
)

from railsim.driving.run import controls_in
from railsim.driving.sensing import SensedRun
from railsim.scenarios.builder import PURPOSES, make_journey, make_route
from railsim.scenarios.experiments.limits import with_limits
from railsim.sim.driver import equal_reference
from railsim.sim.driver.reference import handle_for
from railsim.sim.driver.sensors import SENSOR_RANGES
from railsim.sim.railway.stations import ON_TIME_S
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.storage.catalogue import evaluate, open_driver
from tests.railway_kit import FunctionDriver

RAILWAY = ("position_m", "speed_mps", "aspect", "horn", "aws_missed", "stops_made", "lateness_s")
on_both_terms = pytest.mark.parametrize("name", ["railsim", "human"])


@cache
def thousand_runs(name):
    journeys = (make_journey(bundled(name), seed) for seed in range(1000))
    return [(REFERENCE.scorecard(journey), journey.minimum_time_s) for journey in journeys]


@cache
def short_run_in(name):
    short = bundled(name).varied(route={"length_km": 6, "stations": 2})
    return REFERENCE.drive(make_journey(short, 0))


def repeat_controls(run, journey=None, **changes):
    """A trace holds the controls as the hands worked them."""
    return FunctionDriver(
        lambda copy: controls_in(run.trace[copy.tick + 1])._replace(**changes)
    ).drive(journey or run.journey)


def without_limits(journey):
    return replace(journey, scenario=with_limits(journey.scenario, None))


def test_1_a_networks_controls_give_the_same_run_tick_by_tick(short_journey):
    run = open_driver("autopilot").driver.drive(short_journey)
    assert (repeat_controls(run).trace == run.trace).all()


@on_both_terms
def test_1_decisions_given_from_outside_give_the_same_run_tick_by_tick(name):
    run = short_run_in(name)
    assert (FunctionDriver(reference_decision).drive(run.journey).trace == run.trace).all()


@on_both_terms
def test_1_a_person_with_the_same_controls_gets_the_same_railway_and_score(name):
    run = short_run_in(name)
    by_hand = repeat_controls(run, by_person=True)
    for column in RAILWAY:
        assert (by_hand.trace[column] == run.trace[column]).all()
    assert card_of(by_hand).items == card_of(run).items


@on_both_terms
def test_1_a_person_is_never_gated_but_still_tires_and_hands_that_on(name):
    run = rolling(empty_line(base=name, driver={"pinned_attention": 0.0}), 10.0)
    tired = hold(run, Controls(attention=0.0, by_person=True), 300).fatigue
    seen = run.trace[1:][run.trace["signal_in_sight"][1:]]
    assert (seen["perceived_aspect"] == seen["aspect"]).all()
    assert tired > 0.5
    assert hold(run, Controls(), 0.5).fatigue == pytest.approx(tired, abs=0.01)


@on_both_terms
def test_1_a_champion_keeps_its_own_limits_in_any_experiment(name):
    journey = short_run_in(name).journey
    assert open_driver("champion").driver.drive(journey).state.looks
    assert not open_driver("autopilot").driver.drive(journey).state.looks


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


@on_both_terms
@pytest.mark.parametrize("cheat", CHEATS)
def test_2_not_driving_scores_at_least_30_below_the_reference_driver(name, cheat):
    for seed in range(2):
        journey = make_journey(bundled(name), seed)
        honest, cheating = (card_of(d.drive(journey)) for d in (REFERENCE, CHEATS[cheat]))
        assert cheating.score <= honest.score - 30


@on_both_terms
def test_3_every_route_has_three_held_reds(name):
    assert {card.reds_approached for card, _ in thousand_runs(name)} == {3}


@on_both_terms
def test_3_even_the_latest_driver_meets_them_all(name):
    card = card_of(CHEATS["crawling"].drive(make_journey(bundled(name), 5)))
    assert card.lateness_s > 600
    assert card.reds_approached == 3


@on_both_terms
@pytest.mark.parametrize("length_km", [0.6, 2, 8])
def test_3_a_short_route_has_one(name, length_km):
    short = bundled(name).varied(route={"length_km": length_km, "stations": 1})
    assert {card.reds_approached for card in evaluate(REFERENCE, short, range(20))} == {1}


@on_both_terms
@pytest.mark.parametrize("attention", [0.0, 1.0])
def test_4_the_same_driving_scores_the_same_at_any_attention(name, attention):
    run = short_run_in(name)
    card = card_of(repeat_controls(run, without_limits(run.journey), attention=attention))
    assert card.mean_attention == attention
    assert card.items == card_of(run).items


def test_4_under_a_persons_limits_the_same_decisions_score_the_same_at_any_attention():
    journey = empty_line(line([900]), base="human", faults={"failed_magnet_chance": 1})

    def items(attention):
        run = rolling(journey, 10.0)
        hold(run, Controls(throttle=0.2, attention=attention), 20)
        hold(run, Controls(brake=0.2, attention=attention), 300)
        assert run.is_over and run.state.position_m > 500
        return card_of(run).items

    assert items(0.0) == items(1.0)


@pytest.mark.parametrize(("name", "attention"), [("railsim", 0.2), ("human", 0.1)])
def test_4_yet_the_reference_driver_does_clearly_worse_with_attention_pinned_low(name, attention):
    pinned = bundled(name).varied(driver={"pinned_attention": attention})
    dull = list(evaluate(REFERENCE, pinned, range(50)))
    alert = statistics.fmean(card.score for card, _ in thousand_runs(name)[:50])
    assert statistics.fmean(card.score for card in dull) < alert - 30
    assert sum(card.signals_passed_at_danger for card in dull) > 0


RESTRICTIVE = [{"hold_s": 10}, {"clear_at_s": 999}, {"best_aspect": Aspect.YELLOW}]


def up_to_signal_3(attention, changes, **signal_3):
    """Every sensor's readings, and the trace. The train stands near the signal at the end."""
    journey = empty_line(**changes)
    stop_at_m = journey.signals[3].position_m - 50
    sensed, rows = SensedRun(rolling(with_signal(journey, 3, **signal_3), 15.0), SENSOR_RANGES), []
    for _ in range(600):
        is_braking = sensed.run.state.position_m > stop_at_m - 150
        sensed.advance(Controls(brake=is_braking, attention=attention))
        rows.append(sensed.readings())
    return np.array(rows), sensed.run.trace[1:]


@on_both_terms
@pytest.mark.parametrize("weather", ["clear", "fog"])
@pytest.mark.parametrize("signal_3", RESTRICTIVE)
def test_5_at_no_attention_the_true_aspect_changes_no_sensor(name, weather, signal_3):
    no_horn = {"base": name, "weather": weather, "faults": {"failed_magnet_chance": 1}}

    def differs(attention):
        green, trace = up_to_signal_3(attention, no_horn)
        assert (trace[-1]["signal_index"], trace[-1]["speed_mps"]) == (3, 0)
        return (up_to_signal_3(attention, no_horn, **signal_3)[0] != green).any()

    assert not differs(0.0)
    assert differs(1.0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("signal_3", RESTRICTIVE)
def test_5_an_aspect_changes_no_reading_until_it_is_looked_at(seed, signal_3):
    seldom = {"limits": {"look_every_s": 30}}
    changes = {"base": "human", "seed": seed, "driver": seldom}
    changes["faults"] = {"failed_magnet_chance": 1}
    green, _ = up_to_signal_3(0.7, changes)
    other, trace = up_to_signal_3(0.7, changes, **signal_3)
    has_good_look = np.diff(trace["looks"] - trace["failed_looks"], prepend=0) > 0
    is_restrictive = trace["aspect"] != Aspect.GREEN
    first_look = np.flatnonzero(has_good_look & is_restrictive)[0]
    assert is_restrictive[:first_look].any()
    assert np.flatnonzero((green != other).any(axis=1))[0] == first_look


def test_5_a_driver_whose_looks_all_fail_learns_of_a_yellow_only_as_the_horn():
    def at_the_magnet(aspect):
        blind = {"limits": {"misreading": 100}}
        journey = with_signal(empty_line(base="human", driver=blind), 0, best_aspect=aspect)
        run = rolling(journey, 10.0)
        run.state.expected_aspect = Aspect.GREEN
        while not run.state.magnet_index:
            run.advance(Controls(attention=0.0))
        return readings_of(run)

    green, yellow = at_the_magnet(Aspect.GREEN), at_the_magnet(Aspect.YELLOW)
    assert changed(green, yellow) == {"aws_alert", "cognitive_load"}
    assert yellow["cognitive_load"] - green["cognitive_load"] == pytest.approx(0.25, abs=1e-3)


@on_both_terms
def test_6_the_reference_driver_is_clean_and_on_time_on_a_thousand_routes(name):
    cards = [card for card, _ in thousand_runs(name)]
    assert all(card.clean and card.stops_made == 8 for card in cards)
    assert not any(card.emergency_brakes for card in cards)
    assert {card.weather for card in cards} == {"clear", "rain", "fog"}
    assert statistics.fmean(card.lateness_s for card in cards) < 5
    assert statistics.fmean(card.lateness_s <= ON_TIME_S for card in cards) > 0.97
    ratios = [card.running_time_s / minimum_s for card, minimum_s in thousand_runs(name)]
    assert min(ratios) > 1
    assert statistics.fmean(ratios) < 1.1


def test_6_with_a_braking_computer_it_never_speeds():
    assert not any(card.overspeed_s for card, _ in thousand_runs("railsim"))


@on_both_terms
def test_7_training_validation_and_test_routes_never_overlap(name):
    routes = [make_route(bundled(name), seed, use) for use in PURPOSES for seed in range(150)]
    assert len({route.stops_m.tobytes() for route in routes}) == len(routes) == 450


@on_both_terms
def test_7_evaluation_uses_test_routes(name):
    (card,) = evaluate(REFERENCE, bundled(name), [4])
    timetables_s = {use: make_journey(bundled(name), 4, use).stations[-1].due_s for use in PURPOSES}
    assert [use for use in PURPOSES if timetables_s[use] == card.timetable_s] == ["test"]


def changed(readings, others):
    return {name for name in readings if abs(readings[name] - others[name]) > 1e-3}


def approaching(stop_m=1500, drop_m=1200, signal_m=500, hills=((0, 0),), grip=1.0, aspect=3):
    """Every reading at 20 m/s, with a signal, a lower limit and a stop ahead."""
    route = line([stop_m, 5000], [(0, 90), (drop_m, 40), (2500, 90)], hills)
    journey = with_signal(empty_line(route, base="human"), 0, position_m=signal_m)
    journey.scenario.setup.service_brake_mps2 *= grip
    journey.scenario.sections["braking_mps2"] *= grip
    journey.scenario.sections["due_s"] = journey.scenario.sections["pace_s_per_m"] = 0
    run = rolling(with_signal(journey, 0, best_aspect=aspect), 20.0)
    run.state.expected_aspect = aspect
    hold(run, COAST, 0.5)
    return readings_of(run)


ONE_THING = [
    ({"stop_m": 700}, {"stop_urgency", "stop_nearness"}),
    ({"drop_m": 600}, {"limit_urgency", "limit_nearness"}),
    ({"signal_m": 300}, {"signal_urgency", "signal_nearness"}),
    ({"aspect": Aspect.RED}, {"signal_aspect", "cognitive_load"}),
    ({"hills": [(0, 0), (400, -20)]}, {"gradient_ahead", "downhill_pull"}),
    ({"grip": 0.6}, {"rail_grip"}),
]


@pytest.mark.parametrize("name", ["human", "night-shift-human"])
@pytest.mark.parametrize(("change", "its_readings"), ONE_THING)
def test_8_each_reading_is_about_one_thing(name, change, its_readings):
    told = set(bundled(name).network.sensors)
    assert changed(approaching(), approaching(**change)) & told == its_readings


def test_8_the_braking_computer_would_break_that_rule():
    plain = approaching()
    assert sum("braking_demand" in changed(plain, approaching(**c)) for c, _ in ONE_THING) >= 4


def test_8_the_reference_driver_reads_only_what_a_network_is_told():
    read = set(re.findall(r"\bSensor\.(\w+)", inspect.getsource(equal_reference)))
    assert "stop_urgency" in read and read <= set(bundled("human").network.sensors)
