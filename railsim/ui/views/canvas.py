"""Pixels that the compiled painters and pygame can both draw on."""

import ctypes
import math
from collections.abc import Sequence
from functools import cache

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats, Table
from railsim.ui.views.raster.flat import paint_halo, paint_polygons

Point = tuple[float, float]
Box = pygame.Rect | pygame.FRect | tuple[float, float, float, float]
Tone = Sequence[float]
"""Red, green and blue, from 0 to 255."""


def packed(tone: Tone | Floats) -> int:
    return int(tone[0]) << 16 | int(tone[1]) << 8 | int(tone[2])


@cache
def circle(corners: int) -> Floats:
    """Unit vectors, clockwise on the screen from the right."""
    angles = np.arange(corners) * 2 * np.pi / corners
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def towards(centre: Point, distance: float, degrees: float) -> Point:
    """The point at a bearing, clockwise from straight up."""
    angle = math.radians(degrees)
    return centre[0] + distance * math.sin(angle), centre[1] - distance * math.cos(angle)


class Canvas:
    """Every shape has smooth edges, and shades from `tone` at its top to `lower` at its bottom."""

    def __init__(self, surface: pygame.Surface) -> None:
        """A surface from `of_size`, or some whole rows of one."""
        self.surface = surface
        self.size = self.width, self.height = surface.size
        # PYGAME INTERNALS, since its own pixel arrays lock the surface against blits.
        first_pixel = ctypes.cast(surface._pixels_address, ctypes.POINTER(ctypes.c_uint32))
        self.pixels: Table = np.ctypeslib.as_array(first_pixel, (self.height, self.width))

    @classmethod
    def of_size(cls, size: tuple[int, int]) -> Canvas:
        return cls(pygame.Surface(size, 0, 32, (0xFF0000, 0xFF00, 0xFF, 0)))

    def polygons(
        self, shapes: Floats, tone: Tone, opacity: float = 1.0, lower: Tone | None = None
    ) -> None:
        """Convex shapes, indexed [shape, corner, axis]."""
        paint_polygons(self.pixels, shapes, packed(tone), packed(lower or tone), float(opacity))

    def polygon(
        self,
        corners: Sequence[Point] | Floats,
        tone: Tone,
        opacity: float = 1.0,
        lower: Tone | None = None,
    ) -> None:
        self.polygons(np.array([corners], np.float64), tone, opacity, lower)

    def disc(
        self,
        centre: Point,
        radius: float,
        tone: Tone,
        opacity: float = 1.0,
        lower: Tone | None = None,
    ) -> None:
        self.polygon(circle(16 if radius < 8 else 72) * radius + centre, tone, opacity, lower)

    def box(
        self, box: Box, radius: float, tone: Tone, opacity: float = 1.0, lower: Tone | None = None
    ) -> None:
        left, top, width, height = box
        radius = min(radius, width / 2, height / 2)
        inner = (width - 2 * radius, height - 2 * radius)
        corners = _ROUNDING * radius + _CORNER_OF * inner + (left + radius, top + radius)
        self.polygon(corners, tone, opacity, lower)

    def line(self, start: Point, end: Point, width: float, tone: Tone, tip: float = 1.0) -> None:
        """`tip` is the share of the width that is left at the end."""
        (x0, y0), (x1, y1) = start, end
        reach = width / 2 / (math.dist(start, end) or 1)
        dx, dy = (y0 - y1) * reach, (x1 - x0) * reach
        ends = [(x1 + dx * tip, y1 + dy * tip), (x1 - dx * tip, y1 - dy * tip)]
        self.polygon([(x0 + dx, y0 + dy), *ends, (x0 - dx, y0 - dy)], tone)

    def arc(self, centre: Point, radii: Point, degrees: Point, tone: Tone) -> None:
        """Part of a ring, between two bearings."""
        angles = np.radians(np.linspace(*degrees, int(abs(degrees[1] - degrees[0]) / 5) + 3))
        spokes = np.stack([np.sin(angles), -np.cos(angles)], axis=1)
        inner, outer = spokes * radii[0], spokes * radii[1]
        # Each piece laps the next, so that no seam shows.
        pieces = np.stack([inner[:-2], outer[:-2], outer[1:-1], outer[2:], inner[2:]], axis=1)
        self.polygons(pieces + centre, tone)

    def halo(self, centre: Point, radius: float, tone: Tone, strength: float) -> None:
        middle = float(centre[0]), float(centre[1])
        paint_halo(self.pixels, middle, float(radius), packed(tone), float(strength))


_STEPS = 6
_ROUNDING = circle(4 * _STEPS)[
    [(corner * _STEPS + step) % (4 * _STEPS) for corner in range(4) for step in range(_STEPS + 1)]
]
_CORNER_OF = np.repeat([(1, 1), (0, 1), (0, 0), (1, 0)], _STEPS + 1, axis=0)
