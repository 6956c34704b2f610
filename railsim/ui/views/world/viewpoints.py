"""Where each camera stands, and what it keeps in the picture."""

import math
from typing import Literal, NamedTuple

import numpy as np

from railsim.ui.playback.moment import Moment
from railsim.ui.views.world.models.lineside import MAST_SPACING_M
from railsim.ui.views.world.models.model import TRACK_GAP_M
from railsim.ui.views.world.scenery.landscape import Landscape

CameraName = Literal["cab", "chase", "lineside"]
CAMERAS: dict[CameraName, str] = {"cab": "Cab", "chase": "Chase", "lineside": "Lineside"}

SEAT_X_M, SEAT_Y_M = -0.3, 2.7
SEAT_BACK_M = 5.0
"""Far enough that the stop board is still in the windscreen when the front is level with it."""
CHASE_X_M, CHASE_Y_M = -6.0, 7.6
RACE_CHASE_X_M, RACE_CHASE_Y_M = -0.9, 9.0
CHASE_GAP_M, MIN_CHASE_M, MAX_CHASE_M = 23.0, 45.0, 110.0
DUCKED_X_M, DUCKED_Y_M = TRACK_GAP_M / 2 + 0.9, 4.9
"""Above the roofs and below the wires, where a camera fits through tunnels and bridges."""
DUCKING_M = 70.0
TRIPOD_SPACING_M = 200.0
TRIPOD_PLACES_M = ((6.2, 1.7), (-5.8, 6.2), (6.4, 4.0))
RACE_PLACES_M = ((DUCKED_X_M, DUCKED_Y_M), (-5.8, 8.0))
"""From these, neither of two trains side by side hides the other."""
PLATFORM_PLACE_M = (6.3, 3.1)
CUT_AT_M = 11.0
"""A lineside shot ends when the train is this close."""
BEYOND_STOP_M = 24.0
MAX_EXTRA_SIGHT_M = 150.0


class Subject(NamedTuple):
    """A point that a camera follows, and its place in the picture as shares of the size."""

    position_m: float
    x_m: float
    y_m: float
    across: float
    down: float


class Viewpoint(NamedTuple):
    position_m: float
    x_m: float  # to the right of the running line, as the train goes
    y_m: float
    focal_px: float
    facing: int = 1  # -1 looks back along the line
    zoom: float = 1.0  # of the land, and not of the sky
    yaw: float = 0.0
    pitch: float = 0.0
    subject: Subject | None = None
    extra_sight_m: float = 0.0  # so that fog leaves in view what the driver can see


def viewpoint_of(
    camera: CameraName,
    land: Landscape,
    moment: Moment,
    size: tuple[int, int],
    is_race: bool = False,
) -> Viewpoint:
    focal_px = min(0.76 * size[0], 2.1 * size[1])
    if camera == "cab":
        return _seat(land, moment, focal_px)
    return (_chase if camera == "chase" else _lineside)(land, moment, focal_px, is_race)


def _seat(land: Landscape, moment: Moment, focal_px: float) -> Viewpoint:
    eye_m, sway = moment.position_m - SEAT_BACK_M, min(1.0, moment.speed_mps / 30)
    nod = 0.003 * moment.between("acceleration_mps2") + 0.0006 * sway * math.sin(eye_m / 8.3)
    path_m = land.sidings.path_m(eye_m)
    yaw = (land.sidings.path_m(eye_m + 12) - path_m) / 12
    x_m = path_m + SEAT_X_M + 0.025 * sway * math.sin(eye_m / 13)
    return Viewpoint(eye_m, x_m, SEAT_Y_M, focal_px, yaw=yaw, pitch=nod)


def _chase(land: Landscape, moment: Moment, focal_px: float, is_race: bool) -> Viewpoint:
    """It follows the tail from above, or flies beside a train too long for that."""
    back_m = min(max(moment.setup.train_length_m + CHASE_GAP_M, MIN_CHASE_M), MAX_CHASE_M)
    eye_m = moment.position_m - back_m
    ducked = _nearness(land.distance_to_enclosure_m(eye_m - 5, eye_m + 50))
    between_canopies = _nearness(land.distance_to_platform_m(eye_m, eye_m + 30))
    x_m, y_m = (RACE_CHASE_X_M, RACE_CHASE_Y_M) if is_race else (CHASE_X_M, CHASE_Y_M)
    x_m += land.sidings.path_m(eye_m) + (DUCKED_X_M - x_m) * max(ducked, between_canopies)
    y_m += (DUCKED_Y_M - y_m) * ducked
    middle_m = land.sidings.path_m(eye_m + 45) + is_race * TRACK_GAP_M / 2
    subject = Subject(eye_m + 45, middle_m, 3.0, 0.5, 0.5)
    return Viewpoint(eye_m, x_m, y_m, focal_px, subject=subject, extra_sight_m=back_m - SEAT_BACK_M)


def _nearness(distance_m: float) -> float:
    """Eases from 1, on the spot, to 0 at DUCKING_M."""
    return (1 + math.cos(math.pi * min(1.0, distance_m / DUCKING_M))) / 2


def _lineside(land: Landscape, moment: Moment, focal_px: float, is_race: bool) -> Viewpoint:
    """A row of cameras looks back at the train, each zooming out as it comes."""
    front_m = moment.position_m
    eye_m = _next_tripod_m(land, front_m + CUT_AT_M)
    places_m = RACE_PLACES_M if is_race else TRIPOD_PLACES_M
    x_m, y_m = places_m[int(eye_m // TRIPOD_SPACING_M) % len(places_m)]
    if land.distance_to_enclosure_m(eye_m - TRIPOD_SPACING_M, eye_m + 5) == 0:
        x_m, y_m = DUCKED_X_M, DUCKED_Y_M
    elif land.platform_at(eye_m, 30) is not None:
        x_m, y_m = RACE_PLACES_M[0] if is_race else PLATFORM_PLACE_M
    front_m = min(front_m, eye_m - CUT_AT_M)  # the last camera has no next one to cut to
    subject = Subject(front_m, land.sidings.path_m(front_m), 2.2, 0.5, 0.56)
    zoom = math.hypot(1.0, (eye_m - front_m) / 40)
    x_m += (x_m < 0) * land.sidings.verge_m(eye_m)
    return Viewpoint(
        eye_m, x_m, y_m, focal_px, -1, zoom, subject=subject, extra_sight_m=MAX_EXTRA_SIGHT_M
    )


def _next_tripod_m(land: Landscape, after_m: float) -> float:
    """They are counted back from just beyond each stop, so that one always sees the arrival."""
    ends_m = np.add(land.stops_m, BEYOND_STOP_M)
    end_m = float(ends_m[min(ends_m.searchsorted(after_m), len(ends_m) - 1)])
    first_m = end_m // MAST_SPACING_M * MAST_SPACING_M - 1  # with its back to a mast
    before = (first_m - after_m) // TRIPOD_SPACING_M
    return first_m - before * TRIPOD_SPACING_M if before > 0 else end_m
