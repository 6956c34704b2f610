"""Writes a trial's report and tables, from its folder alone."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from railsim.analysis.pages import write_page
from railsim.trials.design.preview import describe
from railsim.trials.measures.columns import Comparison
from railsim.trials.measures.run_row import mean_of
from railsim.trials.report import charts, quality
from railsim.trials.report.comparisons import MEASURES, MIN_PARTICIPANTS, comparisons_of
from railsim.trials.report.csv_files import dictionary, write_tables, write_trace
from railsim.trials.report.dataset import Dataset
from railsim.trials.running.folder import REPORT_FILE, TRACES_FOLDER, TrialFolder

TEMPLATE = Path(__file__).with_name("report.html")


class Reported(NamedTuple):
    path: Path
    participants: int  # with a drive that is analysed
    drives: int
    is_pilot: bool
    problems: list[str]

    @property
    def summary(self) -> str:
        who = "Stand-ins" if self.is_pilot else "People"
        return (
            f"{who}: {self.participants}. Drives analysed: {self.drives}. "
            f"Wrote {self.path} and the CSV files beside it."
        )


def write_report(folder: Path, *, traces: bool = False) -> Reported:
    trial = TrialFolder(folder)
    with trial.changing():  # so that a withdrawal cannot be undone by a report under way
        dataset = Dataset(trial, partial(write_trace, folder / TRACES_FOLDER) if traces else None)
        comparisons = comparisons_of(dataset)
        write_tables(dataset, comparisons)
        runs = dataset.analysed_runs
        people = len({run.row.participant_key for run in runs})
        reported = Reported(
            folder / REPORT_FILE, people, len(runs), dataset.is_pilot, dataset.problems
        )
        write_page(
            reported.path,
            TEMPLATE,
            dataset=dataset,
            design=trial.design,
            reported=reported,
            min_participants=MIN_PARTICIPANTS,
            tiles=_tiles(dataset, reported),
            measures={measure.column: measure for measure in MEASURES},
            comparisons=comparisons,
            figures=_figures(dataset, comparisons) if runs else {},
            courses=_courses(dataset),
            finishers=quality.finishers_by_order(dataset),
            cautions=quality.cautions(dataset),
            dictionary=dictionary(),
        )
    return reported


def _tiles(dataset: Dataset, reported: Reported) -> list[tuple[str, str]]:
    scores: dict[str, list[float]] = {}
    for run in dataset.analysed_runs:
        scores.setdefault(run.row.participant_key, []).append(run.row.score)
    means = [(dataset.who, mean_of(map(mean_of, scores.values())))]
    for driver in dataset.design.compared_drivers():
        rows = [run.row for run in dataset.benchmarks if run.row.participant == driver.name]
        means.append((driver.name, mean_of(row.score for row in rows if row.analysed)))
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
