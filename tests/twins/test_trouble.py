import json

from railsim.driving.drivers import NetworkDriver, ReferenceDriver
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.limits import Limits
from railsim.twins.evolving.reflexes import reflexes
from railsim.twins.evolving.traits import TRAIT_COUNT, traits_at
from railsim.twins.trouble import Survey
from tests.twins.twin_helpers import railway


def troubles_of(driver):
    survey = Survey(driver)
    no_horns = railway(20.0, held_reds_per_50_km=5).varied(
        faults={"failed_magnet_chance": 1}
    )  # a horn prompts a look
    for seed in range(48):
        survey.drive(make_journey(no_horns, seed))
    return survey, {each.kind: each for each in survey.troubles()}


def test_a_driver_who_seldom_looks_is_found_to_pass_reds_after_mistaking_them():
    net = reflexes(traits_at([0.0] * TRAIT_COUNT), 0.5, 0.0)
    survey, troubles = troubles_of(NetworkDriver(net.brain(Limits(look_every_s=60))))
    reds = troubles["red_passed"]
    passed = {card.seed for card in survey.cards if card.signals_passed_at_danger}
    assert {each.seed for each in reds.mishaps} == passed
    assert reds.runs == len(passed) > 2
    assert reds.often["after mistaking a red"] > 0.8
    assert "when sleepy" not in reds.often


def test_a_careful_driver_has_no_trouble():
    assert troubles_of(ReferenceDriver())[1] == {}


def test_the_command_counts_the_runs_that_evaluate_does(cli):
    options = "rail-003", "--experiment", "night-shift", "--routes", 3, "--json"
    told, scored = (json.loads(cli(command, *options).out) for command in ("trouble", "evaluate"))
    assert told["summary"] == scored["summary"]
    assert bool(told["troubles"]) == (scored["summary"]["clean_share"] < 1)
