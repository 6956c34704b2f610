"""Drives a run's last population with stock neat-python, and prints the figures as JSON.

Started with NUMBA_DISABLE_JIT=1, so that the step is railsim's own, uncompiled.
"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from neat import ParallelEvaluator

from benchmarks.evolution.stock_network import stock_genome, stock_network
from railsim.evolution.breeding.genes import Genes
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.compiler.records import new_record
from railsim.sim.driver import sensors
from railsim.sim.driver.outputs import PRESSED_ABOVE
from railsim.sim.railway.lineside import lineside_at
from railsim.sim.scenario import Scenario
from railsim.sim.state import Controls, Outcome, State
from railsim.sim.step import start, step

SAMPLED_GENOMES = 10
SCENARIOS = 5


def workload(folder: EvolutionFolder) -> tuple[list[Genes], list[Scenario]]:
    """The run's last population, and one generation's worth of routes."""
    checkpoint, experiment = folder.checkpoint(), folder.plan().experiment
    assert checkpoint
    journeys = [make_journey(experiment, seed, "training") for seed in range(SCENARIOS)]
    genomes = [saved.genes(experiment.network) for saved in checkpoint.population.genomes.values()]
    return genomes, [journey.scenario for journey in journeys]


def sample_of(genomes: list[Genes]) -> list[Genes]:
    return genomes[:: len(genomes) // SAMPLED_GENOMES]


def _plain(record: Any) -> Any:
    """Python reads an object's attributes many times faster than a NumPy record's."""
    return SimpleNamespace(**dict(zip(record.dtype.names, record.item(), strict=True)))


def _ticks_driven(scenarios: list[Scenario], genome: Any, _config: Any) -> int:
    network, ticks = stock_network(genome), 0
    ranges = [sensors.SENSOR_RANGES[name] for name in load_experiment().network.sensors]
    readings: Any = [0.0] * sensors.SENSOR_COUNT
    np.seterr(over="ignore")  # the noise's hash wraps round on purpose
    for scenario in scenarios:
        state = _plain(new_record(State))
        start(scenario, state)
        while state.outcome == Outcome.RUNNING:
            sensors.read(scenario.setup, lineside_at(scenario, state), state, readings, 0)
            pairs = zip(readings, ranges, strict=False)
            scaled = [min(1.0, max(0.0, (x - low) / (high - low))) for x, (low, high) in pairs]
            throttle, brake, emergency, acknowledge, attention = network.activate(scaled)
            presses = emergency > PRESSED_ABOVE, acknowledge > PRESSED_ABOVE
            step(scenario, state, Controls(throttle, brake, *presses, attention))
        ticks += state.tick
    return ticks


def main(run: Path, workers: int) -> None:
    genomes, scenarios = workload(EvolutionFolder(run))
    plain = [
        Scenario(_plain(setup), curve, *([_plain(row) for row in table] for table in tables))
        for setup, curve, *tables in scenarios
    ]
    sample = [stock_genome(genes) for genes in sample_of(genomes)]
    with ParallelEvaluator(workers, partial(_ticks_driven, plain)) as evaluator:
        started_s = time.perf_counter()
        evaluator.evaluate(list(enumerate(sample)), None)
        wall_s = time.perf_counter() - started_s
    print(json.dumps({"ticks": sum(genome.fitness for genome in sample), "wall_s": wall_s}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
