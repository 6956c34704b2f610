"""The train from outside, filling the picture, with its speed in a corner."""

import pygame

from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import draw_text
from railsim.ui.views.cab.desk.panel import WELL
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.cab.picture import Picture
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.world.viewpoints import CameraName
from railsim.units import KMH_PER_MPS


class OutsideView:
    def __init__(self) -> None:
        self.camera: CameraName = "chase"
        self._picture: Picture | None = None
        self._canvas = Canvas.of_size((1, 1))

    def draw(self, surface: pygame.Surface, moment: Moment) -> None:
        if self._picture is None or self._picture.journey is not moment.journey:
            self._picture = Picture(moment)
        if self._canvas.size != surface.size:
            self._canvas = Canvas.of_size(surface.size)
        readings = Readings(moment, None, self._picture.clock_s(moment))
        unit = max(0.5, theme.scale_for(surface.size))
        self._picture.paint(self._canvas, readings, self.camera, unit)
        _paint_speed(self._canvas, readings, unit)
        surface.blit(self._canvas.surface)


def _paint_speed(canvas: Canvas, readings: Readings, unit: float) -> None:
    surface, y = canvas.surface, canvas.height - 46 * unit
    canvas.box((20 * unit, y - 26 * unit, 176 * unit, 52 * unit), 26 * unit, WELL, 0.8)
    roundel = (46 * unit, y)
    canvas.disc(roundel, 20 * unit, theme.DANGER)
    canvas.disc(roundel, 16 * unit, theme.TEXT)
    limit = f"{readings.state.limit_mps * KMH_PER_MPS:.0f}"
    draw_text(surface, limit, 15 * unit, WELL, bold=True, center=roundel)
    tone = theme.DANGER if readings.is_overspeed else theme.TEXT
    speed = f"{readings.moment.speed_mps * KMH_PER_MPS:.0f}"
    draw_text(surface, speed, 32 * unit, tone, bold=True, midright=(134 * unit, y))
    draw_text(surface, "km/h", 15 * unit, theme.MUTED, midleft=(140 * unit, y + 6 * unit))
