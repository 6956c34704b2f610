"""The last seconds of a driver with limits: when it looked, and how its hand trailed its mind."""

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats, Table
from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import blit_at, draw_text
from railsim.ui.views import paint

SHOWN_S = 20.0
NAME_PX, FIGURE_PX = 44, 64


def draw_looks(image: pygame.Surface, row: pygame.Rect, scale: float, moment: Moment) -> None:
    """A dot for each look, over a band in the colour of what the driver believes."""
    state = moment.state
    since_s = state.time_s - state.looked_s
    figure = "looking" if since_s == 0 else f"{since_s:.1f} s ago"
    figure = figure if state.signal_in_sight else "too far"
    plot = _frame(image, row, scale, "Looks", "on a call" if moment.is_looking_away else figure)
    recent, edges = _recent(moment, plot)
    beliefs, band_px = recent["perceived_aspect"], round(0.36 * plot.height)
    starts = np.flatnonzero(np.diff(2 * beliefs + recent["signal_in_sight"], prepend=-1)).tolist()
    for start, end in zip(starts, [*starts[1:], len(beliefs)], strict=True):
        left, right = round(edges[start]), round(edges[end])
        strength = 0.8 if recent["signal_in_sight"][start] else 0.3  # seen, or only expected
        colour = theme.blend(theme.BACKGROUND, theme.ASPECT_COLOURS[beliefs[start]], strength)
        image.fill(colour, (left, plot.bottom - band_px, right - left, band_px))
        if beliefs[start] == Aspect.DOUBLE_YELLOW:  # as two stripes
            image.fill(theme.BACKGROUND, (left, plot.bottom - (band_px + 1) // 2, right - left, 1))
    for tick in np.flatnonzero(recent["time_s"] < recent["looking_away_until_s"]).tolist():
        left, right = round(edges[tick]), round(edges[tick + 1])
        image.fill(theme.LINE, (left, plot.top, right - left, plot.height - band_px))
    failures = np.diff(recent["failed_looks"], prepend=recent["failed_looks"][0])
    y = plot.top + (plot.height - band_px) / 2
    for tick in np.flatnonzero(np.diff(recent["looks"], prepend=recent["looks"][0])).tolist():
        size, colour = (7, theme.DANGER) if failures[tick] else (4.5, theme.TEXT)
        centre = (edges[tick] + edges[tick + 1]) / 2, y
        blit_at(image, paint.disc(round(size * scale), colour), center=centre)


def draw_hands(image: pygame.Surface, row: pygame.Rect, scale: float, moment: Moment) -> None:
    """The handle as a bar up for throttle or down for brake, and the decision as a white line."""
    plot = _frame(image, row, scale, "Hands", f"{moment.state.reaction_s:.1f} s late")
    recent, edges = _recent(moment, plot, ahead=1)
    xs, reach_px = np.repeat(edges, 2)[1:-1], plot.height / 2 - 1.5
    for lever, colour, up in (("throttle", theme.ACCENT, 1), ("brake", theme.WARNING, -1)):
        ys = plot.centery - up * reach_px * np.repeat(recent[lever], 2)
        paint.fill_under(image, theme.blend(theme.BACKGROUND, colour, 0.7), xs, ys, plot.centery)
    image.fill(theme.LINE, (plot.left, plot.centery, plot.width, 1))
    decided = plot.centery - reach_px * np.repeat(recent["decided_handle"], 2)
    paint.stroke(image, theme.TEXT, xs, decided, scale)


def _frame(
    image: pygame.Surface, row: pygame.Rect, scale: float, name: str, figure: str
) -> pygame.Rect:
    draw_text(image, name, 12 * scale, theme.MUTED, midleft=row.midleft)
    draw_text(image, figure, 12 * scale, bold=True, midright=row.midright)
    plot = row.move(NAME_PX * scale, 0)
    plot.width = max(8, round(row.width - (NAME_PX + FIGURE_PX) * scale))
    image.fill(theme.BACKGROUND, plot)
    return plot


def _recent(moment: Moment, plot: pygame.Rect, ahead: int = 0) -> tuple[Table, Floats]:
    """The states shown, and the columns between them. A tick's controls are in the state ahead."""
    ticks, end = max(2, round(SHOWN_S / moment.setup.tick_s)), moment.tick + 1 + ahead
    recent = moment.trace[max(0, end - ticks) : end]
    return recent, plot.right - 1 - (plot.width - 1) / ticks * np.arange(len(recent), -1.0, -1.0)
