from enum import IntEnum
from itertools import combinations
from types import SimpleNamespace

import numpy as np

from railsim.sim.noise import Stream, uniform

Roomy = IntEnum("Roomy", [f"stream_{number}" for number in range(len(Stream) + 8)], start=0)


def test_streams_are_uniform_and_independent_also_across_ticks_and_with_more_of_them():
    setup, states = SimpleNamespace(noise_seed=7), SimpleNamespace(tick=np.arange(20_000))
    draws = [uniform.py_func(setup, states, stream) for stream in Roomy]
    assert len(np.unique(draws)) == np.size(draws)
    assert np.abs(np.mean(draws, axis=1) - 0.5).max() < 0.01
    for one, other in combinations(draws, 2):
        for ticks_apart in (-1, 0, 1):
            assert abs(np.corrcoef(one, np.roll(other, ticks_apart))[0, 1]) < 0.035
