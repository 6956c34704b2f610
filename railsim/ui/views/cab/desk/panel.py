"""One instrument's part of the desk, drawn on in desk units."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate

from pygame import Rect

from railsim.sim.compiler.records import Table
from railsim.ui import theme
from railsim.ui.text import draw_text, label, shortened
from railsim.ui.theme import Colour
from railsim.ui.views.cab.layout import GAP
from railsim.ui.views.canvas import Box, Canvas, Point, Tone

MIN_TEXT_PX = 6
"""Smaller words would be a smudge, so a small pane goes without them."""
WELL: Colour = (9, 12, 18)
BEZEL_TOP, BEZEL_FOOT = (96, 108, 128), (30, 37, 50)


def deferred[**Arguments](
    draw: Callable[Concatenate[Panel, Arguments], None],
) -> Callable[Concatenate[Panel, Arguments], None]:
    """Note the call for `Panel.show`, instead of drawing at once."""

    @wraps(draw)
    def note(panel: Panel, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> None:
        panel.pending.append((draw, arguments, named))

    return note


class Panel:
    """Most readings last many frames, so a panel is repainted only when its drawing changes."""

    def __init__(self, canvas: Canvas, place: Rect, unit: float) -> None:
        self.canvas, self.unit = canvas, unit
        self._left, self._top = place.topleft
        self.width, self.height = place.width / unit, place.height / unit
        self.middle = self.width / 2
        self.pending: list[Any] = []
        self._shown: list[Any] = []
        area = place.inflate(GAP * unit, 2 * GAP * unit).clip(canvas.surface.get_rect())
        self._pixels = canvas.pixels[area.top : area.bottom, area.left : area.right]
        self._backing = self._pixels.copy()
        self._lower: list[Any] = []
        self._lower_pixels = self._backing

    def settle(self) -> None:
        """What has been noted so far seldom changes, so keep its picture to draw the rest over."""
        if self.pending != self._lower:
            self._paint(self._backing)
            self._lower, self._lower_pixels, self._shown = self.pending, self._pixels.copy(), []
        self.pending = []

    def show(self) -> None:
        if self.pending != self._shown:
            self._paint(self._lower_pixels)
        self._shown, self.pending = self.pending, []

    def _paint(self, backing: Table) -> None:
        self._pixels[:] = backing
        for draw, arguments, named in self.pending:
            draw(self, *arguments, **named)

    def fix(self) -> None:
        """Make what has been drawn the backing for all that follows."""
        self.show()
        self._backing = self._lower_pixels = self._pixels.copy()
        self._shown = []

    def at(self, x: float, y: float) -> Point:
        return self._left + x * self.unit, self._top + y * self.unit

    @deferred
    def box(self, box: Box, radius: float, tone: Tone, lower: Tone | None = None) -> None:
        x, y, width, height = box
        scaled = (*self.at(x, y), width * self.unit, height * self.unit)
        self.canvas.box(scaled, radius * self.unit, tone, 1.0, lower)

    @deferred
    def disc(self, centre: Point, radius: float, tone: Tone, lower: Tone | None = None) -> None:
        self.canvas.disc(self.at(*centre), radius * self.unit, tone, 1.0, lower)

    @deferred
    def line(self, start: Point, end: Point, width: float, tone: Tone, tip: float = 1.0) -> None:
        self.canvas.line(self.at(*start), self.at(*end), width * self.unit, tone, tip)

    @deferred
    def arc(self, centre: Point, radii: Point, degrees: Point, tone: Tone) -> None:
        scaled = (radii[0] * self.unit, radii[1] * self.unit)
        self.canvas.arc(self.at(*centre), scaled, degrees, tone)

    @deferred
    def halo(self, centre: Point, radius: float, tone: Tone, strength: float) -> None:
        self.canvas.halo(self.at(*centre), radius * self.unit, tone, strength)

    @deferred
    def text(
        self,
        /,
        text: str,
        size: float,
        colour: Colour = theme.TEXT,
        *,
        max_width: float = 1000,
        **anchor: Point,
    ) -> None:
        """Text that is too long is set smaller, and then cut short."""
        size_px, room_px = round(size * self.unit), max_width * self.unit
        if size_px < MIN_TEXT_PX:
            return
        if label(text, size_px, colour, True).width > room_px:
            size_px = round(size_px * 0.8)
            text = shortened(text, size_px, room_px, bold=True)
        places = {name: self.at(*point) for name, point in anchor.items()}
        draw_text(self.canvas.surface, text, size_px, colour, bold=True, **places)

    def plate(self, caption: str = "") -> None:
        """The recess that an instrument sits in."""
        self.box((0, 0, self.width, self.height + 1), 10, WELL, theme.LINE)
        self.box((1, 1, self.width - 2, self.height - 1), 9, theme.BACKGROUND, theme.PANEL)
        self.text(caption, 12, theme.MUTED, center=(self.middle, self.height - 14))

    def dial(self, centre: Point, radius: float) -> None:
        self.disc(centre, radius, BEZEL_TOP, BEZEL_FOOT)
        self.disc(centre, radius - 3, WELL, theme.PANEL)
