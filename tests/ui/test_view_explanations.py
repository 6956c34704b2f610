from dataclasses import replace

import numpy as np
import pygame
import pytest
from railway_kit import REFERENCE, bundled
from view_helpers import drawn, moment_at, tick_before

from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.storage.catalogue import open_journey
from railsim.ui import theme
from railsim.ui.playback.moment import CabAids
from railsim.ui.views.panes import RunViews
from railsim.ui.views.track import TrackView, landscape


@pytest.fixture(scope="module")
def hard_run():
    experiment = bundled("night-shift").varied(
        route={"length_km": 9, "stations": 2}, faults={"failed_magnet_chance": 1}
    )
    return REFERENCE.drive(open_journey(experiment, 1))


def shown(moment, advice=None):
    views, window = RunViews(), pygame.Surface((1280, 720))
    views.arrange("track", pygame.Rect(0, 40, 1280, 680), 1.0)
    views.draw(window, moment, advice)
    return views


def titles_at(views, point):
    return [each.title for each in views.explanations_at(point)]


def titles_in(views, pane):
    area = views.panes[pane]
    points = [
        (x, y) for x in range(area.left, area.right, 16) for y in range(area.top, area.bottom, 12)
    ]
    return {title for point in points for title in titles_at(views, point)}


def test_every_gauge_explains_itself(hard_run):
    horn_tick = int(hard_run.trace["horn"].argmax()) or tick_before(hard_run, 1500)
    run = hard_run.branch(horn_tick)
    run.state.horn = True
    views = shown(moment_at(run, horn_tick, ghost_m=run.state.position_m + 300), advice=0.2)
    assert titles_in(views, "cab") >= {
        "Emergency brake", "Brake", "Braking advice", "Brake force", "Overspeed", "TPWS",
        "Vigilance alarm", "Adhesion", "Doors", "Speedometer", "Sunflower", "AWS", "Horn",
        "Next stop", "Timetable", "Signal", "Lower limit", "Throttle", "Ghost",
    }  # fmt: skip
    assert titles_in(views, "mind") >= {"Attention", "Fatigue", "Stress", "Workload", "Signal"}
    assert titles_in(views, "track") >= {
        "Signal", "Failed magnet", "TPWS", "Gradient", "Ghost", "Speed graph", "Route map",
    }  # fmt: skip
    for lever, title in (("throttle", "Throttle"), ("emergency", "Emergency brake")):
        assert titles_at(views, views.cab.controls[lever].center)[0] == title


def test_no_explanation_betrays_an_aspect_that_is_not_shown(hard_run):
    tick = tick_before(hard_run, hard_run.journey.signals["position_m"][1] - 100)
    watched = moment_at(hard_run, tick)
    name = theme.ASPECT_NAMES[Aspect(watched.state.aspect)]
    assert name in titles_in(shown(watched), "cab")
    unaided = replace(watched, hands=Controls(), aids=CabAids(aspect_name=False))
    assert not titles_in(shown(unaided), "cab") & set(theme.ASPECT_NAMES.values())


def test_the_gradient_is_never_printed_over_a_failed_magnets_label(hard_run, monkeypatch):
    moments = [moment_at(hard_run, tick_before(hard_run, at_m)) for at_m in range(100, 8000, 200)]
    whole = np.array([drawn(TrackView(), each, size=(900, 110)) for each in moments])
    monkeypatch.setattr(landscape, "draw_gradients", lambda *_, **__: None)
    bare = np.array([drawn(TrackView(), each, size=(900, 110)) for each in moments])
    is_label = bare[..., 0] > bare[..., 1] + 40
    assert (whole != bare).any() and (whole == bare)[is_label].all()
