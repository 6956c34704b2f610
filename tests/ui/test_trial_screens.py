"""A scripted participant, through the window's own events."""

import csv
import itertools
import shutil
from contextlib import closing
from unittest.mock import MagicMock

import pygame
import pytest

from railsim.driving.drivers import ReferenceDriver
from railsim.files.errors import UserError
from railsim.trials.report.writing import write_report
from railsim.trials.running.answers import TLX_ITEMS
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.opening import open_source
from railsim.trials.running.session import Arrival
from railsim.ui.playback.moment import CabAids
from railsim.ui.screens.trial.folder_actions import Waiting
from railsim.ui.screens.trial.timed_drive import TimedDrive

FRAME_S = 1 / 60
PROTOCOL = """
instructions = "Drive <b>well</b>."
champions = []
driver_runs = 1
routes = "same"
breaks = { every_drives = 1, minutes = 0.1 }
[defaults]
length_km = 0.6
[[conditions]]
name = "Plain"
ratings = ["kss", "tlx"]
[[conditions]]
name = "Helped"
aids = ["ghost", "gauges", "track-view", "braking-advice", "time-acceleration"]
"""


@pytest.fixture
def desk(window, tmp_path):
    (tmp_path / "study.toml").write_text(PROTOCOL)
    screen = window.show("Trials")
    window.drop(tmp_path / "study.toml")
    return screen


def _arrive(window, participant_id):
    window.fill("id", participant_id)
    window.click("Run participant")
    _wait_for_work(window)


def _wait_for_work(window):
    if isinstance(window.screen, Waiting):
        window.screen.outcome.result()
    window.frame()


def _pass_the_check(window):
    for key in ("w", "s", "s", "backspace", "space"):
        assert not window.widget("Continue").is_enabled
        window.press(key)
    window.choose("Heard", "Yes")
    window.click("Continue")


def _reach_the_cab(window):
    _pass_the_check(window)
    for button in ("Continue", "Start driving"):
        window.click(button)
    assert isinstance(window.screen, TimedDrive)
    return window.screen


def _finish(window):
    drive = window.screen
    ReferenceDriver().finish(drive.run)
    drive.time_s = drive.run.state.time_s
    window.wait_until(lambda: window.screen is not drive)


def _rows(folder, name, **wanted):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if wanted.items() <= row.items()]


def test_a_participant_goes_from_id_to_report_and_a_key_delay_comes_back(window, desk):
    _arrive(window, "Zoë")
    drive = _reach_the_cab(window)
    window.press("=")
    assert drive.rate == 1 and list(drive.views.panes) == ["cab"] and not drive.options.ghost
    drive.desk.set_handle(0.5)
    window.wait_until(lambda: drive.moment().state.horn, frame_s=FRAME_S)
    for _ in range(42):
        window.frame(FRAME_S, draws=False)
    window.press("space")
    window.press("f1")
    window.wait(3)
    window.press("escape")
    window.click("Resume")
    window.wait(1, FRAME_S)
    _finish(window)

    assert not window.widget("Continue").is_enabled
    window.press("4")
    window.click("Continue")
    for item in TLX_ITEMS.values():
        assert not window.widget("Continue").is_enabled
        window.slide(item.title, 0.5)
    window.click("Continue")
    assert not window.widget("Continue").is_enabled
    window.wait(6.5)
    window.press("return")
    window.click("Start driving")
    assert window.screen.options.ghost and len(window.screen.views.panes) == 3
    window.press("=")
    _finish(window)
    window.click("Finish")
    window.click("Make report")
    _wait_for_work(window)
    assert "People: 1. Drives analysed: 2." in window.screen.text

    folder = desk.checkup.path
    plain, helped = _rows(folder, "runs", participant="Zoë")
    horn = _rows(folder, "events", run=plain["run"], event="aws_horn")[0]
    assert float(horn["reaction_time_s"]) == pytest.approx(0.7, abs=2 * FRAME_S)
    assert float(horn["reaction_resolution_s"]) == pytest.approx(FRAME_S, abs=1e-5)
    assert not _rows(folder, "events", run=helped["run"], event="pause")
    assert (plain["kss"], plain["tlx"], plain["sound_check"]) == ("4.0", "50.0", "heard")
    assert float(plain["paused_s"]) == pytest.approx(3, abs=0.2)
    assert float(plain["longest_stall_s"] or 0) < 1
    assert float(plain["retimed_s"]) == 0 < float(helped["retimed_s"])


def test_a_gamepad_alone_passes_the_check_and_gives_the_ratings(window, desk):
    def pad(buttons):
        window.wait(0.5)
        for button in buttons.split():
            window.pad(button)

    _arrive(window, "P1")
    pad("DPAD_UP DPAD_DOWN DPAD_DOWN B A DPAD_RIGHT DPAD_LEFT")
    for _ in ("check", "instructions", "briefing"):
        pad("START")
    _finish(window)
    pad("A DPAD_DOWN DPAD_UP DPAD_UP A")
    pad("DPAD_LEFT DPAD_DOWN " * 5 + "A")
    assert not window.screen.is_ready
    pad("DPAD_RIGHT " * 7 + "A")
    assert window.screen.title == "Break"
    window.show("Trials")
    write_report(desk.checkup.path)
    (row,) = _rows(desk.checkup.path, "runs", participant="P1")
    assert (row["kss"], row["tlx"], row["sound_check"]) == ("3.0", "55.0", "heard")


def test_leaving_keeps_the_drive_and_the_same_id_asks_before_resuming(window, desk):
    _arrive(window, "P1")
    _reach_the_cab(window)
    window.wait(2)
    window.show("Trials")  # closes the drive, as quitting does
    _arrive(window, "p1")
    assert "2 of 2 drives left" in window.screen.text
    window.click("Resume")
    _reach_the_cab(window)
    window.press("escape")
    for button in ("End this drive", "End drive", "Go on"):
        window.click(button)
    assert "sleepy" in window.screen.title  # the participant is offered no second attempt
    for button in ("Stop for now", "Stop"):
        window.click(button)
    assert window.screen is desk
    write_report(desk.checkup.path)
    rows = _rows(desk.checkup.path, "runs", role="person")
    assert [(row["participant"], row["status"]) for row in rows] == [("P1", "aborted")] * 2
    window.choose("Participants", "P1")
    window.click("Withdraw…")
    window.click("Delete")
    assert window.widget("Participants").rows == TrialFolder(desk.checkup.path).participants() == []


def test_a_frozen_frame_is_no_reaction_time_and_a_lost_device_is_no_sound(window, desk):
    _arrive(window, "P1")
    drive = _reach_the_cab(window)
    drive.desk.set_handle(0.5)
    window.wait_until(lambda: drive.moment().state.horn, frame_s=FRAME_S)
    window.key_down("space")
    window.frame(5.0)
    window.post(pygame.AUDIODEVICEREMOVED, which=1, iscapture=0)
    window.wait(1, FRAME_S)
    _finish(window)
    window.press("4")
    window.click("Continue")
    for item in TLX_ITEMS.values():
        window.slide(item.title, 0.5)
    for button in ("Continue", "End it early", "End break"):
        window.click(button)
    assert window.screen.title == "Try the controls and the sound"
    window.show("Trials")
    write_report(desk.checkup.path)
    horn = _rows(desk.checkup.path, "events", participant="P1", event="aws_horn")[0]
    assert (horn["result"], horn["reaction_time_s"]) == ("stalled", "")
    assert _rows(desk.checkup.path, "runs", participant="P1")[0]["audio"] == "mixed"


ASKING = """
champions = []
driver_runs = 1
conditions = [{ name = "A", length_km = 0.6, ratings = "tlx", desk = "stop-gauge", task = "radio" }]
[[questionnaires]]
name = "q"
when = "before"
questions = [
  { name = "age", type = "number", text = "Age?", max = 99 },
  { name = "agree", type = "consent", text = "Well?" },
  { name = "mood", type = "scale", text = "Mood?", min = -2, max = 2, labels = ["Low", "High"] },
  { name = "seen", type = "choice", text = "Seen?", options = ["A", "B", "C"], multiple = true },
]
[[questionnaires]]
name = "end"
when = "after"
questions = [{ name = "remarks", type = "text", text = "Remarks?" }]
"""


def _begin_asking(window, tmp_path):
    (tmp_path / "asking.toml").write_text(ASKING)
    window.drop(tmp_path / "asking.toml")
    _arrive(window, "P1")
    assert window.screen.title == "Consent" and not window.screen.is_ready


def test_a_kill_at_any_page_loses_no_answer(window, desk, tmp_path):
    copies = (tmp_path / f"copy-{number}" for number in itertools.count())

    def killed_here():
        """Carry on from what is on the disk at this instant, which is all that a kill leaves."""
        page, copy = window.screen, next(copies)
        shutil.copytree(page.host.trial.path, copy)
        window.show("Trials")
        window.drop(copy)
        _arrive(window, "P1")
        window.click("Resume")
        assert window.screen.title == page.title

    _begin_asking(window, tmp_path)
    killed_here()
    window.choose("Consent", "I agree")
    window.click("Continue")
    window.type("100")
    assert not window.screen.is_ready
    window.fill("Answer", "41,5")
    for keys in ("", "right right", "3 down right"):
        for key in keys.split():
            window.press(key)
        killed_here()
        window.click("Continue")
    for key in ("w", "s", "s", "backspace", "e", "space", "left"):
        window.press(key)
    window.click("Continue")
    assert "The radio will call" in window.screen.text
    window.click("Start driving")
    assert window.screen.moment().aids == CabAids(
        aspect_name=False, signal_countdown=False, limit_countdown=False, stop_gauge=True
    )
    _finish(window)
    for item in TLX_ITEMS.values():
        window.slide(item.title, 0.5)
        if item.title == "Performance":
            killed_here()
    window.click("Continue")
    window.type("Fine, thanks")
    killed_here()
    window.click("Continue")
    window.click("Finish")
    write_report(desk.checkup.path)
    answers = {row["question"]: row["answer"] for row in _rows(desk.checkup.path, "answers")}
    given = {"age": "41.5", "mood": "1", "seen": "A | C", "remarks": "Fine, thanks"}
    assert answers == given | {"agree": "True"}
    assert _rows(desk.checkup.path, "runs", role="person")[0]["tlx"] == "50.0"


def test_someone_who_does_not_consent_leaves_nothing(window, desk, tmp_path):
    _begin_asking(window, tmp_path)
    window.choose("Consent", "I do not agree")
    for button in ("Continue", "Leave", "Finish"):
        window.click(button)
    assert window.screen is desk and not list(desk.checkup.path.glob("participants/*"))


def test_evolution_waits_for_the_participant(window, desk, monkeypatch):
    evolution = MagicMock(status="", take_error=lambda: None)
    monkeypatch.setattr(window.app, "evolution", evolution)
    _arrive(window, "P1")
    assert (evolution.hold.call_count, evolution.release.call_count) == (1, 0)
    window.click("Stop for now")
    window.click("Stop")
    assert (evolution.hold.call_count, evolution.release.call_count) == (1, 1)


def test_a_drive_that_cannot_be_saved_waits_for_another_try(window, desk, monkeypatch):
    def full_disk(path, content):
        raise UserError("No space left on device")

    _arrive(window, "P1")
    _reach_the_cab(window)
    with monkeypatch.context() as patch:
        patch.setattr("railsim.storage.recording.write_atomically", full_disk)
        _finish(window)
    assert "No space left" in window.screen.text
    window.click("Try again")
    [attempt] = TrialFolder(desk.checkup.path).find("P1").records().attempts
    assert attempt.status == "completed" and "sleepy" in window.screen.title


def test_long_instructions_are_read_a_leaf_at_a_time(window, desk, tmp_path):
    (tmp_path / "long.toml").write_text(PROTOCOL.replace("Drive <b>well</b>.", "Line\\n" * 30))
    window.drop(tmp_path / "long.toml")
    _arrive(window, "P1")
    _pass_the_check(window)
    for button in ("More", "Back", "More", "Continue"):
        assert window.screen.title == "Instructions"
        window.click(button)
    assert window.screen.title == "Drive 1 of 2"


def test_a_bad_protocol_or_id_is_explained(window, desk, tmp_path):
    _arrive(window, " ")
    assert window.screen is desk and "blank" in window.messages[-1]
    (tmp_path / "bad.toml").write_text(PROTOCOL.replace("ratings", "ratngs"))
    window.drop(tmp_path / "bad.toml")
    assert any("did you mean 'ratings'" in getattr(w, "text", "") for w in desk.form.widgets)


def test_a_path_can_be_typed_as_soon_as_the_picker_opens(window, desk, tmp_path):
    (tmp_path / "typed.toml").write_text(PROTOCOL)
    window.click("Open protocol")
    window.type(str(tmp_path / "typed.toml"))
    window.press("return")
    assert window.screen is desk and desk.checkup.path.name == "typed"


def test_another_machines_folder_merges_in(window, desk, tmp_path):
    other = open_source(str(tmp_path / "study.toml")).folder(tmp_path / "other")
    with closing(Arrival(other, "B1").begin()):
        pass
    window.click("Merge in…")
    window.drop(other.path)
    _wait_for_work(window)
    assert [row.participant.id for row in window.widget("Participants").rows] == ["B1"]
