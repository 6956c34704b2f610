"""A study's CSV files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from railsim.analysis.effects.habits import HABITS
from railsim.analysis.spreadsheet import write_csv
from railsim.analysis.study.charts import learning_curve
from railsim.analysis.study.measuring import ArmResult
from railsim.analysis.study.plan import CSV_FILES
from railsim.analysis.study.scenario_counts import CountComparison
from railsim.analysis.study.verdicts import tallies
from railsim.evolution.runs.folder import LogRow

Row = dict[str, object]


def write_csv_files(
    study_dir: Path, results: Sequence[ArmResult], comparisons: Sequence[CountComparison]
) -> None:
    sheets = (
        [row for each in results for row in _champion_rows(study_dir, each)],
        [row for each in results for row in _probe_rows(each)],
        [row for each in results for row in verdict_rows(each)],
        [row for each in results for row in _curve_rows(each)],
        [row for each in comparisons for row in _comparison_rows(each)],
        [row for each in results for row in _habit_rows(each)],
    )
    for name, rows in zip(CSV_FILES, sheets, strict=True):
        if rows:
            write_csv(study_dir / name, rows)


def verdict_rows(result: ArmResult) -> Iterator[Row]:
    for name, tally in tallies(result).items():
        share = tally.share.to_data()
        yield _arm(result) | {
            "probe": name,
            "verdict": tally.verdict.value,
            "champions": tally.champions,
            "really_drive": tally.drivers,
            "shown_by": tally.shown_by,
            "reversed_in": tally.reversed_in,
            "share_low": share["low"],
            "share_high": share["high"],
            "median_effect": tally.median_effect,
            "threshold": tally.probe.threshold,
            "unevolved_share": tally.unevolved.value,
            "unevolved_networks": tally.unevolved.samples,
        }


def _arm(result: ArmResult) -> Row:
    return {"experiment": result.arm.experiment.name, "settings": result.arm.settings}


def _champion_rows(study_dir: Path, result: ArmResult) -> Iterator[Row]:
    for run, champion in zip(result.runs, result.champions, strict=True):
        last = run.log[-1]
        yield {
            **_arm(result),
            "seed": run.seed,
            "generations": last.generation,
            "ticks": last.ticks,
            "validation_fitness": last.champion_fitness,
            **champion.performance.figures(),
            **champion.structure,
            "file": run.champion_path().relative_to(study_dir).as_posix(),
        }


def _probe_rows(result: ArmResult) -> Iterator[Row]:
    for run, champion in zip(result.runs, result.champions, strict=True):
        who = _arm(result) | {"seed": run.seed, "really_drives": champion.performance.really_drives}
        for name, finding in champion.findings.items():
            yield who | {"probe": name, **finding._asdict()}


def _habit_rows(result: ArmResult) -> Iterator[Row]:
    seeds = (run.seed for run in result.runs)
    measured = zip(seeds, (champion.habits for champion in result.champions), strict=True)
    for seed, habits in (*measured, (None, result.reference_habits)):
        who = _arm(result) | {"driver": "reference" if seed is None else "champion", "seed": seed}
        for name, effect in habits.items():
            found = {"unit": HABITS[name].unit, "found": HABITS[name].word_for(effect)}
            yield who | {"habit": name, **effect._asdict(), **found}


def _curve_rows(result: ArmResult) -> Iterator[Row]:
    for column in LogRow.model_fields:
        if column != "generation":
            for generation, mean in learning_curve(result, column).items():
                yield _arm(result) | {"column": column, "generation": generation, **mean._asdict()}


def _comparison_rows(comparison: CountComparison) -> Iterator[Row]:
    for gap in comparison.gaps:
        yield {
            "few": comparison.few.label,
            "many": comparison.many.label,
            "basis": comparison.basis,
            "measure": gap.measure.title,
            "few_mean": gap.few,
            "many_mean": gap.many,
            **{f"difference_{name}": part for name, part in gap.difference._asdict().items()},
            "published_difference": gap.measure.published,
            "verdict": gap.verdict,
        }
