from dataclasses import replace

import numpy as np
import pygame
import pytest
from view_helpers import drawn, mask, moment_at, tick_before, xs_of

from railsim.driving.drivers import ReferenceDriver
from railsim.scenarios.routes.route import profile_of
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.storage.catalogue import open_journey
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.views import aspects
from railsim.ui.views.charts.axes import Axis
from railsim.ui.views.charts.speed_plot import limit_steps
from railsim.ui.views.track import TrackView
from railsim.ui.views.track.lineside import NAMEBOARD
from railsim.ui.views.track.trains import OTHER_TRAIN
from railsim.ui.views.track.view import DEFAULT_SPAN_M, MIN_SPAN_M, TRAIN_PLACE

SCENE = np.s_[:, :90]


@pytest.fixture(scope="module")
def foggy_run(short_experiment):
    experiment = short_experiment.varied(world={"weather": "fog"}, route={"length_km": 12})
    return ReferenceDriver().drive(open_journey(experiment, 1))


def whole_route():
    view = TrackView()
    view._span_m = view._wanted_span_m = 1e9
    return view


def with_signals(journey, **columns):
    signals = journey.scenario.signals.copy()
    for name, value in columns.items():
        signals[name][: len(journey.signals)] = value
    return replace(journey, scenario=journey.scenario._replace(signals=signals))


@pytest.mark.parametrize("aspect", list(Aspect))
def test_the_next_signal_is_drawn_at_its_place_in_its_colour(foggy_run, aspect):
    signal_m = foggy_run.journey.signals["position_m"][3]
    tick = tick_before(foggy_run, signal_m - 100)
    run = foggy_run.branch(tick)
    run.trace[tick].aspect = aspect
    moment = moment_at(run, tick, hands=Controls())
    x = round(900 * (TRAIN_PLACE + (signal_m - moment.position_m) / DEFAULT_SPAN_M))
    head = drawn(TrackView(), moment)[x - 9 : x + 9, :60]
    for colour in set(theme.ASPECT_COLOURS.values()):
        assert mask(head, colour).any() == (colour == theme.ASPECT_COLOURS[aspect])


def test_aspects_differ_in_shape_as_well_as_colour():
    def lit(aspect):
        return pygame.surfarray.array3d(aspects.aspect_badge(aspect, 24)).max(axis=2) > 130

    shapes = [lit(aspect) for aspect in aspects.NAMES]
    for index, shape in enumerate(shapes):
        assert all((shape != other).sum() > 20 for other in shapes[:index])


def test_a_person_learns_nothing_beyond_their_sight(foggy_run):
    journey = foggy_run.journey
    tick = tick_before(foggy_run, journey.signals["position_m"][3] - 400)
    truth = moment_at(foggy_run, tick)
    assert not truth.state.signal_in_sight and journey.rears_ahead_m(truth.time_s)
    ahead = np.arange(len(journey.signals)) >= truth.state.signal_index
    other = with_signals(journey, hold_s=9.0 * ahead, is_dark=ahead, magnet_failed=ahead)
    path = other.scenario.train_ahead.copy()
    path["rear_m"] += 900
    trace = foggy_run.trace.copy()
    trace["aspect"] = (trace["aspect"] + 1) % 4
    lie = Moment(
        replace(other, scenario=other.scenario._replace(train_ahead=path)), trace, truth.time_s
    )

    for view in (TrackView, whole_route):
        assert not np.array_equal(drawn(view(), truth), drawn(view(), lie))
        by_hand = [drawn(view(), replace(each, hands=Controls())) for each in (truth, lie)]
        assert np.array_equal(*by_hand)


def test_the_ghost_and_the_train_ahead_appear_where_they_are(foggy_run):
    moment = moment_at(foggy_run, tick_before(foggy_run, 3000))
    pixels = drawn(whole_route(), moment)[SCENE]
    rear_m = foggy_run.journey.rears_ahead_m(moment.time_s)[0]
    own_x, ahead_x = (
        np.median(xs_of(pixels, theme.ACCENT)),
        np.median(xs_of(pixels, OTHER_TRAIN, 12)),
    )
    px_per_m = 900 / foggy_run.journey.route.length_m
    assert ahead_x - own_x == pytest.approx((rear_m - moment.position_m) * px_per_m, abs=50)

    plain = drawn(TrackView(), moment)[SCENE]
    haunted = drawn(TrackView(), replace(moment, ghost_m=moment.position_m + 800))[SCENE]
    front_x = np.nonzero((plain != haunted).any(axis=2))[0].max()
    assert front_x == pytest.approx(900 * (TRAIN_PLACE + 800 / DEFAULT_SPAN_M), abs=3)


def test_the_speed_trace_ends_at_the_train(foggy_run):
    moment = moment_at(foggy_run, tick_before(foggy_run, 6000))
    xs = xs_of(drawn(whole_route(), moment)[:, 92:140], theme.ACCENT)
    assert xs.min() < 50 and 430 < xs.max() < 480


def test_zoom_runs_from_a_platform_to_the_whole_route(foggy_run):
    view, moment = TrackView(), moment_at(foggy_run, 500)
    drawn(view, moment)
    view.zoom_by(1e-6)
    assert 1 < view._wanted_span_m / foggy_run.journey.route.length_m < 1.2
    for _ in range(20):
        eased = drawn(view, moment)
    assert np.array_equal(eased, drawn(whole_route(), moment))
    view.zoom_by(1e6)
    assert view._wanted_span_m == MIN_SPAN_M


def test_each_hardship_changes_the_picture(short_experiment):
    experiment = short_experiment.varied(signalling={"junctions_per_50_km": 20})
    run = ReferenceDriver().drive(journey := open_journey(experiment, 0))
    time_s = run.trace[tick_before(run, journey.junctions[0].start_m - 400)].time_s
    protected = open_journey(experiment.varied(signalling={"tpws": True}), 0)
    variants = [
        journey,
        protected,
        replace(journey, junctions=()),
        replace(journey, low_adhesion=True),
        with_signals(journey, is_dark=True),
        with_signals(journey, magnet_failed=True),
    ]
    pictures = {drawn(TrackView(), Moment(each, run.trace, time_s)).tobytes() for each in variants}
    assert len(pictures) == len(variants)


def test_a_person_is_shown_a_diverging_route_once_its_signal_is_in_sight(short_experiment):
    experiment = short_experiment.varied(
        signalling={"junctions_per_50_km": 20}, world={"weather": "fog"}
    )
    run = ReferenceDriver().drive(journey := open_journey(experiment, 0))
    junction = journey.junctions[-1]

    def pictures(distance_m):
        moment = moment_at(run, tick_before(run, junction.start_m - distance_m), hands=Controls())
        settings = [(junction._replace(diverges=diverges),) for diverges in (False, True)]
        moments = [replace(moment, journey=replace(journey, junctions=each)) for each in settings]
        return {drawn(TrackView(), each).tobytes() for each in moments}

    assert len(pictures(500)) == 1 and len(pictures(100)) == 2


def test_a_restriction_of_a_few_metres_survives_on_a_long_line(short_journey):
    limits = [(100.0 * step, 40 + step % 2) for step in range(2000)]
    limits[1001:1001] = [(100_050.0, 5.0), (100_053.0, 40.0)]
    route = replace(
        short_journey.route, stops_m=np.array([200_000.0]), limits_mps=profile_of(limits)
    )
    edges, limits_kmh = limit_steps(replace(short_journey, route=route), Axis(0, 200_000, 0, 1000))
    assert len(limits_kmh) < 400
    assert limits_kmh.min() == 18 and edges[limits_kmh.argmin()] == pytest.approx(500, abs=7)


@pytest.mark.parametrize("size", [(1, 1), (200, 60), (3840, 500)])
def test_it_fills_any_surface_from_start_to_finish(short_run, size):
    for tick in (0, short_run.tick):
        assert drawn(TrackView(), moment_at(short_run, tick), size=size).sum(axis=2).min() > 0


def test_a_station_name_is_never_hidden_by_a_notice(foggy_run):
    def board_pixels(ghost_m):
        moment = replace(moment_at(foggy_run, 0), ghost_m=ghost_m)
        return mask(drawn(TrackView(), moment, size=(900, 100)), NAMEBOARD, 0).sum()

    assert board_pixels(-2000.0) >= 0.9 * board_pixels(None) > 0
