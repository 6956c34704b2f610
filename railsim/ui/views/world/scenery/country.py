"""Fills the land on one side of the line with fields, woods or streets."""

from random import Random

import numpy as np

from railsim.ui.views.world.models.model import PIECE_M, dimmed
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import PLOT_M, Layer, Plot
from railsim.ui.views.world.scenery.works import MIDDLE_M

CROPS = (0xD6BC5E, 0x8CB04C, 0x8A6A48, 0xE0CC48, 0xA8B858)
PASTURES = (0x7CA84C, 0x8CB458, 0x6E9E4A)
BOUNDARY_M = 8.6
"""Distances here are outwards from the middle of the railway."""
REACH_M = 30.0
"""Nothing further than this from a plot, along the line, can take its ground."""
TALL_REACH_M = {
    "tree": 5.0, "conifer": 3.5, "poplar": 2.5, "house": 7.0, "flats": 11.0, "barn": 12.0,
    "church": 11.0, "turbine": 3.0,
}  # fmt: skip
"""How far to either side of itself each tall thing could hide a signal."""


class Countryside:
    def __init__(self, plot: Plot, land: Landscape, random: Random, side: int) -> None:
        self._plot, self._land, self._random, self._side = plot, land, random, side
        self._tree, self._bush = f"{land.season} tree", f"{land.season} bush"
        self._field = land.random("field", plot.start_m // (2 * PLOT_M), side)
        self._is_open = land.is_open(plot.start_m - REACH_M, plot.end_m + REACH_M)

    def fill(self) -> None:
        district = self._land.district(self._plot.start_m + PLOT_M / 2)
        if district == "town":
            self._town()
        elif district in ("woods", "pines"):
            self._woods(pine_share=0.85 if district == "pines" else 0.15)
        else:
            self._fields(is_arable=district == "farms")
        self._boundary("wall" if district == "town" else "fence")
        self._scatter("tuft", 34, (5.3, 8.2), 90, (0.7, 1.4))
        self._scatter(self._bush, 4, (10.6, 12.6), 420, (0.6, 1.3))
        if self._random.random() < 0.45:
            self._hill()

    def _x_m(self, position_m: float, out_m: float) -> float | None:
        """Where something would stand, unless the ground is taken."""
        land, x_m = self._land, MIDDLE_M + self._side * out_m
        if self._is_open:
            return x_m
        x_m += (self._side < 0) * land.sidings.verge_m(position_m)
        if feature := land.feature_at(position_m, 12):
            is_dry_side = feature.kind == "lake" and (self._side > 0 or out_m < 13)
            if not is_dry_side:
                return None
        if out_m < 21 and land.platform_at(position_m, 14) is not None:
            return None
        if out_m < 36 and 0 < position_m - land.end_m < 30:
            return None
        return None if land.sidings.is_near_branch(position_m, x_m - 2, 5 + out_m / 7) else x_m

    def _stand(
        self, family: str, position_m: float, out_m: float, range_m: float, size: float = 1.0
    ) -> None:
        if (x_m := self._x_m(position_m, out_m)) is None:
            return
        reach_m = size * TALL_REACH_M.get(family.rpartition(" ")[2], 0.0)
        if reach_m and self._land.sight_lines.are_blocked_by(position_m, x_m, reach_m):
            family, range_m, size = self._bush, 500.0, min(size, 1.1)
        # Plants keep their sunny side, while buildings turn their side wall to the line.
        side = self._side if family in ("house", "flats", "barn", "church") else 1
        variant, gain = int(self._random.random() * 120), 0.9 + 0.18 * self._random.random()
        self._plot.put(family, position_m, x_m, range_m, variant, size=size, side=side, gain=gain)

    def _scatter(
        self,
        family: str,
        count: float,
        out_m: tuple[float, float],
        range_m: float,
        sizes: tuple[float, float] = (1.0, 1.0),
    ) -> None:
        """A fraction of `count` is a chance."""
        random = self._random
        for _ in range(int(count + random.random())):
            position_m = self._plot.start_m + PLOT_M * random.random()
            self._stand(family, position_m, random.uniform(*out_m), range_m, random.uniform(*sizes))

    def _pave(
        self, layer: Layer, out_m: tuple[float, float], colour: int, opacity: float = 1.0
    ) -> None:
        across_m = (MIDDLE_M + self._side * out_m[0], MIDDLE_M + self._side * out_m[1])
        self._plot.pave(layer, across_m, colour, 130, opacity=opacity)

    def _boundary(self, family: str) -> None:
        for position_m in np.arange(self._plot.start_m, self._plot.end_m, PIECE_M).tolist():
            near_m, far_m = (self._x_m(position_m + end, BOUNDARY_M) for end in (0, PIECE_M))
            if near_m is not None and far_m is not None:
                slant = (far_m - near_m) / PIECE_M
                self._plot.put(family, position_m, near_m, 280, side=self._side, slant=slant)

    def _fields(self, is_arable: bool) -> None:
        colours = CROPS if is_arable else PASTURES
        colour = self._field.choice(colours)
        self._pave(Layer.FIELD, (BOUNDARY_M + 1, 110), colour)
        self._pave(Layer.FIELD, (110, 500), self._field.choice(colours))
        if is_arable:
            for out_m in range(12, 60, 4):
                self._pave(Layer.FIELD, (out_m, out_m + 1.2), dimmed(colour, 0.8), 0.6)
        if self._plot.start_m % (2 * PLOT_M) == 0:
            for out_m in range(26, 140, 28):
                self._stand(f"{self._land.season} hedge", self._plot.start_m, out_m, 800)
        if self._field.random() < 0.45:
            self._scatter("bale" if is_arable else "sheep", 7, (14, 70), 450, (0.9, 1.2))
        elif self._field.random() < 0.3:
            for along_m in range(0, 100, 20):
                self._stand(f"{self._land.season} poplar", self._plot.start_m + along_m, 24, 1200)
        self._scatter(self._tree, 1.3, (13, 60), 1200, (0.8, 1.4))
        self._scatter(self._tree, 4, (60, 260), 1400, (0.9, 1.6))
        self._scatter("barn", 0.12, (35, 110), 1400)
        self._scatter("house", 0.15, (40, 160), 1400)
        self._scatter("turbine", 0.12 * is_arable, (160, 520), 2400)

    def _woods(self, pine_share: float) -> None:
        self._pave(Layer.FIELD, (BOUNDARY_M, 300), 0x4E7A3C)
        for family, share in (("conifer", pine_share), (self._tree, 1 - pine_share)):
            self._scatter(family, 8 * share, (12, 22), 1100, (0.8, 1.45))
            self._scatter(family, 10 * share, (22, 90), 750, (1.1, 1.8))

    def _town(self) -> None:
        start_m = self._plot.start_m
        self._pave(Layer.MARKING, (11.5, 16.5), 0x5E6268)
        for along_m in range(0, 100, 17):
            if self._random.random() < 0.85:
                self._stand("house", start_m + along_m, self._random.uniform(22, 25), 1000)
        for along_m in (10, 60):
            self._stand("street lamp", start_m + along_m, 11, 700)
        is_city = min(start_m, self._land.end_m - start_m) < 1000
        self._scatter("house", 4, (38, 130), 1200, (1.0, 1.2))
        self._scatter("flats", 2.2 if is_city else 0.5, (42, 190), 1800)
        self._scatter("church", 0.1, (40, 110), 1800)
        self._scatter(self._tree, 1.5, (17, 19), 800, (0.6, 0.9))
        self._scatter(self._tree, 3, (30, 120), 1000, (0.8, 1.4))

    def _hill(self) -> None:
        random, position_m = self._random, self._plot.start_m + PLOT_M / 2
        half_m = random.uniform(160, 520)
        x_m = self._side * (half_m + random.uniform(130, 700))
        variant, height = random.randrange(6), random.uniform(0.55, 1.15)
        is_in_the_way = self._land.sight_lines.are_blocked_by(position_m, x_m, half_m)
        if not (is_in_the_way or self._land.sidings.is_near_branch(position_m, x_m, half_m + 20)):
            self._plot.put("hill", position_m, x_m, 2400, variant, size=half_m, height=height)
