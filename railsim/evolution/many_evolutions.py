"""Many evolutions at once, each in stints that any worker can take.

A stint carries its checkpoint out and its results back, so workers need no shared disk, and
an interruption costs each evolution one stint at most.
"""

import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from railsim.evolution.breeding.checkpoint import Checkpoint
from railsim.evolution.runs.folder import EvolutionFolder, EvolutionPlan, LogRow
from railsim.evolution.trainer import Trainer
from railsim.processes.cluster import Workers
from railsim.storage.champion import Champion

STINT_S = 30.0
_LOOK_FOR_WORKERS_EVERY_S = 5.0

_one_at_a_time = threading.Lock()  # breeding has one random generator, and workers have threads


class Stint(NamedTuple):
    checkpoint: Checkpoint
    rows: list[LogRow]
    champions: list[Champion]


def generations_done(folder: EvolutionFolder) -> int:
    checkpoint = folder.checkpoint()
    return checkpoint.generation if checkpoint else 0


def evolve_in_stints(
    folders: Iterable[EvolutionFolder], workers: Workers, stint_s: float = STINT_S
) -> Iterator[tuple[EvolutionFolder, int]]:
    """Finish evolutions, earliest first. Yields one and its generation at each saving.

    One that fails does not hold up the others: its error is raised once they are done.
    """
    waiting = deque(folders)
    failures: list[BaseException] = []
    running: dict[Future[Stint], EvolutionFolder] = {}
    while waiting or running:
        places = max(1, workers.present())
        while waiting and len(running) < places:
            folder = waiting.popleft()
            task = workers.executor.submit(_evolve, folder.plan(), folder.checkpoint(), stint_s)
            running[task] = folder
        for task in wait(running, _LOOK_FOR_WORKERS_EVERY_S, FIRST_COMPLETED).done:
            folder = running.pop(task)
            if failure := task.exception():
                failure.add_note(f"while evolving {folder.path}")
                failures.append(failure)
                continue
            _store(folder, stint := task.result())
            if stint.checkpoint.generation < folder.plan().generations:
                waiting.appendleft(folder)
            yield folder, stint.checkpoint.generation
    if failures:
        raise failures[0]


def _evolve(plan: EvolutionPlan, checkpoint: Checkpoint | None, stint_s: float) -> Stint:
    with _one_at_a_time, TemporaryDirectory(prefix="railsim-") as scratch:
        folder = EvolutionFolder.create(plan, Path(scratch))
        if checkpoint:
            folder.save_checkpoint(checkpoint)
        ends_s = time.monotonic() + stint_s
        Trainer(folder).run(1, lambda _: time.monotonic() < ends_s)
        reached = folder.checkpoint()
        assert reached
        return Stint(reached, folder.log(), [Champion.load(p) for p in folder.champion_paths()])


def _store(folder: EvolutionFolder, stint: Stint) -> None:
    with folder.locked():
        folder.restart_log(stint.checkpoint.generation - len(stint.rows))
        for row in stint.rows:
            folder.append_log(row)
        for champion in stint.champions:
            folder.save_champion(champion)
        folder.save_checkpoint(stint.checkpoint)  # last, since it says that the rest is there
