"""Masts and wires, fences, signal posts and track equipment."""

from railsim.ui.views.raster.solids import Finish
from railsim.ui.views.world.models.model import PIECE_M, TRACK_GAP_M, Model, dimmed, oval, rectangle

STEEL = 0x7C8790
WIRE = 0x252B32
MAST_SPACING_M = 50.0
CONTACT_WIRE_M = 5.5
MAST_X_M = 3.3
SIGNAL_X_M, SIGNAL_POST_M = -2.35, 3.3
LAMP_RADIUS_M, LOWEST_LAMP_M = 0.13, 3.55
LAMP_PITCH, INDICATOR_PITCH = 2.45, 1.4
"""In lamp radii."""
INDICATOR_LIGHTS = 5
BEACONS_X_M, BEACON_Y_M = (-2.2, 0.5), 2.75
PLATE, RIM, UNLIT = 0x0A0C10, 0xD2D6D8, 0x3E444E


def mast() -> Model:
    """It stands to the left of its track, with an arm over it."""
    x = -MAST_X_M
    model = Model().box((x - 0.28, x + 0.28), (0, 0.3), (0, 0.5), 0xB4B0A6, min_scale=8)
    model.face([(x, 0, 0), (x, 0, 0.3), (x + 5, 0, 1.6), (x + 5, 0, 1.3)], 0, opacity=0.16)
    model.panel((x - 0.11, x + 0.11), (0.3, 7.5), STEEL, lower=dimmed(STEEL, 0.8))
    model.panel((x + 0.02, x + 0.11), (0.3, 7.5), dimmed(STEEL, 0.62), min_scale=10)
    model.strut((x, 7.1), (0.2, 6.85), 0.05, dimmed(STEEL, 0.7), min_scale=2)
    model.strut((x, 5.4), (0, 6.85), 0.07, dimmed(STEEL, 0.7), min_scale=2)
    model.strut((-2.4, 5.8), (0.1, CONTACT_WIRE_M + 0.05), 0.04, WIRE, min_scale=5)
    model.strut((x + 0.25, 5.51), (x + 0.7, 5.71), 0.17, 0x7A4632, min_scale=10)
    model.strut((x + 0.25, 7.08), (x + 0.7, 7.05), 0.15, 0x7A4632, min_scale=10)
    return model.panel((x - 0.13, x + 0.13), (2.0, 2.3), 0xE8E4D4, min_scale=14)


def wires(piece: int) -> Model:
    """One piece of a span: the level contact wire, and the sagging wire that carries it."""
    near_m, far_m = (
        6.0 + 0.85 * (2 * (piece + end) * PIECE_M / MAST_SPACING_M - 1) ** 2 for end in (0, 1)
    )
    model = Model()
    for y0, y1 in ((CONTACT_WIRE_M, CONTACT_WIRE_M), (near_m, far_m)):
        ribbon = [(-0.014, y0, 0), (0.014, y0, 0), (0.014, y1, PIECE_M), (-0.014, y1, PIECE_M)]
        model.face(ribbon, WIRE, opacity=0.85)
        upright = [(0.0, y + x, z) for x, y, z in ribbon]  # for a camera level with the wire
        model.face(upright, WIRE, opacity=0.85, min_scale=10)
    return model.panel((-0.008, 0.008), (CONTACT_WIRE_M, near_m), WIRE, min_scale=10)


def fence() -> Model:
    model, wood = Model(), 0x8C7658
    for y in (0.55, 1.0):
        model.sheet((0, y + 0.09), (0, y), (0, PIECE_M), dimmed(wood, 1.1))
    for z in (6.67, 3.33, 0.0):
        model.panel((-0.06, 0.06), (0, 1.2), wood, z, lower=dimmed(wood, 0.7))
    return model


def garden_wall() -> Model:
    model = Model().sheet((0, 1.5), (0, 0), (0, PIECE_M), 0x9A6650, lower=0x6E4C40, tiles=True)
    model.sheet((0, 1.62), (0, 1.5), (0, PIECE_M), 0xBDB5A6)
    return model.box((-0.2, 0.3), (0, 1.8), (0, 0.5), 0xA87058, min_scale=4)


def street_lamp() -> Model:
    model = Model().panel((-0.06, 0.06), (0, 6), 0x4A525A).panel((-0.7, 0), (5.9, 6.05), 0x4A525A)
    return model.halo((-0.5, 5.9, 0), 2.2, 0xFFC878, 0.8).halo((-0.5, 5.9, 0), 0.5, 0xFFF4D8, 1)


def signal_post() -> Model:
    model = Model().box((-1.9, -1.0), (0, 1.4), (1, 2.4), 0xA8B0B4, min_scale=4)
    for x in (-0.55, -0.25):
        model.panel((x - 0.02, x + 0.02), (0, SIGNAL_POST_M), 0x3A4046, 0.5, min_scale=10)
    for rung in range(1, 11):
        model.panel((-0.55, -0.25), (rung * 0.3, rung * 0.3 + 0.03), 0x3A4046, 0.5, min_scale=18)
    model.box((-0.3, 0.3), (0, 0.25), (0, 0.6), 0xB4B0A6, min_scale=8)
    model.panel((-0.09, 0.09), (0.25, SIGNAL_POST_M), 0xD2D6D8, lower=0x9AA0A4)
    model.panel((-0.24, 0.24), (2.3, 2.75), 0x16181C, min_scale=6)
    return model.panel((-0.17, 0.17), (2.48, 2.57), 0xF0F0F0, min_scale=12)


def _lamp_m(number: int) -> float:
    return LOWEST_LAMP_M + number * LAMP_PITCH * LAMP_RADIUS_M


def signal_head(is_from_behind: bool) -> Model:
    """Unlit. Its lights are painted over it."""
    model = Model()
    for half_m, colour in ((0.29, RIM), (0.25, STEEL if is_from_behind else PLATE)):
        top, foot = (oval((0, _lamp_m(lamp)), (half_m, half_m), 16) for lamp in (3, 0))
        model.card([*top[:9], *foot[8:], foot[0]], colour)
    for number in range(0 if is_from_behind else 4):
        lens = oval((0, _lamp_m(number)), (LAMP_RADIUS_M, LAMP_RADIUS_M), 14)
        model.card(lens, 0x161C27, lower=UNLIT, min_scale=8)
    return model


def route_indicator() -> Model:
    """An arm for white lights, leaning the way that the route diverges."""
    step_m, base_m = INDICATOR_PITCH * LAMP_RADIUS_M / 2**0.5, _lamp_m(4)
    model = Model()
    for spare_m, colour in ((0.13, RIM), (0.1, PLATE)):
        reach_m = (INDICATOR_LIGHTS - 1) * step_m + spare_m
        model.strut(
            (spare_m, base_m - spare_m), (-reach_m, base_m + reach_m), 2.4 * spare_m, colour
        )
    for light in range(INDICATOR_LIGHTS):
        lens = oval((-light * step_m, base_m + light * step_m), (0.07, 0.07))
        model.card(lens, UNLIT, min_scale=12)
    return model


def post() -> Model:
    """1 m high, to be stretched up to a board."""
    return Model().panel((-0.045, 0.045), (0, 1), 0xB0B6BA, lower=0x7A8288)


def magnet(colour: int) -> Model:
    model = Model().box((-0.24, 0.24), (0, 0.2), (0.9, 2.3), colour)
    ramp = [(-0.16, 0, 0), (0.16, 0, 0), (0.24, 0.2, 0.9), (-0.24, 0.2, 0.9)]
    return model.face(ramp, colour, lower=dimmed(colour, 0.75))


def tpws_loop() -> Model:
    model, colour = Model(), 0xE07A30
    for z in (1.2, 0.8, 0.4, 0.0):
        model.box((-0.34, 0.34), (0.06, 0.13), (z, z + 0.12), colour)
    for x in (-0.34, 0.28):
        model.box((x, x + 0.06), (0.06, 0.14), (0, 1.3), dimmed(colour, 0.85))
    return model


def point_machine() -> Model:
    model = Model().box((-0.9, 0.9), (0, 0.08), (0.3, 0.4), 0x30343A)
    return model.box((1.15, 1.55), (0, 0.22), (0, 1.1), 0x8A929A)


def stranded_van() -> Model:
    """Broadside across the line, in reflective paint."""
    orange, model = 0xFF8020, Model().shadow(-0.3, (2.8, 1.2))
    model.box((-2.6, 0.9), (0.5, 2.6), (0, 2), orange)
    cab = [(0.9, 0.5), (2.2, 0.5), (2.2, 1.35), (1.65, 2.2), (0.9, 2.2)]
    model.prism(cab, (0, 2), 0xF2F4F6).card(
        [(1.05, 1.4), (1.95, 1.4), (1.55, 2.05), (1.05, 2.05)], 0x22303E
    )
    model.panel((-2.6, 0.9), (1.1, 1.9), 0xF8F4E4, finish=Finish.LAMP)
    for x in (-2.5, -1.65, -0.8, 0.05):
        stripe = [(x, 1.1), (x + 0.42, 1.1), (x + 0.8, 1.9), (x + 0.38, 1.9)]
        model.card(stripe, 0xE02820, finish=Finish.LAMP, min_scale=3)
    for x in (-1.7, 1.35):
        model.card(oval((x, 0.42), (0.42, 0.42), 14), 0x16181C)
        model.card(oval((x, 0.42), (0.2, 0.2)), STEEL, min_scale=6)
    for x in BEACONS_X_M:
        model.panel((x - 0.12, x + 0.12), (2.6, BEACON_Y_M + 0.12), orange, finish=Finish.LAMP)
    return model


def fallen_leaves(colour: int) -> Model:
    model = Model()
    for leaf in range(14):
        x, z = (leaf * 2.39) % (TRACK_GAP_M + 4) - 2, (leaf * 3.71) % PIECE_M
        outline = rectangle((x, x + 0.12 + leaf % 3 * 0.04), (z, z + 0.25))
        model.face([(a, 0.02, b) for a, b in outline], dimmed(colour, 0.8 + leaf % 4 * 0.12))
    return model
