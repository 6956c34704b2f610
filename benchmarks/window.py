"""Times the start, a seek and large libraries, and watches memory through attract mode.

The limits: a moving cab within 3 s, a seek in 100 ms, 1,000 champions in 1 s, and memory that
stays flat and under 500 MB for an hour. Each part runs in a fresh process, as a user meets it.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from random import Random
from typing import Any

import psutil

from benchmarks.app_rig import FRAME_S, open_rig, report
from railsim.storage.catalogue import BEST_CHAMPION, open_driver
from railsim.storage.library.entry import champions_dir
from railsim.ui.playback.replay import RunChoice
from railsim.ui.shell.app import LONGEST_STEP_S

FLAT_MB = 25
"""The most that memory may grow between the second and the last quarter of the hour."""

# The real command line and window, watched from outside until the train has moved on screen.
_LAUNCH = """
import os, sys, time
from railsim.cli import main
from railsim.ui.shell import window

def run(app, display, run=window._run):
    draw = app.draw
    def draw_and_check(surface):
        draw(surface)
        if app.screen.replay.moment(app.screen.playhead.time_s).speed_mps > 0:
            print(time.time(), flush=True)
            app.is_running = False
    app.draw = draw_and_check
    run(app, display)

window._run = run
main([])
"""


def warm_start() -> dict[str, float]:
    """The first launch, which may have to compile, is not counted."""
    times_s = []
    with open_rig():
        for _ in range(4):
            started_s = time.time()
            times_s.append(float(_output_of("-c", _LAUNCH)) - started_s)
    return {"warm_start_s": round(statistics.median(times_s[1:]), 2)}


def first_start() -> dict[str, float]:
    """On an empty cache. Only on Linux can the cache be pointed elsewhere."""
    if sys.platform != "linux":
        return {}
    with open_rig() as rig:
        os.environ["XDG_CACHE_HOME"] = str(rig.saves / "cache")
        started_s = time.time()
        return {"first_start_s": round(float(_output_of("-c", _LAUNCH)) - started_s, 1)}


def seek() -> dict[str, float]:
    """From a click on the timeline to the finished frame, at 1080p."""
    random, times_s = Random(0), []
    with open_rig((1920, 1080)) as rig:
        screen = rig.app.show("Watch")
        for choice in (RunChoice(weather="rain"), RunChoice(experiment="night-shift")):
            screen.choose(choice)
            rig.frame()
            line = screen.timeline.rect
            for _ in range(40):
                rig.click((random.randrange(line.left, line.right), line.centery))
                started_s = time.perf_counter()
                rig.frame()
                times_s.append(time.perf_counter() - started_s)
    return {
        "seek_median_ms": round(1000 * statistics.median(times_s), 1),
        "seek_worst_ms": round(1000 * max(times_s), 1),
    }


def library(count: int) -> dict[str, float]:
    """The first visit, imports included, to files that railsim has never seen."""
    champion = open_driver(BEST_CHAMPION).champion
    assert champion
    with open_rig() as rig:
        champions_dir().mkdir()
        folder, model = champions_dir(), json.dumps(champion.to_data() | {"name": "@"}, indent=1)
        for number in range(count):
            text = model.replace('"@"', f'"Champion {number}"')
            (folder / f"{number}.json").write_text(text, encoding="utf-8")
        rig.app.show("Watch")
        rig.frame()
        started_s = time.perf_counter()
        screen = rig.app.show("Library")
        rig.frame()
        shown_s = time.perf_counter() - started_s
        while screen.library.unread_count:
            rig.frame()
        listed_s = time.perf_counter() - started_s
        assert len(screen.table.rows) > count
        rig.app.show("Watch")
        started_s = time.perf_counter()
        rig.app.show("Library")
        rig.frame()
        again_s = time.perf_counter() - started_s
    times_s = {"first_frame": shown_s, "all_listed": listed_s, "reopened": again_s}
    return {f"library_{count}_{name}_s": round(value, 2) for name, value in times_s.items()}


def attract_memory(minutes: float) -> dict[str, float]:
    """Steps as long as the app allows, drawn at 1080p twice for each second that passes."""
    process, samples_mb = psutil.Process(), []
    with open_rig((1920, 1080)) as rig:
        rig.app.show("Watch")
        rig.app.start_attract()
        while rig.app.now_s < 60 * minutes:
            for _ in range(5):
                rig.app.step([], LONGEST_STEP_S)
            rig.frame(FRAME_S)
            samples_mb.append(process.memory_info().rss / 1e6)
    quarter = len(samples_mb) // 4
    early_mb, late_mb = samples_mb[quarter : 2 * quarter], samples_mb[-quarter:]
    return {
        "attract_minutes": minutes,
        "attract_peak_mb": round(max(samples_mb)),
        "attract_growth_mb": round(statistics.fmean(late_mb) - statistics.fmean(early_mb), 1),
    }


def _output_of(*arguments: str) -> str:
    command = [sys.executable, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--attract-minutes", type=float, default=60)
    parts = {
        "first-start": first_start,
        "start": warm_start,
        "seek": seek,
        "library": lambda: library(1000),
        "large-library": lambda: library(10_000),
        "memory": lambda: attract_memory(arguments.attract_minutes),
    }
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    if arguments.only:
        report(parts[arguments.only](), arguments.json)
        return
    figures: dict[str, Any] = {}
    for part in parts:
        minutes = f"--attract-minutes={arguments.attract_minutes}"
        figures |= json.loads(_output_of("-m", "benchmarks.window", "--only", part, minutes))
    figures["meets_limits"] = (
        figures["warm_start_s"] <= 3
        and figures["seek_worst_ms"] < 100
        and figures["library_1000_all_listed_s"] <= 1
        and figures["attract_peak_mb"] < 500
        and figures["attract_growth_mb"] < FLAT_MB
    )
    report(figures, arguments.json)


if __name__ == "__main__":
    main()
