"""A trial's design: its protocol with every file read in, so that it depends on nothing else."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic import AwareDatetime, Field

from railsim import __version__
from railsim.driving.drivers import Driver, ReferenceDriver
from railsim.files.checking import Checked
from railsim.files.versioned import Document
from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim import PHYSICS_VERSION
from railsim.storage.champion import Champion, now
from railsim.trials.design.protocol import MAX_REPEATS, Aid, Breaks, Scale
from railsim.trials.labels import Label


class Condition(Checked):
    name: Label
    instructions: str
    aids: tuple[Aid, ...]
    ratings: tuple[Scale, ...]
    seed: int  # of its first repeat
    experiment: Experiment
    drivers_ahead: tuple[Champion | None, ...]  # none stands for the reference driver


class Course(NamedTuple):
    """One scenario, which every participant and every compared driver meets."""

    number: int  # 0 is the practice
    condition: Condition
    repeat: int  # from 1

    @property
    def is_practice(self) -> bool:
        return self.number == 0

    @property
    def seed(self) -> int:
        return self.condition.seed + self.repeat - 1


class Design(Document):
    KIND = "trial"
    LIMIT_MB = 64

    name: str
    instructions: str
    repeats: int = Field(ge=1, le=MAX_REPEATS)
    baseline_kss: bool
    breaks: Breaks | None
    practice: Condition | None
    conditions: tuple[Condition, ...] = Field(min_length=1)
    champions: tuple[Champion, ...]
    physics_version: int = PHYSICS_VERSION
    generator_version: int = GENERATOR_VERSION
    software_version: str = __version__
    created: AwareDatetime = Field(default_factory=now)
    protocol_text: str  # as it was written

    @property
    def drive_count(self) -> int:
        """For each participant, not counting the practice."""
        return len(self.conditions) * self.repeats

    def courses(self) -> dict[int, Course]:
        """By number: the practice, then each repeat of all the conditions."""
        courses = {0: Course(0, self.practice, 1)} if self.practice else {}
        for repeat in range(self.repeats):
            for number, condition in enumerate(self.conditions, 1 + repeat * len(self.conditions)):
                courses[number] = Course(number, condition, repeat + 1)
        return courses

    def orders(self) -> list[tuple[int, ...]]:
        return balanced_orders(len(self.conditions))

    def courses_in_order(self, order: int) -> list[Course]:
        """What a participant drives. Each repeat goes through the conditions in the same order."""
        courses = self.courses()
        numbers = [
            1 + repeat * len(self.conditions) + condition
            for repeat in range(self.repeats)
            for condition in self.orders()[order - 1]
        ]
        return [courses[number] for number in (0, *numbers) if number in courses]

    def compared_drivers(self) -> list[Driver]:
        return [ReferenceDriver(), *(champion.driver() for champion in self.champions)]

    def differences_from(self, other: "Design") -> list[str]:
        """The parts that would make two trials' data unfit to pool. Comments do not count."""
        ours, theirs = self._substance(), other._substance()
        return [part.replace("_", " ") for part in ours if ours[part] != theirs[part]]

    def _substance(self) -> dict[str, Any]:
        undated = {"__all__": {"created"}}  # a champion with no date is given the time of loading
        ignored: Any = dict.fromkeys(("created", "software_version", "protocol_text"), True)
        ignored["champions"] = undated
        ignored["practice"] = {"drivers_ahead": undated}
        ignored["conditions"] = {"__all__": ignored["practice"]}
        return self.model_dump(exclude=ignored)


def balanced_orders(conditions: int) -> list[tuple[int, ...]]:
    """Williams's Latin square: each condition takes each place, and follows each other, equally.

    An odd number of conditions needs the square and its mirror image. Each mirrored row comes
    after the whole square, so that places are already balanced half way through.
    """
    zigzag = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(conditions)]
    rows = [tuple((first + step) % conditions for step in zigzag) for first in range(conditions)]
    if conditions % 2 and conditions > 1:
        rows += [row[::-1] for row in rows]
    return rows


def least_used_order(order_count: int, used: Iterable[int]) -> int:
    """Orders are numbered from 1. A withdrawal frees its order for the next participant."""
    uses = Counter(used)
    return min(range(1, order_count + 1), key=uses.__getitem__)
