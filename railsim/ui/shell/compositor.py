"""Draws the screen on show, and whichever lie under it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import pygame

from railsim.ui import theme
from railsim.ui.screen import Screen
from railsim.ui.views.paint import CachedPicture

if TYPE_CHECKING:
    from railsim.ui.shell.app import App

COVERED_REDRAW_S = 0.5
"""Screens under a dialog get no updates, so little changes there but by an event."""


class Compositor:
    def __init__(self, app: "App", built: Callable[[Screen], Screen]) -> None:
        self._app, self._built = app, built
        self._covered = CachedPicture()
        self._event_count = 0

    def notice(self, event: pygame.Event) -> None:
        self._event_count += event.type != pygame.MOUSEMOTION

    def draw(self, surface: pygame.Surface) -> None:
        stack = self._app.stack
        first = max(index for index, screen in enumerate(stack) if not screen.is_overlay)
        *covered, top = stack[first:]
        if covered:
            key = tuple(covered), self._event_count, self._app.now_s // COVERED_REDRAW_S
            self._covered.show(surface, key, lambda image, _: self._draw_afresh(image, covered))
            self._draw_screen(surface, top)
        else:
            self._draw_afresh(surface, [top])

    def _draw_afresh(self, surface: pygame.Surface, screens: Sequence[Screen]) -> None:
        surface.fill(theme.BACKGROUND)
        for screen in screens:
            self._draw_screen(surface, screen)

    def _draw_screen(self, surface: pygame.Surface, screen: Screen) -> None:
        app = self._app
        layers = [screen, app.navigation] if screen.has_bar else [screen]
        for layer in layers:
            with app.reporting():
                self._built(layer).draw(surface)
        for layer in layers:
            layer.form.draw(surface, is_live=screen is app.screen)
