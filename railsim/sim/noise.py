"""Random numbers that depend only on the scenario and the tick, so replays and seeks agree."""

from enum import IntEnum

import numpy as np

from railsim.sim.compiler.kernel import kernel
from railsim.sim.compiler.lanes import converted
from railsim.sim.scenario import Setup
from railsim.sim.state import State


class Stream(IntEnum):
    PERCEPTION = 0
    MICROSLEEP = 1
    MICROSLEEP_LENGTH = 2
    FUMBLE = 3
    JUDGING = 4
    REACTION = 5
    ANSWER = 6


@kernel
def uniform(setup: Setup, state: State, stream: Stream) -> float:
    """A draw from [0, 1), by SplitMix64's mixing of a counter."""
    seed, tick = converted(setup.noise_seed, np.uint64), converted(state.tick, np.uint64)
    # A tick takes bits 2 to 23, and the stream those on either side, so no two draws share one.
    place = np.uint64((stream.value >> 2 << 24) + (stream.value & 3))
    counter = (seed << np.uint64(32)) + (tick << np.uint64(2)) + place
    bits = counter * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    draw: float = converted(bits >> np.uint64(11), np.int64) * 2.0**-53
    return draw
