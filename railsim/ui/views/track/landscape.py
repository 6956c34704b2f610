"""Sky, hills, ground and the permanent way."""

import math
from functools import lru_cache
from random import Random

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats
from railsim.ui import theme
from railsim.ui.text import label
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.track.scene import Scene

GROUND: Colour = (17, 24, 30)
RAIL: Colour = (150, 163, 182)
LEAVES: Colour = (214, 132, 54)
MAST_SPACING_M = 60.0
_HORIZONS: dict[str, Colour] = {
    "clear": (84, 138, 186),
    "rain": (70, 90, 116),
    "fog": (104, 114, 128),
}
_NIGHT_HORIZON: Colour = (36, 46, 80)
_HILL_DRIFT = 0.12


def draw_backdrop(scene: Scene) -> None:
    surface, journey = scene.surface, scene.moment.journey
    sun = -math.cos(journey.clock_h(scene.moment.time_s) / 24 * math.tau)
    daylight = round(min(1.0, max(0.0, 0.6 + 2 * sun)), 1)
    horizon = theme.blend(_NIGHT_HORIZON, _HORIZONS[journey.weather], daylight)
    backdrop = _backdrop(surface.get_size(), horizon, journey.weather == "fog")
    shift = int(scene.x.low * _HILL_DRIFT * scene.scale) % surface.width
    surface.blit(backdrop, (-shift, 0))
    surface.blit(backdrop, (surface.width - shift, 0))
    if journey.weather == "rain":
        _draw_rain(scene, theme.blend(horizon, theme.TEXT, 0.16))


@lru_cache(maxsize=3)
def _backdrop(size: tuple[int, int], horizon: Colour, is_foggy: bool) -> pygame.Surface:
    """Sky and two ranges of hills, whose ends meet so that it can scroll for ever."""
    (width, height), image = size, pygame.Surface(size)
    for y in range(height):
        share = min(1.0, 0.35 + 1.1 * y / height)
        image.fill(theme.blend(theme.BACKGROUND, horizon, share), (0, y, width, 1))
    turns = np.linspace(0.0, math.tau, 161)
    xs = turns / math.tau * width
    for level, depth, waves in ((0.5, 0.24, (2, 5, 11)), (0.64, 0.55, (3, 7, 17))):
        ripples = np.sum([np.sin(turns * wave + wave * wave) / wave for wave in waves], axis=0)
        ys = height * (level + 0.075 * waves[0] * ripples)
        colour = theme.blend(horizon, GROUND, depth * (0.5 if is_foggy else 1.0))
        paint.fill_under(image, colour, xs, ys, height)
        paint.stroke(image, colour, xs, ys, 1)
    _paint_woods_and_villages(image, xs, ys, colour, has_lights=not is_foggy)
    return image


def _paint_woods_and_villages(
    image: pygame.Surface, xs: Floats, ys: Floats, colour: Colour, has_lights: bool
) -> None:
    random, unit = Random(7), image.height / 88
    for cluster in range(max(2, round(image.width / (130 * unit)))):
        x = (130 * cluster + random.uniform(10, 50)) * unit
        for _ in range(random.randint(3, 7)):
            x += random.uniform(5, 9) * unit
            y, size = float(np.interp(x, xs, ys)), random.uniform(2.5, 4.5) * unit
            if x + size > image.width:
                return
            if cluster % 3 != 1:
                pygame.draw.aacircle(image, colour, (x, y - 0.6 * size), size)
                continue
            house = [(-1, 1), (-1, -1.1), (0, -1.9), (1, -1.1), (1, 1)]
            pygame.draw.polygon(image, colour, [(x + dx * size, y + dy * size) for dx, dy in house])
            if has_lights:
                window = x - unit, y - 0.8 * size, 1.6 * unit, 1.6 * unit
                image.fill(theme.blend(colour, theme.WARNING, 0.45), window)


def _draw_rain(scene: Scene, colour: Colour) -> None:
    (width, height), fall = scene.surface.get_size(), 1.4 * scene.moment.time_s
    for drop in range(40):
        down = (drop * drop * 0.377 + fall) % 1 * height
        x = drop * 0.618 % 1 * width - down / 3
        pygame.draw.line(
            scene.surface, colour, (x, down), (x - 2 * scene.unit, down + 6 * scene.unit)
        )


def draw_ground(scene: Scene) -> None:
    surface, journey = scene.surface, scene.moment.journey
    _draw_masts(scene)
    paint.fill_under(surface, GROUND, scene.rail_xs, scene.rail_ys, surface.height)
    paint.stroke(surface, RAIL, scene.rail_xs, scene.rail_ys, int(1.5 * scene.scale))
    if journey.low_adhesion:
        for x, y in _regular_feet(scene, 2.0 ** math.ceil(math.log2(14 / scene.x.px_per_unit))):
            surface.fill(LEAVES, (x, y - scene.scale, 4 * scene.scale, 2.5 * scene.scale))


def _regular_feet(scene: Scene, spacing_m: float) -> list[tuple[float, float]]:
    xs = scene.x.px(np.arange(scene.x.low // spacing_m * spacing_m, scene.x.high, spacing_m))
    return paint.points_of(xs, scene.rail_y(xs))


def _draw_masts(scene: Scene) -> None:
    """Masts are what makes a close view seem to move, so wider views keep every second one."""
    spacing_m = MAST_SPACING_M
    while spacing_m * scene.x.px_per_unit < 44 * scene.scale:
        spacing_m *= 2
    if spacing_m > 4 * MAST_SPACING_M:
        return
    colour, height, width = (
        theme.blend(GROUND, RAIL, 0.08),
        27 * scene.unit,
        max(1, scene.unit),
    )
    for x, y in _regular_feet(scene, spacing_m):
        scene.surface.fill(colour, (x, y - height, width, height))
    paint.stroke(scene.surface, colour, scene.rail_xs, scene.rail_ys - 0.88 * height, 1)


def draw_gradients(scene: Scene, keep_clear: list[pygame.Rect]) -> None:
    starts_m, gradients = scene.moment.journey.route.gradients
    shown = scene.in_view(starts_m, 0.0)
    first = max(0, shown.start - 1)
    edges_m = np.append(starts_m[first : shown.stop], scene.moment.journey.route.length_m)
    edges = scene.x.px(edges_m).clip(0, scene.surface.width)
    for index in np.flatnonzero(np.diff(edges) > 64 * scene.scale).tolist():
        percent = 100 * gradients[first + index]
        text = f"{'↗' if percent > 0 else '↘'} {abs(percent):.1f}%"
        words = label(
            text if abs(percent) >= 0.05 else "level", round(10 * scene.scale), theme.MUTED
        )
        x = (edges[index] + edges[index + 1]) / 2
        place = words.get_rect(midbottom=(x, scene.surface.height + scene.scale))
        if (covered := place.collidelist(keep_clear)) >= 0:
            place.left = keep_clear[covered].right + round(6 * scene.scale)
        if place.right < edges[index + 1] and place.collidelist(keep_clear) < 0:
            scene.surface.blit(words, place)
