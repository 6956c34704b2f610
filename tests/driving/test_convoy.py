"""Several trains on one line, each with its own driver."""

import numpy as np
import pytest
from railway_kit import BRAKE, REFERENCE, bundled, card_of, empty_line, line, reference_except

from railsim.driving.convoy import alone, behind
from railsim.storage.catalogue import open_journey
from railsim.storage.recording import load_recording, recording_of
from tests.railway_kit import FunctionDriver

THREE_AHEAD = {"trains_ahead": ["reference", "champion", "reference"]}


def rears_m(path, times_s):
    return np.interp(times_s, path["time_s"], path["rear_m"])


@pytest.mark.parametrize("name", ["railsim", "night-shift"])
def test_the_reference_driver_is_clean_behind_three_others(name):
    for seed in range(10):
        journey = open_journey(bundled(name).varied(signalling=THREE_AHEAD), seed)
        assert len(journey.drivers_ahead) == 3
        assert card_of(REFERENCE.drive(journey)).clean


def test_a_signal_stands_between_each_train_and_the_next():
    for seed in range(4):
        journey = open_journey(
            bundled().varied(signalling={"trains_ahead": ["reference"] * 3}), seed
        )
        trace, signals_m = REFERENCE.drive(journey).trace, journey.signals["position_m"]
        fronts_m = trace["position_m"]
        for path in (journey.scenario.train_ahead, *journey.paths_further_ahead):
            ahead_m = rears_m(path, trace["time_s"])
            on_line = ahead_m < journey.route.length_m
            assert on_line.any()
            gaps = signals_m.searchsorted(ahead_m) - signals_m.searchsorted(fronts_m)
            assert gaps[on_line].min() >= 1
            fronts_m = ahead_m + journey.scenario.setup.train_length_m


def test_the_train_ahead_takes_the_path_its_own_driver_chose():
    gentle = reference_except(
        throttle=lambda state: 0.3 * (state.braking_demand < 0.5 and state.speed_mps < 15)
    )
    journey = empty_line(line((5000,)))
    own_run = gentle.drive(journey).trace
    path = behind(journey, [gentle]).scenario.train_ahead
    assert path["rear_m"][: len(own_run)] + 100 == pytest.approx(own_run["position_m"])


def test_a_driver_ahead_brings_cautions_that_an_empty_line_has_not():
    journey = open_journey(bundled().varied(signalling={"trains_ahead": ["reference"]}), 0)
    assert REFERENCE.drive(journey).state.horns > REFERENCE.drive(alone(journey)).state.horns


def test_a_train_that_never_leaves_is_taken_off_the_line():
    journey = behind(empty_line(), [FunctionDriver(lambda run: BRAKE)])
    assert journey.rears_ahead_m(0.5) == []
    assert card_of(REFERENCE.drive(journey)).clean


def test_a_recording_keeps_the_whole_convoy(tmp_path, short_experiment):
    experiment = short_experiment.varied(signalling={"trains_ahead": ["reference"] * 2})
    run = REFERENCE.drive(open_journey(experiment, 1))
    recording_of(run, experiment, "convoy", "reference").save(tmp_path / "convoy.drive")
    rears = load_recording(tmp_path / "convoy.drive").journey.rears_ahead_m(0.0)
    assert rears == run.journey.rears_ahead_m(0.0) == sorted(rears)
    assert len(rears) == 2
