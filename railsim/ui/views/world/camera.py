"""Looks along the line from the driver's seat."""

import math
from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats, Table, new_table
from railsim.ui.playback.moment import Moment
from railsim.ui.views.raster.space import FAR_M, SLICE_COUNT, SLICE_DEPTHS_M, Eye, Slice
from railsim.ui.views.world.atmosphere import Atmosphere
from railsim.ui.views.world.scenery.landscape import Landscape

SEAT_X_M, SEAT_Y_M = -0.3, 2.7
SEAT_BACK_M = 5.0
"""Far enough that the stop board is still in the windscreen when the front is level with it."""
HORIZON_SHARE = 0.5
MAX_BEARING = 0.42
"""Curves are eased to stay within this, so that a signal in sight is always on the screen."""
RELIEF = 1.7
"""Real gradients are too slight to see."""
RAIN_FADE = 2.4
"""Rain hides aspects at the sighting distance, but big shapes loom this many times further."""

_STEPS_M = np.diff(SLICE_DEPTHS_M, prepend=0.0)
_HEADLIGHT = 1.0 / (1 + (SLICE_DEPTHS_M / 48) ** 2)


class Camera(NamedTuple):
    eye: Eye
    slices: Table
    heading: float
    ground_row: int  # the first row that shows ground
    row_depths_m: Floats  # at the top of each row of ground, and the bottom of the last

    def project(self, x_m: float, y_m: float, position_m: float) -> tuple[float, float, float]:
        """Column, row, and pixels to the metre."""
        eye, depth_m = self.eye, position_m - self.eye.position_m
        scale = eye.focal_px / depth_m
        x_m += float(np.interp(depth_m, SLICE_DEPTHS_M, self.slices["x_m"]))
        y_m += float(np.interp(depth_m, SLICE_DEPTHS_M, self.slices["y_m"]))
        return eye.centre_px + x_m * scale, eye.horizon_px - y_m * scale, scale

    def crest_row(self, position_m: float) -> float:
        """Nearer ground hides whatever is below this row."""
        depth_m = position_m - self.eye.position_m
        return float(np.interp(depth_m, SLICE_DEPTHS_M, self.slices["crest_row"]))


def visible_range_m(land: Landscape) -> float:
    sighting_m = float(land.journey.scenario.setup.sighting_m)
    ranges_m = {"clear": FAR_M, "rain": RAIN_FADE * sighting_m, "fog": sighting_m + SEAT_BACK_M}
    return min(FAR_M, ranges_m[land.journey.weather])


def aim(
    land: Landscape, moment: Moment, air: Atmosphere, size: tuple[int, int], blur_m: float
) -> Camera:
    width, height = size
    eye_m, focal_px = moment.position_m - SEAT_BACK_M, min(0.76 * width, 2.1 * height)
    sway = min(1.0, moment.speed_mps / 30)
    nod = 0.003 * moment.between("acceleration_mps2") + 0.0006 * sway * math.sin(eye_m / 8.3)
    horizon_px = HORIZON_SHARE * height + focal_px * nod
    eye = Eye(
        eye_m, blur_m, focal_px, width / 2, horizon_px, air.ambient, air.horizon, air.darkness
    )

    middles_m = eye_m + SLICE_DEPTHS_M - _STEPS_M / 2
    headings, gradients = land.headings(middles_m), land.gradients(middles_m)
    bearings = np.cumsum((headings - headings[0]) * _STEPS_M) / SLICE_DEPTHS_M
    path_m = land.sidings.path_m(eye_m)
    yaw = (land.sidings.path_m(eye_m + 12) - path_m) / 12
    seat_x_m = path_m + SEAT_X_M + 0.025 * sway * math.sin(eye_m / 13)
    x_m = SLICE_DEPTHS_M * (MAX_BEARING * np.tanh(bearings / MAX_BEARING) - yaw) - seat_x_m
    y_m = RELIEF * np.cumsum((gradients - 0.7 * gradients[0]) * _STEPS_M) - SEAT_Y_M

    rows = horizon_px - focal_px * y_m / SLICE_DEPTHS_M
    crest_rows = np.minimum.accumulate(rows)
    slices = new_table(Slice, SLICE_COUNT, x_m=x_m, y_m=y_m, crest_row=crest_rows)
    _light(slices, land, air, eye_m)
    ground_row = min(height - 1, max(0, int(crest_rows[-1])))
    # On a plane the inverse of depth changes evenly down the screen.
    nearness = np.interp(
        np.arange(ground_row, height + 1), crest_rows[::-1], 1 / SLICE_DEPTHS_M[::-1]
    )
    return Camera(eye, slices, float(headings[0]) + yaw, ground_row, 1 / nearness)


def _light(slices: Table, land: Landscape, air: Atmosphere, eye_m: float) -> None:
    positions_m = eye_m + SLICE_DEPTHS_M
    shelter = land.shelter(positions_m)
    lamps = 0.62 * air.darkness * land.platform_light(positions_m)
    gloom = np.maximum(shelter, air.darkness**2)
    slices["daylight"] = daylight = 1 - 0.97 * shelter
    slices["pool"] = np.maximum(0.95 * gloom * _HEADLIGHT, lamps + 0.13 * shelter)
    slices["pool_width_m"] = 3.2 + 0.07 * SLICE_DEPTHS_M + 16 * lamps + 6 * shelter
    share = SLICE_DEPTHS_M / visible_range_m(land)
    if land.journey.weather == "clear":
        clarity = np.exp(-1.15 * share)
    else:
        clarity = np.maximum(0.0, 1 - share) ** (1.5 if land.journey.weather == "fog" else 2.4)
    slices["clarity"] = clarity
    unlit_haze = np.cumsum(-np.diff(clarity, prepend=1.0) * daylight)
    slices["tunnel_haze"] = unlit_haze + (1 - shelter) * (1 - clarity - unlit_haze)
