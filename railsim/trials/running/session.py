"""One participant's time at one machine: what is left to do, and where its data goes."""

from collections.abc import Callable
from contextlib import ExitStack

from railsim.driving.drivers import Driver
from railsim.files.checking import check, unknown
from railsim.files.errors import UserError
from railsim.sim import PHYSICS_VERSION
from railsim.trials.design.benchmarks import with_fresh_noise
from railsim.trials.design.design import Condition, Design
from railsim.trials.design.questionnaires import Value
from railsim.trials.design.schedule import Step, steps_for
from railsim.trials.journal import SoundCheck
from railsim.trials.labels import label_key, tidy_label
from railsim.trials.running.answers import Answer, Draft, Rating
from railsim.trials.running.attempts import LiveAttempt
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.participants import Participant, ParticipantFolder

PERSON = "person"
"""The driver named in a participant's recordings, which may be shared without their id."""
_RETRY = (
    "One was left unfinished, and resuming repeats it. If anything went wrong in the first "
    "attempt, that attempt is still the one that is analysed. "
)


class Session:
    """`steps[0]` is what comes next. Until `close`, no other process can run this participant."""

    def __init__(self, trial: TrialFolder, folder: ParticipantFolder) -> None:
        self.trial = trial
        self.participant = folder.participant
        self.sound_check: SoundCheck | None = None
        self._folder = folder
        self._attempted: Step | None = None
        self._seat = ExitStack()
        self._seat.enter_context(trial.seat(self.participant.key))
        self.all_steps = steps_for(trial.design, self.participant.order)
        self._keys = [step.key for step in self.all_steps]
        self.steps: list[Step] = folder.steps_left(trial.design)

    @property
    def needs_researcher(self) -> bool:
        """The next drive has been attempted in this session, so only a new one may repeat it."""
        return bool(self.steps) and self.steps[0] is self._attempted

    def start_drive(self) -> LiveAttempt:
        drive = self.steps[0].drive
        assert drive and self.steps[0].kind == "drive"
        if self.needs_researcher:
            raise UserError("Only the researcher can have a drive repeated, by resuming this id.")
        journey = self.trial.benchmark(drive).journey
        if self.participant.stand_in:  # or every stand-in would make the same mistakes
            journey = with_fresh_noise(journey, self.participant.id)
        driver = self.participant.stand_in or PERSON
        return LiveAttempt(self._folder.path, drive, journey, driver, self.sound_check)

    def end_drive(self, attempt: LiveAttempt) -> None:
        """A drive that was left unfinished is kept, and stays the next step."""
        attempt.finish()
        self._attempted = self.steps[0]
        if attempt.run.is_over:
            del self.steps[0]

    def skip_drive(self) -> None:
        """Go on without repeating a drive that was left unfinished."""
        drive = self.steps[0].drive
        assert drive and self.steps[0].kind == "drive"
        self._folder.skip(drive.number)
        del self.steps[0]

    def rate(self, answers: dict[str, int]) -> None:
        step = self.steps[0]
        assert step.kind in ("kss", "tlx")
        self._folder.add_rating(Rating(scale=step.kind, course=step.drive_number, answers=answers))
        del self.steps[0]

    def answer(self, value: Value) -> None:
        step = self.steps[0]
        assert step.questionnaire and step.question
        if not step.question.accepts(value):
            raise UserError(f"{value!r} is no answer to question '{step.question.name}'")
        names = {"questionnaire": step.questionnaire.name, "question": step.question.name}
        self._folder.add_answer(Answer(**names, course=step.drive_number, value=value))
        del self.steps[0]

    @property
    def previous_question(self) -> Step | None:
        """The one to which they may go back, in the same questionnaire."""
        step, place = self.steps[0], self._keys.index(self.steps[0].key)
        before = self.all_steps[max(0, place - 1)]
        if not (place and before.question and before.question.type != "consent"):
            return None
        is_same = before.questionnaire is step.questionnaire and before.drive is step.drive
        return before if is_same else None

    def go_back(self) -> None:
        assert self.previous_question
        self.steps.insert(0, self.previous_question)

    def keep_draft(self, marks: dict[str, Value]) -> None:
        self._folder.save_draft(Draft(step=self.steps[0].key, marks=marks))

    def draft(self) -> dict[str, Value]:
        """What the next page held when it was last left, by a kill or by going on."""
        key, draft = self.steps[0].key, self._folder.draft()
        if draft and draft.step == key:
            return dict(draft.marks)
        given = [answer for answer in self._folder.answers([]) if answer.step_key == key]
        return {answer.question: answer.value for answer in given}

    def refuse_consent(self) -> None:
        """Nothing of theirs is kept, and the session is over."""
        self.close()
        with self.trial.changing():
            self.trial.withdraw(self.participant.key)
        self.steps.clear()

    def end_break(self) -> None:
        assert self.steps[0].kind == "break"
        del self.steps[0]

    def stand_in(self, driver_for: Callable[[Condition], Driver]) -> None:
        """Drive all that is left."""
        assert self.participant.stand_in
        while self.steps:
            attempt = self.start_drive()
            driver_for(attempt.drive.condition).finish(attempt.run)
            self.end_drive(attempt)

    def close(self) -> None:
        self._seat.close()


class Arrival:
    """Someone with an id, who may be new or may be back. Nothing is written until they `begin`."""

    def __init__(
        self,
        trial: TrialFolder,
        participant_id: str,
        note: str = "",
        stand_in: str | None = None,
        order: int | None = None,
        group: str | None = None,
    ) -> None:
        if trial.design.physics_version > PHYSICS_VERSION:
            raise UserError(
                f"{trial.path} was begun with railsim {trial.design.software_version}, whose "
                "physics is newer than this one's. Go on with that version, or begin a new folder."
            )
        self._choices = _orders_to_choose_from(trial.design, order, group)
        try:  # an id is refused rather than mended, since two could be mended into one
            participant_id = tidy_label(participant_id)
        except ValueError as error:
            raise UserError(f"participant: id: {error}") from None
        details = {"id": participant_id, "note": note, "stand_in": stand_in, "order": 1}
        self.trial = trial
        self._newcomer = check(Participant, details, "participant")
        self._known = trial.find(participant_id)
        traits = " and ".join(factor.name for factor in trial.design.factors if factor.is_trait)
        if traits and not (self._known or stand_in or order or group):
            groups = ", ".join(trial.design.group_choices())
            raise UserError(f"{traits} cannot be drawn by lot, so give their group: {groups}")
        self.participant_id = (self._known.participant if self._known else self._newcomer).id
        self.has_unfinished_drive = False
        self.question = self._question_for(self._known) if self._known else None
        """What to ask first, if the id is a repeat."""

    def begin(self) -> Session:
        folder = self._known or self.trial.enrol(self._newcomer, self._choices)
        return Session(self.trial, folder)

    def _question_for(self, folder: ParticipantFolder) -> str:
        known, steps = folder.participant, folder.steps_left(self.trial.design)
        if known.stand_in != self._newcomer.stand_in:
            owner = f"the stand-in {known.stand_in}" if known.stand_in else "a person"
            raise UserError(f"The id '{known.id}' already belongs to {owner}. Choose another id.")
        if not steps:
            raise UserError(f"'{known.id}' has already finished this trial. Choose another id.")
        drives = sum(step.kind == "drive" for step in steps)
        drive = steps[0].drive if steps[0].kind == "drive" else None
        self.has_unfinished_drive = drive is not None and folder.was_begun(drive.number)
        return (
            f"'{known.id}' already began on {known.enrolled.astimezone():%d %b at %H:%M}, and has "
            f"{drives} of {len(self.trial.design.drives_in_order(known.order))} drives left. "
            f"{_RETRY * self.has_unfinished_drive}Resume this participant?"
        )


def _orders_to_choose_from(design: Design, order: int | None, group: str | None) -> list[list[int]]:
    choices, groups = design.group_choices(), list(range(len(design.groups)))
    if group is not None:
        if not choices:
            raise UserError("this trial has no groups, since no factor has between = true")
        keys = {label_key(name): name for name in choices}
        if label_key(group) not in keys:
            raise UserError(unknown("group", group, choices))
        groups = choices[keys[label_key(group)]]
    if order is None:
        return [[n for n, each in design.orders.items() if each.group == own] for own in groups]
    if order not in design.orders:
        raise UserError(f"there is no order {order}: this trial has {len(design.orders)}")
    if design.orders[order].group not in groups:
        raise UserError(f"order {order} belongs to the group '{design.group_of(order)}'")
    return [[order]]
