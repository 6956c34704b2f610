"""Junctions and passing loops: points just beyond a signal, and a lower speed when diverging."""

from dataclasses import replace
from random import Random

import numpy as np

from railsim.scenarios.journey import Junction
from railsim.scenarios.routes.route import Profile, Route
from railsim.sim.compiler.records import Floats
from railsim.units import KMH_PER_MPS

SIGNAL_TO_POINTS_M = 60.0
LOOP_LENGTH_M, LOOP_KMH = 600.0, 40.0
JUNCTION_LENGTH_M, JUNCTION_KMH = 250.0, 50.0
DIVERGING_CHANCE = 0.65
PLATFORM_CLEARANCE_M = 300.0


def place_junctions(
    per_50_km: float, route: Route, signals_m: Floats, random: Random
) -> tuple[Junction, ...]:
    wanted = max(1, round(per_50_km * route.length_m / 50_000)) if per_50_km else 0
    chosen: list[Junction] = []
    for signal in sorted(range(1, len(signals_m) if wanted else 0), key=lambda _: random.random()):
        is_loop, diverges = random.random() < 0.5, random.random() < DIVERGING_CHANCE
        start_m = float(signals_m[signal]) + SIGNAL_TO_POINTS_M
        end_m = start_m + (LOOP_LENGTH_M if is_loop else JUNCTION_LENGTH_M)
        next_stop_m = route.stops_m[route.stops_m.searchsorted(signals_m[signal])]
        is_alone = all(abs(start_m - other.start_m) > 2 * LOOP_LENGTH_M for other in chosen)
        if is_alone and end_m + PLATFORM_CLEARANCE_M < next_stop_m and len(chosen) < wanted:
            chosen.append(Junction(signal, start_m, end_m, is_loop, diverges))
    return tuple(sorted(chosen))


def with_diverging_limits(route: Route, junctions: tuple[Junction, ...]) -> Route:
    taken = [junction for junction in junctions if junction.diverges]
    ends_m = [end_m for junction in taken for end_m in (junction.start_m, junction.end_m)]
    positions_m = np.union1d(route.limits_mps.positions_m, ends_m)
    limits_mps = route.limits_mps.step_at(positions_m)
    for junction in taken:
        over_points = (junction.start_m <= positions_m) & (positions_m < junction.end_m)
        speed_mps = (LOOP_KMH if junction.is_loop else JUNCTION_KMH) / KMH_PER_MPS
        limits_mps[over_points] = np.minimum(limits_mps[over_points], speed_mps)
    changes = np.append(True, np.diff(limits_mps) != 0)
    return replace(route, limits_mps=Profile(positions_m[changes], limits_mps[changes]))
