"""Several trains on one line, each with its own driver."""

from collections.abc import Sequence
from dataclasses import replace

from railsim.driving.drivers import Driver
from railsim.scenarios.journey import Journey
from railsim.scenarios.planning.traffic import NO_TRAIN_AHEAD, with_train_ahead


def alone(journey: Journey) -> Journey:
    """The journey with no train in front. Its held reds stay."""
    signals = journey.scenario.signals.copy()
    signals["occupied_at_s"] = signals["clear_at_s"] = 0.0
    empty_line = journey.scenario._replace(signals=signals, train_ahead=NO_TRAIN_AHEAD)
    return replace(journey, scenario=empty_line, drivers_ahead=(), paths_further_ahead=())


def behind(journey: Journey, drivers_ahead: Sequence[Driver]) -> Journey:
    """The journey with these drivers in front, nearest first, in place of the timetabled train.

    No train can affect those ahead of it, so each is driven in turn, from the front.
    """
    if not drivers_ahead:
        return journey
    current = alone(journey)
    empty_line = current.scenario
    for driver in reversed(drivers_ahead):
        trace = driver.drive(current).trace
        scenario = with_train_ahead(empty_line, trace["time_s"], trace["position_m"], slack_s=0.0)
        further = []
        if current.drivers_ahead:
            for path in (current.scenario.train_ahead, *current.paths_further_ahead):
                further.append(path.copy())
                further[-1]["time_s"] += scenario.train_ahead[0].time_s  # onto the follower's clock
        current = replace(
            current,
            scenario=scenario,
            drivers_ahead=(driver.name, *current.drivers_ahead),
            paths_further_ahead=tuple(further),
        )
    return current
