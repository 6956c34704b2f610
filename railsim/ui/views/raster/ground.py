"""The ground, row by row: first its plain colours, then grain, light and fog in one pass."""

import numpy as np

from railsim.sim.compiler.kernel import clamp
from railsim.sim.compiler.records import Floats, Table
from railsim.ui.views.raster.compiling import painter, stroke
from railsim.ui.views.raster.flat import OPAQUE, fill_span
from railsim.ui.views.raster.space import LAMP_TINT, Eye, Light, light_at, project

GRAIN_SIZE = 512
GRAINS_PER_M = 24.0
SLEEPER_SHARE = 0.36
TUNNEL_FLOOR_M = 12.0


class Patch:
    """A strip of ground, whose sides may slant."""

    layer: int
    start_m: float
    end_m: float
    left_m: float
    right_m: float
    slant: float  # sideways metres for each metre along
    colour: int
    roughness: int  # how much grain shows, up to 255
    opacity: float
    period_m: float  # above 0, it is a row of bars such as sleepers


@stroke
def bar_cover(from_m: float, to_m: float, period_m: float, blur_m: float) -> float:
    """How much of a stretch lies on bars.

    Bars that moved half a period in a frame would seem to run backwards, so they have faded to
    their mean before then.
    """
    start, end = from_m / period_m, to_m / period_m + 1e-6
    covered = (end // 1 - start // 1) * SLEEPER_SHARE
    covered += min(end % 1, SLEEPER_SHARE) - min(start % 1, SLEEPER_SHARE)
    contrast = clamp((0.48 - blur_m / period_m) / 0.25, 0.0, 1.0)
    contrast *= clamp(2.0 - 2.0 * (end - start), 0.0, 1.0)
    return SLEEPER_SHARE + (covered / (end - start) - SLEEPER_SHARE) * contrast


@stroke
def _first_row_nearer(depths_m: Floats, depth_m: float) -> int:
    low, high = 0, len(depths_m) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if depths_m[middle + 1] < depth_m else (middle + 1, high)
    return low


@painter
def paint_patches(
    pixels: Table, eye: Eye, slices: Table, depths_m: Floats, patches: Table, scratch: Floats
) -> None:
    """`depths_m` is at each boundary of a row, and `scratch` has room for two numbers at each."""
    for row in range(len(depths_m)):
        scratch[row, 0], _, scratch[row, 1] = project(eye, slices, 0.0, 0.0, depths_m[row])
    for index in range(len(patches)):
        patch = patches[index]
        start_m, end_m = patch.start_m - eye.position_m, patch.end_m - eye.position_m
        colour = int(patch.colour) | int(patch.roughness) << 24
        for row in range(_first_row_nearer(depths_m, end_m), _first_row_nearer(depths_m, start_m)):
            far_m, near_m = depths_m[row], depths_m[row + 1]
            top_scale, scale = scratch[row, 1], scratch[row + 1, 1]
            top = scratch[row, 0] + top_scale * patch.slant * (far_m - start_m)
            foot = scratch[row + 1, 0] + scale * patch.slant * (near_m - start_m)
            opacity = patch.opacity * min(1.0, (end_m - start_m) / (far_m - near_m + 1e-6))
            if patch.period_m > 0.0:
                from_m, to_m = eye.position_m + near_m, eye.position_m + far_m + eye.blur_m / 2
                opacity *= bar_cover(from_m, to_m, patch.period_m, eye.blur_m)
            fill_span(
                pixels[row],
                (top + patch.left_m * top_scale, foot + patch.left_m * scale),
                (top + patch.right_m * top_scale, foot + patch.right_m * scale),
                colour,
                opacity,
            )


@stroke
def _blur_grain(grain_sums: Table, from_m: float, to_m: float, line: Table) -> None:
    """The mean grain over a stretch, from its running sums along the track."""
    start = from_m * GRAINS_PER_M
    end = max(to_m * GRAINS_PER_M, start + 1.0)
    line[:] = 0.0
    for place, sign in ((end, 1.0), (start, -1.0)):
        for step in range(2):
            weight = np.float32(sign * abs(1 - step - place % 1) / (end - start))
            sums = grain_sums[(int(place) + step) % GRAIN_SIZE]
            for column in range(len(sums)):
                line[column] += weight * sums[column]


@stroke
def _shade_row(row: Table, grain: Table, light: Light, track_px: float, scale: float) -> None:
    """All in single precision, so that eight pixels are shaded at once."""
    single = np.float32
    one, full = single(1), single(255)
    step = single(1 / (scale * light.pool_width_m))
    start, pool = single(-track_px) * step, single(light.pool)
    for column in range(len(row)):
        plain = row[column]
        across = start + step * single(np.int32(column))
        spread = one + across * across
        lamp = pool / (spread * spread)
        gain = one + grain[column] * single(np.int32(plain >> 24))
        pixel = OPAQUE
        for channel in range(3):
            shift = 16 - 8 * channel
            falling = single(light.ambient[channel]) + lamp * single(LAMP_TINT[channel])
            level = single(np.int32(plain >> shift & 255)) * gain * falling
            pixel |= int(np.int32(min(full, level + single(light.haze[channel])))) << shift
        row[column] = pixel


@painter
def light_ground(
    pixels: Table, eye: Eye, slices: Table, depths_m: Floats, grain_sums: Table, scratch: Table
) -> None:
    """`scratch` has room for a line of grain and a row of pixels."""
    line, grain = scratch[: GRAIN_SIZE + 1], scratch[GRAIN_SIZE + 1 :]
    for row in range(len(pixels)):
        far_m, near_m = depths_m[row], depths_m[row + 1]
        track_px, _, scale = project(eye, slices, 0.0, 0.0, near_m)
        _blur_grain(grain_sums, eye.position_m + near_m, eye.position_m + far_m + eye.blur_m, line)
        step = int(GRAINS_PER_M / scale * 65536)
        place = int(-track_px * step)
        for column in range(len(grain)):
            cell, share = place >> 16 & GRAIN_SIZE - 1, np.float32((place & 65535) / 65536)
            grain[column] = line[cell] + (line[cell + 1] - line[cell]) * share
            place += step
        outside, inside = light_at(eye, slices, near_m, False), light_at(eye, slices, near_m, True)
        left = right = len(grain)
        if inside.ambient[0] < 0.99 * outside.ambient[0]:  # a tunnel darkens only its own floor
            left = int(clamp(track_px - TUNNEL_FLOOR_M * scale, 0.0, len(grain)))
            right = int(clamp(track_px + TUNNEL_FLOOR_M * scale, 0.0, len(grain)))
        for start, end, light in (
            (0, left, outside),
            (left, right, inside),
            (right, len(grain), outside),
        ):
            _shade_row(pixels[row, start:end], grain[start:end], light, track_px - start, scale)
