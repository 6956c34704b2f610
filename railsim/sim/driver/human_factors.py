"""Fatigue, attention, stress and workload."""

from railsim.sim.compiler.kernel import clamp, kernel
from railsim.sim.compiler.lanes import lane_bits, negated, where
from railsim.sim.railway.lineside import Lineside
from railsim.sim.scenario import Aspect, Setup
from railsim.sim.state import State

WEARINESS_PER_S = 1 / 1200
RESTFUL_ATTENTION = 0.7
"""Where attention has a cost, more than this builds strain and less relieves it."""
STRAIN_PER_S = 1 / 400 / (1 - RESTFUL_ATTENTION)
STRAIN_SHARE = 0.7
# Weariness and familiarity alone never take full attention below 5/6, where misreading starts.
FAMILIARITY_DULLING = 0.05
FREE_FATIGUE_DULLING = 0.1
COSTED_FATIGUE_DULLING = 0.25
ALERTNESS_DECAY_PER_S = 1 / 90
STRESS_DECAY_PER_S = 1 / 240
STRESS_PER_S_PER_LATE_S = STRESS_DECAY_PER_S / 60
"""Stress grows once the train is a minute late."""
IN_PLAY_M = 500.0
CALL_WORKLOAD = 0.3
BEST_STRESS, AROUSAL_GAIN = 0.25, 0.4
"""Attention is 5% sharper at the best stress, and 40% duller at full stress."""
SLEEPY_KSS = (4.0, 8.0)
OVERLOADED = (0.4, 0.9)
"""Reactions begin to slow at the first of each pair, and are at their slowest by the second."""


@kernel
def update_attention(setup: Setup, state: State) -> None:
    drowsiness = where(setup.circadian_fatigue, max(1.0, state.sleepiness_kss / 4.0), 1.0)
    tiring_s = where(state.dwell_left_s == 0.0, setup.tick_s * drowsiness, 0.0)
    state.weariness = clamp(state.weariness + WEARINESS_PER_S * tiring_s, 0.0, 1.0)
    costs = setup.attention_costs
    effort = (state.attention - RESTFUL_ATTENTION) * STRAIN_PER_S * setup.tick_s
    state.strain = where(costs, clamp(state.strain + effort, 0.0, 1.0), 0.0)
    with_strain = (1.0 - STRAIN_SHARE) * state.weariness + STRAIN_SHARE * state.strain
    state.fatigue = where(costs, with_strain, state.weariness)

    dulling = where(costs, COSTED_FATIGUE_DULLING, FREE_FATIGUE_DULLING) * state.fatigue
    dulled = state.attention * (1.0 - dulling - FAMILIARITY_DULLING * setup.familiarity)
    if lane_bits(setup.has_limits):
        arousal = state.stress * (1.0 - state.stress / (2.0 * BEST_STRESS))
        dulled = clamp(dulled * (1.0 + setup.stress_effect * AROUSAL_GAIN * arousal), 0.0, 1.0)
    dulled = where(state.time_s < state.asleep_until_s, 0.0, dulled)
    state.effective_attention = where(setup.attention_gate & negated(state.by_person), dulled, 1.0)
    state.attention_sum += state.attention
    idle_s = state.time_s - state.controls_worked_s
    state.alertness = clamp(1.0 - ALERTNESS_DECAY_PER_S * idle_s, 0.0, 1.0)


@kernel
def update_pressure(setup: Setup, here: Lineside, state: State) -> None:
    worry_per_s = STRESS_PER_S_PER_LATE_S * clamp(state.lateness_s, 0.0, 120.0)
    change = (worry_per_s - STRESS_DECAY_PER_S) * setup.tick_s
    state.stress = clamp(state.stress + change, 0.0, 1.0)

    horizon_m = state.position_m + IN_PLAY_M
    state.workload = (
        0.25 * (state.perceived_aspect != Aspect.GREEN)
        + 0.2 * (here.station_m < horizon_m)
        + 0.15 * (here.target_m < horizon_m)
        + 0.25 * state.horn
        + 0.15 * (1.0 - here.visibility)
    )
    if lane_bits(state.call_is_open):
        state.workload = min(state.workload + CALL_WORKLOAD * state.call_is_open, 1.0)
    if lane_bits(setup.has_limits):
        burden = _beyond(state.sleepiness_kss, SLEEPY_KSS) + _beyond(state.workload, OVERLOADED)
        state.reaction_s = setup.reaction_s * (1.0 + setup.slowing * min(burden, 1.0))


@kernel
def _beyond(level: float, span: tuple[float, float]) -> float:
    return max(level - span[0], 0.0) * (1.0 / (span[1] - span[0]))
