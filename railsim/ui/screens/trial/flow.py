"""Takes one participant through a trial. It lies under their pages, and chooses the next one."""

from contextlib import ExitStack

from railsim.files.errors import UserError
from railsim.scenarios.journey import Journey
from railsim.scenarios.planning.calls import task_briefing
from railsim.trials.design.design import PlannedDrive
from railsim.trials.design.questionnaires import Value
from railsim.trials.design.schedule import Step
from railsim.trials.journal import SoundCheck
from railsim.trials.running.attempts import LiveAttempt
from railsim.trials.running.session import Arrival, Session
from railsim.ui.input.actions import Action
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation
from railsim.ui.screens.trial.answer_pages import TlxPage, kss_page, question_page
from railsim.ui.screens.trial.check_page import CheckPage
from railsim.ui.screens.trial.page import BreakPage, TextPage
from railsim.ui.screens.trial.timed_drive import TimedDrive, desk_of


class ParticipantFlow(Screen):
    shows_navigation = False

    def __init__(self, app: Context, arrival: Arrival) -> None:
        super().__init__(app)
        self.trial = arrival.trial
        self.participant_id = arrival.participant_id
        self._arrival = arrival
        self._session: Session | None = None
        self._page: Screen | None = None
        self._attempt: LiveAttempt | None = None  # until it is safely saved
        self._held = ExitStack()
        self._introduced: set[object] = set()  # questionnaires, with the drive that they follow
        self._devices_lost = 0  # by the last check of the sound

    @property
    def session(self) -> Session:
        assert self._session
        return self._session

    @property
    def way_out(self) -> str:
        """The caption of the button that leaves, if there is anything to leave."""
        if not self._session:
            return "Cancel"
        return "Stop for now" if self._session.steps else ""

    @property
    def progress(self) -> float:
        if not self._session:
            return 0.0
        return 1 - len(self._session.steps) / len(self._session.all_steps)

    def open(self, question: str | None) -> None:
        """Begin, after asking the question that a repeated id raises."""
        if not question:
            self._begin()
            return
        text = f"{question}\n\nIf this is someone else, cancel and give them another id."
        page = TextPage(self, "This id has been used", text, "Resume", self._begin)
        if self._arrival.has_unfinished_drive:
            page.other_choice = "Resume without it", lambda: self._begin(skips_drive=True)
        self._show(page)

    def checked(self, sound_check: SoundCheck | None) -> None:
        is_first = self.session.sound_check is None
        self.session.sound_check = sound_check
        self._devices_lost = self.app.sound.devices_lost
        if is_first and (text := self.trial.design.instructions):
            self._show(TextPage(self, "Instructions", text, "Continue", self._next))
        else:
            self._next()

    def draft(self) -> dict[str, Value]:
        return self.session.draft()

    def keep_draft(self, marks: dict[str, Value]) -> None:
        self.session.keep_draft(marks)

    def end_drive(self) -> None:
        assert self._attempt
        self._show(TextPage(self, "Saving", "", "Continue", self.end_drive))  # ends the timing
        try:
            self.session.end_drive(self._attempt)
        except UserError as error:
            text = f"{error}\n\nPut that right, then try again. The drive is still in memory."
            self._show(TextPage(self, "The drive is not saved", text, "Try again", self.end_drive))
            return
        self._attempt = None
        self._next()

    def ask_to_stop(self) -> None:
        if self._session and self._session.steps:
            text = "What has been done is kept. Give the same id again to resume."
            Confirmation(self.app, "Stop for now?", text, "Stop", self._end, "danger").open()
        else:
            self._end()

    def close(self) -> None:
        with self._held:
            if self._attempt:
                self.session.end_drive(self._attempt)

    def _begin(self, skips_drive: bool = False) -> None:
        self._session = self._arrival.begin()
        self._held.callback(self._session.close)
        if skips_drive:
            self._session.skip_drive()
        if evolution := self.app.evolution:
            evolution.hold()
            self._held.callback(evolution.release)
        self._next()

    def _next(self) -> None:
        if not self.session.steps:
            text = "That was the last part, and it is all saved. Please call the researcher."
            self._show(TextPage(self, "Thank you", text, "Finish", self._end))
            return
        step, breaks = self.session.steps[0], self.trial.design.breaks
        if self.session.needs_researcher:
            text = (
                "What you drove is kept. You can go on to the next part. If something got in the "
                "way of the drive, please call the researcher, who can have it repeated."
            )
            self._show(TextPage(self, "You ended this drive early", text, "Go on", self._skip))
        elif step.kind == "question":
            self._ask(step)
        elif drive := self._drive_to_check_for(step):
            journey = self.trial.benchmark(drive).journey
            coming = [each.drive for each in self.session.steps if each.drive]
            has_calls = any(each.condition.experiment.task for each in coming)
            self._show(CheckPage(self, journey, desk_of(drive.condition), has_calls))
        elif step.kind == "drive":
            self._introduce(step)
        elif step.kind == "break":
            self._show(BreakPage(self, breaks.minutes if breaks else 0, self._end_break))
        else:
            self._show((kss_page if step.kind == "kss" else TlxPage)(self, self._rate))

    def _drive_to_check_for(self, step: Step) -> PlannedDrive | None:
        """The next drive, if the controls and the sound are to be tried now."""
        is_doubted = self.app.sound.devices_lost > self._devices_lost
        is_rating_of_a_drive = step.kind != "drive" and step.drive is not None
        if is_rating_of_a_drive or (self.session.sound_check and not is_doubted):
            return None
        return next((each.drive for each in self.session.steps if each.kind == "drive"), None)

    def _ask(self, step: Step) -> None:
        assert step.questionnaire and step.question
        asked, question = step.questionnaire, step.question
        title, occasion = asked.title or "Questions", (asked.name, step.drive_number)
        if asked.instructions and question.type != "consent" and occasion not in self._introduced:
            self._introduced.add(occasion)
            self._show(TextPage(self, title, asked.instructions, "Continue", self._next))
            return
        others = [each for each in asked.questions if each.type != "consent"]
        if question.type == "consent":
            title = "Consent" if others else asked.title or "Consent"
        elif len(others) > 1:
            title += f" ({others.index(question) + 1} of {len(others)})"
        page = question_page(self, title, question, self._answer)
        if self.session.previous_question:
            page.other_choice = "Previous question", self._go_back
        self._show(page)

    def _answer(self, value: Value) -> None:
        if value is False:
            text = "You will not take part, and nothing about you is kept."
            Confirmation(self.app, "You do not agree?", text, "Leave", self._refuse).open()
        else:
            self.session.answer(value)
            self._next()

    def _refuse(self) -> None:
        self.session.refuse_consent()
        text = "Nothing about you has been kept. Please call the researcher."
        self._show(TextPage(self, "Thank you", text, "Finish", self._end))

    def _go_back(self) -> None:
        self.session.go_back()
        self._next()

    def _rate(self, answers: dict[str, int]) -> None:
        self.session.rate(answers)
        self._next()

    def _introduce(self, step: Step) -> None:
        """The condition's name is not shown, since it could give away what is being tested."""
        assert step.drive
        title = (
            f"Drive {step.place} of {self.trial.design.drive_count}" if step.place else "Practice"
        )
        journey = self.trial.benchmark(step.drive).journey
        task = task_briefing(journey, self.app.keymap.label(Action.ANSWER))
        about = _briefing(journey)
        text = "\n\n".join(filter(None, [step.drive.condition.instructions, task, about]))
        self._show(TextPage(self, title, text, "Start driving", lambda: self._drive(title)))

    def _drive(self, title: str) -> None:
        self._attempt = self.session.start_drive()
        self._show(TimedDrive(self.app, self.trial, self._attempt, title, self.end_drive))

    def _skip(self) -> None:
        self.session.skip_drive()
        self._next()

    def _end_break(self) -> None:
        self.session.end_break()
        self._next()

    def _show(self, page: Screen) -> None:
        old, self._page = self._page, page
        if old:
            self.app.replace(old, page)
        else:
            self.app.push(self)
            self.app.push(page)

    def _end(self) -> None:
        if self._page:
            self.app.pop(self._page)
        self.app.pop(self)


def _briefing(journey: Journey) -> str:
    *calls, terminus = journey.station_names
    calling = f", with {len(calls)} stop{'s' * (len(calls) > 1)} on the way" if calls else ""
    return (
        f"Drive from {journey.origin_name} to {terminus}{calling}. "
        f"The timetable allows about {round(journey.scenario.setup.timetable_s / 60)} minutes, "
        "and its clock starts when you press the button."
    )
