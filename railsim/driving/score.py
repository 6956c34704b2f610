"""The score that users see. It takes one final state and its setup, or whole tables of both.

NumPy is given an outcome's `.value`: while it inspects an enum member, it discards a Ctrl-C.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from railsim.sim.state import Outcome

ACCEPTABLE_STOP_CREDIT = 0.85
POOR_STOP_CREDIT = 0.6
CRITICAL_OUTCOMES = (Outcome.SERVICE_FAILED.value, Outcome.CRASHED.value)


def score_items(final: Any, setup: Any) -> dict[str, Any]:
    """Points by item, with penalties negative."""
    return itemiser_for(setup)(final, setup)


def itemiser_for(setup: Any) -> Callable[[Any, Any], dict[str, Any]]:
    """The rules in force. They use plain arithmetic, so are quick on dictionaries too."""
    return _rail_002_items if np.all(setup["penalty_points"]) else _railsim_items


def _railsim_items(final: Any, setup: Any) -> dict[str, Any]:
    stops = setup["station_count"]
    poor = final["stops_made"] - final["stops_excellent"] - final["stops_acceptable"]
    stop_credit = (
        final["stops_excellent"]
        + ACCEPTABLE_STOP_CREDIT * final["stops_acceptable"]
        + POOR_STOP_CREDIT * poor
    )
    return {
        "progress": 20 * progress(final, setup),
        "stops": 40 * stop_credit / stops,
        "punctuality": 40 * final["punctuality_credit"] / stops,
        "overspeed": -0.1 * final["overspeed_s"] - 0.03 * final["overspeed_m"],
        "missed_aws": -10.0 * final["aws_missed"],
        "false_presses": -0.25 * final["false_presses"],
        "emergency_brakes": -5.0 * final["emergency_brakes"],
        "interventions": -10.0 * (final["tpws_trips"] + final["vigilance_trips"]),
        "signals_passed_at_danger": -60.0 * final["signals_passed_at_danger"],
        "crashes": -60.0 * (final["outcome"] == Outcome.CRASHED.value),
    }


def score(final: Any, setup: Any) -> Any:
    """From 0 to 100."""
    return np.clip(sum(score_items(final, setup).values()), 0.0, 100.0)


def progress(final: Any, setup: Any) -> Any:
    share = final["position_m"] / setup["length_m"]
    falls_short = (share < 1.0) & (final["outcome"] != Outcome.ARRIVED.value)
    return falls_short * share + (1 - falls_short)


def is_clean(final: Any, setup: Any) -> Any:
    """No red passed, crash or missed AWS, and every stop made."""
    is_safe = (final["signals_passed_at_danger"] == 0) & (final["aws_missed"] == 0)
    has_arrived = final["outcome"] == Outcome.ARRIVED.value
    return is_safe & has_arrived & (final["stops_made"] == setup["station_count"])


def _rail_002_items(final: Any, setup: Any) -> dict[str, Any]:
    """That paper's terms. It gives no weights for distance and schedule, which fill up to 100."""
    stop_bonus = 5.0 * final["stops_excellent"] + 2.0 * final["stops_acceptable"]
    stops = setup["station_count"]
    return {
        "progress": 80 * progress(final, setup),
        "punctuality": 15 * final["punctuality_credit"] / stops,
        "stops": (stop_bonus - 3.0 * (stops - final["stops_made"])) / stops,
        "penalties": -final["penalty_points"],
        "service_failure": -50.0 * np.isin(final["outcome"], CRITICAL_OUTCOMES),
    }
