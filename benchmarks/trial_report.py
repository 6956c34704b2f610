"""Times `railsim trial report` on 100 stand-ins with 6 drives each. The limits: 20 s and 400 MB."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from random import Random

import psutil

from railsim.driving.drivers import Driver, ReferenceDriver
from railsim.driving.run import Run
from railsim.sim.state import Controls
from railsim.trials.running.opening import open_source
from railsim.trials.running.session import Arrival

LIMIT_S, LIMIT_MB = 20, 400
PROTOCOL = """
repeats = 2
conditions = [
  {{ name = "Clear", weather = "clear" }},
  {{ name = "Fog", weather = "fog" }},
  {{ name = "Night", experiment = "night-shift" }},
]
[defaults]
length_km = {length_km}
"""


class LateStarter(Driver):
    """Makes each run different, so that the report has intervals to work out."""

    name = "late starter"

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)

    def finish(self, run: Run) -> None:
        for _ in range(self._random.randrange(200)):
            run.advance(Controls(brake=1.0))
        ReferenceDriver().finish(run)


def fill(folder: Path, participants: int, length_km: float) -> None:
    protocol = folder / "benchmark.toml"
    protocol.write_text(PROTOCOL.format(length_km=length_km), encoding="utf-8")
    trial = open_source(str(protocol)).folder(folder)
    for number in range(participants):
        with closing(Arrival(trial, f"P{number}", stand_in=LateStarter.name).begin()) as session:
            session.stand_in(lambda _, seed=number: LateStarter(seed))


def measure(folder: Path) -> dict[str, float]:
    started_s, peak_bytes, cpu_s = time.perf_counter(), 0, 0.0
    command = [sys.executable, "-m", "railsim", "trial", "report", str(folder)]
    child = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while child.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak_bytes = max(peak_bytes, child.memory_info().rss)
            cpu_s = sum(child.cpu_times()[:2])
        time.sleep(0.02)
    if child.returncode:
        sys.exit("The report failed.")
    return {
        "wall_s": round(time.perf_counter() - started_s, 1),
        "cpu_s": round(cpu_s, 1),
        "peak_mb": round(peak_bytes / 1e6),
        "report_mb": round((folder / "report.html").stat().st_size / 1e6, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--participants", type=int, default=100)
    parser.add_argument("--length-km", type=float, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), arguments.participants, arguments.length_km)
        figures = measure(Path(folder))
    print(json.dumps(vars(arguments) | figures))
    sys.exit(figures["wall_s"] >= LIMIT_S or figures["peak_mb"] >= LIMIT_MB)


if __name__ == "__main__":
    main()
