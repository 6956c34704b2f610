"""A driver's habits, found by driving the same journeys again with one thing changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from railsim.analysis.effects import interventions
from railsim.analysis.intervals import Estimate, mean_interval
from railsim.analysis.story.passages import coasted_m
from railsim.driving.convoy import alone
from railsim.driving.drivers import Driver
from railsim.driving.run import Run
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.sim.scenario import MAGNET_DISTANCE_M
from railsim.sim.state import Outcome
from railsim.units import KMH_PER_MPS

NEAR_M = 200.0
HEAVY_BRAKE = 0.9
SPARE_TIME_SHARE = 0.05
# Hours awake, and the time of day. On the Karolinska scale they give about 3, 6 and 8.
RESTED, TIRED, VERY_TIRED = (3.0, 10.0), (16.0, 23.0), (24.0, 6.0)
_ON_REAL_TRAINS = "Dorrian, Hussey and Dawson 2007"


class Habit(NamedTuple):
    title: str
    unit: str
    least: float  # the smallest effect that counts
    method: str
    in_people: str = ""

    def word_for(self, effect: Estimate) -> str:
        """An effect counts when it is large enough, and its interval leaves out zero."""
        if effect.value >= self.least and effect.low > 0:
            return "yes"
        return "reversed" if effect.value <= -self.least and effect.high < 0 else "no"


_CLEARED = "than when that red is cleared"
_FOG = "in fog than in clear weather, with the same grip"
_VERY_TIRED = "after 24 hours awake at 06:00 than after 3 hours at 10:00"
HABITS = {
    "slows_at_yellow": Habit(
        "Slows at the yellow before a red",
        "km/h",
        2,
        f"How much slower it passes the signal before a held red {_CLEARED}",
    ),
    "brake_in_hand": Habit(
        "Keeps brake in hand for a red",
        "%",
        30,
        "The share of the brake that is spare at the tightest moment of an approach (observed)",
    ),
    "slower_in_fog": Habit(
        "Runs slower in fog", "km/h", 1, f"How much lower its mean speed is {_FOG}"
    ),
    "slower_at_reds_in_fog": Habit(
        "Nears a red slower in fog",
        "km/h",
        2,
        f"How much slower it passes the AWS magnet of a held red {_FOG}",
    ),
    "attends_in_fog": Habit(
        "Attends more in fog", "points", 5, f"How much higher its mean attention is {_FOG}"
    ),
    "coasts": Habit(
        "Coasts", "%", 25, "The share of the way covered with neither throttle nor brake (observed)"
    ),
    "coasts_with_time_in_hand": Habit(
        "Coasts more with time in hand",
        "points",
        2,
        f"The rise in that share when the timetable allows {SPARE_TIME_SHARE:.0%} longer",
    ),
    "looks_before_reds": Habit(
        "Looks more often before a red",
        "a minute",
        3,
        f"How many more looks it gives the two signals before a held red {_CLEARED}",
    ),
    "looks_when_near": Habit(
        "Looks more often at a near signal",
        "a minute",
        3,
        f"Looks at a signal within {NEAR_M:.0f} m, less looks at one further off (observed)",
    ),
    "tired_energy": Habit(
        "Uses more energy when tired",
        "%",
        1,
        "How much more it uses after 16 hours awake at 23:00 than after 3 hours at 10:00",
        f"4% more fuel ({_ON_REAL_TRAINS})",
    ),
    "very_tired_energy": Habit(
        "Uses more energy when very tired",
        "%",
        1,
        f"How much more it uses {_VERY_TIRED}",
        f"9% more fuel ({_ON_REAL_TRAINS})",
    ),
    "very_tired_errors": Habit(
        "Makes more errors when very tired",
        "a run",
        0.05,
        f"How many more reds, horns and stops it misses, and emergency brakes, {_VERY_TIRED}",
        "More penalty brakes, in a simulator (Dorrian and others 2007)",
    ),
    "very_tired_speeding": Habit(
        "Speeds more when very tired",
        "s a run",
        1,
        f"How much longer it is over the limit {_VERY_TIRED}",
        f"More speed violations ({_ON_REAL_TRAINS})",
    ),
    "very_tired_braking": Habit(
        "Brakes heavily more when very tired",
        "s a run",
        1,
        f"How much longer it has {HEAVY_BRAKE:.0%} of the brake on while moving {_VERY_TIRED}",
        f"More heavy braking ({_ON_REAL_TRAINS})",
    ),
}

Samples = Iterator[tuple[str, float]]


def measure_habits(driver: Driver, journeys: Sequence[Journey]) -> dict[str, Estimate]:
    """The mean of each effect that these journeys can show, with its interval over them."""
    by_journey: dict[str, list[float]] = defaultdict(list)
    for journey in journeys:
        found: dict[str, list[float]] = defaultdict(list)
        for trial in (_towards_reds, _in_fog, _on_the_open_line, _when_tired):
            for name, effect in trial(driver, journey):
                found[name] += [effect] * bool(np.isfinite(effect))
        for name, effects in found.items():
            by_journey[name] += [float(np.mean(effects))] if effects else []
    return {name: mean_interval(by_journey[name]) for name in HABITS if by_journey[name]}


def _held_reds(journey: Journey) -> list[int]:
    """Those with room for two cautions before them."""
    is_held = (journey.signals["hold_s"] > 0) & ~journey.signals["is_dark"]
    return [red for red in np.flatnonzero(is_held).tolist() if red >= 3]


def _kmh_at(run: Run, position_m: float) -> float:
    speed_mps = np.interp(position_m, run.trace["position_m"], run.trace["speed_mps"], right=np.nan)
    return KMH_PER_MPS * float(speed_mps)


def _looks_a_minute(run: Run, chosen: Table) -> float:
    """While a signal is in sight. Only a driver with a person's limits takes looks."""
    trace = run.trace
    chosen = (chosen & trace["signal_in_sight"] & (trace["speed_mps"] > 0))[1:]
    if not (run.state.looks and chosen.any()):
        return np.nan
    return float(60 * np.diff(trace["looks"])[chosen].mean() / run.journey.scenario.setup.tick_s)


def _to_signal_m(run: Run) -> Table:
    places_m = run.journey.scenario.signals["position_m"][run.trace["signal_index"]]
    return np.asarray(places_m - run.trace["position_m"])


def _towards_reds(driver: Driver, journey: Journey) -> Samples:
    """With no train ahead, so that every caution comes from a held red."""
    run = driver.drive(journey := alone(journey))
    trace, brake_mps2 = run.trace, journey.scenario.setup.service_brake_mps2
    needed = trace["speed_mps"] ** 2 / (2 * brake_mps2 * np.maximum(_to_signal_m(run), 0.01))
    for red in _held_reds(journey):
        if run.state.signal_index < red:
            return
        is_waiting = (trace["signal_index"] == red) & (trace["released_signal"] < red)
        yield "brake_in_hand", 100 * (1 - min(1.0, needed[is_waiting].max(initial=0)))
        unwarned = int(trace["signal_index"].searchsorted(red - 2)) - 1
        cleared = Run(interventions.with_red_cleared(journey, red), trace[: unwarned + 1])
        driver.finish(cleared)
        yellow_m = journey.signals[red - 1].position_m
        yield "slows_at_yellow", _kmh_at(cleared, yellow_m) - _kmh_at(run, yellow_m)
        warned, unwarned_looks = (
            _looks_a_minute(each, np.isin(each.trace["signal_index"], (red - 2, red - 1)))
            for each in (run, cleared)
        )
        yield "looks_before_reds", warned - unwarned_looks


def _in_fog(driver: Driver, journey: Journey) -> Samples:
    clear, fog = (
        driver.drive(interventions.seeing_as_in(alone(journey), sky)) for sky in ("clear", "fog")
    )
    for red in _held_reds(journey):
        magnet_m = journey.signals[red].position_m - MAGNET_DISTANCE_M
        yield "slower_at_reds_in_fog", _kmh_at(clear, magnet_m) - _kmh_at(fog, magnet_m)
    if _both_arrive(clear, fog):
        moving = [run.trace[run.trace["speed_mps"] > 0] for run in (clear, fog)]
        speeds, efforts = ([each[n].mean() for each in moving] for n in ("speed_mps", "attention"))
        yield "slower_in_fog", KMH_PER_MPS * (speeds[0] - speeds[1])
        yield "attends_in_fog", 100 * (efforts[1] - efforts[0])


def _on_the_open_line(driver: Driver, journey: Journey) -> Samples:
    usual = driver.drive(journey)
    is_near = _to_signal_m(usual) < NEAR_M
    yield "looks_when_near", _looks_a_minute(usual, is_near) - _looks_a_minute(usual, ~is_near)
    easy = driver.drive(interventions.with_time_in_hand(journey, SPARE_TIME_SHARE))
    if _both_arrive(usual, easy):
        before, after = (100 * coasted_m(r.trace) / r.state.position_m for r in (usual, easy))
        yield "coasts", before
        yield "coasts_with_time_in_hand", after - before


def _when_tired(driver: Driver, journey: Journey) -> Samples:
    rested, tired, very_tired = (
        driver.drive(interventions.awake_for(journey, *hours))
        for hours in (RESTED, TIRED, VERY_TIRED)
    )
    for name, run in (("tired_energy", tired), ("very_tired_energy", very_tired)):
        if _both_arrive(rested, run) and rested.state.energy_jpkg:
            yield name, 100 * (run.state.energy_jpkg / rested.state.energy_jpkg - 1)
    yield "very_tired_errors", _errors(very_tired) - _errors(rested)
    yield "very_tired_speeding", very_tired.state.overspeed_s - rested.state.overspeed_s
    yield "very_tired_braking", _heavy_braking_s(very_tired) - _heavy_braking_s(rested)


def _both_arrive(*runs: Run) -> bool:
    return all(run.state.outcome == Outcome.ARRIVED for run in runs)


def _errors(run: Run) -> int:
    """A red passed or a horn missed brings on the emergency brake, and is counted as that."""
    missed_stops = run.journey.scenario.setup.station_count - run.state.stops_made
    return int(run.state.emergency_brakes + missed_stops)


def _heavy_braking_s(run: Run) -> float:
    trace = run.trace
    is_heavy = (trace["brake"] - trace["throttle"] >= HEAVY_BRAKE - 1e-6) | trace[
        "emergency_applied"
    ]
    return float((is_heavy & (trace["speed_mps"] > 1)).sum() * run.journey.scenario.setup.tick_s)
