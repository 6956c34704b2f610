from dataclasses import replace

import pytest

from railsim.driving.drivers import ReferenceDriver
from railsim.driving.ghost import Ghost
from railsim.driving.run import Run
from railsim.sim.state import Controls
from railsim.storage.catalogue import open_journey
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import RunChoice
from railsim.ui.screens.drive.ghost_sight import shown_position_m
from railsim.ui.screens.drive.own_drive import OwnDrive
from tests.railway_kit import empty_line


def with_a_red(journey, index):
    signals = journey.scenario.signals.copy()
    signals["hold_s"][index] = 30.0
    return replace(journey, scenario=journey.scenario._replace(signals=signals))


@pytest.mark.parametrize("weather", ["clear", "fog"])
def test_a_ghost_is_shown_alike_whatever_an_unseen_signal_shows(short_experiment, weather):
    journey = open_journey(short_experiment.overridden(weather=weather), 0)
    first_unseen = int(Run(journey).state.signal_in_sight)
    true, shown = [], []
    for line in (journey, with_a_red(journey, 1)):
        ghost, waiting = Ghost("", ReferenceDriver().drive(line)), Run(line)
        moments = [Moment(line, waiting.trace, t, hands=Controls()) for t in range(200)]
        true.append([ghost.position_m(moment.time_s) for moment in moments])
        shown.append([shown_position_m(ghost, moment) for moment in moments])
    assert first_unseen <= 1 and true[0] != true[1]
    assert shown[0] == shown[1]
    assert shown[0][8] == true[0][8] > 0 and shown[0][-1] is None


def test_a_ghost_does_not_brake_for_an_obstruction_that_the_person_cannot_see():
    journey = empty_line(events=[{"kind": "obstruction", "at_km": 0.2, "ahead_m": 150}])
    ghost, waiting = Ghost("", ReferenceDriver().drive(journey)), Run(journey)
    moments = (Moment(journey, waiting.trace, t, hands=Controls()) for t in (13, 26))
    assert [shown_position_m(ghost, moment) for moment in moments] == [ghost.position_m(13), None]


def test_a_ghost_alongside_never_vanishes(short_run):
    ghost = Ghost("", short_run)
    for state in short_run.trace[::3]:
        moment = Moment(short_run.journey, short_run.trace, state.time_s, hands=Controls())
        assert shown_position_m(ghost, moment) == pytest.approx(state.position_m, abs=1)


def test_a_drive_hides_a_ghost_that_has_run_far_ahead(window):
    window.show("Drive")
    drive = window.push(OwnDrive(window.app, RunChoice("reference", 2, weather="fog").replay()))
    assert drive.moment().ghost_m == 0
    window.press("w")
    window.press("s")
    window.wait(90, 0.1)
    assert drive.options.ghost.position_m(drive.time_s) > 300 and drive.moment().ghost_m is None
