"""What a study holds: arms, each an experiment under one set of evolution settings, and seeds."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, NonNegativeInt

from railsim.evolution.runs.folder import EvolutionFolder
from railsim.files.checking import Checked
from railsim.files.errors import UserError
from railsim.files.versioned import Document
from railsim.files.writing import file_stem, refuse_to_replace
from railsim.scenarios.experiments.experiment import Experiment, load_experiment

Settings = Literal["published", "tuned", "own"]
PAPER_EXPERIMENTS = ("rail-002", "rail-003", "rail-003b")
REPORT_NAME, TABLES_NAME = "report.html", "verdicts.md"
CSV_FILES = (
    "champions.csv",
    "probes.csv",
    "verdicts.csv",
    "curves.csv",
    "scenarios.csv",
    "habits.csv",
)
REPORT_OUTPUTS = (REPORT_NAME, TABLES_NAME, *CSV_FILES)


class Arm(Checked):
    settings: Settings
    seeds: tuple[NonNegativeInt, ...]
    experiment: Experiment

    @property
    def label(self) -> str:
        return f"{self.experiment.name} ({self.settings})"

    @property
    def folder_name(self) -> str:
        return f"{file_stem(self.experiment.name.casefold())}-{self.settings}"

    @property
    def generations(self) -> int:
        return self.experiment.evolution.generations

    def until(self, generations: int) -> Arm:
        experiment = self.experiment.varied(evolution={"generations": generations})
        return self.model_copy(update={"experiment": experiment})

    def run_folder(self, study_dir: Path, seed: int) -> EvolutionFolder:
        return EvolutionFolder(study_dir / "runs" / self.folder_name / f"seed-{seed}")

    def command(self, seed: int) -> str:
        return (
            f"railsim study --experiment {shlex.quote(self.experiment.name)} --settings "
            f"{self.settings} --first-seed {seed} --seeds 1 --generations {self.generations}"
        )


class StudyPlan(Document):
    KIND = "study"
    LIMIT_MB = 64

    arms: tuple[Arm, ...] = Field(min_length=1)


def plan_path(study_dir: Path) -> Path:
    return study_dir / "study.json"


def stored_arms(study_dir: Path) -> tuple[Arm, ...]:
    if not plan_path(study_dir).exists():
        raise UserError(f"{study_dir} holds no study; start one with --experiment and --seeds")
    return StudyPlan.load(plan_path(study_dir)).arms


def arm_of(experiment: Experiment, settings: Settings, seeds: Iterable[int]) -> Arm:
    """An experiment's own settings go by the name of the published or tuned ones if they match."""
    paper = experiment.name if experiment.name in PAPER_EXPERIMENTS else PAPER_EXPERIMENTS[-1]
    published = load_experiment(paper).evolution.neat.model_dump()
    variants: dict[Settings, Experiment] = {
        "published": experiment.varied(evolution={"neat": published}),
        "tuned": experiment.tuned(),
        "own": experiment,
    }
    if settings == "own":
        settings = next(name for name, variant in variants.items() if variant == experiment)
    return Arm(settings=settings, seeds=tuple(seeds), experiment=variants[settings])


def add_arms(study_dir: Path, arms: Iterable[Arm], generations: int | None) -> list[Arm]:
    """Record arms in a new or existing study, and return them with their generations settled."""
    stored = stored_arms(study_dir) if plan_path(study_dir).exists() else ()
    if not stored:
        refuse_to_replace(study_dir, REPORT_OUTPUTS, "a study")
    held = {arm.folder_name: arm for arm in stored}
    added = {}
    for arm in arms:
        old = held.get(arm.folder_name)
        arm = added[arm.folder_name] = arm.until(generations or (old or arm).generations)
        if old:
            _refuse_mixing(study_dir, old, arm)
        seeds = tuple(sorted({*arm.seeds, *(old.seeds if old else ())}))
        held[arm.folder_name] = arm.model_copy(update={"seeds": seeds})
    StudyPlan(arms=tuple(held.values())).save(plan_path(study_dir))
    return list(added.values())


def differences(first: Experiment, second: Experiment) -> set[str]:
    """The settings in which two experiments differ, their wording and length aside."""
    found = set(_differing(first.model_dump(), second.model_dump()))
    return found - {"description", "evolution.generations"}


def _differing(first: Mapping[str, Any], second: Mapping[str, Any]) -> Iterator[str]:
    for key in first.keys() | second.keys():
        one, other = first.get(key), second.get(key)
        if isinstance(one, dict) and isinstance(other, dict):
            yield from (f"{key}.{inner}" for inner in _differing(one, other))
        elif one != other:
            yield key


def _refuse_mixing(study_dir: Path, old: Arm, new: Arm) -> None:
    if changed := differences(old.experiment, new.experiment):
        raise UserError(
            f"{study_dir} already has '{old.label}' with a different {min(changed)}; rename the "
            "experiment, choose another --out, or leave out --experiment to carry on as stored"
        )
    if new.generations < old.generations:
        raise UserError(
            f"--generations: {study_dir} already takes '{old.label}' to {old.generations}; add "
            "--no-evolve to report on it as it stood earlier"
        )
