"""The train, its ghost and the trains ahead, seen from the side."""

import math
from functools import lru_cache

import numpy as np
import pygame

from railsim.ui import theme
from railsim.ui.text import blit_at
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.track.scene import Scene

CAR_LENGTH_M = 20.0
OTHER_TRAIN: Colour = (176, 186, 202)
_GLASS: Colour = (16, 26, 40)
_HEADLAMP: Colour = (255, 244, 200)


@lru_cache(maxsize=96)
def car_sprite(
    size: tuple[int, int], colour: Colour, is_first: bool = True, is_last: bool = True
) -> pygame.Surface:
    """One car, facing right."""

    def draw(large: pygame.Surface) -> None:
        width, height = large.get_size()
        for x in (0.13, 0.22, 0.76, 0.85):
            pygame.draw.circle(large, theme.LINE, (x * width, 0.87 * height), 0.13 * height)
        body, nose, corner = pygame.Rect(1, 0, width - 3, 0.84 * height), height, height // 8
        ends = corner, nose // 2 if is_last else corner, nose if is_first else corner
        pygame.draw.rect(large, colour, body, 0, *ends)
        skirt = body.left, 0.66 * height, body.width, 0.18 * height
        pygame.draw.rect(large, theme.blend(colour, _GLASS, 0.45), skirt, 0, corner)
        first, last = 0.35 * height, width - (1.0 if is_first else 0.25) * height
        panes = max(1, round((last - first) / (0.55 * height)))
        pitch = (last - first) / panes
        for pane in range(panes):
            window = first + pane * pitch, 0.2 * height, 0.74 * pitch, 0.28 * height
            pygame.draw.rect(large, _GLASS, window, 0, corner // 2)
        if is_first:
            screen = [(0.85, 0.2), (0.3, 0.2), (0.1, 0.48), (0.85, 0.48)]
            pygame.draw.polygon(
                large, _GLASS, [(width - x * height, y * height) for x, y in screen]
            )
            pygame.draw.circle(large, _HEADLAMP, (width - height / 6, 0.62 * height), height / 10)
        if is_last:
            pygame.draw.circle(large, theme.DANGER, (height / 9, 0.6 * height), height / 10)

    return paint.smooth_sprite(size, draw)


@lru_cache(maxsize=128)
def _tilted(sprite: pygame.Surface, degrees: float, alpha: int) -> pygame.Surface:
    tilted = pygame.transform.rotozoom(sprite, degrees, 1) if degrees else sprite.copy()
    tilted.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
    return tilted


@lru_cache(maxsize=4)
def _beam(length_px: int, height_px: int) -> pygame.Surface:
    """The headlight's beam, which reaches as far as the driver can see."""
    small = pygame.Surface((32, 24), pygame.SRCALPHA)
    for x in range(32):
        for y in range(24):
            inside = max(0.0, 1 - abs(y - 17) / (4 + 13 * (x / 31) ** 0.5))
            small.set_at((x, y), (*_HEADLAMP, round(inside * (95 - 2.6 * x))))
    return pygame.transform.smoothscale(small, (length_px, height_px))


def draw_beam(scene: Scene) -> None:
    moment = scene.moment
    x = int(scene.x.px(moment.position_m))
    reach_px = moment.sighting_m * scene.x.px_per_unit
    beam = _beam(max(1, round(min(reach_px, scene.surface.width))), round(20 * scene.unit))
    slice_px = max(16, beam.width // 16)  # in slices, so that it follows the gradient
    lefts = np.arange(0.0, beam.width, slice_px)
    for left, top in paint.points_of(lefts, scene.rail_y(x + lefts) - beam.height):
        scene.surface.blit(beam, (x + left, top), (left, 0, slice_px, beam.height))


def draw_trains(scene: Scene) -> None:
    moment = scene.moment
    true_px = moment.setup.train_length_m * scene.x.px_per_unit
    # From afar a train is drawn larger than life, with the end that matters in its true place.
    length_px = max(true_px, min(76 * scene.unit, max(26 * scene.scale, 6 * true_px)))
    for rear_m in moment.rears_ahead_m:
        if scene.may_show(rear_m):
            _draw_train(scene, scene.x.px(rear_m) + length_px, length_px, OTHER_TRAIN)
    if moment.ghost_m is not None:
        _draw_train(scene, scene.x.px(moment.ghost_m), length_px, theme.RIVAL, alpha=150)
    _draw_train(scene, scene.x.px(moment.position_m), length_px, theme.ACCENT)


def _draw_train(
    scene: Scene, front_x: float, length_px: float, colour: Colour, alpha: int = 255
) -> None:
    if front_x < 0 or front_x - length_px > scene.surface.width:
        return
    real_cars = round(scene.moment.setup.train_length_m / CAR_LENGTH_M)
    cars = max(1, min(real_cars, int(length_px / (36 * scene.unit))))
    car_px = length_px / cars
    height = round(min(max(car_px / 5, 13 * scene.unit), 20 * scene.unit, car_px / 2.6))
    for car in range(cars):
        right = front_x - car * car_px
        front_y, rear_y = scene.rail_y(right), scene.rail_y(right - car_px)
        degrees = round(2 * math.degrees(math.atan2(rear_y - front_y, car_px))) / 2
        sprite = car_sprite((round(car_px), height), colour, car == 0, car == cars - 1)
        middle = right - car_px / 2, (front_y + rear_y - height) / 2
        blit_at(scene.surface, _tilted(sprite, degrees, alpha), center=middle)
