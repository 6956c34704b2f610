"""Sleepiness by the three-process model (constants from Ingre et al. 2014), and microsleeps."""

import math

from railsim.sim.compiler.kernel import clamp, entry_point, kernel
from railsim.sim.compiler.lanes import lane_bits, negated, where
from railsim.sim.noise import Stream, uniform
from railsim.sim.scenario import Setup
from railsim.sim.state import State

RESTED_ALERTNESS = 14.0
SLEEPINESS_TICKS = 128
"""How often sleepiness is worked out: it drifts over hours, and costs more than a whole tick."""
MICROSLEEP_ONSET_KSS = 5.5
MICROSLEEP_GUARD_ATTENTION = 0.75
"""A driver who makes at least this effort stays awake."""
MICROSLEEPS_PER_S = 0.02
SHORTEST_MICROSLEEP_S = 1.0
LONGEST_MICROSLEEP_S = 5.0


@entry_point
def sleepiness_kss(clock_h: float, awake_h: float) -> float:
    """On the Karolinska scale, from 1 (very alert) to 9 (fighting sleep)."""
    homeostatic = 2.4 + (RESTED_ALERTNESS - 2.4) * math.exp(-0.0353 * awake_h)
    circadian = 2.5 * math.cos(2 * math.pi * (clock_h - 16.8) / 24)
    ultradian = -0.5 + 0.5 * math.cos(2 * math.pi * (clock_h - 19.8) / 12)
    inertia = -5.72 * math.exp(-1.51 * awake_h)
    return clamp(10.6 - 0.6 * (homeostatic + circadian + ultradian + inertia), 1.0, 9.0)


@kernel
def update_sleepiness(setup: Setup, state: State) -> None:
    if state.tick % SLEEPINESS_TICKS == 0:
        hours = state.time_s / 3600.0
        state.sleepiness_kss = sleepiness_kss(
            setup.start_clock_h + hours, setup.start_awake_h + hours
        )


@kernel
def next_update_s(setup: Setup, state: State) -> float:
    return (state.tick // SLEEPINESS_TICKS + 1) * SLEEPINESS_TICKS * setup.tick_s


@kernel
def maybe_nod_off(setup: Setup, state: State) -> None:
    drowsiness = max(0.0, state.sleepiness_kss - MICROSLEEP_ONSET_KSS) * (0.5 + state.fatigue)
    slackness = max(0.0, 1.0 - state.attention / MICROSLEEP_GUARD_ATTENTION)
    chance = MICROSLEEPS_PER_S * drowsiness * slackness * setup.tick_s
    could = setup.microsleeps & negated(state.by_person) & (state.time_s >= state.asleep_until_s)
    nods_off = could & (uniform(setup, state, Stream.MICROSLEEP) < chance)
    if lane_bits(nods_off):
        share = uniform(setup, state, Stream.MICROSLEEP_LENGTH)
        extra_s = share * (LONGEST_MICROSLEEP_S - SHORTEST_MICROSLEEP_S)
        wakes_s = state.time_s + SHORTEST_MICROSLEEP_S + extra_s
        state.asleep_until_s = where(nods_off, wakes_s, state.asleep_until_s)
        state.microsleeps += nods_off
