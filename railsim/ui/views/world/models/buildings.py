"""Houses, flats, farms and landmarks. Each is modelled for the right of the line, and mirrored."""

from random import Random

from railsim.ui.views.raster.solids import Finish
from railsim.ui.views.world.models.model import Flat, Model, dimmed, oval

WALLS = (0xE9DCC0, 0xB8684A, 0xF0EEE6, 0xD8B484, 0x9DB4BC)
ROOFS = (0xA8503A, 0x4E5866, 0x7A4638, 0x5A6270, 0xB4603C)
GLASS = 0x3C5268


def windows(model: Model, xs: list[float], ys: list[float], size: Flat, random: Random) -> None:
    for y in ys:
        for x in xs:
            finish = Finish.WINDOW if random.random() < 0.6 else Finish.MATT
            across, up = (x - size[0] / 2, x + size[0] / 2), (y, y + size[1])
            model.panel(across, up, GLASS, lower=0x6888A0, finish=finish, min_scale=1.3)


def _side_windows(model: Model, x: float, zs: list[float], ys: list[float], random: Random) -> None:
    for y in ys:
        for z in zs:
            finish = Finish.WINDOW if random.random() < 0.5 else Finish.MATT
            model.sheet((x, y + 1.3), (x, y), (z, z + 1.3), GLASS, finish=finish, min_scale=4)


def gabled(half_m: float, eaves_m: float, length_m: float, wall: int, roof: int) -> Model:
    ridge_m, out_m = eaves_m + 0.75 * half_m, half_m + 0.45
    model = Model().shadow(0.5 * half_m, (1.7 * half_m, 2.0))
    profile = [(-half_m, 0), (half_m, 0), (half_m, eaves_m), (0, ridge_m), (-half_m, eaves_m)]
    model.sheet((-half_m, eaves_m), (-half_m, 0), (0, length_m), dimmed(wall, 0.76))
    model.card(profile, wall, lower=dimmed(wall, 0.88))
    model.sheet((0, ridge_m + 0.15), (-out_m, eaves_m - 0.2), (0, length_m), roof)
    for side in (-1, 1):
        model.strut((0, ridge_m), (side * out_m, eaves_m - 0.3), 0.4, dimmed(roof, 0.75))
    return model


def house(style: int) -> Model:
    random, wall, roof = Random(style), WALLS[style], ROOFS[style]
    model = gabled(3.8, 5.4, 10, wall, roof)
    model.box((-1.6, -0.8), (7.2, 9.0), (3, 4), 0x8A5642, min_scale=2)
    windows(model, [-1.8, 1.8], [3.4], (1.3, 1.3), random)
    windows(model, [1.6], [0.9], (1.8, 1.3), random)
    _side_windows(model, -3.8, [1.5, 4.4, 7.2], [0.9, 3.3], random)
    return model.panel((-2.3, -1.3), (0, 2.1), dimmed(ROOFS[style - 1], 0.8), min_scale=3)


def flats(style: int) -> Model:
    random, wall = Random(style), (0xC9B8A0, 0xA86650, 0xB4BEC8)[style]
    floors = [1.2 + 3.0 * floor for floor in range(4 + 2 * style)]
    top_m = floors[-1] + 2.6
    model = Model().box((-2, 2), (top_m, top_m + 2), (3, 7), dimmed(wall, 0.8))
    model.box((-7, 7), (0, top_m), (0, 16), wall)
    model.panel((-7.2, 7.2), (top_m - 0.4, top_m + 0.1), dimmed(wall, 0.65))
    windows(model, [-4.8, -1.6, 1.6, 4.8], floors, (1.9, 1.5), random)
    _side_windows(model, -7, [2, 7, 12], floors, random)
    return model


def barn() -> Model:
    model = Model().panel((6, 10), (0, 11), 0xC4CAD0, 4).card(oval((8, 11), (2, 1.6)), 0xA0A8B0, 4)
    model.facets += gabled(5.5, 4.2, 18, 0xA8402F, 0x5C646E).facets
    model.panel((-2, 2), (0, 3.6), 0x5E2820)
    for side in (-1, 1):
        model.strut((2 * side, 0), (-2 * side, 3.6), 0.2, 0xEEE6D6, min_scale=4)
    return model


def church() -> Model:
    stone = 0xC2B8A2
    model = gabled(5, 7, 22, stone, 0x56606C).box(
        (-2.6, 2.6), (0, 18), (-4, 0), dimmed(stone, 1.08)
    )
    model.card([(-3, 18), (3, 18), (0, 32)], 0x46525E, -4)
    model.card([(-3, 18), (0.4, 18), (0, 32)], 0x66747F, -4)
    model.card(oval((0, 15), (1.1, 1.1)), 0xF4F0E0, -4, finish=Finish.WINDOW)
    return model.panel((-0.6, 0.6), (7, 11), GLASS, -4)


def turbine_tower() -> Model:
    model = Model().card([(-1.5, 0), (1.5, 0), (0.7, 60), (-0.7, 60)], 0xF2F4F6, lower=0xC8D0D6)
    return model.halo((0, 61.5, 0), 3, 0xFF5040, 0.9)


def turbine_rotor(turn: float) -> Model:
    model = Model()
    for x, y in oval((0, 0), (1, 1), 3, turn):
        model.card([(0, 60), (6 * x - 2 * y, 60 + 6 * y + 2 * x), (27 * x, 60 + 27 * y)], 0xF4F6F8)
    return model
