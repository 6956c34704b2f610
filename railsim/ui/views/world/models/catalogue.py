"""Names every model, and packs them all into the tables that the painter reads."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

import numpy as np

from railsim.sim.compiler.records import Table, new_table
from railsim.ui.views.raster.solids import Catalogue, Face, Finish, Shape
from railsim.ui.views.world.models import buildings, lineside, nature, stations, structures, trains
from railsim.ui.views.world.models.model import PIECE_M, Corner, Model

ROTOR_STEPS = 48
Livery = Literal["own", "ahead", "rival", "other"]
LIVERIES: dict[Livery, int] = {
    "own": 0x2AA4E4,
    "ahead": 0x4C6478,
    "rival": 0xA468F4,
    "other": 0xB8343C,
}


def _families() -> dict[str, Iterable[Model]]:
    """The variants of each kind of thing."""
    families: dict[str, Iterable[Model]] = {
        "conifer": map(nature.conifer, (0x2F6B48, 0x3A7548, 0x2A5E4A)),
        "tuft": map(nature.tuft, (None, None, 0xF8F4E4, 0xF4D040, 0xD8506A)),
        "hill": (nature.hill(nature.HILL_COLOURS[seed % 3], seed) for seed in range(6)),
        "bank": [nature.bank()],
        "sheep": [nature.sheep()],
        "bale": [nature.bale()],
        "house": map(buildings.house, range(len(buildings.WALLS))),
        "flats": map(buildings.flats, range(3)),
        "barn": [buildings.barn()],
        "church": [buildings.church()],
        "station house": [buildings.house(1)],
        "turbine": [buildings.turbine_tower()],
        "rotor": map(buildings.turbine_rotor, np.arange(ROTOR_STEPS) * np.pi / 1.5 / ROTOR_STEPS),
        "mast": [lineside.mast()],
        "wires": map(lineside.wires, range(int(lineside.MAST_SPACING_M / PIECE_M))),
        "fence": [lineside.fence()],
        "wall": [lineside.garden_wall()],
        "street lamp": [lineside.street_lamp()],
        "signal post": [lineside.signal_post()],
        "signal head": map(lineside.signal_head, (False, True)),
        "route indicator": [lineside.route_indicator()],
        "obstruction": [lineside.stranded_van()],
        "post": [lineside.post()],
        "magnet": [lineside.magnet(0xF4CC20)],
        "failed magnet": [lineside.magnet(0x6A5248)],
        "tpws loop": [lineside.tpws_loop()],
        "point machine": [lineside.point_machine()],
        "fallen leaves": map(lineside.fallen_leaves, nature.AUTUMN_LEAVES),
        "tunnel ring": map(structures.tunnel_ring, (True, False, False)),
        "portal": [structures.portal()],
        "road bridge": [structures.road_bridge()],
        "truss": [structures.truss()],
        "boat": [structures.sailing_boat()],
        "platform": [stations.platform()],
        "canopy": [stations.canopy()],
        "platform lamp": [stations.platform_lamp()],
        "bench": [stations.bench()],
        "passenger": map(stations.passenger, range(len(stations.COATS))),
        "buffer stop": [stations.buffer_stop()],
        "terminus": [stations.terminus()],
        "wagon": map(trains.wagon, trains.CONTAINERS),
    }
    for name, livery in LIVERIES.items():
        lamps = (trains.TAIL_LAMP, trains.HEADLAMP)
        families[f"{name} near cab"] = [trains.near_cab(livery, lamp) for lamp in lamps]
        families[f"{name} half"] = [trains.near_half(livery), trains.far_half(livery)]
        families[f"{name} far cab"] = [trains.far_cab(livery)]
    for season, colours in (("summer", nature.SUMMER_LEAVES), ("autumn", nature.AUTUMN_LEAVES)):
        families[f"{season} tree"] = map(nature.broadleaf, colours * 2, range(8), strict=False)
        families[f"{season} poplar"] = map(nature.poplar, colours)
        families[f"{season} bush"] = map(nature.bush, colours)
        families[f"{season} hedge"] = [nature.hedgerow(colours[2])]
    return families


def table_of(layout: type, rows: list[tuple[float, ...]]) -> Table:
    """Records from tuples that follow the order in which the layout declares its fields."""
    table = new_table(layout, len(rows))
    if rows:
        for name, column in zip(layout.__annotations__, np.array(rows).T, strict=True):
            table[name] = column
    return table


@cache
def catalogue() -> tuple[Catalogue, dict[str, list[int]]]:
    """The tables, and the shape numbers of each family's variants."""
    shapes: list[tuple[float, ...]] = []
    faces: list[tuple[float, ...]] = []
    corners: list[Corner] = []
    numbers: dict[str, list[int]] = {}
    for name, variants in _families().items():
        for model in variants:
            numbers.setdefault(name, []).append(len(shapes))
            first_face, first_corner = len(faces), len(corners)
            for outline, colour, is_one_sided, look in model.facets:
                colours = colour, look.get("lower", colour)
                surface = look.get("opacity", 1.0), look.get("finish", Finish.MATT), is_one_sided
                detail = 0.5 * look.get("tiles", False), look.get("min_scale", 1e-6)
                faces.append((len(corners), len(outline), *colours, *surface, *detail))
                corners += outline
            reach_m = max(abs(x) for x, _, _ in corners[first_corner:])
            length_m = max(z for _, _, z in corners[first_corner:])
            shapes.append((first_face, len(model.facets), reach_m, length_m))
    tables = Catalogue(table_of(Shape, shapes), table_of(Face, faces), np.array(corners, float))
    return tables, numbers
