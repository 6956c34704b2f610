"""What comes and goes: the trains on both lines, and any obstruction."""

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.ui.playback.moment import Moment
from railsim.ui.views.raster.space import NEAR_M
from railsim.ui.views.world.models.catalogue import Livery
from railsim.ui.views.world.models.model import PIECE_M, TRACK_GAP_M
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import Plot

RANGE_M = 1500.0
ONCOMING_MPS = 24.0
ONCOMING_GAP_M = 7000.0
FIRST_ONCOMING_M = 1500.0
BEAM_FROM_M = 5.0
"""Behind the front, so that the nearest ground in the windscreen is lit."""
TUNNEL_GAIN = 2.0
"""By its true light, a train in a tunnel could hardly be seen."""
PASSENGER_PIECES, FREIGHT_PIECES = 12, 26


def headlight(ahead_m: Floats) -> Floats:
    """Its strength, from 0 to 1, at distances ahead of the train's front."""
    beam_m = ahead_m + BEAM_FROM_M
    return np.asarray(np.clip(beam_m, 0.0, 1.0) / (1 + (beam_m / 48) ** 2))


class Traffic:
    def __init__(self, plot: Plot, land: Landscape, moment: Moment, eye_m: float) -> None:
        self._plot, self._land, self._moment, self._eye_m = plot, land, moment, eye_m
        self._pieces = max(2, round(moment.setup.train_length_m / PIECE_M))

    def run_own_train(self, gain: float) -> None:
        moment = self._moment
        rear_m = moment.position_m - self._pieces * PIECE_M
        self._run("own", rear_m, self._pieces, gain=gain)

    def run_trains_ahead(self) -> None:
        for rear_m in self._moment.rears_ahead_m:
            self._run("ahead", rear_m, self._pieces)

    def put_obstruction(self) -> None:
        if (position_m := self._moment.obstruction_m) is not None:
            self._put("obstruction", position_m, 0)

    def run_rival(self, gain: float, is_behind_own: bool) -> None:
        """On the other line, where it can be seen even when it is level."""
        if (front_m := self._moment.ghost_m) is not None:
            rear_m = front_m - self._pieces * PIECE_M
            sunk_m = is_behind_own * PIECE_M / 2
            self._run("rival", rear_m, self._pieces, TRACK_GAP_M, sunk_m, gain)

    def run_oncoming(self) -> None:
        moment = self._moment
        first_m = FIRST_ONCOMING_M - ONCOMING_MPS * moment.time_s
        number = int((moment.position_m + RANGE_M - first_m) // ONCOMING_GAP_M)
        front_m, is_freight = first_m + number * ONCOMING_GAP_M, number % 3 == 2
        pieces = FREIGHT_PIECES if is_freight else PASSENGER_PIECES
        if self._would_appear_from_nowhere(front_m + pieces * PIECE_M):
            return
        self._run("other", front_m, 2 if is_freight else pieces, TRACK_GAP_M, heading=-1)
        for piece in range(2, pieces * is_freight):
            self._put("wagon", front_m + piece * PIECE_M, piece * piece // 3, TRACK_GAP_M)

    def _would_appear_from_nowhere(self, rear_m: float) -> bool:
        """It has yet to leave the terminus, or left it while that was in view."""
        moment, end_m = self._moment, self._land.end_m
        left_s = moment.time_s - (end_m - rear_m) / ONCOMING_MPS
        tick = min(moment.tick, int(left_s / moment.setup.tick_s))
        return rear_m > end_m or (tick > 0 and moment.trace[tick].position_m > end_m - RANGE_M)

    def _gain_at(self, position_m: Floats, gain: float) -> float:
        """Extra light is only for a piece that neither a platform nor the headlight lights."""
        land = self._land
        lit = np.maximum(
            land.platform_light(position_m), headlight(position_m - self._moment.position_m)
        )
        return float(1 + (gain - 1 + TUNNEL_GAIN * land.shelter(position_m) ** 4) * (1 - lit))

    def _run(
        self,
        livery: Livery,
        start_m: float,
        pieces: int,
        x_m: float | None = None,
        sunk_m: float = 0.0,
        gain: float = 1.0,
        heading: int = 1,
    ) -> None:
        facing = self._plot.facing
        for piece in range(pieces):
            from_near = piece if facing > 0 else pieces - 1 - piece
            part, variant = "half", from_near
            if from_near == 0:
                part, variant = "near cab", int(heading != facing)
            elif from_near == pieces - 1:
                part = "far cab"
            self._put(f"{livery} {part}", start_m + piece * PIECE_M, variant, x_m, sunk_m, gain)

    def _put(
        self,
        family: str,
        position_m: float,
        variant: int,
        x_m: float | None = None,
        sunk_m: float = 0.0,
        gain: float = 1.0,
    ) -> None:
        """With no `x_m`, it follows this journey's path through the loops."""
        if -2 * PIECE_M < self._plot.facing * (position_m - self._eye_m) < RANGE_M:
            ends_m = (position_m, position_m + PIECE_M)
            near_m, far_m = (x_m or self._land.sidings.path_m(end_m) for end_m in ends_m)
            is_sheltered = self._land.is_in_tunnel(position_m)
            if gain > 1 or is_sheltered:
                # A piece is lit as its middle is, or as the nearest place that the camera sees.
                facing = self._plot.facing
                depth_m = max(NEAR_M, facing * (position_m + PIECE_M / 2 - self._eye_m))
                gain = self._gain_at(np.array(self._eye_m + facing * depth_m), gain)
            self._plot.put(
                family,
                position_m,
                near_m,
                RANGE_M,
                variant,
                slant=(far_m - near_m) / PIECE_M,
                gain=gain,
                sunk_m=sunk_m,
                is_sheltered=is_sheltered,
            )
