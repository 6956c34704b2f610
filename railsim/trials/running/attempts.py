"""One attempt at one drive: a recording and a journal, both written as the drive goes."""

from pathlib import Path
from typing import Literal, NamedTuple

from railsim.driving.run import Run
from railsim.scenarios.journey import Journey
from railsim.sim.state import Outcome
from railsim.storage.recording import RECORDING_SUFFIX, Recorder, Recording, load_recording
from railsim.trials.design.design import PlannedDrive
from railsim.trials.journal import (
    JOURNAL_SUFFIX,
    Entry,
    Journal,
    JournalHeader,
    JournalWriter,
    SoundCheck,
    read_journal,
)
from railsim.trials.labels import new_key

Status = Literal["completed", "aborted", "interrupted"]


class LiveAttempt:
    """Drive `run`, call `keep_up` every frame, and `finish` however the drive ends."""

    def __init__(
        self,
        folder: Path,
        drive: PlannedDrive,
        journey: Journey,
        driver: str,
        sound_check: SoundCheck | None,
    ) -> None:
        self.drive = drive
        self.run = Run(journey)
        path = folder / f"course-{drive.number:03}-{new_key()}{RECORDING_SUFFIX}"
        self.name = path.stem
        self._recorder = Recorder(path, self.run, drive.experiment, drive.condition.name, driver)
        header = JournalHeader(course=drive.number, sound_check=sound_check)
        self._journal = JournalWriter(path.with_suffix(JOURNAL_SUFFIX), header)

    def keep_up(self) -> None:
        """Like `note`, it raises UserError on a full disk, and catches up at a later call."""
        self._recorder.keep_up()

    def note(self, entry: Entry) -> None:
        self._journal.add(entry)

    def finish(self) -> None:
        """Raises UserError if the drive cannot be saved, and can then be called again."""
        self._recorder.finish()
        time_s = float(self.run.state.time_s)
        self._journal.add(Entry(kind="completed" if self.run.is_over else "aborted", time_s=time_s))


class Attempt(NamedTuple):
    journal: Journal
    recording: Recording

    @property
    def status(self) -> Status:
        """A run that reached its end is complete, even if it crashed or a kill came just after."""
        if self.recording.trace[-1].outcome != Outcome.RUNNING:
            return "completed"
        return "aborted" if self.journal.of_kind("aborted") else "interrupted"


def completed_drive(journal_path: Path) -> int | None:
    """The drive that an attempt completed. Quick, unless it was interrupted."""
    journal = read_journal(journal_path, last_only=True)
    is_completed = journal.of_kind("completed") or load_attempt(journal_path).status == "completed"
    return journal.header.course if is_completed else None


def load_attempt(journal_path: Path) -> Attempt:
    recording_path = journal_path.with_suffix(RECORDING_SUFFIX)
    return Attempt(read_journal(journal_path), load_recording(recording_path))
