"""Shares a generation among examiners. The results do not depend on how many there are."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from railsim.evolution.examiner import RESULT, Examiner
from railsim.evolution.genes import Genes
from railsim.evolution.processes import process_pool
from railsim.scenarios.experiment import Experiment
from railsim.sim.records import Table

MAX_GENOMES_PER_TASK = 250

_examiners: list[Examiner] = []  # a worker process's own


def _appoint(experiment: Experiment, seed: int) -> None:
    _examiners.append(Examiner(experiment, seed))


def _work(task: Callable[..., Table], *arguments: Any) -> Table:
    return task(_examiners[0], *arguments)


class Panel:
    def __init__(self, examiner: Examiner, pool: Executor | None, workers: int) -> None:
        self._examiner = examiner
        self._pool = pool
        self._workers = workers

    def examine(self, task: Callable[..., Table], genomes: Sequence[Genes], *more: Any) -> Table:
        """The results of an `Examiner` method, one for each genome."""
        rounds = -(-len(genomes) // (self._workers * MAX_GENOMES_PER_TASK))
        count = min(len(genomes), self._workers * rounds)
        # Dealt like cards, since neighbours are kin and cost about the same.
        shares = [genomes[first::count] for first in range(count)]
        if self._pool:
            futures = [self._pool.submit(_work, task, share, *more) for share in shares]
            parts = [future.result() for future in futures]
        else:
            parts = [task(self._examiner, share, *more) for share in shares]
        results = np.zeros(len(genomes), RESULT)
        for first, part in enumerate(parts):
            results[first::count] = part
        return results


@contextmanager
def open_panel(experiment: Experiment, seed: int, workers: int) -> Iterator[Panel]:
    """One worker means this process, so that evolution can itself run in a pool or on a cluster."""
    examiner = Examiner(experiment, seed)
    if workers == 1:
        yield Panel(examiner, None, 1)
        return
    with process_pool(workers, partial(_appoint, experiment, seed)) as pool:
        for _ in range(workers):
            pool.submit(int)  # starts each worker now
        examiner.compile()
        yield Panel(examiner, pool, workers)
