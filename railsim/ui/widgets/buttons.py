"""Buttons, and the controls that are pressed like them."""

from collections.abc import Callable, Mapping
from itertools import accumulate, pairwise
from typing import Any, Literal

import pygame
from pygame_gui.core import ObjectID
from pygame_gui.elements import UIButton

from railsim.ui import theme
from railsim.ui.text import draw_text, font, label, shortened
from railsim.ui.widgets.base import Widget, draw_panel, is_click
from railsim.ui.widgets.icons import icon
from railsim.ui.widgets.manager import Manager

Style = Literal["plain", "primary", "danger", "quiet"]


class Button(Widget):
    """Its caption is drawn here, because pygame_gui would look users' text up as a translation."""

    def __init__(
        self,
        manager: Manager,
        scale: float,
        rect: pygame.Rect,
        text: str,
        on_press: Callable[[], object],
        style: Style = "plain",
        icon_name: str = "",
        tip: str = "",
    ) -> None:
        super().__init__(rect, text or tip, tip)
        self.text = text
        self.icon = icon_name
        self.on_press = on_press
        self._scale = scale
        self._is_filled = style in ("primary", "danger")
        self._manager = manager
        self._look: object = None
        self._caption: list[tuple[pygame.Surface, pygame.Rect]] = []
        self._element: Any = UIButton(
            self.rect,
            "",
            manager,
            object_id=ObjectID(None, None if style == "plain" else f"@{style}"),
            command=lambda: on_press(),
        )

    @property
    def is_enabled(self) -> bool:
        return bool(self._element.is_enabled)

    @is_enabled.setter
    def is_enabled(self, is_enabled: bool) -> None:
        if is_enabled != self.is_enabled:
            (self._element.enable if is_enabled else self._element.disable)()
            self._manager.wake()

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        if (look := (self.text, self.icon, self.is_enabled)) != self._look:
            self._look, self._caption = look, self._lay_out_caption()
        surface.fblits(self._caption)

    def _lay_out_caption(self) -> list[tuple[pygame.Surface, pygame.Rect]]:
        colour = theme.BACKGROUND if self._is_filled else theme.TEXT
        colour = colour if self.is_enabled else theme.blend(theme.LINE, theme.MUTED, 0.4)
        size_px, gap = round(theme.BODY_SIZE * self._scale), round(6 * self._scale)
        parts = [icon(self.icon, round(18 * self._scale), colour)] if self.icon else []
        if self.text:
            room = self.rect.width - 2 * gap - sum(part.width + gap for part in parts)
            parts.append(label(shortened(self.text, size_px, room, True), size_px, colour, True))
        x = self.rect.centerx - (sum(part.width + gap for part in parts) - gap) // 2
        caption = []
        for part in parts:
            caption.append((part, part.get_rect(midleft=(x, self.rect.centery))))
            x += part.width + gap
        return caption


class Choice[Value](Button):
    """Shows the chosen option, and opens a menu of the rest."""

    def __init__(
        self,
        manager: Manager,
        scale: float,
        rect: pygame.Rect,
        name: str,
        options: Mapping[Value, str],
        value: Value,
        on_press: Callable[[], object],
    ) -> None:
        super().__init__(manager, scale, rect, name, on_press)
        self.options = options
        self.value = value

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        colour = theme.TEXT if self.is_enabled else theme.MUTED
        size_px, inside = theme.BODY_SIZE * self._scale, self.rect.inflate(-20 * self._scale, 0)
        arrow = icon("down", round(18 * self._scale), theme.MUTED)
        surface.blit(arrow, arrow.get_rect(midright=inside.move(4 * self._scale, 0).midright))
        shown = shortened(self.options.get(self.value, ""), size_px, inside.width - arrow.width)
        draw_text(surface, shown, size_px, colour, midleft=inside.midleft)


class Segments[Value](Widget):
    """A few options side by side, of which at most one is chosen."""

    def __init__(
        self,
        scale: float,
        rect: pygame.Rect,
        name: str,
        options: Mapping[Value, str],
        value: Value | None,
        on_change: Callable[[Value], object],
    ) -> None:
        super().__init__(rect, name)
        self.options = options
        self.value = value
        self._scale = scale
        self._on_change = on_change
        self._size_px = round((theme.BODY_SIZE - 1) * scale)
        # Each caption gets the same margins.
        widths = [font(self._size_px, True).size(caption)[0] for caption in options.values()]
        spare = (rect.width - sum(widths)) / len(options)
        edges = [*map(round, accumulate((width + spare for width in widths), initial=rect.left))]
        self.places = {
            option: pygame.Rect(left, rect.top, right - left, rect.height)
            for option, (left, right) in zip(options, pairwise(edges), strict=True)
        }

    def handle(self, event: pygame.Event) -> bool:
        for option, place in self.places.items():
            if is_click(event, place):
                self.value = option
                self._on_change(option)
                return True
        return False

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        draw_panel(surface, self.rect, self._scale, theme.RAISED)
        size_px, inset = self._size_px, -round(6 * self._scale)
        for option, place in self.places.items():
            is_chosen = option == self.value
            if is_chosen or place.collidepoint(pointer):
                fill = theme.blend(theme.RAISED, theme.ACCENT, 0.3) if is_chosen else theme.LINE
                draw_panel(surface, place.inflate(inset, inset), 0.7 * self._scale, fill)
            caption = shortened(self.options[option], size_px, place.width + inset, True)
            colour = theme.TEXT if is_chosen else theme.MUTED
            draw_text(surface, caption, size_px, colour, bold=True, center=place.center)


class Toggle(Widget):
    def __init__(
        self,
        scale: float,
        rect: pygame.Rect,
        text: str,
        value: bool,
        on_change: Callable[[bool], object],
    ) -> None:
        super().__init__(rect, text)
        self.value = value
        self._scale = scale
        self._on_change = on_change

    def handle(self, event: pygame.Event) -> bool:
        if is_pressed := is_click(event, self.rect):
            self.value = not self.value
            self._on_change(self.value)
        return is_pressed

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        radius, size_px = round(10 * self._scale), theme.BODY_SIZE * self._scale
        track = pygame.Rect(self.rect.left, self.rect.centery - radius, 3.8 * radius, 2 * radius)
        fill = theme.ACCENT if self.value else theme.LINE
        pygame.draw.rect(surface, fill, track, border_radius=radius)
        knob_x = track.right - radius if self.value else track.left + radius
        pygame.draw.aacircle(surface, theme.TEXT, (knob_x - 0.5, track.centery - 0.5), 0.7 * radius)
        caption = shortened(self.name, size_px, self.rect.right - track.right - radius)
        draw_text(surface, caption, size_px, midleft=(track.right + radius, track.centery))
