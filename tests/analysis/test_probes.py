import numpy as np
import pytest
from built_brains import DRIVING, built

from railsim.analysis.effects.what_if import Situations, WhatIf
from railsim.analysis.probes import PROBES, run_probes
from railsim.driving.drivers import NetworkDriver, ReferenceDriver
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.scenarios.experiments.limits import Limits
from railsim.storage.catalogue import open_journey

WITH_ATTENTION = ("current_speed", "attention")
PULLING = {"bias": 0.3}

# For each probe: a brain with the behaviour, and a near miss. Most near misses have the weight
# that a reader of signs would take for the behaviour.
CASES = {
    "speed_governor": (
        built(brake={"bias": -1, "current_speed": 2}),
        built(brake={"bias": -5, "current_speed": 2}),
    ),
    "aws_reflex": (
        built(acknowledge_aws={"bias": -1, "aws_alert": 2}),
        built(acknowledge_aws={"bias": 0.5, "aws_alert": 2}),
    ),
    "schedule_recovery": (
        built(brake={"bias": 1, "schedule_pressure": -1.8}),
        built(brake={"bias": -1, "schedule_pressure": -1.8}),
    ),
    "unused_attention": (
        built(WITH_ATTENTION, throttle={"bias": 4, "attention": 2}),
        built(WITH_ATTENTION, throttle={"bias": -1, "attention": 2}),
    ),
    "vestigial_nodes": (
        built(h={"current_speed": 1}),
        built(h={"current_speed": 1}, throttle={"h": 1}),
    ),
    "sustained_attention": (
        built(attention={"bias": 2, "signal_aspect": -1}),
        built(attention={"bias": -2, "signal_aspect": 3}),
    ),
    "context_vigilance": (
        built(attention={"bias": 1, "signal_aspect": -1}),
        built(attention={"bias": 4, "signal_aspect": -1}),
    ),
    "stress_raises_attention": (
        built(attention={"stress": 1.7}),
        built(attention={"bias": 3, "stress": 1.7}),
    ),
    "fatigue_weakens_braking": (
        built(brake={"bias": 0.5, "fatigue": -2}),
        built(brake={"bias": 4, "fatigue": -2}),
    ),
    "fog_emergency_braking": (
        built(emergency_brake={"bias": 1, "visibility": -1.75}),
        built(emergency_brake={"bias": -1, "visibility": 1.75}),
    ),
    "station_approach_node": (
        built(h={"current_speed": 2, "distance_to_station": -1.3}, brake={"bias": -1, "h": 2}),
        built(
            h={"bias": 0.6, "distance_to_station": -1.3},
            brake={"bias": -1, "h": 1, "current_speed": 2},
        ),
    ),
    "familiarity_raises_attention": (
        built(attention={"bias": -0.5, "route_familiarity": 1.56}),
        built(attention={"bias": 2, "route_familiarity": 1.56}),
    ),
    "red_and_yellow": (
        built(**DRIVING),
        built(brake={"bias": 5, "signal_aspect": -6}),  # as hard for yellow as for red
    ),
    "reads_the_aspect": (built(brake={"bias": 1, "signal_aspect": -6}), built(**DRIVING)),
    "dead_mans_switch": (
        built(emergency_brake={"bias": -2.5, "fatigue": 1.4, "cognitive_load": 1.4}),
        built(emergency_brake={"bias": 0.03, "fatigue": -1.4, "cognitive_load": -1.4}),
    ),
    "fatigue_raises_throttle": (
        built(throttle={"fatigue": 2}),
        built(throttle={"fatigue": 2}, brake={"fatigue": 2}),
    ),
    "stress_lowers_throttle": (
        built(throttle=PULLING | {"stress": -0.6}),
        built(throttle={"bias": 3, "stress": -0.6}),
    ),
    "aws_cuts_throttle": (
        built(
            throttle=PULLING | {"acknowledge_aws": -2}, acknowledge_aws=DRIVING["acknowledge_aws"]
        ),
        built(throttle=PULLING | {"acknowledge_aws": -2}),
    ),
    "eases_near_signals": (
        built(throttle={"bias": -0.5, "distance_to_signal": 1.9}),
        built(throttle={"bias": 1, "distance_to_signal": -1.9}),
    ),
    "arousal_integrator": (
        built(h={"bias": 0.4, "fatigue": -0.8, "stress": -1.8}, throttle={"bias": 1, "h": -1.9}),
        built(h={"bias": 0.4, "stress": -1.8}, throttle={"bias": 1, "h": -1.9, "fatigue": 1}),
    ),
}


@pytest.fixture(scope="module")
def situations():
    journeys = [open_journey(load_experiment(), seed) for seed in range(2)]
    return Situations([ReferenceDriver().drive(journey) for journey in journeys])


@pytest.mark.parametrize("name", PROBES)
def test_probe_fires_on_the_behaviour_and_not_on_a_near_miss(name, situations):
    shows, lacks = (run_probes(WhatIf(brain, situations))[name] for brain in CASES[name])
    assert shows.fires, shows
    assert not lacks.fires, lacks


def test_the_papers_signs_give_the_reverse_of_two_claims(situations):
    for name in ("fog_emergency_braking", "eases_near_signals"):
        assert PROBES[name].run(WhatIf(CASES[name][1], situations)).reversed


def test_probes_without_their_sensors_do_not_apply(situations):
    findings = run_probes(WhatIf(built(WITH_ATTENTION), situations))
    assert set(findings) == {"speed_governor", "unused_attention", "vestigial_nodes"}


def test_an_effect_is_followed_along_delayed_links(situations):
    brain = built(h={"bias": -1, "stress": 3}, attention={"~h": 2})
    assert run_probes(WhatIf(brain, situations))["stress_raises_attention"].fires


def test_a_held_node_is_felt_along_its_delayed_links_and_nowhere_else(situations):
    brain = built(h={"stress": 3}, attention={"~h": 2}, throttle={"current_speed": 1})
    what_if = WhatIf(brain, situations)
    low, high = (what_if.respond(held={"h": level}) for level in (0.0, 1.0))
    assert (high.value("attention") > low.value("attention")).all()
    assert (high.value("throttle") == what_if.usual.value("throttle")).all()


def test_a_question_that_changes_nothing_repeats_what_the_driver_really_did(short_journey):
    brain = built(**DRIVING)
    run = NetworkDriver(brain).drive(short_journey)
    what_if = WhatIf(brain, Situations([run]))
    following = what_if.situations.states["tick"][:-1] + 1
    done = run.trace["throttle"][following] - run.trace["brake"][following]
    assert np.ptp(done) > 1
    assert np.array_equal(what_if.usual.control("handle")[:-1], done)


@pytest.fixture(scope="module")
def human_situations():
    return Situations([ReferenceDriver().drive(open_journey(load_experiment("human"), 0))])


def on_equal_terms(**nodes):
    experiment = load_experiment("human")
    brain = built(experiment.network.sensors, **nodes)
    return brain.model_copy(update={"limits": experiment.driver.limits})


def test_every_claim_about_the_networks_of_rail_003_applies_on_equal_terms(human_situations):
    findings = run_probes(WhatIf(on_equal_terms(), human_situations))
    assert PROBES.keys() - findings.keys() == {"unused_attention"}


@pytest.mark.parametrize(
    ("probe", "nodes"),
    [
        ("eases_near_signals", {"throttle": {"bias": 1, "signal_nearness": -2}}),
        ("eases_near_signals", {"throttle": {"bias": 1, "signal_urgency": -2}}),
        ("station_approach_node", {"h": {"bias": -1, "stop_urgency": 2}, "brake": {"h": 2}}),
        ("aws_reflex", {"acknowledge_aws": {"bias": -1, "aws_alert": 2, "sunflower": -9}}),
    ],
)
def test_a_question_changes_every_reading_that_it_would_change(probe, nodes, human_situations):
    assert PROBES[probe].run(WhatIf(on_equal_terms(**nodes), human_situations)).fires


def test_moving_the_signal_leaves_the_stop_where_it_was(human_situations):
    brain = on_equal_terms(throttle={"bias": 0.5, "stop_nearness": -2, "stop_urgency": -2})
    assert PROBES["eases_near_signals"].run(WhatIf(brain, human_situations)).effect == 0


def test_under_limits_a_response_is_the_notch_that_the_hand_is_sent_to(short_journey):
    brain = built(**DRIVING).model_copy(update={"limits": Limits()})
    run = NetworkDriver(brain).drive(short_journey)
    what_if = WhatIf(brain, Situations([run]))
    ticks = what_if.situations.states["tick"][:-1]
    sent, driving = run.trace["decided_handle"], what_if.driving[:-1]
    is_fresh = (sent[ticks + 1] != sent[ticks]) & driving & (run.trace["speed_mps"][ticks + 1] > 0)
    assert is_fresh.sum() > 20
    assert what_if.usual.control("handle")[:-1][is_fresh] == pytest.approx(
        sent[ticks + 1][is_fresh]
    )
