"""Checks railsim against public routes, trains, running times and least energies, read in place.

python -m benchmarks.real_lines FOLDER [--driver champion] [--runs 30]

FOLDER holds routes/*.json, trains/*.toml, running_times.csv and least_energy.csv.
A failed check exits with 1.
"""

import argparse
import csv
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.flat_out import drive_flat_out
from railsim import api
from railsim.cli.output import print_table
from railsim.driving.scorecard import Scorecard
from railsim.scenarios.bundled import bundled_files
from railsim.scenarios.experiments.settings import WEATHERS
from railsim.scenarios.planning.gradients import ImpossibleLineError
from railsim.storage import catalogue

RUNNING_TIME_TOLERANCE, FLAT_OUT_TOLERANCE = 0.01, 0.04
LEAST_ENERGY_TOLERANCE, LEAST_ENERGY_LIMIT_S = 0.02, 2.0
CHAMPION_CLEAN_SHARE = 0.95


def cases(table: Path) -> Iterator[tuple[dict[str, str], Path, Path]]:
    """Each row, with its route file and its train file."""
    for row in csv.DictReader(table.read_text("utf-8").splitlines()):
        route, train = f"routes/{row['route']}.json", f"trains/{row['train']}.toml"
        yield row, table.parent / route, table.parent / train


def check_least_energies(folder: Path) -> dict[str, bool]:
    rows, errors, times_s = [], [], []
    for row, route, train in cases(folder / "least_energy.csv"):
        time_s, published_kwh = float(row["running_time_s"]), float(row["energy_kwh"])
        api.least_energy(route, train, time_s=time_s)  # the first call loads the compiled code
        started_s = time.process_time()
        run = api.least_energy(route, train, time_s=time_s)
        times_s.append(time.process_time() - started_s)
        errors.append(run.energy_kwh / published_kwh - 1)
        figures = f"{time_s:g} s", f"{published_kwh} kWh", f"{errors[-1]:+.2%}"
        rows.append((row["route"], *figures, f"{times_s[-1]:.3f} s"))
    print_table("Least energies", rows, ("Route", "Time", "Published", "least-energy", "Took"))
    worst, slowest_s = max(map(abs, errors)), max(times_s)
    return {
        f"least-energy within 2% (worst {worst:.2%})": worst <= LEAST_ENERGY_TOLERANCE,
        f"least-energy in under 2 s (slowest {slowest_s:.3f} s)": slowest_s < LEAST_ENERGY_LIMIT_S,
    }


def check_running_times(folder: Path) -> dict[str, bool]:
    rows, errors = [], []
    for row, route, train in cases(folder / "running_times.csv"):
        published_s = float(row["running_time_s"])
        flat_out = drive_flat_out(api.load_experiment().overridden(route=route, train=train))
        times_s = api.running_time(route, train).running_time_s, flat_out.state.time_s
        errors.append([abs(time_s / published_s - 1) for time_s in times_s])
        cells = (f"{time_s / published_s - 1:+.2%}" for time_s in times_s)
        rows.append((row["train"], row["route"], f"{published_s:.1f} s", *cells))
    print_table("Running times", rows, ("Train", "Route", "Published", "running-time", "Flat out"))
    calculated, driven = map(max, zip(*errors, strict=True))
    return {
        f"running-time within 1% (worst {calculated:.2%})": calculated <= RUNNING_TIME_TOLERANCE,
        f"flat out within 4% (worst {driven:.2%})": driven <= FLAT_OUT_TOLERANCE,
    }


def check_driver(
    folder: Path,
    name: str,
    runs: int,
    wanted_share: float,
    ahead: tuple[str, ...] = (),
    experiment: str = "",
) -> dict[str, bool]:
    driver, own, _ = catalogue.open_driver(name)
    own = api.load_experiment(experiment) if experiment else own
    trains = bundled_files("train") | {p.stem: p for p in sorted(folder.glob("trains/*.toml"))}
    rows, cards = [], list[Scorecard]()
    for route in sorted(folder.glob("routes/*.json")):
        cells = []
        for train in trains.values():
            railway = own.varied(line=route, train=train, signalling={"trains_ahead": ahead})
            try:
                these = [
                    card
                    for first, weather in enumerate(WEATHERS)
                    for card in catalogue.evaluate(
                        driver,
                        railway.overridden(weather=weather),
                        range(first, runs, len(WEATHERS)),
                    )
                ]
            except ImpossibleLineError:
                cells.append("refused")
                continue
            mean_score = statistics.fmean(card.score for card in these)
            cells.append(f"{sum(card.clean for card in these)} {mean_score:5.1f}")
            cards += these
        rows.append((route.stem, *cells))
    who = " behind ".join((f"{name} in {own.name}", *ahead))
    print_table(f"{who}: clean runs of {runs}, and mean score", rows, ("Route", *trains))
    clean = sum(card.clean for card in cards)
    claim = f"{who} clean in at least {wanted_share:.0%} of runs ({clean:,} of {len(cards):,})"
    return {claim: clean >= wanted_share * len(cards)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--driver", default="champion", help="the champion to try")
    parser.add_argument("--runs", type=int, default=30, help="for each route and train")
    options = parser.parse_args()
    folder, driver, runs = options.folder, options.driver, options.runs
    for table in ("running_times.csv", "least_energy.csv"):
        if not (folder / table).is_file():
            parser.error(f"{folder} has no {table}")
    checks = (
        check_running_times(folder)
        | check_least_energies(folder)
        | check_driver(folder, "reference", runs, 1.0)
        | check_driver(folder, "reference", runs, 1.0, ahead=(driver,))
        | check_driver(folder, "reference", runs, 1.0, experiment="human")
        | check_driver(folder, driver, runs, CHAMPION_CLEAN_SHARE)
    )
    for claim, holds in checks.items():
        print("pass" if holds else "FAIL", claim)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
