"""Lays the track, the wires and the signalling equipment."""

import numpy as np

from railsim.sim.scenario import MAGNET_DISTANCE_M
from railsim.ui.views.world.models.lineside import MAST_SPACING_M, MAST_X_M, SIGNAL_X_M
from railsim.ui.views.world.models.model import PIECE_M, TRACK_GAP_M
from railsim.ui.views.world.models.stations import PLATFORM_M
from railsim.ui.views.world.scenery.landscape import ENCLOSING, MARGIN_M, Landscape
from railsim.ui.views.world.scenery.plot import Board, Layer, Plot
from railsim.ui.views.world.scenery.sidings import offset_m

HALF_GAUGE_M = 0.75
SLEEPER_PERIOD_M = 0.8
BALLAST = 0x7A7470
TURNOUT_PIECE_M = 5.0
SIGNAL_RANGE_M = 1100.0


def lay_main_line(plot: Plot, land: Landscape) -> None:
    """The strips that run the whole way."""
    whole_m = (-MARGIN_M, land.end_m + MARGIN_M)
    plot.pave(Layer.VERGE, (-6.5, TRACK_GAP_M + 6.5), 0x6A9444, 190, whole_m)
    plot.pave(Layer.VERGE, (-3.9, TRACK_GAP_M + 3.9), 0x7E8A52, 210, whole_m, opacity=0.7)
    plot.pave(Layer.VERGE, (-3.1, TRACK_GAP_M + 3.1), 0x6E6454, 230, whole_m)
    plot.pave(Layer.VERGE, (TRACK_GAP_M + 2.45, TRACK_GAP_M + 2.8), 0xA8A498, 70, whole_m)
    for x_m in (0.0, TRACK_GAP_M):
        _lay_track(plot, x_m, (-MARGIN_M, land.end_m + 3))


def _lay_track(plot: Plot, x_m: float, along_m: tuple[float, float], slant: float = 0.0) -> None:
    strips = [
        (Layer.BALLAST, 0.0, 2.05, BALLAST, 255, 1.0),
        (Layer.STAIN, 0.0, 0.42, 0x3C3430, 255, 0.2),
    ]
    for rail_m in (-HALF_GAUGE_M, HALF_GAUGE_M):
        strips += [
            (Layer.STAIN, rail_m, 0.26, 0x6A4630, 255, 0.4),
            (Layer.RAIL, rail_m + 0.05, 0.13, 0x141014, 60, 0.4),
            (Layer.RAIL, rail_m, 0.07, 0x4A342A, 40, 1.0),
            (Layer.RAIL, rail_m, 0.034, 0xDCE4EC, 0, 1.0),
        ]
    for layer, middle_m, half_m, colour, roughness, opacity in strips:
        across_m = (x_m + middle_m - half_m, x_m + middle_m + half_m)
        plot.pave(layer, across_m, colour, roughness, along_m, slant=slant, opacity=opacity)
    across_m = (x_m - 1.25, x_m + 1.25)
    plot.pave(
        Layer.SLEEPER, across_m, 0xC0BAAE, 70, along_m, slant=slant, period_m=SLEEPER_PERIOD_M
    )


def lay_sidings(plot: Plot, land: Landscape) -> None:
    for start_m in np.arange(plot.start_m, plot.end_m, TURNOUT_PIECE_M).tolist():
        if (junction := land.sidings.at(start_m)) is None:
            continue
        end_m = start_m + TURNOUT_PIECE_M
        x_m = offset_m(junction, start_m)
        slant = (offset_m(junction, end_m) - x_m) / TURNOUT_PIECE_M
        _lay_track(plot, x_m, (start_m, end_m), slant)
        if junction.diverges and not junction.is_loop:
            _lay_track(plot, x_m + TRACK_GAP_M, (start_m, end_m), slant)
        if start_m - junction.start_m < TURNOUT_PIECE_M:
            plot.put("point machine", start_m, 0, 200)


def string_wires(plot: Plot, land: Landscape) -> None:
    sidings = land.sidings
    for position_m in np.arange(plot.start_m, min(plot.end_m, land.end_m), PIECE_M).tolist():
        feature = land.feature_at(position_m)
        is_sheltered = land.is_in_tunnel(position_m)
        piece = int(position_m % MAST_SPACING_M / PIECE_M)
        x_m = sidings.path_m(position_m)
        slant = (sidings.path_m(position_m + PIECE_M) - x_m) / PIECE_M
        sag = piece if plot.facing > 0 else -1 - piece
        plot.put("wires", position_m, x_m, 220, sag, slant=slant, is_sheltered=is_sheltered)
        plot.put("wires", position_m, TRACK_GAP_M, 160, sag, is_sheltered=is_sheltered)
        if land.season == "autumn" and not is_sheltered:
            plot.put("fallen leaves", position_m, position_m * 0.37 % 1.5 - 1, 70, piece)
        is_enclosed = feature is not None and feature.kind in ENCLOSING
        if piece or is_enclosed or land.platform_at(position_m) is not None:
            continue
        for track_m, side in ((sidings.verge_m(position_m), 1), (TRACK_GAP_M, -1)):
            if not sidings.is_near_branch(position_m, track_m - side * MAST_X_M - 1, 3.2):
                plot.put("mast", position_m, track_m, 800, side=side)


def install_signals(plot: Plot, land: Landscape) -> None:
    """Everything but the lights, which change."""
    signals, sidings = land.journey.signals, land.sidings
    nearby = signals["position_m"].searchsorted([plot.start_m, plot.end_m + 2 * MAGNET_DISTANCE_M])
    for index, signal in enumerate(signals[slice(*nearby)], nearby[0]):
        position_m = float(signal.position_m)
        equipment = [("failed magnet" if signal.magnet_failed else "magnet", -MAGNET_DISTANCE_M)]
        if land.journey.scenario.setup.tpws:
            equipment += [("tpws loop", signal.tpws_m - position_m - gap_m) for gap_m in (0, 20)]
            equipment += [("tpws loop", -1.5), ("tpws loop", 0.0)]
        for family, relative_m in equipment:
            if plot.holds(at_m := position_m + relative_m):
                is_sheltered = land.is_in_tunnel(at_m)
                plot.put(family, at_m, sidings.path_m(at_m), 260, is_sheltered=is_sheltered)
                if family == "failed magnet":
                    put_board(
                        plot, land, Board(at_m, sidings.verge_m(at_m) - 2.4, 1.3, 0.9, "no aws", "")
                    )
        if plot.holds(position_m):
            place = position_m, sidings.verge_m(position_m) + SIGNAL_X_M, SIGNAL_RANGE_M
            plot.put("signal post", *place)
            plot.put("signal head", *place, plot.facing < 0)
            if any(junction.signal_index == index for junction in land.journey.junctions):
                plot.put("route indicator", *place, sunk_m=0.01)


def put_board(plot: Plot, land: Landscape, board: Board) -> None:
    plot.boards.append(board)
    foot_m = 0.0 if land.platform_at(board.position_m) is None else PLATFORM_M
    for across_m in (-0.8, 0.8) if board.design == "station" else (0.0,):
        place = board.position_m + 0.05, board.x_m + across_m
        plot.put("post", *place, 400, y_m=foot_m, height=board.y_m + 0.2 - foot_m)
