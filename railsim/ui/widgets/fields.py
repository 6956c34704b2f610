"""Places to type a value, or slide to one."""

from collections.abc import Callable

import pygame
from pygame_gui.elements import UITextEntryLine

from railsim.files.errors import UserError
from railsim.ui import theme
from railsim.ui.text import draw_text
from railsim.ui.widgets.base import Drag, Widget, is_key, share_along
from railsim.ui.widgets.manager import Manager


class TextField(Widget):
    def __init__(
        self,
        manager: Manager,
        scale: float,
        rect: pygame.Rect,
        name: str,
        text: str,
        max_length: int,
        hint: str,
        on_change: Callable[[str], object] | None,
        on_enter: Callable[[], object] | None,
    ) -> None:
        super().__init__(rect, name)
        self._scale = scale
        self._hint = hint
        self._manager = manager
        self._on_change = on_change
        self._on_enter = on_enter
        self._element = UITextEntryLine(self.rect, manager)
        self._element.set_text_length_limit(max_length)
        self.text = text

    @property
    def text(self) -> str:
        return self._element.get_text()

    @text.setter
    def text(self, text: str) -> None:
        self._element.set_text(text[: self._element.length_limit])
        self._reported = self.text
        self._manager.wake()

    @property
    def is_focused(self) -> bool:
        return bool(self._element.is_focused)

    def focus(self, selects_all: bool = True) -> None:
        """Take the keyboard. Typing replaces text that is selected."""
        self._manager.set_focus_set(self._element)
        self._element.edit_position = len(self.text)
        self._element.select_range = [0, len(self.text) * selects_all]

    def handle(self, event: pygame.Event) -> bool:
        if not (self.is_focused and is_key(event, pygame.K_RETURN, pygame.K_KP_ENTER)):
            return False
        if self._on_enter:
            self._on_enter()
        return self._on_enter is not None

    def report_change(self) -> None:
        if self.text != self._reported:
            self._reported = self.text
            if self._on_change:
                self._on_change(self.text)

    def whole_number(self, low: int, high: int) -> int:
        """The text as a number, or a UserError that names the field."""
        try:
            if low <= (number := int(self.text)) <= high:
                return number
        except ValueError:
            pass
        raise UserError(f"{self.name}: give a whole number from {low} to {high}, not '{self.text}'")

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        if self.is_focused:
            radius = round(0.75 * theme.RADIUS * self._scale)
            pygame.draw.rect(
                surface, theme.ACCENT, self.rect, max(1, round(self._scale)), border_radius=radius
            )
        elif not self.text:
            start = self.rect.move(10 * self._scale, 0).midleft
            draw_text(
                surface, self._hint, theme.BODY_SIZE * self._scale, theme.MUTED, midleft=start
            )


class Slider(Widget):
    """With a value of None it shows no knob until it is touched."""

    def __init__(
        self,
        scale: float,
        rect: pygame.Rect,
        name: str,
        span: tuple[float, float],
        step: float,
        value: float | None,
        on_change: Callable[[float], object],
    ) -> None:
        super().__init__(rect, name)
        self.value = value
        self.span = span
        self._step = step
        self._on_change = on_change
        self._radius = round(8 * scale)
        self._track = self.rect.inflate(-2 * self._radius, round(5 * scale) - rect.height)
        self._drag = Drag()

    def handle(self, event: pygame.Event) -> bool:
        if not self._drag.follow(event, self.rect):
            return False
        low, high = self.span
        steps = round(share_along(self._track, event.pos[0]) * (high - low) / self._step)
        value = min(high, round(low + steps * self._step, 9))
        if value != self.value:
            self.value = value
            self._on_change(value)
        return True

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        pygame.draw.rect(surface, theme.LINE, self._track, border_radius=self._radius)
        if self.value is not None:
            low, high = self.span
            filled = self._track.copy()
            filled.width = round(filled.width * (self.value - low) / ((high - low) or 1))
            pygame.draw.rect(surface, theme.ACCENT, filled, border_radius=self._radius)
            pygame.draw.aacircle(surface, theme.TEXT, filled.midright, self._radius - 1)
