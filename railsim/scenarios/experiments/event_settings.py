"""The events that an experiment places on its line, and the secondary task that it sets."""

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, StringConstraints, model_validator

from railsim.files.checking import AnyCase, Checked, check
from railsim.files.errors import UserError
from railsim.scenarios.experiments.settings import MIN_LIMIT_KMH
from railsim.scenarios.train import MAX_SPEED_KMH

EventKind = Literal["red", "no_red", "back_to_red", "speed_restriction", "obstruction", "fog_bank"]
MAX_EVENTS = 100
KINDS_OF_RED = ("red", "no_red", "back_to_red")
"""An experiment with any of these has no other reds."""
_PLACE = ("at_km", "at_s")


class Kind(NamedTuple):
    keys: tuple[str, ...]
    description: str  # `check_events` fills in the braces
    required: str = ""


KINDS: dict[EventKind, Kind] = {
    "red": Kind((*_PLACE, "hold_s"), "{signal} is red, {seen}, and clears {held}"),
    "no_red": Kind((), "no signal is held at red, and there is no train ahead"),
    "back_to_red": Kind(
        (*_PLACE, "ahead_m", "hold_s"), "{signal} turns red {ahead}, {seen}, and clears {held}"
    ),
    "speed_restriction": Kind(
        (*_PLACE, "limit_kmh", "length_m", "ahead_m"),
        "{limit} from {at} to {to}, with its warning board {ahead}",
        required="limit_kmh",
    ),
    "obstruction": Kind(
        (*_PLACE, "ahead_m", "hold_s"), "an obstruction at {at}, {seen}, is cleared {held}"
    ),
    "fog_bank": Kind(
        (*_PLACE, "visibility_m", "length_m"),
        "visibility falls to {visibility} from {at} to {to}",
        required="visibility_m",
    ),
}
_TASK_DEFAULTS: dict[str, dict[str, Any]] = {
    "detection": {"every_s": (3, 5), "window_s": 2.5, "look_away_s": 0.5, "own_share": 1},
    "radio": {"every_s": (8, 16), "window_s": 5, "look_away_s": 2, "own_share": 0.5},
}


class _EventFields(Checked):
    kind: Annotated[EventKind, AnyCase]
    name: Annotated[str, StringConstraints(strip_whitespace=True, max_length=60)] | None = None
    at_km: float | None = Field(None, ge=0)
    at_s: float | None = Field(None, ge=0)
    hold_s: float | None = Field(None, ge=1, le=600)
    ahead_m: float | None = Field(None, ge=10, le=10_000)
    length_m: float | None = Field(None, ge=10, le=1_000_000)
    limit_kmh: float | None = Field(None, ge=MIN_LIMIT_KMH, le=MAX_SPEED_KMH)
    visibility_m: float | None = Field(None, ge=30, le=800)

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        keys, _, required = KINDS[self.kind]
        given = self.model_dump(exclude={"kind", "name"}, exclude_none=True)
        if extra := next((key for key in given if key not in keys), None):
            raise ValueError(f"{self.kind} has no {extra}; it takes {', '.join(keys) or 'no keys'}")
        if keys and sum(key in given for key in _PLACE) != 1:
            raise ValueError("give it either at_km or at_s")
        if required and required not in given:
            raise ValueError(f"{self.kind} needs {required}")
        return self


class EventSettings(_EventFields):
    @model_validator(mode="wrap")
    @classmethod
    def _be_refused_by_name(cls, data: Any, validate: Any) -> Any:
        if isinstance(data, dict):
            try:
                check(
                    _EventFields, data, f"event '{data.get('name') or data.get('kind', '')!s:.60}'"
                )
            except UserError as error:
                raise ValueError(str(error)) from None
        return validate(data)


def event_names(events: tuple[EventSettings, ...]) -> list[str]:
    """An event without a name is known by its kind and its place in the list."""
    return [event.name or f"{event.kind} {number}" for number, event in enumerate(events, 1)]


def refuse_clashes(events: tuple[EventSettings, ...], has_trains_ahead: bool) -> None:
    names = event_names(events)
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ValueError(f"two events are called '{twice}'")
    reds = {name: e.kind for name, e in zip(names, events, strict=True) if e.kind in KINDS_OF_RED}
    if none := next((name for name in reds if reds[name] == "no_red"), None):
        if other := next((name for name in reds if name != none), None):
            raise ValueError(f"event '{none}' asks for no red, so it cannot go with '{other}'")
        if has_trains_ahead:
            raise ValueError(f"event '{none}' asks for no red, but trains_ahead would cause some")


_Interval = Annotated[float, Field(ge=1, le=3600)]


class TaskSettings(Checked):
    """Calls come at random, and the driver presses a button for those that are its own."""

    kind: Annotated[Literal["detection", "radio"], AnyCase]
    every_s: tuple[_Interval, _Interval]
    window_s: float = Field(ge=0.5, le=60)
    look_away_s: float = Field(ge=0, le=60)
    own_share: float = Field(gt=0, le=1)

    @model_validator(mode="before")
    @classmethod
    def _default_by_kind(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return _TASK_DEFAULTS.get(str(data.get("kind")).strip().lower(), {}) | data

    @model_validator(mode="after")
    def _calls_fit(self) -> Self:
        shortest_s, longest_s = self.every_s
        if shortest_s > longest_s:
            raise ValueError(f"every_s: give the lower value first, not {shortest_s:g}")
        if shortest_s < self.window_s:
            raise ValueError(
                f"calls every {shortest_s:g} s would overlap, with a window_s of {self.window_s:g}"
            )
        if self.kind == "detection" and self.own_share < 1:
            raise ValueError('own_share is for kind = "radio"; every detection call is answered')
        return self
