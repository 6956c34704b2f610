"""Tunnels and bridges. Their origin is midway between the two tracks."""

import math
from itertools import pairwise

from railsim.ui.views.raster.solids import Finish
from railsim.ui.views.world.models.model import PIECE_M, Flat, Model, dimmed
from railsim.ui.views.world.models.nature import GRASS

BORE_M = 5.0
ARCH: list[Flat] = [
    (BORE_M * math.cos(step * math.pi / 10), 3.2 + 4.4 * math.sin(step * math.pi / 10))
    for step in range(11)
]
"""From the right-hand wall, over the top."""
RING_LAP_M = 0.4
"""Each ring reaches back into the last, or into the portal, so that no sky shows between."""
PORTAL_HILL: Flat = (130.0, 27.0)
"""Half its width, and its height."""


def portal_hill_height_m(x_m: float) -> float:
    return PORTAL_HILL[1] * (1 - (x_m / PORTAL_HILL[0]) ** 2)


def tunnel_ring(has_lamp: bool) -> Model:
    model, lining = Model(), 0x8A8078
    bore = [(BORE_M, 0.0), *ARCH, (-BORE_M, 0.0)]
    for start, end in pairwise(bore):
        tone = dimmed(lining, 1.0 - 0.035 * (start[1] + end[1]))
        lapped = (1.05 * end[0] - 0.05 * start[0], max(0, 1.05 * end[1] - 0.05 * start[1]))
        model.sheet(lapped, start, (-RING_LAP_M, PIECE_M), tone, tiles=True)
        model.sheet(end, start, (0, 0.5), dimmed(tone, 0.7), min_scale=12)
    for y in (1.5, 1.8):
        model.sheet((-BORE_M, y), (-BORE_M, y + 0.07), (0, PIECE_M), 0x1E2024)
        model.sheet((BORE_M, y + 0.07), (BORE_M, y), (0, PIECE_M), 0x1E2024)
    for x in (-BORE_M + 0.15, BORE_M - 0.15) if has_lamp else ():
        model.panel((x - 0.12, x + 0.12), (3.5, 3.7), 0xFFF0C8, finish=Finish.LAMP)
        model.halo((x, 3.6, 0), 1.1, 0xFFD890, 0.7)
    return model


def _arched_wall(model: Model, half_m: float, top_m: float, stone: int) -> Model:
    for side in (-1, 1):
        model.panel((side * BORE_M, side * half_m), (0, top_m), stone, tiles=True)
    for start, end in pairwise(ARCH):
        model.card([start, end, (end[0], top_m), (start[0], top_m)], stone, tiles=True)
    for course in range(1, int(top_m / 0.8)):
        y = course * 0.8
        inner = BORE_M * math.sqrt(max(0, 1 - (max(0, y - 3.2) / 4.4) ** 2))
        for side in (-1, 1):
            model.panel(
                (side * inner, side * half_m), (y, y + 0.05), dimmed(stone, 0.8), min_scale=6
            )
    for number, (start, end) in enumerate(pairwise([(BORE_M, 0.0), *ARCH, (-BORE_M, 0.0)])):
        outer = [(x * 1.15, y * 1.1) for x, y in (end, start)]
        model.card([start, end, *outer], dimmed(stone, 1.16 + 0.12 * (number % 2)))
    return model.panel((-half_m - 0.3, half_m + 0.3), (top_m, top_m + 0.5), dimmed(stone, 1.25))


def portal() -> Model:
    model, half_m = Model(), PORTAL_HILL[0]
    crest = [(x, portal_hill_height_m(x)) for x in (half_m * step / 13 for step in range(14))]
    for side in (-1, 1):
        flank = [(side * x, y) for x, y in [(BORE_M + 1, 0), (BORE_M + 1, crest[0][1]), *crest[1:]]]
        model.card(flank, 0x335E38, lower=0x5A8840, tiles=True)
    model.panel((-BORE_M - 1, BORE_M + 1), (9, crest[0][1]), 0x335E38, lower=0x4D7A3D, tiles=True)
    for side in (-1, 1):
        model.card([(side * 8, 0), (side * 17, 0), (side * 17, 1), (side * 8, 8.5)], 0x7C756C)
    return _arched_wall(model, 8.5, 10.0, 0x958C80)


def road_bridge() -> Model:
    model, brick = Model(), 0x9C6048
    for start, end in pairwise([(BORE_M, 0.0), *ARCH, (-BORE_M, 0.0)]):
        model.sheet(end, start, (0, 7), dimmed(brick, 0.5), tiles=True)
    for side in (-1, 1):
        ramp = [(side * 8, 0), (side * 90, 0), (side * 22, 8), (side * 8, 8.6)]
        model.card(ramp, dimmed(GRASS, 1.05), lower=dimmed(GRASS, 0.75))
        model.card([(side * 9, 0), (side * 12, 0), (side * 20, 9.3), (side * 9, 9.6)], 0x80503E)
    return _arched_wall(model, 9.5, 9.4, brick)


def truss() -> Model:
    """One bay of a girder bridge."""
    model, paint, top_m = Model(), 0xB04434, 8.0
    for x in (-BORE_M, BORE_M):
        for z0, z1 in ((PIECE_M, PIECE_M / 2), (0, PIECE_M / 2)):
            brace = [(x, 0, z0 - 0.3), (x, 0, z0 + 0.3), (x, top_m, z1 + 0.3), (x, top_m, z1 - 0.3)]
            model.face(brace, dimmed(paint, 0.72))
            edge = [
                (x - 0.14, 0, z0),
                (x + 0.14, 0, z0),
                (x + 0.14, top_m, z1),
                (x - 0.14, top_m, z1),
            ]
            model.face(edge, dimmed(paint, 0.95))
        model.box((x - 0.25, x + 0.25), (top_m - 0.5, top_m), (0, PIECE_M), paint)
        model.box((x - 0.25, x + 0.25), (0, 0.5), (0, PIECE_M), dimmed(paint, 0.85))
        brace_z = [(x, top_m, 0), (x, top_m, 0.5), (-x, top_m, PIECE_M), (-x, top_m, PIECE_M - 0.5)]
        model.face(brace_z, dimmed(paint, 0.55), min_scale=4)
    for x in (-BORE_M, BORE_M):
        model.panel((x - 0.18, x + 0.18), (0, top_m), paint, lower=dimmed(paint, 0.8))
        model.strut((x, top_m - 1.8), (x * 0.62, top_m - 0.2), 0.22, paint, min_scale=3)
    return model.box((-BORE_M, BORE_M), (top_m - 0.45, top_m), (0, 0.4), paint)


def sailing_boat() -> Model:
    model = Model().card([(-2.2, 0), (2.2, 0), (3, 0.8), (-2.6, 0.8)], 0x8A3C30)
    model.card([(-2.3, 1.2), (0.2, 1.2), (0.2, 8)], 0xFAF8F0)
    return model.card([(0.45, 1.1), (2.8, 1.1), (0.45, 6.8)], 0xE6E2D6)
