"""Rolling stock, in half-car pieces that follow curves."""

from itertools import pairwise

from railsim.ui.views.raster.solids import Finish
from railsim.ui.views.world.models.lineside import CONTACT_WIRE_M
from railsim.ui.views.world.models.model import PIECE_M, Corner, Model, dimmed, oval, rectangle

HALF_M, FLOOR_M = 1.38, 0.7
SIDE = (
    (1.26, FLOOR_M), (HALF_M, 1.1), (HALF_M, 1.9), (HALF_M, 2.9), (1.22, 3.42), (0.8, 3.76),
    (0.0, 3.88),
)  # fmt: skip
"""The right half of the body's outline, from the skirt up."""
NOSE = ((0.0, 0.6, 0.26), (0.3, 0.78, 0.4), (1.1, 0.9, 0.56), (2.7, 0.98, 0.88), (4.2, 1.0, 1.0))
"""Distances back from the tip, with the shares of the body's width and height there."""
DOOR_M = (4.35, 5.65)
GAP_M = 0.35
CONTAINERS = (0xB8482E, 0x2C6A9A, 0xD0A030, 0x3C7A58)
CHASSIS, SKIRT, GLASS, PANE = 0x22252A, 0x3A424E, 0x18222E, 0x4A6680
WHITE, ROOF, YELLOW = 0xF2F5F8, 0xB4BCC6, 0xF8C828
HEADLAMP, TAIL_LAMP = 0xFFF8E0, 0xFF3428


def _ring(z: float, width: float = 1.0, height: float = 1.0) -> list[Corner]:
    outline = [*SIDE, *((-x, y) for x, y in SIDE[-2::-1])]
    return [(x * width, FLOOR_M + (y - FLOOR_M) * height, z) for x, y in outline]


def _running_gear(bogie_m: float) -> Model:
    model = Model().sheet((1.9, 0), (-1.9, 0), (0, PIECE_M), 0, opacity=0.4)
    model.box((-0.9, 0.9), (0.15, FLOOR_M), (1.0, PIECE_M - 1), dimmed(CHASSIS, 0.7))
    for side in (-1, 1):
        for axle_m in (bogie_m - 1.25, bogie_m + 1.25):
            model.flank(side * 0.95, oval((axle_m, 0.44), (0.44, 0.44), 12), 0x14161A, min_scale=8)
            model.flank(side * 0.97, oval((axle_m, 0.44), (0.3, 0.3), 10), 0x6C7078, min_scale=14)
        frame = rectangle((bogie_m - 1.5, bogie_m + 1.5), (0.36, 0.56))
        model.flank(side * 1.05, frame, 0x30343C, min_scale=8)
    return model


def _body(model: Model, livery: int, zs: tuple[float, float]) -> None:
    bands = [SKIRT, livery, GLASS, WHITE, livery, ROOF]
    model.loft(_ring(zs[0]), _ring(zs[1]), bands + bands[::-1], tiles=True)


def _fittings(model: Model, livery: int, zs: tuple[float, float]) -> None:
    middle_m = sum(DOOR_M) / 2
    for x in (-HALF_M, HALF_M):
        model.flank(x, rectangle(zs, (1.74, 1.84)), WHITE, min_scale=8)
        for z in (0.9, 2.65, 6.3, 8.05):
            if zs[0] < z and z + 1.45 < zs[1]:
                pane = rectangle((z, z + 1.45), (2.02, 2.8))
                model.flank(x, pane, PANE, lower=0x2A3A4C, finish=Finish.WINDOW, min_scale=2)
        model.flank(x, rectangle(DOOR_M, (1.0, 2.98)), WHITE, lower=dimmed(WHITE, 0.8), min_scale=3)
        seam = rectangle((middle_m - 0.03, middle_m + 0.03), (1.0, 2.98))
        model.flank(x, seam, dimmed(livery, 0.5), min_scale=14)
        for z in (middle_m - 0.52, middle_m + 0.14):
            pane = rectangle((z, z + 0.38), (1.85, 2.8))
            model.flank(x, pane, GLASS, finish=Finish.WINDOW, min_scale=10)


def _nose(model: Model, livery: int, tip_m: float, back: int) -> None:
    """`back` is the direction from the tip to the body."""
    paints = (
        [SKIRT, YELLOW, YELLOW, YELLOW, YELLOW, YELLOW],
        [SKIRT, livery, livery, YELLOW, YELLOW, YELLOW],
        [SKIRT, livery, livery, WHITE, GLASS, 0x2C4258],
        [SKIRT, livery, GLASS, WHITE, livery, livery],
    )
    rings = [_ring(tip_m + back * along_m, width, height) for along_m, width, height in NOSE]
    for pair, bands in reversed(list(zip(pairwise(rings), paints, strict=True))):
        near, far = pair[::back]
        model.loft(near, far, bands + bands[::-1], tiles=True)


def near_cab(livery: int, lamp: int) -> Model:
    """The end that faces the camera."""
    model, zs = _running_gear(4.0), (NOSE[-1][0], PIECE_M)
    _body(model, livery, zs)
    _fittings(model, livery, zs)
    model.box((-0.6, 0.6), (3.8, 4.05), (6.0, 9.0), 0xD0D6DC, min_scale=5)
    model.card([(-0.8, 0.18), (0.8, 0.18), (1.05, 0.75), (-1.05, 0.75)], CHASSIS, 0.5)
    _nose(model, livery, 0.0, 1)
    model.face(_ring(*NOSE[0]), YELLOW, lower=dimmed(YELLOW, 0.8), tiles=True)
    model.panel((-0.26, 0.26), (0.72, 1.0), 0x16181C, min_scale=6)
    for side in (-1, 1):
        housing = [(side * 0.42, 1.2), (side * 0.98, 1.16), (side * 1.04, 1.56), (side * 0.5, 1.5)]
        model.card(housing, 0x14161A, min_scale=2)
        x, y = side * 0.76, 1.36
        model.card(oval((x, y), (0.17, 0.13)), lamp, finish=Finish.LAMP)
        model.halo((x, y, 0), 0.45, lamp, 1.0, by_day=True).halo((x, y, 0), 1.3, lamp, 0.4)
    return model


def far_cab(livery: int) -> Model:
    model, zs = _running_gear(6.0), (0.0, PIECE_M - NOSE[-1][0])
    _nose(model, livery, PIECE_M, -1)
    _body(model, livery, zs)
    _fittings(model, livery, zs)
    return model.box((-0.6, 0.6), (3.8, 4.05), (1.0, 4.0), 0xD0D6DC, min_scale=5)


def near_half(livery: int) -> Model:
    """Of a car, with the gangway and the pantograph."""
    model, zs = _running_gear(3.0), (GAP_M, PIECE_M)
    _body(model, livery, zs)
    _fittings(model, livery, zs)
    model.face(_ring(GAP_M), SKIRT).box((-1.0, 1.0), (0.9, 3.5), (-GAP_M, GAP_M), 0x16181C)
    model.box((-0.5, 0.5), (3.82, 3.98), (2.0, 4.4), 0x7A828C, min_scale=6)
    joints = ((3.95, 2.6), (4.7, 4.2), (CONTACT_WIRE_M, 2.9))
    for (low, from_m), (high, to_m) in pairwise(joints):
        for dx, dz in ((0.05, 0.0), (0.0, 0.09)):  # crossed, so that it shows from any side
            arm = [(-dx, low, from_m - dz), (dx, low, from_m + dz)]
            model.face([*arm, (dx, high, to_m + dz), (-dx, high, to_m - dz)], 0xA83830, min_scale=6)
    return model.box((-0.8, 0.8), (5.44, CONTACT_WIRE_M), (2.75, 3.05), CHASSIS, min_scale=6)


def far_half(livery: int) -> Model:
    model, zs = _running_gear(7.0), (0.0, PIECE_M - GAP_M)
    _body(model, livery, zs)
    _fittings(model, livery, zs)
    return model.box((-0.6, 0.6), (3.8, 4.05), (1.5, 5.0), 0xD0D6DC, min_scale=5)


def wagon(colour: int) -> Model:
    model = _running_gear(3.0).box((-1.25, 1.25), (FLOOR_M, 1.05), (0.2, PIECE_M), CHASSIS)
    model.box((-1.25, 1.25), (1.05, 3.6), (0.5, PIECE_M - 0.3), colour)
    for z in range(1, 10):
        model.sheet((-1.25, 3.5), (-1.25, 1.15), (z, z + 0.2), dimmed(colour, 0.7), min_scale=14)
    return model
