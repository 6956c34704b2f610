"""Kills small evolutions at random moments, and checks that each resumes as if it had not been.

python -m benchmarks.kills [--kills 50] [--seed 0]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).resolve().parent.parent
EXPERIMENT = ROOT / "tests" / "fixtures" / "tiny.toml"
GENERATIONS = 60
PATIENCE_S = 180.0

# Saves a checkpoint after every generation, so that many kills land in the middle of a save.
_ALWAYS_SAVING = """
from unittest import mock
from railsim.cli import main
with mock.patch.multiple(
    "railsim.evolution.trainer", CHECKPOINT_EVERY_S=0.0, CHECKPOINT_TIME_SHARE=1e9, **{settings}
):
    main()
"""


def start_evolving(
    folder: Path, generations: int, workers: int, **settings: int
) -> subprocess.Popen[str]:
    """`railsim evolve` in a process group of its own, once it has made its folder.

    `settings` replace constants of the trainer.
    """
    options = {"experiment": EXPERIMENT, "generations": generations, "workers": workers}
    words = [f"--{name}={value}" for name, value in (options | {"out": folder}).items()]
    process = subprocess.Popen(
        [sys.executable, "-c", _ALWAYS_SAVING.format(settings=settings), "evolve", *words],
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    wait_until((folder / "run.json").exists, process)
    return process


def wait_until(is_ready: Callable[[], object], process: subprocess.Popen[str]) -> None:
    deadline_s = time.monotonic() + PATIENCE_S
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline_s:
            process.kill()
            raise RuntimeError(f"the process never got there: {process.communicate()[1]}")
        time.sleep(0.005)


def leaves_nothing_running(process: subprocess.Popen[str]) -> bool:
    """Every descendant inherits standard error, so that closes only when the last has gone."""
    with suppress(subprocess.TimeoutExpired):
        process.communicate(timeout=PATIENCE_S)
        return True
    return False


def outcome_of(folder: Path) -> dict[str, Any]:
    """Every file of a run, less the time at which the run was started."""
    files = {}
    for path in sorted(folder.rglob("*.*")):
        if path.name != ".lock":
            text = path.read_text(encoding="utf-8", errors="replace")
            data = json.loads(text) | {"created": None} if path.suffix == ".json" else text
            files[path.relative_to(folder).as_posix()] = data
    return files


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    with tempfile.TemporaryDirectory() as scratch:
        durations_s = {}
        for workers in (1, 2):
            process = start_evolving(Path(scratch, f"whole-{workers}"), GENERATIONS, workers)
            started_s = time.monotonic()
            process.communicate()
            durations_s[workers] = time.monotonic() - started_s
        expected = outcome_of(Path(scratch, "whole-1"))
        kills = same = tries = 0
        while kills < arguments.kills:
            folder, workers = Path(scratch, str(tries := tries + 1)), 1 + kills % 2
            process = start_evolving(folder, GENERATIONS, workers)
            time.sleep(chance.uniform(0, durations_s[workers]))
            if process.poll() is not None:
                process.communicate()
                continue  # it finished first, so this is no kill
            family = [psutil.Process(process.pid), *psutil.Process(process.pid).children()]
            process.kill()
            is_clean = leaves_nothing_running(process)
            if is_clean and outcome_of(folder) == expected:
                continue  # it had only to exit, so this is no kill either
            was_saving = any(folder.rglob(".*tmp"))
            log = folder / "log.csv"
            reached = log.read_bytes().count(b"\n") - 1 if log.exists() else 0
            resume = [sys.executable, "-m", "railsim", "evolve", "--resume", folder, "--workers=1"]
            resumed = subprocess.run(resume, cwd=ROOT, capture_output=True, check=False)
            is_same = is_clean and resumed.returncode == 0 and outcome_of(folder) == expected
            kills, same = kills + 1, same + is_same
            print(
                f"kill {kills}: generation {reached}, {len(family)} processes"
                f"{', in the middle of a save' * was_saving}: {'same' if is_same else 'DIFFERENT'}"
            )
    print(f"{same} of {kills} left no process and resumed to the same champions and population")
    sys.exit(same != kills)


if __name__ == "__main__":
    main()
