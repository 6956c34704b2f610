"""Shares a generation among scorers. The results do not depend on how many there are.

This process is one of the workers, so that a run keeps exactly as many processes busy as it has
workers, and with one worker it can itself run in a pool or on a cluster.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from railsim.evolution.breeding.genes import Genes
from railsim.evolution.scoring.scorer import RESULT, Scorer
from railsim.processes.spawning import process_pool
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.compiler.records import Table

Task = Callable[..., Table]
"""An `Scorer` method that gives a result for each of some genomes."""

MAX_GENOMES_AT_ONCE = 250
SHARE_STEP = 1.01

_examiners: list[Scorer] = []  # a pool process's own


def _appoint(experiment: Experiment, seed: int) -> None:
    _examiners.append(Scorer(experiment, seed))
    _examiners[0].compile()


def _work_in_pool(task: Task, genomes: Sequence[Genes], *more: Any) -> Table:
    return _work(_examiners[0], task, genomes, *more)


def _work(scorer: Scorer, task: Task, genomes: Sequence[Genes], *more: Any) -> Table:
    results = np.zeros(len(genomes), RESULT)
    for first in range(0, len(genomes), MAX_GENOMES_AT_ONCE):
        some = slice(first, first + MAX_GENOMES_AT_ONCE)
        results[some] = task(scorer, genomes[some], *more)
    return results


class ScoringPool:
    def __init__(self, scorer: Scorer, pool: Executor | None = None, size: int = 0) -> None:
        self._scorer = scorer
        self._pool = pool
        self._pool_size = size
        self._starting = [pool.submit(int) for _ in range(size)] if pool else []
        self._own_weight = 1.0  # this process's share, in shares of a pool process

    def examine(
        self,
        task: Task,
        genomes: Sequence[Genes],
        *more: Any,
        chore: Callable[[], None] = lambda: None,
    ) -> Table:
        """The chore is any other work of this process's, done while the pool is busy."""
        if not self._pool or wait(self._starting, timeout=0).not_done:
            chore()
            return _work(self._scorer, task, genomes, *more)
        # Dealt like cards, since neighbours are kin and cost about the same.
        order = np.argsort(np.arange(len(genomes)) % 7, kind="stable")
        own_count = round(len(order) * self._own_weight / (self._own_weight + self._pool_size))
        shares = [order[:own_count], *np.array_split(order[own_count:], self._pool_size)]
        own, *others = ([genomes[index] for index in share.tolist()] for share in shares)
        futures = [self._pool.submit(_work_in_pool, task, share, *more) for share in others]
        chore()
        parts = [_work(self._scorer, task, own, *more)]
        step = 1 / SHARE_STEP if all(future.done() for future in futures) else SHARE_STEP
        self._own_weight = min(2.0, max(0.5, self._own_weight * step))  # so that all end together
        results = np.zeros(len(genomes), RESULT)
        results[order] = np.concatenate([*parts, *(future.result() for future in futures)])
        return results


@contextmanager
def open_scoring_pool(experiment: Experiment, seed: int, workers: int) -> Iterator[ScoringPool]:
    scorer = Scorer(experiment, seed)
    if workers == 1:
        yield ScoringPool(scorer)
        return
    scorer.compile()
    with process_pool(workers - 1, partial(_appoint, experiment, seed)) as pool:
        yield ScoringPool(scorer, pool, workers - 1)
