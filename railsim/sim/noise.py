"""Random numbers that depend only on the scenario and the tick, so replays and seeks agree."""

from enum import IntEnum

import numpy as np

from railsim.sim.kernel import kernel
from railsim.sim.scenario import Setup
from railsim.sim.state import State


class Stream(IntEnum):
    PERCEPTION = 0
    MICROSLEEP = 1
    MICROSLEEP_LENGTH = 2
    FUMBLE = 3


@kernel
def uniform(setup: Setup, state: State, stream: Stream) -> float:
    """A draw from [0, 1), by SplitMix64's mixing of a counter."""
    counter = (np.int64(setup.noise_seed) << 32) + (np.int64(state.tick) << 2) + stream.value
    bits = np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11))) * 2.0**-53
