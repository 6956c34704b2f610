"""Looks along the line from a viewpoint."""

import math
from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats, Table, new_table
from railsim.ui.playback.moment import Moment
from railsim.ui.views.raster.space import SLICE_COUNT, SLICE_DEPTHS_M, Eye, Slice
from railsim.ui.views.world.atmosphere import Atmosphere
from railsim.ui.views.world.fog import clarity_along
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.sight_lines import eased
from railsim.ui.views.world.scenery.traffic import headlight
from railsim.ui.views.world.viewpoints import SEAT_BACK_M, Viewpoint

HORIZON_SHARE = 0.5
RELIEF = 1.7
"""Real gradients are too slight to see."""
MAX_DIP_M = 0.8
"""Land that a crest would hide is raised to within this of the view over it, to show signals."""

_STEPS_M = np.diff(SLICE_DEPTHS_M, prepend=0.0)


class Camera(NamedTuple):
    eye: Eye
    slices: Table
    heading: float
    ground_row: int  # the first row that shows ground
    row_depths_m: Floats  # at the top of each row of ground, and the bottom of the last

    def project(self, x_m: float, y_m: float, position_m: float) -> tuple[float, float, float]:
        """Column, row, and pixels to the metre, for a camera that looks forward."""
        eye, depth_m = self.eye, position_m - self.eye.position_m
        scale = eye.focal_px / depth_m
        x_m += float(np.interp(depth_m, SLICE_DEPTHS_M, self.slices["x_m"]))
        y_m += float(np.interp(depth_m, SLICE_DEPTHS_M, self.slices["y_m"]))
        return eye.centre_px + x_m * scale, eye.horizon_px - y_m * scale, scale

    def clarity_at(self, position_m: float) -> float:
        depth_m = position_m - self.eye.position_m
        return float(np.interp(depth_m, SLICE_DEPTHS_M, self.slices["clarity"]))


def aim(
    land: Landscape,
    moment: Moment,
    view: Viewpoint,
    air: Atmosphere,
    size: tuple[int, int],
    blur_m: float = 0.0,
) -> Camera:
    (width, height), facing, focal_px = size, view.facing, view.focal_px * view.zoom
    middles_m = view.position_m + facing * (SLICE_DEPTHS_M - _STEPS_M / 2)
    headings, gradients = land.headings(middles_m), facing * land.gradients(middles_m)
    bearings = np.cumsum((headings - headings[0]) * _STEPS_M) / SLICE_DEPTHS_M
    x_m = SLICE_DEPTHS_M * (eased(bearings) - view.yaw) - facing * view.x_m
    y_m = RELIEF * np.cumsum((gradients - 0.7 * gradients[0]) * _STEPS_M) - view.y_m
    y_m += _lifts_m(y_m, moment.setup.sighting_m + SEAT_BACK_M + view.extra_sight_m)

    centre_px, horizon_px = width / 2, HORIZON_SHARE * height + focal_px * view.pitch
    if subject := view.subject:
        depth_m = facing * (subject.position_m - view.position_m)
        right_m, up_m = (float(np.interp(depth_m, SLICE_DEPTHS_M, each)) for each in (x_m, y_m))
        centre_px = subject.across * width - (right_m + facing * subject.x_m) * focal_px / depth_m
        horizon_px = subject.down * height + (up_m + subject.y_m) * focal_px / depth_m
    lens = focal_px, centre_px, horizon_px
    detail = view.zoom**-0.7  # a long lens piles up far more faces on each pixel
    light = air.ambient, air.horizon, air.darkness
    eye = Eye(facing * view.position_m, blur_m, *lens, *light, detail)

    rows = horizon_px - focal_px * y_m / SLICE_DEPTHS_M
    crest_rows = np.minimum.accumulate(rows)
    slices = new_table(Slice, SLICE_COUNT, x_m=x_m, y_m=y_m, crest_row=crest_rows)
    _light(slices, land, moment, view, air)
    ground_row = min(height - 1, max(0, int(crest_rows[-1])))
    # On a plane the inverse of depth changes evenly down the screen.
    nearness = np.interp(
        np.arange(ground_row, height + 1), crest_rows[::-1], 1 / SLICE_DEPTHS_M[::-1]
    )
    heading = float(headings[0]) + view.yaw + math.pi * (facing < 0)
    return Camera(eye, slices, heading, ground_row, 1 / nearness)


def _lifts_m(y_m: Floats, sight_m: float) -> Floats:
    over_crests_m = np.maximum.accumulate(y_m / SLICE_DEPTHS_M) * SLICE_DEPTHS_M
    lifts_m = np.maximum(0.0, over_crests_m - MAX_DIP_M - y_m)
    last = min(SLICE_COUNT - 1, int(SLICE_DEPTHS_M.searchsorted(sight_m)))
    lifts_m[last:] = lifts_m[last]
    return np.asarray(lifts_m)


def _light(
    slices: Table, land: Landscape, moment: Moment, view: Viewpoint, air: Atmosphere
) -> None:
    positions_m = view.position_m + view.facing * SLICE_DEPTHS_M
    ahead_m = positions_m - moment.position_m
    shelter = land.shelter(positions_m)
    lamps = 0.62 * air.darkness * land.platform_light(positions_m)
    gloom = np.maximum(shelter, air.darkness**2)
    slices["daylight"] = daylight = 1 - 0.97 * shelter
    slices["pool"] = np.maximum(0.95 * gloom * headlight(ahead_m), lamps + 0.13 * shelter)
    slices["pool_width_m"] = 3.2 + 0.07 * np.abs(ahead_m) + 16 * lamps + 6 * shelter
    slices["clarity"] = clarity = clarity_along(land.journey, view)
    unlit_haze = np.cumsum(-np.diff(clarity, prepend=1.0) * daylight)
    slices["tunnel_haze"] = unlit_haze + (1 - shelter) * (1 - clarity - unlit_haze)
