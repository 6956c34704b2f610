"""How long, and how much memory, the command line takes to refuse what is past a limit.

python -m benchmarks.limits     (Linux and macOS)
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EVALUATE = ["evaluate", "--routes=1"]
EVOLVE = ["evolve", "--experiment"]
ON_ROUTE = [*EVALUATE, "reference", "--route"]


def cases() -> Iterator[tuple[str, list[str], str, bytes | str]]:
    """What it is, the command, and the name and content of the file that ends the command."""
    champion = json.loads((ROOT / "assets/champions/champion.json").read_bytes())
    line = json.loads((ROOT / "tests/fixtures/small-line.json").read_bytes())
    brain = champion["brain"]
    yield "(a good champion, for comparison)", EVALUATE, "good.json", json.dumps(champion)
    yield "a 17 MB champion", EVALUATE, "big.json", b" " * 17 * 2**20
    links = brain | {"links": brain["links"][:1] * 150_000}
    yield "150,000 links", EVALUATE, "links.json", json.dumps(champion | {"brain": links})
    nodes = brain | {"hidden": {str(number): {} for number in range(500_000)}}
    yield "500,000 nodes", EVALUATE, "nodes.json", json.dumps(champion | {"brain": nodes})
    network = {"format_version": "1.0", "network_type": "feedforward", "metadata": {}}
    network |= {"nodes": [{"id": number, "type": "hidden"} for number in range(400_000)]}
    yield "400,000 nodes from neat-python", EVALUATE, "neat.json", json.dumps(network)
    yield "JSON nested a million deep", EVALUATE, "deep.json", "[" * 10**6
    yield "a TOML key 400,000 deep", EVOLVE, "deep.toml", "a" + ".a" * 400_000 + " = 1"
    yield "a population of a billion", EVOLVE, "crowd.toml", "evolution.population = 1000000000"
    yield "a route of a million km", EVOLVE, "far.toml", "route.length_km = 1e6"
    sensors = "network.sensors = [" + '"sped",' * 140_000 + "]"
    yield "140,000 misspelt sensors", EVOLVE, "sensors.toml", sensors
    rows = line["gradients"] | {"values": [[metre, 1] for metre in range(10**6)]}
    yield "a million gradients", ON_ROUTE, "rows.json", json.dumps(line | {"gradients": rows})
    bomb = gzip.compress(bytes(2**24)) * 256
    yield "a recording that unpacks to 4 GB", ["replay"], "bomb.drive", bomb


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        if not (writer := os.fork()):  # a child's peak memory starts from its parent's
            for label, command, name, content in cases():
                data = content.encode() if isinstance(content, str) else content
                Path(scratch, name).write_bytes(data)
                with Path(scratch, "cases").open("a", encoding="utf-8") as listing:
                    print(json.dumps([label, [*command, str(Path(scratch, name))]]), file=listing)
            os._exit(0)
        os.waitpid(writer, 0)
        print(f"{'(--help, for comparison)':36}{_cost_of(['--help'], scratch)}")
        for entry in Path(scratch, "cases").read_text(encoding="utf-8").splitlines():
            label, command = json.loads(entry)
            print(f"{label:36}{_cost_of(command, scratch)}")


def _cost_of(command: list[str], saves: str) -> str:
    started_s = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "railsim", *command],
        cwd=ROOT,
        env=os.environ | {"RAILSIM_SAVES": saves, "SDL_VIDEODRIVER": "dummy"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    wall_s = time.perf_counter() - started_s
    peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"exit {os.waitstatus_to_exitcode(status)}  {wall_s:5.2f} s  {peak_mb:4.0f} MB"


if __name__ == "__main__":
    main()
