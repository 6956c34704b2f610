"""A participant, and the folder that holds everything about them."""

from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from pydantic import AwareDatetime, Field

from railsim.files.errors import UserError
from railsim.files.versioned import Document
from railsim.files.writing import write_atomically
from railsim.trials.design.design import Design
from railsim.trials.design.schedule import Step, step_key, steps_for
from railsim.trials.journal import JOURNAL_SUFFIX, precise_now
from railsim.trials.labels import Key, Label, new_key
from railsim.trials.running.answers import Answer, Draft, Rating
from railsim.trials.running.attempts import Attempt, completed_drive, load_attempt

PARTICIPANT_FILE = "participant.json"
_DRAFT_FILE = "draft.json"
MAX_NOTE_LENGTH = 2000
_GIVEN = attrgetter("given")


class Participant(Document):
    KIND = "trial-participant"

    id: Label
    key: Key = Field(default_factory=new_key)
    order: int = Field(ge=1)  # the row of the Latin square
    stand_in: str | None = None  # the driver that took a person's place
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    enrolled: AwareDatetime = Field(default_factory=precise_now)


class Records(NamedTuple):
    attempts: list[Attempt]  # oldest first, like the rest
    ratings: list[Rating]
    answers: list[Answer]
    problems: list[str]  # files that would not open


def _skip_name(drive: int) -> str:
    return f"skipped-{drive:03}"


class ParticipantFolder(NamedTuple):
    path: Path
    participant: Participant

    def save(self) -> None:
        self.participant.save(self.path / PARTICIPANT_FILE)

    def add_rating(self, rating: Rating) -> None:
        rating.save(self.path / f"rating-{rating.scale}-{new_key()}.json")

    def add_answer(self, answer: Answer) -> None:
        answer.save(self.path / f"answer-{new_key()}.json")

    def save_draft(self, draft: Draft) -> None:
        draft.save(self.path / _DRAFT_FILE)

    def draft(self) -> Draft | None:
        with suppress(UserError):
            return Draft.load(self.path / _DRAFT_FILE)
        return None

    def skip(self, drive: int) -> None:
        """Note that an unfinished drive will not be driven again."""
        write_atomically(self.path / _skip_name(drive), "skipped\n")

    def was_begun(self, drive: int) -> bool:
        return any(self.path.glob(f"course-{drive:03}-*{JOURNAL_SUFFIX}"))

    def journal_paths(self) -> list[Path]:
        return sorted(self.path.glob(f"course-*{JOURNAL_SUFFIX}"))

    def single_files(self) -> list[Path]:
        """Those that are written once, and never change."""
        return [path for kind in ("rating", "answer", "skipped") for path in self._paths(kind)]

    def records(self) -> Records:
        """One damaged file does not hide the rest."""
        problems: list[str] = []
        attempts = _loaded(load_attempt, self.journal_paths(), problems)
        attempts.sort(key=lambda attempt: attempt.journal.header.started)
        return Records(attempts, self._ratings(problems), self.answers(problems), problems)

    def answers(self, problems: list[str]) -> list[Answer]:
        return sorted(_loaded(Answer.load, self._paths("answer"), problems), key=_GIVEN)

    def steps_left(self, design: Design) -> list[Step]:
        """A stand-in only drives. A break is owed only while the drive before it is.

        What will not open is done again.
        """
        driven = _loaded(completed_drive, self.journal_paths(), [])
        driven += [number for number in design.drives if (self.path / _skip_name(number)).exists()]
        done = {step_key(kind, drive) for drive in driven for kind in ("drive", "break")}
        done |= {step_key(rating.scale, rating.course) for rating in self._ratings([])}
        done |= {answer.step_key for answer in self.answers([])}
        return [
            step
            for step in steps_for(design, self.participant.order)
            if step.key not in done and (step.kind == "drive" or not self.participant.stand_in)
        ]

    def _ratings(self, problems: list[str]) -> list[Rating]:
        return sorted(_loaded(Rating.load, self._paths("rating"), problems), key=_GIVEN)

    def _paths(self, kind: str) -> list[Path]:
        return sorted(self.path.glob(f"{kind}-*"))


def _loaded[Loaded](
    load: Callable[[Path], Loaded], paths: list[Path], problems: list[str]
) -> list[Loaded]:
    found = []
    for path in paths:
        try:
            found.append(load(path))
        except UserError as error:
            problems.append(str(error))
    return found
