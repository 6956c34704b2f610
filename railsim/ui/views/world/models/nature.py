"""Trees, hedges, hills and what grazes on them."""

from random import Random

from railsim.ui.views.world.models.model import PIECE_M, Flat, Model, dimmed, oval

BARK = 0x54402F
GRASS = 0x78A04A
SUMMER_LEAVES = (0x4F8F3C, 0x6BA23E, 0x3F7E44, 0x84AC44)
AUTUMN_LEAVES = (0xD08A2C, 0xC05A2A, 0x8F9238, 0xE0B03C)
HILL_COLOURS = (0x6F9E4C, 0x8DB156, 0x5A8C4A, 0xB5B45E)
HILL_HEIGHT = 0.2
"""Of a hill whose half-width is 1."""


def _clump(model: Model, centre: Flat, radius: float, colour: int, min_scale: float) -> None:
    outline = oval(centre, (radius, radius * 0.88), 11, turn=centre[0] * 7 + centre[1])
    model.card(outline, dimmed(colour, 1.1), lower=dimmed(colour, 0.78), min_scale=min_scale)


def broadleaf(leaves: int, seed: int) -> Model:
    random = Random(seed)
    model = Model().shadow(2.0, (5.0, 3.0))
    model.card([(-0.36, 0), (0.36, 0), (0.16, 5), (-0.16, 5)], dimmed(BARK, 0.6), lower=BARK)
    model.strut((0, 2.0), (1.6, 4.2), 0.2, dimmed(BARK, 0.7), min_scale=8)
    model.card(oval((0, 6.3), (3.6, 3.4), 11), dimmed(leaves, 0.92), lower=dimmed(leaves, 0.52))
    clumps = [(2.3, 4.9, 1.8, 0.72), (1.5, 7.6, 2.0, 0.9), (-2.3, 5.2, 1.9, 0.92)]
    clumps += [(-0.9, 8.1, 2.0, 1.12), (0.1, 5.6, 1.7, 0.94), (-1.9, 6.9, 1.4, 1.16)]
    for order, (x, y, radius, gain) in enumerate(clumps):
        centre = (x + random.uniform(-0.4, 0.4), y + random.uniform(-0.4, 0.4))
        _clump(model, centre, radius, dimmed(leaves, gain), 3.0 if order in (2, 3) else 7.0)
    return model


def poplar(leaves: int) -> Model:
    model = Model().shadow(2.0, (3.5, 1.5)).panel((-0.2, 0.2), (0, 3), BARK)
    model.card(oval((0, 8), (1.7, 6.4), 12, 0.26), leaves, lower=dimmed(leaves, 0.55))
    lit = oval((-0.45, 8.8), (1.05, 4.9), 10, 0.3)
    return model.card(lit, dimmed(leaves, 1.2), lower=dimmed(leaves, 0.8), min_scale=2)


def conifer(needles: int) -> Model:
    model = Model().shadow(1.5, (3.8, 2.2)).panel((-0.22, 0.22), (0, 2.5), BARK, min_scale=2)
    for foot, half, rise in ((1.6, 3.0, 6.0), (4.4, 2.35, 5.4), (7.2, 1.65, 4.6), (9.6, 1.0, 3.4)):
        apex, hem = (0, foot + rise), (0.15 * half, foot - 0.4)
        model.card([(-half, foot), hem, (half, foot), apex], dimmed(needles, 0.7))
        lit = [(-half, foot), hem, apex]
        model.card(lit, dimmed(needles, 1.25), lower=dimmed(needles, 0.9), min_scale=3)
    return model


def bush(leaves: int) -> Model:
    model = Model()
    _clump(model, (0.6, 0.6), 0.9, dimmed(leaves, 0.75), 3)
    _clump(model, (-0.2, 0.8), 1.1, dimmed(leaves, 0.92), 0.5)
    _clump(model, (-0.9, 0.45), 0.65, dimmed(leaves, 1.1), 8)
    return model


def hedgerow(leaves: int) -> Model:
    """30 m of hedge, running away from the line."""
    model, random = Model(), Random(3)
    for x in range(-13, 14, 3):
        outline = oval((x, 0.7), (2.4, random.uniform(0.9, 1.5)), 8, 0.4)
        model.card(outline, dimmed(leaves, random.uniform(0.75, 0.95)), lower=dimmed(leaves, 0.55))
    return model


def tuft(flower: int | None) -> Model:
    model = Model()
    for x, lean, height in ((-0.15, -0.2, 0.4), (0, 0.02, 0.6), (0.12, 0.2, 0.45), (0.3, 0.1, 0.3)):
        blade = [(x - 0.05, 0), (x + 0.05, 0), (x + lean, height)]
        model.card(blade, dimmed(GRASS, 1.2), lower=dimmed(GRASS, 0.7))
        if flower:
            model.card(oval((x + lean, height), (0.05, 0.045), 6), flower)
    return model


def hill(colour: int, seed: int) -> Model:
    """A patchwork of fields, with copses along the top."""
    random, model = Random(seed), Model()
    crest = [(step / 10, HILL_HEIGHT * (1 - (step / 10) ** 2)) for step in range(-10, 11)]
    for _ in range(3):
        middle = random.uniform(-0.7, 0.7)
        for x in (middle + 0.014 * step for step in range(random.randint(2, 6))):
            crown = (x, HILL_HEIGHT * (1 - x * x) + 0.003)
            model.card(oval(crown, (0.012, random.uniform(0.01, 0.017)), 7), 0x38683C)
    model.card(crest, dimmed(colour, 1.08), lower=dimmed(colour, 0.84))
    for first in (random.randint(2, 4), random.randint(9, 12)):
        last, lean = first + random.randint(3, 5), random.uniform(0.05, 0.2)
        top = crest[first : last + 1]
        field = [*top, (top[-1][0] * 0.8 + lean, 0), (top[0][0] * 0.8 + lean, 0)]
        model.card(field, random.choice(HILL_COLOURS), opacity=0.7)
        model.strut(top[0], field[-1], 0.004, 0x44743E, opacity=0.6)
    return model


def bank() -> Model:
    """One piece of a cutting's right-hand side, 1 m high."""
    zs = (0, PIECE_M)
    model = Model().sheet((60, 0), (16, 1), zs, dimmed(GRASS, 0.95), tiles=True)
    model.card([(0, 0), (60, 0), (16, 1), (7, 1)], dimmed(GRASS, 0.9), PIECE_M)
    model.sheet((16, 1), (7, 1), zs, GRASS, tiles=True)
    return model.sheet((7, 1), (0, 0), zs, 0x8FB052, lower=0x5C8440, tiles=True)


def sheep() -> Model:
    model = Model().panel((-0.4, -0.3), (0, 0.4), 0x2C2826).panel((0.3, 0.4), (0, 0.4), 0x2C2826)
    model.card(oval((0, 0.65), (0.65, 0.38)), 0xF6F2E6, lower=0xC4C0B6)
    return model.card(oval((-0.7, 0.5), (0.18, 0.15), 6), 0x2C2826)


def bale() -> Model:
    model = Model().shadow(0.6, (1.4, 0.8)).prism(oval((0, 0.8), (0.8, 0.8)), (0, 1.4), 0xD9B65C)
    return model.card(oval((0, 0.8), (0.45, 0.45)), 0xC29C48, min_scale=6)
