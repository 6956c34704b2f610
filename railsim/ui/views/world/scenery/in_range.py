"""Keeps the scenery that is in range, building plots as the train reaches them."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from railsim.sim.compiler.records import Table
from railsim.ui.views.world.models.catalogue import ROTOR_STEPS, catalogue
from railsim.ui.views.world.models.model import PIECE_M
from railsim.ui.views.world.scenery import railway
from railsim.ui.views.world.scenery.country import Countryside
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import PLOT_M, Board, Plot
from railsim.ui.views.world.scenery.speed_boards import speed_boards
from railsim.ui.views.world.scenery.works import build_works

ROTOR_STEPS_PER_S = 30


class Scene(NamedTuple):
    props: Table  # far to near
    patches: Table  # in the order of painting
    boards: list[Board]  # far to near


class SceneryInRange:
    """Its scenes are in a camera's terms: when that looks back, every position is negated."""

    def __init__(self, land: Landscape, range_m: float, facing: int = 1) -> None:
        self._land, self._range_m, self._facing = land, range_m, facing
        self._speed_boards = speed_boards(land)
        main_line = Plot(facing=facing)
        railway.lay_main_line(main_line, land)
        self._main_line = main_line.patches()
        self._plots: dict[int, Scene] = {}
        self._ahead: dict[int, tuple[Plot, Iterator[None]]] = {}
        self._still = Scene(main_line.props(), self._main_line, [])
        self._turbines: list[tuple[float, float, float]] = []

    def scene(self, eye_m: float, time_s: float, moving: Plot) -> Scene:
        first, last = (eye_m - 2 * PIECE_M) // PLOT_M, (eye_m + self._range_m) // PLOT_M
        wanted = range(int(first), int(last) + 1)
        if list(self._plots) != list(wanted):
            self._plots = {
                number: self._plots.get(number) or self._finish(number) for number in wanted
            }
            self._gather(furthest_eye_m=(first + 1) * PLOT_M + 2 * PIECE_M)
        else:
            self._work_ahead(wanted.stop)
        rotors = Plot()
        for position_m, x_m, range_m in self._turbines:
            step = int(time_s * ROTOR_STEPS_PER_S + x_m) % ROTOR_STEPS
            rotors.put("rotor", position_m - 1, x_m, range_m, step)
        props = _far_to_near(_joined([self._still.props, moving.props(), rotors.props()]))
        return self._still._replace(props=props)

    def _gather(self, furthest_eye_m: float) -> None:
        """Merge the plots, leaving out what cannot come into range before they next change."""
        each_props, each_patches, each_boards = zip(*self._plots.values(), strict=True)
        props, patches = _joined(each_props), _joined([self._main_line, *each_patches])
        props = props.compress(props["position_m"] - props["range_m"] < furthest_eye_m)
        self._still = Scene(
            _far_to_near(props),
            patches.take(patches["layer"].argsort(kind="stable")),
            sorted((board for boards in each_boards for board in boards), reverse=True),
        )
        turbines = props.compress(props["shape"] == catalogue()[1]["turbine"][0])
        self._turbines = turbines[["position_m", "x_m", "range_m"]].tolist()

    def _site(self, number: int) -> tuple[Plot, Iterator[None]]:
        number = number if self._facing > 0 else -1 - number
        plot = Plot(number * PLOT_M, self._facing)
        return plot, self._build(plot, number)

    def _work_ahead(self, number: int) -> None:
        """Build a part of the next plot, so that no frame has to build the whole of it."""
        if number not in self._ahead:
            self._ahead = {number: self._site(number)}
        next(self._ahead[number][1], None)

    def _finish(self, number: int) -> Scene:
        plot, work = self._ahead.get(number) or self._site(number)
        for _ in work:
            pass
        boards = plot.boards if self._facing > 0 else [each.from_behind() for each in plot.boards]
        return Scene(plot.props(), plot.patches(), boards)

    def _build(self, plot: Plot, number: int) -> Iterator[None]:
        land = self._land
        random = land.random("plot", number)
        railway.lay_sidings(plot, land)
        railway.string_wires(plot, land)
        railway.install_signals(plot, land)
        ends = (bisect_left(self._speed_boards, (end_m,)) for end_m in (plot.start_m, plot.end_m))
        for board in self._speed_boards[slice(*ends)]:
            railway.put_board(plot, land, board)
        for side in (-1, 1):
            Countryside(plot, land, random, side).fill()
            yield
        build_works(plot, land, random)


def _joined(tables: list[Table] | tuple[Table, ...]) -> Table:
    """As bytes, since NumPy joins records slowly, a field at a time."""
    return np.concatenate([table.view(np.uint8) for table in tables]).view(tables[0].dtype)


def _far_to_near(props: Table) -> Table:
    return props.take((-props["order_m"]).argsort(kind="stable"))
