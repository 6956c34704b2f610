"""Signal aspects as badges that differ in shape as well as in colour."""

from functools import lru_cache

import pygame

from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import blit_at, label
from railsim.ui.views.paint import smooth_sprite

UNSEEN, DARK = -1, -2
"""What a badge shows in place of an aspect."""
NAMES = theme.ASPECT_NAMES | {UNSEEN: "Not in sight", DARK: "Dark"}
_HOUSING = (7, 9, 13)


def next_signal_shown(moment: Moment) -> int:
    """What a view may say that the next signal shows."""
    state = moment.state
    if moment.is_hand_driven and not state.signal_in_sight:
        return UNSEEN
    return DARK if moment.journey.scenario.signals[state.signal_index].is_dark else state.aspect


def terms_of(shown: int) -> list[str]:
    """In the glossary."""
    return [] if shown == UNSEEN else ["Dark signal" if shown == DARK else NAMES[shown]]


@lru_cache(maxsize=128)
def aspect_badge(aspect: int, size_px: int) -> pygame.Surface:
    """Red is a square, yellow a triangle, double yellow two triangles and green a disc."""
    colour = theme.ASPECT_COLOURS.get(aspect, theme.MUTED)

    def paint(large: pygame.Surface) -> None:
        whole, size = large.get_rect(), large.width
        pygame.draw.rect(large, _HOUSING, whole, border_radius=size // 4)
        rim = theme.blend(theme.RAISED, colour, 0.35)
        pygame.draw.rect(large, rim, whole, max(3, size // 22), border_radius=size // 4)
        lamp = whole.inflate(-0.42 * size, -0.42 * size)
        if aspect == Aspect.RED:
            pygame.draw.rect(large, colour, lamp, border_radius=size // 20)
        elif aspect == Aspect.GREEN:
            pygame.draw.circle(large, colour, whole.center, 0.32 * size)
        elif aspect == Aspect.YELLOW:
            _triangle(large, colour, 0.18, 0.77, 0.34)
        elif aspect == Aspect.DOUBLE_YELLOW:
            _triangle(large, colour, 0.1, 0.45, 0.25)
            _triangle(large, colour, 0.5, 0.85, 0.25)
        elif aspect == DARK:
            pygame.draw.line(large, colour, lamp.topleft, lamp.bottomright, size // 8)
            pygame.draw.line(large, colour, lamp.topright, lamp.bottomleft, size // 8)

    badge = smooth_sprite((size_px, size_px), paint)
    if aspect == UNSEEN:
        mark = label("?", round(0.62 * size_px), colour, True)
        blit_at(badge, mark, center=badge.get_rect().center)
    return badge


def _triangle(
    large: pygame.Surface, colour: theme.Colour, top: float, base: float, half_width: float
) -> None:
    corners = [(0.5, top), (0.5 + half_width, base), (0.5 - half_width, base)]
    pygame.draw.polygon(large, colour, [(x * large.width, y * large.height) for x, y in corners])
