"""Where a run is being shown, and how fast."""

from dataclasses import dataclass

RATES = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0)
RATE_NAMES = {rate: f"{rate:g}×" for rate in RATES}


def next_rate(rate: float, step: int) -> float:
    return RATES[min(max(RATES.index(rate) + step, 0), len(RATES) - 1)]


@dataclass
class Playhead:
    end_s: float
    time_s: float = 0.0
    rate: float = 1.0
    is_paused: bool = False

    @property
    def is_at_end(self) -> bool:
        return self.time_s >= self.end_s

    @property
    def is_playing(self) -> bool:
        return not (self.is_paused or self.is_at_end)

    def seek(self, time_s: float) -> None:
        self.time_s = min(max(time_s, 0.0), self.end_s)

    def advance(self, elapsed_s: float) -> None:
        if self.is_playing:
            self.seek(self.time_s + elapsed_s * self.rate)

    def toggle(self) -> None:
        """Pause, or play: from the start, if the run has ended."""
        self.is_paused = self.is_playing
        if self.is_at_end:
            self.time_s = 0.0
