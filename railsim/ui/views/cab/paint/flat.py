"""Shapes in the plane of the screen. A pixel is 0xAARRGGBB, indexed by [row, column]."""

import math

import numpy as np

from railsim.sim.kernel import clamp
from railsim.sim.records import Floats, Table
from railsim.ui.views.cab.paint.compiling import painter, stroke

OPAQUE = 0xFF000000
_ALTERNATE = 0x00FF00FF


@stroke
def mix(under: int, over: int, share: float) -> int:
    """Blend all four channels, two at a time."""
    weight = int(np.int32(share * 256.0))
    low = (under & _ALTERNATE) * (256 - weight) + (over & _ALTERNATE) * weight
    high = (under >> 8 & _ALTERNATE) * (256 - weight) + (over >> 8 & _ALTERNATE) * weight
    return (low >> 8 & _ALTERNATE) | (high & _ALTERNATE << 8)


@stroke
def fill_span(
    row: Table, lefts: tuple[float, float], rights: tuple[float, float], colour: int, opacity: float
) -> None:
    """Fill between two slanted edges, each given by where it meets the row's top and bottom."""
    width = float(len(row))
    left, left_ramp = (lefts[0] + lefts[1]) / 2, max(1.0, abs(lefts[0] - lefts[1]))
    right, right_ramp = (rights[0] + rights[1]) / 2, max(1.0, abs(rights[0] - rights[1]))
    first = int(clamp(left - left_ramp / 2 + 0.5, 0.0, width))
    last = int(clamp(right + right_ramp / 2 + 0.5, 0.0, width))
    solid_from = int(clamp(left + left_ramp / 2 + 0.5, first, last))
    solid_to = int(clamp(right - right_ramp / 2 + 0.5, solid_from, last))
    for start, end in ((first, solid_from), (solid_to, last)):
        column = start
        while column < end:  # mostly a pixel or two, which a vectorised loop would slow
            entered = clamp((column + 0.5 - left) / left_ramp + 0.5, 0.0, 1.0)
            departed = clamp((column + 0.5 - right) / right_ramp + 0.5, 0.0, entered)
            row[column] = mix(int(row[column]), colour, (entered - departed) * opacity)
            column += 1
    solid = row[solid_from:solid_to]
    if opacity >= 1.0:
        for column in range(len(solid)):
            solid[column] = colour
    else:
        for column in range(len(solid)):
            solid[column] = mix(int(solid[column]), colour, opacity)


@stroke
def _crossing(corners: Floats, corner: int, step: int, y: float) -> tuple[int, float]:
    """Walk down one side from a corner to a height, and return the edge and x reached."""
    count = len(corners)
    following = corner
    for _ in range(count):
        following = corner + step - (count if corner + step >= count else 0)
        if corners[following, 1] >= y and corners[following, 1] > corners[corner, 1]:
            break
        corner = following
    x0, y0 = corners[corner, 0], corners[corner, 1]
    share = clamp((y - y0) / (corners[following, 1] - y0 + 1e-9), 0.0, 1.0)
    return corner, x0 + (corners[following, 0] - x0) * share


@stroke
def fill_polygon(
    pixels: Table, corners: Floats, colours: tuple[int, int], opacity: float, bleed_px: float
) -> None:
    """A convex polygon, shaded from top to bottom. Bleeding hides the seams between neighbours."""
    top_corner, bottom = 0, corners[0, 1]
    for corner in range(1, len(corners)):
        top_corner = corner if corners[corner, 1] < corners[top_corner, 1] else top_corner
        bottom = max(bottom, corners[corner, 1])
    top = corners[top_corner, 1]
    y, end = max(top, 0.0), min(bottom, float(len(pixels)))
    if y >= end:
        return
    one, one_x = _crossing(corners, top_corner, 1, y)
    other, other_x = _crossing(corners, top_corner, len(corners) - 1, y)
    while y < end:
        row = int(y)
        next_y = min(row + 1.0, end)
        one, one_next = _crossing(corners, one, 1, next_y)
        other, other_next = _crossing(corners, other, len(corners) - 1, next_y)
        fill_span(
            pixels[row],
            (min(one_x, other_x) - bleed_px, min(one_next, other_next) - bleed_px),
            (max(one_x, other_x) + bleed_px, max(one_next, other_next) + bleed_px),
            mix(colours[0], colours[1], (y - top) / (bottom - top)) | OPAQUE,
            opacity * min(1.0, next_y - y + 2 * bleed_px),
        )
        y, one_x, other_x = next_y, one_next, other_next


@stroke
def fill_halo(
    pixels: Table, centre: tuple[float, float], radius: float, colour: int, strength: float
) -> None:
    height, width = pixels.shape
    top, bottom = max(0, int(centre[1] - radius)), min(height, int(centre[1] + radius) + 1)
    first = int(clamp(centre[0] - radius, 0.0, width))
    last = int(clamp(centre[0] + radius + 1, 0.0, width))
    step, start = np.float32(1 / radius), np.float32((first + 0.5 - centre[0]) / radius)
    for y in range(top, bottom):
        row = pixels[y, first:last]
        down = np.float32(((y + 0.5 - centre[1]) / radius) ** 2)
        for column in range(len(row)):
            across = start + step * np.float32(np.int32(column))
            near = max(np.float32(0), np.float32(1) - np.float32(math.sqrt(across * across + down)))
            row[column] = mix(int(row[column]), colour | OPAQUE, float(near * near) * strength)


@painter
def paint_polygons(pixels: Table, shapes: Floats, top: int, bottom: int, opacity: float) -> None:
    for shape in range(len(shapes)):
        fill_polygon(pixels, shapes[shape], (top, bottom), opacity, 0.0)


@painter
def paint_halo(
    pixels: Table, centre: tuple[float, float], radius: float, colour: int, strength: float
) -> None:
    fill_halo(pixels, centre, radius, colour, strength)


@painter
def paint_ridge(pixels: Table, skyline: Floats, highest: float, top: int, foot: int) -> None:
    """Fill from each column's skyline down to the last row."""
    for y in range(max(0, int(highest)), len(pixels)):
        colour = mix(top, foot, clamp((y - highest) / (len(pixels) - highest), 0.0, 1.0)) | OPAQUE
        row = pixels[y]
        for column in range(len(row)):
            row[column] = mix(int(row[column]), colour, clamp(y + 1 - skyline[column], 0.0, 1.0))
