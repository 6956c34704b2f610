"""What evolution climbs. Each takes tables of final states and setups. None looks at attention."""

from collections.abc import Callable

import numpy as np

from railsim.driving.score import progress, score
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.state import Outcome


def professional(final: Table, setup: Table) -> Floats:
    """The score's aims, made smooth, and with no ceiling on accuracy or pace."""
    stops = setup["station_count"]
    made = final["stops_made"] / stops
    stopping = made + (0.6 * final["near_stop_credit"] - 0.03 * final["stop_error_sum_m"]) / stops
    pace = np.where(
        final["outcome"] == Outcome.ARRIVED.value, setup["timetable_s"] / final["time_s"], 0
    )
    per_leg = (
        4.0 * np.sqrt(final["overspeed_s"] / stops + 0.3 * final["overspeed_m"] / stops)
        + 3.0 * np.log1p(final["false_presses"] / stops)
        + 10.0 * np.sqrt(final["aws_missed"] / stops)
        + 15.0 * np.sqrt(final["emergency_brakes"] / stops)
        + 10.0 * np.sqrt((final["tpws_trips"] + final["vigilance_trips"]) / stops)
        + 10.0 * final["handle_travel"] / final["time_s"]  # or drivers pump it to hold speed
    )
    danger = (
        50.0 * np.sqrt(final["signals_passed_at_danger"])
        + 10.0 * (final["outcome"] == Outcome.CRASHED.value)
        + 10.0 * np.maximum(final["closest_call"] - 0.8, 0.0)
    )
    earned = 25 * progress(final, setup) + 35 * stopping + 40 * pace * pace * pace * made
    # Faults take a share, not a sum, or a young driver's best plan would be to stand still.
    fitness: Floats = earned * np.exp(-(per_leg + danger) / 80)
    return fitness


def paper(final: Table, setup: Table) -> Floats:
    """Rail-003's terms: distance and stops, less violations, crashes and AWS failures."""
    stops = (final["stops_made"] + 0.6 * final["near_stop_credit"]) / setup["station_count"]
    violations = 3.0 * final["signals_passed_at_danger"] + 0.25 * np.sqrt(final["overspeed_s"])
    aws_failures = 0.5 * final["aws_missed"] + 0.5 * np.log1p(final["false_presses"])
    crashes = 5.0 * (final["outcome"] == Outcome.CRASHED.value)
    fitness: Floats = 40 * progress(final, setup) + 60 * stops - violations - crashes - aws_failures
    return fitness


FITNESS: dict[str, Callable[[Table, Table], Floats]] = {
    "professional": professional,
    "paper": paper,
    "score": score,
}
