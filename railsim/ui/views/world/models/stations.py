"""Platforms and what stands on them, modelled for the left of a track at x = 0."""

from railsim.ui.views.raster.solids import Finish
from railsim.ui.views.world.models.model import PIECE_M, TRACK_GAP_M, Model, dimmed, oval

PLATFORM_M = 0.95
EDGE_M, BACK_M = -1.55, -6.4
PAINT = 0x1F5A66
CREAM = 0xEDE4CC
COATS = (0xC8483C, 0x2E5E9E, 0xE0B040, 0x38404C, 0x3E8A64, 0xB07AB0)
SKINS = (0xF0C8A4, 0x9A6644, 0xD8A47C)


def platform() -> Model:
    zs, y = (0, PIECE_M), PLATFORM_M
    model = Model().panel((BACK_M, EDGE_M), (0, y), 0x77726C)
    model.sheet((EDGE_M - 0.15, 0), (EDGE_M - 0.15, y), zs, 0x3A3634, lower=0x6A564C, tiles=True)
    model.sheet((EDGE_M, y - 0.14), (EDGE_M, y), zs, 0x9A968E)
    model.sheet((EDGE_M, y), (BACK_M, y), zs, 0x8E8D8C, tiles=True)
    for x, width, colour in (
        (EDGE_M, 0.6, 0xB9B5AA),
        (EDGE_M, 0.1, 0xF4F2EA),
        (-2.4, 0.12, 0xF0C832),
    ):
        model.sheet((x, y), (x - width, y), zs, colour)
    for z in (0, 2.5, 5, 7.5):
        model.sheet((EDGE_M, y), (BACK_M, y), (z, z + 0.05), 0x6E6E70, min_scale=20, opacity=0.6)
    for rail_y in (y + 0.5, y + 1.1):
        model.sheet((BACK_M, rail_y), (BACK_M, rail_y + 0.08), zs, CREAM, min_scale=3)
    for z in (7.5, 5, 2.5, 0):
        model.panel((BACK_M - 0.04, BACK_M + 0.04), (y, y + 1.25), CREAM, z, min_scale=6)
    return model


def canopy() -> Model:
    zs, model = (0, PIECE_M), Model()
    model.sheet((EDGE_M - 0.3, PLATFORM_M), (BACK_M, PLATFORM_M), zs, 0x101828, opacity=0.2)
    model.sheet((BACK_M, 4.7), (-1.9, 4.9), zs, 0x9A9484, lower=0x857F72, tiles=True)
    model.sheet((-4.2, 4.7), (-3.95, 4.7), (3, 6), 0xFFF8E0, finish=Finish.WINDOW)
    model.sheet((-1.9, 4.5), (-1.9, 5.1), zs, CREAM, lower=dimmed(CREAM, 0.85), tiles=True)
    model.sheet((-1.9, 5.1), (-1.9, 5.25), zs, PAINT)
    model.panel((-4.6, -4.4), (PLATFORM_M, 4.7), PAINT, lower=dimmed(PAINT, 0.8))
    for reach in (-1.1, 1.1):
        model.strut((-4.5, 3.7), (-4.5 + reach, 4.7), 0.1, PAINT, min_scale=5)
    model.sheet((-1.9, 5.25), (BACK_M, 4.95), zs, 0x5E7C84, lower=0x6E8C94, tiles=True)
    model.card([(BACK_M, 4.6), (-1.9, 4.75), (-1.9, 5.25), (BACK_M, 4.95)], PAINT)
    return model.halo((-4.0, 4.5, 0), 1.5, 0xFFE8B0, 0.5)


def platform_lamp() -> Model:
    model = (
        Model().panel((-5.66, -5.54), (PLATFORM_M, 5), PAINT).panel((-5.6, -4.7), (5, 5.1), PAINT)
    )
    model.panel((-5.2, -4.7), (4.9, 5), 0xF4F0E0, finish=Finish.WINDOW)
    return model.halo((-4.95, 4.9, 0), 1.8, 0xFFE2A0, 0.75)


def bench() -> Model:
    y = PLATFORM_M
    model = Model().box((-5.9, -5.8), (y + 0.45, y + 0.95), (0, 1.8), 0xA8703C)
    model.box((-5.9, -5.35), (y + 0.4, y + 0.48), (0, 1.8), 0xB88048)
    return model.panel((-5.9, -5.82), (y, y + 0.4), PAINT).panel(
        (-5.45, -5.37), (y, y + 0.4), PAINT
    )


def passenger(style: int) -> Model:
    coat, model = COATS[style], Model().shadow(0.2, (0.5, 0.3), 12)
    for x in (-0.16, 0.03):
        model.panel((x, x + 0.13), (0, 0.85), 0x262C38)
    body = [(-0.23, 0.72), (0.23, 0.72), (0.26, 1.3), (0.15, 1.46), (-0.15, 1.46), (-0.26, 1.3)]
    model.card(body, coat, lower=dimmed(coat, 0.72))
    model.card(oval((0, 1.63), (0.125, 0.14)), (0x38281E, 0xB08848)[style % 2], min_scale=8)
    model.card(oval((0.02, 1.58), (0.105, 0.125)), SKINS[style % 3])
    if style % 2:
        model.panel((0.27, 0.5), (0.42, 0.76), 0x5A3C2A, min_scale=8)
    return model


def buffer_stop() -> Model:
    model = Model()
    for x in (-0.75, 0.75):
        model.box((x - 0.08, x + 0.08), (0, 1.3), (0.3, 2.0), 0x2A2C30)
    model.box((-1.3, 1.3), (0.85, 1.35), (0, 0.3), 0xD8342C).panel(
        (-1.3, 1.3), (1.03, 1.17), 0xF4F0E8
    )
    for x in (-0.87, 0.87):
        model.card(oval((x, 1.1), (0.24, 0.24), 14), 0x4A4E54, lower=0x1C1E22)
    model.panel((-0.04, 0.04), (1.35, 1.8), 0x2A2C30).card(oval((0, 1.9), (0.2, 0.2), 14), 0x16181C)
    model.card(oval((0, 1.9), (0.13, 0.13), 14), 0xFF5A48, finish=Finish.LAMP)
    return model.halo((0, 1.9, 0), 0.8, 0xFF4030, 0.7, by_day=True)


def terminus() -> Model:
    """The station building across the end of the line."""
    stone, brick, middle = 0xE0D2B0, 0xB06E50, TRACK_GAP_M / 2
    model = Model().panel((middle - 2.2, middle + 2.2), (12, 19.5), brick)
    model.card([(middle - 2.8, 19.5), (middle + 2.8, 19.5), (middle, 23.5)], 0x3E6A66)
    model.card(oval((middle, 17.2), (1.5, 1.5), 20), 0xFAF6E8, finish=Finish.WINDOW)
    model.strut((middle, 17.2), (middle + 0.6, 17.7), 0.16, 0x202428)
    model.strut((middle, 17.2), (middle - 0.7, 18.2), 0.11, 0x202428)
    model.panel((-26, 30), (10.5, 13), 0x4C5662)
    model.panel((-27, 31), (0, 10.5), brick, lower=dimmed(brick, 0.8))
    model.card([(middle - 11, 10.5), (middle + 11, 10.5), (middle, 15)], stone)
    for y in (5.6, 10.2):
        model.panel((-27.3, 31.3), (y, y + 0.45), stone)
    for bay in range(-7, 8):
        x = middle + bay * 3.8 - 1.9
        for foot, head in ((1.6, 4.0), (6.9, 8.6)) if abs(bay - 0.5) > 1 else ((1.2, 3.8),):
            top = oval((x, head), (0.9, 0.9), 16)[:9]
            arch = [(x - 0.9, foot), (x + 0.9, foot), *top]
            model.card(arch, 0x46607A, lower=0x7898B0, finish=Finish.WINDOW)
            model.panel((x - 0.04, x + 0.04), (foot, head + 0.9), stone, min_scale=6)
    return model.panel((BACK_M, TRACK_GAP_M - BACK_M), (0, PLATFORM_M), 0x77726C)
