"""A participant, and the folder that holds everything about them."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pydantic import AwareDatetime, Field

from railsim.files.errors import UserError
from railsim.files.versioned import Document
from railsim.files.writing import write_atomically
from railsim.trials.design.design import Design
from railsim.trials.design.schedule import Step, steps_for
from railsim.trials.journal import JOURNAL_SUFFIX, precise_now
from railsim.trials.labels import Key, Label, new_key
from railsim.trials.running.attempts import Attempt, completed_course, load_attempt
from railsim.trials.running.ratings import Rating

PARTICIPANT_FILE = "participant.json"
MAX_NOTE_LENGTH = 2000


class Participant(Document):
    KIND = "trial-participant"

    id: Label
    key: Key = Field(default_factory=new_key)
    order: int = Field(ge=1)  # the row of the Latin square
    stand_in: str | None = None  # the driver that took a person's place
    note: str = Field("", max_length=MAX_NOTE_LENGTH)
    enrolled: AwareDatetime = Field(default_factory=precise_now)


class Records(NamedTuple):
    attempts: list[Attempt]  # oldest first, like the ratings
    ratings: list[Rating]
    problems: list[str]  # files that would not open


def _skip_name(course: int) -> str:
    return f"skipped-{course:03}"


class ParticipantFolder(NamedTuple):
    path: Path
    participant: Participant

    def save(self) -> None:
        self.participant.save(self.path / PARTICIPANT_FILE)

    def add_rating(self, rating: Rating) -> None:
        rating.save(self.path / f"rating-{rating.scale}-{new_key()}.json")

    def skip(self, course: int) -> None:
        """Note that an unfinished drive will not be driven again."""
        write_atomically(self.path / _skip_name(course), "skipped\n")

    def skip_paths(self) -> list[Path]:
        return sorted(self.path.glob("skipped-*"))

    def was_begun(self, course: int) -> bool:
        return any(self.path.glob(f"course-{course:03}-*{JOURNAL_SUFFIX}"))

    def journal_paths(self) -> list[Path]:
        return sorted(self.path.glob(f"course-*{JOURNAL_SUFFIX}"))

    def rating_paths(self) -> list[Path]:
        return sorted(self.path.glob("rating-*.json"))

    def records(self) -> Records:
        """One damaged file does not hide the rest."""
        attempts, ratings, problems = [], [], []
        for path in self.journal_paths() + self.rating_paths():
            try:
                if path.suffix == JOURNAL_SUFFIX:
                    attempts.append(load_attempt(path))
                else:
                    ratings.append(Rating.load(path))
            except UserError as error:
                problems.append(str(error))
        attempts.sort(key=lambda attempt: attempt.journal.header.started)
        return Records(attempts, sorted(ratings, key=lambda rating: rating.given), problems)

    def steps_left(self, design: Design) -> list[Step]:
        """A stand-in only drives. A break is owed only while the drive before it is."""
        done: set[tuple[str, int | None]] = set()
        for number in design.courses():
            if (self.path / _skip_name(number)).exists():
                done |= {("drive", number), ("break", number)}
        for path in self.journal_paths():
            with suppress(UserError):  # what will not open is done again
                course = completed_course(path)
                done |= {("drive", course), ("break", course)}
        for path in self.rating_paths():
            with suppress(UserError):
                rating = Rating.load(path)
                done.add((rating.scale, rating.course))
        return [
            step
            for step in steps_for(design, self.participant.order)
            if (step.kind, step.course_number) not in done
            and (step.kind == "drive" or not self.participant.stand_in)
        ]
