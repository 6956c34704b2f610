import subprocess
import sys
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest
from csv_tables import table
from trial_helpers import THREE_CONDITIONS, drive_next, new_trial, pilot, write_protocol

from railsim.files.errors import UserError
from railsim.trials.report.writing import write_report
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.merging import merge
from railsim.trials.running.session import Arrival

DRIVE_UNTIL_KILLED = """
import sys
from pathlib import Path
from railsim.sim.state import Controls
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.session import Arrival

session = Arrival(TrialFolder(Path(sys.argv[1])), "P1").begin()
attempt = session.start_drive()
for _ in range(25):
    attempt.run.advance(Controls(throttle=1.0))
    attempt.keep_up()
print(attempt.run.state.time_s, flush=True)
sys.stdin.read()
"""


def _contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".locks" not in path.parts)
    return {path: path.read_bytes() for path in files}


def _ids(folder):
    return [each.participant.id for each in TrialFolder(folder).participants()]


def test_a_killed_drive_is_kept_and_the_trial_resumes_at_it(tmp_path):
    trial = new_trial(tmp_path)
    with closing(Arrival(trial, "P1").begin()) as session:
        drive_next(session)
        left = session.steps
    command = [sys.executable, "-c", DRIVE_UNTIL_KILLED, trial.path]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as child:
        reached_s = float(child.stdout.readline())
        with pytest.raises(UserError, match="another railsim"):
            Arrival(trial, "P1").begin()
        child.kill()
    with max(trial.find("P1").journal_paths(), key=lambda p: p.stat().st_mtime).open("ab") as log:
        log.write(b'{"kind":"pre')  # as if the kill had torn a line

    arrival = Arrival(trial, "P1")
    assert "2 of 3 drives left" in arrival.question
    with closing(arrival.begin()) as session:
        assert session.steps == left
        while session.steps:
            drive_next(session)
    assert write_report(trial.path).problems == []
    rows = table(trial.path, "runs", role="person")
    assert [row["status"] for row in rows] == ["completed", "interrupted", "completed", "completed"]
    assert float(rows[1]["running_time_s"]) == reached_s and float(rows[1]["distance_m"]) > 0
    assert (rows[2]["condition"], rows[2]["attempt"]) == (rows[1]["condition"], "2")


@pytest.mark.parametrize("again", ["Zoë", "ZOË", unicodedata.normalize("NFD", "Zoë"), " zoë\u200b"])
def test_a_repeated_id_changes_nothing(tmp_path, cli, again):
    run = ("trial", "run", write_protocol(tmp_path), "--out", tmp_path / "t", "--stand-in")
    assert cli(*run, "reference", "--participant", "Zoë").status == 0
    before = _contents(tmp_path)
    result = cli(*run, "reference", "--participant", again)
    assert result.status == 2 and "'Zoë' has already finished" in result.err
    assert _contents(tmp_path) == before


def test_resuming_asks_first_and_a_stand_in_cannot_finish_for_a_person(tmp_path, cli):
    trial = new_trial(tmp_path)
    for name, stand_in in (("pilot", "reference"), ("P1", None)):
        with closing(Arrival(trial, name, stand_in=stand_in).begin()) as session:
            drive_next(session)
    run = ("trial", "run", trial.path, "--stand-in", "reference", "--participant")
    assert "--resume" in cli(*run, "pilot").err
    assert "has finished" in cli(*run, "pilot", "--resume").out
    assert "belongs to a person" in cli(*run, "P1", "--resume").err
    assert len(trial.find("pilot").journal_paths()) == 3


@pytest.mark.parametrize("bad", ["", "  ", "\u200b", "a\nb", "a\0", "x" * 41, "\udcff"])
def test_an_id_that_cannot_be_shown_is_refused(tmp_path, bad):
    with pytest.raises(UserError, match="participant: id"):
        Arrival(new_trial(tmp_path), bad)


def test_a_withdrawal_leaves_no_trace_frees_the_order_and_survives_merging(tmp_path, cli):
    trial = new_trial(tmp_path)
    for name in ("leaver", "stayer"):
        pilot(trial, name)
    merge([trial.path], tmp_path / "copy")
    write_report(trial.path, traces=True)
    withdraw = ("trial", "withdraw", trial.path, "--participant", "LEAVER")
    assert cli(*withdraw).status == 2 and _ids(trial.path) == ["leaver", "stayer"]
    assert cli(*withdraw, "--yes").status == 0
    assert not any(b"leaver" in content for content in _contents(trial.path).values())
    assert len(list(trial.path.glob("participants/*"))) == 1 and not list(trial.path.glob("traces"))
    merge([tmp_path / "copy"], trial.path)
    assert _ids(trial.path) == ["stayer"]
    assert merge([trial.path], tmp_path / "copy").withdrawn == ["leaver"]
    assert _ids(tmp_path / "copy") == ["stayer"]
    pilot(trial, "next")
    assert trial.find("next").participant.order == 1


def test_folders_merge_and_a_later_merge_brings_what_has_been_driven_since(tmp_path):
    here, there = new_trial(tmp_path, name="here"), new_trial(tmp_path, name="there")
    pilot(here, "A1")
    both = tmp_path / "both"
    with closing(Arrival(there, "B1", stand_in="dawdler").begin()) as session:
        attempt = session.start_drive()
        assert merge([here.path, there.path], both).added == ["A1", "B1"]
        session.end_drive(attempt)
        session.skip_drive()
        drive_next(session)
    assert merge([here.path, there.path], both).updated == ["B1"]
    statuses = [attempt.status for attempt in TrialFolder(both).find("B1").records().attempts]
    assert statuses == ["aborted", "completed"]
    assert len(TrialFolder(both).find("B1").steps_left(there.design)) == 1
    before = _contents(tmp_path)
    merge([there.path, here.path, both], both)
    assert _contents(tmp_path) == before


def test_one_id_on_two_machines_and_different_trials_are_refused(tmp_path, cli):
    here, there = new_trial(tmp_path, name="here"), new_trial(tmp_path, name="there")
    other = new_trial(tmp_path, "repeats = 2" + THREE_CONDITIONS, "other")
    pilot(here, "P1")
    pilot(there, "p1")
    command = ("trial", "merge", here.path, there.path, "--out", tmp_path / "both")
    assert "--keep-both" in cli(*command).err
    assert "differ in: repeats" in cli(*command, other.path).err
    assert not (tmp_path / "both").exists()
    assert cli(*command, "--keep-both").status == 0
    assert cli(*command).status == 0
    assert _ids(tmp_path / "both") == ["P1", "p1 (2)"]
