"""The sections of an experiment that describe its railway. Their defaults are in railsim.toml."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from railsim.files.checking import AnyCase, Checked
from railsim.scenarios.experiments.limits import Limits
from railsim.scenarios.routes.route import MAX_LENGTH_KM, MIN_LENGTH_KM
from railsim.scenarios.train import MAX_SPEED_KMH

Weather = Literal["clear", "rain", "fog"]
WEATHERS: tuple[Weather, ...] = get_args(Weather)
WeatherChoice = Annotated[Literal["clear", "rain", "fog", "mixed"], AnyCase]
Share = Annotated[float, Field(ge=0, le=1)]

MIN_MEAN_LEG_KM = 0.5
MIN_LIMIT_KMH = 10


def _low_then_high(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError(f"give the lower value first, not {pair[0]:g} then {pair[1]:g}")
    return pair


_Hours = Annotated[float, Field(ge=0, le=48)]
_HourRange = Annotated[tuple[_Hours, _Hours], AfterValidator(_low_then_high)]
_ZoneLength = Annotated[float, Field(ge=0.02, le=MAX_LENGTH_KM)]


def with_aws_window(saved: dict[str, Any]) -> dict[str, Any]:
    """What was saved before the horn had a time of its own allowed it five ticks."""
    tick_s = saved.get("tick_s")
    return {"aws_window_s": 5 * tick_s} | saved if isinstance(tick_s, int | float) else saved


class WorldSettings(Checked):
    tick_s: float = Field(ge=0.1, le=1)
    aws_window_s: float = Field(ge=0.5, le=30)
    max_ticks: int = Field(ge=0, le=1_000_000)
    weather: WeatherChoice
    clock_h: _HourRange
    awake_h: _HourRange
    dwell_s: float = Field(ge=1, le=600)
    rules: Annotated[Literal["railsim", "rail-002"], AnyCase]

    @model_validator(mode="before")
    @classmethod
    def _keep_the_saved_window(cls, data: Any) -> Any:
        return with_aws_window(data) if isinstance(data, dict) else data


class RouteSettings(Checked):
    length_km: float = Field(ge=MIN_LENGTH_KM, le=MAX_LENGTH_KM)
    stations: int = Field(ge=1, le=2000)
    limits_kmh: tuple[Annotated[float, Field(ge=MIN_LIMIT_KMH, le=MAX_SPEED_KMH)], ...] = Field(
        min_length=1
    )
    zone_km: Annotated[tuple[_ZoneLength, _ZoneLength], AfterValidator(_low_then_high)]
    max_gradient_permil: float = Field(ge=0, le=100)

    @model_validator(mode="after")
    def _stations_fit(self) -> Self:
        if self.length_km / self.stations < MIN_MEAN_LEG_KM:
            raise ValueError(
                f"{self.stations} stations do not fit in {self.length_km:g} km; "
                f"allow {MIN_MEAN_LEG_KM} km for each"
            )
        return self


class HeldDriver(Checked):
    """A driver's file, copied into the experiment that puts it in front."""

    file: str
    content: dict[str, Any]

    def __hash__(self) -> int:
        return hash(self.file)  # a dictionary has none; equality still compares the content


class SignallingSettings(Checked):
    min_spacing_m: float = Field(ge=400, le=10_000)
    held_reds_per_50_km: float = Field(ge=0, le=50)
    hold_s: float = Field(ge=1, le=100)
    junctions_per_50_km: float = Field(ge=0, le=25)
    trains_ahead: tuple[str | HeldDriver, ...] = Field(max_length=8)
    tpws: bool
    vigilance_device: bool
    terminus_limit_kmh: float = Field(0, ge=0, le=MAX_SPEED_KMH)

    @model_validator(mode="after")
    def _terminus_can_be_reached(self) -> Self:
        if 0 < self.terminus_limit_kmh < MIN_LIMIT_KMH:
            raise ValueError(f"terminus_limit_kmh must be at least {MIN_LIMIT_KMH}, or 0 for none")
        return self


class DriverSettings(Checked):
    attention_gate: bool
    attention_costs: bool
    pinned_attention: Share | None = None
    circadian_fatigue: bool
    microsleeps: bool
    limits: Limits | None = None


class FaultSettings(Checked):
    dark_signal_chance: float = Field(ge=0, le=0.5)
    failed_magnet_chance: Share
    low_adhesion_chance: Share
