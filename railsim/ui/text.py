"""Text, with fonts and rendered labels cached."""

from bisect import bisect_right
from datetime import datetime
from functools import lru_cache

import pygame

from railsim.paths import ASSETS_DIR
from railsim.ui import theme
from railsim.ui.theme import Colour

REGULAR_FONT = ASSETS_DIR / "fonts" / "Inter-Regular.otf"
BOLD_FONT = ASSETS_DIR / "fonts" / "Inter-SemiBold.otf"
LINE_SPACING = 1.35
MAX_LINE_CHARACTERS = 400
_CONTROLS_AS_SPACES = dict.fromkeys(range(32), " ")


@lru_cache(maxsize=128)
def font(size_px: int, bold: bool = False, spacing: float | None = None) -> pygame.Font:
    pygame.font.init()
    typeface = pygame.Font(BOLD_FONT if bold else REGULAR_FONT, max(1, size_px))
    if spacing:
        typeface.set_linesize(round(spacing * size_px))
    return typeface


@lru_cache(maxsize=1024)
def label(text: str, size_px: int, colour: Colour, bold: bool = False) -> pygame.Surface:
    return font(size_px, bold).render(text.replace("\0", ""), True, colour)


def blit_at(
    surface: pygame.Surface, image: pygame.Surface, **anchor: tuple[float, float]
) -> pygame.Rect:
    place = image.get_rect(**anchor)
    surface.blit(image, place)
    return place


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
    return blit_at(surface, label(text, round(size_px), colour, bold), **anchor)


@lru_cache(maxsize=1024)
def shortened(text: str, size_px: float, width_px: float, bold: bool = False) -> str:
    """One line of text, ending in an ellipsis if it would not fit the width."""
    measure = font(round(size_px), bold).size
    text = text[:MAX_LINE_CHARACTERS].translate(_CONTROLS_AS_SPACES)
    if measure(text)[0] <= width_px:
        return text
    too_long = bisect_right(range(len(text)), width_px, key=lambda n: measure(text[:n] + "…")[0])
    return text[: max(0, too_long - 1)].rstrip() + "…"


def two_lines(text: str, size_px: float, width_px: float, bold: bool = False) -> list[str]:
    """A name on one line if it fits, and otherwise on two, of which the second may be shortened."""
    first = shortened(text, size_px, width_px, bold)
    if first == text:
        return [text]
    fits = len(first) - 1
    comma, space = text.rfind(", ", 0, fits + 1) + 1, text.rfind(" ", 0, fits + 1)
    end = comma or (space if space > 0 else fits)
    return [text[:end], shortened(text[end:].lstrip(), size_px, width_px, bold)]


@lru_cache(maxsize=128)
def paragraph(
    text: str, size_px: int, width_px: int, colour: Colour = theme.TEXT, bold: bool = False
) -> pygame.Surface:
    """Text wrapped to a width."""
    typeface = font(size_px, bold, LINE_SPACING)
    return typeface.render(text.replace("\0", ""), True, colour, None, max(1, width_px))


def draw_paragraph(
    surface: pygame.Surface,
    text: str,
    size_px: float,
    width_px: float,
    colour: Colour = theme.TEXT,
    *,
    bold: bool = False,
    **anchor: tuple[float, float],
) -> pygame.Rect:
    image = paragraph(text, round(size_px), round(width_px), colour, bold)
    return blit_at(surface, image, **anchor)


def minutes_and_seconds(time_s: float) -> str:
    minutes, seconds = divmod(int(time_s), 60)
    return f"{minutes}:{seconds:02}"


def date_text(moment: datetime | None) -> str:
    try:
        return f"{moment.astimezone():%Y-%m-%d %H:%M}" if moment else "–"
    except OverflowError, OSError, ValueError:  # a date beyond this system's calendar
        return "–"


def signed(points: float) -> str:
    return f"{points:+.1f}".replace("-", "−")


def lateness_text(lateness_s: float, on_time_s: float = 5.0) -> str:
    if abs(lateness_s) < on_time_s:
        return "On time"
    return f"{minutes_and_seconds(abs(lateness_s))} {'late' if lateness_s > 0 else 'early'}"
