"""A trial's design: its protocol with every file read in, so that it depends on nothing else."""

import itertools
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, Self

from pydantic import AwareDatetime, Field, model_validator

from railsim import __version__
from railsim.driving.drivers import Driver, ReferenceDriver
from railsim.files.checking import Checked, check
from railsim.files.versioned import Document
from railsim.scenarios import GENERATOR_VERSION
from railsim.scenarios.experiments.event_settings import EventSettings
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim import PHYSICS_VERSION
from railsim.storage.champion import Champion, now
from railsim.trials.design.allocation import Seeds, balanced_orders
from railsim.trials.design.analysis_plan import AnalysisPlan
from railsim.trials.design.protocol import (
    CONDITIONS_FACTOR,
    FULL_DESK,
    MAX_DRIVER_RUNS,
    MAX_REPEATS,
    Aid,
    Breaks,
    DeskAid,
    RouteEvents,
    Scale,
)
from railsim.trials.design.questionnaires import Questionnaire
from railsim.trials.labels import Label, refuse_repeats
from railsim.trials.measures.columns import ParticipantRow, RunLabel
from railsim.trials.measures.run_measures import MEASURES, Measure, from_elsewhere


class Factor(Checked):
    name: Label
    levels: tuple[Label, ...] = Field(min_length=1)
    between: bool = False  # each participant meets only one level
    is_trait: bool = False  # its levels set nothing, and say who people are: not a matter for lots

    @property
    def column(self) -> str:
        return "factor_" + "_".join(self.name.lower().split())


class Condition(Checked):
    name: str = Field(min_length=1, max_length=200)
    levels: tuple[Label, ...] = ()  # one of each factor; the practice has none
    instructions: str
    aids: tuple[Aid, ...]
    desk: tuple[DeskAid, ...] = FULL_DESK
    ratings: tuple[Scale, ...]
    seeds: Seeds
    experiment: Experiment
    drivers_ahead: tuple[Champion | None, ...]  # none stands for the reference driver


class PlannedDrive(NamedTuple):
    """A condition on one route, which the compared drivers drive as the participants do."""

    number: int  # 0 is the practice
    condition: Condition
    repeat: int  # from 1
    seed: int
    route_events: tuple[EventSettings, ...] = ()

    @property
    def experiment(self) -> Experiment:
        """The condition's, with the events of this route."""
        own = self.condition.experiment
        if not self.route_events:
            return own
        events = [event.model_dump() for event in (*own.events, *self.route_events)]
        return check(Experiment, own.model_dump() | {"events": events}, "route_events")

    @property
    def is_practice(self) -> bool:
        return self.number == 0


class Order(NamedTuple):
    """What a participant is given."""

    group: int
    conditions: tuple[Condition, ...]


class Design(Document):
    KIND = "trial"
    VERSION = 2
    LIMIT_MB = 64

    name: str
    instructions: str
    repeats: int = Field(ge=1, le=MAX_REPEATS)
    baseline_kss: bool
    breaks: Breaks | None
    practice: Condition | None
    factors: tuple[Factor, ...] = Field(min_length=1, max_length=4)
    conditions: tuple[Condition, ...] = Field(min_length=1)  # every combination of levels
    route_events: tuple[RouteEvents, ...] = ()
    questionnaires: tuple[Questionnaire, ...] = ()
    analysis: AnalysisPlan = AnalysisPlan()
    champions: tuple[Champion, ...]
    driver_runs: int = Field(1, ge=1, le=MAX_DRIVER_RUNS)
    physics_version: int = PHYSICS_VERSION
    generator_version: int = GENERATOR_VERSION
    software_version: str = __version__
    created: AwareDatetime = Field(default_factory=now)
    protocol_text: str  # as it was written

    @classmethod
    def from_data(cls, data: dict[str, Any], source: object) -> Self:
        if data.get("version") == 1:
            with suppress(KeyError, TypeError, ValueError):  # the check then names the fault
                data = _from_version_1(data)
        return super().from_data(data, source)

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        cells = itertools.product(*(factor.levels for factor in self.factors))
        pairs = itertools.zip_longest(cells, (condition.levels for condition in self.conditions))
        if any(cell != levels for cell, levels in pairs):
            raise ValueError("its conditions are not the combinations of its factors")
        refuse_repeats("condition", [condition.name for condition in self.conditions])
        for condition in self.conditions:
            counts = {len(seeds) for seeds in condition.seeds}
            if len(condition.seeds) != self.repeats or counts - {1, self.places}:
                raise ValueError(f"condition '{condition.name}' has the wrong number of seeds")
        if self.practice and [len(seeds) for seeds in self.practice.seeds] != [1]:
            raise ValueError("the practice needs one seed")
        refuse_repeats("questionnaire", [each.name for each in self.questionnaires])
        of_drives, of_people = self.drive_measures(), self.participant_measures()
        columns = [*RunLabel.__dataclass_fields__ | ParticipantRow.__dataclass_fields__]
        refuse_repeats("column", columns + [measure.column for measure in of_drives + of_people])
        completed = Measure("drives_completed", int, "")
        self.analysis.check_names(of_drives, [*of_people, completed])
        return self

    @cached_property
    def groups(self) -> dict[str, tuple[Condition, ...]]:
        """The conditions of each group of participants. A lone group has no name."""
        found: dict[str, tuple[Condition, ...]] = {}
        for condition in self.conditions:
            levels = zip(self.factors, condition.levels, strict=True)
            name = " + ".join(level for factor, level in levels if factor.between)
            found[name] = (*found.get(name, ()), condition)
        return found

    @property
    def places(self) -> int:
        """How many conditions each participant meets."""
        return len(self.conditions) // len(self.groups)

    @property
    def drive_count(self) -> int:
        """For each participant, not counting the practice."""
        return self.places * self.repeats

    @property
    def rotates_routes(self) -> bool:
        return any(len(condition.seeds[0]) > 1 for condition in self.conditions)

    @cached_property
    def drives(self) -> dict[int, PlannedDrive]:
        """By number: the practice, then each repeat of each condition on each of its routes."""
        seeds = sorted({seed for each in self.conditions for own in each.seeds for seed in own})
        sets = itertools.cycle(own.events for own in self.route_events)
        events = dict(zip(seeds, sets, strict=False))
        planned = [
            (condition, repeat + 1, seed, events.get(seed, ()))
            for repeat in range(self.repeats)
            for condition in self.conditions
            for seed in condition.seeds[repeat]
        ]
        practice = (
            [PlannedDrive(0, self.practice, 1, self.practice.seeds[0][0])] if self.practice else []
        )
        counted = [PlannedDrive(number, *each) for number, each in enumerate(planned, 1)]
        return {drive.number: drive for drive in practice + counted}

    @cached_property
    def orders(self) -> dict[int, Order]:
        """By number, from 1: each row of the Latin square, for each group."""
        cases = itertools.product(balanced_orders(self.places), enumerate(self.groups.values()))
        return {
            number: Order(group, tuple(conditions[index] for index in row))
            for number, (row, (group, conditions)) in enumerate(cases, 1)
        }

    def group_choices(self) -> dict[str, list[int]]:
        """What a researcher may choose for someone, with the groups that it leaves to lots.

        Any choice says what they are in every factor that is a trait.
        """
        choices = {name: [number] for number, name in enumerate(self.groups) if name}
        traits = [place for place, factor in enumerate(self.factors) if factor.is_trait]
        if traits and any(factor.between and not factor.is_trait for factor in self.factors):
            for number, conditions in enumerate(self.groups.values()):
                name = " + ".join(conditions[0].levels[place] for place in traits)
                choices.setdefault(name, []).append(number)
        return choices

    def group_of(self, order: int) -> str:
        return list(self.groups)[self.orders[order].group]

    def drives_in_order(self, order: int) -> list[PlannedDrive]:
        """What a participant drives. Each repeat goes through the conditions in the same order."""
        counted = [drive for drive in self.drives.values() if not drive.is_practice]
        drives = {(each.condition.name, each.repeat, each.seed): each for each in counted}
        found = [self.drives[0]] if self.practice else []
        for repeat in range(self.repeats):
            for place, condition in enumerate(self.orders[order].conditions):
                seeds = condition.seeds[repeat]
                found.append(drives[condition.name, repeat + 1, seeds[place % len(seeds)]])
        return found

    def asked(self, when: str) -> list[Questionnaire]:
        return [each for each in self.questionnaires if each.when == when]

    def drive_measures(self) -> list[Measure]:
        """The columns of runs.csv: those of every trial, then this one's own."""
        levels = [
            Measure(factor.column, str, f"The level of {factor.name}", from_elsewhere)
            for factor in self.factors
            if factor.name != CONDITIONS_FACTOR
        ]
        scores = [measure for each in self.asked("between") for measure in each.score_measures()]
        return [*MEASURES, *levels, *scores]

    def participant_measures(self) -> list[Measure]:
        """The columns that the questionnaires before and after add to participants.csv."""
        asked = self.asked("before") + self.asked("after")
        return [m for each in asked for m in each.answer_measures() + each.score_measures()]

    def compared_drivers(self) -> list[Driver]:
        return [ReferenceDriver(), *(champion.driver() for champion in self.champions)]

    def differences_from(self, other: Design) -> list[str]:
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


def _from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """It had a plain list of conditions, each with one seed that rose by 1 with each repeat."""

    def upgraded(condition: dict[str, Any], repeats: int) -> dict[str, Any]:
        rest = dict(condition)
        seed = rest.pop("seed")
        return rest | {"seeds": [[seed + repeat] for repeat in range(min(repeats, MAX_REPEATS))]}

    conditions = [
        upgraded(each, data["repeats"]) | {"levels": [each["name"]]} for each in data["conditions"]
    ]
    return data | {
        "factors": [{"name": CONDITIONS_FACTOR, "levels": [each["name"] for each in conditions]}],
        "conditions": conditions,
        "practice": data["practice"] and upgraded(data["practice"], 1),
    }
