"""Writes a trial's report and tables, from its folder alone."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from railsim.analysis.pages import write_page
from railsim.driving.score import ITEMS
from railsim.sim.driver.sensors import Sensor
from railsim.trials.design.confounds import design_warnings
from railsim.trials.design.preview import describe
from railsim.trials.measures.columns import RunLabel
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.run_measures import mean_of
from railsim.trials.report import charts, quality
from railsim.trials.report.answer_summaries import answer_summaries
from railsim.trials.report.comparisons import Comparison, comparisons_of, sample_sizes_of
from railsim.trials.report.csv_files import dictionary, write_tables, write_trace
from railsim.trials.report.dataset import Dataset
from railsim.trials.report.event_summaries import event_summaries
from railsim.trials.report.styles import Styles
from railsim.trials.report.terms import driver_terms
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.report_files import REPORT_FILE, ReportFiles
from railsim.trials.statistics.contrasts import MIN_PARTICIPANTS
from railsim.trials.statistics.effects import effects_of
from railsim.trials.statistics.sample_size import USUAL_POWER

TEMPLATE = Path(__file__).with_name("report.html")
MAX_OVERLAYS = 24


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
        kept = f" Files that may hold your edits are kept: {', '.join(self.kept)}." * bool(
            self.kept
        )
        return (
            f"{who}: {self.participants}. Drives analysed: {self.drives}. "
            f"Wrote {self.path} and the CSV files beside it.{kept}"
        )


def write_report(folder: Path, *, traces: bool = False) -> Reported:
    trial = TrialFolder(folder)
    design, plan = trial.design, trial.design.analysis
    # The trial is locked so that a withdrawal cannot be undone by a report under way.
    with trial.changing(), ReportFiles(folder) as files:
        styles = Styles(trial)

        def on_run(label: RunLabel, recorded: RecordedDrive) -> None:
            styles.add(label, recorded)
            if traces:
                write_trace(files, label, recorded)

        dataset = Dataset(trial, on_run, styles.finish)
        effects = effects_of(dataset.samples, design.factors, plan)
        comparisons = comparisons_of(dataset)
        write_tables(files, dataset, effects, comparisons, styles.rows)
        runs, outcome = dataset.analysed_runs, plan.primary or "score"
        people = len({run.label.participant_key for run in runs})
        reported = Reported(
            folder / REPORT_FILE, people, len(runs), dataset.is_pilot, dataset.problems, files.kept
        )
        write = partial(
            write_page,
            template=TEMPLATE,
            dataset=dataset,
            design=design,
            reported=reported,
            min_participants=MIN_PARTICIPANTS,
            tiles=_tiles(dataset, reported, comparisons),
            measures=dataset.compared,
            outcome=outcome,
            effects=effects,
            comparisons=comparisons,
            sample_sizes=sample_sizes_of(dataset, outcome, plan.smallest_effect, USUAL_POWER),
            figures=_figures(dataset, comparisons, outcome),
            drives=_drives(dataset),
            placed_events=event_summaries(dataset),
            answers=answer_summaries(dataset),
            styles=styles.for_page(),
            terms=driver_terms(design),
            score_items=ITEMS[dataset.score_version],
            sensors=Sensor.__members__,
            finishers=quality.finishers_by_order(dataset),
            exclusions=quality.exclusions(dataset),
            cautions=design_warnings(design) + quality.cautions(dataset),
            dictionary=dictionary(design),
        )
        files.write(REPORT_FILE, write)
    return reported


def _tiles(
    dataset: Dataset, reported: Reported, comparisons: list[Comparison]
) -> list[tuple[str, str]]:
    """A driver's mean is over the drives that the participants' is."""
    own = dataset.values["score"].values()
    means = {dataset.who: mean_of(mean_of(scores.values()) for scores in own)}
    for each in comparisons:
        if (each.measure, each.kind, each.condition) == ("score", "driver", None):
            means[each.against] = each.mean_against
    return [
        (dataset.who, str(reported.participants)),
        ("Drives analysed", str(reported.drives)),
        *((f"Mean score: {name}", f"{m:.1f}") for name, m in means.items() if m is not None),
    ]


def _figures(dataset: Dataset, comparisons: list[Comparison], outcome: str) -> dict[str, Any]:
    if not dataset.analysed_runs:
        return {}
    times_s = [
        event.reaction_time_s
        for run in dataset.analysed_runs
        for event in run.events
        if (event.event, event.reaction_precision) == ("aws_horn", "frame")
        and event.reaction_time_s is not None
    ]
    scores = [each for each in comparisons if (each.measure, each.kind) == ("score", "driver")]
    is_varied = len(dataset.design.conditions) > 1 and dataset.values[outcome]
    return {
        "outcome": charts.interaction(dataset, outcome) if is_varied else None,
        "scores": charts.score_differences(dataset, scores) if scores else None,
        "distributions": charts.distributions(dataset),
        "all_zero": charts.never_above_zero(dataset),
        "reactions": charts.reaction_times(times_s) if times_s else None,
    }


def _drives(dataset: Dataset) -> list[dict[str, Any]]:
    """Only the first of those that someone drove are drawn, which keeps the page light."""
    drawn = sorted({run.drive.number for run in dataset.analysed_runs})[:MAX_OVERLAYS]
    drives = []
    for number, drive in dataset.design.drives.items():
        journey = dataset.journeys[number]
        overlay = charts.speed_overlay(dataset, number, journey) if number in drawn else None
        drives.append({"drive": drive, "setting": describe(drive, journey), "overlay": overlay})
    return drives
