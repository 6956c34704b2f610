"""What moves: the trains ahead, those on the other line, and a rival's ghost."""

from railsim.ui.playback.moment import Moment
from railsim.ui.views.raster.space import FAR_M
from railsim.ui.views.world.models.model import PIECE_M, TRACK_GAP_M
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import Plot

RANGE_M = 1500.0
ONCOMING_MPS = 24.0
ONCOMING_GAP_M = 7000.0
FIRST_ONCOMING_M = 1500.0
GHOST_FADE_M = 25.0


def run_trains(plot: Plot, land: Landscape, moment: Moment) -> None:
    pieces = max(1, round(moment.setup.train_length_m / PIECE_M))
    for rear_m in moment.rears_ahead_m:
        if 0 < rear_m + pieces * PIECE_M - moment.position_m < FAR_M:
            for piece in range(pieces):
                _put_piece(
                    plot, land, "coach" if piece else "tail", rear_m + piece * PIECE_M, piece
                )
    if moment.ghost_m is not None:
        for piece in range(pieces):
            position_m = moment.ghost_m - (piece + 1) * PIECE_M
            if (opacity := min(1.0, (position_m - moment.position_m + 3) / GHOST_FADE_M)) > 0:
                _put_piece(plot, land, "ghost", position_m, 0, opacity=opacity)
    _run_oncoming(plot, land, moment)


def _run_oncoming(plot: Plot, land: Landscape, moment: Moment) -> None:
    first_m = FIRST_ONCOMING_M - ONCOMING_MPS * moment.time_s
    number = int((moment.position_m + RANGE_M - first_m) // ONCOMING_GAP_M)
    front_m = first_m + number * ONCOMING_GAP_M
    is_freight = number % 3 == 2
    for piece in range(26 if is_freight else 12):
        position_m = front_m + piece * PIECE_M
        if -2 * PIECE_M < position_m - moment.position_m < RANGE_M:
            family = "wagon" if is_freight and piece > 1 else "oncoming coach"
            variant = piece * piece // 3 if family == "wagon" else piece
            _put_piece(plot, land, family if piece else "oncoming cab", position_m, variant, True)


def _put_piece(
    plot: Plot,
    land: Landscape,
    family: str,
    position_m: float,
    variant: int,
    is_oncoming: bool = False,
    opacity: float = 1.0,
) -> None:
    ends_m = (position_m, position_m + PIECE_M)
    near_m, far_m = (TRACK_GAP_M if is_oncoming else land.sidings.path_m(end) for end in ends_m)
    plot.put(
        family,
        position_m,
        near_m,
        RANGE_M,
        variant,
        slant=(far_m - near_m) / PIECE_M,
        opacity=opacity,
        is_sheltered=land.is_in_tunnel(position_m),
    )
