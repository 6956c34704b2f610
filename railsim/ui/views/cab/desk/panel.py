"""One instrument's part of the desk, drawn on in desk units."""

from pygame import Rect

from railsim.ui import theme
from railsim.ui.text import draw_text, label
from railsim.ui.theme import Colour
from railsim.ui.views.cab.canvas import Box, Canvas, Point, Tone

MIN_TEXT_PX = 6.5
"""Smaller words would be a smudge, so a small pane goes without them."""
WELL: Colour = (9, 12, 18)
BEZEL_TOP, BEZEL_FOOT = (96, 108, 128), (30, 37, 50)


class Panel:
    def __init__(self, canvas: Canvas, place: Rect, unit: float) -> None:
        self.canvas, self.unit = canvas, unit
        self._left, self._top = place.topleft
        self.width, self.height = place.width / unit, place.height / unit
        self.middle = self.width / 2

    def at(self, x: float, y: float) -> Point:
        return self._left + x * self.unit, self._top + y * self.unit

    def box(self, box: Box, radius: float, tone: Tone, lower: Tone | None = None) -> None:
        x, y, width, height = box
        scaled = (*self.at(x, y), width * self.unit, height * self.unit)
        self.canvas.box(scaled, radius * self.unit, tone, 1.0, lower)

    def disc(self, centre: Point, radius: float, tone: Tone, lower: Tone | None = None) -> None:
        self.canvas.disc(self.at(*centre), radius * self.unit, tone, 1.0, lower)

    def line(self, start: Point, end: Point, width: float, tone: Tone, tip: float = 1.0) -> None:
        self.canvas.line(self.at(*start), self.at(*end), width * self.unit, tone, tip)

    def arc(self, centre: Point, radii: Point, degrees: Point, tone: Tone) -> None:
        scaled = (radii[0] * self.unit, radii[1] * self.unit)
        self.canvas.arc(self.at(*centre), scaled, degrees, tone)

    def halo(self, centre: Point, radius: float, tone: Tone, strength: float) -> None:
        self.canvas.halo(self.at(*centre), radius * self.unit, tone, strength)

    def text(
        self,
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
            while len(text) > 1 and (width := label(text, size_px, colour, True).width) > room_px:
                text = text[: min(len(text) - 2, int(len(text) * room_px / width))] + "…"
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
