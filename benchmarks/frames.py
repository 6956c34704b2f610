"""Times every screen's frames in each weather, and the frame rate beside a real evolution.

The limits: a 95th percentile of 11 ms at 720p and 16 ms at 1080p on the costliest screen, and
60 frames a second at 720p while evolving on default settings. With --beside, the costliest screen
must also be within 1.2 times that of another checkout.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numpy as np

from benchmarks.app_rig import Rig, open_rig, report

SIZES = {"1280x720": (1280, 720), "1920x1080": (1920, 1080)}
LIMITS_MS = {"1280x720": 11.0, "1920x1080": 16.0}
LEAST_FPS = 59.0
MOST_TIMES_THE_OTHER = 1.2
FRAMES_PER_PLACE = 20
GETTING_READY_S = 300

Screens = dict[str, dict[str, float]]
"""Milliseconds, by size and then by screen."""


def time_scene(
    rig: Rig, go_to: Callable[[float], object], places: int, clock: Callable[[], float]
) -> float:
    """The 95th percentile over places along a run. A jump's own frame is a seek, timed apart."""
    times_s = []
    for place in range(places):
        go_to((place + 0.5) / places)
        rig.frame()
        for _ in range(FRAMES_PER_PLACE):
            started_s = clock()
            rig.frame()
            times_s.append(clock() - started_s)
    return round(1000 * float(np.percentile(times_s, 95)), 2)


def time_screens(size: str, only: str, places: int, clock: Callable[[], float]) -> dict[str, float]:
    from benchmarks.frame_scenes import SCENES
    from railsim.scenarios.experiments.settings import WEATHERS

    p95_ms = {}
    for name, set_up in SCENES.items():
        if only in name:
            with open_rig(SIZES[size]) as rig:
                for weather in WEATHERS:
                    p95_ms[f"{name}, {weather}"] = time_scene(
                        rig, set_up(rig, weather), places, clock
                    )
    return p95_ms


def rate_while_evolving(duration_s: float) -> dict[str, Any]:
    """Presses Start on the untouched form, then runs at the window's own pace."""
    import pygame

    from railsim.ui.playback.replay import RunChoice
    from railsim.ui.shell.window import FRAMES_PER_S

    with open_rig() as rig:
        screen, clock = rig.app.show("Evolve"), pygame.Clock()
        rig.frame()
        rig.click(next(each for each in screen.form.widgets if each.name == "Start").rect.center)
        rig.frame()
        evolution, deadline_s = rig.app.evolution, time.monotonic() + GETTING_READY_S
        assert evolution
        while not evolution.has_begun:
            if not evolution.is_running or time.monotonic() > deadline_s:
                sys.exit(f"The evolution did not begin. {evolution.error}")
            rig.frame(clock.tick(10) / 1000)

        figures: dict[str, Any] = {"workers": screen.setup.workers()}
        for name in ("Evolve", "Watch"):
            rig.app.choice = RunChoice(weather="rain")
            rig.app.show(name)
            rig.frame()
            clock.tick()
            first, ends_s = evolution.generation, [time.perf_counter()]
            while ends_s[-1] - ends_s[0] < duration_s:
                rig.frame(clock.tick(FRAMES_PER_S) / 1000)
                ends_s.append(time.perf_counter())
            if not evolution.is_running:
                sys.exit(f"The evolution ended before the measurement. {evolution.error}")
            figures[name] = {
                "fps": round((len(ends_s) - 1) / (ends_s[-1] - ends_s[0]), 1),
                "p99_gap_ms": round(1000 * float(np.percentile(np.diff(ends_s), 99)), 1),
                "generations": evolution.generation - first,
            }
        return figures | {"fps": min(figures[name]["fps"] for name in ("Evolve", "Watch"))}


def screens_of(checkout: Path, options: list[str]) -> Screens:
    """From another checkout's own benchmark."""
    command = [sys.executable, "-m", "benchmarks.frames", "--json", "--evolve-s", "0", *options]
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    output = subprocess.check_output(command, cwd=checkout, env=environment)
    return cast(Screens, json.loads(output)["screens"])


def best_of(rounds: list[Screens]) -> Screens:
    """Other work on the machine can only add time, so each screen's least is its truest."""
    best: Screens = {}
    for size, names in rounds[0].items():
        least = {name: min(each[size][name] for each in rounds) for name in names}
        best[size] = dict(sorted(least.items(), key=lambda item: -item[1]))
    return best


def costliest_ms(screens: Screens) -> dict[str, float]:
    return {size: max(times.values()) for size, times in screens.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--places", type=int, default=10, help="places along each run")
    parser.add_argument("--only", default="", help="screens whose name contains this")
    parser.add_argument("--evolve-s", type=float, default=6, help="on each screen; 0 skips it")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="compare with this one")
    parser.add_argument("--rounds", type=int, default=1, help="keep each screen's best of these")
    arguments = parser.parse_args()
    if arguments.beside and not (arguments.beside / "benchmarks" / "frames.py").is_file():
        parser.error(f"{arguments.beside} is not a checkout of railsim")
    clock = time.process_time if arguments.cpu else time.perf_counter
    options = ["--places", str(arguments.places), "--only", arguments.only] + [
        "--cpu"
    ] * arguments.cpu
    own, others = [], []
    for _ in range(max(1, arguments.rounds)):  # in turn, so that both meet the same disturbances
        own.append(
            {size: time_screens(size, arguments.only, arguments.places, clock) for size in SIZES}
        )
        if not all(own[-1].values()):
            parser.error(f"no screen's name contains '{arguments.only}'")
        if arguments.beside:
            others.append(screens_of(arguments.beside, options))
    screens = best_of(own)
    figures: dict[str, Any] = {
        "p95_ms": costliest_ms(screens),
        "costliest": {size: next(iter(times)) for size, times in screens.items()},
        "clock": "cpu" if arguments.cpu else "wall",
    }
    meets_limits = all(figures["p95_ms"][size] <= LIMITS_MS[size] for size in SIZES)
    if others:
        other_ms = costliest_ms(other := best_of(others))
        ratios = {size: round(figures["p95_ms"][size] / other_ms[size], 2) for size in SIZES}
        figures["beside"] = {"p95_ms": other_ms, "ratio": ratios, "screens": other}
        meets_limits &= max(ratios.values()) <= MOST_TIMES_THE_OTHER
    if arguments.evolve_s:
        figures["while_evolving"] = rate_while_evolving(arguments.evolve_s)
        meets_limits &= figures["while_evolving"]["fps"] >= LEAST_FPS
    report(figures | {"meets_limits": meets_limits, "screens": screens}, arguments.json)


if __name__ == "__main__":
    main()
