"""The skills that a driver can be measured to have, from its runs on a few journeys."""

import statistics
from collections.abc import Callable, Sequence
from typing import NamedTuple

from railsim.analysis.story.passages import PUNCTUAL_S, Test, coasted_m
from railsim.driving.run import Run
from railsim.sim.railway.stations import EXCELLENT_STOP_M
from railsim.sim.state import Outcome

SETS_OFF_M = 1000.0
COASTED_SHARE = 0.25


class Milestone(NamedTuple):
    title: str
    rule: str
    is_met: Callable[[Sequence[Run]], bool]
    shown_by: Test


def _total(runs: Sequence[Run], tally: str) -> float:
    return float(sum(getattr(run.state, tally) for run in runs))


def _sets_off(runs: Sequence[Run]) -> bool:
    return all(r.state.position_m >= min(SETS_OFF_M, r.journey.route.length_m / 2) for r in runs)


def _answers_the_horn(runs: Sequence[Run]) -> bool:
    horns = _total(runs, "horns")
    is_alert = _total(runs, "aws_missed") <= 0.05 * horns
    return horns >= len(runs) and is_alert and _total(runs, "false_presses") <= horns


def _keeps_to_limits(runs: Sequence[Run]) -> bool:
    """A crawler keeps to every limit without knowing of any."""
    is_brisk = all((run.trace["speed_mps"] > 0.8 * run.trace["limit_mps"]).any() for run in runs)
    moving_s = sum((r.trace["speed_mps"] > 0).sum() * r.journey.scenario.setup.tick_s for r in runs)
    return is_brisk and _sets_off(runs) and bool(_total(runs, "overspeed_s") <= 0.02 * moving_s)


def _stops_at_stations(runs: Sequence[Run]) -> bool:
    made = _total(runs, "stops_made")
    return made >= len(runs) and made >= 0.75 * _total(runs, "station_index")


def _stops_gently(runs: Sequence[Run]) -> bool:
    stops = _total(runs, "stops_made")
    return _stops_at_stations(runs) and _total(runs, "emergency_brakes") <= 0.05 * stops


def _stops_on_the_mark(runs: Sequence[Run]) -> bool:
    on_mark = _total(runs, "stops_excellent")
    return _stops_at_stations(runs) and on_mark >= 0.9 * _total(runs, "station_index")


def _stops_at_reds(runs: Sequence[Run]) -> bool:
    has_waited = all(run.state.released_signal >= 0 for run in runs)
    return has_waited and not _total(runs, "signals_passed_at_danger")


def _keeps_time(runs: Sequence[Run]) -> bool:
    """Running through stations is no way to be on time."""
    arrives = all(run.state.outcome == Outcome.ARRIVED for run in runs)
    late_s = statistics.fmean(max(0.0, run.state.lateness_s) for run in runs)
    return arrives and _stops_at_stations(runs) and late_s <= PUNCTUAL_S


def _coasts(runs: Sequence[Run]) -> bool:
    """A dawdler rolls a long way too, so it counts only within the timetable."""
    rolled_m = sum(coasted_m(run.trace) for run in runs)
    return _keeps_time(runs) and rolled_m >= COASTED_SHARE * _total(runs, "position_m")


MILESTONES = (
    Milestone("Sets off", f"It gets at least {SETS_OFF_M:,.0f} m.", _sets_off, "start"),
    Milestone(
        "Answers the horn",
        "It answers 95% of horns, and not by jabbing the button all the time.",
        _answers_the_horn,
        "horn",
    ),
    Milestone(
        "Stops at stations",
        "It stops at three in four of the stations that it reaches.",
        _stops_at_stations,
        "stop",
    ),
    Milestone(
        "Keeps to the limits",
        "It gets up to speed, and is over the limit for at most 2% of the time.",
        _keeps_to_limits,
        "limit",
    ),
    Milestone("Stops at reds", "It waits at red signals, and passes none.", _stops_at_reds, "red"),
    Milestone(
        "Brakes gently",
        "It makes its stops, with at most one emergency brake to twenty of them.",
        _stops_gently,
        "gentle",
    ),
    Milestone(
        "Stops on the mark",
        f"Nine stops in ten are within {EXCELLENT_STOP_M:g} m of the mark.",
        _stops_on_the_mark,
        "mark",
    ),
    Milestone(
        "Keeps time",
        f"It makes its stops, and ends at most {PUNCTUAL_S:g} s late on average.",
        _keeps_time,
        "time",
    ),
    Milestone(
        "Coasts",
        f"It keeps time while rolling for {COASTED_SHARE:.0%} of the way with neither throttle "
        "nor brake.",
        _coasts,
        "coast",
    ),
)
