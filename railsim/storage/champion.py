"""Champion files."""

from datetime import UTC, datetime
from operator import not_
from pathlib import Path
from typing import Any, Self

from pydantic import AwareDatetime, Field

from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.driving.scorecard import Summary
from railsim.files.versioned import Document
from railsim.paths import typed_path
from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim import PHYSICS_VERSION
from railsim.storage.neat_format import champion_data_from, is_neat_network
from railsim.storage.twin_origin import TwinOrigin


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Champion(Document):
    KIND = "champion"

    name: str = Field(min_length=1, max_length=200)
    note: str = Field("", max_length=2000)
    created: AwareDatetime = Field(default_factory=now)
    # How it came about. These are absent from a network that railsim did not evolve.
    command: str | None = None
    seed: int | None = None
    generation: int | None = None
    validation_fitness: float | None = None
    test: Summary | None = None
    twin: TwinOrigin | None = Field(
        None, exclude_if=not_
    )  # whose drives it was evolved to resemble
    physics_version: int = PHYSICS_VERSION
    generator_version: int = GENERATOR_VERSION
    brain: Brain
    experiment: Experiment

    @classmethod
    def from_data(cls, data: dict[str, Any], source: object) -> Self:
        """A network in neat-python's format is read as a champion too."""
        is_foreign = is_neat_network(data)
        return super().from_data(champion_data_from(data, source) if is_foreign else data, source)

    def save(self, path: Path | str, indent: int | None = 1) -> None:
        """The API hands out champions, and its callers write paths as text."""
        super().save(typed_path(path), indent)

    def driver(self) -> NetworkDriver:
        return NetworkDriver(self.brain, self.name)
