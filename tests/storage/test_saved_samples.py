"""Files that earlier versions saved. If one stops opening, mend the reader, not the sample."""

import csv
import gzip
import json
import re
import shutil

import numpy as np
import pytest

from railsim.analysis.study.plan import StudyPlan
from railsim.driving.drivers import ReferenceDriver
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.paths import PACKAGE_DIR
from railsim.storage.catalogue import evaluate, open_driver
from railsim.storage.recording import load_recording
from railsim.storage.settings import Settings
from railsim.trials.design.design import Design
from railsim.trials.leaderboard import Result
from railsim.trials.running.answers import Rating
from railsim.trials.running.participants import Participant


def holds(read, saved):
    """Nothing saved is lost or changed on reading. Later versions may add keys."""
    if isinstance(saved, dict):
        kept = saved.keys() - {"graft_share"}  # a setting that no longer does anything
        return all(key in read and holds(read[key], saved[key]) for key in kept)
    if isinstance(saved, list):
        return len(read) == len(saved) and all(map(holds, read, saved, strict=False))
    return read == saved


@pytest.mark.parametrize(
    ("kind", "pattern"),
    [
        (Settings, "settings-v1.json"),
        (StudyPlan, "study-v1.json"),
        (Result, "leaderboard-result-v1.json"),
        (Participant, "trial-v1/participants/*/participant.json"),
        (Rating, "trial-v1/participants/*/rating-*.json"),
    ],
)
def test_a_document_opens_whole(fixtures_dir, kind, pattern):
    (path,) = fixtures_dir.glob(pattern)
    assert holds(kind.load(path).to_data(), json.loads(path.read_bytes()))


def test_a_trial_opens_whole(fixtures_dir):
    path = fixtures_dir / "trial-v1" / "trial.json"
    saved = json.loads(path.read_bytes()) | {"version": Design.VERSION}
    for condition in saved["conditions"]:
        condition["seeds"] = [[condition.pop("seed")]]
    assert holds(Design.load(path).to_data(), saved)


def test_a_champion_opens_whole_and_drives(fixtures_dir):
    path = fixtures_dir / "champion-v1.json"
    driver, experiment, champion = open_driver(path)
    assert holds(champion.to_data(), json.loads(path.read_bytes()))
    (card,) = evaluate(driver, experiment, [0])
    assert card.distance_m > 1000


def test_a_run_opens_whole_and_resumes(fixtures_dir, tmp_path, cli):
    folder = EvolutionFolder(shutil.copytree(fixtures_dir / "run-v1", tmp_path / "run"))
    documents = {"run.json": folder.plan()}  # tests/evolution/test_resuming.py has the checkpoint
    documents["champion.json"] = open_driver(folder.champion_path).champion
    for name, document in documents.items():
        assert holds(document.to_data(), json.loads((folder.path / name).read_bytes()))
    lines = (folder.path / "log.csv").read_text().splitlines()
    rows = list(csv.DictReader(lines))
    saved = [{name: float(cell) for name, cell in row.items()} for row in rows]
    assert len(saved) == 2 and holds([row.model_dump() for row in folder.log()], saved)

    assert cli("evolve", "--resume", folder.path, "--workers", 1).status == 0
    assert [row.generation for row in folder.log()] == [1, 2, 3, 4]


def test_a_recording_opens_whole(fixtures_dir):
    path = fixtures_dir / "recording-v1.drive"
    with gzip.open(path) as file:
        header = json.loads(file.readline())
        rows = np.frombuffer(file.read(), list(header["columns"].items()))
    recording = load_recording(path)
    assert holds(recording.header.to_data(), header) and recording.scorecard().stops_made == 2
    shared = set(rows.dtype.names) & set(recording.trace.dtype.names)
    assert shared > {"position_m", "speed_mps", "throttle", "brake", "aspect", "attention"}
    assert all(np.array_equal(recording.trace[name], rows[name]) for name in shared)


def test_an_interrupted_recording_opens_and_can_be_driven_on(fixtures_dir):
    recording = load_recording(fixtures_dir / "recording-v1-interrupted.drive")
    assert recording.was_interrupted and len(recording.trace) == 21
    ReferenceDriver().finish(run := recording.run())
    assert run.state.stops_made == 2


def test_every_format_has_a_sample(fixtures_dir):
    source = b"".join(path.read_bytes() for path in PACKAGE_DIR.rglob("*.py"))
    formats = set(re.findall(rb'\bKIND = "([\w-]+)"', source))
    samples = b"".join(path.read_bytes() for path in fixtures_dir.rglob("*.*"))
    samples += gzip.decompress((fixtures_dir / "recording-v1.drive").read_bytes())
    assert b"champion" in formats and formats <= set(re.findall(rb'"railsim-([\w-]+)"', samples))
