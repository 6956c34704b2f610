"""Paints the railway and its countryside, as a camera sees them."""

import math
from functools import cache

import numpy as np

from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.ui.playback.moment import Moment
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.raster.ground import GRAIN_SIZE, light_ground, paint_patches
from railsim.ui.views.raster.solids import MAX_CORNERS, paint_board, paint_props
from railsim.ui.views.raster.space import FAR_M, NEAR_M
from railsim.ui.views.world import boards
from railsim.ui.views.world.atmosphere import Atmosphere
from railsim.ui.views.world.camera import Camera, aim
from railsim.ui.views.world.fog import paint_banks, visible_range_m
from railsim.ui.views.world.models.catalogue import catalogue
from railsim.ui.views.world.models.lineside import BEACON_Y_M, BEACONS_X_M
from railsim.ui.views.world.models.nature import GRASS
from railsim.ui.views.world.scenery.in_range import Scene, SceneryInRange
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import Board, Plot
from railsim.ui.views.world.scenery.traffic import Traffic
from railsim.ui.views.world.signal_heads import (
    Sighting,
    head_on_screen,
    paint_backing,
    paint_lights,
    sighting_of,
    signals_in_sight,
)
from railsim.ui.views.world.sky import Sky
from railsim.ui.views.world.viewpoints import MAX_EXTRA_SIGHT_M, CameraName, Viewpoint, viewpoint_of

GRASS_ROUGHNESS = 130
MIN_RANGE_M = 620.0
"""Holds the whole of any tunnel whose mouth shows through fog."""
BOARD_RANGE_M = 450.0
BEACON = (255, 96, 16)
NIGHT_GAIN = 1.1
"""The trains of a race are lit more than the land, so that they can be watched after dark."""
MAX_BLUR_M = 3.0
BLUR_KEPT = 0.8
"""From one frame to the next, so that uneven frames do not make the sleepers flicker."""


class World:
    def __init__(self, journey: Journey) -> None:
        self.land = Landscape(journey)
        range_m = min(FAR_M, max(MIN_RANGE_M, visible_range_m(journey) + MAX_EXTRA_SIGHT_M))
        self._scenery = {facing: SceneryInRange(self.land, range_m, facing) for facing in (1, -1)}
        self._sky = Sky(journey.seed, journey.weather)
        self._last_m: float | None = None
        self._blur_m = 0.0
        self._is_race = False  # remembered, since a rival is sometimes hidden

    def paint(self, canvas: Canvas, moment: Moment, air: Atmosphere, name: CameraName) -> Camera:
        self._is_race |= moment.ghost_m is not None
        view = viewpoint_of(name, self.land, moment, canvas.size, self._is_race)
        moved_m = 0.0 if self._last_m is None else abs(view.position_m - self._last_m)
        self._last_m = view.position_m
        self._blur_m = min(MAX_BLUR_M, max(moved_m, BLUR_KEPT * self._blur_m))
        blur_m = self._blur_m * (name != "lineside")
        camera = aim(self.land, moment, view, air, canvas.size, blur_m)
        trains = self._trains(moment, view, air, shows_own=name != "cab")
        scene = self._scenery[view.facing].scene(camera.eye.position_m, moment.time_s, trains)
        unzoomed = camera._replace(eye=camera.eye._replace(focal_px=view.focal_px))
        self._sky.paint(canvas, unzoomed, air, moment.time_s)
        paint_banks(canvas, self.land.journey, view, camera.eye, camera.ground_row + 1)
        paint_ground(canvas, camera, scene)
        self._paint_standing(canvas, camera, scene, self._lit_signals(moment, view))
        return camera

    def paint_next_signal(self, canvas: Canvas, camera: Camera, sighting: Sighting) -> None:
        """Once more, over everything: not even a mast or a raindrop may hide this one."""
        if sighting.position_m - camera.eye.position_m > NEAR_M:
            head = head_on_screen(camera, self.land, sighting.position_m)
            opacity = min(0.75, 1.2 * camera.clarity_at(sighting.position_m))
            paint_backing(canvas, head, sighting, opacity * (1 - camera.eye.darkness))
            paint_lights(canvas, head, sighting, 2.5)

    def paint_beacon(self, canvas: Canvas, camera: Camera, position_m: float, is_on: bool) -> None:
        """An obstruction's flashing lamps, which carry as a signal's do."""
        x_m = self.land.sidings.path_m(position_m)
        for across_m in BEACONS_X_M:
            column, row, scale = camera.project(x_m + across_m, BEACON_Y_M, position_m)
            radius_px = math.hypot(0.14 * scale, 0.003 * camera.eye.focal_px)
            canvas.halo((column, row), radius_px * (7 if is_on else 3), BEACON, 0.8)
            canvas.disc((column, row), radius_px, BEACON)

    def _trains(self, moment: Moment, view: Viewpoint, air: Atmosphere, shows_own: bool) -> Plot:
        plot, gain = Plot(facing=view.facing), 1 + NIGHT_GAIN * air.darkness**2
        traffic = Traffic(plot, self.land, moment, view.position_m)
        traffic.run_trains_ahead()
        traffic.put_obstruction()
        if self._is_race:
            traffic.run_rival(gain, is_behind_own=shows_own and view.x_m < 0)
        else:
            traffic.run_oncoming()
        if shows_own:
            traffic.run_own_train(gain)
        return plot

    def _lit_signals(self, moment: Moment, view: Viewpoint) -> list[Sighting]:
        """Those that the driver can see, and those just passed, if they face the camera."""
        if view.facing < 0:
            return []
        first = int(moment.journey.signals["position_m"].searchsorted(view.position_m))
        passed = [sighting_of(moment, index) for index in range(first, moment.state.signal_index)]
        return passed + signals_in_sight(moment)

    def _paint_standing(
        self, canvas: Canvas, camera: Camera, scene: Scene, signals: list[Sighting]
    ) -> None:
        """Props from far to near, with each board and light in its place among them."""
        view, eye_m = (canvas.pixels, camera.eye, camera.slices), camera.eye.position_m
        tables, scratch = catalogue()[0], np.empty((MAX_CORNERS, 2))
        nearness_m, painted = -scene.props["order_m"], 0
        glow_radii = 4.5 + 3 * camera.eye.darkness + 2 * (self.land.journey.weather != "clear")
        inserts: list[Board | Sighting] = [
            *(board for board in scene.boards if board.position_m - eye_m < BOARD_RANGE_M),
            *signals,
        ]
        for insert in sorted(inserts, key=lambda each: -each.position_m):
            if insert.position_m - eye_m > NEAR_M:
                behind = int(nearness_m.searchsorted(-insert.position_m, "right"))
                paint_props(*view, tables, scene.props[painted:behind], scratch)
                painted = behind
                if isinstance(insert, Board):
                    _paint_board(canvas, camera, insert)
                else:
                    head = head_on_screen(camera, self.land, insert.position_m)
                    paint_lights(canvas, head, insert, glow_radii)
        paint_props(*view, tables, scene.props[painted:], scratch)


def paint_ground(canvas: Canvas, camera: Camera, scene: Scene) -> None:
    ground = canvas.pixels[camera.ground_row :]
    ground.fill(GRASS_ROUGHNESS << 24 | GRASS)
    view = ground, camera.eye, camera.slices, camera.row_depths_m
    paint_patches(*view, scene.patches, np.empty((len(ground) + 1, 2)))
    light_ground(*view, _grain_sums(), np.empty(GRAIN_SIZE + 1 + canvas.width, np.float32))


def _paint_board(canvas: Canvas, camera: Camera, board: Board) -> None:
    depth_m = board.position_m - camera.eye.position_m
    shrinking = boards.HEIGHT_PX * depth_m / (board.height_m * camera.eye.focal_px)
    halvings = min(6, max(0, int(math.log2(shrinking) + 0.3)))
    picture = boards.board_picture(board.design, board.text, board.shows_back, halvings)
    place = board.x_m, board.y_m, depth_m, board.height_m
    paint_board(canvas.pixels, camera.eye, camera.slices, picture, place)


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
