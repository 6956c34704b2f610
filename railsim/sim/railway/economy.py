"""The cheapest way along a line when each second has a price, from the train's own forces.

Brakes give nothing back, so the best run brakes only where it must. Everywhere else it pulls while
it is below some speed and coasts above it. Dynamic programming, backwards from the terminus, finds
that speed at each point. Energy is per kilogram, so a speed v is held as the kinetic energy v²/2.
"""

import math
from typing import NamedTuple

from railsim.sim.compiler.kernel import entry_point, kernel
from railsim.sim.compiler.records import Floats
from railsim.sim.railway.motion import drag_mps2, full_traction_mps2
from railsim.sim.scenario import Setup

CRAWL_MPS = 0.02
"""The least speed between stands, which keeps every time finite."""


class Way(NamedTuple):
    """A line cut into short steps, with the speeds that are possible at the points between."""

    step_m: Floats
    gradient: Floats
    fastest_mps: Floats  # 0 at a stand
    slowest_mps: Floats  # any less, and the train would stall on a climb further on


@entry_point
def raise_slowest_speeds(setup: Setup, traction_mps2: Floats, way: Way) -> None:
    """Until each can be reached from the one before."""
    way.slowest_mps[-1] = 0.0
    for index in range(len(way.step_m) - 1, -1, -1):
        next_mps = way.slowest_mps[index + 1]
        pull_mps2 = full_traction_mps2(setup, traction_mps2, next_mps)
        gain_mps2 = pull_mps2 - drag_mps2(setup, next_mps, way.gradient[index])
        needed_mps = _speed_mps(_kinetic_jpkg(next_mps) - gain_mps2 * way.step_m[index])
        needed_mps = max(needed_mps, way.slowest_mps[index], CRAWL_MPS)
        way.slowest_mps[index] = min(needed_mps, way.fastest_mps[index])


@entry_point
def fit_cheapest_speeds(
    setup: Setup,
    traction_mps2: Floats,
    way: Way,
    price_wpkg: float,
    costs_jpkg: Floats,
    speeds_mps: Floats,
) -> None:
    """Fill in the speeds that minimise work plus `price_wpkg` times the running time.

    `costs_jpkg` is working room: two rows, each as long as the number of speeds to try at a point.
    """
    cells = costs_jpkg.shape[1] - 1
    costs_jpkg[:] = 0.0
    for index in range(len(way.step_m) - 1, -1, -1):
        here, ahead = costs_jpkg[index % 2], costs_jpkg[1 - index % 2]
        step_m, low_mps, next_low_mps = (
            way.step_m[index],
            way.slowest_mps[index],
            way.slowest_mps[index + 1],
        )
        cell_mps = (way.fastest_mps[index] - low_mps) / cells
        next_cell_mps = (way.fastest_mps[index + 1] - next_low_mps) / cells
        cells_per_mps = 1.0 / next_cell_mps if next_cell_mps > 0.0 else 0.0
        best_cell = _cell_worth_reaching(ahead, next_low_mps, next_cell_mps, price_wpkg * step_m)
        aim_mps = speeds_mps[index + 1] = next_low_mps + next_cell_mps * best_cell
        for cell in range(cells + 1):
            from_mps = low_mps + cell_mps * cell
            to_mps, work_jpkg = _step(setup, traction_mps2, way, index, from_mps, aim_mps)
            later_jpkg = _interpolated(ahead, (to_mps - next_low_mps) * cells_per_mps)
            here[cell] = work_jpkg + price_wpkg * 2.0 * step_m / (from_mps + to_mps) + later_jpkg
    speeds_mps[0] = 0.0
    follow_aims(setup, traction_mps2, way, speeds_mps)


@entry_point
def follow_aims(setup: Setup, traction_mps2: Floats, way: Way, speeds_mps: Floats) -> None:
    """Turn the speed to aim for at each point into the speed that the train reaches there."""
    for index in range(len(way.step_m)):
        from_mps, aim_mps = speeds_mps[index], speeds_mps[index + 1]
        speeds_mps[index + 1], _ = _step(setup, traction_mps2, way, index, from_mps, aim_mps)


@entry_point
def work_along_jpkg(setup: Setup, way: Way, speeds_mps: Floats) -> float:
    """The work at the wheel that these speeds take."""
    work_jpkg = 0.0
    for index in range(len(way.step_m)):
        coasted_jpkg = _coasted_jpkg(setup, way, index, speeds_mps[index])
        work_jpkg += max(0.0, _kinetic_jpkg(speeds_mps[index + 1]) - coasted_jpkg)
    return work_jpkg


@kernel
def _step(
    setup: Setup, traction_mps2: Floats, way: Way, index: int, from_mps: float, aim_mps: float
) -> tuple[float, float]:
    """The speed at the end of a step, and the work done on the way."""
    coasted_jpkg = _coasted_jpkg(setup, way, index, from_mps)
    to_mps = _speed_mps(coasted_jpkg)
    if to_mps < aim_mps:
        step_m = way.step_m[index]
        early_jpkg = coasted_jpkg + full_traction_mps2(setup, traction_mps2, from_mps) * step_m
        midway_mps = _speed_mps(0.5 * (_kinetic_jpkg(from_mps) + early_jpkg))
        pulled_jpkg = coasted_jpkg + full_traction_mps2(setup, traction_mps2, midway_mps) * step_m
        to_mps = max(min(aim_mps, _speed_mps(pulled_jpkg)), way.slowest_mps[index + 1])
    to_mps = min(to_mps, way.fastest_mps[index + 1])
    return to_mps, max(0.0, _kinetic_jpkg(to_mps) - coasted_jpkg)


@kernel
def _coasted_jpkg(setup: Setup, way: Way, index: int, from_mps: float) -> float:
    lost_jpkg = drag_mps2(setup, from_mps, way.gradient[index]) * way.step_m[index]
    return float(_kinetic_jpkg(from_mps) - lost_jpkg)


@kernel
def _cell_worth_reaching(costs_jpkg: Floats, low_mps: float, cell_mps: float, toll: float) -> float:
    """Where more speed stops saving what it costs. `toll` is the step's price at 1 m/s."""
    if cell_mps <= 0.0:
        return 0.0
    best, least, before, after, previous = 0, math.inf, 0.0, 0.0, 0.0
    for cell in range(len(costs_jpkg)):
        speed_mps = low_mps + cell_mps * cell
        total = costs_jpkg[cell] + _kinetic_jpkg(speed_mps) + 0.5 * toll / speed_mps
        if total < least:
            best, least, before = cell, total, previous
        elif cell == best + 1:
            after = total
        previous = total
    if best == 0 or best == len(costs_jpkg) - 1:
        return float(best)
    return best + 0.5 * (before - after) / (before + after - 2.0 * least)  # a parabola's lowest


@kernel
def _interpolated(costs_jpkg: Floats, place: float) -> float:
    """By a cubic. Straight lines would blur the costs a little more at each of many steps."""
    cell = min(max(int(place), 1), len(costs_jpkg) - 3)
    x = place - cell
    a, b, c, d = costs_jpkg[cell - 1], costs_jpkg[cell], costs_jpkg[cell + 1], costs_jpkg[cell + 2]
    bend = (2.0 - x) * (a - 2.0 * b + c) + (1.0 + x) * (b - 2.0 * c + d)
    return float(b + x * (c - b + (x - 1.0) * bend * (1.0 / 6.0)))


@kernel
def _kinetic_jpkg(speed_mps: float) -> float:
    return 0.5 * speed_mps * speed_mps


@kernel
def _speed_mps(kinetic_jpkg: float) -> float:
    return math.sqrt(2.0 * max(0.0, kinetic_jpkg))
