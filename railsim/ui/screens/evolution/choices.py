"""What the user has chosen for the next run."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from railsim.evolution.runs.folder import RunFolder
from railsim.evolution.runs.planning import evolve_command, plan_run
from railsim.scenarios.experiments.experiment import DEFAULT_EXPERIMENT, Experiment, load_experiment
from railsim.ui.playback.replay import RunChoice


@dataclass(frozen=True)
class Choices:
    source: str | Path = DEFAULT_EXPERIMENT
    is_tuned: bool = False
    route: Path | None = None
    train: str | Path | None = None

    @cached_property
    def base(self) -> Experiment:
        return load_experiment(self.source)

    @cached_property
    def can_be_tuned(self) -> bool:
        return self.base.tuned() != self.base

    def experiment(self) -> Experiment:
        """Raises a UserError if a chosen file cannot be used."""
        base = load_experiment(self.source)  # afresh, since the user may have edited it
        return (base.tuned() if self.is_tuned else base).overridden(
            route=self.route, train=self.train
        )

    def with_file(self, path: Path) -> "Choices | None":
        """These choices with the file's route, train or experiment. None for a champion."""
        choice = RunChoice().with_file(path)
        if choice.driver == path:
            return None
        route, train = choice.route or self.route, choice.train or self.train
        return Choices(choice.experiment or self.source, self.is_tuned, route, train)

    def plan(self, seed: int, generations: int) -> RunFolder:
        given = {"tuned": (self.is_tuned and self.can_be_tuned) or None, "experiment": self.source}
        place = {"route": self.route, "train": self.train}
        command = evolve_command({**given, **place, "seed": seed, "generations": generations})
        return plan_run(self.experiment(), seed, generations, command=command)
