"""Makes up a route."""

from random import Random

import numpy as np

from railsim.scenarios.experiments.settings import RouteSettings
from railsim.scenarios.routes.route import Profile, Route, profile_of
from railsim.units import KMH_PER_MPS

LEG_SPREAD = 0.4
GRADIENT_LENGTH_M = (300.0, 1400.0)
CURVE_LENGTH_M = (250.0, 900.0)
TRANSITION_SHARE = 0.25
MAX_LATERAL_MPS2 = 0.9
MIN_RADIUS_M = 300.0


def generate_route(settings: RouteSettings, name: str, random: Random) -> Route:
    length_m = settings.length_km * 1000
    legs = np.cumsum(
        [1 + random.uniform(-LEG_SPREAD, LEG_SPREAD) for _ in range(settings.stations)]
    )
    stops_m = np.round(legs / legs[-1] * length_m)
    limits = _limits(settings, length_m, random)
    gradients = _gradients(settings.max_gradient_permil, length_m, random)
    curvature = _curvature(limits, length_m, random)
    return Route(name, stops_m, profile_of(limits), gradients, curvature)


def _limits(settings: RouteSettings, length_m: float, random: Random) -> list[tuple[float, float]]:
    """Faster zones are longer, as on a real line, where low limits guard single features."""
    choices, top_kmh = settings.limits_kmh, max(settings.limits_kmh)
    points: list[tuple[float, float]] = []
    position_m = 0.0
    while position_m < length_m:
        limit_kmh = choices[int(random.random() * len(choices))]
        if not points or points[-1][1] != limit_kmh / KMH_PER_MPS:
            points.append((position_m, limit_kmh / KMH_PER_MPS))
        zone_m = 1000 * random.uniform(*settings.zone_km) * (limit_kmh / top_kmh) ** 1.5
        position_m += max(5, round(zone_m))
    return points


def _gradients(max_permil: float, length_m: float, random: Random) -> Profile:
    points = []
    position_m = height_m = 0.0
    while position_m < length_m:
        pull_to_level = -height_m / 10  # keeps a long line from climbing for ever
        permil = max_permil * (random.random() - random.random()) * 1.4 + pull_to_level
        gradient = round(max(-max_permil, min(max_permil, permil)), 1) / 1000
        points.append((position_m, gradient))
        run_m = round(random.uniform(*GRADIENT_LENGTH_M))
        position_m += run_m
        height_m += gradient * run_m
    return profile_of(points)


def _curvature(limits: list[tuple[float, float]], length_m: float, random: Random) -> Profile:
    """Curves with transitions, each within one zone and wide enough for its limit."""
    points = [(0.0, 0.0)]
    ends_m = [position_m for position_m, _ in limits[1:]] + [length_m]
    for (position_m, limit_mps), zone_end_m in zip(limits, ends_m, strict=True):
        tightest_per_m = min(1 / MIN_RADIUS_M, MAX_LATERAL_MPS2 / limit_mps**2)
        while True:
            start_m = position_m + round(random.uniform(100, 700))
            curve_m = round(random.uniform(*CURVE_LENGTH_M))
            position_m = start_m + curve_m
            if position_m > zone_end_m:
                break
            side = 1 if random.random() < 0.5 else -1
            curvature = side * random.uniform(0.25, 0.9) * tightest_per_m
            easing_m = TRANSITION_SHARE * curve_m
            points += [(start_m, 0.0), (start_m + easing_m, curvature)]
            points += [(position_m - easing_m, curvature), (position_m, 0.0)]
    return profile_of(points)
