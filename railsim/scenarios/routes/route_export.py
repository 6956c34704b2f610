"""Writes a route in the TTOBench format."""

import json
import re
from itertools import pairwise
from typing import Any

from railsim import __version__
from railsim.scenarios.routes.route import Profile, Route
from railsim.units import KMH_PER_MPS

FORMAT_VERSION = "TTOBench v1.2"
DECIMALS = 6


def route_json(route: Route, file_stem: str) -> str:
    """The text of a route file, one row to a line. TTOBench requires the id to be the stem."""
    data = {
        "metadata": {
            "id": file_stem,
            "description": route.name,
            "created by": f"railsim {__version__}",
            "library version": FORMAT_VERSION,
        },
        "stops": {"unit": "m", "values": [0.0, *route.stops_m.tolist()]},
        "speed limits": {
            "units": {"position": "m", "velocity": "km/h"},
            "values": _steps(route.limits_mps, KMH_PER_MPS, route.length_m),
        },
        "gradients": {
            "units": {"position": "m", "slope": "permil"},
            "values": _steps(route.gradients, 1000, route.length_m),
        },
        "curvatures": {
            "units": {"position": "m", "radius at start": "m", "radius at end": "m"},
            "values": _curves(route.curvature_per_m, route.length_m),
        },
    }
    innermost_list = re.compile(r"\[\n\s*([^][]*?)\n\s*\]")
    text = json.dumps(data, indent=2)
    return innermost_list.sub(lambda match: f"[{' '.join(match[1].split())}]", text) + "\n"


def _points(profile: Profile, length_m: float) -> list[tuple[float, float]]:
    points = zip(profile.positions_m.tolist(), profile.values.tolist(), strict=True)
    return [(position_m, value) for position_m, value in points if position_m <= length_m]


def _steps(profile: Profile, scale: float, length_m: float) -> list[list[float]]:
    return [
        [position_m, round(value * scale, DECIMALS) + 0.0]
        for position_m, value in _points(profile, length_m)
        if position_m < length_m
    ]


def _curves(profile: Profile, length_m: float) -> list[list[Any]]:
    points = _points(profile, length_m)
    return [
        [start_m, _radius_m(first_per_m), _radius_m(last_per_m)]
        for (start_m, first_per_m), (end_m, last_per_m) in pairwise(
            [*points, (length_m, points[-1][1])]
        )
        if end_m > start_m
    ]


def _radius_m(curvature_per_m: float) -> float | str:
    return round(1 / curvature_per_m, 1) if curvature_per_m else "infinity"
