"""Protocol files, as a researcher writes them."""

import datetime
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from railsim.files.checking import AnyCase, Checked, check
from railsim.files.reading import read_toml
from railsim.scenarios.bundled import find_file
from railsim.scenarios.experiments.settings import WeatherChoice
from railsim.scenarios.routes.route import MAX_LENGTH_KM, MIN_LENGTH_KM
from railsim.trials.labels import Label, label_key

MAX_CONDITIONS = 12
MAX_REPEATS = 10
MAX_CHAMPIONS = 7
MAX_SEED = 10**9
PRACTICE = "practice"


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_aid(value: Any) -> Any:
    return re.sub(r"[ _]", "-", value.strip().lower()) if isinstance(value, str) else value


def _as_time(value: Any) -> Any:
    """A bare number is refused: 2.30 could be half past two, or eighteen minutes past."""
    if isinstance(value, datetime.time):
        return value
    if match := re.fullmatch(r"\s*([01]?\d|2[0-3]):([0-5]\d)(:[0-5]\d)?\s*", str(value)):
        return datetime.time(int(match[1]), int(match[2]))
    raise ValueError(f'give a 24-hour time in quotes, such as "02:30" (found {value!r:.40})')


def _once_each(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


Aid = Literal["braking-advice", "track-view", "gauges", "ghost", "time-acceleration"]
Scale = Literal["kss", "tlx"]
_OneOrMany = BeforeValidator(_as_list)
_Aids = Annotated[
    tuple[Annotated[Aid, BeforeValidator(_as_aid)], ...], _OneOrMany, AfterValidator(_once_each)
]
_Scales = Annotated[tuple[Annotated[Scale, AnyCase], ...], _OneOrMany, AfterValidator(_once_each)]
_Drivers = Annotated[tuple[str, ...], _OneOrMany]
Prose = Annotated[str, Field(max_length=5000), AfterValidator(str.strip)]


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
    seed: int = Field(0, ge=0, le=MAX_SEED)
    aids: _Aids = ()
    ratings: _Scales = ()

    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set - {"name"}}


class ConditionSettings(DriveSettings):
    name: Label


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
    conditions: tuple[ConditionSettings, ...] = Field(min_length=1, max_length=MAX_CONDITIONS)

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        taken = {PRACTICE}
        for condition in self.conditions:
            if (key := label_key(condition.name)) in taken:
                raise ValueError(f"conditions: the name '{condition.name}' is already taken")
            taken.add(key)
        return self


def load_protocol(name_or_path: str | Path) -> tuple[Protocol, Path]:
    """A bundled protocol or a file, and where it is: the files it names are relative to that."""
    path = find_file("protocol", name_or_path)
    return check(Protocol, {"name": path.stem} | read_toml(path), path), path
