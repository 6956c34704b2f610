"""The widgets of one screen."""

from collections.abc import Callable, Mapping
from typing import Protocol

import pygame

from railsim.ui import theme
from railsim.ui.text import font, label
from railsim.ui.theme import Colour
from railsim.ui.widgets.base import Widget, draw_panel, is_key
from railsim.ui.widgets.buttons import Button, Choice, Segments, Style, Toggle
from railsim.ui.widgets.fields import Slider, TextField
from railsim.ui.widgets.focus import Focus
from railsim.ui.widgets.label import Label
from railsim.ui.widgets.layout import cut_right
from railsim.ui.widgets.manager import Manager

Offers = dict[str, Callable[[], object]]
"""What each of some buttons does, by its caption."""
TIP_AFTER_S = 0.5


class FormHost(Protocol):
    size: tuple[int, int]
    pointer: tuple[int, int]
    frame_s: float  # how long the last frame really took
    idle_s: float

    @property
    def scale(self) -> float: ...
    def px(self, size: float) -> int: ...
    def open_menu[Value](
        self, choice: Choice[Value], on_choose: Callable[[Value], object]
    ) -> None: ...


class Form:
    """Each method makes a widget at a rectangle in window pixels, and returns it."""

    def __init__(self, app: FormHost) -> None:
        self._app = app
        self._scale = app.scale
        self._manager = Manager(app.size, app.scale)
        self.widgets: list[Widget] = []
        self.focus = Focus(self.widgets)

    def add[AnyWidget: Widget](self, widget: AnyWidget) -> AnyWidget:
        self.widgets.append(widget)
        return widget

    def label(
        self,
        rect: pygame.Rect,
        text: str,
        size: float = theme.BODY_SIZE,
        colour: Colour = theme.TEXT,
        *,
        bold: bool = False,
        wraps: bool = False,
    ) -> Label:
        return self.add(Label(rect, text, size * self._scale, colour, bold, wraps))

    def button(
        self,
        rect: pygame.Rect,
        text: str,
        on_press: Callable[[], object],
        style: Style = "plain",
        *,
        icon: str = "",
        tip: str = "",
    ) -> Button:
        return self.add(Button(self._manager, self._scale, rect, text, on_press, style, icon, tip))

    def offer(self, row: pygame.Rect, offers: Offers) -> None:
        """Cut buttons off the right of a row. The last is the main one, which Enter presses."""
        px = self._app.px
        for index, (text, on_press) in enumerate(reversed(offers.items())):
            width = max(px(110), font(px(theme.BODY_SIZE), True).size(text)[0] + px(44))
            place = cut_right(row, width, px(8))
            if index:
                self.button(place, text, on_press)
            else:
                self.focus.button = self.button(place, text, on_press, "primary")

    def choice[Value](
        self,
        rect: pygame.Rect,
        name: str,
        options: Mapping[Value, str],
        value: Value,
        on_change: Callable[[Value], object],
    ) -> Choice[Value]:
        def choose(option: Value) -> None:
            choice.value = option
            on_change(option)

        def open_menu() -> None:
            self._app.open_menu(choice, choose)

        choice = Choice(self._manager, self._scale, rect, name, options, value, open_menu)
        return self.add(choice)

    def segments[Value](
        self,
        rect: pygame.Rect,
        name: str,
        options: Mapping[Value, str],
        value: Value | None,
        on_change: Callable[[Value], object],
    ) -> Segments[Value]:
        return self.add(Segments(self._scale, rect, name, options, value, on_change))

    def toggle(
        self, rect: pygame.Rect, text: str, value: bool, on_change: Callable[[bool], object]
    ) -> Toggle:
        return self.add(Toggle(self._scale, rect, text, value, on_change))

    def slider(
        self,
        rect: pygame.Rect,
        name: str,
        span: tuple[float, float],
        step: float,
        value: float | None,
        on_change: Callable[[float], object],
    ) -> Slider:
        return self.add(Slider(self._scale, rect, name, span, step, value, on_change))

    def field(
        self,
        rect: pygame.Rect,
        name: str,
        text: str = "",
        *,
        max_length: int = 200,
        hint: str = "",
        on_change: Callable[[str], object] | None = None,
        on_enter: Callable[[], object] | None = None,
    ) -> TextField:
        details = name, text, max_length, hint, on_change, on_enter
        return self.add(TextField(self._manager, self._scale, rect, *details))

    @property
    def fields(self) -> list[TextField]:
        return [widget for widget in self.widgets if isinstance(widget, TextField)]

    @property
    def is_typing(self) -> bool:
        return any(field.is_focused for field in self.fields)

    def handle(self, event: pygame.Event) -> bool:
        """While a field has the keyboard, only Escape and function keys go further."""
        if is_key(event, pygame.K_TAB) and (fields := self.fields):
            step = -1 if event.mod & pygame.KMOD_SHIFT else 1
            focused = [index for index, field in enumerate(fields) if field.is_focused]
            fields[(focused[0] + step) % len(fields) if focused else 0].focus()
            return True
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            for field in self.fields:
                if field.is_focused and not field.rect.collidepoint(event.pos):
                    self._manager.set_focus_set(None)
                    self._manager.wake()
        if not self.is_typing and self.focus.press(event):
            return True
        if any(widget.handle(event) for widget in reversed(self.widgets)):
            return True
        self._manager.wake()
        is_used = self._manager.process_events(event)
        for field in self.fields:
            field.report_change()
        if event.type == pygame.KEYDOWN and self.is_typing:
            return not (event.key == pygame.K_ESCAPE or pygame.K_F1 <= event.key <= pygame.K_F12)
        return bool(is_used)

    def draw(self, surface: pygame.Surface, is_live: bool) -> None:
        """A form that is not live lies under a dialog, and ignores the pointer."""
        pointer = self._app.pointer if is_live else (-1, -1)
        if self.is_typing:
            self._manager.wake()  # for the blinking cursor
        self._manager.keep_up(pointer, self._app.frame_s)
        self._manager.draw_ui(surface)
        for widget in self.widgets:
            widget.draw(surface, pointer)
        self.focus.draw(surface, self._scale)
        if self._app.idle_s > TIP_AFTER_S:
            for widget in self.widgets:
                if widget.tip and widget.rect.collidepoint(pointer):
                    self._draw_tip(surface, widget)

    def _draw_tip(self, surface: pygame.Surface, widget: Widget) -> None:
        px, window = self._app.px, surface.get_rect()
        words = label(widget.tip, px(theme.SMALL_SIZE), theme.TEXT)
        box = words.get_rect(center=widget.rect.center).inflate(px(16), px(10))
        box.top = widget.rect.bottom + px(6)
        if box.bottom > window.bottom:
            box.bottom = widget.rect.top - px(6)
        box.clamp_ip(window)
        draw_panel(surface, box, self._scale, theme.BACKGROUND, theme.LINE)
        surface.blit(words, words.get_rect(center=box.center))
