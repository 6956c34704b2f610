"""The ways a run ends other than at the terminus or in a crash."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import lane_bits, where
from railsim.sim.railway import rail_002
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Setup
from railsim.sim.state import Outcome, State

STALLED_AFTER_S = 120.0


@kernel
def update(setup: Setup, here: Lineside, state: State) -> None:
    has_cause = (state.speed_mps > 0.0) | _must_wait(here, state)
    state.standing_s = where(has_cause, 0.0, state.standing_s + setup.tick_s)
    if lane_bits(rail_002.applies(setup)):
        rail_002.count_penalties(setup, state)

    outcome = where(state.tick >= setup.max_ticks, Outcome.OUT_OF_TIME.value, Outcome.RUNNING.value)
    outcome = where(state.standing_s >= STALLED_AFTER_S, Outcome.STALLED.value, outcome)
    has_failed = state.penalty_points > rail_002.SERVICE_FAILURE_POINTS
    outcome = where(has_failed, Outcome.SERVICE_FAILED.value, outcome)
    state.outcome = where(state.outcome == Outcome.RUNNING, outcome, state.outcome)


@kernel
def _must_wait(here: Lineside, state: State) -> bool:
    return (
        (state.dwell_left_s > 0.0)
        | (state.release_at_s > 0.0)
        | (state.tripped_signal >= 0)
        | here.is_block_occupied
    )
