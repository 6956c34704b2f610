import json

import numpy as np
import pytest
from railway_kit import REFERENCE, bundled, card_of, line, line_data

from railsim.files.errors import UserError
from railsim.scenarios.builder import make_journey, make_route
from railsim.scenarios.routes.route_export import route_json
from railsim.scenarios.routes.route_file import RouteFile, load_route_file

CURVATURES = {
    "units": {"position": "km", "radius at start": "m", "radius at end": "km"},
    "values": [[0, "infinity", "infinity"], [1, "infinity", -0.5], [1.2, 800, 0.8]],
}


def curvature_at(route, positions_m):
    return np.interp(positions_m, *route.curvature_per_m)


def test_other_units_give_the_same_line():
    data = line_data((10,), [(0, 30), (2.5, 10)], [(0, 0), (4, 12)])
    data["stops"]["unit"] = data["gradients"]["units"]["position"] = "km"
    data["speed limits"]["units"] = {"position": "km", "velocity": "m/s"}
    in_metres = line((10_000,), [(0, 108), (2500, 36)], [(0, 0), (4000, 12)])
    assert route_json(RouteFile(**data).to_route()) == route_json(in_metres.to_route())


def test_curvature_is_linear_between_its_radii_and_survives_export():
    route = RouteFile(**line_data(), curvatures=CURVATURES).to_route()
    again = RouteFile(**json.loads(route_json(route))).to_route()
    for each in (route, again):
        assert curvature_at(each, [500, 1100, 5000]) == pytest.approx([0, -1 / 1000, 1 / 800])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (line_data((5000, 4000)), "stops: positions must rise"),
        (line_data((2_000_000,)), "2000 km long"),
        (line_data(limits_kmh=[(10, 80)]), "speed limits: the first position must be 0"),
        (line_data(limits_kmh=[(0, 0)]), "the limit at 0 m is 0 km/h"),
        (line_data(gradients_permil=[(0, 400)]), "400 permil"),
        (line_data() | {"gradient": {}}, "did you mean 'gradients'"),
    ],
)
def test_a_faulty_file_is_named_with_its_fault(tmp_path, data, message):
    path = tmp_path / "faulty.json"
    path.write_text(json.dumps(data))
    with pytest.raises(UserError, match=f"faulty.json.*{message}"):
        load_route_file(path)


@pytest.mark.parametrize(("name", "seed"), [("railsim", 0), ("railsim", 9), ("night-shift", 3)])
def test_an_exported_route_drives_exactly_like_the_generated_one(cli, tmp_path, name, seed):
    path = tmp_path / "route.json"
    assert cli("export-route", "--experiment", name, "--seed", seed, "--out", path).status == 0
    generated, exported = (
        make_journey(experiment, seed)
        for experiment in (bundled(name), bundled(name).overridden(route=path))
    )
    assert card_of(REFERENCE.drive(exported)) == card_of(REFERENCE.drive(generated))
    along_m = np.arange(0, 50_000, 10)
    expected = curvature_at(make_route(bundled(name), seed), along_m)
    assert curvature_at(exported.route, along_m) == pytest.approx(expected, abs=1e-6)


def test_export_replaces_a_file_only_when_told_to(cli, tmp_path):
    path = tmp_path / "mine.json"
    path.write_text("precious")
    refused = cli("export-route", "--out", path)
    assert (refused.status, path.read_text()) == (2, "precious")
    assert "--overwrite" in refused.err
    assert cli("export-route", "--out", path, "--overwrite").status == 0
    assert load_route_file(path).to_route().length_m == 50_000
