"""Says in plain words what the pointer is resting on."""

from collections.abc import Callable, Sequence
from typing import Protocol

import pygame

from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.widgets.base import Widget
from railsim.ui.widgets.cards import Line, draw_card

Finder = Callable[[tuple[int, int]], Sequence[Explanation]]
"""What is at a point of the window. It is asked only while the pointer rests."""

SHOWN_AFTER_S, GONE_AFTER_S = 0.35, 15.0
MOST_AT_ONCE = 3
_WIDTH = 300


class Clocked(Protocol):
    @property
    def scale(self) -> float: ...

    @property
    def now_s(self) -> float: ...


class Explainer(Widget):
    """Add it to a form last, so that its card lies over the other widgets."""

    def __init__(self, window: Clocked, *finders: Finder) -> None:
        super().__init__(pygame.Rect(), "Explanation")
        self.shown: Sequence[Explanation] = ()
        self.spares = pygame.Rect()  # a picture that cards about it stand to the left of
        self._window, self._finders = window, list(finders)
        self._moved_s: float | None = None  # a pointer that was merely left here asks nothing

    def ask(self, finder: Finder) -> None:
        self._finders.append(finder)

    def add(self, place: pygame.Rect, *explanations: Explanation) -> None:
        """Explain something that stays in one place."""
        self.ask(lambda point: explanations if place.collidepoint(point) else ())

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEMOTION:
            self._moved_s = None if any(event.buttons) else self._window.now_s
        elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN, pygame.WINDOWLEAVE):
            self._moved_s = None
        return False

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        self.shown = ()
        if self._moved_s is None:
            return
        if SHOWN_AFTER_S <= self._window.now_s - self._moved_s < GONE_AFTER_S:
            self.shown = next(filter(None, (find(pointer) for find in self._finders)), ())
        if self.shown:
            self._draw_card(surface, pointer)

    def _draw_card(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        """On whichever sides of the pointer have more room."""
        lines = []
        for title, text in self.shown[:MOST_AT_ONCE]:
            lines += [Line(title, 14, theme.ACCENT, True), Line(text, theme.SMALL_SIZE)]
        scale, (x, y) = self._window.scale, pointer
        across, dx = ("left", 14) if x < surface.width / 2 else ("right", -10)
        if self.spares.collidepoint(pointer) and self.spares.left > _WIDTH * scale:
            across, x, dx = "right", self.spares.left, -4
        down, dy = ("top", 18) if y < surface.height / 2 else ("bottom", -10)
        corner = {down + across: (x + dx * scale, y + dy * scale)}
        card = draw_card(surface, lines, _WIDTH, scale, **corner)
        pygame.draw.rect(surface, theme.LINE, card, 1, round(theme.RADIUS * scale))
