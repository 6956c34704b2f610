"""The most economical run in a given time: on a bare line, or on a journey."""

import math
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from railsim.files.errors import UserError
from railsim.scenarios.journey import Journey
from railsim.scenarios.planning import timing
from railsim.scenarios.routes.route import Route
from railsim.scenarios.running_time import STEP_M, flat_out
from railsim.scenarios.train import Train
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway import economy
from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.sim.railway.stations import POOR_STOP_M
from railsim.sim.scenario import Setup
from railsim.units import JOULES_PER_KWH

LONGEST_STEP_M = 40.0
LEAST_STEPS_IN_A_LEG = 120
NEAR_STAND_M = np.array([0.5, 1.5, 3.0, 6.0, 10.0, 16.0])
"""Extra points on each side of a stand, where the speed changes fastest."""
CORNER_MPS2 = 0.03
"""There is also a point wherever the fastest run changes its acceleration by this much."""
SPEEDS_TRIED = 32
PRICES_WPKG = (1e-7, 1e4)
"""The price of time lies between these, from a crawl to flat out."""
CORRIDOR_SHARE = 0.06
"""A second search keeps within this share of the top speed of the first one's answer."""
PRICE_RATIO = 1.06
"""A search ends when a price that is too low and one that is too high are this close."""
BLEND_HALVINGS = 20


class LeastEnergyRun(NamedTuple):
    energy_kwh: float  # at the wheel, with none recovered
    running_time_s: float  # moving only; under the time allowed where the rest would save nothing
    shortest_time_s: float
    flat_out_energy_kwh: float  # in that shortest time
    positions_m: Floats
    speeds_mps: Floats


def least_energy_run(route: Route, train: Train, time_s: float) -> LeastEnergyRun:
    """Under the assumptions of `shortest_running_time`. `time_s` does not include dwells."""
    setup, traction_mps2, sections, fastest = flat_out(route, train)
    if time_s < (shortest_s := float(fastest.times_s[-1])) - 0.05:  # as it is printed
        raise UserError(
            f"a time of {time_s:.10g} s is too short for '{train.name}' on '{route.name}': the "
            f"shortest possible time is {shortest_s:.1f} s"
        )
    return _cheapest(setup, traction_mps2, sections, fastest, time_s)


def least_energy_of(journey: Journey) -> LeastEnergyRun:
    """With a stand at each stop and held red, and the terminus reached when it is due.

    This is a lower bound for any driver. It ignores the train ahead and the times at other
    stations, and stands as far from a held red as counts, so as to be moving when that clears.
    """
    scenario, stops_m = journey.scenario, journey.route.stops_m
    setup, traction_mps2, sections = scenario.setup, scenario.traction_mps2, scenario.sections
    held = journey.signals[journey.signals["hold_s"] > 0]
    stop_before_m = np.append(0.0, stops_m)[stops_m.searchsorted(held["position_m"])]
    holds_m = held["position_m"] - HOLD_ZONE_M
    is_at_platform = holds_m <= stop_before_m + POOR_STOP_M
    holds_m = np.where(is_at_platform, stop_before_m, holds_m)
    stands_m = np.append(stops_m, holds_m)
    fastest = timing.fastest_run(setup, traction_mps2, sections, stands_m, step_m=5 * STEP_M)
    run_up_s = fastest.time_at_s(held["position_m"]) - fastest.time_at_s(holds_m)
    held_s = np.maximum(0, held["hold_s"] - run_up_s - is_at_platform * setup.dwell_s).sum()
    moving_s = setup.timetable_s - setup.dwell_s * (len(stops_m) - 1) - held_s
    return _cheapest(setup, traction_mps2, sections, fastest, moving_s)


def _cheapest(
    setup: Setup, traction_mps2: Floats, sections: Table, fastest: timing.FastestRun, time_s: float
) -> LeastEnergyRun:
    positions_m, way = _way(sections, fastest)
    economy.raise_slowest_speeds(setup, traction_mps2, way)
    economy.follow_aims(setup, traction_mps2, way, way.fastest_mps)  # as these steps have it

    def energy_of_kwh(speeds_mps: Floats) -> float:
        work_jpkg = economy.work_along_jpkg(setup, way, speeds_mps)
        return float(work_jpkg * setup.inertia_kg / JOULES_PER_KWH)

    # Longer steps cut corners, so slack is counted from their own shortest time.
    shortest_s = float(fastest.times_s[-1])
    step_error_s = _time_s(way, way.fastest_mps) - shortest_s
    search = partial(_search, setup, traction_mps2, max(time_s, shortest_s) + step_error_s)

    rough_mps, price_wpkg = search(way, way.fastest_mps, *PRICES_WPKG)
    margin_mps = CORRIDOR_SHARE * way.fastest_mps.max()
    corridor = way._replace(
        fastest_mps=np.minimum(way.fastest_mps, rough_mps + margin_mps),
        slowest_mps=rough_mps - margin_mps,
    )
    economy.raise_slowest_speeds(setup, traction_mps2, corridor)
    fine_mps, _ = search(corridor, rough_mps, price_wpkg / 1.5, price_wpkg * 1.5)
    best_mps = min(fine_mps, rough_mps, key=energy_of_kwh)
    return LeastEnergyRun(
        energy_kwh=energy_of_kwh(best_mps),
        running_time_s=_time_s(way, best_mps) - step_error_s,
        shortest_time_s=shortest_s,
        flat_out_energy_kwh=energy_of_kwh(way.fastest_mps),
        positions_m=positions_m,
        speeds_mps=best_mps,
    )


def _search(
    setup: Setup,
    traction_mps2: Floats,
    allowed_s: float,
    way: economy.Way,
    early_mps: Floats,
    cheap_wpkg: float,
    dear_wpkg: float,
) -> tuple[Floats, float]:
    """The cheapest run in the time allowed, and its price of time. `early_mps` is any in time."""
    late_mps, costs_jpkg = None, np.empty((2, SPEEDS_TRIED))
    while dear_wpkg > cheap_wpkg * PRICE_RATIO:
        price_wpkg, speeds_mps = math.sqrt(cheap_wpkg * dear_wpkg), np.empty_like(early_mps)
        economy.fit_cheapest_speeds(setup, traction_mps2, way, price_wpkg, costs_jpkg, speeds_mps)
        if _time_s(way, speeds_mps) <= allowed_s:
            early_mps, dear_wpkg = speeds_mps, price_wpkg
        else:
            late_mps, cheap_wpkg = speeds_mps, price_wpkg
    # A run halfway between two others in kinetic energy takes no more than their mean work.
    if late_mps is not None:
        for _ in range(BLEND_HALVINGS):
            speeds_mps = np.sqrt((early_mps**2 + late_mps**2) / 2)
            if _time_s(way, speeds_mps) <= allowed_s:
                early_mps = speeds_mps
            else:
                late_mps = speeds_mps
    return early_mps, dear_wpkg


def _time_s(way: economy.Way, speeds_mps: Floats) -> float:
    return float(np.sum(2 * way.step_m / (speeds_mps[:-1] + speeds_mps[1:])))


def _way(sections: Table, fastest: timing.FastestRun) -> tuple[Floats, economy.Way]:
    stands_m = fastest.positions_m[fastest.speeds_mps == 0]
    legs_m = [
        np.linspace(from_m, to_m, max(LEAST_STEPS_IN_A_LEG, int((to_m - from_m) / LONGEST_STEP_M)))
        for from_m, to_m in pairwise(stands_m)
    ]
    near_stands_m = (stands_m[:, None] + np.append(-NEAR_STAND_M, NEAR_STAND_M)).ravel()
    accelerations_mps2 = np.diff(fastest.speeds_mps**2 / 2) / np.diff(fastest.positions_m)
    corners_m = fastest.positions_m[1:-1][np.abs(np.diff(accelerations_mps2)) > CORNER_MPS2]
    points_m = np.concatenate([*legs_m, near_stands_m, corners_m, sections["start_m"]])
    positions_m = np.unique(points_m.clip(0, stands_m[-1]))
    fastest_mps = np.sqrt(np.interp(positions_m, fastest.positions_m, fastest.speeds_mps**2))
    gradients = sections["gradient"][sections["start_m"].searchsorted(positions_m, "right") - 1]
    way = economy.Way(np.diff(positions_m), gradients, fastest_mps, np.zeros(len(positions_m)))
    return positions_m, way
