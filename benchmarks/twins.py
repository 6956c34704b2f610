"""Fits a twin to each scripted style from four 6 km drives, and compares them on new routes.

python -m benchmarks.twins [--json] [--first-route N] [STYLE ...]
"""

import argparse
import json
import sys
import time

from benchmarks.controller_styles import CONTROLLERS
from benchmarks.scripted_styles import STYLES, scripted_run
from railsim import api
from railsim.processes.spawning import default_workers
from railsim.scenarios.builder import make_journey
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.catalogue import BEST_CHAMPION, open_driver
from railsim.storage.recording import recording_of
from railsim.twins.likeness import runs_of, speed_gap_kmh
from railsim.twins.making import make_twin
from railsim.twins.own_driving import own_driving

NAMES = [*STYLES, *CONTROLLERS]
ROUTE = {"length_km": 6, "stations": 2}
FITTED_ROUTES, NEW_ROUTES = 4, 20
MOST_GAP_KMH, MOST_REACTION_ERROR_S = 5.0, 0.25


def recordings_of(name, seeds):
    """A style's drives, and the reaction time that was planted in it."""
    if name in STYLES:
        style, railway = STYLES[name], load_experiment("human").varied(route=ROUTE)
        runs = (scripted_run(style, make_journey(railway, seed)) for seed in seeds)
        return [recording_of(run, railway, name, name) for run in runs], style.delay_s
    driver, experiment, changes, planted_s = CONTROLLERS[name]
    railway = load_experiment(experiment).varied(route=ROUTE, driver=changes)
    return [api.record(driver, railway, seed=seed) for seed in seeds], planted_s


def measure(names, first_route, workers):
    seeds = range(first_route, first_route + FITTED_ROUTES + NEW_ROUTES)
    recorded = {name: recordings_of(name, seeds) for name in names}
    new = {
        name: [own_driving(each.journey, each.trace) for each in own[FITTED_ROUTES:]]
        for name, (own, _) in recorded.items()
    }
    champion = open_driver(BEST_CHAMPION).driver
    for name in names:
        recordings, planted_s = recorded[name]
        started_s = time.process_time()
        twin = make_twin(recordings[:FITTED_ROUTES], workers=workers).champion
        cpu_s = time.process_time() - started_s
        gaps_kmh = {
            other: speed_gap_kmh(drives, runs_of(twin.driver(), drives))
            for other, drives in new.items()
        }
        own_kmh, nearest = gaps_kmh.pop(name), min(gaps_kmh, key=gaps_kmh.get)
        reaction_error_s = twin.brain.limits.reaction_s - planted_s
        yield {
            "style": name,
            "own_kmh": own_kmh,
            "nearest_other": nearest,
            "nearest_other_kmh": gaps_kmh[nearest],
            "champion_kmh": speed_gap_kmh(new[name], runs_of(champion, new[name])),
            "held_out_kmh": twin.twin.held_out.twin_kmh,
            "planted_s": planted_s,
            "fitted_s": twin.brain.limits.reaction_s,
            "clean_share": twin.test.clean_share,
            "cpu_s": cpu_s,
            "passes": own_kmh < min(MOST_GAP_KMH, gaps_kmh[nearest])
            and abs(reaction_error_s) <= MOST_REACTION_ERROR_S,
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("styles", nargs="*", metavar="STYLE", help=", ".join(NAMES))
    parser.add_argument("--first-route", type=int, default=500)
    parser.add_argument("--workers", type=int, default=default_workers())
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    if len(set(arguments.styles)) == 1:
        parser.error("name at least two styles, since each twin is compared with the others too")
    if unknown := set(arguments.styles) - set(NAMES):
        parser.error(f"no such style: {', '.join(unknown)}")
    rows = []
    for row in measure(arguments.styles or NAMES, arguments.first_route, arguments.workers):
        rows.append(row)
        cells = (f"{k} {v:.2f}" if isinstance(v, float) else f"{k} {v}" for k, v in row.items())
        print(*cells, sep="  ", file=sys.stderr if arguments.json else sys.stdout, flush=True)
    if arguments.json:
        print(json.dumps({"styles": rows}))
    sys.exit(not all(row["passes"] for row in rows))


if __name__ == "__main__":
    main()
