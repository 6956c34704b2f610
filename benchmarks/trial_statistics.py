"""Simulates trials with known effects, and counts false alarms, finds and intervals that cover.

Each trial crosses two factors within participants, who differ in skill, on routes that differ too.
"""

import argparse
import gc
import json
from collections import defaultdict

import numpy as np
from scipy import special

from railsim.trials.design.allocation import balanced_orders
from railsim.trials.design.analysis_plan import AnalysisPlan
from railsim.trials.design.design import Factor
from railsim.trials.measures.run_measures import AMOUNT, ANY, COUNT, Range
from railsim.trials.statistics.contrasts import Sample, against_a_driver
from railsim.trials.statistics.effects import effects_of

FACTORS = Factor(name="A", levels=("a0", "a1")), Factor(name="B", levels=("b0", "b1"))
RANGES = {"lateness": ANY, "score": Range(0, 100), "count": COUNT, "reaction": AMOUNT}
PLACES = np.argsort(balanced_orders(4), axis=1)
ROUTES = np.array([-0.4, 0.3, -0.1, 0.2])
NOTHING, PLANTED = np.zeros(4), np.array([0.0, 0.0, 0.3, 1.3])
CONTRASTS = np.array([[-0.5, -0.5, 0.5, 0.5], [-0.5, 0.5, -0.5, 0.5], [1, -1, -1, 1]])


def simulated(kind: str, shifts: np.ndarray, people: int, random: np.random.Generator) -> Sample:
    rows = np.arange(people) % 4
    badness = shifts + ROUTES[PLACES[rows]] + random.normal(0, 0.5, (people, 1))
    noise = random.normal(0, 0.5, badness.shape)
    values = {
        "lateness": 20 * (badness + noise),
        "score": 100 * special.expit(2 - badness - noise),
        "count": random.poisson(0.5 * np.exp(badness)),
        "reaction": 0.7 * np.exp(0.4 * (badness + noise)),
    }[kind]
    return Sample(values[:, None, :].astype(float), 0 * rows, rows, 4, RANGES[kind])


def rates(kind: str, shifts: np.ndarray, people: int, trials: int) -> dict[str, float]:
    random, plan = np.random.default_rng(0), AnalysisPlan(primary=kind)
    means = simulated(kind, shifts, 400_000, random).values.mean(axis=(0, 1))
    truths = CONTRASTS @ means if shifts.any() else np.zeros(3)
    tallies = defaultdict(list)
    for _ in range(trials):
        sample = simulated(kind, shifts, people, random)
        effects = effects_of({kind: sample}, FACTORS, plan)
        found = {each.effect: each.p_holm is not None and each.p_holm < 0.05 for each in effects}
        tallies["any_significant"].append(any(found.values()))
        tallies["main_effect_found"].append(found["A"])
        tallies["interaction_found"].append(found["A × B"])
        tallies["coverage"] += [
            each.ci_low is not None and each.ci_low <= truth <= each.ci_high
            for each, truth in zip(effects, truths, strict=True)
        ]
        own = sample.values.mean(axis=(1, 2))
        low, high = against_a_driver(own, np.zeros((people, 1)), sample.possible).interval
        tallies["driver_coverage"].append(low <= means.mean() <= high)
    return {name: round(float(np.mean(hits)), 3) for name, hits in tallies.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=24)
    parser.add_argument("--trials", type=int, default=1000)
    arguments = parser.parse_args()
    gc.freeze()  # statsmodels collects garbage at every correction
    for kind in RANGES:
        for planted, shifts in (("nothing", NOTHING), ("A and A × B", PLANTED)):
            figures = rates(kind, shifts, arguments.participants, arguments.trials)
            print(json.dumps({"measure": kind, "planted": planted} | figures), flush=True)


if __name__ == "__main__":
    main()
