"""Real processes and real signals. `python -m benchmarks.kills` does many more kills."""

import enum
import os
import random
import signal
import sys
import time

import pytest

from benchmarks.kills import (
    EXPERIMENT,
    leaves_nothing_running,
    outcome_of,
    start_evolving,
    wait_until,
)
from railsim.cli import main

GENERATIONS = 30
ENDLESS = 10**6
EVOLVE = ("evolve", "--experiment", EXPERIMENT, "--generations", GENERATIONS)
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uninterrupted")
    with pytest.raises(SystemExit, match=r"^0$"):
        main([*map(str, EVOLVE), "--workers=1", f"--out={folder}"])
    outcome = outcome_of(folder)
    assert {"champion.json", "checkpoint.json", "log.csv", "run.json"} < outcome.keys()
    return outcome


@pytest.fixture
def evolving(tmp_path):
    """Starts an evolution in `tmp_path`, and makes sure that it ends with the test."""
    started = []

    def start(generations, workers, **settings):
        started.append(start_evolving(tmp_path, generations, workers, **settings))
        return started[-1]

    yield start
    for process in started:
        process.kill()


def resumed(cli, folder):
    assert cli("evolve", "--resume", folder, "--workers", 1).status == 0
    return outcome_of(folder)


@pytest.mark.parametrize("workers", [2, 5])
def test_more_workers_give_the_same_run_as_one(cli, tmp_path, uninterrupted, workers):
    assert cli(*EVOLVE, "--workers", workers, "--out", tmp_path).status == 0
    assert outcome_of(tmp_path) == uninterrupted


def test_another_seed_gives_another_run(cli, tmp_path, uninterrupted):
    assert cli(*EVOLVE, "--workers", 1, "--seed", 1, "--out", tmp_path).status == 0
    assert outcome_of(tmp_path)["log.csv"] != uninterrupted["log.csv"]


@pytest.mark.parametrize(
    ("workers", "after"), [(1, "run.json"), (1, "checkpoint.json"), (2, "champion.json")]
)
def test_a_killed_run_resumes_to_the_same_files(
    cli, tmp_path, evolving, uninterrupted, workers, after
):
    process = evolving(GENERATIONS, workers, FINAL_TEST_ROUTES=ENDLESS)  # the kill is never late
    wait_until((tmp_path / after).exists, process)
    time.sleep(random.Random(after).uniform(0, 0.05))
    process.kill()
    assert leaves_nothing_running(process) and process.returncode != 0
    assert resumed(cli, tmp_path) == uninterrupted


@needs_signals
@pytest.mark.parametrize("moment", ["starting", "evolving"])
def test_ctrl_c_says_how_to_carry_on(tmp_path, evolving, moment):
    process = evolving(ENDLESS, 2)
    if moment == "evolving":
        wait_until((tmp_path / "checkpoint.json").exists, process)
    else:
        wait_until((tmp_path / "log.csv").exists, process)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    _, said = process.communicate(timeout=60)
    assert process.returncode == 130
    assert said.strip() == f"Interrupted. To carry on: railsim evolve --resume {tmp_path}"


def test_a_run_in_progress_keeps_a_second_copy_out(cli, tmp_path, evolving):
    process = evolving(ENDLESS, 1)
    wait_until((tmp_path / "checkpoint.json").exists, process)
    for second in (("evolve", "--resume", tmp_path), (*EVOLVE, "--out", tmp_path)):
        status, _, said = cli(*second)
        assert status == 2 and "another railsim" in said
    assert process.poll() is None


def test_a_full_disk_stops_the_run_and_spoils_nothing(cli, tmp_path, full_disk, uninterrupted):
    with full_disk(8000):  # room for the plan, but not for a checkpoint
        status, _, said = cli(*EVOLVE, "--workers", 1, "--out", tmp_path)
    assert status == 2 and f"cannot write {tmp_path}" in said and "--resume" in said
    with (tmp_path / "log.csv").open("a") as log:
        log.write("31,0.5,")  # a row that the disk cut short
    assert resumed(cli, tmp_path) == uninterrupted


@pytest.mark.parametrize("experiment", ["railsim", "rail-002", "rail-003b"])
def test_numpy_is_never_handed_an_enum_member(cli, tmp_path, monkeypatch, experiment):
    # It would ask the enum for attributes, and discard a Ctrl-C that arrived meanwhile.
    asked = set()

    def missing(enum_class, name):
        asked.add(name)
        raise AttributeError(name)

    monkeypatch.setattr(enum.EnumType, "__getattr__", missing, raising=False)
    options = ("--generations", 1, "--workers", 1, "--out", tmp_path)
    assert cli("evolve", "--experiment", experiment, *options).status == 0
    assert not {name for name in asked if name.startswith("__array")}
