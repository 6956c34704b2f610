"""The world as each camera sees it."""

from dataclasses import replace

import numpy as np
import pytest
from railway_kit import REFERENCE, bundled, empty_line, line, plain_train, with_signal
from view_helpers import mask, moment_at, tick_before

from railsim.driving.run import Run
from railsim.sim.scenario import Aspect
from railsim.storage.catalogue import open_journey
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.raster.space import SLICE_DEPTHS_M
from railsim.ui.views.world.atmosphere import atmosphere_at
from railsim.ui.views.world.scenery.in_range import SceneryInRange
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.scenery.plot import Plot
from railsim.ui.views.world.signal_heads import head_on_screen, signals_in_sight
from railsim.ui.views.world.sky import Sky
from railsim.ui.views.world.viewpoints import CAMERAS
from railsim.ui.views.world.world import World

NOON = atmosphere_at(12, "clear")
MAGENTA = (255, 0, 255)


@pytest.fixture(scope="module")
def winding_run():
    route = {"length_km": 16, "stations": 2, "limits_kmh": [60, 100]}
    return REFERENCE.drive(
        open_journey(bundled().varied(route=route, world={"weather": "clear"}), 2)
    )


def seen(world, moment, camera, size=(480, 240)):
    canvas = Canvas.of_size(size)
    aimed = world.paint(canvas, moment, NOON, camera)
    return (canvas.pixels.T[..., None] >> np.array([16, 8, 0]) & 255), aimed


def put_at(journey, position_m):
    run = Run(journey)
    run.state.position_m = position_m
    return Moment(journey, run.trace, 0.0)


def yellow_ends(pixels):
    red, green, blue = pixels.transpose(2, 0, 1)
    return (red > 170) & (green > 0.7 * red) & (green < 0.9 * red) & (blue < 0.45 * red)


def violet(pixels):
    red, green, blue = pixels.transpose(2, 0, 1)
    return (blue > red + 35) & (red > green + 25)


@pytest.mark.parametrize("camera", ["chase", "lineside"])
def test_an_outside_camera_keeps_the_train_in_its_picture(winding_run, camera):
    world = World(winding_run.journey)
    ticks = [tick_before(winding_run, at_m) for at_m in range(10, 16_000, 370)]
    for tick in [0, *ticks, winding_run.tick]:
        moment = moment_at(winding_run, tick)
        if world.land.distance_to_enclosure_m(moment.position_m - 90, moment.position_m) > 0:
            assert yellow_ends(seen(world, moment, camera)[0][140:360, 90:]).sum() > 40, tick


@pytest.mark.parametrize("camera", CAMERAS)
@pytest.mark.parametrize("lead_m", [3, 12, 60])
def test_a_rival_is_seen_however_close(camera, lead_m):
    alone = put_at(empty_line(), 150)
    assert not violet(seen(World(alone.journey), alone, camera)[0]).any()
    raced = replace(alone, ghost_m=150.0 + lead_m)
    assert violet(seen(World(alone.journey), raced, camera)[0]).sum() > 40


@pytest.mark.parametrize("position_m", [20.0, 150.0])
def test_lamps_and_the_headlight_never_bleach_a_train_at_night(position_m):
    raced = replace(put_at(empty_line(), position_m), ghost_m=position_m + 30)
    canvas = Canvas.of_size((480, 240))
    World(raced.journey).paint(canvas, raced, atmosphere_at(1, "clear"), "cab")
    assert (canvas.pixels & 0xFFFFFF == 0xFFFFFF).sum() < 20


def test_no_canopy_hides_a_short_train_from_the_chase_camera():
    journey = empty_line(line([3000]), plain_train(length_m=40))
    assert yellow_ends(seen(World(journey), put_at(journey, 3000), "chase")[0]).sum() > 300


def test_nothing_tall_stands_between_a_driver_and_the_next_signal(winding_run):
    """The world alone is drawn, without the repainting that lifts a lamp over masts."""
    world, hidden = World(winding_run.journey), []
    for at_m in range(10, 15_000, 45):
        moment = moment_at(winding_run, tick_before(winding_run, at_m))
        sighting = next(iter(signals_in_sight(moment)), None)
        if sighting and sighting.position_m > at_m + 30:
            pixels, camera = seen(world, moment, "cab", (400, 160))
            lamp = {Aspect.RED: 0, Aspect.GREEN: 2}.get(sighting.aspect, 1)
            x, y = map(int, head_on_screen(camera, world.land, sighting.position_m).lamp(lamp))
            around = pixels[x - 2 : x + 3, y - 2 : y + 3]
            hidden.append(not mask(around, theme.ASPECT_COLOURS[sighting.aspect], 45).any())
    assert len(hidden) > 200 and np.mean(hidden) < 0.03


def test_no_crest_hides_a_signal_in_sight():
    journey = empty_line(line([3000], gradients_permil=[(0, 25), (500, -25)]))
    world = World(journey := with_signal(journey, 0, position_m=900.0))
    _, camera = seen(world, put_at(journey, 120), "cab")
    crest_row = np.interp(785, SLICE_DEPTHS_M, camera.slices["crest_row"])
    assert head_on_screen(camera, world.land, 900.0).lowest_lamp[1] < crest_row


@pytest.mark.parametrize("to_go_m", [3.0, 0.0, -1.0, -2.5])
def test_no_sky_shows_round_a_tunnel_mouth(monkeypatch, to_go_m):
    monkeypatch.setattr(Sky, "paint", lambda _, canvas, *__: canvas.surface.fill(MAGENTA))
    world = World(empty_line())
    tunnel = next(each for each in world.land.features if each.kind == "tunnel")
    pixels, _ = seen(world, put_at(world.land.journey, tunnel.start_m - to_go_m), "cab", (960, 300))
    pixels[440:520] = 0  # the far end
    assert not (pixels[..., [0, 2]].min(axis=2) > pixels[..., 1] + 50).any()


def test_the_terminus_has_no_black_hole():
    journey = empty_line(line([3000]))
    pixels, _ = seen(World(journey), put_at(journey, 3000), "cab", (960, 400))
    assert (pixels[480:640, 120:200].max(axis=2) < 30).mean() < 0.01


def test_looking_back_finds_everything_in_its_place():
    land = Landscape(empty_line())
    forward = SceneryInRange(land, 600).scene(900, 0.0, Plot())
    back = SceneryInRange(land, 600, -1).scene(-1500, 0.0, Plot(facing=-1))

    def strips(patches, sign):
        rows = patches[["start_m", "end_m", "left_m", "right_m", "slant"]].tolist()
        return {
            (*sorted((sign * start, sign * end)), *sorted((sign * left, sign * right)))
            for start, end, left, right, slant in rows
            if not slant and 1000 < sign * start < 1400 > sign * end > 1000
        }

    assert strips(forward.patches, 1) == strips(back.patches, -1) != set()


def test_the_watcher_chooses_a_camera_by_mouse_or_key(window):
    screen = window.show("Watch")
    window.frame()
    window.choose("Camera", "Lineside")
    chosen = [screen.views.cab.camera]
    for _ in range(2):
        window.press("c")
        window.frame()
        chosen.append(window.widget("Camera").value)
    assert chosen == ["lineside", "cab", "chase"]
