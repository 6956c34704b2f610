"""How the score ranks ways of driving, and how far each is above the least energy.

python -m benchmarks.scoring [--routes 1000]

A failed check exits with 1.
"""

import argparse
import sys
from statistics import fmean

from benchmarks.scripted_drivers import coasting, hurried, rough, speeding
from railsim import api
from railsim.cli.output import print_table
from railsim.scenarios.builder import make_journey
from railsim.scenarios.least_energy import least_energy_of

LEAST_ENERGY_TOLERANCE = 0.02
DRIVERS = {
    "railsim": ("reference", "autopilot", coasting, hurried, rough, speeding),
    "human": ("reference",),
}


def measure(routes: int) -> tuple[list[tuple[str, ...]], dict[str, bool]]:
    """A row for each driver, and whether each claim about the score holds."""
    rows, scores, shares_of_least = [], {}, []
    for name, drivers in DRIVERS.items():
        experiment = api.load_experiment(name)
        journeys = (make_journey(experiment, seed) for seed in range(routes))
        least_kwh = [least_energy_of(journey).energy_kwh for journey in journeys]
        for driver in drivers:
            summary, cards = api.evaluate(driver, experiment, routes=routes)
            label = getattr(driver, "__name__", driver)
            scores[label] = summary.mean_score
            shares_of_least += [
                card.energy_kwh / least
                for card, least in zip(cards, least_kwh, strict=True)
                if card.clean and card.lateness_s <= 0
            ]
            over = fmean(card.energy_kwh for card in cards) / fmean(least_kwh) - 1
            figures = f"{summary.mean_score:.1f}", f"{summary.clean_share:.1%}"
            rows.append((label, name, *figures, f"{summary.mean_lateness_s:+.0f} s", f"{over:.0%}"))
    lowest = min(shares_of_least)
    return rows, {
        "the autopilot averages at most 90": scores["autopilot"] <= 90,
        "coasting beats hurrying by 5": scores["coasting"] >= scores["hurried"] + 5,
        "rough driving is 10 below hurrying": scores["rough"] <= scores["hurried"] - 10,
        "speeding is 10 below hurrying": scores["speeding"] <= scores["hurried"] - 10,
        f"no clean, punctual run beats the least energy (of {len(shares_of_least):,}, the "
        f"lowest uses {lowest:.3f} times it)": lowest >= 1 - LEAST_ENERGY_TOLERANCE,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--routes", type=int, default=1000)
    rows, checks = measure(parser.parse_args().routes)
    columns = "Driver", "Experiment", "Score", "Clean", "Lateness", "Energy over the least"
    print_table("Ways of driving", rows, columns)
    for claim, holds in checks.items():
        print("pass" if holds else "FAIL", claim)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
