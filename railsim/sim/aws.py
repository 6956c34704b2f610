"""The Automatic Warning System: a bell for green, and a horn that must be answered."""

from railsim.sim import cab, signals
from railsim.sim.kernel import kernel
from railsim.sim.noise import Stream, uniform
from railsim.sim.scenario import MAGNET_DISTANCE_M, Aspect, Scenario, Setup
from railsim.sim.state import State

ANSWER_TICKS = 5
FUMBLE_CHANCE = 0.5
"""Under Rail-002's rules, the chance that a press goes astray when alertness is nil."""


@kernel
def respond(setup: Setup, state: State) -> None:
    if not state.horn:
        state.false_presses += state.fresh_press & (not state.vigilance_alarm)
    elif state.fresh_press and not _fumbles(setup, state):
        state.horn = False
        state.sunflower = True
    elif state.tick - state.horn_tick >= ANSWER_TICKS:
        state.horn = False
        state.aws_missed += 1
        cab.apply_emergency_brake(state)


@kernel
def _fumbles(setup: Setup, state: State) -> bool:
    if state.by_person or not setup.penalty_points:
        return False
    return uniform(setup, state, Stream.FUMBLE) < FUMBLE_CHANCE * (1.0 - state.alertness)


@kernel
def pass_magnet(scenario: Scenario, state: State) -> None:
    index = state.magnet_index
    signal = scenario.signals[index]
    if state.position_m < signal.position_m - MAGNET_DISTANCE_M:
        return
    state.magnet_index += 1
    if signal.magnet_failed:
        return
    state.sunflower = False
    if signals.aspect_of(scenario, state, index) == Aspect.GREEN:
        state.bells += 1
    else:
        state.horns += 1
        state.horn = True
        state.horn_tick = state.tick
