"""Everything in a trial's folder as rows, and the values that the statistics take from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from railsim.files.errors import UserError
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats
from railsim.trials.design.benchmarks import Runs
from railsim.trials.design.design import PlannedDrive
from railsim.trials.labels import label_key
from railsim.trials.measures.run_measures import compared_in
from railsim.trials.report.rows import MeasuredRun, OnRun, ParticipantRows, benchmark_rows
from railsim.trials.running.folder import TrialFolder
from railsim.trials.statistics.contrasts import Sample

Values = dict[str, dict[int, float]]
"""By participant's key, then by drive."""


class Dataset:
    """People and stand-ins are never pooled: stand-ins are analysed only while there is nobody."""

    def __init__(
        self,
        trial: TrialFolder,
        on_run: OnRun = lambda label, drive: None,
        after_participant: Callable[[], None] = lambda: None,
    ) -> None:
        self.trial = trial
        self.design = design = trial.design
        self.compared = compared_in(design.drive_measures())
        self.problems: list[str] = []
        folders = trial.participants(self.problems)
        self.is_pilot = bool(folders) and all(each.participant.stand_in for each in folders)
        self.who = "Stand-ins" if self.is_pilot else "People"
        self.journeys: dict[int, Journey] = {}
        self.benchmarks: list[MeasuredRun] = []
        for number, drive in design.drives.items():
            recordings = trial.benchmarks(drive)
            self.journeys[number] = recordings[0].journey
            self.benchmarks += benchmark_rows(design, drive, recordings, on_run)
        self.participants: list[ParticipantRows] = []
        for folder in folders:
            self.participants.append(ParticipantRows(design, folder, self.is_pilot, on_run))
            after_participant()
        self.studied = [each for each in self.participants if each.is_studied]
        self.runs = [run for each in self.participants for run in each.runs]
        self.analysed_runs = [run for run in self.runs if run.label.analysed]
        self.score_version = next(
            run.row["score_version"] for run in self.benchmarks if run.label.analysed
        )
        self.problems += [problem for each in self.participants for problem in each.problems]
        uses = Counter(label_key(each.row.participant) for each in self.participants)
        self.problems += [
            f"The id '{key}' was enrolled {count} times, and is taken as {count} participants."
            for key, count in uses.items()
            if count > 1
        ]
        self._spreads = {
            drive.number: self._spread(drive)
            for drive in design.drives.values()
            if not drive.is_practice
        }

    @cached_property
    def values(self) -> dict[str, Values]:
        """By measure."""
        found: dict[str, Values] = {column: defaultdict(dict) for column in self.compared}
        for run in self.analysed_runs:
            for column, values in found.items():
                if (value := run.row[column]) is not None and self._is_comparable(run, column):
                    values[run.label.participant_key][run.drive.number] = float(value)
        return {column: dict(values) for column, values in found.items()}

    @cached_property
    def samples(self) -> dict[str, Sample]:
        design = self.design
        orders = np.array([each.row.order - 1 for each in self.studied], int)
        rows, groups = np.divmod(orders, len(design.groups))
        row_count = len(design.orders) // len(design.groups) if design.rotates_routes else 1
        cells = {c.name: n for own in design.groups.values() for n, c in enumerate(own)}
        samples = {}
        for column, values in self.values.items():
            table = np.full((len(orders), design.repeats, design.places), np.nan)
            for own, each in zip(table, self.studied, strict=True):
                for number, value in values.get(each.row.participant_key, {}).items():
                    drive = design.drives[number]
                    own[drive.repeat - 1, cells[drive.condition.name]] = value
            samples[column] = Sample(table, groups, rows, row_count, self.compared[column].range)
        return samples

    @cached_property
    def driver_runs(self) -> dict[str, dict[str, dict[int, Floats]]]:
        """By driver, measure and drive: the value in each run. A gap takes the others' mean."""
        found: dict[str, Any] = {}
        for first, runs in self.benchmark_runs():
            by_measure = found.setdefault(first.label.participant, {})
            for column in runs.keys() & self.compared.keys():
                values = np.array(runs[column], np.float64)
                if np.isfinite(values).any() and self._is_comparable(first, column):
                    values = np.resize(values, self.design.driver_runs)
                    filled = np.where(np.isfinite(values), values, np.nanmean(values))
                    by_measure.setdefault(column, {})[first.drive.number] = filled
        return found

    def benchmark_runs(self) -> Iterator[tuple[MeasuredRun, Runs]]:
        """Each recorded run by a compared driver, with the measures of all its runs there."""
        shared = [column for column, compared in self.compared.items() if compared.is_shared]
        counted = [run for run in self.benchmarks if run.label.analysed]
        drivers = 1 + len(self.design.champions)
        for place, run in enumerate(counted):
            spread = self._spreads[run.drive.number]
            once = {column: [run.row[column]] for column in shared}
            yield run, once | (spread[place % drivers] if len(spread) == drivers else {})

    def _spread(self, drive: PlannedDrive) -> list[Runs]:
        try:
            spread = self.trial.spread(drive)
        except UserError as error:
            self.problems.append(str(error))
            return []
        return spread.drivers if spread else []

    def _is_comparable(self, run: MeasuredRun, column: str) -> bool:
        """Giving up costs score, and a power cut does not. Scores under other rules stay apart."""
        status = run.label.status
        if column == "score":
            return status != "interrupted" and run.row["score_version"] == self.score_version
        return status == "completed" or not self.compared[column].needs_whole_drive
