from collections import deque
from dataclasses import replace

import numpy as np
import pygame
import pytest

from railsim.driving.drivers import ReferenceDriver
from railsim.driving.run import Run, controls_in
from railsim.scenarios.experiments.courses import TUTORIAL
from railsim.sim.scenario import Aspect
from railsim.storage.catalogue import open_journey
from railsim.storage.recording import load_recording
from railsim.ui.playback.replay import RunChoice
from railsim.ui.screens.debrief import DebriefScreen
from railsim.ui.screens.drive import DriveOptions, DriveScreen, coach
from railsim.ui.screens.drive.own_drive import OwnDrive


def recordings(saves):
    return [load_recording(path) for path in sorted(saves.glob("recordings/*"))]


@pytest.fixture
def drive(window):
    window.show("Drive")
    window.push(OwnDrive(window.app, RunChoice("reference", 2, weather="fog").replay()))
    return window.screen


@pytest.fixture
def challenge(window):
    window.show("Drive")
    window.click("Take the challenge")
    return window.screen


def test_the_clock_and_the_recording_wait_for_the_driver(window, drive, saves):
    window.press("backspace")
    window.press("space")
    window.wait(200)
    assert drive.time_s == 0 and recordings(saves) == []
    window.key_down("w")
    window.wait(5)
    assert drive.desk.throttle == 1 and drive.run.state.speed_mps > 1
    assert drive.run.state.false_presses == 0
    (so_far,) = recordings(saves)
    assert so_far.was_interrupted and len(so_far.trace) == len(drive.run.trace)
    window.app.close()
    assert not recordings(saves)[0].was_interrupted


def test_a_held_handle_rests_at_coast(window, drive):
    drive.desk.set_handle(0.2)
    window.key_down("s")
    window.wait(0.5, 0.05)
    assert drive.desk.handle == 0
    window.wait(1)
    assert drive.desk.brake == 1


@pytest.mark.parametrize(
    ("preset", "keys", "levers"),
    [
        ("railsim", "w w w s", (0.2, 0)),
        ("Open Rails", "d d a ' ' ' ;", (0.1, 0.2)),
        ("OpenBVE", "z z a a q .", (0, 0.2)),
    ],
)
def test_presets(window, drive, preset, keys, levers):
    window.app.change_settings(key_preset=preset)
    for key in keys.split():
        window.tap(key)
    window.frame()
    assert (drive.desk.throttle, drive.desk.brake) == levers


def test_the_mouse_works_the_desk(window, drive):
    controls = drive.views.cab.controls
    window.drag(controls["throttle"].center, (controls["throttle"].centerx, 0))
    assert drive.desk.throttle == 1
    window.scroll(drive.views.panes["cab"].center, -3)
    assert drive.desk.throttle == 0.7
    window.wait(3)
    window.click(controls["acknowledge"].center)
    window.click(controls["emergency"].center)
    window.wait(1)
    assert (drive.run.state.false_presses, drive.run.state.emergency_brakes) == (1, 1)


def test_a_gamepad_alone_can_drive_and_leave(window, challenge):
    for axis, value in (("RIGHT", 32767), ("LEFT", 900)):
        axis = getattr(pygame, f"CONTROLLER_AXIS_TRIGGER{axis}")
        window.post(pygame.CONTROLLERAXISMOTION, axis=axis, value=value)
    window.wait_until(lambda: challenge.moment().state.horn)
    assert (challenge.desk.throttle, challenge.desk.brake) == (1, 0)
    window.pad("A")
    window.wait(1)
    assert challenge.run.state.sunflower
    for button in ("START", "DPAD_DOWN", "DPAD_UP", "A"):
        window.pad(button)
    assert len(window.app.stack) == 1


@pytest.mark.parametrize("loss", [pygame.WINDOWFOCUSLOST, pygame.CONTROLLERDEVICEREMOVED])
def test_losing_focus_or_the_gamepad_pauses_and_lets_go(window, drive, loss):
    window.key_down("w")
    window.frame()
    before_s = drive.time_s
    window.post(loss)
    window.wait(5)
    assert drive.time_s == before_s
    window.click("Resume")
    window.wait(2)
    assert drive.time_s > before_s and drive.desk.throttle == 0.1


def test_a_long_frame_does_not_jump_the_train(window, drive):
    window.key_down("w")
    window.frame(10.0)
    assert drive.time_s == pytest.approx(0.1)


@pytest.mark.parametrize(("delay_s", "missed"), [(0.05, 0), (2.4, 0), (2.6, 1)])
def test_the_horn_ends_time_acceleration_and_allows_its_full_time(window, drive, delay_s, missed):
    window.key_down("w")
    for _ in range(6):
        window.tap("=")
    window.wait_until(lambda: drive.moment().state.horn)
    assert drive.rate == 1
    window.wait(delay_s, 0.05)
    window.tap("space")
    window.wait(3)
    assert drive.run.state.aws_missed == missed


def test_options_lock_the_aids(window, short_journey):
    options = DriveOptions(allows_time_acceleration=False, shows_gauges=False, shows_track=False)
    drive = window.push(DriveScreen(window.app, Run(short_journey), options))
    for key in "=tv":
        window.press(key)
    assert (drive.rate, list(drive.views.panes), window.screen) == (1, ["cab"], drive)


def test_take_over_and_hand_back(window, saves):
    watch = window.show("Watch")
    watch.watch("reference")
    watch.playhead.seek(100.2)
    original = watch.replay.run.trace
    window.press("t")
    drive = window.screen
    assert drive.time_s == pytest.approx(100.2, abs=0.05)
    window.key_down("s")
    window.wait(2)
    window.click("Hand back")
    trace = watch.replay.run.trace
    assert window.screen is watch and watch.playhead.time_s == pytest.approx(102.2, abs=0.1)
    assert np.array_equal(trace["position_m"][:202], original["position_m"][:202])
    assert np.flatnonzero(trace["by_person"]).tolist() == [202, 203, 204, 205]
    assert watch.replay.card.finished
    assert recordings(saves)[0].header.driver == "You and reference"


def test_a_failed_challenge_is_debriefed_and_replayed_at_its_incident(window, challenge, saves):
    window.key_down("w")
    window.wait_until(lambda: isinstance(window.screen, DebriefScreen), 900)
    debrief = window.screen
    assert debrief.cards[0].aws_missed and debrief.cards[0].score < debrief.cards[1].score
    (recording,) = recordings(saves)
    again = Run(recording.journey)
    for state in recording.trace[1:]:
        again.advance(controls_in(state))
    assert again.state.position_m == challenge.run.state.position_m
    assert recording.scorecard() == debrief.cards[0]

    window.choose("Incidents", "Missed the AWS horn")
    replay = window.screen
    assert replay.replay.moment(replay.playhead.time_s + 7.5).state.horn
    window.press("escape")
    window.click(debrief.chart_at.center)
    assert 400 < window.screen.replay.moment(window.screen.playhead.time_s).position_m < 900
    window.click("Back to the debrief")
    window.click("Join the leaderboard")
    window.press("escape")
    window.click("Join the leaderboard")  # second thoughts do not forfeit the place
    window.type("Script")
    window.press("return")
    window.press("escape")
    window.click("Join the leaderboard")
    assert [row.name for row in window.screen.table.rows if row.result] == ["Script"]
    window.press("escape")
    window.click("Drive again")
    assert type(window.screen) is type(challenge) and window.screen.time_s == 0


def test_an_unfinished_challenge_earns_no_place(window, challenge):
    window.press("escape")
    window.click("Finish and see the score")
    with pytest.raises(LookupError):
        window.widget("Join the leaderboard")


@pytest.mark.parametrize("reaction_s", [0.0, 0.8])
def test_doing_as_the_instructor_says_scores_well(window, reaction_s):
    """The reference driver scores 80.4 here."""
    window.show("Drive")
    window.press("return")
    tutorial, has_dithered = window.screen, False
    heard, headings = deque(maxlen=1 + round(reaction_s / 0.2)), []
    for _ in range(2000):
        if window.screen is not tutorial:
            break
        heard.append((tutorial.moment().state, *coach.advice(tutorial.moment(), window.app)))
        (state, heading, text), handle = heard[0], tutorial.desk.handle
        is_new = headings[-1:] != [heading]
        headings += [heading] * is_new
        if "Press Space" in text and is_new:
            if not has_dithered:
                window.wait(10)  # the first horn waits for its answer
                has_dithered = True
            window.tap("space")
        elif heading.startswith("Brake for") or "throttle to 30%" in text:
            wanted = 0.3 if "30%" in text else -max(0.1, state.braking_demand)
            if abs(gap := wanted - handle) > 0.05:
                window.tap("w" if gap > 0 else "s")
        elif "with X" in text:
            window.tap("x")
        elif "Hold W" in text or ("gently" in text and handle < 0.2):
            window.tap("w")
        elif heading == "Too fast" and handle > -0.2:
            window.tap("s")
        window.frame(0.1, draws=False)
        window.frame(0.1, draws=False)
    card = window.screen.cards[0]
    assert card.clean and card.overspeed_s == 0
    assert card.score > 80
    assert headings[headings.index("Well stopped") - 1] == "Brake for the red"
    assert headings[-2:] == ["Brake for the station", "That is the end of the line"]
    assert window.app.settings.has_had_lesson


def test_a_diverging_route_can_be_driven(window):
    replay = RunChoice("reference", experiment="night-shift").replay()
    for junction in replay.run.journey.junctions:
        tick = replay.run.trace["position_m"].searchsorted(junction.start_m - 300)
        drive = window.push(OwnDrive(window.app, replay, replay.time_of(tick)))
        assert drive.moment().position_m == pytest.approx(junction.start_m - 300, abs=20)
    assert any(junction.diverges for junction in replay.run.journey.junctions)


def test_a_drive_goes_on_when_it_cannot_be_saved(window, drive, saves):
    (saves / "recordings").touch()
    window.key_down("w")
    window.wait(3)
    assert "cannot write" in window.messages[0] and drive.run.state.speed_mps > 0


def picture_of(window, journey):
    """Every view after 5 s on full power, with the first signal 240 m away."""
    source = replace(RunChoice("reference").replay(), run=ReferenceDriver().drive(journey))
    window.app.change_settings(shows_braking_advice=True, races_ghost=False)
    window.show("Watch")
    window.push(OwnDrive(window.app, source))
    window.key_down("w")
    window.wait(5)
    return pygame.image.tobytes(window.surface, "RGB")


@pytest.mark.parametrize(("weather", "is_seen"), [("fog", False), ("clear", True)])
def test_no_view_shows_an_aspect_that_the_driver_cannot_see(window, weather, is_seen):
    pictures, aspects = set(), set()
    for held in (0, 1, 2, None):
        journey = open_journey(TUTORIAL.experiment().overridden(weather=weather), TUTORIAL.seed)
        journey.scenario.signals["hold_s"] = journey.scenario.signals["clear_at_s"] = 0
        if held is not None:
            journey.scenario.signals[held].hold_s = 10
        pictures.add(picture_of(window, journey))
        aspects.add(window.screen.run.state.aspect)
    assert aspects == set(Aspect)
    assert len(pictures) == (4 if is_seen else 1)
