from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from railway_kit import bundled, empty_line, line

from railsim.scenarios.routes.route import profile_of
from railsim.storage.catalogue import open_journey
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.raster.solids import MAX_CORNERS
from railsim.ui.views.world.models.catalogue import catalogue
from railsim.ui.views.world.scenery.in_range import SceneryInRange
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import Plot
from railsim.ui.views.world.scenery.speed_boards import MIN_GAP_M, posted_limits


def scene_at(scenery, position_m):
    return scenery.scene(position_m, 0.0, Plot())


def positions_of(family, scene):
    return scene.props["position_m"][np.isin(scene.props["shape"], catalogue()[1][family])].tolist()


@given(st.lists(st.tuples(st.integers(1, 90), st.sampled_from([10.0, 20.0, 30.0])), max_size=12))
def test_boards_never_post_more_than_the_limit(steps):
    starts_m = np.cumsum([0, *(length_m for length_m, _ in steps)])
    limits = profile_of(list(zip(starts_m, [20.0, *(mps for _, mps in steps)], strict=True)))
    posted, everywhere_m = posted_limits(limits), np.arange(0.0, 1500)
    assert (profile_of(posted).step_at(everywhere_m) <= limits.step_at(everywhere_m)).all()
    assert posted[-1][1] == limits.values[-1]
    assert all(b[0] - a[0] >= MIN_GAP_M for a, b in pairwise(posted[1:]))


def test_a_lower_limit_is_announced_and_then_posted():
    journey = empty_line(line([5000], [(0, 100), (2000, 40)]))
    boards = scene_at(SceneryInRange(Landscape(journey), 2400), 500).boards
    (limit, warning) = [board for board in boards if board.text == "40"]
    assert (limit.design, limit.position_m, warning.design) == ("limit", 2000, "warning")
    assert 2000 - warning.position_m > ((100 / 3.6) ** 2 - (40 / 3.6) ** 2) / (2 * 0.75)


def test_equipment_stands_where_the_simulation_has_it():
    journey = open_journey(bundled("night-shift").varied(faults={"failed_magnet_chance": 0.5}), 1)
    scenery = SceneryInRange(Landscape(journey), 500)
    assert len(set(journey.signals["magnet_failed"][:12])) == 2
    for signal in journey.signals[:12]:
        scene = scene_at(scenery, signal.position_m - 230)
        magnet = "failed magnet" if signal.magnet_failed else "magnet"
        assert signal.position_m - 183 in positions_of(magnet, scene)
        assert signal.tpws_m in positions_of("tpws loop", scene)
        assert signal.position_m in positions_of("signal post", scene)
    end = scene_at(scenery, journey.route.length_m - 100)
    assert positions_of("buffer stop", end) == [journey.route.length_m + 20] * 2
    assert {"STOP", journey.station_names[-1]} <= {board.text for board in end.boards}


def test_structures_keep_clear_of_stations_and_tunnels_of_signals():
    kinds = set()
    for seed in range(6):
        land = Landscape(open_journey(bundled("night-shift"), seed))
        signals_m = land.journey.signals["position_m"]
        for start_m, end_m, kind in land.features:
            kinds.add(kind)
            assert not any(
                start_m < stop_m + 50 and stop_m - 120 < end_m for stop_m in land.stops_m
            )
            assert kind != "tunnel" or not ((start_m < signals_m) & (signals_m < end_m)).any()
    assert kinds == {"tunnel", "river", "cutting", "road bridge", "lake"}


def test_a_train_enters_a_loop_only_when_routed_there():
    journeys = [open_journey(bundled("night-shift"), seed) for seed in range(4)]
    paths_m = {
        (loop.diverges, Landscape(journey).sidings.path_m(loop.start_m + 300))
        for journey in journeys
        for loop in journey.junctions
        if loop.is_loop
    }
    assert paths_m == {(True, -4.0), (False, 0.0)}


def test_scenery_on_a_long_line_is_bounded_and_the_same_on_return():
    journey = empty_line(line([200_000]))
    scenery = SceneryInRange(Landscape(journey), 2400)
    first = scene_at(scenery, 1234)
    for position_m in range(0, 200_000, 40_000):
        props = scene_at(scenery, position_m).props
        assert 100 < len(props) < 3000
    assert len(scenery._plots) <= 26
    assert np.array_equal(scene_at(scenery, 1234).props, first.props)


def test_no_face_outgrows_the_painters_scratch_space():
    assert catalogue()[0].faces["corner_count"].max() <= MAX_CORNERS


@given(st.lists(st.tuples(st.floats(-60, 100), st.floats(-60, 100)), min_size=3, max_size=3))
def test_a_shape_partly_off_the_canvas_paints_no_pixel_beyond_it(corners):
    whole = Canvas.of_size((40, 60))
    Canvas(whole.surface.subsurface(0, 10, 40, 40)).polygon(corners, (255, 255, 255))
    assert not whole.pixels[:10].any() and not whole.pixels[50:].any()
    columns = np.flatnonzero((whole.pixels & 255).any(axis=0))
    assert all(min(corners)[0] - 1.5 <= column <= max(corners)[0] + 1.5 for column in columns)


@pytest.mark.parametrize("width", [0.2, 1.0, 3.7, 12.3])
def test_smooth_edges_cover_a_shapes_true_area(width):
    canvas = Canvas.of_size((80, 60))
    canvas.line((15.3, 10.2), (55.3, 40.2), width, (255, 255, 255))
    assert (canvas.pixels & 255).sum() / 255 == pytest.approx(50 * width, rel=0.06)
