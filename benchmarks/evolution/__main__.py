"""Evolution's speed beside stock neat-python's, its use of two cores, its memory and its scaling.

python -m benchmarks.evolution [--seed 0] [--peer CHECKOUT [--rounds 1] | --scaling]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.evolution.stock_network import stock_genome, stock_network
from benchmarks.evolution.stock_run import sample_of, workload
from railsim.evolution.breeding.genes import Genes
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.sim.batch import final_states
from railsim.sim.network.wiring import wire, wire_inputs
from railsim.sim.packing import batch_of

ROOT = Path(__file__).resolve().parents[2]
WORKERS = 2
GENERATIONS = 350


def evolve(
    out: Path, experiment: str, generations: int, workers: int, seed: int, checkout: Path = ROOT
) -> dict[str, Any]:
    """The whole command, timed from outside so that starting up counts."""
    options = {"experiment": experiment, "generations": generations, "workers": workers}
    words = [f"--{name}={value}" for name, value in (options | {"seed": seed, "out": out}).items()]
    command = [sys.executable, "-m", "railsim", "evolve", "--tuned", "--json", *words]
    started_s, worker_mb = time.perf_counter(), 0.0
    place = {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}
    process = psutil.Popen(command, **place, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    while True:
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=1.0)
            break
        with suppress(psutil.NoSuchProcess):
            sizes_mb = [each.memory_info().rss / 1e6 for each in (process, *process.children())]
            worker_mb = max([worker_mb, *sizes_mb])
    return json.loads(output) | {"wall_s": time.perf_counter() - started_s, "worker_mb": worker_mb}


def stock_call_us(genomes: list[Genes]) -> float:
    """The mean cost of `activate` alone, on one core with the other idle."""
    networks = [stock_network(stock_genome(genes)) for genes in genomes]
    readings, calls = [0.5] * len(networks[0].input_nodes), 30_000 // len(networks)
    rounds_us = []
    for _ in range(7):
        started_s = time.perf_counter()
        for network in networks:
            for _ in range(calls):
                network.activate(readings)
        rounds_us.append((time.perf_counter() - started_s) / (calls * len(networks)) * 1e6)
    return statistics.median(rounds_us)


def same_genomes(folder: EvolutionFolder) -> dict[str, Any]:
    genomes, scenarios = workload(folder)
    module = "benchmarks.evolution.stock_run"
    command = [sys.executable, "-m", module, str(folder.path), str(WORKERS)]
    uncompiled = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    stock = json.loads(subprocess.check_output(command, env=uncompiled, stderr=subprocess.DEVNULL))
    inputs = wire_inputs(folder.plan().experiment.network.sensor_ranges())
    networks = [wire(inputs, *genes)[0] for genes in sample_of(genomes)]
    return {
        "mean_links": statistics.fmean(len(links) for _, links in genomes),
        "sample_ticks_in_railsim": int(final_states(batch_of(scenarios), networks)["tick"].sum()),
        "sample_ticks_in_stock": stock["ticks"],
        "stock_ticks_per_s": stock["ticks"] / stock["wall_s"],
        "stock_call_us": stock_call_us(genomes),
    }


def speed(scratch: Path, seed: int) -> dict[str, Any]:
    two = evolve(scratch / "two", "rail-003b", GENERATIONS, WORKERS, seed)
    stock = same_genomes(EvolutionFolder(scratch / "two"))
    one = evolve(scratch / "one", "rail-003b", GENERATIONS, 1, seed)
    ticks_per_s = two["ticks"] / two["wall_s"]
    return stock | {
        "ticks": two["ticks"],
        "wall_s": two["wall_s"],
        "ticks_per_s": ticks_per_s,
        "times_stock": ticks_per_s / stock["stock_ticks_per_s"],
        "times_stock_network_alone": ticks_per_s * stock["stock_call_us"] / 1e6 / WORKERS,
        "one_worker_wall_s": one["wall_s"],
        "two_workers_speed_up": one["wall_s"] / two["wall_s"],
        "worker_mb": two["worker_mb"],
        "champion_stops_a_run": 8 * two["test"]["stops_share"],
    }


def beside(peer: Path, rounds: int, scratch: Path, seed: int) -> dict[str, Any]:
    """The runs take turns, so that a busy spell of the machine falls on all three alike."""
    evolve(scratch / "peer-warm-up", "rail-003b", 1, 1, seed, peer)
    kinds = {"two": (WORKERS, ROOT), "peer": (WORKERS, peer), "one": (1, ROOT)}
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in kinds}
    for turn in range(rounds):
        for name, (workers, checkout) in kinds.items():
            out = scratch / f"{name}-{turn}"
            runs[name].append(evolve(out, "rail-003b", GENERATIONS, workers, seed, checkout))
    rates = {
        name: statistics.median(run["ticks"] / run["wall_s"] for run in each)
        for name, each in runs.items()
    }
    return {
        "ticks": {name: each[0]["ticks"] for name, each in runs.items()},
        "wall_s": {name: [round(run["wall_s"], 2) for run in each] for name, each in runs.items()},
        "ticks_per_s": rates,
        "times_peer": rates["two"] / rates["peer"],
        "two_workers_speed_up": rates["two"] / rates["one"],
        "worker_mb": max(run["worker_mb"] for run in runs["two"]),
    }


def scaling(scratch: Path, seed: int) -> dict[str, Any]:
    crowd = scratch / "crowd.toml"
    crowd.write_text('based_on = "rail-003b"\nevolution.population = 1500\n', encoding="utf-8")
    base = evolve(scratch / "base", "rail-003b", 50, WORKERS, seed)
    larger = {
        "population": evolve(scratch / "crowd", str(crowd), 50, WORKERS, seed),
        "generations": evolve(scratch / "long", "rail-003b", 500, WORKERS, seed),
    }
    return {
        f"ten_times_the_{name}": {
            "wall_ratio": run["wall_s"] / base["wall_s"],
            "ticks_ratio": run["ticks"] / base["ticks"],
            "worker_mb": run["worker_mb"],
        }
        for name, run in larger.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scaling", action="store_true", help="time tenfold runs instead")
    parser.add_argument(
        "--peer", type=Path, help="time another checkout of railsim instead of stock"
    )
    parser.add_argument("--rounds", type=int, default=1, help="how often to time the peer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        evolve(Path(scratch, "warm-up"), "rail-003b", 1, 1, options.seed)  # fills the kernel cache
        measure = scaling if options.scaling else speed
        if options.peer:
            measure = partial(beside, options.peer.resolve(), options.rounds)
        figures = measure(Path(scratch), options.seed)
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
