"""Builds stations, tunnels, bridges and cuttings."""

from random import Random

import numpy as np

from railsim.ui.views.world.models.model import PIECE_M, TRACK_GAP_M
from railsim.ui.views.world.models.stations import PLATFORM_M
from railsim.ui.views.world.models.structures import BORE_M, portal_hill_height_m
from railsim.ui.views.world.scenery.landscape import Feature, Landscape
from railsim.ui.views.world.scenery.plot import Board, Layer, Plot
from railsim.ui.views.world.scenery.railway import put_board

MIDDLE_M = TRACK_GAP_M / 2
WATER = 0x5C9CC4
CUTTING_DEPTH_M = 6.5
BANK_FOOT_M = 6.2
LAKE_SHORE_M = -16.0


def build_works(plot: Plot, land: Landscape, random: Random) -> None:
    for position_m in np.arange(plot.start_m, plot.end_m, PIECE_M).tolist():
        if (number := land.platform_at(position_m)) is not None and position_m < land.end_m + 6:
            _build_platforms(plot, land, number, position_m, random)
        if feature := land.feature_at(position_m):
            _BUILDERS[feature.kind](plot, land, feature, position_m, random)
    for stop_m in land.stops_m[1:]:
        if plot.holds(stop_m):
            put_board(plot, land, Board(stop_m, -2.3, 2.3, 0.85, "stop", "STOP"))
    if plot.holds(land.end_m):
        for x_m in (0.0, TRACK_GAP_M):
            plot.put("buffer stop", land.end_m, x_m, 900)
        plot.put("terminus", land.end_m + 16, 0, 1600)


def _build_platforms(
    plot: Plot, land: Landscape, number: int, position_m: float, random: Random
) -> None:
    journey = land.journey
    piece = int((position_m - land.platforms_m[number][0]) / PIECE_M)
    from_stop_m = position_m - land.stops_m[number]
    is_terminus = number == len(land.stops_m) - 1
    is_covered = -70 < from_stop_m < (40 if is_terminus else -20) or 10 < from_stop_m < 30
    for track_m, side in ((0.0, 1), (TRACK_GAP_M, -1)):
        plot.put("platform", position_m, track_m, 1000, side=side)
        if is_covered:
            plot.put("canopy", position_m, track_m, 1000, side=side, sunk_m=-0.02)
        elif piece % 2 == 0:
            plot.put("platform lamp", position_m, track_m, 900, side=side)
        if piece % 3 == 1:
            plot.put("bench", position_m + 6, track_m, 200, side=side)
        for _ in range(random.choice((0, 0, 1, 1, 2))):
            at_m, x_m = position_m + random.uniform(0, 9.5), random.uniform(3.0, 5.2)
            style, size = random.randrange(6), random.uniform(0.9, 1.08)
            plot.put("passenger", at_m, track_m - side * x_m, 300, style, y_m=PLATFORM_M, size=size)
    if piece % 5 == 0 or 5 < from_stop_m <= 15:
        name = journey.station_names[number - 1] if number else journey.origin_name
        put_board(plot, land, Board(position_m + 4, -4.6, 2.9, 0.62, "station", name))
    is_in_the_way = land.sight_lines.are_blocked_by(position_m, -13, 5.6)
    if -50 < from_stop_m <= -40 and not is_in_the_way:
        plot.put("station house", position_m, -13, 1200, side=-1, size=1.3)


def _build_tunnel(
    plot: Plot, land: Landscape, tunnel: Feature, position_m: float, random: Random
) -> None:
    piece = int(position_m / PIECE_M)
    plot.put("tunnel ring", position_m, MIDDLE_M, 1200, piece, is_sheltered=True)
    along_m = (position_m, position_m + PIECE_M)
    plot.pave(Layer.VERGE, (MIDDLE_M - BORE_M - 1, MIDDLE_M + BORE_M + 1), 0x686058, 230, along_m)
    mouth_m = tunnel.start_m if plot.facing > 0 else tunnel.end_m
    if mouth_m == position_m + PIECE_M * (plot.facing < 0):
        plot.put("portal", mouth_m - 0.1 * plot.facing, MIDDLE_M, 2400)
        for number in range(210):
            is_tree = number < 140
            x_m = random.triangular(-128, 128) if is_tree else random.uniform(-48, 48)
            share = min(1.0, random.uniform(0, 1.3 if is_tree else 0.7))
            y_m = portal_hill_height_m(x_m) * share - 0.5
            if abs(x_m) > 17 or y_m > 10.5 or (not is_tree and abs(x_m) + y_m > 18.5):
                trees = ("conifer", f"{land.season} tree")
                family = random.choice(trees) if is_tree else f"{land.season} bush"
                size = random.uniform(0.6, 1.0) * (1 if is_tree else 2.2)
                at_m = mouth_m - plot.facing * (0.2 + 3 * (1 - share))
                range_m = 1800 if is_tree else 400
                plot.put(family, at_m, MIDDLE_M + x_m, range_m, number, y_m=y_m, size=size)


def _build_river(
    plot: Plot, land: Landscape, river: Feature, position_m: float, random: Random
) -> None:
    plot.put("truss", position_m, MIDDLE_M, 1500)
    if position_m == river.start_m:
        plot.put("boat", river.end_m - 15, random.choice((-45, 55)), 700)
    along_m = (position_m, position_m + PIECE_M)
    plot.pave(Layer.VERGE, (-3000, 3000), WATER, 70, along_m)
    plot.pave(Layer.VERGE, (-3000, 3000), 0xC8E0EC, 90, along_m, opacity=0.12, period_m=7.0)
    plot.pave(Layer.VERGE, (MIDDLE_M - BORE_M, MIDDLE_M + BORE_M), 0x4A4E54, 60, along_m)


def _build_cutting(
    plot: Plot, land: Landscape, cutting: Feature, position_m: float, random: Random
) -> None:
    near_m, far_m = (
        CUTTING_DEPTH_M * min(1, (at_m - cutting.start_m) / 90, (cutting.end_m - at_m) / 90) + 0.01
        for at_m in (position_m, position_m + PIECE_M)
    )
    for side in (-1, 1):
        foot_m, gain = MIDDLE_M + side * BANK_FOOT_M, 0.9 + 0.1 * side + random.uniform(0, 0.03)
        taper = (far_m - near_m) / PIECE_M
        plot.put("bank", position_m, foot_m, 1200, side=side, height=near_m, taper=taper, gain=gain)
        at_m, variant = position_m + 0.1, random.randrange(8)
        x_m, size = foot_m + side * random.uniform(8, 15), random.uniform(0.6, 1.1)
        plot.put(f"{land.season} tree", at_m, x_m, 900, variant, y_m=near_m - 0.3, size=size)
        for family in (f"{land.season} bush", "tuft", "tuft", "tuft"):
            share, at_m = random.random(), position_m + random.uniform(0, 4)
            x_m, range_m = foot_m + side * 7 * share, 110 if family == "tuft" else 300
            plot.put(family, at_m, x_m, range_m, variant, y_m=near_m * share - 0.1, size=size)


def _build_road_bridge(
    plot: Plot, land: Landscape, bridge: Feature, position_m: float, random: Random
) -> None:
    plot.put("road bridge", position_m, MIDDLE_M, 1600)
    plot.pave(Layer.RAIL, (-4, 8), 0x080C18, 100, (position_m, position_m + 9), opacity=0.5)


def _build_lake(
    plot: Plot, land: Landscape, lake: Feature, position_m: float, random: Random
) -> None:
    near_m, far_m = (
        LAKE_SHORE_M - 160 * (2 * (at_m - lake.start_m) / (lake.end_m - lake.start_m) - 1) ** 6
        for at_m in (position_m, position_m + PIECE_M)
    )
    along_m, slant = (position_m, position_m + PIECE_M), (far_m - near_m) / PIECE_M
    plot.pave(Layer.MARKING, (-900, near_m + 2.5), 0xC8BC90, 120, along_m, slant=slant)
    plot.pave(Layer.MARKING, (-900, near_m), WATER, 60, along_m, slant=slant)
    if random.random() < 0.08:
        plot.put("boat", position_m, near_m - random.uniform(25, 160), 1000)


_BUILDERS = {
    "tunnel": _build_tunnel,
    "river": _build_river,
    "cutting": _build_cutting,
    "road bridge": _build_road_bridge,
    "lake": _build_lake,
}
