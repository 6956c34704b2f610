"""The score that users see. It takes one final state and its setup, or whole tables of both.

NumPy is given an outcome's `.value`: while it inspects an enum member, it discards a Ctrl-C.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from railsim.sim.scenario import Rules
from railsim.sim.state import Outcome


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


_PROGRESS = Item("progress", "Progress", "The share of the route covered", 20, progress)
_STOPS = Item(
    "stops",
    "Stops",
    "Standing at each station, close to its board",
    40,
    _each_stop(stops_made=0.6, stops_acceptable=0.25, stops_excellent=0.4),
)
_PUNCTUALITY = Item(
    "punctuality",
    "Punctuality",
    "Reaching each station on time",
    40,
    _each_stop(punctuality_credit=1),
)

ITEMS: dict[int, tuple[Item, ...]] = {
    Rules.FIRST_RELEASE: (
        _PROGRESS,
        _STOPS,
        _PUNCTUALITY,
        Item(
            "overspeed",
            "Speeding",
            "Running more than 2 km/h over the limit",
            -0.1,
            lambda final, _: final["overspeed_s"] + 0.3 * final["overspeed_m"],
        ),
        Item("missed_aws", "Missed AWS horns", "Not answering in time", -10, _tally("aws_missed")),
        Item(
            "false_presses",
            "Presses with no horn",
            "Pressing the AWS button for nothing",
            -0.25,
            _tally("false_presses"),
        ),
        Item(
            "emergency_brakes",
            "Emergency brakes",
            "An emergency brake on the move, for any cause",
            -5,
            _tally("emergency_brakes"),
        ),
        Item(
            "interventions",
            "TPWS and vigilance trips",
            "Being stopped by a safety system",
            -10,
            _tally("tpws_trips", "vigilance_trips"),
        ),
        Item(
            "signals_passed_at_danger",
            "Reds passed",
            "Passing a signal at red",
            -60,
            _tally("signals_passed_at_danger"),
        ),
        Item("crashes", "Crashes", "Hitting a train or the buffer stop", -60, _has_crashed),
    ),
    # That paper gives no weights for distance and schedule, which fill up to 100.
    Rules.RAIL_002: (
        _PROGRESS._replace(points=80),
        _PUNCTUALITY._replace(points=15),
        _STOPS._replace(
            points=5,
            amount=lambda final, setup: (
                _each_stop(stops_made=0.6, stops_acceptable=0.4, stops_excellent=1)(final, setup)
                - 0.6
            ),
        ),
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
    items = ITEMS[version.flat[0] if isinstance(version, np.ndarray) else version]
    return {item.name: item.points * item.amount(final, setup) for item in items}


def score(final: Any, setup: Any) -> Any:
    """From 0 to 100."""
    return np.clip(sum(score_items(final, setup).values()), 0.0, 100.0)


def is_clean(final: Any, setup: Any) -> Any:
    """No red passed, crash or missed AWS, and every stop made."""
    is_safe = (final["signals_passed_at_danger"] == 0) & (final["aws_missed"] == 0)
    has_arrived = final["outcome"] == Outcome.ARRIVED.value
    return is_safe & has_arrived & (final["stops_made"] == setup["station_count"])
