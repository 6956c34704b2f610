"""Some genomes on some scenarios. They start driving as they are entered."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from railsim.driving.score import score
from railsim.evolution.breeding.genome import Genome
from railsim.evolution.scoring.crew import Crew
from railsim.evolution.scoring.fitness import FITNESS
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.batch import RunQueue
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.network.wiring import wire_inputs
from railsim.sim.packing import Batch
from railsim.sim.state import Outcome

FEWEST_AT_ONCE = 4
TALLIES = (
    "runs",
    "ticks",
    "score",
    "survival",
    "idle_rate",
    "mean_attention",
    "violations",
    "stops",
    "crashes",
)


class Results:
    """A row for each genome. Totals are worked out when asked for, so breeding need not wait."""

    def __init__(self, fitness: Floats, add_up: Callable[[], Floats]) -> None:
        self.fitness = fitness  # a column for each scenario
        self._add_up = add_up

    @cached_property
    def totals(self) -> Floats:
        """A column for each of TALLIES, summed over the runs that the genome drove."""
        return self._add_up()

    def total(self, tally: str) -> Floats:
        return self.totals[:, TALLIES.index(tally)]

    def mean(self, tally: str) -> Floats:
        return self.total(tally) / self.total("runs")


class Heat:
    """A crew drives one heat at a time."""

    def __init__(
        self,
        crew: Crew,
        experiment: Experiment,
        batch: Batch,
        entrants: int,
        give_up_late_s: float = math.inf,
    ) -> None:
        """Room is made for about `entrants` genomes."""
        self._crew, self._batch, self._give_up_late_s = crew, batch, give_up_late_s
        self._entrants, self._fitness = entrants, FITNESS[experiment.evolution.fitness]
        self._inputs = wire_inputs(experiment.network.sensor_ranges())
        self._places: dict[Genome, int] = {}
        self._waiting: list[Genome] = []
        self._earlier_fitness: list[Floats] = []  # from queues that filled up
        self._earlier_totals: list[Floats] = []
        self._queue = self._new_queue()

    def enter(self, genome: Genome) -> None:
        """Genomes join the queue in ever larger groups: soon at first, and cheaply later."""
        if genome not in self._places:
            self._places[genome] = len(self._places)
            self._waiting.append(genome)
            if len(self._waiting) >= max(FEWEST_AT_ONCE, len(self._places) // 2):
                self._queue_waiting()

    def enter_all(self, genomes: Iterable[Genome]) -> None:
        for genome in genomes:
            self.enter(genome)
        self._queue_waiting()

    def results(self, genomes: list[Genome]) -> Results:
        """Ends the heat. The genomes may be in any order, and are entered if they have not been."""
        self.enter_all(genomes)
        self._crew.finish()
        order = [self._places[genome] for genome in genomes]
        finals, setups = self._queue.finals, self._batch.setups
        return Results(
            np.concatenate([*self._earlier_fitness, self._fitness(finals, setups)])[order],
            lambda: np.concatenate([*self._earlier_totals, _totals(finals, setups)])[order],
        )

    def _new_queue(self) -> RunQueue:
        queue = RunQueue(self._batch, self._inputs, self._entrants, self._give_up_late_s)
        self._crew.begin(queue)
        return queue

    def _queue_waiting(self) -> None:
        while self._waiting:
            del self._waiting[: self._queue.add([genome.packed for genome in self._waiting])]
            self._crew.wake()
            if self._waiting:  # the queue is full
                self._crew.finish()
                self._earlier_fitness.append(self._fitness(self._queue.finals, self._batch.setups))
                self._earlier_totals.append(_totals(self._queue.finals, self._batch.setups))
                self._queue = self._new_queue()


def _totals(final: Table, setups: Table) -> Floats:
    crashed = final["outcome"] == Outcome.CRASHED.value
    per_run = {
        "runs": np.ones(final.shape),
        "ticks": final["tick"],
        "score": score(final, setups),
        "survival": ~crashed & (final["outcome"] != Outcome.SERVICE_FAILED.value),
        "idle_rate": final["idle_ticks"] / final["tick"],
        "mean_attention": final["attention_sum"] / final["tick"],
        "violations": final["signals_passed_at_danger"],
        "stops": final["stops_made"],
        "crashes": crashed,
    }
    totals: Floats = np.array([per_run[name] for name in TALLIES]).sum(axis=2).T
    return totals
