import multiprocessing
import os
import subprocess
import sys
import time

import psutil
import pytest

from railsim.evolution.background import DIED, NICENESS, BackgroundEvolution
from railsim.evolution.runs.folder import generation_of
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.trainer import Trainer
from railsim.processes.spawning import SPAWN
from railsim.storage.champion import Champion

ENDLESS = 100_000


def wait_until(condition, evolution=None, patience_s=240):
    deadline_s = time.monotonic() + patience_s
    while not condition():
        assert time.monotonic() < deadline_s, "it never happened"
        time.sleep(0.02)
        if evolution:
            evolution.poll()


def trainers(parent=None):
    children = psutil.Process(parent).children(recursive=True)
    return [
        each for each in children if is_alive(each) and "spawn_main" in " ".join(each.cmdline())
    ]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def has_gone_quiet(evolution):
    generation = evolution.generation
    time.sleep(0.3)
    evolution.poll()
    return evolution.generation == generation


def test_a_run_that_is_held_killed_and_continued_ends_like_an_unbroken_one(tiny_experiment):
    others = set(trainers())
    evolution = BackgroundEvolution(plan_evolution(tiny_experiment, 3, 6))
    evolution.hold()
    evolution.start(1)
    try:
        wait_until(lambda: evolution.rows, evolution)
        (trainer,) = set(trainers()) - others
        assert trainer.nice() != psutil.Process().nice() or os.nice(0) >= NICENESS
        evolution.pause()
        evolution.release()
        assert evolution.is_paused and has_gone_quiet(evolution) and evolution.generation == 1

        trainer.kill()
        wait_until(lambda: not evolution.is_running, evolution)
        assert [evolution.take_error(), evolution.take_error()] == [DIED, ""]

        evolution.start(1)
        wait_until(lambda: not evolution.is_running, evolution)
    finally:
        evolution.close()
    assert not evolution.error and [row.generation for row in evolution.rows] == [1, 2, 3, 4, 5, 6]
    assert evolution.champions == evolution.folder.champion_paths()
    assert list(evolution.races) == [generation_of(path) for path in evolution.champions]
    assert len(evolution.races[1].racers) == 7
    unbroken = plan_evolution(tiny_experiment, 3, 6)
    Trainer(unbroken).run(1)
    folders = unbroken, evolution.folder
    assert len({Champion.load(each.champion_path).brain.model_dump_json() for each in folders}) == 1


def test_closing_before_the_first_generation_is_no_error(tiny_experiment):
    others = set(trainers())
    evolution = BackgroundEvolution(plan_evolution(tiny_experiment, 0, ENDLESS))
    evolution.start(1)
    evolution.close()
    assert not (evolution.is_running or evolution.error or set(trainers()) - others)


def test_stopping_ends_even_if_the_pipe_stays_open(tiny_experiment, monkeypatch):
    # As on Windows, where this process holds the far end until the child has taken it.
    near_end, far_end = SPAWN.Pipe()
    monkeypatch.setattr(SPAWN, "Pipe", lambda: (near_end, multiprocessing.Pipe()[1]))
    evolution = BackgroundEvolution(plan_evolution(tiny_experiment, 0, ENDLESS))
    with far_end:
        evolution.start(1)
        evolution.stop()
        wait_until(lambda: not evolution.is_running, evolution, patience_s=20)
    assert not evolution.error


def test_a_run_that_another_process_has_is_refused_in_words(tiny_experiment):
    evolution = BackgroundEvolution(plan_evolution(tiny_experiment, 0))
    with evolution.folder.locked():
        evolution.start(1)
        wait_until(lambda: not evolution.is_running, evolution)
    assert "another railsim" in evolution.error


WINDOW = """
import sys, time
from pathlib import Path
from railsim.evolution.background import BackgroundEvolution
from railsim.evolution.runs.folder import EvolutionFolder
evolution = BackgroundEvolution(EvolutionFolder(Path(sys.argv[1])))
evolution.start(int(sys.argv[2]))
while not (evolution.champions or evolution.error):
    evolution.poll()
    time.sleep(0.02)
print(evolution.champions[-1], flush=True)
input()
"""


@pytest.mark.parametrize(("ending", "workers"), [("killed", 2), ("crashed", 1)])
def test_a_window_that_dies_leaves_no_process_and_loses_no_champion(
    tiny_experiment, ending, workers
):
    folder = plan_evolution(tiny_experiment, 0, ENDLESS)
    command = [sys.executable, "-c", WINDOW, str(folder.path), str(workers)]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as window:
        try:
            announced = window.stdout.readline().strip()
            family = psutil.Process(window.pid).children(recursive=True)
            assert trainers(window.pid)
            if ending == "crashed":
                window.stdin.close()
                window.wait(60)
        finally:
            window.kill()
    wait_until(lambda: not any(map(is_alive, family)))
    assert announced in map(str, folder.champion_paths())
    assert Champion.load(folder.champion_path).generation >= 1
