import json

import numpy as np
import pytest
from railway_kit import REFERENCE, bundled, card_of, line, line_data

from railsim.files.errors import UserError
from railsim.scenarios.builder import make_journey, make_route
from railsim.scenarios.routes.route_export import route_json
from railsim.scenarios.routes.route_file import RouteFile, load_route_file
from railsim.storage.champion import Champion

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
    assert route_json(RouteFile(**data).to_route(), "a") == route_json(in_metres.to_route(), "a")


def test_curvature_is_linear_between_its_radii_and_survives_export():
    route = RouteFile(**line_data(), curvatures=CURVATURES).to_route()
    again = RouteFile(**json.loads(route_json(route, "a"))).to_route()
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


@pytest.mark.parametrize("table", ["speed limits", "gradients", "curvatures"])
def test_a_row_beyond_the_terminus_is_named_with_the_likely_unit(tmp_path, table):
    data = line_data((7300,)) | {"curvatures": CURVATURES}
    first = data[table]["values"][0]

    def with_row_at(position_km):
        rows = [first, [position_km, *first[1:]]]
        units = data[table]["units"] | {"position": "km"}
        return data | {table: {"units": units, "values": rows}}

    (path := tmp_path / "line.json").write_text(json.dumps(with_row_at(5200)))
    message = f"{table}: row 2 starts at 5200 km, beyond the terminus at 7.3 km; .* write 5.2,"
    with pytest.raises(UserError, match=message):
        load_route_file(path)
    with pytest.raises(UserError, match=message):
        bundled().varied(line=with_row_at(5200))
    assert bundled().varied(line=with_row_at(7.3)).line


def test_a_save_that_holds_such_a_row_still_opens_and_drives(fixtures_dir):
    data = json.loads((fixtures_dir / "champion-v1.json").read_bytes())
    data["experiment"]["line"] = line_data((3000,), [(0, 80), (9000, 50)])
    experiment = Champion.from_data(data, "old").experiment.overridden(weather="fog")
    assert make_journey(experiment, 0).route.length_m == 3000


def test_an_exported_route_is_known_by_its_files_stem(cli, tmp_path):
    assert cli("export-route", "--out", tmp_path / "my-line.v2.json").status == 0
    assert load_route_file(tmp_path / "my-line.v2.json").metadata["id"] == "my-line.v2"


def test_a_straight_may_be_an_infinite_radius_to_either_side():
    rows = [[0, "-infinity", -0.5], [1, -500, "-Infinity"], [2, "+infinity", "infinity"]]
    route = RouteFile(**line_data(), curvatures=CURVATURES | {"values": rows}).to_route()
    assert curvature_at(route, [0, 1000, 3000]) == pytest.approx([0, -1 / 500, 0])
