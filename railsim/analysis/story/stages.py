"""What an evolution was practising at each generation: its lessons in turn, and then tuning."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from railsim.evolution.breeding.checkpoint import Standing
from railsim.evolution.runs.folder import LogRow
from railsim.evolution.scoring.lessons import after_a_generation
from railsim.scenarios.experiments.evolution_settings import Lesson
from railsim.scenarios.experiments.experiment import Experiment

TUNING = "Tuning the champion"


class Stage(NamedTuple):
    generation: int  # after which it began
    title: str


class Stages:
    """Lessons begin early once they are mastered, so the log is followed as the trainer made it."""

    def __init__(self, experiment: Experiment) -> None:
        self._settings = experiment.evolution
        self._plan = _planned_stages(experiment)
        self.begun, self._standing, self._rows_read = self._plan[:1], Standing(), 0

    def follow(self, rows: Sequence[LogRow]) -> None:
        """`rows` may have grown since the last call, or been cut back after a kill."""
        if len(rows) < self._rows_read:
            self.begun, self._standing, self._rows_read = self._plan[:1], Standing(), 0
        for row in rows[self._rows_read :]:
            if len(self.begun) == len(self._plan):
                break
            self._standing = after_a_generation(
                self._standing, self._settings, row.generation, row.best_fitness
            )
            coming = self._plan[len(self.begun)]
            if row.generation + self._standing.skipped >= coming.generation:
                self.begun.append(Stage(row.generation, coming.title))
        self._rows_read = len(rows)

    def title_at(self, generation: int) -> str:
        """Empty for an evolution that has only one stage."""
        earlier = [stage for stage in self.begun if stage.generation < max(1, generation)]
        return earlier[-1].title if len(self._plan) > 1 else ""


def _planned_stages(experiment: Experiment) -> list[Stage]:
    """A lesson is named after what it is the first to hold."""
    settings, met, stages = experiment.evolution, set[str](), []
    starts = sorted({lesson.from_generation for lesson in settings.lessons})
    if tuning := settings.tuning:
        starts = [start for start in starts if start < tuning.from_generation]
    for number, start in enumerate(starts, 1):
        held = [s for _, each in settings.lessons_at(start) for s in _subjects(experiment, each)]
        new = [subject for subject in held if subject not in met]
        met.update(held)
        subject = new[0] if len(set(new)) == 1 else "the basics" if new else "harder journeys"
        stages.append(Stage(start, f"Lesson {number} of {len(starts)}: {subject}"))
    return [*stages, Stage(tuning.from_generation, TUNING)] if tuning else stages


def _subjects(experiment: Experiment, lesson: Lesson) -> list[str]:
    def setting(section: str, name: str) -> Any:
        own = getattr(getattr(experiment, section), name)
        return lesson.changes.get(section, {}).get(name, own)

    holds = {
        "stations": True,
        "speed limits": min(setting("route", "zone_km")) < setting("route", "length_km"),
        "red signals": setting("signalling", "held_reds_per_50_km") > 0,
        "the horn": setting("faults", "failed_magnet_chance") < 1,
    }
    return [subject for subject, is_held in holds.items() if is_held]
