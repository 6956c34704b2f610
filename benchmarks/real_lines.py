"""Checks railsim against public routes, trains and running times, read in place.

python -m benchmarks.real_lines FOLDER [--driver champion] [--runs 30]

FOLDER holds routes/*.json, trains/*.toml and running_times.csv. A failed check exits with 1.
"""

import argparse
import csv
import statistics
import sys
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
CHAMPION_CLEAN_SHARE = 0.95


def check_running_times(folder: Path) -> dict[str, bool]:
    rows, errors = [], []
    for row in csv.DictReader((folder / "running_times.csv").read_text("utf-8").splitlines()):
        route, train = (
            folder / f"routes/{row['route']}.json",
            folder / f"trains/{row['train']}.toml",
        )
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
    folder: Path, name: str, runs: int, wanted_share: float, ahead: tuple[str, ...] = ()
) -> dict[str, bool]:
    driver, own, _ = catalogue.open_driver(name)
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
    who = " behind ".join((name, *ahead))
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
    if not (folder / "running_times.csv").is_file():
        parser.error(f"{folder} has no running_times.csv")
    checks = (
        check_running_times(folder)
        | check_driver(folder, "reference", runs, 1.0)
        | check_driver(folder, "reference", runs, 1.0, ahead=(driver,))
        | check_driver(folder, driver, runs, CHAMPION_CLEAN_SHARE)
    )
    for claim, holds in checks.items():
        print("pass" if holds else "FAIL", claim)
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main()
