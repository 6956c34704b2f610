"""What a newcomer is told, over a train that is already moving."""

from collections.abc import Callable

import pygame

from railsim.ui import theme
from railsim.ui.screen import Context
from railsim.ui.widgets.base import Widget, is_click, is_key
from railsim.ui.widgets.cards import Line, draw_card

_LINES = (
    Line("Nobody taught this driver", theme.HEADING_SIZE, bold=True),
    Line(
        "It is a small neural network, bred by keeping the best of many drivers and mutating them. "
        "Its brain is at work on the right. Open Evolve to breed your own, or Drive to race it.",
        theme.BODY_SIZE - 1,
    ),
    Line("Click to close", theme.SMALL_SIZE, theme.ACCENT, True),
)


class Welcome(Widget):
    def __init__(self, app: Context, cab: pygame.Rect, on_dismiss: Callable[[], None]) -> None:
        super().__init__(pygame.Rect(), "Welcome")
        self._corner = cab.right - app.px(10), cab.top + app.px(10)
        self._scale, self._on_dismiss = app.scale, on_dismiss

    def handle(self, event: pygame.Event) -> bool:
        if is_dismissed := is_click(event, self.rect) or is_key(event, pygame.K_ESCAPE):
            self._on_dismiss()
        return is_dismissed

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        self.rect = draw_card(surface, _LINES, 290, self._scale, topright=self._corner)
