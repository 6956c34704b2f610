"""The sky and the far mountains, which turn with the train but never come closer."""

import math
from functools import cache

import numpy as np
import pygame

from railsim.scenarios.experiments.settings import Weather
from railsim.sim.compiler.records import Floats, Table
from railsim.ui.views.canvas import Canvas, packed
from railsim.ui.views.raster.flat import OPAQUE, paint_ridge
from railsim.ui.views.world.atmosphere import Atmosphere
from railsim.ui.views.world.camera import Camera

PANORAMA = 2.6
"""The sky repeats after this many radians, so that the sun is seldom out of view for long."""
RIDGES = ((0.125, 0.2), (0.07, 0.33))
"""Each range's height in radians, and how strongly it shows through the haze."""
MOUNTAIN = (52, 92, 132)
CLOUD_SHAPES = 5
CLOUD_COUNTS: dict[Weather, int] = {"clear": 13, "rain": 13, "fog": 0}
WIND_PER_S = 0.0009
_BEARINGS = np.linspace(0, PANORAMA, 600)


class Sky:
    def __init__(self, seed: int, weather: Weather) -> None:
        random = np.random.default_rng(seed)
        self._weather = weather
        self._skylines = [height * _skyline(random) for height, _ in RIDGES]
        self._stars = random.random((260, 3)) * (PANORAMA, 0.5, 1)
        self._sun_bearing = random.uniform(-0.45, 0.45)
        count = CLOUD_COUNTS[weather]
        bearings = (np.arange(count) + random.random(count)) * PANORAMA / max(1, count)
        self._clouds = sorted(zip(random.uniform(0.07, 0.27, count), bearings, strict=True))
        self._pictures: dict[int, tuple[tuple[int, ...], pygame.Surface]] = {}

    def paint(self, canvas: Canvas, camera: Camera, air: Atmosphere, time_s: float) -> None:
        eye, sky = camera.eye, canvas.pixels[: camera.ground_row + 1]
        rise = np.clip((eye.horizon_px - np.arange(len(sky))) / eye.focal_px - 0.015, 0, None)
        share = 1 - np.exp(-rise[:, None] * (1.5 if self._weather == "fog" else 6.5))
        tones = (air.horizon + share * np.subtract(air.zenith, air.horizon)).astype(np.uint32)
        sky[:] = (OPAQUE | tones[:, 0] << 16 | tones[:, 1] << 8 | tones[:, 2])[:, None]
        if self._weather == "clear":
            self._paint_lights(canvas, camera, air)
        self._paint_clouds(canvas, camera, air, time_s)
        if self._weather == "clear":
            self._paint_mountains(sky, camera, air)

    def _paint_lights(self, canvas: Canvas, camera: Camera, air: Atmosphere) -> None:
        eye, focal_px = camera.eye, camera.eye.focal_px
        x = float(_column(camera, self._sun_bearing))
        if air.sun_height > -0.12:
            sun = (x, eye.horizon_px - focal_px * (0.06 + 0.42 * air.sun_height))
            warmth = min(1.0, max(0.0, air.sun_height) * 3)
            canvas.halo(sun, 0.24 * focal_px, (255, 196 + 50 * warmth, 130 + 90 * warmth), 0.75)
            canvas.disc(sun, 0.021 * focal_px, (255, 240 + 14 * warmth, 200 + 40 * warmth))
            return
        night = min(1.0, (-0.12 - air.sun_height) * 6)
        bearings, heights, sizes = self._stars.T
        centres = np.stack([_column(camera, bearings), eye.horizon_px - focal_px * heights], axis=1)
        radii = max(1.0, focal_px / 900) * (0.45 + 0.9 * sizes**4)
        diamonds = centres[:, None] + radii[:, None, None] * ((1, 0), (0, 1), (-1, 0), (0, -1))
        canvas.polygons(diamonds, (226, 234, 255), night)
        moon = (x, eye.horizon_px - 0.18 * focal_px)
        canvas.halo(moon, 0.14 * focal_px, (150, 174, 226), 0.45 * night)
        canvas.disc(moon, 0.018 * focal_px, (240, 242, 232), night)
        for dx, dy, radius in ((-6, -4, 4.5), (5, 4, 3.2), (-2, 9, 2.2)):
            crater = (moon[0] + dx * focal_px / 1000, moon[1] + dy * focal_px / 1000)
            canvas.disc(crater, radius * focal_px / 1000, (206, 212, 212), night)

    def _paint_clouds(self, canvas: Canvas, camera: Camera, air: Atmosphere, time_s: float) -> None:
        eye, may_tint = camera.eye, True
        for number, (height, bearing) in enumerate(self._clouds):
            width = round(
                eye.focal_px * (0.05 + height) * (2.4 if self._weather == "rain" else 1.2)
            )
            left = float(_column(camera, bearing + WIND_PER_S * time_s * height * 6)) - width / 2
            if not -width < left < canvas.width:
                continue
            look = (width, *(int(level) // 3 * 3 for level in air.cloud))
            old_look, picture = self._pictures.get(number, ((0, 0, 0, 0), canvas.surface))
            change = max(abs(old - new) for old, new in zip(old_look, look, strict=True))
            if change > 12 or (change and may_tint):  # a slow change is spread over frames
                size = (width, max(1, width * 3 // (12 if self._weather == "rain" else 8)))
                picture = _cloud(number % CLOUD_SHAPES).copy()
                opacity = int(255 * min(0.92, 0.3 + 3 * height))
                picture.fill((*look[1:], opacity), special_flags=pygame.BLEND_RGBA_MULT)
                picture = pygame.transform.smoothscale(picture, size)
                self._pictures[number], may_tint = (look, picture), False
            canvas.surface.blit(
                picture, (left, eye.horizon_px - height * eye.focal_px - picture.height * 0.6)
            )

    def _paint_mountains(self, sky: Table, camera: Camera, air: Atmosphere) -> None:
        eye = camera.eye
        bearings = (np.arange(sky.shape[1]) - eye.centre_px) / eye.focal_px + camera.heading
        rock = np.multiply(MOUNTAIN, air.ambient) - air.horizon
        for skyline, (height, strength) in zip(self._skylines, RIDGES, strict=True):
            rows = eye.horizon_px - eye.focal_px * np.interp(
                bearings % PANORAMA, _BEARINGS, skyline
            )
            top, foot = (packed(air.horizon + rock * strength * share) for share in (1.7, 0.6))
            paint_ridge(sky, rows, eye.horizon_px - eye.focal_px * height, top, foot)


def _column(camera: Camera, bearing: Floats | float) -> Floats | float:
    ahead = (bearing - camera.heading + PANORAMA / 2) % PANORAMA - PANORAMA / 2
    return camera.eye.centre_px + camera.eye.focal_px * ahead


def _skyline(random: np.random.Generator) -> Floats:
    """From 0.15 to 1, and the same at both ends."""
    heights = np.zeros_like(_BEARINGS)
    for peaks in (5, 11, 23, 53, 131):
        knots = np.arange(peaks) * PANORAMA / peaks
        heights += np.interp(_BEARINGS, knots, random.random(peaks), period=PANORAMA) / peaks**0.9
    return np.asarray(0.15 + 0.85 * (heights - heights.min()) / np.ptp(heights))


@cache
def _cloud(shape: int) -> pygame.Surface:
    """White puffs on a flat, shaded base."""
    random = np.random.default_rng(shape)
    x, y = np.ogrid[0:1:256j, 0:0.375:96j]
    density, lit = np.zeros((256, 96)), np.zeros((256, 96))
    for across in random.permutation(np.linspace(0.14, 0.86, 16)):
        bulk = math.sin(across * math.pi) ** 2
        radius = 0.035 + 0.075 * bulk * random.uniform(0.4, 1)
        down = 0.29 - radius * 0.3 - 0.12 * bulk * random.random() ** 1.5
        puff = np.clip((1 - np.hypot((x - across) / 1.35, y - down) / radius) * 4.5, 0, 1)
        lit += puff * (np.clip(0.6 - (y - down + 0.5 * (x - across)) / radius / 2, 0, 1) - lit)
        density += puff * (1 - density)
    shade = np.clip((y - 0.12) * 3.6 + 0.35 * (1 - lit), 0, 1)
    picture = pygame.Surface((256, 96), pygame.SRCALPHA)
    pygame.surfarray.pixels3d(picture)[:] = 255 - shade[..., None] * (62, 50, 30)
    pygame.surfarray.pixels_alpha(picture)[:] = 255 * density * np.clip((0.32 - y) * 22, 0, 1)
    return picture
