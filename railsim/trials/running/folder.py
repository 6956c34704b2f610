"""A trial's folder. It holds all that a report needs, and no typed text names any file in it."""

import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path

from railsim.files.errors import UserError
from railsim.files.locking import locked
from railsim.files.writing import refuse_to_replace, write_atomically, writing_to
from railsim.storage.recording import RECORDING_SUFFIX, Recording, load_recording
from railsim.trials.design.allocation import next_order
from railsim.trials.design.benchmarks import Spread, drive_benchmarks, spread_of
from railsim.trials.design.design import Design, PlannedDrive
from railsim.trials.labels import label_key
from railsim.trials.running.participants import PARTICIPANT_FILE, Participant, ParticipantFolder
from railsim.trials.running.report_files import REPORT_OUTPUTS, ReportFiles

DESIGN_FILE = "trial.json"
PROTOCOL_COPY = "protocol-as-run.toml"
_WAIT_S = 60.0


def is_trial(path: Path) -> bool:
    return (path / DESIGN_FILE).is_file()


class TrialFolder:
    def __init__(self, path: Path) -> None:
        if not is_trial(path):
            raise UserError(f"{path}: not a trial folder (it has no {DESIGN_FILE})")
        self.path = path
        self.design = Design.load(path / DESIGN_FILE)

    @classmethod
    def for_design(cls, path: Path, design: Design, like: TrialFolder | None = None) -> TrialFolder:
        """Open the folder if it holds this very trial, or else set it up.

        The compared drivers' runs are copied from `like`, or else driven.
        """
        if path.is_file():
            raise UserError(f"{path} is a file, but a trial needs a folder")
        with _locked(path, "trial", f"{path} is busy", _WAIT_S):
            if not is_trial(path):
                _set_up(path, design, like)
        folder = cls(path)
        if differences := folder.design.differences_from(design):
            raise UserError(
                f"{path} holds a different trial (it differs in: {', '.join(differences)}). "
                "Use a new folder, or go on with that trial by giving its folder as the protocol."
            )
        return folder

    def benchmark(self, drive: PlannedDrive, driver: int = 0) -> Recording:
        """A compared driver's run. Participants drive the very journey that it holds."""
        return load_recording(_benchmark_path(self.path, drive, driver))

    def benchmarks(self, drive: PlannedDrive) -> list[Recording]:
        return [self.benchmark(drive, driver) for driver in range(len(self.design.champions) + 1)]

    def spread(self, drive: PlannedDrive) -> Spread | None:
        """None if each driver drove it only once."""
        is_spread = self.design.driver_runs > 1 and not drive.is_practice
        return Spread.load(_spread_path(self.path, drive)) if is_spread else None

    def participants(self, problems: list[str] | None = None) -> list[ParticipantFolder]:
        """In order of enrolment. Files that will not open are added to `problems`."""
        found, withdrawn = [], self.withdrawn_keys()
        for path in self.path.glob(f"participants/*/{PARTICIPANT_FILE}"):
            try:
                participant = Participant.load(path)
                if participant.key != path.parent.name:
                    raise UserError(f"{path}: its folder has been renamed or copied")
                if participant.order not in self.design.orders:
                    raise UserError(f"{path}: it belongs to another trial")
            except UserError as error:
                if problems is not None:
                    problems.append(str(error))
                continue
            if participant.key not in withdrawn:
                found.append(ParticipantFolder(path.parent, participant))
        return sorted(found, key=lambda each: (each.participant.enrolled, each.participant.key))

    def find(self, participant_id: str) -> ParticipantFolder | None:
        """Ids that differ only in case or in how their accents are encoded are the same id."""
        key = label_key(participant_id)
        return next((p for p in self.participants() if label_key(p.participant.id) == key), None)

    def progress_of(self, participant_id: str) -> str:
        if not (folder := self.find(participant_id)):
            return f"'{participant_id}' was not enrolled."
        state = "has not finished" if folder.steps_left(self.design) else "has finished"
        return f"'{folder.participant.id}' {state}. The data is in {self.path}"

    def enrol(self, participant: Participant, choices: list[list[int]]) -> ParticipantFolder:
        """Gives them one of these groups' orders. People and stand-ins are balanced separately."""
        with self.changing():
            others = [each.participant for each in self.participants()]
            if label_key(participant.id) in {label_key(other.id) for other in others}:
                raise UserError(f"the id '{participant.id}' is already in {self.path}")
            alike = [each for each in others if bool(each.stand_in) == bool(participant.stand_in)]
            order = next_order(choices, (each.order for each in alike))
            participant = participant.model_copy(update={"order": order})
            folder = self.place_for(participant)
            folder.save()
        return folder

    def place_for(self, participant: Participant) -> ParticipantFolder:
        return ParticipantFolder(self.path / "participants" / participant.key, participant)

    def withdrawn_keys(self) -> set[str]:
        return {path.name for path in self.path.glob("withdrawn/k" + "[0-9a-f]" * 12)}

    def withdraw(self, key: str) -> list[Path]:
        """Delete a participant and any report on them. Their key stays, for merges to respect.

        Returns the files that someone has edited and that still mention them.
        """
        with self.seat(key), ReportFiles(self.path) as files:
            folder = self.path / "participants" / key
            files.keep_known_edits()
            _remove(self.path / name for name in REPORT_OUTPUTS)
            # Their data goes before their id, so that a withdrawal cut short can be repeated.
            _remove(path for path in folder.glob("*") if path.name != PARTICIPANT_FILE)
            write_atomically(self.path / "withdrawn" / key, "")
            _remove([folder])
            return files.edits_that_may_hold(key)

    def changing(self) -> AbstractContextManager[None]:
        return _locked(self.path, "trial", f"{self.path} is busy", _WAIT_S)

    def seat(self, key: str) -> AbstractContextManager[None]:
        return _locked(self.path, key, "that participant is being run by another railsim")


def _remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with writing_to(path):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _locked(path: Path, name: str, busy: str, wait_s: float = 0) -> AbstractContextManager[None]:
    return locked(path / ".locks" / name, busy, wait_s)


def _benchmark_path(folder: Path, drive: PlannedDrive, driver: int) -> Path:
    return folder / "benchmarks" / f"course-{drive.number:03}-driver-{driver}{RECORDING_SUFFIX}"


def _spread_path(folder: Path, drive: PlannedDrive) -> Path:
    return folder / "benchmarks" / f"course-{drive.number:03}-spread.json"


def _set_up(path: Path, design: Design, like: TrialFolder | None) -> None:
    refuse_to_replace(path, REPORT_OUTPUTS, "a trial")
    for drive in design.drives.values():
        recordings = like.benchmarks(drive) if like else drive_benchmarks(design, drive)
        for number, recording in enumerate(recordings):
            recording.save(_benchmark_path(path, drive, number))
        if design.driver_runs > 1 and not drive.is_practice:
            spread = (like and like.spread(drive)) or spread_of(design, recordings)
            spread.save(_spread_path(path, drive), indent=None)
    write_atomically(path / PROTOCOL_COPY, design.protocol_text)
    design.save(path / DESIGN_FILE)  # last, so that a folder is a trial only once it is whole
