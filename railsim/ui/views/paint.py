"""Drawing tools that the track, mind and chart views share."""

from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats, Table
from railsim.ui import theme
from railsim.ui.text import blit_at, label
from railsim.ui.theme import Colour

SMALL_PX, BODY_PX = 11, 13
"""Text sizes in a 720p window."""


def scale_of(surface: pygame.Surface) -> float:
    """The size of the window that a surface is part of, against 720p."""
    return max(0.8, theme.scale_for(surface.get_abs_parent().size))


def identity_of(trace: Table) -> int:
    """The same for every slice from the start of one run. Hold the trace while relying on it."""
    return int(trace.ctypes.data)


class CachedPicture:
    """A picture that is painted again only when its key or its size changes."""

    def __init__(self) -> None:
        self._key: Hashable = None
        self._image = pygame.Surface((0, 0))

    def show(
        self, surface: pygame.Surface, key: Hashable, paint: Callable[[pygame.Surface, float], None]
    ) -> None:
        """`paint` is given the picture and the window's scale."""
        size, scale = surface.get_size(), scale_of(surface)
        if self._key != (key, size, scale):
            if self._image.get_size() != size:
                self._image = pygame.Surface(size, 0, surface)
            self._image.fill(theme.PANEL)
            paint(self._image, scale)
            self._key = key, size, scale
        surface.blit(self._image, (0, 0))


def points_of(xs: Floats, ys: Floats) -> list[tuple[float, float]]:
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def stroke(surface: pygame.Surface, colour: Colour, xs: Floats, ys: Floats, width: float) -> None:
    """A line with smooth edges."""
    if len(xs) < 2:
        return
    spread = max(0.0, width - 1) / 2
    if spread:
        pygame.draw.aalines(surface, colour, False, points_of(xs - spread, ys - spread))
    pygame.draw.aalines(surface, colour, False, points_of(xs + spread, ys + spread))
    if spread > 0.5:  # any closer, and the two edges already meet
        pygame.draw.lines(surface, colour, False, points_of(xs + 0.5, ys + 0.5), round(2 * spread))


def fill_under(
    surface: pygame.Surface, colour: Colour, xs: Floats, ys: Floats, floor_y: float
) -> None:
    if len(xs) >= 2:
        outline = [(xs[0], floor_y), *points_of(xs, ys), (xs[-1], floor_y)]
        pygame.draw.polygon(surface, colour, outline)


def thinned(xs: Floats, ys: Floats, most: int) -> tuple[Floats, Floats]:
    """About `most` of the points, keeping every peak and trough."""
    group = 2 * len(xs) // max(2, most)
    if group <= 2:
        return xs, ys
    whole = len(xs) // group * group
    groups, starts = ys[:whole].reshape(-1, group), np.arange(0, whole, group)
    kept = np.zeros(len(xs), bool)
    kept[starts + groups.argmin(1)] = kept[starts + groups.argmax(1)] = True
    kept[0] = kept[whole - 1 :] = True
    return xs[kept], ys[kept]


def smooth_sprite(
    size: tuple[float, float], paint: Callable[[pygame.Surface], None]
) -> pygame.Surface:
    """A transparent sprite, painted larger and shrunk so that its edges are smooth."""
    width, height = max(1, round(size[0])), max(1, round(size[1]))
    large = pygame.Surface((3 * width, 3 * height), pygame.SRCALPHA)
    large.fill((*theme.PANEL, 0))
    paint(large)
    return pygame.transform.smoothscale(large, (width, height))


@lru_cache(maxsize=512)
def disc(diameter_px: int, colour: Colour, rim: Colour | None = None) -> pygame.Surface:
    def paint(large: pygame.Surface) -> None:
        whole = large.get_rect()
        pygame.draw.ellipse(large, rim or colour, whole)
        rim_px = max(4, whole.width // 9)
        pygame.draw.ellipse(large, colour, whole.inflate(-2 * rim_px, -2 * rim_px))

    return smooth_sprite((diameter_px, diameter_px), paint)


@lru_cache(maxsize=256)
def chip(text: str, size_px: int, colour: Colour, ground: Colour = theme.PANEL) -> pygame.Surface:
    """A short text on a rounded plate."""
    words = label(text, size_px, colour, True)
    plate = pygame.Surface((words.width + size_px, words.height + size_px // 4), pygame.SRCALPHA)
    pygame.draw.rect(plate, ground, plate.get_rect(), border_radius=size_px // 3)
    blit_at(plate, words, center=plate.get_rect().center)
    return plate


def distance_text(distance_m: float) -> str:
    return f"{round(distance_m, -1):.0f} m" if distance_m < 995 else f"{distance_m / 1000:.1f} km"
