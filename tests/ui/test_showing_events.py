"""Placed events and the secondary task, as they are seen and heard."""

from dataclasses import replace

import numpy as np
import pytest
from railway_kit import REFERENCE, bundled
from view_helpers import drawn, mask, moment_at, tick_before

from railsim.sim.state import Controls
from railsim.storage.catalogue import open_journey
from railsim.ui import theme
from railsim.ui.audio import cues
from railsim.ui.playback.replay import Replay
from railsim.ui.views.cab import CabView
from railsim.ui.views.cab.banners import CALL
from railsim.ui.views.cab.layout import Layout
from railsim.ui.views.commentary import news_of
from railsim.ui.views.outside import OutsideView
from railsim.ui.views.raster.space import SLICE_DEPTHS_M
from railsim.ui.views.track import TrackView
from railsim.ui.views.track.events import OBSTRUCTION
from railsim.ui.views.world.boards import LIME
from railsim.ui.views.world.fog import clarity_along
from railsim.ui.views.world.viewpoints import SEAT_BACK_M, Viewpoint
from railsim.ui.views.world.world import BEACON

SIZE = (800, 450)
PLAIN = bundled("human").varied(
    route={"length_km": 8, "stations": 1, "limits_kmh": [80]},
    world={"weather": "clear", "clock_h": [12, 12]},
)


def run_with(**changes):
    return REFERENCE.drive(open_journey(PLAIN.varied(**changes), 11))


@pytest.fixture(scope="module")
def run():
    return run_with(
        events=[
            {"kind": "fog_bank", "at_km": 0.6, "visibility_m": 100, "length_m": 900},
            {"kind": "speed_restriction", "at_km": 2.6, "limit_kmh": 20},
            {"kind": "obstruction", "at_km": 4.5, "ahead_m": 600},
            {"kind": "back_to_red", "at_km": 6.5},
        ]
    )


def at(run, position_m, **details):
    return moment_at(run, tick_before(run, position_m), **details)


def windscreen(moment):
    return drawn(CabView(), moment, size=SIZE)[:, : Layout(SIZE).windscreen.bottom]


def said(run, position_m):
    return news_of(Replay("a", "", PLAIN, run), at(run, position_m))[0]


@pytest.mark.parametrize("position_m", [300.0, 590.0, 900.0])
def test_a_fog_bank_closes_in_exactly_where_the_drivers_sight_ends(run, position_m):
    clarity = clarity_along(run.journey, Viewpoint(position_m - SEAT_BACK_M, 0, 0, 1))
    last = np.flatnonzero(clarity)[-1]
    nearer_m, further_m = SLICE_DEPTHS_M[last : last + 2] - SEAT_BACK_M
    assert nearer_m - SEAT_BACK_M <= run.journey.sighting_m(position_m) <= further_m


@pytest.mark.parametrize("view", [CabView, OutsideView])
def test_a_fog_bank_hides_the_blue_sky(run, view):
    def blueness(position_m):
        sky = drawn(view(), at(run, position_m), size=SIZE)[300:500, 15:50]
        return (sky[..., 2] - sky[..., 0]).mean()

    assert blueness(1000) < 20 < 50 < blueness(20)


def test_a_fog_bank_hides_a_signal_until_the_driver_can_see_it(run):
    signal_m = next(each for each in run.journey.signals["position_m"] if 850 < each < 1500)
    far, near = (mask(windscreen(at(run, signal_m - m)), theme.GOOD, 30) for m in (130, 70))
    assert near.any() and not far.any()


def test_a_temporary_limit_has_its_three_boards(run):
    order = run.journey.events[1]
    for board_m in (order.warning_m, order.position_m, order.end_m):
        assert mask(windscreen(at(run, board_m - 20)), LIME, 45).sum() > 100
    assert mask(windscreen(at(run, order.end_m + 20)), LIME, 45).sum() < 20  # flowers
    assert said(run, order.warning_m) == "A temporary limit of 20 km/h is ahead"


@pytest.mark.parametrize("view", [CabView, OutsideView])
def test_an_obstruction_shows_from_its_cue_until_it_is_cleared(run, view):
    def is_lit(tick):
        return mask(drawn(view(), moment_at(run, tick), size=SIZE)[:, :300], BEACON).sum() > 8

    cue, cleared = tick_before(run, 3900), int(run.trace["obstruction_index"].argmax())
    assert [is_lit(tick) for tick in (cue, cue + 1, cleared - 1, cleared)] == [0, 1, 1, 0]


def test_the_track_view_shows_a_person_no_event_before_its_cue(run):
    def pictures(event, position_m, **details):
        moment = at(run, position_m, **details)
        others = tuple(each for each in run.journey.events if each != event)
        without = replace(moment, journey=replace(run.journey, events=others))
        return {drawn(TrackView(), each).tobytes() for each in (moment, without)}

    for event in run.journey.events[1:3]:
        assert len(pictures(event, event.cue_m - 5)) == 2
        assert len(pictures(event, event.cue_m - 5, hands=Controls())) == 1
        assert len(pictures(event, event.cue_m + 30, hands=Controls())) == 2
    assert not mask(drawn(TrackView(), at(run, 4600)), OBSTRUCTION).any()


def test_a_signal_is_seen_to_go_back_to_red(run):
    turns_m = run.journey.events[3].warning_m
    before, after = (windscreen(at(run, turns_m + m)) for m in (-5, 25))
    assert mask(before, theme.GOOD).any() and not mask(before, theme.DANGER).any()
    assert mask(after, theme.DANGER).any()
    assert said(run, turns_m + 25) == "The signal has gone back to red"


@pytest.mark.parametrize(("kind", "sound"), [("detection", "beep"), ("radio", "radio")])
def test_a_call_lights_its_lamp_and_sounds_once(kind, sound):
    run = run_with(task={"kind": kind})
    tick = int(run.trace["call_is_open"].argmax())
    before, during, later = (moment_at(run, tick + step) for step in (-1, 0, 1))
    assert mask(windscreen(during), CALL).sum() > 100 > mask(windscreen(before), CALL).sum()
    assert mask(windscreen(replace(during, is_answering=True)), CALL).sum() < 100
    assert sound in cues.strikes(before, during, 1) and sound not in cues.strikes(during, later, 1)
