"""Where a driver gets into trouble on many routes, and what those places have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from railsim.driving.drivers import Driver
from railsim.driving.incidents import incidents_of, ticks_where_it_rises
from railsim.driving.score import CLEAN_OVERSPEED_MPS
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.sim.scenario import Aspect
from railsim.units import KMH_PER_MPS

KINDS = {
    "crash": "Crashed",
    "red_passed": "Passed a red",
    "tpws": "Tripped the TPWS",
    "aws_missed": "Missed the AWS horn",
    "vigilance": "Missed the vigilance alarm",
    "missed_stop": "Missed a stop",
    "speeding": f"Ran {CLEAN_OVERSPEED_MPS * KMH_PER_MPS:.0f} km/h over a limit",
    "stalled": "Stood still for too long",
    "out_of_time": "Ran out of time",
    "service_failure": "Service failure",
}
"""The worst first."""
LOOK_BACK_S = 20.0
DESCENT, SLEEPY_KSS = -0.007, 7.0
TELLING_SHARE, TELLING_RATIO = 0.3, 1.5
"""A circumstance is named if this share of mishaps have it, and that is this many times its
share of all the driving."""
LEAST_TO_TELL = 5
"""Fewer mishaps than this too often share a circumstance by chance."""


class Mishap(NamedTuple):
    kind: str
    seed: int
    time_s: float
    position_m: float
    speed_kmh: float
    circumstances: tuple[str, ...]


class Trouble(NamedTuple):
    kind: str
    label: str
    runs: int
    mishaps: list[Mishap]  # the fastest first
    often: dict[str, float]  # telling circumstances, with the share of the mishaps that had each

    @property
    def where(self) -> str:
        return ", ".join(f"{share:.0%} {name}" for name, share in self.often.items())


class Survey:
    def __init__(self, driver: Driver) -> None:
        self.cards: list[Scorecard] = []
        self._driver = driver
        self._mishaps: dict[str, list[Mishap]] = defaultdict(list)
        self._ticks_with: Counter[str] = Counter()
        self._ticks = 0

    def drive(self, journey: Journey) -> None:
        trace = self._driver.drive(journey).trace
        self.cards.append(scorecard_of(journey, trace))
        circumstances = _circumstances(journey, trace)
        self._ticks += len(trace)
        self._ticks_with.update({name: int(holds.sum()) for name, holds in circumstances.items()})
        for kind, tick in _mishaps_in(journey, trace):
            state = trace[tick]
            place = (
                float(state.time_s),
                float(state.position_m),
                KMH_PER_MPS * float(state.speed_mps),
            )
            present = tuple(name for name, holds in circumstances.items() if holds[tick])
            self._mishaps[kind].append(Mishap(kind, journey.seed, *place, present))

    def troubles(self) -> list[Trouble]:
        return [
            Trouble(
                kind,
                label,
                len({each.seed for each in mishaps}),
                sorted(mishaps, key=lambda each: -each.speed_kmh),
                self._telling(mishaps),
            )
            for kind, label in KINDS.items()
            if (mishaps := self._mishaps.get(kind))
        ]

    def _telling(self, mishaps: list[Mishap]) -> dict[str, float]:
        counts = Counter(name for each in mishaps for name in each.circumstances)
        return {
            name: share
            for name, count in counts.most_common()
            if count >= LEAST_TO_TELL
            and (share := count / len(mishaps)) >= TELLING_SHARE
            and share >= TELLING_RATIO * self._ticks_with[name] / self._ticks
        }


def _mishaps_in(journey: Journey, trace: Table) -> Iterator[tuple[str, int]]:
    yield from (
        (each.kind, each.tick) for each in incidents_of(journey, trace) if each.kind in KINDS
    )
    is_speeding = trace["speed_mps"] - trace["limit_mps"] > CLEAN_OVERSPEED_MPS
    yield from (("speeding", tick) for tick in ticks_where_it_rises(is_speeding))


def _circumstances(journey: Journey, trace: Table) -> dict[str, Table]:
    """Whether each held, at each tick."""
    scenario, ticks = journey.scenario, np.arange(len(trace))
    look_back = LOOK_BACK_S / scenario.setup.tick_s

    def lately(holds: Table) -> Table:
        return np.asarray(
            ticks - np.maximum.accumulate(np.where(holds, ticks, -np.inf)) <= look_back
        )

    misreads = (trace["aspect"] == Aspect.RED.value) & (
        trace["perceived_aspect"] != Aspect.RED.value
    )
    return {
        "in fog": np.full(len(trace), journey.weather == "fog"),
        "in rain": np.full(len(trace), journey.weather == "rain"),
        "on a slippery rail": np.full(len(trace), journey.low_adhesion),
        "downhill": scenario.sections["gradient"][trace["section_index"]] < DESCENT,
        "after the limit fell": lately(np.diff(trace["limit_mps"], prepend=0.0) < 0),
        "after mistaking a red": lately(misreads),
        "at an unlit signal": lately(scenario.signals["is_dark"][trace["signal_index"]]),
        "after a microsleep": lately(trace["time_s"] < trace["asleep_until_s"]),
        "when sleepy": trace["sleepiness_kss"] >= SLEEPY_KSS,
    }
