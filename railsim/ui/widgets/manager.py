"""pygame_gui in railsim's palette. PYGAME_GUI INTERNALS: only this builds on its theme loader."""

from functools import lru_cache
from typing import Any

import pygame
import pygame_gui
from pygame_gui.core import BlockingThreadedResourceLoader, UIAppearanceTheme

from railsim.ui import text, theme
from railsim.ui.theme import Colour

SETTLING_FRAMES = 10
"""pygame_gui redraws an element's looks one to a frame."""


class Manager(pygame_gui.UIManager):
    """Shares one theme for each scale, and takes the pointer from events, which are in pixels."""

    def __init__(self, size: tuple[int, int], scale: float) -> None:
        self._scale = scale
        super().__init__(size, enable_live_theme_updates=False)
        self._pointer = (-1, -1)
        self.wake()

    def wake(self) -> None:
        self._frames_to_settle = SETTLING_FRAMES

    def keep_up(self, pointer: tuple[int, int], elapsed_s: float) -> None:
        """Update, unless nothing has happened lately: an idle update costs a tenth of a frame."""
        if pointer != self._pointer:
            self._pointer = pointer
            self.wake()
        if self._frames_to_settle:
            self._frames_to_settle -= 1
            self.update(elapsed_s)

    def create_new_theme(self, theme_path: Any = None) -> UIAppearanceTheme:
        return _theme_at(round(theme.BODY_SIZE * self._scale))

    def get_mouse_position(self) -> tuple[int, int]:
        return self._pointer


@lru_cache(maxsize=2)
def _theme_at(text_px: int) -> UIAppearanceTheme:
    scale = text_px / theme.BODY_SIZE
    shape = {
        "shape": "rounded_rectangle",
        "shape_corner_radius": str(round(0.75 * theme.RADIUS * scale)),
        "border_width": "0",
        "shadow_width": "0",
    }
    typeface = {"name": "inter", "size": str(text_px), "regular_path": str(text.REGULAR_FONT)}
    field_colours = _colours(
        dark_bg=theme.BACKGROUND,
        normal_border=theme.LINE,
        normal_text=theme.TEXT,
        selected_text=theme.BACKGROUND,
        selected_bg=theme.ACCENT,
        text_cursor=theme.ACCENT,
    )
    border_px = max(1, round(scale))
    field_shape = shape | {"border_width": str(border_px), "padding": f"{round(5 * scale)},0"}
    pygame.font.init()
    loader: Any = BlockingThreadedResourceLoader()  # type: ignore[no-untyped-call]
    loaded = UIAppearanceTheme(loader, "en")
    loaded.load_theme(
        {
            "button": {"colours": _button_colours(theme.RAISED), "misc": shape},
            "@primary": {"colours": _button_colours(theme.ACCENT)},
            "@danger": {"colours": _button_colours(theme.DANGER)},
            "@quiet": {"colours": _button_colours(theme.PANEL, disabled=theme.PANEL)},
            "text_entry_line": {"colours": field_colours, "misc": field_shape, "font": typeface},
        }
    )
    loader.start()
    loader.update()
    return loaded


def _button_colours(fill: Colour, disabled: Colour | None = None) -> dict[str, str]:
    return _colours(
        normal_bg=fill,
        selected_bg=fill,
        hovered_bg=theme.blend(fill, theme.TEXT, 0.12),
        active_bg=theme.blend(fill, theme.BACKGROUND, 0.25),
        disabled_bg=disabled or theme.blend(theme.PANEL, theme.RAISED, 0.5),
    )


def _colours(**colours: Colour) -> dict[str, str]:
    return {name: pygame.Color(colour).hex for name, colour in colours.items()}
