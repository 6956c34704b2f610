"""What a twin's evolution minimises: how unlike some drives its own runs of their journeys are."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from railsim.driving.incidents import ticks_where_it_rises
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.marks import MARK_EVERY_M
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.sim.scenario import Scenario
from railsim.sim.state import Outcome
from railsim.twins.own_driving import OwnDriving
from railsim.units import KMH_PER_MPS

OUTLIER_KMH = 8.0
"""Beyond this a difference counts by its size and not its square, so one mishap cannot rule."""
RECOVERY_M = 400.0
SPEEDING_ALLOWANCE_MPS = 1.0
# Beside the logarithm of the speed difference, where 0.1 is worth a tenth of it.
COASTING_WEIGHT, HANDLE_WEIGHT, TIME_WEIGHT, FAULT_WEIGHT = 0.6, 0.06, 1.0, 0.6


class Target:
    """One drive, as the marks that a twin's runs are compared at."""

    def __init__(self, drive: OwnDriving) -> None:
        trace, marks = drive.trace, drive.own_marks
        is_chosen = np.ones(len(marks), np.bool_)
        for tick in ticks_where_it_rises(trace["emergency_brakes"]):
            if not trace["emergency_pressed"][tick]:  # a safety system stopped the train
                from_m, marks_m = trace["position_m"][tick], (marks + 1) * MARK_EVERY_M
                to_m = trace["position_m"][tick + np.argmin(trace["speed_mps"][tick:])]
                is_chosen &= (marks_m < from_m) | (marks_m > to_m + RECOVERY_M)
        is_chosen |= not is_chosen.any()
        self.marks, ticks = marks[is_chosen], drive.mark_ticks[marks[is_chosen]]
        self.speeds_kmh = drive.speeds_kmh(trace)[is_chosen]
        self._follows = np.diff(self.marks) == 1
        handles = trace["throttle"] - trace["brake"]
        self.totals = self.totals_of(
            handles[ticks], trace["handle_travel"][ticks], trace["time_s"][ticks]
        )
        setup: Any = np.array([drive.journey.scenario.setup])[0]
        setup.max_ticks = min(setup.max_ticks, 1.25 * ticks[-1] + 90 / setup.tick_s)
        self.scenario: Scenario = drive.journey.scenario._replace(setup=setup)

    def totals_of(self, handles: Floats, travels: Floats, times_s: Floats) -> Floats:
        """Marks passed coasting, handle travel and time, from the values at each mark."""
        coasting = (np.abs(handles) < HANDLE_NOTICED).sum(-1)
        gains = (np.maximum(np.diff(each), 0.0) @ self._follows for each in (travels, times_s))
        return np.array([coasting, *gains])

    def passed(self, passings: Table) -> Table:
        """Of runs' passings, those at this target's marks."""
        return passings.take(self.marks, -1)


def speeds_kmh(passings: Table) -> Floats:
    speeds: Floats = KMH_PER_MPS * np.sqrt(passings["speed_m2ps2"])
    return speeds


def unlikeness(targets: Sequence[Target], passings: Table) -> Floats:
    """For each network, from its passings on each target's journey."""
    squares, totals = np.zeros(len(passings)), np.zeros((3, len(passings)))
    for index, target in enumerate(targets):
        own = target.passed(passings[:, index])
        gaps = (speeds_kmh(own) - target.speeds_kmh) / OUTLIER_KMH
        squares += 2 * OUTLIER_KMH**2 * (np.sqrt(1 + gaps * gaps) - 1).sum(-1)
        totals += target.totals_of(own["handle"], own["handle_travel"], own["time_s"])
    marks = sum(len(target.marks) for target in targets)
    wanted = np.sum([target.totals for target in targets], axis=0)[:, None]
    handle_ratio, time_ratio = np.abs(np.log((totals[1:] + 1) / (wanted[1:] + 1)))
    costs: Floats = (
        0.5 * np.log(1 + squares / marks)
        + COASTING_WEIGHT * np.abs(totals[0] - wanted[0]) / marks
        + HANDLE_WEIGHT * handle_ratio
        + TIME_WEIGHT * time_ratio
    )
    return costs


class Conduct:
    """How safely the drives were driven. On other routes a twin should be no worse than that."""

    def __init__(self, drives: Sequence[OwnDriving]) -> None:
        def own(column: str) -> float:
            return sum(float(np.diff(drive.trace[column]) @ drive.is_own[1:]) for drive in drives)

        reds_passed, stations = own("signals_passed_at_danger"), own("station_index")
        self._red_share = reds_passed / max(1, reds_passed, own("reds_approached"))
        self._miss_share = 1 - own("stops_made") / stations if stations else 0.0
        self._speeding_mps = SPEEDING_ALLOWANCE_MPS + max(
            (drive.trace["speed_mps"] - drive.trace["limit_mps"])[drive.is_own].max(initial=0)
            for drive in drives
        )

    def shortfall(self, finals: Table, setups: Table) -> Floats:
        """For each network, from how its runs of some other routes ended."""
        is_slow = finals["outcome"] == Outcome.OUT_OF_TIME.value
        stations = np.where(is_slow, finals["station_index"], setups["station_count"])
        misses = (stations - finals["stops_made"]).mean(1) - self._miss_share * stations.mean(1)
        reds = finals["signals_passed_at_danger"] - self._red_share * finals["reds_approached"]
        speeding = np.maximum(finals["worst_overspeed_mps"] - self._speeding_mps, 0.0)
        faults = np.maximum(misses, 0) + np.maximum(reds.mean(1), 0) + 0.2 * speeding.mean(1)
        costs: Floats = FAULT_WEIGHT * faults
        return costs
