import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from benchmarks.kills import ROOT, outcome_of
from railsim.driving.run import controls_in
from railsim.evolution.runs.planning import plan_evolution
from railsim.files.errors import UserError
from railsim.files.writing import claim, file_stem, remove_scratch_files, write_atomically
from railsim.storage.champion import Champion
from railsim.storage.library.edits import rename
from railsim.storage.library.entry import Home, read_entry
from railsim.storage.recording import Recorder, load_recording

SAVING_FOR_EVER = """
import itertools, pathlib, sys
from railsim.files.writing import write_atomically
for turn in itertools.count():
    write_atomically(pathlib.Path(sys.argv[1]), bytes([turn % 256]) * 2**20)
    print(turn, flush=True)
"""
DRIVING = """
import pathlib, sys, time
from railsim.driving.run import Run
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.state import Controls
from railsim.storage.catalogue import open_journey
from railsim.storage.recording import Recorder
run = Run(open_journey(load_experiment(), 0))
recorder = Recorder(pathlib.Path(sys.argv[1]), run, load_experiment(), "Mine", "script")
while True:
    run.advance(Controls(throttle=0.3))
    recorder.keep_up()
    print(run.tick, flush=True)
    time.sleep(0.001)
"""


def killed_after(script, path, lines):
    """The last number that a script printed before it was killed."""
    command = [sys.executable, "-c", script, path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        printed = [process.stdout.readline() for _ in range(lines)]
        process.kill()
        return int(b"".join([*printed, process.stdout.read()]).split()[-1])


@pytest.mark.parametrize("saves_made", [1, 2, 5])
def test_a_kill_while_saving_leaves_the_old_file_or_the_new(tmp_path, saves_made):
    turn = killed_after(SAVING_FOR_EVER, tmp_path / "file", saves_made)
    assert (tmp_path / "file").read_bytes() in [bytes([n % 256]) * 2**20 for n in (turn, turn + 1)]
    remove_scratch_files(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_a_kill_while_driving_loses_no_tick(tmp_path):
    tick = killed_after(DRIVING, tmp_path / "mine.drive", 40)
    recording = load_recording(tmp_path / "mine.drive")
    assert recording.was_interrupted and recording.trace[-1].tick >= tick >= 40


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, full_disk):
    write_atomically(tmp_path / "file", "old")
    with full_disk(100), pytest.raises(UserError, match=r"cannot write .*file: "):
        write_atomically(tmp_path / "file", "new" * 100)
    with full_disk(100), pytest.raises(UserError):
        write_atomically(claim(tmp_path / "file"), "new" * 100)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("name", "stem"), [("Aux", "Aux_"), ("com1.", "com1_"), ("a/b", "a-b")])
def test_a_name_becomes_a_file_name_that_windows_takes(name, stem):
    assert file_stem(name) == stem


def test_a_save_waits_for_a_reader_that_holds_the_file(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def as_on_windows(scratch, path):
        if refusals:
            raise refusals.pop()
        replace(scratch, path)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_atomically(tmp_path / "file", "new")
    assert (tmp_path / "file").read_text() == "new" and not refusals


def test_a_drive_catches_up_once_the_disk_has_room(
    tmp_path, full_disk, short_run, short_experiment
):
    path, run = tmp_path / "mine.drive", short_run.branch(20)
    recorder = Recorder(path, run, short_experiment, "Mine", "script")
    with full_disk(path.stat().st_size + 10):
        for state in short_run.trace[21:25]:
            run.advance(controls_in(state))
            with pytest.raises(UserError, match="cannot write"):
                recorder.keep_up()
    assert len(load_recording(path).trace) == 21
    run.advance(controls_in(short_run.trace[25]))
    recorder.keep_up()
    assert np.array_equal(load_recording(path).trace, short_run.trace[:26])


def test_an_unwritable_saves_folder_is_named(cli, tmp_path, tiny_experiment_file):
    (blocked := tmp_path / "blocked").write_text("not a folder")
    status, _, said = cli("evolve", "--experiment", tiny_experiment_file, "--saves-dir", blocked)
    assert status == 2 and f"cannot write {blocked}" in said
    assert blocked.read_text() == "not a folder"


def test_runs_started_together_get_their_own_folders(tiny_experiment):
    with ThreadPoolExecutor(4) as copies:
        folders = list(copies.map(plan_evolution, [tiny_experiment] * 8, [0] * 8))
    assert len({folder.path for folder in folders}) == 8


def test_out_never_overwrites(cli, tmp_path, tiny_experiment_file):
    evolve = ("evolve", "--experiment", tiny_experiment_file, "--workers", 1, "--json", "--out")
    run = tmp_path / "a run, très [bold]"
    assert json.loads(cli(*evolve, run).out)["champion"] == str(run / "champion.json")
    before = outcome_of(run)
    status, _, said = cli(*evolve, run, "--seed", 1)
    assert status == 2 and "already holds an evolution" in said and outcome_of(run) == before

    (tmp_path / "log.csv").write_text("mine")
    status, _, said = cli(*evolve, tmp_path)
    assert status == 2 and "log.csv would be overwritten" in said
    assert (tmp_path / "log.csv").read_text() == "mine"


def test_resuming_a_finished_run_keeps_the_name_that_the_user_gave(cli, tiny_experiment):
    folder = plan_evolution(tiny_experiment, 0)
    resume = ("evolve", "--resume", folder.path, "--workers", 1)
    cli(*resume)
    rename(read_entry(folder.champion_path, Home.EVOLUTION), "My best")
    assert cli(*resume).status == 0 and Champion.load(folder.champion_path).name == "My best"
