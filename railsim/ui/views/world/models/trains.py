"""Rolling stock, in half-car pieces that follow curves."""

from railsim.ui import theme
from railsim.ui.views.canvas import packed
from railsim.ui.views.raster.solids import Finish
from railsim.ui.views.world.models.model import PIECE_M, Flat, Model, dimmed, oval

HALF_M = 1.38
BODY: list[Flat] = [
    (-HALF_M, 0.9), (HALF_M, 0.9), (HALF_M, 3.1), (1.05, 3.65), (0.4, 3.85), (-0.4, 3.85),
    (-1.05, 3.65), (-HALF_M, 3.1),
]  # fmt: skip
CONTAINERS = (0xB8482E, 0x2C6A9A, 0xD0A030, 0x3C7A58)
CHASSIS = 0x22252A


def _running_gear() -> Model:
    model = Model().sheet((1.7, 0), (-1.7, 0), (0, PIECE_M), 0, opacity=0.4)
    model.box((-1.15, 1.15), (0.35, 0.9), (0.3, PIECE_M), CHASSIS)
    return model.box((-0.95, 0.95), (0, 0.7), (1.2, 4.2), dimmed(CHASSIS, 0.7))


def coach(livery: int, gap_m: float) -> Model:
    model = _running_gear().prism(BODY, (gap_m, PIECE_M), 0xE4E8EC, tiles=True)
    for x in (-HALF_M, HALF_M):
        marks = [((0.9, 1.7), (gap_m, PIECE_M), livery, Finish.MATT)]
        marks += [((1.0, 3.0), (4.4, 5.7), dimmed(livery, 0.7), Finish.MATT)]
        marks += [
            ((1.95, 2.8), (z, z + 1.4), 0x22303E, Finish.WINDOW) for z in (0.9, 2.6, 6.2, 8.0)
        ]
        for heights, zs, colour, finish in marks:
            low, high = heights if x > 0 else heights[::-1]
            model.sheet((x, low), (x, high), zs, colour, finish=finish, min_scale=2)
    return model


def cab_end(livery: int, lamp: int) -> Model:
    model = coach(livery, 0.0).card(BODY, livery, lower=dimmed(livery, 0.8))
    model.card([(-1.25, 0.95), (1.25, 0.95), (1.3, 2.0), (-1.3, 2.0)], 0xF6C62C, lower=0xD8A420)
    for side in (-1, 1):
        model.panel((0.5 * side, 1.24 * side), (1.17, 1.73), 0x14161A, min_scale=2)
    model.card([(-1.15, 2.1), (1.15, 2.1), (1.0, 3.25), (-1.0, 3.25)], 0x141C26, lower=0x34485C)
    model.panel((-0.5, 0.5), (3.36, 3.54), 0xF0A030, finish=Finish.LAMP, min_scale=6)
    model.panel((-0.25, 0.25), (0.6, 1.05), 0x16181C, min_scale=6)
    for x in (-0.88, 0.88):
        model.card(oval((x, 1.45), (0.17, 0.17)), lamp, finish=Finish.LAMP)
        model.halo((x, 1.45, 0), 0.55, lamp, 1.0, by_day=True).halo((x, 1.45, 0), 1.3, lamp, 0.35)
    return model


def wagon(colour: int) -> Model:
    model = _running_gear().box((-1.25, 1.25), (1.05, 3.6), (0.5, PIECE_M - 0.3), colour)
    for z in range(1, 10):
        model.sheet((-1.25, 3.5), (-1.25, 1.15), (z, z + 0.2), dimmed(colour, 0.7), min_scale=14)
    return model


def ghost() -> Model:
    """An outline of light, which hides nothing."""
    model, colour = Model(), packed(theme.RIVAL)
    model.prism(BODY, (0, PIECE_M), colour, finish=Finish.LAMP, opacity=0.1)
    for start, end in zip(BODY, [*BODY[1:], BODY[0]], strict=True):
        model.strut(start, end, 0.07, colour, finish=Finish.LAMP, opacity=0.8)
    return model
