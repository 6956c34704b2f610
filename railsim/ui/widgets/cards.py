"""Words laid over a picture, and pictures of keys."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import pygame

from railsim.ui import theme
from railsim.ui.text import draw_text, label, paragraph
from railsim.ui.theme import Colour
from railsim.ui.widgets.base import draw_panel

CARD_OPACITY = 228


class Line(NamedTuple):
    text: str
    size: float = theme.BODY_SIZE
    colour: Colour = theme.TEXT
    bold: bool = False


def draw_card(
    surface: pygame.Surface,
    lines: Sequence[Line],
    width: float,
    scale: float,
    **anchor: tuple[float, float],
) -> pygame.Rect:
    """Lines on smoked glass, wrapped to at most a width."""
    image = _card(tuple(line for line in lines if line.text), width, scale)
    return surface.blit(image, image.get_rect(**anchor))


@lru_cache(maxsize=16)
def _card(lines: tuple[Line, ...], width: float, scale: float) -> pygame.Surface:
    margin, gap = round(11 * scale), round(3 * scale)
    images = [
        paragraph(text, round(size * scale), round(width * scale) - 2 * margin, colour, bold)
        for text, size, colour, bold in lines
    ]
    widest = max(image.get_bounding_rect().right for image in images)
    height = sum(image.height + gap for image in images) - gap
    card = pygame.Surface((widest + 2 * margin, height + 1.6 * margin), pygame.SRCALPHA)
    glass = (*theme.BACKGROUND, CARD_OPACITY)
    pygame.draw.rect(card, glass, card.get_rect(), border_radius=round(theme.RADIUS * scale))
    top = round(0.8 * margin)
    for image in images:
        top = card.blit(image, (margin, top)).bottom + gap
    return card


def draw_key(
    surface: pygame.Surface, name: str, meaning: str, scale: float, midleft: tuple[int, int]
) -> int:
    """A key's cap with its meaning beside it. Returns where the next one may start."""
    size_px = round(theme.SMALL_SIZE * scale)
    words = label(name, size_px, theme.TEXT, True)
    cap = pygame.Rect(0, 0, max(24 * scale, words.width + 14 * scale), 24 * scale)
    cap.midleft = midleft
    draw_panel(surface, cap, 0.6 * scale, theme.RAISED, theme.LINE)
    surface.blit(words, words.get_rect(center=cap.center))
    after = draw_text(
        surface, meaning, size_px, theme.MUTED, midleft=cap.move(7 * scale, 0).midright
    )
    return after.right + round(16 * scale)


def draw_progress(surface: pygame.Surface, bar: pygame.Rect, share: float) -> None:
    pygame.draw.rect(surface, theme.LINE, bar, border_radius=bar.height)
    done = bar.move_to(width=max(bar.height, round(bar.width * share)))
    pygame.draw.rect(surface, theme.ACCENT, done, border_radius=bar.height)
