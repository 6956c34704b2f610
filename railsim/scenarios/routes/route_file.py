"""Routes in the TTOBench format."""

from bisect import bisect_right
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from railsim.files.checking import AnyCase, Checked, check
from railsim.files.errors import UserError, blaming
from railsim.files.reading import read_json
from railsim.files.text import one_line
from railsim.scenarios.routes.route import (
    MAX_LENGTH_KM,
    MIN_LENGTH_KM,
    MIN_STOP_GAP_M,
    Route,
    profile_of,
)
from railsim.scenarios.train import MAX_SPEED_KMH
from railsim.units import KMH_PER_MPS

MAX_ROWS = 100_000
MAX_GRADIENT_PERMIL = 150
MIN_LIMIT_KMH = 5
MIN_RADIUS_M = 10
ROUNDING_M = 0.001

_TO_M = {"m": 1.0, "km": 1000.0}
_PER_MPS = {"km/h": KMH_PER_MPS, "m/s": 1.0}
_LengthUnit = Annotated[Literal["m", "km"], AnyCase]
_Radius = float | Annotated[Literal["infinity", "-infinity", "+infinity"], AnyCase]
_Rows = Annotated[tuple[tuple[float, float], ...], Field(min_length=1, max_length=MAX_ROWS)]


def _check_positions(positions: list[float]) -> None:
    if positions[0] != 0:
        raise ValueError(f"the first position must be 0, not {positions[0]:g}")
    for before, after in pairwise(positions):
        if after <= before:
            raise ValueError(f"positions must rise, but {after:g} follows {before:g}")


class Altitude(Checked):
    unit: _LengthUnit
    value: float


class Stops(Checked):
    unit: _LengthUnit
    values: tuple[float, ...] = Field(min_length=2, max_length=2000)

    def metres(self) -> list[float]:
        return [value * _TO_M[self.unit] for value in self.values]

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        _check_positions(list(self.values))
        length_km = self.metres()[-1] / 1000
        if not MIN_LENGTH_KM <= length_km <= MAX_LENGTH_KM:
            raise ValueError(
                f"the line is {length_km:g} km long, outside {MIN_LENGTH_KM} to {MAX_LENGTH_KM} km"
            )
        if min(np.diff(self.metres())) < MIN_STOP_GAP_M:
            raise ValueError(f"stops must be at least {MIN_STOP_GAP_M:g} m apart")
        return self


class LimitUnits(Checked):
    position: _LengthUnit
    velocity: Annotated[Literal["km/h", "m/s"], AnyCase]


class Limits(Checked):
    units: LimitUnits
    values: _Rows

    def points(self) -> list[tuple[float, float]]:
        to_m, per_mps = _TO_M[self.units.position], _PER_MPS[self.units.velocity]
        return [(position * to_m, limit / per_mps) for position, limit in self.values]

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        _check_positions([position for position, _ in self.values])
        for position_m, limit_mps in self.points():
            if not MIN_LIMIT_KMH <= round(limit_mps * KMH_PER_MPS, 6) <= MAX_SPEED_KMH:
                raise ValueError(
                    f"the limit at {position_m:g} m is {limit_mps * KMH_PER_MPS:g} km/h, "
                    f"outside {MIN_LIMIT_KMH} to {MAX_SPEED_KMH} km/h"
                )
        return self


class GradientUnits(Checked):
    position: _LengthUnit
    slope: Annotated[Literal["permil"], AnyCase]


class Gradients(Checked):
    units: GradientUnits
    values: _Rows

    def points(self) -> list[tuple[float, float]]:
        to_m = _TO_M[self.units.position]
        return [(position * to_m, permil / 1000) for position, permil in self.values]

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        _check_positions([position for position, _ in self.values])
        if (steepest := max(abs(permil) for _, permil in self.values)) > MAX_GRADIENT_PERMIL:
            raise ValueError(f"a slope of {steepest:g} permil is over {MAX_GRADIENT_PERMIL}")
        return self


class CurvatureUnits(Checked):
    position: _LengthUnit
    start_radius: _LengthUnit = Field(alias="radius at start")
    end_radius: _LengthUnit = Field(alias="radius at end")


class Curvatures(Checked):
    units: CurvatureUnits
    values: tuple[tuple[float, _Radius, _Radius], ...] = Field(min_length=1, max_length=MAX_ROWS)

    def points(self, length_m: float) -> list[tuple[float, float]]:
        starts_m = [row[0] * _TO_M[self.units.position] for row in self.values]
        ends_m = [*starts_m[1:], max(length_m, starts_m[-1])]
        points = []
        for start_m, end_m, (_, first, last) in zip(starts_m, ends_m, self.values, strict=True):
            points.append((start_m, _curvature_per_m(first, self.units.start_radius)))
            points.append((end_m, _curvature_per_m(last, self.units.end_radius)))
        return points

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        _check_positions([row[0] for row in self.values])
        self.points(0.0)
        return self


def _curvature_per_m(radius: float | str, unit: str) -> float:
    if isinstance(radius, str):
        return 0.0
    if abs(radius_m := radius * _TO_M[unit]) < MIN_RADIUS_M:
        raise ValueError(
            f'a radius of {radius_m:g} m is under {MIN_RADIUS_M} m; straight track is "infinity"'
        )
    return 1 / radius_m


class RouteFile(Checked):
    metadata: dict[str, Any] = Field(default_factory=dict)
    altitude: Altitude | None = None
    stops: Stops
    limits: Limits = Field(alias="speed limits")
    gradients: Gradients | None = None
    curvatures: Curvatures | None = None

    def to_route(self) -> Route:
        stops_m = self.stops.metres()[1:]
        level = [(0.0, 0.0)]
        return Route(
            name=one_line(str(self.metadata.get("id", "Unnamed line"))),
            stops_m=np.array(stops_m),
            limits_mps=profile_of(self.limits.points()),
            gradients=profile_of(self.gradients.points() if self.gradients else level),
            curvature_per_m=profile_of(
                self.curvatures.points(stops_m[-1]) if self.curvatures else level
            ),
        )


def load_route_file(path: Path) -> RouteFile:
    return checked_route(read_json(path), path)


def checked_route(data: dict[str, Any], source: object) -> RouteFile:
    """A route that a user gives. One inside a save is not held to this, and still opens."""
    line = check(RouteFile, data, source)
    length_m = line.stops.metres()[-1]
    tables = {
        "speed limits": line.limits,
        "gradients": line.gradients,
        "curvatures": line.curvatures,
    }
    for key, table in tables.items():
        if table:
            with blaming(f"{source}: {key}"):
                positions = [row[0] for row in table.values]
                _refuse_rows_beyond(length_m, positions, table.units.position)
    return line


def _refuse_rows_beyond(length_m: float, positions: list[float], unit: str) -> None:
    index = bisect_right(positions, (length_m + ROUNDING_M) / _TO_M[unit])
    if index == len(positions):
        return
    position = positions[index]
    advice = "check its position, and the units of this table and of the stops"
    if unit == "km" and position <= length_m:
        advice = f"if {position:.10g} m was meant, write {position / 1000:.10g}, as the unit is km"
    raise UserError(
        f"row {index + 1} starts at {position:.10g} {unit}, beyond the terminus at "
        f"{length_m / _TO_M[unit]:.10g} {unit}; {advice}"
    )
