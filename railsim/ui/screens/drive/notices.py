"""What a driver is told the moment it happens: the grade of a stop, or a failure."""

import math
from typing import NamedTuple

import pygame

from railsim.driving.run import Run
from railsim.sim.railway.stations import ACCEPTABLE_STOP_M, EXCELLENT_STOP_M, POOR_STOP_M
from railsim.sim.state import Outcome, State
from railsim.ui import theme
from railsim.ui.text import draw_text, lateness_text, shortened
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.icons import icon
from railsim.units import KMH_PER_MPS

SHOWN_S = 4.5
PULSES_PER_S = 1.5
PERFECT_STOP_M = 0.5
_GRADES = (
    (PERFECT_STOP_M, "Perfect stop", theme.GOOD),
    (EXCELLENT_STOP_M, "Excellent stop", theme.GOOD),
    (ACCEPTABLE_STOP_M, "Good stop", theme.ACCENT),
    (POOR_STOP_M, "Poor stop", theme.WARNING),
)
_ENDINGS = {
    Outcome.STALLED: "The train stood still for too long",
    Outcome.OUT_OF_TIME: "The time ran out",
    Outcome.SERVICE_FAILED: "There were too many penalties",
}
_FAILURE_RED = (176, 20, 28)


class Notice(NamedTuple):
    heading: str
    text: str
    colour: theme.Colour = theme.DANGER
    stars: int = 0  # none for a failure


def notice_between(run: Run, before: State, now: State) -> Notice | None:
    """The gravest thing that happened between two states of a run."""
    journey, outcome = run.journey, Outcome(now.outcome)
    has_called = now.station_index > before.station_index
    made_stop = now.stops_made > before.stops_made
    passed_red = now.signals_passed_at_danger > before.signals_passed_at_danger
    has_ended = now.outcome != before.outcome
    if not (has_called or passed_red or has_ended):
        return None
    if outcome is Outcome.CRASHED:
        obstacle = "the buffer stop" if has_called else "the train ahead"
        obstacle = "an obstruction" if now.position_m == journey.obstruction_m(now) else obstacle
        speed_kmh = max(1, before.speed_mps * KMH_PER_MPS)
        return Notice("Crash", f"You hit {obstacle} at {speed_kmh:.0f} km/h")
    if passed_red:
        return Notice(
            "Red signal passed", "The train is being stopped, and most of your score is lost"
        )
    if outcome in _ENDINGS:
        return Notice("Run over", _ENDINGS[outcome])
    station, error_m = now.station_index - 1, now.last_stop_error_m
    if not made_stop:
        name = journey.station_names[station]
        return Notice("Station missed", f"You ran more than {POOR_STOP_M:.0f} m past {name}")
    grade = next(index for index, (most_m, *_) in enumerate(_GRADES) if abs(error_m) <= most_m)
    place = f"{abs(error_m):.1f} m {'past' if error_m > 0 else 'short of'} the board"
    timing = lateness_text(now.lateness_s, on_time_s=1.0)
    _, heading, colour = _GRADES[grade]
    return Notice(heading, f"{place} · {timing.lower()}", colour, len(_GRADES) - grade)


class Notices:
    """Each stays for some seconds of real time, however fast the run is going."""

    def __init__(self, run: Run) -> None:
        self.shown: Notice | None = None
        self._run, self._tick, self._age_s = run, run.tick, 0.0

    def update(self, tick: int, elapsed_s: float) -> None:
        self._age_s += elapsed_s
        if self._age_s > SHOWN_S:
            self.shown = None
        trace = self._run.trace
        for each in range(self._tick, tick):
            if notice := notice_between(self._run, trace[each], trace[each + 1]):
                self.shown, self._age_s = notice, 0.0
        self._tick = max(self._tick, tick)

    def draw(self, surface: pygame.Surface, cab: pygame.Rect, scale: float) -> None:
        if self.shown:
            box = pygame.Rect(0, 0, 470 * scale, 118 * scale)
            box.center = cab.centerx, cab.top + round(0.47 * cab.height)
            if self.shown.stars:
                _draw_grade(surface, box, scale, self.shown)
            else:
                _draw_failure(surface, cab, box, scale, self.shown, self._age_s)


def _draw_grade(surface: pygame.Surface, box: pygame.Rect, scale: float, notice: Notice) -> None:
    draw_panel(surface, box, scale, theme.BACKGROUND, notice.colour)
    x, top = box.midtop
    for index in range(len(_GRADES)):
        colour = notice.colour if index < notice.stars else theme.LINE
        star, across = icon("star", round(26 * scale), colour), index - (len(_GRADES) - 1) / 2
        surface.blit(star, star.get_rect(center=(x + 30 * scale * across, top + 23 * scale)))
    at = x, top + 58 * scale
    draw_text(surface, notice.heading, 32 * scale, notice.colour, bold=True, center=at)
    draw_text(surface, notice.text, 17 * scale, center=(x, top + 95 * scale))


def _draw_failure(
    surface: pygame.Surface,
    cab: pygame.Rect,
    box: pygame.Rect,
    scale: float,
    notice: Notice,
    age_s: float,
) -> None:
    glow = 0.5 + 0.5 * math.cos(2 * math.pi * PULSES_PER_S * age_s)
    band = box.move_to(left=cab.left, width=cab.width)
    surface.fill(_FAILURE_RED, band)
    pygame.draw.rect(surface, theme.blend(_FAILURE_RED, theme.DANGER, glow), cab, round(12 * scale))
    x, top = band.midtop
    draw_text(surface, notice.heading.upper(), 54 * scale, bold=True, center=(x, top + 44 * scale))
    text = shortened(notice.text, 20 * scale, band.width - 60 * scale)
    draw_text(surface, text, 20 * scale, center=(x, top + 93 * scale))
