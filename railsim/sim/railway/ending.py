"""The ways a run ends other than at the terminus or in a crash."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import lane_bits, where
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Setup
from railsim.sim.state import Outcome, State

STALLED_AFTER_S = 120.0
# Rail-002's penalties.
POINTS_PER_OVERSPEED_S = 0.5
POINTS_PER_MISSED_AWS = 10.0
POINTS_PER_EMERGENCY_BRAKE = 5.0
SERVICE_FAILURE_POINTS = 50.0


@kernel
def update(setup: Setup, here: Lineside, state: State) -> None:
    has_cause = (state.speed_mps > 0.0) | _must_wait(here, state)
    state.standing_s = where(has_cause, 0.0, state.standing_s + setup.tick_s)
    if lane_bits(setup.penalty_points):
        _count_penalties(setup, state)

    outcome = where(state.tick >= setup.max_ticks, Outcome.OUT_OF_TIME.value, Outcome.RUNNING.value)
    outcome = where(state.standing_s >= STALLED_AFTER_S, Outcome.STALLED.value, outcome)
    has_failed = state.penalty_points > SERVICE_FAILURE_POINTS
    outcome = where(has_failed, Outcome.SERVICE_FAILED.value, outcome)
    state.outcome = where(state.outcome == Outcome.RUNNING, outcome, state.outcome)


@kernel
def _count_penalties(setup: Setup, state: State) -> None:
    points = (
        POINTS_PER_OVERSPEED_S * state.overspeed_s
        + POINTS_PER_MISSED_AWS * state.aws_missed
        + POINTS_PER_EMERGENCY_BRAKE * state.emergency_brakes
    )
    state.penalty_points = where(setup.penalty_points, points, 0.0)
    stress = min(1.0, points / SERVICE_FAILURE_POINTS)
    state.stress = where(setup.penalty_points, stress, state.stress)


@kernel
def _must_wait(here: Lineside, state: State) -> bool:
    return (
        (state.dwell_left_s > 0.0)
        | (state.release_at_s > 0.0)
        | (state.tripped_signal >= 0)
        | here.is_block_occupied
    )
