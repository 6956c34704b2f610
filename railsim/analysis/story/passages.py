"""How a run gets past one spot of its journey, such as a station or a red signal."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from railsim.driving.incidents import first_true, starts_of_speeding, ticks_where_it_rises
from railsim.driving.run import Run
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.sim.railway.stations import EXCELLENT_STOP_M, POOR_STOP_M
from railsim.sim.scenario import MAGNET_DISTANCE_M, Aspect
from railsim.sim.state import Outcome
from railsim.units import KMH_PER_MPS

Test = Literal["start", "horn", "limit", "stop", "gentle", "mark", "time", "coast", "red"]
"""What is being watched for."""
Landmark = Literal["station", "signal", "magnet", "board", "origin"]

PUNCTUAL_S = 60.0
_LONG_COAST_M = 500.0
_ENDINGS = {
    Outcome.STALLED: "stands still",
    Outcome.CRASHED: "crashes",
    Outcome.OUT_OF_TIME: "runs out of time",
}


class Spot(NamedTuple):
    test: Test
    position_m: float
    title: str
    number: int = 0  # of its station or signal

    @property
    def landmark(self) -> Landmark:
        return _TESTS[self.test].landmark

    @property
    def span_m(self) -> tuple[float, float]:
        rule = _TESTS[self.test]
        return max(0.0, self.position_m - rule.before_m), self.position_m + rule.after_m


class Passage(NamedTuple):
    """It runs from where the spot's span begins until there is no more to see."""

    text: str
    is_good: bool | None  # none if the train never got there, or had nothing to do
    times_s: Floats  # empty if it never got there
    positions_m: Floats
    handles: Floats  # -1 in an emergency
    settled_s: float = 0.0  # how long it is until the outcome is plain


def passage_of(run: Run, spot: Spot) -> Passage:
    trace, (from_m, to_m) = run.trace, spot.span_m
    first = bisect_left(trace["position_m"], from_m)
    if first == len(trace):
        text = f"{ending_of(run)} at km {run.state.position_m / 1000:.1f}"
        return Passage(text, None, *np.empty((3, 0)))
    part = trace[first : bisect_right(trace["position_m"], to_m) + 1]
    text, is_good, last = _TESTS[spot.test].judge(part, spot) or _unsettled(run, part, spot)
    part = part[: last + 1 or None]
    handles = np.where(part["emergency_applied"], -1.0, part["throttle"] - part["brake"])
    times_s, positions_m = part["time_s"].copy(), part["position_m"].copy()
    is_beyond = positions_m > spot.position_m + _TESTS[spot.test].too_far_m
    settled_s = times_s[first_true(is_beyond) or -1] - times_s[0]
    return Passage(text, is_good, times_s, positions_m, handles, float(settled_s))


def spots_for(test: Test, run: Run) -> list[Spot]:
    """Every spot at which a run was put to a test, in their order along the line."""
    journey, trace = run.journey, run.trace
    if test == "start":
        spots = [Spot(test, 0.0, f"Setting off from {journey.origin_name}")]
    elif test == "horn":
        numbers = trace["magnet_index"][ticks_where_it_rises(trace["horns"])] - 1
        places_m = journey.signals["position_m"][numbers] - MAGNET_DISTANCE_M
        spots = [Spot(test, place_m, "The horn sounds") for place_m in places_m.tolist()]
    elif test == "limit":
        ticks = ticks_where_it_rises(-trace["limit_mps"]) + starts_of_speeding(trace)[:3]
        spots = [
            Spot(test, state.position_m, f"A limit of {state.limit_mps * KMH_PER_MPS:.0f} km/h")
            for state in trace[sorted(ticks)]
        ]
    elif test == "red":
        passed = trace["signal_index"][ticks_where_it_rises(trace["signals_passed_at_danger"])] - 1
        spots = [
            Spot(test, journey.signals[number].position_m, "A red signal", number)
            for number in np.union1d(passed, np.flatnonzero(journey.signals["hold_s"])).tolist()
        ]
    else:
        stops = zip(journey.stations["stop_m"].tolist(), journey.station_names, strict=True)
        spots = [
            Spot(test, stop_m, f"The stop at {name}", number)
            for number, (stop_m, name) in enumerate(stops)
        ]
    return [spot for spot in spots if spot.span_m[0] <= run.state.position_m]


def highlights_of(run: Run) -> list[Spot]:
    """Where something happens: each stop and red, and the first fault of each other kind."""
    spots = spots_for("stop", run) + spots_for("red", run)
    for test in ("start", "horn", "limit"):
        faults = (s for s in spots_for(test, run) if passage_of(run, s).is_good is False)
        spots += filter(None, [next(faults, None)])
    return sorted(spots, key=lambda spot: spot.position_m) or spots_for("start", run)


def ending_of(run: Run) -> str:
    return _ENDINGS.get(Outcome(run.state.outcome), "fails")


def coasted_m(trace: Table) -> float:
    is_idle = np.abs(trace["throttle"] - trace["brake"]) < HANDLE_NOTICED
    return float(np.diff(trace["position_m"])[(is_idle & ~trace["emergency_applied"])[1:]].sum())


_Judgement = tuple[str, bool | None, int]
"""What happened, whether that was good, and the index of the state at which to stop showing it."""


def _unsettled(run: Run, part: Table, spot: Spot) -> _Judgement:
    short_m = spot.position_m - part[-1].position_m
    where = f" {short_m:,.0f} m short" if short_m >= 1 else ""
    return ending_of(run) + where, False, _came_to_rest(part)


def _came_to_rest(part: Table) -> int:
    """A little after the train last moved."""
    return min(len(part) - 1, bisect_left(part["position_m"], part[-1].position_m) + 16)


def _kmh(speed_mps: float) -> str:
    return f"{speed_mps * KMH_PER_MPS:.0f} km/h"


def _judge_start(part: Table, spot: Spot) -> _Judgement:
    if (reached_m := part[-1].position_m) >= spot.span_m[1]:
        return f"sets off, to {_kmh(part['speed_mps'].max())}", True, -1
    text = "never moves" if reached_m < 1 else f"gets only {reached_m:.0f} m"
    return text, False, _came_to_rest(part)


def _judge_horn(part: Table, spot: Spot) -> _Judgement | None:
    if (magnet := first_true(part["position_m"] >= spot.position_m)) is None:
        return None
    if not part[magnet].horn:
        return "gets no horn", None, -1
    if (waited := first_true(~part["horn"][magnet:])) is None:
        return None
    ended = magnet + waited
    if part[ended].aws_missed > part[magnet].aws_missed:
        stands = first_true(part["speed_mps"][ended:] == 0)
        return "ignores it, and is braked", False, -1 if stands is None else ended + stands
    if part[ended].false_presses > part[0].false_presses + 1:
        return "jabs the button blindly", False, -1
    return f"answers in {part[ended].time_s - part[magnet].time_s:.1f} s", True, -1


def _judge_limit(part: Table, spot: Spot) -> _Judgement | None:
    if part[-1].overspeed_s > part[0].overspeed_s:
        return f"{_kmh((part['speed_mps'] - part['limit_mps']).max())} too fast", False, -1
    return ("keeps to it", True, -1) if part[-1].position_m >= spot.position_m else None


def _judge_red(part: Table, spot: Spot) -> _Judgement | None:
    is_next = part["signal_index"] == spot.number
    if (passed := first_true(part["signal_index"] > spot.number)) and (
        part[passed].signals_passed_at_danger > part[passed - 1].signals_passed_at_danger
    ):
        return f"passes it at {_kmh(part[passed].speed_mps)}", False, _came_to_rest(part)
    waits = np.flatnonzero(is_next & (part["aspect"] == Aspect.RED) & (part["speed_mps"] == 0))
    if len(waits) and passed:
        stand_m = part[waits[-1]].position_m
        text = f"stops {spot.position_m - stand_m:.0f} m before it"
        return text, True, bisect_left(part["position_m"], stand_m)
    return ("finds it clear", None, -1) if passed else None


def _judge_stop(part: Table, spot: Spot) -> _Judgement | None:
    if not (tick := first_true(part["station_index"] > spot.number)):
        return None
    state = part[tick]
    error_m = abs(state.last_stop_error_m)
    if state.stops_made == part[tick - 1].stops_made:
        if state.outcome == Outcome.CRASHED:
            return "hits the buffers", False, tick
        if state.speed_mps == 0:
            return f"overshoots by {error_m:.0f} m", False, tick
        return f"runs past at {_kmh(state.speed_mps)}", False, -1
    if spot.test == "time":
        minutes, seconds = divmod(round(state.lateness_s), 60)
        is_punctual = bool(state.lateness_s <= PUNCTUAL_S)
        return "is on time" if is_punctual else f"is {minutes}:{seconds:02} late", is_punctual, tick
    if spot.test == "coast":
        rolled_m = coasted_m(part[: tick + 1])
        text = f"coasts for {round(rolled_m, -1):,.0f} m" if rolled_m >= 10 else "never coasts"
        return text, rolled_m >= _LONG_COAST_M, tick
    if spot.test == "gentle" and state.emergency_brakes > part[0].emergency_brakes:
        return "uses the emergency brake", False, tick
    is_good = spot.test != "mark" or bool(error_m <= EXCELLENT_STOP_M)
    return f"stops {error_m:.1f} m off the mark", is_good, tick


class _Rule(NamedTuple):
    landmark: Landmark
    before_m: float
    after_m: float
    judge: Callable[[Table, Spot], _Judgement | None]  # none if the run ended first
    too_far_m: float = math.inf  # past the spot; a train that gets there has failed


_AT_STATION = _Rule("station", 400, 70, _judge_stop, POOR_STOP_M)
_TESTS: dict[Test, _Rule] = {
    "start": _Rule("origin", 0, 250, _judge_start),
    "horn": _Rule("magnet", 150, 170, _judge_horn),
    "limit": _Rule("board", 300, 350, _judge_limit),
    "stop": _AT_STATION,
    "gentle": _AT_STATION,
    "time": _AT_STATION,
    "mark": _AT_STATION._replace(before_m=120, after_m=25),
    "coast": _AT_STATION._replace(before_m=2500, after_m=150),
    "red": _Rule("signal", 400, 120, _judge_red, 0.0),
}
