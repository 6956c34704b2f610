"""Things that stand on the ground: models made of flat faces, and boards that carry a picture."""

from enum import IntEnum
from typing import NamedTuple

from railsim.sim.compiler.kernel import clamp
from railsim.sim.compiler.records import Floats, Table
from railsim.ui.views.raster.compiling import painter, stroke
from railsim.ui.views.raster.flat import fill_halo, fill_polygon, mix
from railsim.ui.views.raster.space import (
    NEAR_M,
    Eye,
    Light,
    light_at,
    project,
    shade,
    slice_at,
)

MAX_CORNERS = 32
FADE_SHARE = 0.25
EVENLY_LIT_M = 6.5
WINDOW_LIGHT = 0xFFD48A


class Finish(IntEnum):
    MATT = 0
    LAMP = 1
    WINDOW = 2  # lit after dark
    HALO = 3  # its corners are the centre and a point on the rim
    NIGHT_HALO = 4


class Face:
    first_corner: int
    corner_count: int
    top_colour: int
    bottom_colour: int
    opacity: float
    finish: int
    is_one_sided: bool  # hidden from behind
    bleed_px: float
    min_scale: float  # left out below this many pixels to the metre


class Shape:
    first_face: int
    face_count: int
    reach_m: float  # sideways from its origin
    length_m: float


class Prop:
    """A model, placed."""

    order_m: float  # the furthest is painted first
    position_m: float
    shape: int
    x_m: float
    y_m: float
    width: float  # these three scale it; a negative width mirrors it
    height: float
    length: float
    taper: float  # height gained for each metre along
    slant: float
    gain: float  # brightness
    range_m: float  # it fades in from this depth
    is_sheltered: bool


class Catalogue(NamedTuple):
    shapes: Table
    faces: Table
    corners: Floats


@stroke
def _rows_above_crest(slices: Table, depth_m: float) -> int:
    return max(0, int(slices[slice_at(depth_m)[0]].crest_row) + 2)


@stroke
def _is_worth_filling(outline: Floats, width_px: int, facing: float) -> bool:
    area, left, right = 0.0, outline[0, 0], outline[0, 0]
    last = len(outline) - 1
    for corner in range(len(outline)):
        area += outline[last, 0] * outline[corner, 1] - outline[corner, 0] * outline[last, 1]
        left, right, last = min(left, outline[corner, 0]), max(right, outline[corner, 0]), corner
    return right > 0.0 and left < width_px and area * facing <= 0.0


@stroke
def _fill_face(
    pixels: Table, eye: Eye, light: Light, face: Face, prop: Prop, outline: Floats, x_m: float,
    opacity: float,
) -> None:  # fmt: skip
    top, bottom = int(face.top_colour), int(face.bottom_colour)
    darkness = 1.0 if prop.is_sheltered else eye.darkness
    if face.finish >= Finish.HALO:
        strength = light.clarity**0.5 * (1.0 if face.finish == Finish.HALO else darkness)
        radius = abs(outline[1, 0] - outline[0, 0]) + eye.focal_px / 250
        if strength > 0.01:
            fill_halo(pixels, (outline[0, 0], outline[0, 1]), radius, top, opacity * strength)
        return
    if not _is_worth_filling(outline, pixels.shape[1], prop.width * face.is_one_sided):
        return
    glow = 1.0 if face.finish == Finish.LAMP else 0.0
    if face.finish == Finish.WINDOW:
        glow = darkness
        top, bottom = mix(top, WINDOW_LIGHT, glow), mix(bottom, WINDOW_LIGHT, glow * 0.85)
    colours = shade(top, light, x_m, prop.gain, glow), shade(bottom, light, x_m, prop.gain, glow)
    fill_polygon(pixels, outline, colours, opacity, face.bleed_px)


@painter
def paint_props(
    pixels: Table, eye: Eye, slices: Table, catalogue: Catalogue, props: Table, scratch: Floats
) -> None:
    """`props` run from far to near, and `scratch` has room for one face's outline."""
    for index in range(len(props)):
        prop = props[index]
        shape = catalogue.shapes[prop.shape]
        depth_m, length_m = prop.position_m - eye.position_m, shape.length_m * prop.length
        if depth_m >= prop.range_m or depth_m + length_m <= NEAR_M:
            continue
        column, _, scale = project(eye, slices, prop.x_m, 0.0, depth_m + length_m)
        half_px = pixels.shape[1] / 2
        spare_px = abs(column - half_px) - scale * shape.reach_m * abs(prop.width)
        light = light_at(eye, slices, depth_m + length_m / 2, bool(prop.is_sheltered))
        # Fog in a tunnel is dark, so its lining stays, or the sky would show through.
        presence = 1.0 if prop.is_sheltered else min(1.0, light.clarity * 50)
        if spare_px > 1.2 * half_px or presence <= 0.0:
            continue
        opacity = presence * min(1.0, (1.0 - depth_m / prop.range_m) / FADE_SHARE)
        visible = pixels[: _rows_above_crest(slices, depth_m)]
        origin, origin_along_m = project(eye, slices, 0.0, prop.y_m, depth_m), 0.0
        for number in range(shape.first_face, shape.first_face + shape.face_count):
            face = catalogue.faces[number]
            shown = min(1.0, 4.0 * (eye.detail * scale * prop.height / face.min_scale - 1.0))
            if shown <= 0.0:
                continue
            outline, middle_m, deepest_m = scratch[: face.corner_count], 0.0, 0.0
            for corner in range(len(outline)):
                point = catalogue.corners[face.first_corner + corner]
                along_m = point[2] * prop.length
                if along_m != origin_along_m:  # most corners share their neighbour's depth
                    origin, origin_along_m = (
                        project(eye, slices, 0.0, prop.y_m, depth_m + along_m),
                        along_m,
                    )
                x_m = prop.x_m + point[0] * prop.width + along_m * prop.slant
                y_m = point[1] * (prop.height + along_m * prop.taper)
                outline[corner, 0] = origin[0] + x_m * origin[2]
                outline[corner, 1] = origin[1] - y_m * origin[2]
                middle_m += x_m
                deepest_m = max(deepest_m, depth_m + along_m)
            if deepest_m > NEAR_M:
                share = opacity * shown * face.opacity
                # The faces of one wall share a brightness, or the headlight would show them up.
                offset_m = max(abs(middle_m) / len(outline), min(EVENLY_LIT_M, shape.reach_m))
                _fill_face(visible, eye, light, face, prop, outline, offset_m, share)


@painter
def paint_board(
    pixels: Table, eye: Eye, slices: Table, picture: Table, place: tuple[float, float, float, float]
) -> None:
    """A reflective board. `place` is the x and y of its bottom centre, its depth and its height."""
    x_m, y_m, depth_m, height_m = place
    centre, bottom, scale = project(eye, slices, x_m, y_m, depth_m)
    light = light_at(eye, slices, depth_m, False)
    pixels = pixels[: _rows_above_crest(slices, depth_m)]
    rows, columns = picture.shape
    zoom = height_m * scale / rows
    left, top = centre - zoom * columns / 2, bottom - zoom * rows
    for y in range(max(0, int(top)), min(len(pixels), int(bottom) + 1)):
        down = clamp((y + 0.5 - top) / zoom - 0.5, 0.0, rows - 1.001)
        upper, lower = picture[int(down)], picture[int(down) + 1]
        row_cover = clamp(min(y + 1.0, bottom) - max(float(y), top), 0.0, 1.0)
        for x in range(max(0, int(left)), min(pixels.shape[1], int(2 * centre - left) + 1)):
            across = clamp((x + 0.5 - left) / zoom - 0.5, 0.0, columns - 1.001)
            cell, share = int(across), across - int(across)
            above = mix(int(upper[cell]), int(upper[cell + 1]), share)
            texel = mix(above, mix(int(lower[cell]), int(lower[cell + 1]), share), down - int(down))
            cover = row_cover * (texel >> 24) / 255 * min(1.0, light.clarity * 50)
            pixels[y, x] = mix(int(pixels[y, x]), shade(texel, light, 99.0, 1.0, 0.8), cover)
