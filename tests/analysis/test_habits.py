from functools import cache

import pytest
from built_brains import DRIVING, built

from railsim.analysis.effects.habits import HABITS, measure_habits
from railsim.analysis.effects.interventions import with_time_in_hand
from railsim.analysis.intervals import Estimate
from railsim.driving.drivers import NetworkDriver
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.scenarios.experiments.limits import Limits
from railsim.storage.catalogue import open_journey

LOOKS_ONLY = Limits(reaction_s=0, judging_error=0, misreading=0, notches=1000, notches_per_s=1000)
SLEEPY = {"sleepy": {"bias": -18, "sleepiness": 40}}
BRAKE = DRIVING["brake"]
HOLDING = {"throttle": {"bias": 3, "brake": -6}}  # never coasts, and holds the limit on the brake
CHANGES = {
    "plain": {},
    "holding": HOLDING,
    "late braking": {"brake": BRAKE | {"bias": -4.4, "braking_demand": 9.6}},
    "wary": {
        "warned": {"bias": 4, "signal_aspect": -8},
        "brake": BRAKE | {"slow": 9},
        "slow": {"bias": -11, "warned": 9, "current_speed": 10},
    },
    "fog shy": {
        "brake": BRAKE | {"slow": 9},
        "slow": {"visibility": -9, "current_speed": 10},
        "attention": {"bias": 1, "visibility": -1},
    },
    "coasting": {"throttle": {"bias": -5, "speed_headroom": 8, "braking_demand": -16}},
    "clock watching": {
        "throttle": {
            "bias": -19,
            "speed_headroom": 8,
            "braking_demand": -12,
            "schedule_pressure": 28,
        }
    },
    "looks at cautions": {"attention": {"bias": 2, "signal_aspect": -2}},
    "looks when near": {"attention": {"bias": 1, "distance_to_signal": -2}},
    "drags when sleepy": SLEEPY
    | {"emergency_brake": {"bias": -9, "sleepy": 6, "current_speed": 8}},
    "speeds when sleepy": SLEEPY
    | {"throttle": DRIVING["throttle"] | {"sleepy": 3}, "brake": BRAKE | {"sleepy": -2}},
}
# For each habit: who has it, and a near miss.
CASES = {
    "slows_at_yellow": ("wary", "fog shy"),
    "brake_in_hand": ("wary", "late braking"),
    "slower_in_fog": ("fog shy", "wary"),
    "slower_at_reds_in_fog": ("fog shy", "wary"),
    "attends_in_fog": ("fog shy", "looks when near"),
    "coasts": ("coasting", "holding"),
    "coasts_with_time_in_hand": ("clock watching", "coasting"),
    "looks_before_reds": ("looks at cautions", "plain"),
    "looks_when_near": ("looks when near", "plain"),
    "tired_energy": ("drags when sleepy", "plain"),
    "very_tired_energy": ("drags when sleepy", "plain"),
    "very_tired_errors": ("drags when sleepy", "plain"),
    "very_tired_speeding": ("speeds when sleepy", "plain"),
    "very_tired_braking": ("drags when sleepy", "plain"),
}


@cache
def journeys():
    experiment = load_experiment().varied(
        route={"length_km": 12, "stations": 2, "limits_kmh": [80, 100]},
        world={"weather": "clear"},
        signalling={"held_reds_per_50_km": 8},
    )
    return [open_journey(experiment, seed) for seed in range(6)]


@cache
def habits_of(name, limits=LOOKS_ONLY):
    brain = built(**DRIVING | CHANGES[name]).model_copy(update={"limits": limits})
    return measure_habits(NetworkDriver(brain), journeys())


@pytest.mark.parametrize("name", HABITS)
def test_a_habit_is_found_in_a_driver_that_has_it_and_not_in_a_near_miss(name):
    has, lacks = (habits_of(driver)[name] for driver in CASES[name])
    assert [HABITS[name].word_for(each) for each in (has, lacks)] == ["yes", "no"], (has, lacks)


def test_a_change_that_a_driver_does_not_read_has_no_effect():
    effects = habits_of("plain")
    assert effects["coasts_with_time_in_hand"].value == 0


def test_a_driver_without_limits_takes_no_looks_to_count():
    assert HABITS.keys() - habits_of("plain", None).keys() == {
        "looks_before_reds",
        "looks_when_near",
    }


def test_an_effect_needs_both_size_and_an_interval_clear_of_zero():
    effects = [(5, 1, 9), (5, -1, 11), (1, 0.5, 1.5), (-5, -9, -1)]
    words = [HABITS["slows_at_yellow"].word_for(Estimate(*each, 9)) for each in effects]
    assert words == ["yes", "no", "no", "reversed"]


def test_time_in_hand_makes_the_same_run_earlier_by_that_share_of_the_running_time():
    journey, driver = journeys()[0], NetworkDriver(built(**DRIVING))
    usual, easy = (driver.drive(each).state for each in (journey, with_time_in_hand(journey, 0.1)))
    running_s = journey.scenario.setup.timetable_s - journey.scenario.setup.dwell_s
    assert usual.lateness_s - easy.lateness_s == pytest.approx(0.1 * running_s, rel=0.01)
