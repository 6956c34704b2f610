"""The terms on which people and each compared driver drove, read from their own settings."""

from collections.abc import Callable
from typing import NamedTuple

from railsim.scenarios.experiments.limits import Limits
from railsim.sim.driver.sensors import Sensor
from railsim.storage.champion import Champion
from railsim.trials.design.design import Condition, Design

Cell = tuple[bool, str]
"""Whether they have it, and any detail."""


class Term(NamedTuple):
    subject: str
    cells: list[str]  # for people, then for each compared driver
    is_alike: bool  # in every condition, either all have it or none has


class _Program(NamedTuple):
    champion: Champion | None  # none for the reference driver
    condition: Condition

    @property
    def limits(self) -> Limits | None:
        """A champion keeps its own, and the reference driver takes the experiment's."""
        own = self.champion.brain if self.champion else self.condition.experiment.driver
        return own.limits

    def senses(self, *sensors: Sensor) -> bool:
        """The reference driver's rules use every distance."""
        return not self.champion or any(
            each.name in self.champion.brain.sensors for each in sensors
        )

    def distance(self, *sensors: Sensor) -> Cell:
        if not self.senses(*sensors):
            return False, ""
        return True, f"judged to about {self.limits.judging_error:.0%}" if self.limits else "exact"


def _given(*aids: str, detail: str = "") -> Callable[[Condition], Cell]:
    def cell(condition: Condition) -> Cell:
        has_it = bool({*condition.aids, *condition.desk} & set(aids))
        return has_it, detail * has_it

    return cell


def _braking(program: _Program) -> Cell:
    return program.senses(Sensor.braking_demand) if program.champion else not program.limits, ""


def _looking(program: _Program) -> Cell:
    if program.limits:
        return False, f"looks about every {program.limits.look_every_s:g} s when attentive"
    is_gated = program.condition.experiment.driver.attention_gate
    return True, "at every tick" + ", with errors when inattentive" * is_gated


def _reaction(program: _Program) -> Cell:
    reaction_s = program.limits.reaction_s if program.limits else 0
    return bool(reaction_s), f"about {reaction_s:g} s when alert" * bool(reaction_s)


def _handle(program: _Program) -> Cell:
    return (True, f"{program.limits.notches} each way") if program.limits else (False, "")


def _tiredness(program: _Program) -> Cell:
    settings = program.condition.experiment.driver
    is_tired = settings.attention_gate or settings.microsleeps or bool(program.limits)
    return is_tired, ("modelled" + ", with microsleeps" * settings.microsleeps) * is_tired


def _other_aids(condition: Condition) -> Cell:
    marker = [aid for aid in condition.desk if aid == "signal-marker"]
    aids = [aid for aid in condition.aids if aid != "braking-advice"] + marker
    return bool(aids), ", ".join(aid.replace("-", " ") for aid in aids)


_TERMS: dict[str, tuple[Callable[[Condition], Cell], Callable[[_Program], Cell]]] = {
    "The braking is worked out for them": (_given("braking-advice"), _braking),
    "Told a signal's aspect without looking": (
        _given("aspect-name", "track-view", "gauges"),
        _looking,
    ),
    "Distance to the next signal, even out of sight": (
        _given("signal-countdown", "track-view", detail="exact"),
        lambda p: p.distance(
            Sensor.distance_to_signal, Sensor.signal_urgency, Sensor.signal_nearness
        ),
    ),
    "Distance to the next lower limit": (
        _given("limit-countdown", "track-view", detail="exact"),
        lambda p: p.distance(Sensor.braking_demand, Sensor.limit_urgency, Sensor.limit_nearness),
    ),
    "An exact gauge of the stop": (
        _given("stop-gauge"),
        lambda p: (
            p.senses(Sensor.distance_to_station, Sensor.stop_urgency, Sensor.stop_nearness),
            "",
        ),
    ),
    "Takes time to react": (lambda _: (True, "their own"), _reaction),
    "A handle with notches": (lambda _: (True, f"{Limits().notches} each way"), _handle),
    "Tires": (lambda _: (True, "as they do"), _tiredness),
    "Other aids": (_other_aids, lambda _: (False, "")),
}


def driver_terms(design: Design) -> list[Term]:
    terms, champions = [], [None, *design.champions]
    for subject, (of_people, of_program) in _TERMS.items():
        rows = [
            [of_people(condition), *(of_program(_Program(each, condition)) for each in champions)]
            for condition in design.conditions
        ]
        cells = [_in_words(design, column) for column in zip(*rows, strict=True)]
        terms.append(Term(subject, cells, all(len({has for has, _ in row}) == 1 for row in rows)))
    return terms


def _in_words(design: Design, cells: tuple[Cell, ...]) -> str:
    conditions: dict[str, list[str]] = {}
    for condition, (has_it, detail) in zip(design.conditions, cells, strict=True):
        words = ("Yes" if has_it else "No") + (f": {detail}" if detail else "")
        conditions.setdefault(words, []).append(condition.name)
    if len(conditions) == 1:
        return next(iter(conditions))
    return " ".join(f"{words} ({'; '.join(names)})." for words, names in conditions.items())
