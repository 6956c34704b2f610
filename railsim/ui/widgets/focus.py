"""Working a screen's buttons with no mouse: step between them, and press the one that is lit."""

from collections.abc import Sequence

import pygame

from railsim.ui import theme
from railsim.ui.widgets.base import Widget, is_enter, is_key, is_pad_button
from railsim.ui.widgets.buttons import Button


class Focus:
    def __init__(self, widgets: Sequence[Widget]) -> None:
        self._widgets = widgets
        self.button: Button | None = None

    def press(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN:
            self.button = None
        if not (is_enter(event) and self.button and self.button.is_enabled):
            return False
        self.button.on_press()
        return True

    def move(self, event: pygame.Event) -> None:
        """In reading order, from the first."""
        is_back = is_key(event, pygame.K_UP) or is_pad_button(
            event, pygame.CONTROLLER_BUTTON_DPAD_UP
        )
        is_on = is_key(event, pygame.K_DOWN, pygame.K_TAB)
        if not (is_back or is_on or is_pad_button(event, pygame.CONTROLLER_BUTTON_DPAD_DOWN)):
            return
        buttons = [each for each in self._widgets if isinstance(each, Button) and each.is_enabled]
        buttons.sort(key=lambda button: (button.rect.top, button.rect.left))
        if self.button and self.button in buttons:
            self.button = buttons[
                (buttons.index(self.button) + (-1 if is_back else 1)) % len(buttons)
            ]
        else:
            self.button = next(iter(buttons), None)

    def draw(self, surface: pygame.Surface, scale: float) -> None:
        if self.button:
            width, radius = max(1, round(2 * scale)), round(theme.RADIUS * scale)
            ring = self.button.rect.inflate(3 * width, 3 * width)
            pygame.draw.rect(surface, theme.TEXT, ring, width, border_radius=radius)
