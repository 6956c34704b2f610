"""Words that stay put."""

import pygame

from railsim.ui.text import draw_paragraph, draw_text, shortened
from railsim.ui.theme import Colour
from railsim.ui.widgets.base import Widget


class Label(Widget):
    """One line, shortened to fit, or a wrapped paragraph that starts at the top."""

    def __init__(
        self, rect: pygame.Rect, text: str, size_px: float, colour: Colour, bold: bool, wraps: bool
    ) -> None:
        super().__init__(rect, "")
        self.text = text
        self.colour = colour
        self._size_px, self._bold, self._wraps = size_px, bold, wraps

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        rect, size_px, bold = self.rect, self._size_px, self._bold
        if self._wraps:
            draw_paragraph(
                surface,
                self.text,
                size_px,
                rect.width,
                self.colour,
                bold=bold,
                topleft=rect.topleft,
            )
        else:
            line = shortened(self.text, size_px, rect.width, bold)
            draw_text(surface, line, size_px, self.colour, bold=bold, midleft=rect.midleft)
