"""Perspective and light along the line.

The world is laid out by distance along the track, with x to the right of it and y above it. A
curve slides each cross-section sideways, so depth is always the simulation's own distance.
"""

import math
from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.kernel import clamp
from railsim.sim.compiler.records import Table
from railsim.ui.views.raster.compiling import inlined, stroke
from railsim.ui.views.raster.flat import OPAQUE

NEAR_M = 1.5
FAR_M = 2400.0
SLICE_COUNT = 200
SLICE_DEPTHS_M = NEAR_M + (FAR_M - NEAR_M) * np.linspace(0, 1, SLICE_COUNT) ** 2
LAMP_TINT = (1.0, 0.9, 0.7)

Triple = tuple[float, float, float]


class Eye(NamedTuple):
    position_m: float
    blur_m: float  # how far the train moves in a frame
    focal_px: float
    centre_px: float
    horizon_px: float
    ambient: Triple  # 1 is full daylight
    haze: Triple  # 0 to 255
    darkness: float  # at 1, every window and lamp is lit
    detail: float  # below 1, small faces are left out sooner


class Slice:
    """A cross-section of the line, at one of SLICE_DEPTHS_M."""

    x_m: float  # of the track, from the eye
    y_m: float
    crest_row: float  # nearer ground hides everything below this row
    daylight: float  # falls to 0 in a tunnel
    pool: float  # light from the headlight and lamps
    pool_width_m: float
    clarity: float  # the share of light that gets through the fog
    tunnel_haze: float  # the haze before sheltered things, since fog in a tunnel is unlit


class Light(NamedTuple):
    """What reaches the eye from a surface is `colour * (ambient + pool) + haze`."""

    ambient: Triple
    pool: float
    pool_width_m: float
    clarity: float
    haze: Triple


@inlined
def slice_at(depth_m: float) -> tuple[int, float]:
    """The slice before a depth, and how far it is from there to the next."""
    share = clamp((depth_m - NEAR_M) / (FAR_M - NEAR_M), 0.0, 0.999999)
    steps_squared = share * (SLICE_COUNT - 1) ** 2
    index = int(math.sqrt(steps_squared))
    return index, (steps_squared - index * index) / (2 * index + 1)


@inlined
def project(eye: Eye, slices: Table, x_m: float, y_m: float, depth_m: float) -> Triple:
    """Column, row, and pixels to the metre."""
    index, share = slice_at(depth_m)
    near, far = slices[index], slices[index + 1]
    scale = eye.focal_px / max(depth_m, NEAR_M)
    column = eye.centre_px + scale * (x_m + near.x_m + (far.x_m - near.x_m) * share)
    row = eye.horizon_px - scale * (y_m + near.y_m + (far.y_m - near.y_m) * share)
    return column, row, scale


@stroke
def light_at(eye: Eye, slices: Table, depth_m: float, is_sheltered: bool) -> Light:
    index, share = slice_at(depth_m)
    near, far = slices[index], slices[index + 1]
    clarity = near.clarity + (far.clarity - near.clarity) * share
    daylight, haze = 1.0, 1.0 - clarity
    if is_sheltered:
        daylight = near.daylight + (far.daylight - near.daylight) * share
        haze = near.tunnel_haze + (far.tunnel_haze - near.tunnel_haze) * share
    lit = daylight * clarity
    return Light(
        (eye.ambient[0] * lit, eye.ambient[1] * lit, eye.ambient[2] * lit),
        (near.pool + (far.pool - near.pool) * share) * clarity,
        near.pool_width_m + (far.pool_width_m - near.pool_width_m) * share,
        clarity,
        (eye.haze[0] * haze, eye.haze[1] * haze, eye.haze[2] * haze),
    )


@stroke
def shade(colour: int, light: Light, offset_m: float, gain: float, glow: float) -> int:
    """The pixel for a surface this far from the track. One that glows needs no light."""
    pool = light.pool / (1.0 + (offset_m / light.pool_width_m) ** 2) ** 2
    own = glow * light.clarity
    pixel = OPAQUE
    for channel in range(3):
        shift = 16 - 8 * channel
        falling = max(own, gain * (light.ambient[channel] + pool * LAMP_TINT[channel]))
        pixel |= int(min(255.0, (colour >> shift & 255) * falling + light.haze[channel])) << shift
    return pixel
