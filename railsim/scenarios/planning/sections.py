"""Cuts a route into sections with one limit and one gradient, as a given train meets them."""

import numpy as np
import numpy.typing as npt

from railsim.scenarios.routes.route import Profile, Route
from railsim.sim.compiler.records import Floats, Table, new_table
from railsim.sim.scenario import FAR_M, Section, Setup

MAX_SECTION_M = 400.0
KNOWN_GRADIENT_M = 500.0
TYPICAL_BRAKING = 0.7
"""The share of service braking at which lower limits ahead are ranked by urgency."""
KNOWLEDGE_OF_LIMITS = (
    *("next_limit_mps", "target_m", "target_mps", "target_work_jpkg"),
    *("lower_m", "lower_mps", "lower_still_m", "lower_still_mps"),
)
"""The columns that tell a driver of limits further on."""


def lay_sections(
    route: Route, setup: Setup, top_speed_mps: float, more_cuts_m: npt.ArrayLike = ()
) -> Table:
    """Sections up to the terminus, and one beyond it that never ends. Timings are left at 0."""
    limit_starts_m, length_m = route.limits_mps.positions_m, route.length_m
    cuts_m = [
        limit_starts_m,
        limit_starts_m[1:] + setup.train_length_m,
        route.gradients.positions_m,
    ]
    cuts_m += [route.stops_m, np.arange(0.0, length_m, MAX_SECTION_M), np.asarray(more_cuts_m)]
    starts_m = np.unique(np.concatenate(cuts_m))
    starts_m = starts_m[starts_m <= length_m]
    runs_m = np.diff(starts_m)
    middles_m = np.append(starts_m[:-1] + runs_m / 2, length_m - 0.5)

    limits_mps = _lowest_under_train(route.limits_mps, middles_m, setup.train_length_m)
    limits_mps = np.minimum(limits_mps, top_speed_mps)
    gradients = route.gradients.step_at(middles_m)
    braking_mps2 = setup.service_brake_mps2 + setup.gravity_mps2 * gradients
    work_jpkg = _running_total(braking_mps2[:-1] * runs_m)
    target = _most_pressing_drop(limits_mps, work_jpkg)
    changes = np.append(np.flatnonzero(np.diff(limits_mps)) + 1, len(starts_m) - 1)
    next_change = np.minimum(
        changes.searchsorted(np.arange(len(starts_m)), "right"), len(changes) - 1
    )
    sections = new_table(
        Section,
        len(starts_m),
        start_m=starts_m,
        end_m=np.append(starts_m[1:], FAR_M),
        limit_mps=limits_mps,
        next_limit_mps=limits_mps[changes[next_change]],
        gradient=gradients,
        height_m=_running_total(gradients[:-1] * runs_m),
        braking_work_jpkg=work_jpkg,
        braking_mps2=braking_mps2,
        target_m=np.append(starts_m, FAR_M)[target],
        target_mps=np.append(limits_mps, top_speed_mps)[target],
        target_work_jpkg=np.append(work_jpkg, FAR_M)[target],
    )
    add_route_knowledge(sections)
    return sections


def add_route_knowledge(sections: Table) -> None:
    """Fill in what a driver on equal terms knows of the line ahead, from the other columns."""
    starts_m, limits_mps = sections["start_m"], sections["limit_mps"]
    is_zone_start = np.append(True, limits_mps[1:] != limits_mps[:-1])
    zone_m, zone_mps = (
        np.append(starts_m[is_zone_start], FAR_M),
        np.append(limits_mps[is_zone_start], 0.0),
    )
    next_lower = _next_lower(zone_mps.tolist())
    lower = next_lower[np.cumsum(is_zone_start) - 1]
    zone_mps[-1] = FAR_M  # where none is left, the limit ahead is above any speed
    sections["lower_m"], sections["lower_mps"] = zone_m[lower], zone_mps[lower]
    later = next_lower[lower]
    sections["lower_still_m"], sections["lower_still_mps"] = zone_m[later], zone_mps[later]
    from_m = np.append((starts_m[:-1] + starts_m[1:]) / 2, starts_m[-1] - 1)
    to_m = np.minimum(from_m + KNOWN_GRADIENT_M, starts_m[-1])
    low_m, high_m = np.interp([from_m, to_m], starts_m, sections["height_m"])
    sections["gradient_ahead"] = (high_m - low_m) / np.maximum(to_m - from_m, 1e-3)


def _next_lower(values: list[float]) -> Table:
    """For each value, where the first later one that is lower stands. The last is the lowest."""
    found = [len(values) - 1] * len(values)
    for index in range(len(values) - 2, -1, -1):
        later = index + 1
        while later < len(values) - 1 and values[later] >= values[index]:
            later = found[later]
        found[index] = later
    return np.array(found)


def work_at_jpkg(sections: Table, positions_m: Floats) -> Floats:
    work_jpkg: Floats = np.interp(positions_m, sections["start_m"], sections["braking_work_jpkg"])
    return work_jpkg


def _running_total(steps: Floats) -> Floats:
    return np.concatenate(([0.0], np.cumsum(steps)))


def _lowest_under_train(limits: Profile, fronts_m: Floats, train_length_m: float) -> Floats:
    under_rear = np.maximum(
        limits.positions_m.searchsorted(fronts_m - train_length_m, "right") - 1, 0
    )
    beyond_front = limits.positions_m.searchsorted(fronts_m, "right")
    spans = np.stack([under_rear, beyond_front], axis=1).ravel()
    lowest: Floats = np.minimum.reduceat(np.append(limits.values, np.inf), spans)[::2]
    return lowest


def _most_pressing_drop(limits_mps: Floats, work_jpkg: Floats) -> Table:
    """For each section, the later one whose lower limit needs the earliest braking.

    Braking curves at one rate never cross, so the ranking holds at any speed and position.
    Where no limit drops, the answer is one past the last section.
    """
    count = len(limits_mps)
    is_drop = limits_mps[1:] < limits_mps[:-1]
    urgency = np.where(is_drop, limits_mps[1:] ** 2 / 2 + TYPICAL_BRAKING * work_jpkg[1:], np.inf)
    leads = is_drop & (urgency == np.minimum.accumulate(urgency[::-1])[::-1])
    leaders = np.append(np.flatnonzero(leads) + 1, count)
    return leaders[leaders.searchsorted(np.arange(count), "right")]
