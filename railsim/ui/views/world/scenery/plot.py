"""A stretch of scenery while it is being laid out."""

from enum import IntEnum
from typing import NamedTuple

from railsim.sim.compiler.records import Table
from railsim.ui.views.raster.ground import Patch
from railsim.ui.views.raster.solids import Prop
from railsim.ui.views.world.models.catalogue import catalogue, table_of
from railsim.ui.views.world.models.model import PIECE_M

PLOT_M = 100.0
BACKDROPS = frozenset(("bank", "platform", "canopy", "tunnel ring"))
"""Pieces that are painted before whatever stands along their length."""


class Layer(IntEnum):
    """The order in which patches of ground are painted."""

    FIELD = 0
    MARKING = 1
    VERGE = 2
    BALLAST = 3
    STAIN = 4
    SLEEPER = 5
    RAIL = 6


class Board(NamedTuple):
    position_m: float
    x_m: float
    y_m: float  # of its lower edge
    height_m: float
    design: str
    text: str
    shows_back: bool = False

    def from_behind(self) -> Board:
        is_one_sided = self.design != "station"
        return self._replace(position_m=-self.position_m, x_m=-self.x_m, shows_back=is_one_sided)


class Plot:
    """Places are given along the line. What comes out is in the terms of a camera's facing."""

    def __init__(self, start_m: float = 0.0, facing: int = 1) -> None:
        self.start_m, self.end_m, self.facing = start_m, start_m + PLOT_M, facing
        self.boards: list[Board] = []
        self._props: list[tuple[float, ...]] = []
        self._patches: list[tuple[float, ...]] = []
        self._variants = catalogue()[1]

    def holds(self, position_m: float) -> bool:
        return self.start_m <= position_m < self.end_m

    def put(
        self,
        family: str,
        position_m: float,
        x_m: float,
        range_m: float,
        variant: int = 0,
        *,
        y_m: float = 0.0,
        size: float = 1.0,
        side: float = 1.0,
        height: float = 1.0,
        taper: float = 0.0,
        slant: float = 0.0,
        gain: float = 1.0,
        sunk_m: float = 0.0,
        is_sheltered: bool = False,
    ) -> None:
        """Stand a model here, to be seen from `range_m` away. A `side` of -1 mirrors it.

        It is painted as early as if it were `sunk_m` further from the camera.
        """
        shapes = self._variants[family]
        order_m = position_m + sunk_m + PIECE_M * (family in BACKDROPS)
        place = order_m, position_m, shapes[variant % len(shapes)], x_m, y_m
        form = size * side, size * height, size, taper, slant
        self._props.append((*place, *form, gain, range_m, is_sheltered))

    def pave(
        self,
        layer: Layer,
        across_m: tuple[float, float],
        colour: int,
        roughness: int,
        along_m: tuple[float, float] | None = None,
        *,
        slant: float = 0.0,
        opacity: float = 1.0,
        period_m: float = 0.0,
    ) -> None:
        """Colour a strip of ground, for the whole length of the plot unless told otherwise."""
        place = *(along_m or (self.start_m, self.end_m)), *sorted(across_m), slant
        self._patches.append((layer, *place, colour, roughness, opacity, period_m))

    def props(self) -> Table:
        props = table_of(Prop, self._props)
        if self.facing < 0:  # each model is turned end for end, to face the other way
            lengths_m = catalogue()[0].shapes["length_m"][props["shape"]] * props["length"]
            shifts_m = -2 * props["position_m"] - lengths_m
            props["position_m"] += shifts_m
            props["order_m"] += shifts_m
            props["x_m"] = -props["x_m"] - props["slant"] * lengths_m
            props["height"] += props["taper"] * lengths_m
            props["taper"] *= -1
            props["width"] *= -1
        return props

    def patches(self) -> Table:
        patches = table_of(Patch, self._patches)
        if self.facing < 0:
            start_m, end_m = -patches["end_m"], -patches["start_m"]
            drift_m = patches["slant"] * (end_m - start_m)
            left_m, right_m = -patches["right_m"] - drift_m, -patches["left_m"] - drift_m
            patches["start_m"], patches["end_m"] = start_m, end_m
            patches["left_m"], patches["right_m"] = left_m, right_m
        return patches
