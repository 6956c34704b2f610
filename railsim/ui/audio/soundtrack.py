"""Mixes the cab's sounds into samples, for a video."""

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.ui.audio import cues
from railsim.ui.audio.waves import Synthesiser
from railsim.ui.playback.moment import Moment

RATE_HZ = 48000
VOLUME = 0.7


class Soundtrack:
    def __init__(self, rate: float) -> None:
        """`rate` is the time acceleration."""
        self._rate = rate
        self._synthesiser = Synthesiser(RATE_HZ)
        self._clips = {name: self._synthesiser.clip(name) for name in (*cues.LOOPS, *cues.STRIKES)}
        self._levels: dict[str, float] = {}
        self._ringing = np.zeros(max(len(self._clips[name]) for name in cues.STRIKES))
        self._played = 0
        self._last: Moment | None = None

    def next_samples(self, moment: Moment, count: int) -> Floats:
        """What is heard while one frame shows, between -1 and 1."""
        for name, level in cues.strikes(self._last or moment, moment, self._rate).items():
            self._ringing[: len(self._clips[name])] += level * self._clips[name]
        mixed = self._ringing[:count]
        self._ringing = np.append(self._ringing[count:], np.zeros(count))
        levels = cues.steady_levels(moment, self._rate)
        for name, level in levels.items():
            if name == "motor":
                samples = self._synthesiser.motor(moment.speed_mps, count / RATE_HZ)
            else:
                samples = self._clips[name][
                    (self._played + np.arange(count)) % len(self._clips[name])
                ]
            mixed += samples * np.linspace(self._levels.get(name, 0.0), level, count)  # no clicks
        self._levels, self._last, self._played = levels, moment, self._played + count
        return np.asarray(np.tanh(VOLUME * mixed))
