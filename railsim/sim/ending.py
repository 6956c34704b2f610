"""The ways a run ends other than at the terminus or in a crash."""

from railsim.sim import signals
from railsim.sim.kernel import kernel
from railsim.sim.scenario import Scenario
from railsim.sim.state import Outcome, State

STALLED_AFTER_S = 120.0
# Rail-002's penalties.
POINTS_PER_OVERSPEED_TICK = 0.5
POINTS_PER_MISSED_AWS = 10.0
POINTS_PER_EMERGENCY_BRAKE = 5.0
SERVICE_FAILURE_POINTS = 50.0


@kernel
def update(scenario: Scenario, state: State) -> None:
    setup = scenario.setup
    if state.speed_mps > 0.0 or _must_wait(scenario, state):
        state.standing_s = 0.0
    else:
        state.standing_s += setup.tick_s
    if setup.penalty_points:
        state.penalty_points = (
            POINTS_PER_OVERSPEED_TICK * state.overspeed_s / setup.tick_s
            + POINTS_PER_MISSED_AWS * state.aws_missed
            + POINTS_PER_EMERGENCY_BRAKE * state.emergency_brakes
        )
        state.stress = min(1.0, state.penalty_points / SERVICE_FAILURE_POINTS)

    if state.outcome != Outcome.RUNNING:
        return
    if state.penalty_points > SERVICE_FAILURE_POINTS:
        state.outcome = Outcome.SERVICE_FAILED.value
    elif state.standing_s >= STALLED_AFTER_S:
        state.outcome = Outcome.STALLED.value
    elif state.tick >= setup.max_ticks:
        state.outcome = Outcome.OUT_OF_TIME.value


@kernel
def _must_wait(scenario: Scenario, state: State) -> bool:
    return (
        state.dwell_left_s > 0.0
        or state.release_at_s > 0.0
        or state.tripped_signal >= 0
        or signals.is_occupied(scenario, state, state.signal_index)
    )
