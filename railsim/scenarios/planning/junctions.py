"""Junctions and passing loops: points just beyond a signal, and a lower speed when diverging."""

from random import Random

from railsim.scenarios.journey import Junction
from railsim.scenarios.routes.route import Restriction, Route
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


def diverging_limits(junctions: tuple[Junction, ...]) -> list[Restriction]:
    return [
        Restriction(
            each.start_m, each.end_m, (LOOP_KMH if each.is_loop else JUNCTION_KMH) / KMH_PER_MPS
        )
        for each in junctions
        if each.diverges
    ]
