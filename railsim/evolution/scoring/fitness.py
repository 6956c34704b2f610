"""What evolution climbs. Each takes tables of final states and setups. None looks at attention."""

from collections.abc import Callable

import numpy as np

from railsim.driving.score import ITEMS, PAR_ENERGY_SHARE, is_clean, progress, score
from railsim.sim.compiler.records import Floats, Table
from railsim.sim.scenario import SCORE_VERSION
from railsim.sim.state import Outcome
from railsim.units import KMH_PER_MPS

USUAL_JOURNEY_S = 3000.0
LONG_JOURNEY_S = 1200.0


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


def economical(final: Table, setup: Table) -> Floats:
    """The score, with credit for first attempts, and with faults that always pay to lessen."""
    points = {item.name: item.points * item.amount(final, setup) for item in ITEMS[SCORE_VERSION]}
    done, made = progress(final, setup), final["stops_made"] / setup["station_count"]
    pace = np.minimum(1.0, done * setup["timetable_s"] / final["time_s"])
    attempts = (
        15 * (done + final["near_stop_credit"] / setup["station_count"] + pace * done) + 10 * made
    )
    earned = attempts + made * points["smoothness"]
    earned += sum(points[name] for name in ("progress", "stops", "punctuality", "economy"))

    faults = -sum(
        points[n] for n in ("overspeed", "missed_aws", "emergency_brakes", "interventions")
    )
    faults *= np.sqrt(USUAL_JOURNEY_S / setup["timetable_s"])  # a short lesson has fewer chances
    faults += 4 * np.maximum(final["worst_overspeed_mps"] * KMH_PER_MPS - 5, 0.0)
    causes = ("aws_missed", "tpws_trips", "vigilance_trips", "signals_passed_at_danger")
    chosen_emergencies = np.maximum(final["emergency_brakes"] - sum(final[x] for x in causes), 0)
    danger = (
        # As dear as a red, or a driver stops by the emergency brake and never learns the other.
        110 * np.sqrt(chosen_emergencies)
        + 15 * ~is_clean(final, setup)
        + 25 * np.sqrt(final["signals_passed_at_danger"])
        + 20 * np.sqrt(final["speed_past_reds_mps"])
        + 40 * np.clip(final["closest_call"] - 0.75, 0.0, 0.5)
        + 40 * np.clip(final["closest_stop"] - 0.85, 0.0, 0.4) * made
        + 10 * (final["outcome"] == Outcome.CRASHED.value)
    )
    lost = 25 * np.log1p(faults / 15) + 4 * np.log1p(final["false_presses"]) + danger
    fitness: Floats = earned / 1.4 * np.exp(-lost / 100)
    return fitness


def thrifty(final: Table, setup: Table) -> Floats:
    """For a driver who is already safe: on a long journey, energy and a late end count for more."""
    waste = np.maximum(final["energy_jpkg"] / setup["flat_out_jpkg"] - PAR_ENERGY_SHARE, 0.0)
    lost = 130 * waste + np.clip(final["lateness_s"] - 16, 0.0, 40.0)
    lost += 0.1 * final["overspeed_s"]  # or the energy is saved by edging over the limits
    is_long = setup["timetable_s"] > LONG_JOURNEY_S
    fitness: Floats = economical(final, setup) * np.exp(is_long * -lost / 100)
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
    "economical": economical,
    "thrifty": thrifty,
    "professional": professional,
    "paper": paper,
    "score": score,
}
