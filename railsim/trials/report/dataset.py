"""Everything in a trial's folder as rows, read one participant at a time."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.trials.design.design import Course
from railsim.trials.design.schedule import steps_for
from railsim.trials.labels import label_key
from railsim.trials.measures.columns import (
    Event,
    ParticipantRow,
    RatingRow,
    RunLabel,
    Who,
    WhoAndWhere,
)
from railsim.trials.measures.drive import Drive
from railsim.trials.measures.run_measures import (
    MEASURES,
    Compared,
    compared_in,
    measures_of,
    timestamp,
)
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.participants import ParticipantFolder
from railsim.trials.running.ratings import Rating
from railsim.units import KMH_PER_MPS

CURVE_POINTS = 400


class MeasuredRun(NamedTuple):
    course: Course
    label: RunLabel
    row: dict[str, Any]  # by measure
    events: list[Event]
    curve: tuple[Floats, Floats]  # km and km/h, thinned out

    def value(self, column: str, compared: Compared) -> float | None:
        """What the statistics take from it. Giving up costs score, and a power cut does not."""
        status = self.label.status
        is_partial = compared.needs_whole_drive and status != "completed"
        if not self.label.analysed or is_partial or (column, status) == ("score", "interrupted"):
            return None
        return None if self.row[column] is None else float(self.row[column])


class Dataset:
    """People and stand-ins are never pooled: stand-ins are analysed only while there is nobody."""

    def __init__(
        self, trial: TrialFolder, on_run: Callable[[RunLabel, Drive], None] | None = None
    ) -> None:
        self.trial = trial
        self.design = trial.design
        self.compared = compared_in(MEASURES)
        self.problems: list[str] = []
        self.participants: list[ParticipantRow] = []
        self.runs: list[MeasuredRun] = []
        self.benchmarks: list[MeasuredRun] = []
        self.ratings: list[RatingRow] = []
        self._on_run = on_run
        self._courses = self.design.courses()
        folders = trial.participants(self.problems)
        self.is_pilot = bool(folders) and all(each.participant.stand_in for each in folders)
        for folder in folders:
            self._add_participant(folder)
        for course in self._courses.values():
            self._add_benchmarks(course)
        uses = Counter(label_key(row.participant) for row in self.participants)
        self.problems += [
            f"The id '{key}' was enrolled {count} times, and is taken as {count} participants."
            for key, count in uses.items()
            if count > 1
        ]

    @property
    def analysed_role(self) -> str:
        return "stand_in" if self.is_pilot else "person"

    @property
    def who(self) -> str:
        return "Stand-ins" if self.is_pilot else "People"

    @property
    def analysed_runs(self) -> list[MeasuredRun]:
        return [run for run in self.runs if run.label.analysed]

    def _add_participant(self, folder: ParticipantFolder) -> None:
        participant = folder.participant
        role = "stand_in" if participant.stand_in else "person"
        who = Who(participant=participant.id, participant_key=participant.key, role=role)
        attempts, ratings, problems = folder.records()
        self.problems += problems
        places = {s.course_number: s.place for s in steps_for(self.design, participant.order)}
        tries: Counter[int] = Counter()
        counted: dict[int | None, MeasuredRun] = {}
        for attempt in attempts:
            if not (course := self._courses.get(attempt.journal.header.course)):
                self.problems.append(f"A drive by '{participant.id}' belongs to another trial.")
                continue
            tries[course.number] += 1
            drive = Drive(attempt.recording, None if participant.stand_in else attempt.journal)
            # A second attempt cannot wipe out what went wrong in the first.
            stands = attempt.status == "completed" or drive.has_a_fault
            counts = stands and course.number not in counted
            label = RunLabel(
                **vars(self._where(who, course, places[course.number], counts)),
                run=f"{participant.key}-{course.number}-{tries[course.number]}",
                attempt=tries[course.number],
                status=attempt.status,
            )
            self.runs.append(self._measured(course, label, drive))
            if counts:
                counted[course.number] = self.runs[-1]
        completed = {a.journal.header.course for a in attempts if a.status == "completed"}
        self._add_ratings(who, ratings, places, counted)
        order = self.design.orders()[participant.order - 1]
        self.participants.append(
            ParticipantRow(
                **vars(who),
                stand_in=participant.stand_in,
                order=participant.order,
                sequence=" > ".join(self.design.conditions[index].name for index in order),
                enrolled=timestamp(participant.enrolled),
                drives_completed=len(completed & self._courses.keys() - {0}),
                note=participant.note,
            )
        )

    def _add_ratings(
        self,
        who: Who,
        ratings: list[Rating],
        places: dict[int | None, int],
        counted: dict[int | None, MeasuredRun],
    ) -> None:
        for rating in ratings:
            run = counted.get(rating.course)
            counts = run is not None and run.row[rating.scale] is None
            if run and counts:
                run.row[rating.scale] = rating.value
            course = None if rating.course is None else self._courses.get(rating.course)
            where = vars(self._where(who, course, places.get(rating.course), counts))
            items = rating.answers | ({"raw_tlx": rating.value} if rating.scale == "tlx" else {})
            given = timestamp(rating.given)
            self.ratings += [
                RatingRow(**where, scale=rating.scale, item=item, value=value, given=given)
                for item, value in items.items()
            ]

    def _add_benchmarks(self, course: Course) -> None:
        for number, recording in enumerate(self.trial.benchmarks(course)):
            key, role = f"driver{number}", "champion" if number else "reference"
            who = Who(participant=recording.header.driver, participant_key=key, role=role)
            where = vars(self._where(who, course, None, True))
            label = RunLabel(**where, run=f"{key}-{course.number}-1", attempt=1, status="completed")
            self.benchmarks.append(self._measured(course, label, Drive(recording)))

    def _where(
        self, who: Who, course: Course | None, place: int | None, counts: bool
    ) -> WhoAndWhere:
        is_studied = who.role != "stand_in" or self.is_pilot
        return WhoAndWhere(
            **vars(who),
            condition=course.condition.name if course else None,
            repeat=course.repeat if course else None,
            place=place,
            analysed=counts and is_studied and course is not None and not course.is_practice,
        )

    def _measured(self, course: Course, label: RunLabel, drive: Drive) -> MeasuredRun:
        trace = drive.trace
        if self._on_run:
            self._on_run(label, drive)
        is_moving = trace["speed_mps"] > 0
        starts_and_stops = np.flatnonzero(is_moving[1:] != is_moving[:-1])
        spread = np.linspace(0, len(trace) - 1, CURVE_POINTS).astype(int)
        kept = np.unique(np.concatenate([spread, starts_and_stops, starts_and_stops + 1]))
        curve = trace["position_m"][kept] / 1000, trace["speed_mps"][kept] * KMH_PER_MPS
        row = measures_of(drive) | {"aids": " ".join(course.condition.aids)}
        return MeasuredRun(course, label, row, drive.events, curve)
