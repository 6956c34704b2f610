"""Experiments: a railway, a kind of network, and how to evolve it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from railsim.files.checking import Checked, check
from railsim.files.errors import UserError, blaming
from railsim.files.reading import read_toml
from railsim.scenarios.bundled import bundled_files, find_file, typed_name
from railsim.scenarios.experiments.event_settings import (
    MAX_EVENTS,
    EventSettings,
    TaskSettings,
    refuse_clashes,
)
from railsim.scenarios.experiments.evolution_settings import EvolutionSettings, NetworkSettings
from railsim.scenarios.experiments.named_files import refuse_ambiguous_names, with_files_read
from railsim.scenarios.experiments.settings import (
    DriverSettings,
    FaultSettings,
    RouteSettings,
    SignallingSettings,
    WorldSettings,
)
from railsim.scenarios.routes.route_file import RouteFile
from railsim.scenarios.train import Train

DEFAULT_EXPERIMENT = "railsim"
"""The base of all others, and the railway of a driver who brings none."""
HUMAN_EXPERIMENT = "human"
"""The contest on equal terms, which the window and `evolve` start with."""


class Experiment(Checked):
    """Complete in itself: its train and any real line are held, not referred to."""

    name: str = Field(min_length=1, max_length=200)
    description: str = Field(max_length=2000)
    train: Train
    line: RouteFile | None = None  # driven instead of generated routes
    world: WorldSettings
    route: RouteSettings
    signalling: SignallingSettings
    driver: DriverSettings
    faults: FaultSettings
    events: tuple[EventSettings, ...] = Field((), max_length=MAX_EVENTS)
    task: TaskSettings | None = None
    network: NetworkSettings
    evolution: EvolutionSettings

    @model_validator(mode="wrap")
    @classmethod
    def _default_what_is_missing(cls, data: Any, validate: Callable[[Any], Any]) -> Any:
        """A save is older than some settings. A section's own way to fill one in comes first."""
        if _is_from_the_first_release(data):
            data = _with_autopilot_ahead(data)
        try:
            return validate(data)
        except ValidationError as error:
            places = [fault["loc"] for fault in error.errors() if fault["type"] == "missing"]
        defaults = read_toml(find_file("experiment", DEFAULT_EXPERIMENT))
        for place in places:
            with suppress(KeyError, TypeError):  # a train or a line has no defaults here
                data = _merged(data, _only(defaults, place))
        return validate(data)

    @model_validator(mode="after")
    def _events_agree(self) -> Self:
        refuse_clashes(self.events, bool(self.signalling.trains_ahead))
        return self

    def varied(self, **changes: Any) -> Experiment:
        """A copy with some settings changed, as in `varied(world={"weather": "fog"})`.

        `train` and `line` take what an experiment file gives them: a name or a path.
        """
        data = _merged(self.model_dump(), with_files_read(changes, Path()))
        return check(Experiment, data, f"experiment '{self.name}'")

    def overridden(
        self,
        *,
        route: str | PathLike[str] | None = None,
        train: str | PathLike[str] | None = None,
        weather: str | None = None,
    ) -> Experiment:
        """A copy on another line, train or weather, for each that is given."""
        train = None if train is None else typed_name("train", train)
        world = None if weather is None else {"weather": weather}
        changes = {"line": route, "train": train, "world": world}
        return self.varied(**{key: value for key, value in changes.items() if value is not None})

    def tuned(self) -> Experiment:
        """A copy with railsim's mutation, weight and species settings for its kind of driver."""
        model = load_experiment(HUMAN_EXPERIMENT if self.driver.limits else DEFAULT_EXPERIMENT)
        return self.varied(evolution={"neat": model.evolution.neat.model_dump()})


def experiment_names() -> list[str]:
    """The bundled experiments, the default first."""
    return sorted(bundled_files("experiment"), key=lambda name: name != DEFAULT_EXPERIMENT)


def load_experiment(name_or_path: str | Path = DEFAULT_EXPERIMENT) -> Experiment:
    path = find_file("experiment", name_or_path)
    experiment = check(Experiment, _read_with_bases(path, ()), path)
    for index, lesson in enumerate(experiment.evolution.lessons):
        with blaming(f"{path}: evolution.lessons.{index}.changes"):
            experiment.varied(**lesson.changes)
    return experiment


def railway_of(
    experiment: Experiment | str | Path,
    route: str | Path | None,
    train: str | Path | None,
    weather: str | None,
) -> Experiment:
    """What `--experiment`, `--route`, `--train` and `--weather` choose together."""
    base = experiment if isinstance(experiment, Experiment) else load_experiment(experiment)
    return base.overridden(route=route, train=train, weather=weather)


def _read_with_bases(path: Path, descendants: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in descendants:
        raise UserError(f"{path}: based_on leads back to this file")
    data = {"name": path.stem, "description": ""} | read_toml(path)
    with blaming(path):
        refuse_ambiguous_names(data, path.parent)
        data = with_files_read(data, path.parent)
    if path.resolve() == find_file("experiment", DEFAULT_EXPERIMENT).resolve():
        return data
    base = find_file("experiment", str(data.pop("based_on", DEFAULT_EXPERIMENT)), path.parent)
    return _merged(_read_with_bases(base, (*descendants, path.resolve())), data)


def _is_from_the_first_release(saved: Any) -> bool:
    world = saved.get("world") if isinstance(saved, dict) else None
    return isinstance(world, dict) and "aws_window_s" not in world


def _with_autopilot_ahead(saved: Any, key: str = "") -> Any:
    """The first release's `champion` is today's `autopilot`, also in a lesson's changes."""
    if isinstance(saved, dict):
        return {name: _with_autopilot_ahead(value, name) for name, value in saved.items()}
    if isinstance(saved, list):
        return [_with_autopilot_ahead(each, key) for each in saved]
    return "autopilot" if key == "trains_ahead" and str(saved).lower() == "champion" else saved


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        old = merged.get(key)
        old = old.model_dump() if isinstance(old, Checked) else old
        are_tables = isinstance(old, dict) and isinstance(value, dict)
        if are_tables and old and value.get("kind", old.get("kind")) == old.get("kind"):
            value = _merged(old, value)  # another kind of task starts from its own defaults
        merged[key] = value
    return merged


def _only(table: Any, place: tuple[int | str, ...]) -> Any:
    return {place[0]: _only(table[place[0]], place[1:])} if place else table
