"""Reporting, merging and withdrawing, from the window."""

import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from railsim.processes.background_call import in_a_thread
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.merging import IdClash, Merged, merge
from railsim.trials.running.opening import Source
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Confirmation, Dialog
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.screens.trial.listing import Enrolled

if TYPE_CHECKING:
    from railsim.trials.report.writing import Reported


class Waiting[Result](Dialog):
    """Keeps the window alive, and the folder left alone, while a thread works on it."""

    def __init__(
        self,
        app: Context,
        title: str,
        work: Callable[[], Result],
        on_done: Callable[[Result], None],
    ) -> None:
        super().__init__(app)
        self._title, self._on_done = title, on_done
        self.outcome = in_a_thread(work)

    def build(self) -> None:
        inside = self.open_box(self._title, 360, 24)
        self.form.label(inside, "This takes a few seconds.")

    def back(self) -> None:
        self.app.toast("It is nearly done.")

    def update(self, elapsed_s: float) -> None:
        if self.outcome.done():
            self.app.pop(self)
            self._on_done(self.outcome.result())


def report(app: Context, folder: Path) -> None:
    def write() -> Reported:
        from railsim.trials.report.writing import write_report  # matplotlib is slow to import

        return write_report(folder)

    def offer(reported: Reported) -> None:
        address = reported.path.resolve().as_uri()
        title, text = "The report is ready", reported.summary
        Confirmation(app, title, text, "Open it", lambda: webbrowser.open(address)).open()

    app.push(Waiting(app, "Making the report", write, offer))


def merge_in(app: Context, source: Source) -> None:
    def start(other: Path, keep_both: bool = False) -> None:
        def work() -> Merged | IdClash:
            try:
                return merge([other], source.folder().path, keep_both=keep_both)
            except IdClash as clash:
                return clash

        def tell(outcome: Merged | IdClash) -> None:
            if isinstance(outcome, IdClash):
                text = f"Nothing was merged: {outcome} If they are two people, keep both."
                Confirmation(
                    app, "One id twice", text, "Keep both", lambda: start(other, True)
                ).open()
            else:
                problems = outcome.problems[:1]
                app.toast(" ".join([outcome.summary, *problems]), is_error=bool(problems))

        app.push(Waiting(app, "Merging", work, tell))

    FilePicker(app, "Another machine's folder of this trial", [], start).open()


def withdraw(app: Context, folder: Path, enrolled: Enrolled) -> None:
    participant = enrolled.participant

    def delete() -> None:
        trial = TrialFolder(folder)
        with trial.changing():
            edited = trial.withdraw(participant.key)
        if edited:
            app.toast(f"Remove them from your edited files in {edited[0].parent}", is_error=True)
        app.screen.enter()  # the list was last read before this

    text = f"All the data of '{participant.id}' is deleted for good, and so is any report."
    Confirmation(app, "Withdraw this participant?", text, "Delete", delete, "danger").open()
