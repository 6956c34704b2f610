"""The physical minimum running time, and the timetable made from it."""

from typing import Any, NamedTuple

import numpy as np

from railsim.sim.compiler.kernel import uncompiled
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway.envelope import fit_fastest_speeds
from railsim.sim.railway.motion import drag_mps2
from railsim.sim.scenario import Setup

TIMETABLE_MARGIN = 0.07
PLANNING_STEP_M = 50.0
_drag_mps2: Any = uncompiled(drag_mps2)


class FastestRun(NamedTuple):
    positions_m: Floats
    speeds_mps: Floats
    times_s: Floats  # moving only

    def time_at_s(self, positions_m: Floats) -> Floats:
        times_s: Floats = np.interp(positions_m, self.positions_m, self.times_s)
        return times_s


def fastest_run(
    setup: Setup,
    traction_mps2: Floats,
    sections: Table,
    stands_m: Floats,
    *,
    step_m: float = PLANNING_STEP_M,
    constant_braking: bool = False,
) -> FastestRun:
    """Flat out from the origin, with a stand at each of `stands_m`.

    With `constant_braking`, the total deceleration is the service brake's on any gradient.
    """
    starts_m = sections["start_m"]
    positions_m = np.unique(
        np.concatenate([starts_m, stands_m, np.arange(0, starts_m[-1], step_m)])
    )
    is_stand = np.zeros(len(positions_m), bool)
    is_stand[0] = is_stand[positions_m.searchsorted(stands_m)] = True
    if (pairs := np.flatnonzero(is_stand[:-1] & is_stand[1:])).size:  # it must move between them
        positions_m = np.union1d(positions_m, (positions_m[pairs] + positions_m[pairs + 1]) / 2)
    index = starts_m.searchsorted(positions_m, "right") - 1
    limits_mps = sections["limit_mps"][index]
    speeds_mps = np.minimum(limits_mps, np.concatenate(([0.0], limits_mps[:-1])))
    speeds_mps[positions_m.searchsorted(stands_m)] = 0.0
    steps_m = np.diff(positions_m)
    braking_mps2 = sections["braking_mps2"][index]
    if constant_braking:
        braking_mps2.fill(setup.service_brake_mps2)
    gradients = sections["gradient"][index]
    fit_fastest_speeds(setup, traction_mps2, steps_m, gradients, braking_mps2, speeds_mps)
    # Two stands may be only a rounding error apart.
    step_times_s = 2 * steps_m / np.maximum(speeds_mps[:-1] + speeds_mps[1:], 1e-9)
    return FastestRun(positions_m, speeds_mps, np.concatenate(([0.0], np.cumsum(step_times_s))))


def traction_work_jpkg(setup: Setup, sections: Table, run: FastestRun) -> float:
    speeds_mps, steps_m = run.speeds_mps, np.diff(run.positions_m)
    rises_m = np.diff(np.interp(run.positions_m, sections["start_m"], sections["height_m"]))
    against_mps2 = _drag_mps2(setup, (speeds_mps[:-1] + speeds_mps[1:]) / 2, rises_m / steps_m)
    return float(np.maximum(np.diff(speeds_mps**2) / 2 + against_mps2 * steps_m, 0.0).sum())


def with_waits_s(run: FastestRun, stands_m: Floats, waits_s: Floats) -> Floats:
    """The time on arrival at each of the run's points, after the waits at earlier stands."""
    added_s = np.zeros(len(run.positions_m) + 1)
    np.add.at(added_s, run.positions_m.searchsorted(stands_m) + 1, waits_s)
    times_s: Floats = run.times_s + np.cumsum(added_s)[:-1]
    return times_s


def write_timetable(sections: Table, stops_m: Floats, unheld: FastestRun, due_s: Floats) -> None:
    """Spread each leg's time over its sections, given when each stop is due, less dwells.

    The shape comes from a run that meets no red, so lateness gives no hint of where one is.
    """
    leg_ends_s = unheld.time_at_s(np.append(0.0, stops_m))
    shape_s = unheld.time_at_s(sections["start_m"])
    sections["due_s"] = np.interp(shape_s, leg_ends_s, np.append(0.0, due_s))
    sections["pace_s_per_m"][:-1] = np.diff(sections["due_s"]) / np.diff(sections["start_m"])
