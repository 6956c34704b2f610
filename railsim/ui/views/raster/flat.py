"""Shapes in the plane of the screen. A pixel is 0xAARRGGBB, indexed by [row, column]."""

import math

import numpy as np

from railsim.sim.compiler.kernel import clamp
from railsim.sim.compiler.records import Floats, Table
from railsim.ui.views.raster.compiling import inlined, painter, stroke

OPAQUE = 0xFF000000
_ALTERNATE = 0x00FF00FF


@inlined
def mix(under: int, over: int, share: float) -> int:
    """Blend all four channels, two at a time."""
    weight = int(np.int32(share * 256.0))
    low = (under & _ALTERNATE) * (256 - weight) + (over & _ALTERNATE) * weight
    high = (under >> 8 & _ALTERNATE) * (256 - weight) + (over >> 8 & _ALTERNATE) * weight
    return (low >> 8 & _ALTERNATE) | (high & _ALTERNATE << 8)


@inlined
def fill_span(
    row: Table, lefts: tuple[float, float], rights: tuple[float, float], colour: int, opacity: float
) -> None:
    """Fill between two slanted edges, each given by where it meets the row's top and bottom."""
    width = float(len(row))
    left_ramp, right_ramp = max(1.0, abs(lefts[0] - lefts[1])), max(1.0, abs(rights[0] - rights[1]))
    # The columns at which each edge's ramp of coverage begins.
    left = (lefts[0] + lefts[1] - left_ramp - 1) / 2
    right = (rights[0] + rights[1] - right_ramp - 1) / 2
    first = int(clamp(left + 1, 0.0, width))
    last = int(clamp(right + right_ramp + 1, 0.0, width))
    solid_from = min(last, int(clamp(left + left_ramp + 1, 0.0, width)))
    solid_to = max(solid_from, int(clamp(right + 1, 0.0, width)))
    left_step, right_step = 1 / left_ramp, 1 / right_ramp
    column = first if first < solid_from else solid_to
    while column < last:
        entered = min(1.0, (column - left) * left_step)
        cover = entered - clamp((column - right) * right_step, 0.0, entered)
        row[np.uintp(column)] = mix(int(row[np.uintp(column)]), colour, cover * opacity)
        column = solid_to if column + 1 == solid_from else column + 1
    if opacity >= 1.0:
        for solid in range(solid_from, solid_to):  # a slice takes longer to compile
            row[np.uintp(solid)] = colour
    elif solid_to > solid_from:
        _tint(row[solid_from:solid_to], colour, opacity)


@stroke
def _tint(run: Table, colour: int, opacity: float) -> None:
    for column in range(len(run)):
        run[column] = mix(int(run[column]), colour, opacity)


@stroke
def _edge_at(corners: Floats, corner: int, step: int, y: float) -> tuple[int, float, float, float]:
    """The edge at a height, down one side: its first corner, last y, x at y = 0, and slope."""
    count = len(corners)
    following = corner
    for _ in range(count):
        following = corner + step - (count if corner + step >= count else 0)
        if corners[following, 1] >= y and corners[following, 1] > corners[corner, 1]:
            break
        corner = following
    x0, y0 = corners[corner, 0], corners[corner, 1]
    slope = (corners[following, 0] - x0) / (corners[following, 1] - y0 + 1e-6)
    return corner, corners[following, 1], x0 - slope * y0, slope


@stroke
def fill_polygon(
    pixels: Table, corners: Floats, colours: tuple[int, int], opacity: float, bleed_px: float
) -> None:
    """A convex polygon, shaded from top to bottom. Bleeding hides the seams between neighbours."""
    top_corner, bottom = 0, corners[0, 1]
    for corner in range(1, len(corners)):
        top_corner = corner if corners[corner, 1] < corners[top_corner, 1] else top_corner
        bottom = max(bottom, corners[corner, 1])
    top, back = corners[top_corner, 1], len(corners) - 1
    y, end = max(top, 0.0), min(bottom, float(len(pixels)))
    if y >= end:
        return
    one, other = _edge_at(corners, top_corner, 1, y), _edge_at(corners, top_corner, back, y)
    one_x, other_x = one[2] + one[3] * y, other[2] + other[3] * y
    row, per_row = int(y), 1 / (bottom - top)
    while y < end:
        next_y = min(row + 1.0, end)
        if next_y > one[1]:
            one = _edge_at(corners, one[0], 1, next_y)
        if next_y > other[1]:
            other = _edge_at(corners, other[0], back, next_y)
        one_next, other_next = one[2] + one[3] * next_y, other[2] + other[3] * next_y
        fill_span(
            pixels[np.uintp(row)],
            (min(one_x, other_x) - bleed_px, min(one_next, other_next) - bleed_px),
            (max(one_x, other_x) + bleed_px, max(one_next, other_next) + bleed_px),
            mix(colours[0], colours[1], (y - top) * per_row) | OPAQUE,
            opacity * min(1.0, next_y - y + 2 * bleed_px),
        )
        row, y, one_x, other_x = row + 1, next_y, one_next, other_next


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
