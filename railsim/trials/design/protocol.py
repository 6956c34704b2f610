"""Protocol files, as a researcher writes them."""

import datetime
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from railsim.files.checking import AnyCase, Checked, check
from railsim.files.reading import read_toml
from railsim.scenarios.bundled import find_file
from railsim.scenarios.experiments.event_settings import MAX_EVENTS, EventSettings, TaskSettings
from railsim.scenarios.experiments.settings import WeatherChoice
from railsim.scenarios.routes.route import MAX_LENGTH_KM, MIN_LENGTH_KM
from railsim.trials.design.analysis_plan import AnalysisPlan
from railsim.trials.design.questionnaires import Question, Questionnaire
from railsim.trials.labels import Label, OneOrMany, Prose, refuse_repeats

MAX_CONDITIONS = 12
MAX_REPEATS = 10
MAX_CHAMPIONS = 7
MAX_GROUPS = 8
MAX_DRIVER_RUNS = 200
PRACTICE = "practice"
CONDITIONS_FACTOR = "Condition"
"""What a plain list of conditions is called, as a factor."""


def _as_aid(value: Any) -> Any:
    return re.sub(r"[ _]", "-", value.strip().lower()) if isinstance(value, str) else value


def _not_of_the_desk(aid: Any) -> Any:
    if aid in FULL_DESK:
        raise ValueError(f"'{aid}' is part of the desk, so list it as desk = [\"{aid}\"]")
    return aid


def _as_time(value: Any) -> Any:
    """A bare number is refused: 2.30 could be half past two, or eighteen minutes past."""
    if isinstance(value, datetime.time):
        return value
    if match := re.fullmatch(r"\s*([01]?\d|2[0-3]):([0-5]\d)(:[0-5]\d)?\s*", str(value)):
        return datetime.time(int(match[1]), int(match[2]))
    raise ValueError(f'give a 24-hour time in quotes, such as "02:30" (found {value!r:.40})')


def _as_task(value: Any) -> Any:
    """A kind alone stands for a task with its usual settings."""
    if value is False or (isinstance(value, str) and value.strip().lower() == "none"):
        return None
    return {"kind": value} if isinstance(value, str) else value


def _once_each(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


Aid = Literal["braking-advice", "track-view", "gauges", "ghost", "time-acceleration"]
Scale = Literal["kss", "tlx"]
DeskAid = Literal[
    "aspect-name", "signal-countdown", "limit-countdown", "stop-gauge", "signal-marker"
]
FULL_DESK: tuple[DeskAid, ...] = get_args(DeskAid)
_AS_AID, _ONCE_EACH = BeforeValidator(_as_aid), AfterValidator(_once_each)
_Aids = Annotated[
    tuple[Annotated[Aid, BeforeValidator(_not_of_the_desk), _AS_AID], ...], OneOrMany, _ONCE_EACH
]
_Desk = Annotated[tuple[Annotated[DeskAid, _AS_AID], ...], OneOrMany, _ONCE_EACH]
_Scales = Annotated[tuple[Annotated[Scale, AnyCase], ...], OneOrMany, _ONCE_EACH]
_Events = Annotated[tuple[EventSettings, ...], Field(max_length=MAX_EVENTS)]
_Drivers = Annotated[tuple[str, ...], OneOrMany]


class DriveSettings(Checked):
    """What is left unset comes from the protocol's defaults, and then from the experiment."""

    instructions: Prose = ""
    experiment: str = "railsim"
    route: str | None = None
    train: str | None = None
    length_km: float | None = Field(None, ge=MIN_LENGTH_KM, le=MAX_LENGTH_KM)
    stations: int | None = Field(None, ge=1)
    weather: WeatherChoice | None = None
    time_of_day: Annotated[datetime.time, BeforeValidator(_as_time)] | None = None
    hours_awake: float | None = Field(None, ge=0, le=48)
    follow: _Drivers | None = None
    events: _Events | None = None
    task: Annotated[TaskSettings | None, BeforeValidator(_as_task)] = None
    seed: int = Field(0, ge=0, le=10**9)  # later routes count on from it
    aids: _Aids = ()
    desk: _Desk = FULL_DESK
    ratings: _Scales = ()

    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set - {"name"}}


class Level(DriveSettings):
    name: Label


class FactorSettings(Checked):
    name: Label
    between: bool = False
    levels: tuple[Level, ...] = Field(min_length=1, max_length=MAX_CONDITIONS)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        refuse_repeats("level", [PRACTICE, *(level.name for level in self.levels)])
        return self


class RouteEvents(Checked):
    """Events that belong to a route, and so rotate with it over the conditions."""

    events: _Events


class Breaks(Checked):
    every_drives: int = Field(ge=1)
    minutes: float = Field(gt=0, le=240)


class Protocol(Checked):
    name: str = Field(min_length=1, max_length=200)
    instructions: Prose = ""
    champions: _Drivers = Field(("champion",), max_length=MAX_CHAMPIONS)
    repeats: int = Field(1, ge=1, le=MAX_REPEATS)
    baseline_kss: bool = False
    breaks: Breaks | None = None
    defaults: DriveSettings = DriveSettings()
    practice: DriveSettings | None = None
    conditions: tuple[Level, ...] = Field((), max_length=MAX_CONDITIONS)
    factors: tuple[FactorSettings, ...] = Field((), max_length=3)
    routes: Annotated[Literal["rotate", "same"], AnyCase] = "rotate"
    route_events: tuple[RouteEvents, ...] = Field((), max_length=MAX_CONDITIONS * MAX_REPEATS)
    driver_runs: int = Field(20, ge=1, le=MAX_DRIVER_RUNS)
    questionnaires: tuple[Questionnaire, ...] = Field((), max_length=20)
    analysis: AnalysisPlan = AnalysisPlan()

    @model_validator(mode="after")
    def _can_be_crossed(self) -> Self:
        if not (self.conditions or self.factors):
            raise ValueError("conditions: give at least one [[conditions]] or [[factors]] table")
        refuse_repeats("condition", [PRACTICE, *(each.name for each in self.conditions)])
        refuse_repeats("factor", [factor.name for factor in self.all_factors()])
        for factor in self.factors:
            if len(factor.levels) < 2:
                raise ValueError(f"factor '{factor.name}' needs at least 2 levels")
        for between, what, limit in (
            (False, "conditions", MAX_CONDITIONS),
            (True, "groups", MAX_GROUPS),
        ):
            count = math.prod(len(f.levels) for f in self.all_factors() if f.between == between)
            if count > limit:
                raise ValueError(f"the factors cross to {count} {what}, past the limit of {limit}")
        return self

    def all_factors(self) -> list[FactorSettings]:
        if not self.conditions:
            return list(self.factors)
        return [FactorSettings(name=CONDITIONS_FACTOR, levels=self.conditions), *self.factors]


def load_protocol(name_or_path: str | Path) -> tuple[Protocol, Path]:
    """A bundled protocol or a file, and where it is: the files it names are relative to that."""
    path = find_file("protocol", name_or_path)
    data = {"name": path.stem} | read_toml(path)
    _check_by_name(data, _NAMED_TABLES, str(path))
    return check(Protocol, data, path), path


_NAMED_TABLES: dict[str, Any] = {
    "conditions": (Level, {}),
    "factors": (FactorSettings, {"levels": (Level, {})}),
    "questionnaires": (Questionnaire, {"questions": (Question, {})}),
}


def _check_by_name(data: dict[str, Any], tables: dict[str, Any], source: str) -> None:
    """So that a fault is placed by the name that its writer gave, and not by a count from 0."""
    for key, (model, inner) in tables.items():
        listed = data.get(key)
        for number, table in enumerate(listed if isinstance(listed, list) else (), 1):
            if isinstance(table, dict):
                name = f"'{table['name']!s:.60}'" if "name" in table else f"number {number}"
                place = f"{source}: {key.removesuffix('s')} {name}"
                _check_by_name(table, inner, place)
                check(model, table, place)
