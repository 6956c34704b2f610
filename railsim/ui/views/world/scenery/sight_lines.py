"""The ground that a driver's view of a signal sweeps over, on which nothing tall may stand."""

from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.records import Floats
from railsim.ui.views.world.models.lineside import SIGNAL_X_M
from railsim.ui.views.world.scenery.sidings import Sidings

MAX_BEARING = 0.42
"""Curves are eased to stay within this, so that a signal in sight is always on the screen."""
ALWAYS_CLEAR_M = (-7.0, 7.0)
"""The railway's own strip, along which the outside cameras also move."""
EYE_STEP_CELLS = 3


class Approach(NamedTuple):
    """The stretch from which a signal is the next one, and near enough to be seen."""

    start_m: float
    signal_m: float


def eased(bearings: Floats) -> Floats:
    """How far to the side the line is drawn, for each metre ahead."""
    return np.asarray(MAX_BEARING * np.tanh(bearings / MAX_BEARING))


class SightLines:
    def __init__(
        self, grid_m: Floats, headings: Floats, sidings: Sidings, approaches: list[Approach]
    ) -> None:
        self._start_m, self._step_m = float(grid_m[0]), float(grid_m[1] - grid_m[0])
        sideways_m = (np.cumsum(headings) - headings / 2) * self._step_m
        lefts_m, rights_m = (np.full(len(grid_m), edge_m) for edge_m in ALWAYS_CLEAR_M)
        for approach in approaches:
            first, last = grid_m.searchsorted(approach)
            cells = np.arange(first, last + 1)
            eyes = np.arange(first - 1, last, EYE_STEP_CELLS)[:, None]
            depths_m = np.maximum(grid_m[cells] - grid_m[eyes], 1e-6)
            bearings = (sideways_m[cells] - sideways_m[eyes]) / depths_m - headings[eyes]
            track_m = depths_m * eased(bearings)
            eyes_m = np.array([[sidings.path_m(eye_m)] for eye_m in grid_m[eyes[:, 0]].tolist()])
            lamp_m = track_m[:, -1:] + sidings.verge_m(approach.signal_m) + SIGNAL_X_M
            sight_m = eyes_m + (lamp_m - eyes_m) * depths_m / depths_m[:, -1:] - track_m
            lefts_m[cells] = np.minimum(lefts_m[cells], sight_m.min(axis=0))
            rights_m[cells] = np.maximum(rights_m[cells], sight_m.max(axis=0))
        self._edges_m: list[list[float]] = np.stack([lefts_m, rights_m], axis=1).tolist()

    def are_blocked_by(self, position_m: float, x_m: float, reach_m: float) -> bool:
        cell = round((position_m - self._start_m) / self._step_m)
        left_m, right_m = self._edges_m[min(max(cell, 0), len(self._edges_m) - 1)]
        return left_m - reach_m < x_m < right_m + reach_m
