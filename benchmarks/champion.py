"""A driver's safety, timekeeping and economy on many unseen routes, beside the reference driver's.

python -m benchmarks.champion [DRIVER] [--routes 30000] [--energy-routes 1000]
"""

import argparse
import json
from pathlib import Path

import numpy as np

from railsim import api
from railsim.scenarios.experiments.experiment import Experiment
from railsim.storage.catalogue import open_driver


def figures(
    driver: str | Path, experiment: Experiment, routes: int, energy_routes: int
) -> dict[str, float]:
    """The least energy is slow to find, so it is found for the first routes only."""
    evaluation = api.evaluate(driver, experiment, routes=routes)
    summary, runs = evaluation.summary, evaluation.runs
    sample = api.evaluate(driver, experiment, routes=energy_routes, least_energy=True).runs
    scores = np.array([run.score for run in runs])
    return {
        "score": summary.mean_score,
        "score_standard_error": scores.std() / np.sqrt(routes),
        "clean_share": summary.clean_share,
        "reds_approached": sum(run.reds_approached for run in runs),
        "reds_passed": summary.signals_passed_at_danger,
        "median_stop_error_m": summary.median_stop_error_m or np.nan,
        "mean_lateness_s": summary.mean_lateness_s,
        "lateness_s_at_95%": np.quantile([run.lateness_s for run in runs], 0.95),
        "times_least_energy": sum(run.energy_kwh for run in sample)
        / sum(run.least_energy_kwh for run in sample),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driver", nargs="?", default="champion")
    parser.add_argument("--routes", type=int, default=30_000)
    parser.add_argument("--energy-routes", type=int, default=1000)
    options = parser.parse_args()
    experiment = open_driver(options.driver).experiment
    sizes = options.routes, options.energy_routes
    both = {name: figures(name, experiment, *sizes) for name in (options.driver, "reference")}
    print(json.dumps(both, indent=2))


if __name__ == "__main__":
    main()
