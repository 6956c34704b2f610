"""The score that users see. It takes one final state and its setup, or whole tables of both.

NumPy is given an outcome's `.value`: while it inspects an enum member, it discards a Ctrl-C.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from railsim.sim.scenario import Rules
from railsim.sim.state import Outcome
from railsim.units import KMH_PER_MPS

PAR_ENERGY_SHARE = 0.6
"""Economy is in full at this share of the flat-out run's energy, a little over the usual least."""
HALF_CREDIT_CHANGES_MPS2_PER_MIN = 5.0
CLEAN_OVERSPEED_MPS = 10.0 / KMH_PER_MPS


class Item(NamedTuple):
    """`amount` is the share of `points` earned or, where they are negative, how many faults."""

    name: str
    label: str
    meaning: str
    points: float
    amount: Callable[[Any, Any], Any]


def progress(final: Any, setup: Any) -> Any:
    share = final["position_m"] / setup["length_m"]
    falls_short = (share < 1.0) & (final["outcome"] != Outcome.ARRIVED.value)
    return falls_short * share + (1 - falls_short)


def _tally(*columns: str) -> Callable[[Any, Any], Any]:
    return lambda final, _: sum(final[column] for column in columns)


def _each_stop(**weights: float) -> Callable[[Any, Any], Any]:
    return lambda final, setup: (
        sum(weight * final[column] for column, weight in weights.items()) / setup["station_count"]
    )


def _has_crashed(final: Any, _: Any) -> Any:
    return final["outcome"] == Outcome.CRASHED.value


def _economy(final: Any, setup: Any) -> Any:
    """Energy that is saved by running late, or by missing stops, is no economy."""
    overrun = final["time_s"] / (
        final["time_s"] - final["lateness_s"] * (final["lateness_s"] > 0) + 1e-9
    )
    par_jpkg = PAR_ENERGY_SHARE * setup["flat_out_jpkg"] * progress(final, setup) + 1e-9
    share = par_jpkg / np.maximum(final["energy_jpkg"] * overrun**4, par_jpkg)
    return share * share * final["stops_made"] / setup["station_count"]


def _smoothness(final: Any, setup: Any) -> Any:
    done = progress(final, setup)
    minutes = done * setup["timetable_s"] / 60 + 1e-9
    roughness = final["force_changes_mps2"] / minutes / HALF_CREDIT_CHANGES_MPS2_PER_MIN
    return done / (1 + roughness * roughness)


def _speeding(final: Any, _: Any) -> Any:
    """In seconds at 10 km/h over, which grow with the square of the excess and with its worst."""
    beyond_kmh = (final["worst_overspeed_mps"] - CLEAN_OVERSPEED_MPS) * KMH_PER_MPS
    return final["overspeed_m2ps"] / CLEAN_OVERSPEED_MPS**2 + 10 * beyond_kmh * (beyond_kmh > 0)


_TODAY = (
    Item("progress", "Progress", "The share of the route covered", 10, progress),
    Item(
        "stops",
        "Stops",
        "Standing at each station, as close to its board as possible",
        20,
        _each_stop(stops_made=1, stop_error_sum_m=-0.06),
    ),
    Item(
        "punctuality",
        "Punctuality",
        "Reaching each station no later than the timetable says",
        30,
        _each_stop(timekeeping_credit=1),
    ),
    Item("economy", "Economy", "Using little energy, by coasting instead of braking", 30, _economy),
    Item(
        "smoothness",
        "Smooth ride",
        "Changing the throttle and brake seldom and little",
        10,
        _smoothness,
    ),
    Item("overspeed", "Speeding", "Running more than 2 km/h over the limit", -0.2, _speeding),
    Item("missed_aws", "Missed AWS horns", "Not answering in time", -20, _tally("aws_missed")),
    Item(
        "false_presses",
        "Presses with no horn",
        "Pressing the AWS button for nothing",
        -0.4,
        _tally("false_presses"),
    ),
    Item(
        "emergency_brakes",
        "Emergency brakes",
        "An emergency brake on the move, for any cause",
        -6,
        _tally("emergency_brakes"),
    ),
    Item(
        "interventions",
        "TPWS and vigilance trips",
        "Being stopped by a safety system",
        -20,
        _tally("tpws_trips", "vigilance_trips"),
    ),
    Item(
        "signals_passed_at_danger",
        "Reds passed",
        "Passing a signal at red",
        -160,
        _tally("signals_passed_at_danger"),
    ),
    Item("crashes", "Crashes", "Hitting a train or the buffer stop", -200, _has_crashed),
)
_NAMED = {item.name: item for item in _TODAY}


def _earlier(name: str, points: float, amount: Callable[[Any, Any], Any] | None = None) -> Item:
    return _NAMED[name]._replace(points=points, amount=amount or _NAMED[name].amount)


_BANDED_STOPS = _each_stop(stops_made=0.6, stops_acceptable=0.4, stops_excellent=1)

ITEMS: dict[int, tuple[Item, ...]] = {
    Rules.WITH_ECONOMY: _TODAY,
    Rules.FIRST_RELEASE: (
        _earlier("progress", 20),
        _earlier(
            "stops", 40, _each_stop(stops_made=0.6, stops_acceptable=0.25, stops_excellent=0.4)
        ),
        _earlier("punctuality", 40, _each_stop(punctuality_credit=1)),
        _earlier(
            "overspeed", -0.1, lambda final, _: final["overspeed_s"] + 0.3 * final["overspeed_m"]
        ),
        _earlier("missed_aws", -10),
        _earlier("false_presses", -0.25),
        _earlier("emergency_brakes", -5),
        _earlier("interventions", -10),
        _earlier("signals_passed_at_danger", -60),
        _earlier("crashes", -60),
    ),
    # That paper gives no weights for distance and schedule, which fill up to 100.
    Rules.RAIL_002: (
        _earlier("progress", 80),
        _earlier("punctuality", 15, _each_stop(punctuality_credit=1)),
        _earlier("stops", 5, lambda final, setup: _BANDED_STOPS(final, setup) - 0.6),
        Item(
            "penalties",
            "Penalties",
            "Speeding, missed horns and emergency brakes",
            -1,
            _tally("penalty_points"),
        ),
        Item(
            "service_failure",
            "Service failure",
            "More than 50 penalty points, or a crash",
            -50,
            lambda final, _: (
                _has_crashed(final, _) | (final["outcome"] == Outcome.SERVICE_FAILED.value)
            ),
        ),
    ),
}
"""The items under each `score_version`."""


def score_items(final: Any, setup: Any) -> dict[str, Any]:
    """Points by item, with faults negative. Plain arithmetic keeps it quick on dictionaries."""
    version = setup["score_version"]
    version = int(version.flat[0] if isinstance(version, np.ndarray) else version)
    items = ITEMS[version]
    points = {item.name: item.points * item.amount(final, setup) for item in items}
    if version < Rules.WITH_ECONOMY.value:
        return points
    # Each fault point takes 1% of what is left, so that even two bad drivers can be ranked.
    earned = sum(points[item.name] for item in items if item.points > 0)
    faults = 1e-12 - sum(points[item.name] for item in items if item.points < 0)
    cost = earned * -np.expm1(-faults / 100) / faults
    return points | {item.name: points[item.name] * cost for item in items if item.points < 0}


def score(final: Any, setup: Any) -> Any:
    """From 0 to 100."""
    return np.clip(sum(score_items(final, setup).values()), 0.0, 100.0)


def is_clean(final: Any, setup: Any) -> Any:
    """No red passed, crash or missed AWS, never 10 km/h over a limit, and every stop made."""
    is_safe = (final["signals_passed_at_danger"] == 0) & (final["aws_missed"] == 0)
    is_safe &= final["worst_overspeed_mps"] <= CLEAN_OVERSPEED_MPS
    has_arrived = final["outcome"] == Outcome.ARRIVED.value
    return is_safe & has_arrived & (final["stops_made"] == setup["station_count"])
