"""Paints what lies beyond the windscreen."""

import math
from functools import cache

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.ui.playback.moment import Moment
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.raster.ground import GRAIN_SIZE, light_ground, paint_patches
from railsim.ui.views.raster.solids import MAX_CORNERS, paint_board, paint_props
from railsim.ui.views.raster.space import NEAR_M
from railsim.ui.views.world import boards
from railsim.ui.views.world.atmosphere import Atmosphere
from railsim.ui.views.world.camera import Camera, aim, visible_range_m
from railsim.ui.views.world.models.catalogue import catalogue
from railsim.ui.views.world.models.nature import GRASS
from railsim.ui.views.world.scenery.in_range import Scene, SceneryInRange
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.sky import Sky

GRASS_ROUGHNESS = 130
MIN_RANGE_M = 620.0
"""Holds the whole of any tunnel whose mouth shows through fog."""
BOARD_RANGE_M = 450.0
MAX_BLUR_M = 3.0
BLUR_KEPT = 0.8
"""From one frame to the next, so that uneven frames do not make the sleepers flicker."""


class World:
    def __init__(self, journey: Journey) -> None:
        self.land = Landscape(journey)
        self._scenery = SceneryInRange(self.land, max(MIN_RANGE_M, visible_range_m(self.land)))
        self._sky = Sky(journey.seed, journey.weather)
        self._last_m: float | None = None
        self._blur_m = 0.0

    def paint(self, canvas: Canvas, moment: Moment, air: Atmosphere) -> Camera:
        moved_m = 0.0 if self._last_m is None else abs(moment.position_m - self._last_m)
        self._last_m = moment.position_m
        self._blur_m = min(MAX_BLUR_M, max(moved_m, BLUR_KEPT * self._blur_m))
        camera = aim(self.land, moment, air, canvas.size, self._blur_m)
        scene = self._scenery.scene(moment, camera.eye.position_m)
        self._sky.paint(canvas, camera, air, moment.time_s)
        paint_ground(canvas, camera, scene)
        paint_standing(canvas, camera, scene)
        return camera


def paint_ground(canvas: Canvas, camera: Camera, scene: Scene) -> None:
    ground = canvas.pixels[camera.ground_row :]
    ground.fill(GRASS_ROUGHNESS << 24 | GRASS)
    view = ground, camera.eye, camera.slices, camera.row_depths_m
    paint_patches(*view, scene.patches, np.empty((len(ground) + 1, 2)))
    light_ground(*view, _grain_sums(), np.empty(GRAIN_SIZE + 1 + canvas.width, np.float32))


def paint_standing(canvas: Canvas, camera: Camera, scene: Scene) -> None:
    """Props from far to near, with each board in its place among them."""
    view, eye = (canvas.pixels, camera.eye, camera.slices), camera.eye
    tables, scratch = catalogue()[0], np.empty((MAX_CORNERS, 2))
    nearness_m, painted = -scene.props["order_m"], 0
    for board in scene.boards:
        if NEAR_M < (depth_m := board.position_m - eye.position_m) < BOARD_RANGE_M:
            behind = int(nearness_m.searchsorted(-board.position_m))
            paint_props(*view, tables, scene.props[painted:behind], scratch)
            painted = behind
            shrinking = boards.HEIGHT_PX * depth_m / (board.height_m * eye.focal_px)
            halvings = min(6, max(0, int(math.log2(shrinking) + 0.3)))
            picture = boards.board_picture(board.design, board.text, halvings)
            paint_board(*view, picture, (board.x_m, board.y_m, depth_m, board.height_m))
    paint_props(*view, tables, scene.props[painted:], scratch)


@cache
def _grain_sums() -> Table:
    """Running sums of a noise that tiles: stones, and broad mottling that shows even at speed."""
    random = np.random.default_rng(0)
    along, across = np.fft.fftfreq(GRAIN_SIZE)[:, None], np.fft.rfftfreq(GRAIN_SIZE)
    fineness = np.hypot(1.8 * along, across)
    strength = np.exp(-((fineness / 0.5) ** 2)) * (1 + 0.09 / (fineness + 0.004))
    strength[0] = 0  # each column sums to nothing, so the sums tile too
    grain = np.fft.irfft2(strength * np.exp(2j * np.pi * random.random(strength.shape)))
    grain = 0.135 * grain / grain.std() / 255
    sums = np.cumsum(grain, axis=0, dtype=np.float32)
    return np.hstack([sums, sums[:, :1]])
