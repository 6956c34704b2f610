"""Writes a trial's report and tables, from its folder alone."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from railsim.analysis.pages import write_page
from railsim.trials.design.preview import describe
from railsim.trials.measures.columns import Comparison
from railsim.trials.measures.run_measures import mean_of
from railsim.trials.report import charts, quality
from railsim.trials.report.comparisons import MIN_PARTICIPANTS, comparisons_of
from railsim.trials.report.csv_files import dictionary, write_tables, write_trace
from railsim.trials.report.dataset import Dataset
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.report_files import REPORT_FILE, ReportFiles

TEMPLATE = Path(__file__).with_name("report.html")


class Reported(NamedTuple):
    path: Path
    participants: int  # with a drive that is analysed
    drives: int
    is_pilot: bool
    problems: list[str]
    kept: list[str]  # where the files that someone had edited have gone

    @property
    def summary(self) -> str:
        who = "Stand-ins" if self.is_pilot else "People"
        kept = f" Your edited files are kept as {', '.join(self.kept)}." if self.kept else ""
        return (
            f"{who}: {self.participants}. Drives analysed: {self.drives}. "
            f"Wrote {self.path} and the CSV files beside it.{kept}"
        )


def write_report(folder: Path, *, traces: bool = False) -> Reported:
    trial = TrialFolder(folder)
    # The trial is locked so that a withdrawal cannot be undone by a report under way.
    with trial.changing(), ReportFiles(folder) as files:
        dataset = Dataset(trial, partial(write_trace, files) if traces else None)
        comparisons = comparisons_of(dataset)
        write_tables(files, dataset, comparisons)
        runs = dataset.analysed_runs
        people = len({run.label.participant_key for run in runs})
        reported = Reported(
            folder / REPORT_FILE, people, len(runs), dataset.is_pilot, dataset.problems, files.kept
        )
        write = partial(
            write_page,
            template=TEMPLATE,
            dataset=dataset,
            design=trial.design,
            reported=reported,
            min_participants=MIN_PARTICIPANTS,
            tiles=_tiles(dataset, reported),
            measures=dataset.compared,
            comparisons=comparisons,
            figures=_figures(dataset, comparisons) if runs else {},
            courses=_courses(dataset),
            finishers=quality.finishers_by_order(dataset),
            cautions=quality.cautions(dataset),
            dictionary=dictionary(),
        )
        files.write(REPORT_FILE, write)
    return reported


def _tiles(dataset: Dataset, reported: Reported) -> list[tuple[str, str]]:
    scores: dict[str, list[float | None]] = {}
    for run in dataset.analysed_runs:
        score = run.value("score", dataset.compared["score"])
        scores.setdefault(run.label.participant_key, []).append(score)
    means = [(dataset.who, mean_of(map(mean_of, scores.values())))]
    for driver in dataset.design.compared_drivers():
        runs = [run for run in dataset.benchmarks if run.label.participant == driver.name]
        means.append((driver.name, mean_of(run.row["score"] for run in runs if run.label.analysed)))
    return [
        (dataset.who, str(reported.participants)),
        ("Drives analysed", str(reported.drives)),
        *((f"Mean score: {name}", f"{mean:.1f}") for name, mean in means if mean is not None),
    ]


def _figures(dataset: Dataset, comparisons: list[Comparison]) -> dict[str, Any]:
    times_s = [
        event.reaction_time_s
        for run in dataset.analysed_runs
        for event in run.events
        if event.reaction_precision == "frame" and event.reaction_time_s is not None
    ]
    return {
        "scores": charts.score_differences(dataset, comparisons),
        "distributions": charts.distributions(dataset),
        "reactions": charts.reaction_times(times_s) if times_s else None,
    }


def _courses(dataset: Dataset) -> list[dict[str, Any]]:
    courses = []
    for course in dataset.design.courses().values():
        journey = dataset.trial.benchmark(course).journey
        overlay = (
            None if course.is_practice else charts.speed_overlay(dataset, course.number, journey)
        )
        courses.append({"course": course, "setting": describe(course, journey), "overlay": overlay})
    return courses
