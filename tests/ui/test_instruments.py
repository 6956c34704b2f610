"""What a trial's drive logs frame by frame, and sends over Lab Streaming Layer."""

import csv
import json
import sys

import pygame
import pytest

from railsim.sim.scenario import Aspect
from railsim.storage.recording import load_recording
from railsim.trials.journal import read_journal
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.run_measures import MEASURES
from railsim.trials.report.writing import write_report
from railsim.trials.running import lsl
from railsim.trials.running.opening import open_source
from railsim.trials.running.session import Arrival
from railsim.ui.screens.trial.timed_drive import TimedDrive

FRAME_S, PATIENCE_S = 1 / 60, 20
PROTOCOL = """
champions = []
[[conditions]]
name = "Plain"
experiment = "eventful.toml"
"""
EXPERIMENT = """
route = { length_km = 3, stations = 1, limits_kmh = [80] }
world.weather = "clear"
task = { kind = "detection", every_s = [20, 20] }
events = [{ kind = "back_to_red", name = "Fault", at_km = 1, ahead_m = 500 }]
"""


@pytest.fixture
def start_drive(window, tmp_path):
    (tmp_path / "eventful.toml").write_text(EXPERIMENT)
    (tmp_path / "study.toml").write_text(PROTOCOL)
    trial = open_source(str(tmp_path / "study.toml")).folder(tmp_path / "trial")
    session = Arrival(trial, "P1").begin()

    def start():
        window.show("Drive")
        window.push(TimedDrive(window.app, trial, session.start_drive(), "Drive", lambda: None))
        window.frame()
        return window.screen

    yield start
    session.close()


def journal_in(folder):
    (path,) = folder.rglob("*.log")
    return read_journal(path)


def test_every_movement_is_logged_in_its_own_frame(window, start_drive, tmp_path):
    start_drive()
    for key in ("w", "w", "s", "s", "s", "backspace"):  # all within one tick
        window.press(key)
        window.frame()
    controls = journal_in(tmp_path).of_kind("control")
    assert [(each.throttle, each.brake, each.emergency) for each in controls] == [
        *((level, 0, False) for level in (0, 0.1, 0.2, 0.1, 0)),
        (0, 0.1, False),
        (0, 0.1, True),
        (0, 0.1, False),
    ]
    assert [each.clock_s / FRAME_S for each in controls] == pytest.approx(
        [0, 1, 3, 5, 7, 9, 11, 12]
    )


@pytest.mark.parametrize(("frames", "frozen_s"), [(37, 0), (44, 2)])
def test_a_brake_reaction_comes_back_to_the_frame(window, start_drive, tmp_path, frames, frozen_s):
    drive = start_drive()
    window.key_down("w")
    while not ((state := drive.moment().state).aspect == Aspect.RED and state.signal_in_sight):
        if state.horn:
            window.press("space")
        window.frame(0.09, draws=False)
    window.key_up("w")
    window.frame(frozen_s, draws=False)
    for _ in range(frames - 1):
        window.frame(FRAME_S, draws=False)
    made_s, made_m = drive.time_s, drive.moment().position_m
    drive.desk.set_handle(-0.2)
    window.frame()
    signal_m = drive.run.journey.signals[state.signal_index].position_m
    window.wait_until(lambda: drive.moment().position_m > signal_m - 150, frame_s=0.09)

    write_report(tmp_path / "trial", traces=True)
    rows = rows_in(tmp_path / "trial" / "events.csv")
    (red,) = [row for row in rows if (row["event"], row["role"]) == ("red_signal", "person")]
    assert red["brake_reaction_s"] == ("" if frozen_s else str(round(frames * FRAME_S, 6)))
    (fault,) = [row for row in rows if (row["target"], row["role"]) == ("Fault", "person")]
    assert fault["brake_reaction_s"] == red["brake_reaction_s"]
    assert float(red["braking_onset_s"]) == pytest.approx(made_s, abs=1e-3)
    assert float(red["braking_onset_m"]) == pytest.approx(signal_m - made_m, abs=0.1)
    moves = rows_in(tmp_path / "trial" / "traces" / f"{red['run']}-controls.csv")
    assert (float(moves[-1]["time_s"]), moves[-1]["brake"]) == (
        pytest.approx(made_s, abs=1e-3),
        "0.2",
    )


def test_calls_are_answered_by_key_or_mouse_and_timed_by_frames(window, start_drive, tmp_path):
    drive = start_drive()

    def right_click():
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            window.post(kind, pos=(300, 200), button=pygame.BUTTON_RIGHT)
        window.frame()

    for frames, answer in ((20, lambda: window.press("e")), (50, right_click), (200, right_click)):
        window.wait_until(lambda: drive.moment().call_shown is not None, frame_s=0.09)
        for _ in range(frames - 1):
            window.frame(FRAME_S, draws=False)
        answer()
        assert drive.moment().call_shown is None
        window.wait(4, 0.09)
    (path,) = tmp_path.rglob("*.log")
    measured = RecordedDrive(load_recording(path.with_suffix(".drive")), read_journal(path))
    calls = [(call.result, call.reaction_time_s) for call in measured.events_called("call")]
    assert calls == [
        ("hit", pytest.approx(20 / 60)),
        ("hit", pytest.approx(50 / 60)),
        ("miss", None),
    ]
    row = {measure.column: measure.value(measured) for measure in MEASURES}
    assert (row["call_hits"], row["call_misses"], row["false_answers"]) == (2, 1, 1)
    assert (row["call_hit_rate"], row["mean_call_reaction_s"]) == pytest.approx((2 / 3, 35 / 60))


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def inlets(window):
    """Outlets that announce themselves to 127.0.0.1 alone, and an inlet on each."""
    try:
        window.app.lsl = lsl.Outlets("machine")
    except lsl.UserError as missing:
        pytest.skip(str(missing))
    import pylsl

    def opened(outlet):
        (info,) = pylsl.resolve_byprop("uid", outlet.get_info().uid(), timeout=PATIENCE_S)
        inlet = pylsl.StreamInlet(info, recover=False)
        inlet.open_stream(PATIENCE_S)
        return inlet

    inlets = opened(window.app.lsl._markers), opened(window.app.lsl._samples)
    yield inlets
    for inlet in inlets:
        inlet.close_stream()


def test_an_inlet_gets_the_journals_entries_at_their_logged_times(
    window, inlets, start_drive, tmp_path
):
    markers, samples = inlets
    drive = start_drive()
    window.key_down("w")
    window.wait_until(lambda: drive.moment().state.horn)
    window.press("space")
    journal = journal_in(tmp_path)
    (zero,) = journal.of_kind("lsl")
    assert {"control", "cue", "horn", "press"} <= {entry.kind for entry in journal.entries}
    for entry in journal.entries:
        (text,), time_s = markers.pull_sample(PATIENCE_S)
        drive_name = next(tmp_path.rglob("*.log")).stem
        assert json.loads(text) == entry.model_dump(exclude_none=True) | {"drive": drive_name}
        assert time_s == pytest.approx(zero.lsl_zero_s + entry.clock_s, abs=1e-6)
    frame = {"time_s": -1}
    while frame["time_s"] < drive.time_s:
        values, time_s = samples.pull_sample(PATIENCE_S)
        frame = dict(zip(samples.info().get_channel_labels(), values, strict=True))
    assert (frame["position_m"], frame["throttle"]) == (drive.moment().position_m, 1)
    assert time_s == pytest.approx(zero.lsl_zero_s + journal.of_kind("press")[0].clock_s, abs=1e-6)


def test_a_time_on_the_windows_clock_is_given_on_lsls(window, inlets, monkeypatch):
    import pylsl

    monkeypatch.setattr(lsl.time, "perf_counter", lambda: pylsl.local_clock() - 1000)
    assert window.app.lsl.lsl_time_s(7.0) == pytest.approx(1007, abs=0.005)


def test_nothing_is_sent_unless_asked(window, start_drive, tmp_path):
    start_drive()
    assert window.app.lsl is None and not journal_in(tmp_path).of_kind("lsl")


def test_the_option_names_the_extra_that_it_needs(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pylsl", None)
    status, _, said = cli("--lsl", "machine")
    assert status == 2 and "railsim[lsl]" in said
