"""Times each command and API call at its usual size, and at ten times that.

python -m benchmarks.interfaces [WORD ...]     (only the cases whose names hold a WORD)

Commands are timed from launch to exit, with the kernels already compiled. Processor time, which
includes workers, is steadier on a busy machine. The window has its own benchmarks.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from railsim import api
from railsim.cli.output import print_table, tell
from railsim.scenarios.builder import make_route
from railsim.scenarios.routes.route_export import route_json
from railsim.storage.catalogue import open_champion

ROOT = Path(__file__).resolve().parent.parent
SCALES = (1, 10)
LINE_KM = 20
DRIVES, DRIVE_KM = 3, 3

Case = tuple[str, Callable[[], object]]
"""Its usual size, and the work."""


def command(*arguments: object) -> Callable[[], object]:
    words = [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]
    return lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL)


def write_line(folder: Path, scale: int) -> tuple[Path, Path]:
    """An experiment, and a route file from it with limits as closely spaced as a real line's."""
    experiment, route = folder / "long.toml", folder / "line.json"
    experiment.write_text(
        f"[route]\nlength_km = {LINE_KM * scale}\nstations = {2 * scale}\n"
        "limits_kmh = [60, 100, 160, 200]\nzone_km = [0.02, 3]\n",
        encoding="utf-8",
    )
    text = route_json(make_route(api.load_experiment(experiment), 0), route.stem)
    route.write_text(text, encoding="utf-8")
    return experiment, route


def write_network(folder: Path, scale: int) -> Path:
    """The champion with more hidden nodes, each of which reads every sensor."""
    data = open_champion("champion", []).to_data()
    brain = data["brain"]
    for name in (f"extra{number}" for number in range(len(brain["hidden"]), 40 * scale)):
        brain["hidden"][name] = {}
        brain["links"] += [{"source": x, "target": name, "weight": 0.1} for x in brain["sensors"]]
    (folder / "large.json").write_text(json.dumps(data), encoding="utf-8")
    return folder / "large.json"


def write_drives(folder: Path, scale: int) -> Path:
    """A folder of the reference driver's recordings, each as long as a course."""
    short = api.load_experiment("human").varied(route={"length_km": DRIVE_KM, "stations": 2})
    for seed in range(DRIVES * scale):
        api.record("reference", short, seed=seed).save(folder / "drives" / f"{seed}.drive")
    return folder / "drives"


def commands(folder: Path, scale: int) -> Iterator[tuple[str, Case]]:
    experiment, route = write_line(folder, scale)
    km, evaluate = f"{LINE_KM} km", ("evaluate", "champion", "--json")
    yield "--help", ("", command("--help"))
    yield "evaluate", ("100 routes", command(*evaluate, "--routes", 100 * scale))
    yield "evaluate, many", ("1,000 routes", command(*evaluate, "--routes", 1000 * scale))
    yield "evaluate --route", (km, command("evaluate", "reference", "--route", route))
    yield "running-time", (km, command("running-time", "--route", route))
    time_s = 1.1 * api.running_time(route).running_time_s
    yield "least-energy", (km, command("least-energy", "--route", route, "--time", time_s))
    economy = command(*evaluate, "--least-energy", "--routes", 100 * scale)
    yield "evaluate --least-energy", ("100 routes", economy)
    network, exported = write_network(folder, scale), folder / "exported.json"
    yield "export-brain", ("40 nodes", command("export-brain", network, "--out", exported))
    yield "evaluate, exported", ("40 nodes", command("evaluate", exported, "--routes", 1))
    drives, driven = write_drives(folder, scale), f"{DRIVES} drives of {DRIVE_KM} km"
    yield "style", (driven, command("style", drives))
    yield "evolve --like", (driven, command("evolve", "--like", drives, "--out", folder / "twin"))
    yield "trouble", ("1,000 routes", command("trouble", "champion", "--routes", 1000 * scale))
    export = command(
        "export-route", "--experiment", experiment, "--out", folder / "out.json", "--overwrite"
    )
    yield "export-route", (km, export)
    yield (
        "transfer",
        ("50 routes", command("transfer", "champion", "reference", "--routes", 50 * scale)),
    )
    yield "inspect", ("", command("inspect", "champion", "--json"))
    picture = folder / "frame.png"
    yield (
        "render",
        ("at 200 s", command("render", "champion", "--at", 200 * scale, "--out", picture)),
    )
    film = ("render", "champion", "--view", "outside", "--out", folder / "film.mp4")
    yield "render, video", ("2 s", command(*film, "--at", 60, "--until", 60 + 2 * scale))
    evolve = ("evolve", "--json", "--generations", 10 * scale, "--out", folder / "run")
    yield "evolve", ("10 generations", command(*evolve))
    study = ("study", "--experiment", "rail-002", "--generations", 3 * scale, "--seeds", 2)
    yield "study", ("2 x 3 generations", command(*study, "--out", folder / "study"))
    trial = ("trial", "run", "demo", "--stand-in", "reference", "--out", folder / "trial")
    pilots = [command(*trial, "--participant", f"pilot{number}") for number in range(scale)]
    yield "trial run", ("1 stand-in", lambda: [pilot() for pilot in pilots])
    yield "trial report", ("1 stand-in", command("trial", "report", folder / "trial"))


def calls(folder: Path, scale: int) -> Iterator[tuple[str, Case]]:
    _, route = write_line(folder, scale)
    km, path = f"{LINE_KM} km", folder / "run.drive"
    yield "api.evaluate", ("100 routes", lambda: api.evaluate("champion", routes=100 * scale))
    yield (
        "api.evaluate, controller",
        ("10 routes", lambda: api.evaluate(_cruise, routes=10 * scale)),
    )
    yield "api.record, saved", (km, lambda: api.record("reference", route=route).save(path))
    yield "api.load_recording", (km, lambda: api.load_recording(path))
    yield "api.running_time", (km, lambda: api.running_time(route))
    time_s = 1.1 * api.running_time(route).running_time_s
    yield "api.least_energy", (km, lambda: api.least_energy(route, time_s=time_s))
    network, drives = write_network(folder, scale), write_drives(folder, scale)
    yield "api.export_brain", ("40 nodes", lambda: api.export_brain(network, folder / "api.json"))
    driven = f"{DRIVES} drives of {DRIVE_KM} km"
    yield "api.driving_style", (driven, lambda: api.driving_style(drives))
    yield "api gym steps", ("30,000 steps", lambda: _step_gym(30_000 * scale))
    yield "api gym steps, human", ("30,000 steps", lambda: _step_gym(30_000 * scale, "human"))
    yield "api gym frames", ("100 frames", lambda: _step_gym(100 * scale, render_mode="rgb_array"))


def _cruise(sensors: dict[str, float]) -> api.Controls:
    demand = sensors["braking_demand"]
    handle = -demand if demand > 0.6 else sensors["speed_headroom"] - 0.1
    return api.Controls(max(handle, 0.0), max(-handle, 0.0), False, sensors["aws_alert"] > 0.5)


def _step_gym(steps: int, experiment: str = "railsim", render_mode: str | None = None) -> None:
    """Through `gymnasium.make` and its wrappers, with resets, on actions drawn beforehand."""
    import gymnasium

    environment: Any = gymnasium.make(
        "railsim.api.gym:railsim/Railway-v0", experiment=experiment, render_mode=render_mode
    )
    environment.reset(seed=0)
    environment.action_space.seed(0)
    actions = [environment.action_space.sample() for _ in range(100)]
    for step in range(steps):
        if any(environment.step(actions[step % len(actions)])[2:4]):
            environment.reset()
        if render_mode:
            environment.render()


def main(words: list[str]) -> None:
    api.evaluate(_cruise, routes=1)  # loads the kernels
    api.evaluate("champion", routes=1, least_energy=True)
    _step_gym(1, render_mode="rgb_array")
    rows: dict[str, list[str]] = {}
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as name:
            for case, (size, work) in (*commands(Path(name), scale), *calls(Path(name), scale)):
                if not words or any(word in case for word in words):
                    start_s, used_s = time.perf_counter(), sum(os.times()[:4])
                    work()
                    wall_s, cpu_s = time.perf_counter() - start_s, sum(os.times()[:4]) - used_s
                    rows.setdefault(case, [case, size]).append(f"{wall_s:.3f} s ({cpu_s:.2f})")
                    tell(f"{case}, at {scale} times its size: {rows[case][-1]}")
    print_table(
        "Wall-clock time (and processor time)",
        rows.values(),
        ("Case", "Usual size", "Usual", "Ten times"),
    )


if __name__ == "__main__":
    main(sys.argv[1:])
