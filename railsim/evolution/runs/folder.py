"""The files of one evolution."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from pydantic import AwareDatetime, Field

from railsim.evolution.breeding.checkpoint import Checkpoint
from railsim.files.checking import Checked, check
from railsim.files.errors import UserError
from railsim.files.locking import locked
from railsim.files.reading import read_bytes
from railsim.files.versioned import Document
from railsim.files.writing import (
    claim,
    file_stem,
    remove_scratch_files,
    write_atomically,
    writing_to,
)
from railsim.paths import saves_dir
from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim import PHYSICS_VERSION
from railsim.storage.champion import Champion, now

MAX_LOG_MB = 256


class EvolutionPlan(Document):
    KIND = "run"

    seed: int = Field(ge=0)
    command: str
    created: AwareDatetime = Field(default_factory=now)
    physics_version: int = PHYSICS_VERSION
    generator_version: int = GENERATOR_VERSION
    experiment: Experiment

    @property
    def generations(self) -> int:
        return self.experiment.evolution.generations


class LogRow(Checked):
    generation: int  # from 1
    best_fitness: float
    mean_fitness: float
    species: int
    # Over the population.
    survival: float
    idle_rate: float
    # The generation's fittest genome, per training run.
    nodes: int  # sensors, outputs and hidden nodes, as the papers count them
    hidden_nodes: int
    links: int
    score: float
    mean_attention: float
    violations: float
    stops: float
    crashes: float
    # So far.
    champion_fitness: float
    ticks: int


def runs_dir() -> Path:
    return saves_dir() / "runs"


def generation_of(champion_path: Path) -> int:
    return int(champion_path.stem.removeprefix("generation-"))


class EvolutionFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.champion_path = path / "champion.json"
        self._plan_path = path / "run.json"
        self._checkpoint_path = path / "checkpoint.json"
        self._champions_dir = path / "champions"
        self._log_path = path / "log.csv"

    @classmethod
    def create(cls, plan: EvolutionPlan, out: Path | None = None) -> Self:
        """A folder for a new evolution: `out`, or a fresh one among the saves."""
        name = file_stem(plan.experiment.name)
        folder = cls(out or claim(runs_dir() / f"{name}-seed{plan.seed}", folder=True))
        with folder.locked():
            files = folder.champion_path, folder._checkpoint_path, folder._log_path
            if folder._plan_path.exists():
                raise UserError(
                    f"{folder.path} already holds an evolution; use `railsim evolve --resume`, "
                    "or choose another --out"
                )
            for path in filter(Path.exists, (*files, *folder.champion_paths())):
                raise UserError(f"{path} would be overwritten; choose another --out")
            plan.save(folder._plan_path)
        return folder

    @classmethod
    def all_saved(cls) -> list[Self]:
        """The evolutions among the saves, most recently started first."""
        plans = sorted(runs_dir().glob("*/run.json"), key=lambda path: -path.stat().st_mtime)
        return [cls(path.parent) for path in plans]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps a second process out. The system releases it however this one ends."""
        with locked(self.path / ".lock", f"{self.path} is being evolved by another railsim"):
            remove_scratch_files(self.path)
            remove_scratch_files(self._champions_dir)
            yield

    def plan(self) -> EvolutionPlan:
        if not self._plan_path.exists():
            raise UserError(f"{self.path}: not an evolution's folder, since it has no run.json")
        return EvolutionPlan.load(self._plan_path)

    def save_plan(self, plan: EvolutionPlan) -> None:
        plan.save(self._plan_path)

    def checkpoint(self) -> Checkpoint | None:
        return Checkpoint.load(self._checkpoint_path) if self._checkpoint_path.exists() else None

    def save_checkpoint(self, checkpoint: Checkpoint) -> None:
        checkpoint.save(self._checkpoint_path, indent=None)

    def champion_paths(self) -> list[Path]:
        """Every champion that the evolution has had, earliest first."""
        # Digits only, so that a user's "generation-0000020 - Copy.json" is not taken for one.
        return sorted(self._champions_dir.glob(f"generation-{'[0-9]' * 7}.json"))

    def set_aside_champions_after(self, generation: int) -> None:
        """For generations that a kill lost, and that will now go another way."""
        for path in self.champion_paths():
            if generation_of(path) > generation:
                with writing_to(path):
                    path.replace(path.with_stem(f"{path.stem}-earlier-rules"))

    def save_champion(self, champion: Champion) -> Path:
        path = self._champions_dir / f"generation-{champion.generation:07d}.json"
        with suppress(UserError):  # saved before, and perhaps renamed by the user since
            if (earlier := Champion.load(path)).brain == champion.brain:
                champion = champion.model_copy(update={"name": earlier.name, "note": earlier.note})
        champion.save(path)
        champion.save(self.champion_path)
        return path

    def log(self) -> list[LogRow]:
        """The complete rows; a kill may have cut the last one short."""
        if not self._log_path.exists():
            return []
        try:
            text = read_bytes(self._log_path, MAX_LOG_MB).decode("utf-8-sig", "replace")
            rows = csv.DictReader(text[: text.rfind("\n") + 1].splitlines())
            return [
                check(LogRow, row, f"{self._log_path}, line {rows.line_num}")
                for row in rows
                if any(row.values())
            ]
        except (UserError, csv.Error) as error:
            raise UserError(
                f"log.csv is not as railsim wrote it; move it away to go on without it ({error})"
            ) from None

    def restart_log(self, generations: int) -> None:
        """Drop the rows after a checkpoint, which are about to be lived again."""
        rows = [row for row in self.log() if row.generation <= generations]
        write_atomically(self._log_path, ",".join(LogRow.model_fields) + "\n" + _csv_lines(rows))

    def append_log(self, row: LogRow) -> None:
        with writing_to(self._log_path), self._log_path.open("a", newline="") as file:
            file.write(_csv_lines([row]))


def _csv_lines(rows: list[LogRow]) -> str:
    text = io.StringIO()
    cells = ([round(value, 4) for _, value in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue()
