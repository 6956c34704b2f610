"""A small chart of a few series."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats
from railsim.ui import theme
from railsim.ui.text import blit_at, draw_text, shortened
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.charts.axes import Axis, draw_foot_label, draw_legend, draw_levels

Range = tuple[float, float]
_SHADE = (10, 12, 16)


class Series(NamedTuple):
    label: str
    xs: Sequence[float] | Floats
    ys: Sequence[float] | Floats
    colour: Colour


class Band(NamedTuple):
    """A stretch of the x axis, which lasts until the next."""

    start: float
    label: str = ""


class LineChart:
    def __init__(self, title: str, x_label: str = "") -> None:
        self.title = title
        self.x_label = x_label
        self._picture = paint.CachedPicture()
        self._x = Axis(0.0, 1.0, 0.0, 1.0)
        self._plot = pygame.Rect()

    def draw(
        self,
        surface: pygame.Surface,
        series: Sequence[Series],
        marks: Sequence[float] = (),
        cursor: float | None = None,
        x_range: Range | None = None,
        y_range: Range | None = None,
        bands: Sequence[Band] = (),
    ) -> None:
        """`marks` are flagged along the foot, and `cursor` by a line. Ranges fit the data."""
        lines = [(np.asarray(each.xs, float), np.asarray(each.ys, float)) for each in series]
        styles = [(each.label, each.colour) for each in series]
        data = [xs.tobytes() + ys.tobytes() for xs, ys in lines]
        key = self.title, self.x_label, *styles, *data, tuple(marks), x_range, y_range, *bands

        def paint_chart(image: pygame.Surface, scale: float) -> None:
            y = self._paint_frame(image, scale, lines, styles, x_range, y_range)
            self._paint_bands(image, scale, bands)
            for (xs, ys), (_, colour) in zip(lines, styles, strict=True):
                self._paint_line(image, scale, self._x.px(xs), y.px(ys), colour)
            for mark in marks:
                dot = paint.disc(round(5 * scale), theme.WARNING)
                blit_at(image, dot, center=(self._x.px(float(mark)), self._plot.bottom))

        self._picture.show(surface, key, paint_chart)
        if cursor is not None and self._x.low <= cursor <= self._x.high:
            line = self._x.px(float(cursor)), self._plot.top, 1, self._plot.height
            surface.fill(theme.TEXT, line)

    def x_at(self, pixel_x: float) -> float:
        return self._x.value_at(pixel_x)

    def _paint_frame(
        self,
        image: pygame.Surface,
        scale: float,
        lines: list[tuple[Floats, Floats]],
        styles: list[tuple[str, Colour]],
        x_range: Range | None,
        y_range: Range | None,
    ) -> Axis:
        width, height = image.get_size()
        text = shortened(self.title, round(12 * scale), int(width - 20 * scale), True)
        title = draw_text(image, text, 12 * scale, bold=True, topleft=(10 * scale, 7 * scale))
        room = pygame.FRect(title.topright, (width - title.right - 10 * scale, title.height))
        draw_legend(image, styles, room, scale)
        size = max(2, width - 48 * scale), max(2, height - 51 * scale)
        self._plot = plot = pygame.Rect((36 * scale, 31 * scale), size)

        all_xs, all_ys = (np.concatenate([[], *(line[i] for line in lines)]) for i in (0, 1))
        self._x = Axis(*(x_range or _range_of(all_xs, 0.0)), plot.left, plot.right)
        y = Axis(*(y_range or _range_of(all_ys, 0.08)), plot.bottom, plot.top)
        draw_levels(image, plot, y, scale, _least_step(all_ys))
        foot_y = plot.bottom + 4 * scale
        name = draw_text(
            image, self.x_label, 10 * scale, theme.MUTED, topright=(plot.right, foot_y)
        )
        right = name.left - 6 * scale if self.x_label else width
        for value in self._x.ticks(44 * scale, _least_step(all_xs)):
            draw_foot_label(image, f"{value:g}", self._x.px(value), foot_y, scale, right)
        return y

    def _paint_bands(self, image: pygame.Surface, scale: float, bands: Sequence[Band]) -> None:
        edges = [*(self._x.px(float(band.start)) for band in bands), self._plot.right]
        for number, band in enumerate(bands):
            place = self._plot.move_to(left=edges[number], width=edges[number + 1] - edges[number])
            if number % 2:
                image.fill(_SHADE, place, pygame.BLEND_RGB_ADD)
            if band.label and place.width > 50 * scale:
                corner = place.move(-4 * scale, -6 * scale).bottomright
                draw_text(image, band.label, 10 * scale, theme.MUTED, bottomright=corner)

    def _paint_line(
        self, image: pygame.Surface, scale: float, xs: Floats, ys: Floats, colour: Colour
    ) -> None:
        ys = np.clip(ys, self._plot.top, self._plot.bottom)
        paint.stroke(image, colour, *paint.thinned(xs, ys, self._plot.width), 1.6 * scale)
        if len(xs):
            blit_at(image, paint.disc(round(6 * scale), colour), center=(xs[-1], ys[-1]))


def _range_of(values: Floats, margin: float) -> Range:
    if not len(values):
        return 0.0, 1.0
    low, high = float(values.min()), float(values.max())
    spare = margin * (high - low) if high - low > 1e-9 else 1.0
    return max(0.0, low - spare) if low >= 0 else low - spare, high + spare


def _least_step(values: Floats) -> float:
    """Counts are not ticked in fractions."""
    return float(np.array_equal(values, values.round()))
