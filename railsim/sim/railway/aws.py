"""The Automatic Warning System: a bell for green, and a horn that must be answered."""

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import lane_bits, negated
from railsim.sim.railway import cab, rail_002, signals
from railsim.sim.scenario import MAGNET_DISTANCE_M, Aspect, Scenario, Setup
from railsim.sim.state import State


@kernel
def respond(setup: Setup, state: State) -> None:
    state.false_presses += state.fresh_press & negated(state.horn | state.vigilance_alarm)
    if lane_bits(state.horn):
        is_answered = state.horn & state.fresh_press & negated(rail_002.fumbles(setup, state))
        is_overdue = (state.tick - state.horn_tick + 1e-6) * setup.tick_s >= setup.aws_window_s
        is_missed = state.horn & negated(is_answered) & is_overdue
        state.horn &= negated(is_answered | is_missed)
        state.sunflower |= is_answered
        state.aws_missed += is_missed
        cab.apply_emergency_brake(state, is_missed)


@kernel
def next_magnet_m(scenario: Scenario, state: State) -> float:
    return float(scenario.signals[state.magnet_index].position_m - MAGNET_DISTANCE_M)


@kernel
def pass_magnet(scenario: Scenario, state: State) -> None:
    if state.position_m < next_magnet_m(scenario, state):
        return
    index = state.magnet_index
    state.magnet_index += 1
    if scenario.signals[index].magnet_failed:
        return
    state.sunflower = False
    if signals.aspect_of(scenario, state, index) == Aspect.GREEN:
        state.bells += 1
    else:
        state.horns += 1
        state.horn = True
        state.horn_tick = state.tick
        state.urge_to_look = 1.0
