"""One participant's files as rows of the tidy tables, with the protocol's exclusions applied."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.storage.recording import Recording
from railsim.trials.design.design import Design, PlannedDrive
from railsim.trials.design.questionnaires import Value
from railsim.trials.design.schedule import Step, steps_for
from railsim.trials.measures.columns import (
    AnswerRow,
    Event,
    ParticipantRow,
    RatingRow,
    RunLabel,
    Who,
)
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.run_measures import timestamp
from railsim.trials.running.answers import Answer, Rating
from railsim.trials.running.attempts import Attempt
from railsim.trials.running.participants import ParticipantFolder
from railsim.units import KMH_PER_MPS

CURVE_POINTS = 400
OnRun = Callable[[RunLabel, RecordedDrive], None]
"""Is shown each drive, since none is kept."""


class MeasuredRun(NamedTuple):
    drive: PlannedDrive
    label: RunLabel
    row: dict[str, Any]  # by measure
    events: list[Event]
    curve: tuple[Floats, Floats]  # km and km/h, thinned out


class ParticipantRows:
    def __init__(
        self, design: Design, folder: ParticipantFolder, is_pilot: bool, on_run: OnRun
    ) -> None:
        participant = folder.participant
        attempts, ratings, answers, self.problems = folder.records()
        role = "stand_in" if participant.stand_in else "person"
        self.is_studied = is_pilot or not participant.stand_in
        self.runs: list[MeasuredRun] = []
        self.columns: dict[str, Any] = {}
        """From the questionnaires before and after."""
        self._design = design
        self._who = Who(participant=participant.id, participant_key=participant.key, role=role)
        self._steps = steps_for(design, participant.order)
        self._drives = {step.drive_number: step for step in self._steps if step.kind == "drive"}
        self._counted: dict[int | None, MeasuredRun] = {}
        self._add_attempts(attempts, on_run)
        completed = {run.drive.number for run in self.runs if run.label.status == "completed"}
        self.row = ParticipantRow(
            **vars(self._who),
            stand_in=participant.stand_in,
            order=participant.order,
            sequence=" > ".join(each.name for each in design.orders[participant.order].conditions),
            enrolled=timestamp(participant.enrolled),
            drives_completed=len(completed - {0}),
            note=participant.note,
            group=design.group_of(participant.order),
        )
        firsts = {(each.scale, each.course): each for each in reversed(ratings)}
        for rating in firsts.values():
            if run := self._counted.get(rating.course):
                run.row[rating.scale] = rating.value
        given = self._add_answers(answers)
        self._exclude()
        self.ratings = [
            row
            for rating in ratings
            for row in self._rating_rows(rating, firsts[rating.scale, rating.course] is rating)
        ]
        self.answers = [self._answer_row(step, answer) for step, answer in given]

    def _add_attempts(self, attempts: list[Attempt], on_run: OnRun) -> None:
        tries: Counter[int] = Counter()
        for attempt in attempts:
            step = self._drives.get(attempt.journal.header.course)
            if not step or not (drive := step.drive):
                self.problems.append(f"A drive by '{self._who.participant}' is not one of theirs.")
                continue
            tries[drive.number] += 1
            recorded = RecordedDrive(
                attempt.recording, attempt.journal if self._who.role == "person" else None
            )
            # A second attempt cannot wipe out what went wrong in the first.
            stands = attempt.status == "completed" or recorded.has_a_fault
            counts = stands and drive.number not in self._counted
            label = RunLabel(
                **_where(self._who, drive, step.place),
                analysed=counts and self.is_studied and not drive.is_practice,
                run=f"{self._who.participant_key}-{drive.number}-{tries[drive.number]}",
                attempt=tries[drive.number],
                status=attempt.status,
            )
            self.runs.append(_measured(self._design, drive, label, recorded, on_run))
            if counts:
                self._counted[drive.number] = self.runs[-1]

    def _add_answers(self, answers: list[Answer]) -> list[tuple[Step, Answer]]:
        latest = {answer.step_key: answer for answer in answers}
        given = []
        for step in self._steps:
            if step.question and (answer := latest.get(step.key)):
                if step.question.accepts(answer.value):
                    given.append((step, answer))
                else:
                    self.problems.append(
                        f"'{self._who.participant}' has a damaged answer to '{answer.question}'."
                    )
        for asked in self._design.questionnaires:
            own = [answer for step, answer in given if step.questionnaire is asked]
            for drive in {answer.course for answer in own}:
                values = {answer.question: answer.value for answer in own if answer.course == drive}
                if drive is None:
                    self.columns |= {
                        asked.column(q): _as_cell(value) for q, value in values.items()
                    }
                    self.columns |= asked.scores(values)
                elif run := self._counted.get(drive):
                    run.row.update(asked.scores(values))
        return given

    def _exclude(self) -> None:
        analysed = [run for run in self.runs if run.label.analysed]
        about_them = self.columns | {"drives_completed": self.row.drives_completed}
        for rule in self._design.analysis.exclude if self.is_studied else ():
            caught = [run for run in analysed if rule.catches(run.row)]
            if rule.catches(about_them) or (caught and rule.drop == "participant"):
                caught, self.row.excluded = analysed, self.row.excluded or str(rule)
            for run in caught:
                run.label.analysed, run.label.excluded = False, run.label.excluded or str(rule)

    def _placed(self, drive: int | None, place: int | None) -> dict[str, Any]:
        step, run = self._drives.get(drive), self._counted.get(drive)
        where = (
            _where(self._who, step.drive, step.place) if step else _where(self._who, None, place)
        )
        return where | {"analysed": run is not None and run.label.analysed}

    def _rating_rows(self, rating: Rating, is_first: bool) -> list[RatingRow]:
        where = self._placed(rating.course, 0 if rating.course is None else None)
        where["analysed"] &= is_first
        items = rating.answers | ({"raw_tlx": rating.value} if rating.scale == "tlx" else {})
        given = timestamp(rating.given)
        return [
            RatingRow(**where, scale=rating.scale, item=item, value=value, given=given)
            for item, value in items.items()
        ]

    def _answer_row(self, step: Step, answer: Answer) -> AnswerRow:
        assert step.question and step.questionnaire
        return AnswerRow(
            **self._placed(answer.course, step.place),
            questionnaire=answer.questionnaire,
            question=answer.question,
            answer=_as_cell(answer.value),
            item_score=step.question.score(answer.value) if step.questionnaire.score else None,
            given=timestamp(answer.given),
        )


def benchmark_rows(
    design: Design, drive: PlannedDrive, recordings: list[Recording], on_run: OnRun
) -> list[MeasuredRun]:
    runs = []
    for number, recording in enumerate(recordings):
        key, role = f"driver{number}", "champion" if number else "reference"
        who = Who(participant=recording.header.driver, participant_key=key, role=role)
        label = RunLabel(
            **_where(who, drive, None),
            analysed=not drive.is_practice,
            run=f"{key}-{drive.number}-1",
            attempt=1,
            status="completed",
        )
        runs.append(_measured(design, drive, label, RecordedDrive(recording), on_run))
    return runs


def _as_cell(value: Value) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return " | ".join(value) if isinstance(value, tuple) else value


def _where(who: Who, drive: PlannedDrive | None, place: int | None) -> dict[str, Any]:
    condition, repeat = (drive.condition.name, drive.repeat) if drive else (None, None)
    return vars(who) | {"condition": condition, "repeat": repeat, "place": place}


def _measured(
    design: Design, drive: PlannedDrive, label: RunLabel, recorded: RecordedDrive, on_run: OnRun
) -> MeasuredRun:
    trace, condition = recorded.trace, drive.condition
    on_run(label, recorded)
    is_moving = trace["speed_mps"] > 0
    starts_and_stops = np.flatnonzero(is_moving[1:] != is_moving[:-1])
    spread = np.linspace(0, len(trace) - 1, CURVE_POINTS).astype(int)
    kept = np.unique(np.concatenate([spread, starts_and_stops, starts_and_stops + 1]))
    curve = trace["position_m"][kept] / 1000, trace["speed_mps"][kept] * KMH_PER_MPS
    row = {measure.column: measure.value(recorded) for measure in design.drive_measures()}
    row |= {"aids": " ".join(condition.aids), "desk": " ".join(condition.desk)}
    row |= {f.column: level for f, level in zip(design.factors, condition.levels, strict=False)}
    return MeasuredRun(drive, label, row, recorded.events, curve)
