"""Text, with fonts and rendered labels cached."""

from functools import lru_cache

import pygame

from railsim.paths import ASSETS_DIR
from railsim.ui import theme
from railsim.ui.theme import Colour

REGULAR_FONT = ASSETS_DIR / "fonts" / "Inter-Regular.otf"
BOLD_FONT = ASSETS_DIR / "fonts" / "Inter-SemiBold.otf"


@lru_cache(maxsize=128)
def font(size_px: int, bold: bool = False) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(BOLD_FONT if bold else REGULAR_FONT, max(1, size_px))


@lru_cache(maxsize=1024)
def label(text: str, size_px: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    return font(size_px, bold).render(text.replace("\0", ""), True, colour)


def draw_text(
    surface: pygame.Surface,
    text: str,
    size_px: float,
    colour: Colour = theme.TEXT,
    *,
    bold: bool = False,
    **anchor: tuple[float, float],
) -> pygame.Rect:
    """Draw one line at an anchor such as `midleft=(x, y)`, and return where it went."""
    image = label(text, round(size_px), colour, bold)
    place = image.get_rect(**anchor)
    surface.blit(image, place)
    return place
