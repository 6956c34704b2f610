"""Waveforms between -1 and 1. Loops hold whole cycles, so they repeat without a click."""

import io
import wave

import numpy as np

from railsim.sim.compiler.records import Floats

BELL_HZ = 1200.0
HORN_HZ = 800.0
VIGILANCE_HZ = 2400.0
CALL_HZ = 1750.0


class Synthesiser:
    def __init__(self, rate_hz: int) -> None:
        self.rate_hz = rate_hz
        self._random = np.random.default_rng(0)
        self._motor_turns = 0.0
        self._motor_hz = 0.0

    def clip(self, name: str) -> Floats:
        """The sound that the method of this name makes."""
        return np.asarray(getattr(self, name)())

    def bell(self) -> Floats:
        time_s = self._times_s(1.0)
        ring = _partials(BELL_HZ * time_s, {1: 1.0, 2: 0.12})
        strike = _partials(BELL_HZ * time_s, {2.76: 0.3, 5.4: 0.1}) * np.exp(-18 * time_s)
        return _peaking_at_one((ring + strike) * _struck(time_s, 6))

    def horn(self) -> Floats:
        turns = HORN_HZ * self._times_s(0.5)
        return _peaking_at_one(_partials(turns, {1: 1.0, 2: 0.3, 3: 0.35, 5: 0.12}))

    def vigilance(self) -> Floats:
        time_s = self._times_s(0.4)
        pulse = np.clip(12 * np.sin(2 * np.pi * time_s / 0.4), 0, 1)
        return _peaking_at_one(_partials(VIGILANCE_HZ * time_s, {1: 1.0}) * pulse)

    def doors(self) -> Floats:
        time_s = self._times_s(0.5)
        notes = [_partials(hz * time_s, {1: 1.0, 2: 0.2}) * _struck(time_s, 9) for hz in (660, 523)]
        return _peaking_at_one(np.concatenate(notes))

    def beep(self) -> Floats:
        """For a detection call: short, and at a pitch that no alarm has."""
        time_s = self._times_s(0.15)
        return _peaking_at_one(_partials(CALL_HZ * time_s, {1: 1.0}) * _faded(time_s))

    def radio(self) -> Floats:
        """A burst of static and two rising notes. It is the same whichever train is called."""
        time_s = self._times_s(0.12)
        notes = [_partials(hz * time_s, {1: 1.0, 3: 0.15}) for hz in (CALL_HZ * 0.8, CALL_HZ)]
        parts = [0.6 * self._noise(0.12, 1800, 0.8), *notes]
        return _peaking_at_one(np.concatenate([part * _faded(time_s) for part in parts]))

    def wheels(self) -> Floats:
        return _peaking_at_one(self._noise(2.0, 90, 1.0) + 0.25 * self._noise(2.0, 600, 1.2))

    def rail_joint(self) -> Floats:
        thud = self._noise(0.16, 130, 0.8) + 0.3 * self._noise(0.16, 900, 0.8)
        return _peaking_at_one(thud * _struck(self._times_s(0.16), 40))

    def brakes(self) -> Floats:
        return _peaking_at_one(self._noise(1.0, 420, 0.7) + 0.3 * self._noise(1.0, 2900, 0.02))

    def air(self) -> Floats:
        return self._noise(1.0, 4200, 0.6)

    def rain(self) -> Floats:
        hits = (self._random.random(len(self._times_s(2.0))) < 45 / self.rate_hz).astype(float)
        drop = self._noise(0.004, 2500, 0.7) * np.exp(-900 * self._times_s(0.004))
        return _peaking_at_one(self._noise(2.0, 2000, 1.5) + np.convolve(hits, drop, "same"))

    def crash(self) -> Floats:
        return _peaking_at_one(self._noise(1.5, 140, 2.0) * _struck(self._times_s(1.5), 4))

    def motor(self, speed_mps: float, duration_s: float) -> Floats:
        """The next piece of the traction whine, gliding on from the last piece's pitch."""
        pitch_hz = 70 + 17 * speed_mps
        glide_hz = np.linspace(self._motor_hz or pitch_hz, pitch_hz, len(self._times_s(duration_s)))
        turns = self._motor_turns + np.cumsum(glide_hz) / self.rate_hz
        self._motor_turns, self._motor_hz = turns[-1] % 2, pitch_hz
        return _partials(turns, {0.5: 0.3, 1: 0.4, 2: 0.2, 3: 0.1})

    def as_wav(self, samples: Floats) -> io.BytesIO:
        """A file, since the mixer converts files to whatever format it opened in."""
        file = io.BytesIO()
        with wave.open(file, "wb") as writer:
            writer.setparams((1, 2, self.rate_hz, 0, "NONE", ""))
            writer.writeframes((samples * 32767).astype(np.int16).tobytes())
        file.seek(0)
        return file

    def _times_s(self, duration_s: float) -> Floats:
        return np.arange(round(duration_s * self.rate_hz), dtype=np.float64) / self.rate_hz

    def _noise(self, duration_s: float, centre_hz: float, octaves: float) -> Floats:
        count = len(self._times_s(duration_s))
        hertz = np.fft.rfftfreq(count, 1 / self.rate_hz) + 1
        band = np.exp(-0.5 * (np.log2(hertz / centre_hz) / octaves) ** 2) / np.sqrt(hertz)
        phases = np.exp(2j * np.pi * self._random.random(len(hertz)))
        return _peaking_at_one(np.fft.irfft(band * phases, count))


def _partials(turns: Floats, strengths: dict[float, float]) -> Floats:
    angles = 2 * np.pi * np.outer(list(strengths), turns)
    return np.asarray(np.einsum("p,pt", list(strengths.values()), np.sin(angles)))


def _struck(time_s: Floats, decay_per_s: float) -> Floats:
    return np.asarray(np.minimum(time_s / 0.003, 1) * np.exp(-decay_per_s * time_s))


def _faded(time_s: Floats) -> Floats:
    """In and out, quickly."""
    return np.asarray(np.clip(8 * np.sin(np.pi * time_s / time_s[-1]), 0, 1))


def _peaking_at_one(samples: Floats) -> Floats:
    return np.asarray(samples / np.abs(samples).max())
