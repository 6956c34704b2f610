"""Working a screen's buttons with no mouse: step between them, and press the one that is lit."""

from collections.abc import Sequence

import pygame

from railsim.ui import theme
from railsim.ui.widgets.base import Widget, arrow_of, is_enter, is_key
from railsim.ui.widgets.buttons import Button


class Focus:
    def __init__(self, widgets: Sequence[Widget]) -> None:
        self._widgets = widgets
        self.button: Button | None = None

    def clear(self) -> None:
        self.button = None

    def press(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.clear()
        if not (is_enter(event) and self.button and self.button.is_enabled):
            return False
        self.button.on_press()
        return True

    def move(self, event: pygame.Event) -> None:
        """In reading order, from the first."""
        if not (step := 1 if is_key(event, pygame.K_TAB) else sum(arrow_of(event))):
            return
        buttons = [each for each in self._widgets if isinstance(each, Button) and each.is_enabled]
        buttons.sort(key=lambda button: (button.rect.top, button.rect.left))
        if self.button and self.button in buttons:
            self.button = buttons[(buttons.index(self.button) + step) % len(buttons)]
        else:
            self.button = next(iter(buttons), None)

    def draw(self, surface: pygame.Surface, scale: float) -> None:
        if self.button:
            width, radius = max(1, round(2 * scale)), round(theme.RADIUS * scale)
            ring = self.button.rect.inflate(3 * width, 3 * width)
            pygame.draw.rect(surface, theme.TEXT, ring, width, border_radius=radius)
