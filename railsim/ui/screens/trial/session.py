"""Takes one participant through a trial. It lies under their pages, and chooses the next one."""

from contextlib import ExitStack

from railsim.files.errors import UserError
from railsim.trials.design.preview import describe_for_participant
from railsim.trials.design.schedule import Step, steps_for
from railsim.trials.journal import SoundCheck
from railsim.trials.running.attempts import LiveAttempt
from railsim.trials.running.session import Arrival
from railsim.trials.running.session import Session as Sitting
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation
from railsim.ui.screens.trial.check_page import CheckPage
from railsim.ui.screens.trial.page import BreakPage, TextPage
from railsim.ui.screens.trial.rating_pages import KssPage, TlxPage
from railsim.ui.screens.trial.timed_drive import TimedDrive


class Session(Screen):
    shows_navigation = False

    def __init__(self, app: Context, arrival: Arrival) -> None:
        super().__init__(app)
        self.trial = arrival.trial
        self.participant_id = arrival.participant_id
        self._arrival = arrival
        self._sitting: Sitting | None = None
        self._page: Screen | None = None
        self._attempt: LiveAttempt | None = None  # until it is safely saved
        self._held = ExitStack()
        self._devices_lost = 0  # by the last check of the sound

    @property
    def sitting(self) -> Sitting:
        assert self._sitting
        return self._sitting

    @property
    def way_out(self) -> str:
        """The caption of the button that leaves, if there is anything to leave."""
        if not self._sitting:
            return "Cancel"
        return "Stop for now" if self._sitting.steps else ""

    @property
    def progress(self) -> float:
        if not self._sitting:
            return 0.0
        return 1 - len(self._sitting.steps) / len(steps_for(self.trial.design, 1))

    def open(self, question: str | None) -> None:
        """Begin, after asking the question that a repeated id raises."""
        if not question:
            self._sit()
            return
        text = f"{question}\n\nIf this is someone else, cancel and give them another id."
        page = TextPage(self, "This id has been used", text, "Resume", self._sit)
        if self._arrival.has_unfinished_drive:
            page.other_choice = "Resume without it", lambda: self._sit(skips_drive=True)
        self._show(page)

    def checked(self, sound_check: SoundCheck | None) -> None:
        is_first = self.sitting.sound_check is None
        self.sitting.sound_check = sound_check
        self._devices_lost = self.app.sound.devices_lost
        if is_first and (text := self.trial.design.instructions):
            self._show(TextPage(self, "Instructions", text, "Continue", self._next))
        else:
            self._next()

    def rate(self, answers: dict[str, int]) -> None:
        self.sitting.rate(answers)
        self._next()

    def end_drive(self) -> None:
        assert self._attempt
        self._show(TextPage(self, "Saving", "", "Continue", self.end_drive))  # ends the timing
        try:
            self.sitting.end_drive(self._attempt)
        except UserError as error:
            text = f"{error}\n\nPut that right, then try again. The drive is still in memory."
            self._show(TextPage(self, "The drive is not saved", text, "Try again", self.end_drive))
            return
        self._attempt = None
        self._next()

    def ask_to_stop(self) -> None:
        if self._sitting and self._sitting.steps:
            text = "What has been done is kept. Give the same id again to resume."
            Confirmation(self.app, "Stop for now?", text, "Stop", self._end, "danger").open()
        else:
            self._end()

    def close(self) -> None:
        with self._held:
            if self._attempt:
                self.sitting.end_drive(self._attempt)

    def _sit(self, skips_drive: bool = False) -> None:
        self._sitting = self._arrival.begin()
        self._held.callback(self._sitting.close)
        if skips_drive:
            self._sitting.skip_drive()
        if evolution := self.app.evolution:
            evolution.hold()
            self._held.callback(evolution.release)
        self._check()

    def _check(self) -> None:
        courses = self.trial.design.courses()
        self._show(CheckPage(self, self.trial.benchmark(courses[min(courses)]).journey))

    def _next(self) -> None:
        if not self.sitting.steps:
            text = "That was the last part, and it is all saved. Please call the researcher."
            self._show(TextPage(self, "Thank you", text, "Finish", self._end))
            return
        step, breaks = self.sitting.steps[0], self.trial.design.breaks
        if self.sitting.needs_researcher:
            text = (
                "What you drove is kept. You can go on to the next part. If something got in the "
                "way of the drive, please call the researcher, who can have it repeated."
            )
            self._show(TextPage(self, "You ended this drive early", text, "Go on", self._skip))
        elif step.kind == "drive" and self.app.sound.devices_lost > self._devices_lost:
            self._check()
        elif step.kind == "drive":
            self._introduce(step)
        elif step.kind == "break":
            self._show(BreakPage(self, breaks.minutes if breaks else 0, self._end_break))
        else:
            self._show(KssPage(self) if step.kind == "kss" else TlxPage(self))

    def _introduce(self, step: Step) -> None:
        """The condition's name is not shown, since it could give away what is being tested."""
        assert step.course
        title = (
            f"Drive {step.place} of {self.trial.design.drive_count}" if step.place else "Practice"
        )
        about = describe_for_participant(self.trial.benchmark(step.course).journey)
        text = "\n\n".join(filter(None, [step.course.condition.instructions, about]))
        self._show(TextPage(self, title, text, "Start driving", lambda: self._drive(title)))

    def _drive(self, title: str) -> None:
        self._attempt = self.sitting.start_drive()
        self._show(TimedDrive(self.app, self.trial, self._attempt, title, self.end_drive))

    def _skip(self) -> None:
        self.sitting.skip_drive()
        self._next()

    def _end_break(self) -> None:
        self.sitting.end_break()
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
