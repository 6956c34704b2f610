"""Each kind of file: a good sample as data, how to write it, and how the product uses it."""

import gzip
import json
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pygame
import tomlkit

from railsim.api import export_brain
from railsim.driving.drivers import ReferenceDriver
from railsim.driving.scorecard import scorecard_of
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.trainer import Trainer
from railsim.paths import ASSETS_DIR
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.catalogue import evaluate, open_driver, open_journey
from railsim.storage.recording import load_recording, recording_of
from railsim.storage.saved_journey import save_journey
from railsim.storage.settings import Settings
from railsim.trials.design.benchmarks import journey_of
from railsim.trials.design.confounds import design_warnings
from railsim.trials.design.design import Design
from railsim.trials.design.from_protocol import design_from
from railsim.trials.design.schedule import steps_for
from railsim.ui.input.actions import Action
from railsim.ui.input.joysticks import notch_at
from railsim.ui.input.keymap import Keymap

FIXTURES = Path(__file__).parent.parent / "fixtures"
EVENTS = [
    {"kind": "obstruction", "at_km": 0.4, "ahead_m": 300, "hold_s": 5},
    {"kind": "speed_restriction", "at_s": 60, "limit_kmh": 30, "length_m": 200},
    {"kind": "back_to_red", "at_km": 2},
    {"kind": "fog_bank", "at_km": 1, "visibility_m": 150},
]
_LIKENESS = {"distance_km": 3.0, "twin_kmh": 2.5, "champion_kmh": 9.0}
_SOURCE = {"name": "A", "driver": "Script", "by_person": False, "created": "2027-01-01T00:00:00Z"}
TWIN = {
    "of": "Script",
    "drives": [_SOURCE | {"distance_km": 9.0}],
    "fitted": _LIKENESS,
    "held_out": _LIKENESS | {"name": "B", "fitted_km": 6.0, "is_new_route": True},
    "notices": ["One drive was cut short."],
}
_NOTCHES = [{"level": -1, "is_emergency": True, "readings": [1]}, {"level": 1, "readings": [-1]}]
_LEVER = {"works": "handle", "inputs": ["axis 1"], "notches": _NOTCHES}
SETTINGS = Settings(
    rungs_won=["first-stop"],
    keys={"acknowledge": [20]},
    pad_buttons={"acknowledge": [2]},
    joysticks={"0300-1": {"name": "Stick", "levers": [_LEVER], "buttons": {"acknowledge": 3}}},
)


class Reader(NamedTuple):
    file_name: str
    use: Callable[[Path], object]

    @property
    def is_toml(self):
        return self.file_name.endswith(".toml")

    def sample(self):
        """Fresh data, free to change."""
        content = samples()[self.file_name]
        if self.file_name.endswith(".drive"):
            content = gzip.decompress(content).partition(b"\n")[0]
        return (tomllib if self.is_toml else json).loads(content.decode())

    def text(self, data):
        if self.is_toml:
            return tomlkit.dumps(data)
        return json.dumps(data, indent=None if self.file_name.endswith(".drive") else 1)

    def write(self, folder, content):
        """The file, with the rest of a run beside it. Data is encoded; bytes go in as they are."""
        if not isinstance(content, bytes):
            content = self.text(content).encode()
            if self.file_name.endswith(".drive"):
                rows = gzip.decompress(samples()[self.file_name]).partition(b"\n")[2]
                content = gzip.compress(content + b"\n" + rows, 0)
        (folder / "human").mkdir(exist_ok=True)
        for name in ("run.json", "checkpoint.json", "log.csv"):
            beside = PurePosixPath(self.file_name).with_name(name)
            (folder / beside).write_bytes(samples()[str(beside)])
        (folder / self.file_name).write_bytes(content)
        return folder / self.file_name


@cache
def tiny():
    return load_experiment(FIXTURES / "tiny.toml")


def _human_samples():
    """A person's limits, an evolution in its last stage, and a twin."""
    human = load_experiment("human")
    experiment = tiny().varied(
        driver={"limits": human.driver.limits},
        network=human.network.model_dump(),
        signalling={"terminus_limit_kmh": 25},
        evolution={
            "fitness": "economical",
            "mastery_fitness": 78,
            "tuning": {"from_generation": 1, "population": 4, "rewire_every": 2},
        },
    )
    with TemporaryDirectory() as scratch:
        folder = plan_evolution(experiment, 0, out=Path(scratch))
        Trainer(folder).run(1, lambda progress: progress.row.generation < 3)
        made = {path.name: path.read_bytes() for path in folder.path.glob("*.*")}
    made["twin.json"] = json.dumps(json.loads(made["champion.json"]) | {"twin": TWIN}).encode()
    made["human.toml"] = _as_toml(experiment)
    return {f"human/{name}": content for name, content in made.items()}


def _as_toml(experiment):
    return tomlkit.dumps(experiment.model_dump(mode="json", exclude_none=True)).encode()


@cache
def samples():
    with TemporaryDirectory() as scratch:
        folder = plan_evolution(tiny(), 0, out=Path(scratch))
        Trainer(folder).run(1, lambda progress: progress.row.generation < 2)
        eventful = tiny().varied(events=EVENTS, task={"kind": "radio"})
        run = ReferenceDriver().drive(open_journey(eventful, 0)).branch(60)
        recording_of(run, eventful, "Sample", "reference").save(folder.path / "sample.drive")
        export_brain(folder.path, folder.path / "network.json")
        made = {path.name: path.read_bytes() for path in folder.path.glob("*.*")}
    return made | {
        **_human_samples(),
        "experiment.toml": _as_toml(eventful),
        "protocol.toml": (ASSETS_DIR / "protocols" / "distraction.toml").read_bytes(),
        "settings.json": SETTINGS.to_bytes(Path()),
        "trial.json": (FIXTURES / "trial-v2" / "trial.json").read_bytes(),
        "train.toml": (ASSETS_DIR / "trains" / "commuter.toml").read_bytes(),
        "route.json": (FIXTURES / "small-line.json").read_bytes(),
    }


def _drive(experiment, driver=None):
    return list(evaluate(driver or ReferenceDriver(), experiment, [0]))


def _drive_champion(path):
    entrant = open_driver(path)
    return _drive(entrant.experiment, entrant.driver)


def _drive_twin(path):
    origin = open_driver(path).champion.twin
    return _drive_champion(path), origin and (origin.description, origin.trust)


def _replay_and_take_over(path):
    recording = load_recording(path)
    recording.journey.aspects(recording.trace[-1])
    recording.journey.rears_ahead_m(0)
    recording.journey.open_call(recording.trace[-1])
    ReferenceDriver().finish(run := recording.run())
    return recording.scorecard(), scorecard_of(recording.journey, run.trace)


def _evolve_once_more(path):
    folder = EvolutionFolder(path.parent)
    Trainer(folder).run(1, lambda _: False)
    return folder.log()


def _plan_a_trial(path):
    design = design_from(path)
    journeys = [save_journey(journey_of(drive)) for drive in design.drives_in_order(1)]
    return design_warnings(design), [step.key for step in steps_for(design, 1)], journeys


def _read_a_trial(path):
    design = Design.load(path)
    return [steps_for(design, order) for order in design.orders], design_warnings(design)


def _bind_the_controls(path):
    pygame.display.init()
    keymap = Keymap(settings := Settings.load(path))
    levers = [lever for each in settings.joysticks.values() for lever in each.levers]
    names = [(keymap.key_names(action), keymap.button_names(action)) for action in Action]
    return names, [notch_at(lever, {"axis 1": 0.9}, lever.notches[-1]) for lever in levers]


READERS = {
    "settings": Reader("settings.json", _bind_the_controls),
    "protocol": Reader("protocol.toml", _plan_a_trial),
    "trial": Reader("trial.json", _read_a_trial),
    "experiment": Reader("experiment.toml", lambda path: _drive(load_experiment(path))),
    "train": Reader("train.toml", lambda path: _drive(tiny().overridden(train=path))),
    "route": Reader("route.json", lambda path: _drive(tiny().overridden(route=path))),
    "champion": Reader("champion.json", _drive_champion),
    "network": Reader("network.json", _drive_champion),
    "recording": Reader("sample.drive", _replay_and_take_over),
    "run": Reader("run.json", _evolve_once_more),
    "checkpoint": Reader("checkpoint.json", _evolve_once_more),
    "human experiment": Reader("human/human.toml", lambda path: _drive(load_experiment(path))),
    "twin": Reader("human/twin.json", _drive_twin),
    "tuning run": Reader("human/run.json", _evolve_once_more),
    "tuning checkpoint": Reader("human/checkpoint.json", _evolve_once_more),
}


def places_in(data, most=2):
    """Every (container, key), with only the first few items of a long container."""
    keys = list(data) if isinstance(data, dict) else list(range(len(data)))
    is_collection = isinstance(data, list) or all(key.isdigit() for key in keys)
    for key in keys[:most] if is_collection and len(keys) > 4 else keys:
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places_in(data[key], most)
