from dataclasses import replace

import numpy as np
import pygame
import pytest
from railway_kit import REFERENCE, bundled, empty_line, line, with_signal
from scipy import ndimage
from view_helpers import drawn, mask, moment_at, tick_before

from railsim.driving.run import Run
from railsim.sim.compiler.records import new_table
from railsim.sim.scenario import Aspect, Waypoint
from railsim.sim.state import Controls
from railsim.storage.catalogue import open_journey
from railsim.ui import theme
from railsim.ui.playback.moment import CabAids, Moment
from railsim.ui.text import lateness_text
from railsim.ui.views.cab import CabView
from railsim.ui.views.cab.banners import alarms
from railsim.ui.views.cab.desk.display import stop_text
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.cab.layout import Layout
from railsim.ui.views.world.atmosphere import atmosphere_at
from railsim.ui.views.world.camera import aim
from railsim.ui.views.world.scenery.landscape import Landscape
from railsim.ui.views.world.signal_heads import head_on_screen, signals_in_sight
from railsim.ui.views.world.viewpoints import SEAT_BACK_M, viewpoint_of

SIZE = (960, 540)
GLASS = Layout(SIZE).windscreen
SIGNAL = 1


def standing(journey, position_m, **fields):
    """A train put down on the line, whose state may then be edited."""
    run = Run(journey)
    run.state.position_m = position_m
    run.state.signal_index = journey.signals["position_m"].searchsorted(position_m)
    for name, value in fields.items():
        setattr(run.state, name, value)
    return Moment(journey, run.trace, 0.0)


def a_line(weather="clear", clock_h=12):
    return empty_line(weather=weather, world={"clock_h": [clock_h, clock_h]})


def before_signal(distance_m, aspect, weather="clear", clock_h=12, **faults):
    journey = with_signal(a_line(weather, clock_h), SIGNAL, best_aspect=aspect, **faults)
    journey = with_signal(journey, SIGNAL - 1, position_m=1.0)
    return standing(journey, journey.signals[SIGNAL].position_m - distance_m)


def picture(moment, size=SIZE, *advice):
    return drawn(CabView(), moment, *advice, size=size)


def outside(moment):
    return picture(moment)[:, : GLASS.bottom]


def head_of(moment, signal=SIGNAL, land=None):
    land, air = land or Landscape(moment.journey), atmosphere_at(12, "clear")
    camera = aim(land, moment, viewpoint_of("cab", land, moment, GLASS.size), air, GLASS.size)
    return head_on_screen(camera, land, moment.journey.signals[signal].position_m)


def lit_lamps(moment, colour):
    pixels, head = outside(moment), head_of(moment)
    places = [tuple(int(n) for n in head.lamp(number)) for number in range(4)]
    return [number for number, at in enumerate(places) if mask(pixels, colour)[at]]


ASPECT_LAMPS = [
    (Aspect.RED, [0]), (Aspect.YELLOW, [1]), (Aspect.GREEN, [2]), (Aspect.DOUBLE_YELLOW, [1, 3]),
]  # fmt: skip


@pytest.mark.parametrize(("aspect", "lamps"), ASPECT_LAMPS)
def test_a_near_signal_has_each_colour_at_its_own_place(aspect, lamps):
    assert lit_lamps(before_signal(30, aspect), theme.ASPECT_COLOURS[aspect]) == lamps


@pytest.mark.parametrize(
    ("weather", "clock_h", "distance_m"),
    [("clear", 12, 799), ("clear", 1, 799), ("rain", 19.5, 399), ("fog", 12, 179)],
)
@pytest.mark.parametrize(("aspect", "lamps"), ASPECT_LAMPS)
def test_each_lamp_carries_as_a_light_of_its_own(aspect, lamps, weather, clock_h, distance_m):
    moment = before_signal(distance_m, aspect, weather, clock_h)
    x, y = map(int, head_of(moment).lowest_lamp)
    lit = mask(outside(moment)[x - 15 : x + 15, y - 20 : y + 10], theme.ASPECT_COLOURS[aspect])
    assert ndimage.label(lit)[1] == len(lamps) and lit.sum() >= 4 * len(lamps)


def test_a_head_is_drawn_to_scale():
    def plate_px(distance_m):
        moment = before_signal(distance_m - SEAT_BACK_M, Aspect.RED)
        x, y = map(int, head_of(moment).lamp(2))
        return (outside(moment)[x - 20 : x + 20, y - 40 : y + 40].max(axis=2) < 85).sum()

    assert plate_px(20) / plate_px(40) == pytest.approx(4, rel=0.3)
    assert plate_px(700) < plate_px(20) / 15  # only the dark ring round its lamp


def test_the_marker_points_at_a_signal_only_while_it_is_in_sight():
    def marked(distance_m):
        moment = before_signal(distance_m, Aspect.RED, "fog")
        return outside(moment), outside(replace(moment, aids=CabAids(signal_marker=True)))

    plain, aided = marked(179)
    xs, ys = np.nonzero(mask(aided, theme.DANGER) & ~mask(plain, theme.DANGER))
    x, y = head_of(before_signal(179, Aspect.RED, "fog")).lowest_lamp
    assert len(xs) > 100 and abs(xs.mean() - x) < 2 and 0 < y - ys.max() < 40
    assert np.array_equal(*marked(181))


@pytest.mark.parametrize(("weather", "sighting_m"), [("clear", 800), ("rain", 400), ("fog", 180)])
def test_no_pixel_depends_on_an_aspect_that_is_out_of_sight(weather, sighting_m):
    def aspects_differ(distance_m):
        red, green = (before_signal(distance_m, a, weather) for a in (Aspect.RED, Aspect.GREEN))
        return (picture(red) != picture(green)).any()

    assert not aspects_differ(sighting_m + 0.5)
    assert aspects_differ(sighting_m - 0.5)


def test_a_signal_hidden_in_fog_is_visible_in_clear_weather():
    assert lit_lamps(before_signal(300, Aspect.RED), theme.DANGER)[0] == 0
    assert not mask(outside(before_signal(300, Aspect.RED, "fog")), theme.DANGER, 60).any()


def test_the_next_signal_is_on_screen_exactly_when_the_simulation_sees_it():
    experiment = bundled().varied(route={"length_km": 12, "stations": 1, "limits_kmh": [40, 60]})
    run = REFERENCE.drive(open_journey(experiment.varied(world={"weather": "clear"}), 3))
    land = Landscape(run.journey)
    for tick in range(0, run.tick, 9):
        moment = moment_at(run, tick)
        sightings = signals_in_sight(moment)
        assert bool(sightings) == moment.state.signal_in_sight
        if sightings:
            head = head_of(moment, moment.state.signal_index, land)
            is_alongside = sightings[0].position_m - moment.position_m < 10
            assert is_alongside or all(
                GLASS.inflate(-70, -20).collidepoint(head.lamp(n)) for n in (0, 3)
            )


@pytest.mark.parametrize("distance_m", [40, 700])
def test_a_dark_signal_shows_a_rim_with_no_lamp(distance_m):
    dark = before_signal(distance_m, Aspect.RED, clock_h=1, is_dark=True)
    x, y = (int(n) for n in head_of(dark).lowest_lamp)
    around = outside(dark)[x - 9 : x + 9, y - 6 : y + 1]
    assert around.min(axis=2).max() > 120 and not mask(around, theme.DANGER, 90).any()


def tail_lamp_pixels(distance_m, weather):
    journey = a_line(weather)
    path = new_table(Waypoint, 2, time_s=[-1, 1], rear_m=100 + distance_m)
    behind = replace(journey, scenario=journey.scenario._replace(train_ahead=path))
    return outside(standing(behind, 100)), outside(standing(journey, 100))


def test_the_train_ahead_shows_tail_lamps_until_fog_hides_it():
    with_train, without = tail_lamp_pixels(40, "clear")
    assert mask(with_train, (255, 52, 40), 14).sum() > mask(without, (255, 52, 40), 14).sum() + 20
    assert not np.array_equal(*tail_lamp_pixels(120, "fog"))
    assert np.array_equal(*tail_lamp_pixels(181, "fog"))


def test_light_follows_the_clock_and_fails_in_a_tunnel():
    day, dusk, night = (outside(standing(a_line(clock_h=h), 100)).mean() for h in (12, 19.7, 1))
    assert day > 1.2 * dusk > 1.5 * night
    tunnel = next(each for each in Landscape(a_line()).features if each.kind == "tunnel")
    assert outside(standing(a_line(), tunnel.start_m + 60)).mean() < day / 2


def sleeper_contrast(step_m):
    """How much the strip between the rails varies up the screen, after some frames' travel."""
    view, journey = CabView(), a_line()
    for frame in range(3):
        pixels = drawn(view, standing(journey, 100 + step_m * frame), size=SIZE)
    return (
        pixels[GLASS.centerx - 5 : GLASS.centerx + 35, GLASS.bottom - 60 : GLASS.bottom]
        .mean((0, 2))
        .std()
    )


@pytest.mark.parametrize("step_m", [0.4, 0.8, 30])
def test_sleepers_blur_before_they_could_strobe(step_m):
    assert sleeper_contrast(step_m) < sleeper_contrast(0.1) / 4


def test_the_horn_is_shown_and_then_the_sunflower():
    def amber(area, **fields):
        pixels = picture(standing(a_line(), 100, **fields))
        return mask(pixels[area.left : area.right, area.top : area.bottom], theme.WARNING, 20).sum()

    top_strip, aws = pygame.Rect(300, 0, 360, 80), Layout(SIZE).places["acknowledge"]
    assert amber(top_strip) == 0 and amber(top_strip, horn=True) > 2000
    assert amber(aws, sunflower=True) > amber(aws) + 300


def test_an_emergency_brake_names_its_cause():
    run = Run(a_line())
    while not run.state.emergency_applied:  # never answers the horn
        run.journey.scenario.signals["best_aspect"] = Aspect.YELLOW
        run.advance(Controls(throttle=1.0))
    shown = alarms(Readings(moment_at(run, run.tick), None, 0.0))
    assert [text for text, _ in shown] == ["Emergency brake: AWS not acknowledged"]


def test_eyelids_close_during_a_microsleep(short_run):
    run = short_run.branch(120)
    run.trace["asleep_until_s"][100:] = run.trace[108].time_s
    awake, asleep, woken = (outside(moment_at(run, tick)).mean() for tick in (99, 104, 109))
    assert asleep < min(awake, woken) / 3


@pytest.mark.parametrize("lever", ["throttle", "brake"])
def test_a_lever_is_drawn_where_the_mouse_would_set_it(lever):
    window, view = pygame.Surface((1400, 900)), CabView()
    pane, moment = window.subsurface(100, 150, 1280, 720), standing(a_line(), 100)
    colour = theme.ACCENT if lever == "throttle" else theme.WARNING
    for setting in (0.9, 0.4):
        view.draw(pane, replace(moment, hands=Controls(**{lever: setting})))
        place = view.controls[lever]
        figures = pygame.surfarray.array3d(window.subsurface(place))[: place.width // 2 - 4]
        point = place.centerx, place.top + np.nonzero(mask(figures, colour, 40))[1].mean()
        assert view.control_at(point) == lever
        assert view.lever_setting(lever, point) == pytest.approx(setting, abs=0.04)


def test_replayed_levers_show_what_the_train_obeys():
    run = Run(a_line())
    for _ in range(3):
        run.advance(Controls(throttle=0.6, brake=0.4))
    shown = Readings(moment_at(run, 2), None, 0.0).controls
    assert (shown.throttle, shown.brake) == pytest.approx((0.2, 0.0))


def test_braking_advice_appears_only_when_given():
    moment = standing(a_line(), 100)
    changed = np.argwhere((picture(moment) != picture(moment, SIZE, 0.5)).any(axis=2))
    assert len(changed) and all(
        Layout(SIZE).places["brake"].inflate(2, 0).collidepoint(p) for p in changed.tolist()
    )


def desks_differ(moments, **aids):
    first, second = (picture(replace(each, aids=CabAids(**aids))) for each in moments)
    return (first != second)[:, GLASS.bottom :].any()


def test_the_desk_names_an_aspect_only_as_an_aid():
    moments = [before_signal(100, aspect) for aspect in (Aspect.RED, Aspect.GREEN)]
    assert desks_differ(moments, signal_countdown=False, stop_gauge=False)
    assert not desks_differ(moments, aspect_name=False)


def test_the_desk_counts_down_to_a_hidden_signal_only_as_an_aid():
    journeys = [with_signal(a_line("fog"), 0, position_m=at_m) for at_m in (400.0, 500.0)]
    moments = [standing(journey, 100) for journey in journeys]
    assert desks_differ(moments, aspect_name=False, stop_gauge=False)
    assert not desks_differ(moments, signal_countdown=False)


def test_the_desk_gauges_a_stop_only_as_an_aid():
    journey = a_line()
    moments = [standing(journey, journey.stations[0].stop_m + error_m) for error_m in (-40, 3)]
    assert desks_differ(moments, aspect_name=False, signal_countdown=False)
    assert not desks_differ(moments, stop_gauge=False)


def test_the_desk_announces_a_lower_limit_only_as_an_aid():
    lines = [line([5000], [(0, 100), (at_m, 40)]) for at_m in (900, 1000)]
    journeys = [empty_line(each, world={"clock_h": [12, 12]}) for each in lines]
    moments = [standing(journey, 100) for journey in journeys]
    assert desks_differ(moments, signal_countdown=False, aspect_name=False)
    assert not desks_differ(
        moments, signal_countdown=False, aspect_name=False, limit_countdown=False
    )


def test_the_signallers_word_at_a_dark_signal_needs_no_aid():
    moments = [before_signal(30, aspect, is_dark=True) for aspect in (Aspect.RED, Aspect.YELLOW)]
    assert desks_differ(moments, aspect_name=False, signal_countdown=False)


def test_a_reused_view_draws_what_a_fresh_one_would(short_run):
    view, last = CabView(), moment_at(short_run, tick_before(short_run, 2000))
    for tick in range(0, short_run.tick, 60):
        drawn(view, moment_at(short_run, tick), size=SIZE)
    desk = np.s_[:, GLASS.bottom :]
    assert not last.state.horn and np.array_equal(
        drawn(view, last, size=SIZE)[desk], picture(last)[desk]
    )


@pytest.mark.parametrize(
    "size", [(1, 1), (33, 33), (320, 180), (300, 900), (1500, 200), (3840, 2160)]
)
def test_it_fills_its_pane_and_nothing_else(size):
    window = pygame.Surface((size[0] + 20, size[1] + 20))
    window.fill((255, 0, 255))
    CabView().draw(window.subsurface((10, 10), size), standing(a_line("rain"), 100))
    untouched = pygame.mask.from_threshold(window, (255, 0, 255), (1, 1, 1)).count()
    assert untouched == window.width * window.height - size[0] * size[1] * (size != (1, 1))


def test_a_steep_metro_with_odd_names_draws_from_end_to_end():
    steep = line([100, 1000, 1100, 2100], [(0, 80), (500, 40), (504, 80)], [(0, 40), (700, -40)])
    journey = empty_line(steep, bundled().train)
    run = REFERENCE.drive(replace(journey, station_names=("", "W" * 200, "a\0\nb", "Zürich 東京")))
    view = CabView()
    for tick in [*range(0, run.tick, 25), run.tick]:
        assert drawn(view, moment_at(run, tick), size=(480, 270))[:, :150].std() > 10


def test_distances_and_lateness_read_naturally():
    assert [stop_text(m, False) for m in (-2340, -512.4, -37.26, 1.24)] == [
        "2.34 km", "512 m", "37.3 m", "1.2 m over",
    ]  # fmt: skip
    assert stop_text(-0.44, True) == "0.4 m short"
    assert [lateness_text(s) for s in (2, 75, -30)] == ["On time", "1:15 late", "0:30 early"]


def test_a_view_that_has_run_along_matches_a_fresh_one(short_run):
    """Instruments keep parts of their pictures, and scenery is built ahead in pieces."""
    used, size = CabView(), (640, 360)
    for time_s in (*range(0, 150, 2), *[150] * 40):  # and a pause, for the blur to clear
        moment = Moment(short_run.journey, short_run.trace, time_s)
        pixels = drawn(used, moment, size=size)
    difference = abs(pixels.astype(int) - drawn(CabView(), moment, size=size))
    assert difference.max() <= 12  # clouds are tinted in steps
