"""What Rail-002's rules add to the step: penalty points, and presses that go astray."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import negated, where
from railsim.sim.noise import Stream, uniform
from railsim.sim.scenario import Rules, Setup
from railsim.sim.state import State

SERVICE_FAILURE_POINTS = 50.0
FUMBLE_CHANCE = 0.5
"""When alertness is nil."""


@kernel
def applies(setup: Setup) -> bool:
    return setup.score_version == Rules.RAIL_002.value


@kernel
def count_penalties(setup: Setup, state: State) -> None:
    points = 0.5 * state.overspeed_s + 10.0 * state.aws_missed + 5.0 * state.emergency_brakes
    state.penalty_points = where(applies(setup), points, 0.0)
    state.stress = where(applies(setup), min(1.0, points / SERVICE_FAILURE_POINTS), state.stress)


@kernel
def fumbles(setup: Setup, state: State) -> bool:
    strays = uniform(setup, state, Stream.FUMBLE) < FUMBLE_CHANCE * (1.0 - state.alertness)
    return strays & applies(setup) & negated(state.by_person)
