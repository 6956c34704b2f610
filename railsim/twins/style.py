"""A driving style: how somebody drives, in a few railway terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from railsim.driving.braking_onset import CREEP_M, braking_onset
from railsim.driving.incidents import ticks_where_it_rises
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.sim.scenario import MAGNET_DISTANCE_M, Aspect
from railsim.twins.own_driving import OwnDriving
from railsim.twins.reaction import reaction_of
from railsim.units import KMH_PER_MPS

STEADY_MPS2, STEADY_OVER_S = 0.1, 10.0
FREE_DEMAND = 0.25
LEAST_M = 100.0
UNKNOWN = "–"


class Term(NamedTuple):
    label: str
    unit: str
    decimals: int
    meaning: str

    def text(self, value: float | None) -> str:
        if value is None:
            return UNKNOWN
        number = f"{round(value, self.decimals) + 0.0:,.{self.decimals}f}"
        return f"{number}{' ' * (self.unit != '%')}{self.unit}"


TERMS = {
    "margin_kmh": Term(
        "Under the limit",
        "km/h",
        0,
        "The usual gap to the limit at a steady speed with nothing to brake for or, if the drive "
        "had no such stretch, the gap at its top speed",
    ),
    "braking_point_m": Term(
        "Braking point", "m", 0, "How far before a stop board or a red the braking for it begins"
    ),
    "braking_mps2": Term(
        "Braking strength", "m/s²", 2, "The mean deceleration from there on, while the brake is on"
    ),
    "red_magnet_kmh": Term(
        "At a red's magnet",
        "km/h",
        0,
        f"The speed over the AWS magnet, {MAGNET_DISTANCE_M:.0f} m before a signal at red",
    ),
    "coasting_percent": Term(
        "Coasting", "%", 0, "The share of the way covered with neither throttle nor brake"
    ),
    "handle_moves_per_min": Term(
        "Handle moves",
        "a min",
        1,
        "How often the handle is moved while the train is moving. One sweep counts once",
    ),
    "reaction_s": Term(
        "Reaction time",
        "s",
        1,
        "The time taken to answer the AWS horn or, if none sounded, to set off when free to",
    ),
}

Style = dict[str, float | None]
"""A value for each of `TERMS`, or None where the drives never showed it."""


def style_of(drives: Sequence[OwnDriving]) -> Style:
    if sum(drive.distance_m for drive in drives) < LEAST_M:
        return dict.fromkeys(TERMS)
    brakings = [braking for drive in drives for braking in _brakings(drive)]
    points_m, strengths_mps2, weights = np.reshape(brakings, (-1, 3)).T
    moves, minutes = np.sum([_handle_moves(drive) for drive in drives], axis=0)
    coasted_m = sum(drive.runs_m @ _is_coasting(drive.trace) for drive in drives)
    reaction = reaction_of(drives)
    return {
        "margin_kmh": _margin_kmh(drives),
        "braking_point_m": _median(points_m, weights),
        "braking_mps2": _median(strengths_mps2, weights),
        "red_magnet_kmh": _median([kmh for drive in drives for kmh in _at_red_magnets_kmh(drive)]),
        "coasting_percent": float(100 * coasted_m / sum(drive.distance_m for drive in drives)),
        "handle_moves_per_min": float(moves / minutes),
        "reaction_s": reaction.mean_s if reaction else None,
    }


def _median(values: Floats | list[float], weights: Floats | None = None) -> float | None:
    if not len(values):
        return None
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))


def _is_coasting(trace: Table) -> Table:
    is_idle: Table = np.abs(trace["throttle"] - trace["brake"]) < HANDLE_NOTICED
    return np.asarray(is_idle & ~trace["emergency_applied"])


def _margin_kmh(drives: Sequence[OwnDriving]) -> float | None:
    """The median, by distance."""
    weights_m = np.concatenate([_free_runs_m(drive) for drive in drives])
    if weights_m.sum() < LEAST_M:
        return _median([kmh for drive in drives for kmh in _gap_at_top_speed_kmh(drive)])
    gaps_mps = np.concatenate([d.trace["limit_mps"] - d.trace["speed_mps"] for d in drives])
    return _median(KMH_PER_MPS * gaps_mps, weights_m)


def _gap_at_top_speed_kmh(drive: OwnDriving) -> Iterator[float]:
    """Nothing if the driver came in at that speed, or was still gaining at the end."""
    own = drive.trace[drive.is_own]
    if len(own) and 0 < (top := own["speed_mps"].argmax()) < len(own) - 1:
        yield KMH_PER_MPS * (own[top].limit_mps - own[top].speed_mps)


def _free_runs_m(drive: OwnDriving) -> Floats:
    trace = drive.trace
    times_s, speeds_mps = trace["time_s"], trace["speed_mps"]
    before, after = (
        np.interp(times_s + s * STEADY_OVER_S, times_s, speeds_mps) for s in (-0.5, 0.5)
    )
    is_steady = np.abs(after - before) < STEADY_MPS2 * STEADY_OVER_S
    is_free = (trace["braking_demand"] < FREE_DEMAND) & (trace["aspect"] != Aspect.RED.value)
    runs_m: Floats = drive.runs_m * (is_steady & is_free)
    return runs_m


def _brakings(drive: OwnDriving) -> Iterator[tuple[float, float, float]]:
    """Each stop's braking point and strength, and a weight that favours a stop from speed."""
    trace, scenario = drive.trace, drive.journey.scenario
    targets = {}
    for tick in reversed(ticks_where_it_rises(trace["speed_mps"] == 0)):
        state = trace[tick]
        signal_m = scenario.signals[state.signal_index].position_m
        if state.stops_made > trace[tick - 1].stops_made:
            targets[scenario.stations[state.station_index - 1].stop_m] = tick
        elif state.aspect == Aspect.RED and signal_m - state.position_m < CREEP_M:
            targets[signal_m] = tick
    began = 0
    for target_m, tick in sorted(targets.items()):
        if tick > began and (
            onset := braking_onset(drive.journey, trace[began : tick + 1], target_m)
        ):
            first = round(onset["braking_onset_s"] / scenario.setup.tick_s)
            approach, runs_m = trace[first + 1 : tick + 1], drive.runs_m[first + 1 : tick + 1]
            braked_m = runs_m * (approach["brake_level"] > 0)
            if braked_m.any() and drive.is_own[first + 1 : tick + 1].all():
                slowing_mps2 = -np.average(approach["acceleration_mps2"], weights=braked_m)
                yield onset["braking_onset_m"], slowing_mps2, trace[first].speed_mps ** 2
        began = tick


def _at_red_magnets_kmh(drive: OwnDriving) -> Iterator[float]:
    for tick in ticks_where_it_rises(drive.trace["magnet_index"]):
        state = drive.trace[tick]
        if drive.is_own[tick] and state.aspect == Aspect.RED:
            yield KMH_PER_MPS * state.speed_mps


def _handle_moves(drive: OwnDriving) -> tuple[int, float]:
    """How many, and in how many minutes on the move."""
    trace = drive.trace
    noticed = np.round((trace["throttle"] - trace["brake"]) / (2 * HANDLE_NOTICED))
    ways = np.sign(np.diff(noticed, prepend=0.0))
    begins = (ways != 0) & (np.diff(ways, prepend=0.0) != 0)
    is_moving = drive.runs_m > 0
    minutes = is_moving.sum() * drive.journey.scenario.setup.tick_s / 60
    return int((begins & is_moving).sum()), float(minutes)
