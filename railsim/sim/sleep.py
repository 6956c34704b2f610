"""Sleepiness by the three-process model (constants from Ingre et al. 2014), and microsleeps."""

import math

from railsim.sim.kernel import clamp, entry_point, kernel
from railsim.sim.noise import Stream, uniform
from railsim.sim.scenario import Setup
from railsim.sim.state import State

RESTED_ALERTNESS = 14.0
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
    return clamp(10.6 - 0.6 * (homeostatic + circadian + ultradian), 1.0, 9.0)


@kernel
def update(setup: Setup, state: State) -> None:
    if state.tick % 128 == 0:  # it drifts over hours, and costs more than a whole tick
        hours = state.time_s / 3600.0
        state.sleepiness_kss = sleepiness_kss(
            setup.start_clock_h + hours, setup.start_awake_h + hours
        )
    if setup.microsleeps and not state.by_person and state.time_s >= state.asleep_until_s:
        _maybe_nod_off(setup, state)


@kernel
def _maybe_nod_off(setup: Setup, state: State) -> None:
    drowsiness = max(0.0, state.sleepiness_kss - MICROSLEEP_ONSET_KSS) * (0.5 + state.fatigue)
    slackness = max(0.0, 1.0 - state.attention / MICROSLEEP_GUARD_ATTENTION)
    chance = MICROSLEEPS_PER_S * drowsiness * slackness * setup.tick_s
    if uniform(setup, state, Stream.MICROSLEEP) < chance:
        share = uniform(setup, state, Stream.MICROSLEEP_LENGTH)
        extra_s = share * (LONGEST_MICROSLEEP_S - SHORTEST_MICROSLEEP_S)
        state.asleep_until_s = state.time_s + SHORTEST_MICROSLEEP_S + extra_s
        state.microsleeps += 1
