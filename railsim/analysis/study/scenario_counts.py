"""Whether many scenarios a generation give deeper, more general brains than few."""

import itertools
import statistics
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from typing import NamedTuple

from railsim.analysis.intervals import Estimate, mean_interval
from railsim.analysis.study.measuring import ArmResult, Measured, StoredEvolution, measure
from railsim.analysis.study.plan import Arm, differences
from railsim.analysis.study.verdicts import FEWEST_DRIVERS, Verdict
from railsim.storage.champion import Champion

RULES = (
    "Evolutions are paired by seed, and every champion counts. A difference is reproduced when its "
    "interval lies wholly on the paper's side of zero, not reproduced when the interval falls "
    "short of the paper's difference, and otherwise, "
    f"or with under {FEWEST_DRIVERS} seeds, unclear."
)


class Measure(NamedTuple):
    title: str
    read: Callable[[Measured], float]
    published: float | None  # Rail-003b's figure less Rail-003's, where the paper has both


MEASURES = (
    Measure("Hidden nodes that reach an output", lambda m: m.structure["live_hidden_nodes"], 4),
    Measure("Depth in hidden layers", lambda m: m.structure["depth"], 1),
    Measure("Links", lambda m: m.structure["links"], 14),
    Measure("Fitness on unseen routes", lambda m: m.performance.fitness, 0.66),
    Measure("Idle rate, %", lambda m: 100 * m.performance.idle_rate, -21),
    Measure("Score on unseen routes", lambda m: m.performance.summary.mean_score, None),
    Measure("Champions that really drive, %", lambda m: 100 * m.performance.really_drives, None),
)


class Gap(NamedTuple):
    measure: Measure
    few: float
    many: float
    difference: Estimate

    @property
    def verdict(self) -> Verdict | None:
        if (published := self.measure.published) is None:
            return None
        if self.difference.samples < FEWEST_DRIVERS:
            return Verdict.UNCLEAR
        sign = 1 if published > 0 else -1
        ends = sign * self.difference.low, sign * self.difference.high
        if min(ends) > 0:
            return Verdict.REPRODUCED
        return Verdict.NOT_REPRODUCED if max(ends) < abs(published) else Verdict.UNCLEAR


class CountComparison(NamedTuple):
    few: Arm
    many: Arm
    basis: str
    seeds: int
    generations: tuple[float, float]  # means, for few and for many
    ticks: tuple[float, float]
    gaps: list[Gap]


def scenario_count(arm: Arm) -> int:
    return sum(lesson.scenarios for lesson in arm.experiment.evolution.lessons)


def compare_counts(results: Sequence[ArmResult], executor: Executor) -> list[CountComparison]:
    """For each two arms that differ only in scenario count: at equal generations, then ticks."""
    return [
        _comparison(few, many, column, executor)
        for few, many in itertools.permutations(results, 2)
        if _differ_only_in_count(few.arm, many.arm) and _paired_runs(few, many)
        for column in ("generation", "ticks")
    ]


def _differ_only_in_count(few: Arm, many: Arm) -> bool:
    one, two = (
        [lesson.model_dump(exclude={"scenarios"}) for lesson in arm.experiment.evolution.lessons]
        for arm in (few, many)
    )
    is_alike = differences(few.experiment, many.experiment) <= {"name", "evolution.lessons"}
    return is_alike and one == two and scenario_count(few) < scenario_count(many)


def _paired_runs(few: ArmResult, many: ArmResult) -> list[tuple[StoredEvolution, StoredEvolution]]:
    return [(one, two) for one in few.runs for two in many.runs if one.seed == two.seed]


def _comparison(
    few: ArmResult, many: ArmResult, column: str, executor: Executor
) -> CountComparison:
    rows, tasks = [], []
    for pair in _paired_runs(few, many):
        budget = min(getattr(run.log[-1], column) for run in pair)
        for run, result in zip(pair, (few, many), strict=True):
            within = [row for row in run.log if getattr(row, column) <= budget]
            rows.append((within or run.log[:1])[-1])
            tasks.append(_champion_after(rows[-1].generation, run, result, executor))
    champions = [task.result() if isinstance(task, Future) else task for task in tasks]

    def means(values: Sequence[float]) -> tuple[float, float]:
        return statistics.fmean(values[::2]), statistics.fmean(values[1::2])

    gaps = []
    for each in MEASURES:
        values = [each.read(champion) for champion in champions]
        paired = (two - one for one, two in zip(values[::2], values[1::2], strict=True))
        gaps.append(Gap(each, *means(values), mean_interval(paired)))
    return CountComparison(
        few=few.arm,
        many=many.arm,
        basis="equal ticks" if column == "ticks" else "equal generations",
        seeds=len(rows) // 2,
        generations=means([row.generation for row in rows]),
        ticks=means([row.ticks for row in rows]),
        gaps=gaps,
    )


def _champion_after(
    generation: int, run: StoredEvolution, result: ArmResult, executor: Executor
) -> Measured | Future[Measured]:
    if (path := run.champion_path(generation)) == run.champion_path():
        return result.champions[result.runs.index(run)]
    return executor.submit(measure, Champion.load(path))
