"""Measures with values that the test's own script decides."""

import numpy as np
import pytest

from railsim.driving.braking_onset import braking_onset
from railsim.driving.drivers import ReferenceDriver
from railsim.driving.run import Run
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.compiler.records import new_table
from railsim.sim.scenario import BUFFER_GAP_M, Aspect
from railsim.sim.state import Controls, State
from railsim.storage.catalogue import open_journey
from railsim.storage.recording import recording_of
from railsim.trials.journal import Entry
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.events import RUN_THROUGH_M
from railsim.trials.measures.reactions import disturbance
from railsim.trials.measures.run_measures import MEASURES
from tests.railway_kit import FunctionDriver


@pytest.fixture(scope="module")
def level():
    """Two stations on a level line with one limit and no held red."""
    route = {"length_km": 2, "stations": 2, "limits_kmh": [60], "max_gradient_permil": 0}
    changes = {"signalling": {"held_reds_per_50_km": 0}, "world": {"weather": "clear"}}
    return load_experiment().varied(route=route, **changes)


def _drive(run, experiment):
    return RecordedDrive(recording_of(run, experiment, "test", "script"))


def measures_of(drive):
    return {measure.column: measure.value(drive) for measure in MEASURES}


def _roll(run, to_m, speed_mps=8):
    while run.state.position_m < to_m and not run.is_over:
        run.advance(Controls(float(run.state.speed_mps < speed_mps), acknowledge=run.state.horn))


def _stand(run):
    while run.state.speed_mps and not run.is_over:
        run.advance(Controls(brake=1.0, acknowledge=run.state.horn))
    return float(run.state.position_m)


def test_stop_error_includes_a_train_that_slides_well_past_the_board(level):
    run = Run(open_journey(level, 0))
    first_m, last_m = run.journey.stations["stop_m"]
    _roll(run, first_m)
    over_m = _stand(run) - first_m
    ReferenceDriver().finish(run)
    found = measures_of(drive := _drive(run, level))
    assert over_m > 25 and drive.events_called("station")[0].stop_error_m == pytest.approx(over_m)
    last_error_m = abs(run.state.position_m - last_m)
    assert found["mean_stop_error_m"] == pytest.approx((over_m + last_error_m) / 2)
    assert (found["missed_stops"], found["crashes"]) == (1, 0)


def test_stopping_short_is_as_much_an_error_as_stopping_long(level):
    run = Run(open_journey(level, 0))
    stop_m = run.journey.stations["stop_m"][0]
    _roll(run, stop_m - 100)
    _stand(run)
    _roll(run, stop_m - 9, speed_mps=0.5)
    short_m = stop_m - _stand(run)
    assert short_m > 2 and measures_of(_drive(run, level))["mean_stop_error_m"] == short_m


def test_a_call_is_no_horn_and_being_unable_to_stop_at_a_red_is_a_fault(level):
    red = {"kind": "red", "at_km": 0.25}
    eventful = level.varied(events=[red], task={"kind": "detection"}, driver={"limits": {}})
    run = ReferenceDriver().drive(open_journey(eventful, 0))
    drive = _drive(run, eventful)
    found, horns = measures_of(drive), drive.events_called("aws_horn")
    assert found["mean_call_reaction_s"] > found["mean_reaction_time_s"]
    assert found["mean_reaction_time_s"] == np.mean([horn.reaction_time_s for horn in horns])
    run = Run(run.journey)
    _roll(run, 100, speed_mps=12)
    assert not _drive(run, eventful).has_a_fault
    _roll(run, 230, speed_mps=12)
    assert not run.state.signals_passed_at_danger and _drive(run, eventful).has_a_fault


def test_running_through_and_hitting_the_buffers_are_the_worst_stops(level):
    run = Run(open_journey(level, 0))
    _roll(run, run.journey.stations["stop_m"][0] + 300)
    unfinished = measures_of(_drive(run, level))
    assert (unfinished["mean_stop_error_m"], unfinished["missed_stops"]) == (RUN_THROUGH_M, 1)
    _roll(run, 1e9)
    found = measures_of(_drive(run, level))
    assert found["mean_stop_error_m"] == (RUN_THROUGH_M + BUFFER_GAP_M) / 2
    assert (found["missed_stops"], found["crashes"]) == (2, 1)


def test_a_train_that_never_leaves_misses_every_stop(level):
    run = FunctionDriver(lambda run: Controls(brake=1.0)).drive(open_journey(level, 0))
    found = measures_of(_drive(run, level))
    assert (found["missed_stops"], found["mean_stop_error_m"]) == (2, None)


def _two_brakings(slowest_mps):
    """From 25 m/s down at 1,400 m, up to 12 m/s, and braking again from 1,880 m to 2,000 m."""
    trace = new_table(State, 2001, position_m=np.arange(2001.0), aspect=Aspect.GREEN, limit_mps=30)
    speeds_mps = [25, 25, slowest_mps, 12, 12, 0]
    trace["speed_mps"] = np.interp(
        trace["position_m"], [0, 1400, 1700, 1800, 1880, 2000], speeds_mps
    )
    trace["brake"][1401:1701] = trace["brake"][1881:] = 0.8
    return trace


@pytest.mark.parametrize(
    ("cause", "onset_m"), [("red", 120), ("stand", 120), ("limit", 120), ("none", 600)]
)
def test_braking_for_something_earlier_is_not_the_onset_for_the_station(level, cause, onset_m):
    trace = _two_brakings(0 if cause == "stand" else 5)
    if cause == "red":  # it clears before the train stands
        trace["aspect"][1000:1700] = Aspect.RED
    if cause == "limit":
        trace["limit_mps"][1700:] = 12
    assert braking_onset(open_journey(level, 0), trace, 2000.0)["braking_onset_m"] == onset_m


@pytest.mark.parametrize(
    ("kind", "from_s", "for_s", "cause"),
    [
        ("stall", 10.3, 4.7, "stalled"),
        ("stall", 10.0, 0.2, "stalled"),
        ("stall", 9.5, 0.5, None),
        ("stall", 15.0, 2.0, None),
        ("pause", 11.0, 1.0, "paused"),
        ("frames", 10.5, 20.0, None),
    ],
)
def test_only_a_freeze_or_pause_inside_a_reaction_spoils_it(kind, from_s, for_s, cause):
    entry = Entry(kind=kind, time_s=0, clock_s=from_s, duration_s=for_s)
    assert disturbance([entry], 10.0, 15.0) == cause
