"""Scales from values to pixels, round tick values, grids and legends."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import pygame

from railsim.sim.compiler.records import Floats
from railsim.ui import theme
from railsim.ui.text import blit_at, draw_text, label, shortened
from railsim.ui.theme import Colour
from railsim.ui.views.paint import SMALL_PX

GRID = theme.blend(theme.PANEL, theme.LINE, 0.45)


class Axis(NamedTuple):
    low: float
    high: float
    low_px: float
    high_px: float

    @property
    def px_per_unit(self) -> float:
        return (self.high_px - self.low_px) / (self.high - self.low)

    def px[Values: (float, Floats)](self, values: Values) -> Values:
        return self.low_px + (values - self.low) * self.px_per_unit

    def value_at(self, px: float) -> float:
        return self.low + (px - self.low_px) / self.px_per_unit

    def ticks(self, gap_px: float, least_step: float = 0.0) -> list[float]:
        """Round values, at least `gap_px` apart."""
        wanted = max(least_step, gap_px / max(1e-12, abs(self.px_per_unit)))
        power = 10.0 ** math.floor(math.log10(wanted))
        step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= wanted)
        numbers = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [round(number * step, 9) for number in numbers]


def draw_levels(
    surface: pygame.Surface, plot: pygame.Rect, y: Axis, scale: float, least_step: float = 0.0
) -> None:
    """Level lines across a plot, with their values to its left."""
    for value in y.ticks(20 * scale, least_step):
        surface.fill(GRID, (plot.left, y.px(value), plot.width, max(1, scale // 1)))
        place = plot.left - 5 * scale, y.px(value)
        draw_text(surface, f"{value:g}", 10 * scale, theme.MUTED, midright=place)


def draw_foot_label(
    surface: pygame.Surface, text: str, x: float, top: float, scale: float, right: float
) -> None:
    """A value under an axis, left out if it would not fit between the edge and `right`."""
    words = label(text, round(10 * scale), theme.MUTED)
    if words.width / 2 <= x <= right - words.width / 2:
        blit_at(surface, words, midtop=(x, top))


def draw_legend(
    surface: pygame.Surface, entries: Iterable[tuple[str, Colour]], room: pygame.FRect, scale: float
) -> None:
    """Entries in a row that ends at the right of `room`, shortened if they must be."""
    named = [entry for entry in entries if entry[0]]
    size, right = round(SMALL_PX * scale), room.right
    for left_to_draw, (text, colour) in reversed(list(enumerate(named, 1))):
        text = shortened(text, size, int((right - room.left) / left_to_draw - 20 * scale))
        place = draw_text(surface, text, size, theme.MUTED, midright=(right, room.centery))
        surface.fill(colour, (place.left - 12 * scale, room.centery - scale, 8 * scale, 3 * scale))
        right = place.left - 20 * scale
