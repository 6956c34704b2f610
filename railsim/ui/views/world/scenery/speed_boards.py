"""Where speed limits are posted, and where lower ones are announced."""

from itertools import pairwise

from railsim.scenarios.routes.route import Profile
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import Board
from railsim.units import KMH_PER_MPS

MIN_GAP_M = 30.0
"""Real lines have limits only metres long. Boards closer than this would hide each other."""
WARNING_BRAKING_MPS2 = 0.45
WARNING_MARGIN_M = 80.0
BOARD_X_M = -2.45


def posted_limits(limits: Profile) -> list[tuple[float, float]]:
    """Limits with room between them. To be safe, drops come early, rises late."""
    starts_m, limits_mps = (column.tolist() for column in limits)
    posted = [(starts_m[0], limits_mps[0])]
    for start_m, limit_mps in zip(starts_m[1:], limits_mps[1:], strict=True):
        while len(posted) > 1 and start_m - posted[-1][0] < MIN_GAP_M and limit_mps < posted[-1][1]:
            start_m = min(start_m, posted.pop()[0])
        if limit_mps > posted[-1][1]:
            start_m = max(start_m, posted[-1][0] + MIN_GAP_M)
        if limit_mps != posted[-1][1]:
            posted.append((start_m, limit_mps))
    return posted


def speed_boards(land: Landscape) -> list[Board]:
    """In order along the line."""
    boards, posted = [], posted_limits(land.journey.route.limits_mps)
    for (from_m, old_mps), (start_m, new_mps) in pairwise(posted):
        boards.append(_board(land, start_m, "limit", new_mps))
        braking_m = (old_mps**2 - new_mps**2) / (2 * WARNING_BRAKING_MPS2)
        warning_m = max(start_m - braking_m - WARNING_MARGIN_M, from_m + MIN_GAP_M)
        if new_mps < old_mps and warning_m < start_m - MIN_GAP_M:
            boards.append(_board(land, warning_m, "warning", new_mps))
    for order in land.journey.events:
        if order.kind == "speed_restriction":
            boards += [
                _board(land, order.warning_m, "temporary warning", order.limit_mps),
                _board(land, order.position_m, "temporary limit", order.limit_mps),
                _board(land, order.end_m, "temporary end", order.limit_mps),
            ]
    return sorted(boards)


def _board(land: Landscape, position_m: float, design: str, limit_mps: float) -> Board:
    x_m = land.sidings.verge_m(position_m) + BOARD_X_M
    height_m = 1.2 if design == "limit" else 1.5
    if design.startswith("temporary"):  # large, as it is the only notice, and clear of the others
        x_m, height_m = x_m - 2.2, 2.3
    return Board(position_m, x_m, 1.9, height_m, design, f"{limit_mps * KMH_PER_MPS:.0f}")
