"""Short messages that fade by themselves."""

from dataclasses import dataclass

import pygame

from railsim.ui import theme
from railsim.ui.text import paragraph
from railsim.ui.widgets.base import draw_panel

MAX_SHOWN, MAX_CHARACTERS = 3, 600
BASE_S, READING_S_PER_CHARACTER = 2.5, 0.05


@dataclass
class Toast:
    text: str
    is_error: bool
    left_s: float


class Toasts:
    def __init__(self) -> None:
        self.shown: list[Toast] = []

    def add(self, text: str, is_error: bool) -> None:
        text = text[:MAX_CHARACTERS]
        left_s = (BASE_S + READING_S_PER_CHARACTER * len(text)) * (1.5 if is_error else 1.0)
        others = [toast for toast in self.shown if toast.text != text]
        self.shown = [*others, Toast(text, is_error, left_s)][-MAX_SHOWN:]

    def update(self, elapsed_s: float) -> None:
        for toast in self.shown:
            toast.left_s -= elapsed_s
        self.shown = [toast for toast in self.shown if toast.left_s > 0]

    def draw(self, surface: pygame.Surface, scale: float, has_bar: bool) -> None:
        top = (116 if has_bar else 62) * scale  # below a tab's controls, or above a cab's signals
        for toast in self.shown:
            words = paragraph(toast.text, round(theme.BODY_SIZE * scale), round(620 * scale))
            box = words.get_rect().inflate(32 * scale, 20 * scale)
            box.midtop = surface.width // 2, round(top)
            colour = theme.DANGER if toast.is_error else theme.ACCENT
            draw_panel(surface, box, scale, theme.blend(theme.PANEL, colour, 0.14), colour)
            surface.blit(words, words.get_rect(center=box.center))
            top = box.bottom + 8 * scale
