"""Builds a model from faces, which are painted in the order given.

Lengths are metres: x to the right, y up from the rails, and z away from the driver.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self, TypedDict, Unpack

import numpy as np

from railsim.ui.views.raster.solids import Finish

Flat = tuple[float, float]
Corner = tuple[float, float, float]

PIECE_M = 10.0
"""Long things are laid in pieces, so that they follow curves and sort among their neighbours."""
TRACK_GAP_M = 3.8
"""To the other line, on the right."""


class Look(TypedDict, total=False):
    lower: int  # the colour at the bottom
    opacity: float
    finish: Finish
    min_scale: float  # pixels to the metre, below which this detail is left out
    tiles: bool  # it meets other faces edge to edge


class Facet(NamedTuple):
    corners: list[Corner]
    colour: int
    is_one_sided: bool
    look: Look


def dimmed(colour: int, gain: float) -> int:
    """Darker is also cooler, as shade is lit by the sky."""
    gains = {16: gain**1.1, 8: gain, 0: gain**0.8}
    return sum(min(255, int((colour >> at & 255) * by)) << at for at, by in gains.items())


def rectangle(xs: Flat, ys: Flat) -> list[Flat]:
    return [(xs[0], ys[0]), (xs[1], ys[0]), (xs[1], ys[1]), (xs[0], ys[1])]


def oval(centre: Flat, radii: Flat, corners: int = 10, turn: float = 0.0) -> list[Flat]:
    angles = [turn + math.tau * corner / corners for corner in range(corners)]
    return [
        (centre[0] + radii[0] * math.cos(a), centre[1] + radii[1] * math.sin(a)) for a in angles
    ]


class Model:
    def __init__(self) -> None:
        self.facets: list[Facet] = []

    def face(self, corners: Sequence[Corner], colour: int, **look: Unpack[Look]) -> Self:
        self.facets.append(Facet(list(corners), colour, False, look))
        return self

    def card(
        self, outline: Sequence[Flat], colour: int, z: float = 0.0, **look: Unpack[Look]
    ) -> Self:
        """A convex shape that faces the driver."""
        return self.face([(x, y, z) for x, y in outline], colour, **look)

    def panel(self, xs: Flat, ys: Flat, colour: int, z: float = 0.0, **look: Unpack[Look]) -> Self:
        return self.card(rectangle(xs, ys), colour, z, **look)

    def strut(
        self, start: Flat, end: Flat, width: float, colour: int, **look: Unpack[Look]
    ) -> Self:
        """A bar that faces the driver."""
        reach = width / 2 / math.dist(start, end)
        dx, dy = (start[1] - end[1]) * reach, (end[0] - start[0]) * reach
        ends = ((start, 1), (end, 1), (end, -1), (start, -1))
        return self.card([(x + dx * side, y + dy * side) for (x, y), side in ends], colour, **look)

    def sheet(self, start: Flat, end: Flat, zs: Flat, colour: int, **look: Unpack[Look]) -> Self:
        """A surface along the track, seen only from the right of the way from start to end."""
        corners = [(*start, zs[0]), (*start, zs[1]), (*end, zs[1]), (*end, zs[0])]
        self.facets.append(Facet(corners, colour, True, look))
        return self

    def flank(self, x: float, outline: Sequence[Flat], colour: int, **look: Unpack[Look]) -> Self:
        """An anticlockwise outline of (z, y) on the side of something, seen only from outside."""
        corners = [(x, y, z) for z, y in outline]
        self.facets.append(Facet(corners if x > 0 else corners[::-1], colour, True, look))
        return self

    def loft(
        self,
        near: Sequence[Corner],
        far: Sequence[Corner],
        colours: Sequence[int],
        **look: Unpack[Look],
    ) -> Self:
        """The skin between two anticlockwise outlines, with a colour for each strip."""
        for strip, colour in enumerate(colours):
            corners = [near[strip], far[strip], far[strip + 1], near[strip + 1]]
            (ax, ay, az), (bx, by, bz) = (np.subtract(corners[k], corners[k + 2]) for k in (0, 1))
            normal = (az * by - ay * bz, ax * bz - az * bx, ay * bx - ax * by)
            right, up, away = (part / math.hypot(*normal) for part in normal)
            gain = 0.88 - 0.06 * right + 0.16 * up - 0.08 * away
            self.facets.append(Facet(corners, dimmed(colour, gain), True, look))
        return self

    def prism(self, profile: Sequence[Flat], zs: Flat, colour: int, **look: Unpack[Look]) -> Self:
        """An anticlockwise profile drawn out along the track, lit from above and to the left."""
        for start, end in zip(profile, [*profile[1:], profile[0]], strict=True):
            length = math.dist(start, end)
            right, up = (end[1] - start[1]) / length, (start[0] - end[0]) / length
            if start[1] > 0 or end[1] > 0:
                self.sheet(start, end, zs, dimmed(colour, 0.8 - 0.1 * right + 0.28 * up), **look)
        return self.card(profile, colour, zs[0], **look)

    def box(self, xs: Flat, ys: Flat, zs: Flat, colour: int, **look: Unpack[Look]) -> Self:
        return self.prism(rectangle(xs, ys), zs, colour, **look)

    def shadow(self, x: float, radii: Flat, min_scale: float = 5.0) -> Self:
        outline = [(across, 0.0, along) for across, along in oval((x, 0), radii)]
        return self.face(outline, 0x0A1A24, opacity=0.26, min_scale=min_scale)

    def halo(
        self, at: Corner, radius: float, colour: int, strength: float, *, by_day: bool = False
    ) -> Self:
        finish = Finish.HALO if by_day else Finish.NIGHT_HALO
        return self.face([at, (at[0] + radius, *at[1:])], colour, finish=finish, opacity=strength)
