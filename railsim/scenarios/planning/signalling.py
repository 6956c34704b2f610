"""Places signals, and chooses which are held at red or out of order."""

from bisect import bisect_left
from random import Random

import numpy as np

from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.planning.gradients import MIN_SPARE_MPS2, can_restart
from railsim.scenarios.planning.physics import LOW_ADHESION_MPS2, WET_ADHESION_MPS2
from railsim.scenarios.planning.sections import work_at_jpkg
from railsim.sim.compiler.records import Floats, Table, new_table
from railsim.sim.railway.motion import OVERSPEED_TOLERANCE_MPS
from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.sim.scenario import FAR_M, RED_STANDOFF_M, SIGNAL_END_MARKERS, Aspect, Setup, Signal

GRID_M = 25.0
FIRST_SIGNAL_M = 250.0
REACTION_S = 4.0
PLANNED_BRAKING = 0.75
"""Spacing lets this share of service braking, on the worst rail, stop a train from a yellow."""
SPACING_SPREAD = 0.35
PLATFORM_APPROACH_M = 150.0
PLATFORM_EXIT_M = 75.0
HELD_CLEARANCE_M = 300.0
DARK_SIGNAL_HOLD_S = 25.0
TPWS_DISTANCE_M = 200.0
CAUTION_CHANCE = 0.5


def place_signals(
    experiment: Experiment,
    setup: Setup,
    traction_mps2: Floats,
    sections: Table,
    stops_m: Floats,
    random: Random,
) -> Floats:
    """Positions far enough apart in any weather, and clear of platforms and of hard starts."""
    grid_m = np.arange(0.0, stops_m[-1] - PLATFORM_APPROACH_M, GRID_M)
    index = sections["start_m"].searchsorted(grid_m, "right") - 1
    worst_mps2 = LOW_ADHESION_MPS2 if experiment.faults.low_adhesion_chance else WET_ADHESION_MPS2
    braking_mps2 = min(experiment.train.service_brake_mps2, worst_mps2)
    net_mps2 = braking_mps2 + setup.gravity_mps2 * sections["gradient"][index]
    work_jpkg = np.cumsum(np.maximum(net_mps2, MIN_SPARE_MPS2)) * GRID_M
    speeds_mps = sections["limit_mps"][index] + OVERSPEED_TOLERANCE_MPS
    braked_from_jpkg = np.interp(grid_m + REACTION_S * speeds_mps, grid_m, work_jpkg)
    stopped = work_jpkg.searchsorted(braked_from_jpkg + speeds_mps**2 / (2 * PLANNED_BRAKING))
    needed_m = (stopped + 1) * GRID_M + RED_STANDOFF_M - grid_m

    stop = stops_m.searchsorted(grid_m - PLATFORM_EXIT_M)
    is_startable = can_restart(setup, traction_mps2, sections, grid_m - HOLD_ZONE_M, grid_m)
    allowed = np.flatnonzero(is_startable & (grid_m < stops_m[stop] - PLATFORM_APPROACH_M)).tolist()
    min_spacing_m = experiment.signalling.min_spacing_m
    chosen, earliest_m = [], FIRST_SIGNAL_M
    while (place := bisect_left(allowed, earliest_m / GRID_M)) < len(allowed):
        cell = allowed[place]
        chosen.append(cell)
        spacing_m = max(needed_m.item(cell), min_spacing_m) * (1 + SPACING_SPREAD * random.random())
        earliest_m = cell * GRID_M + spacing_m
    return grid_m[chosen]


def build_signals(
    experiment: Experiment, sections: Table, positions_m: Floats, stops_m: Floats, random: Random
) -> Table:
    count = len(positions_m)
    signals = new_table(
        Signal,
        count + SIGNAL_END_MARKERS,
        position_m=FAR_M,
        stop_work_jpkg=FAR_M,
        tpws_m=FAR_M,
        best_aspect=Aspect.GREEN,
    )
    real = signals[:count]
    real["position_m"] = positions_m
    real["stop_work_jpkg"] = work_at_jpkg(sections, positions_m - RED_STANDOFF_M)
    real["tpws_m"] = positions_m - TPWS_DISTANCE_M
    room_jpkg = work_at_jpkg(sections, positions_m) - work_at_jpkg(sections, real["tpws_m"])
    real["tpws_mps"] = np.sqrt(2 * room_jpkg)  # any faster, and service braking is not enough
    if experiment.world.rules == "rail-002":
        real["best_aspect"][_chances(count, CAUTION_CHANCE, random)] = Aspect.YELLOW
    real["hold_s"][_held(experiment, positions_m, stops_m, random)] = experiment.signalling.hold_s

    faults = experiment.faults
    dark = _chances(count, faults.dark_signal_chance, random) & (real["hold_s"] == 0)
    real["is_dark"] = dark
    real["hold_s"][dark] = DARK_SIGNAL_HOLD_S
    real["best_aspect"][dark] = Aspect.YELLOW  # it is passed on the signaller's word, at caution
    real["magnet_failed"] = _chances(count, faults.failed_magnet_chance, random)
    return signals


def _chances(count: int, chance: float, random: Random) -> Table:
    if not chance:
        return np.zeros(count, bool)
    return np.array([random.random() < chance for _ in range(count)], bool)


def _held(
    experiment: Experiment, positions_m: Floats, stops_m: Floats, random: Random
) -> list[int]:
    per_50_km = experiment.signalling.held_reds_per_50_km
    wanted = max(1, round(per_50_km * stops_m[-1] / 50_000)) if per_50_km else 0
    after = stops_m.searchsorted(positions_m)
    behind_m = np.append(0.0, stops_m)[after]
    clearances_m = np.minimum(stops_m[after] - positions_m, positions_m - behind_m).tolist()
    # Any signal well away from platforms will do; the rest are a last resort, clearest first.
    ranks = [min(gap_m, HELD_CLEARANCE_M) + random.random() for gap_m in clearances_m]
    return sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)[:wanted]
