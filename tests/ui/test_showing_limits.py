"""How the views show a driver with a person's eyes and hands."""

from dataclasses import replace

import numpy as np
import pygame
import pytest
from railway_kit import REFERENCE, bundled, empty_line
from scipy import ndimage
from view_helpers import brain_with, drawn, mask, moment_at

from railsim.driving.drivers import NetworkDriver
from railsim.driving.run import Run
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.storage.catalogue import open_journey
from railsim.ui import theme
from railsim.ui.playback.replay import Replay
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.commentary import news_of
from railsim.ui.views.mind import MindView
from railsim.ui.views.mind.eyes_and_hands import NAME_PX, draw_hands, draw_looks

HUMAN = bundled("human").varied(route={"length_km": 6, "stations": 2}, world={"weather": "clear"})


@pytest.fixture(scope="module")
def human_run():
    return REFERENCE.drive(open_journey(HUMAN, 1))


def row_of(draw, moment):
    """Its plot is 401 pixels wide, so each tick has 10."""
    surface = pygame.Surface((509, 40))
    draw(surface, surface.get_rect(), 1.0, moment)
    return pygame.surfarray.array3d(surface)[NAME_PX : NAME_PX + 401]


def said(run, tick):
    return news_of(Replay("a", "", HUMAN, run), moment_at(run, tick))[0]


def looking_at_red(human_run, fails):
    """The signal turns red at tick 45. From then on, every look fails or there is none."""
    run = human_run.branch(60)
    trace = run.trace
    trace["signal_in_sight"], trace["horn"], trace["signal_index"] = True, False, 0
    trace["aspect"] = np.where(np.arange(61) < 45, Aspect.GREEN, Aspect.RED)
    trace["perceived_aspect"] = Aspect.GREEN
    trace["looks"] = np.minimum(np.arange(61) // 4, 99 if fails else 10)
    trace["failed_looks"] = np.maximum(trace["looks"] - 11, 0)
    trace["looked_s"] = 2.0 * trace["looks"]
    return run


def test_each_look_is_a_dot_and_a_failed_one_is_red(human_run):
    pixels = row_of(draw_looks, moment_at(looking_at_red(human_run, fails=True), 52))
    assert ndimage.label(mask(pixels, theme.TEXT, 30))[1] == 8  # ticks 16 to 44
    assert ndimage.label(mask(pixels, theme.DANGER, 30))[1] == 2
    assert pixels[395, -3, 1] > 2 * pixels[395, -3, 0]  # it still believes green


def test_the_hand_is_drawn_as_late_as_it_was(human_run):
    run = human_run.branch(60)
    run.trace["throttle"], run.trace["decided_handle"] = 0.0, -1.0 * (np.arange(61) >= 40)
    run.trace["brake"] = np.arange(61) >= 43
    pixels = row_of(draw_hands, moment_at(run, 55))[:, 26:34]
    decided = np.flatnonzero(pixels[..., 2].max(axis=1) > 100)[0]
    braked = np.flatnonzero((pixels[..., 0] > 2 * pixels[..., 2].astype(int) + 40).any(axis=1))[0]
    assert braked - decided == pytest.approx(30, abs=2)


def test_only_a_driver_with_limits_has_looks_and_hands_shown(human_run):
    def terms(moment):
        drawn(view := MindView(), moment, size=(380, 200))
        return {each.title for y in range(200) for each in view.explanations_at((100, y))}

    unlimited = NetworkDriver(brain_with(("speed_headroom", "throttle", 2))).drive(
        human_run.journey
    )
    assert {"Look", "Reaction time"} <= terms(moment_at(human_run, 50))
    assert "Look" not in terms(moment_at(unlimited, 50))
    assert "Look" not in terms(moment_at(human_run, 50, hands=Controls()))


def test_the_commentary_tells_a_misreading_from_not_looking(human_run):
    misread, unseen = (looking_at_red(human_run, fails) for fails in (True, False))
    assert said(misread, 52) == "Misread: it takes red for green"
    assert said(unseen, 52) == "The signal is red, but it has not looked"
    assert said(unseen, 46) == "The signal has gone back to red"


def test_the_commentary_says_coasting_only_of_a_train_that_coasts(human_run):
    trace = human_run.trace
    ticks = [tick for tick in range(0, human_run.tick, 3) if "Coasting" in said(human_run, tick)]
    assert ticks and (trace["speed_mps"][ticks] > 0).all()
    assert (
        max(np.abs(trace["throttle"] - trace["brake"])[t - 8 : t + 1].mean() for t in ticks) < 0.05
    )


def test_at_a_pause_the_desk_shows_the_tick_that_the_brain_shows(short_journey):
    driver = NetworkDriver(brain_with(("speed_headroom", "throttle", 3), ("fatigue", "brake", 1)))
    run = driver.drive(short_journey)
    tick = int(np.abs(np.diff(run.trace["throttle"][2:])).argmax()) + 2
    outputs = driver.activity(short_journey, run.trace[: tick + 1])
    throttle, brake = outputs["throttle"][0], outputs["brake"][0]
    before = Readings(moment := moment_at(run, tick - 1), None, 0.0)
    moment = replace(moment, time_s=float(run.trace[tick].time_s) + 0.01)
    paused = Readings(moment, None, 0.0, Readings(moment, None, 0.0, before))
    assert paused.asked[:2] == pytest.approx((throttle, brake), abs=1e-6)
    assert paused.controls.throttle - paused.controls.brake == pytest.approx(
        throttle - brake, abs=1e-6
    )


def test_the_desk_never_shows_throttle_with_the_doors_open():
    run = Run(empty_line())
    run.state.dwell_left_s = 5.0
    run.advance(Controls(throttle=1.0))
    run.advance(Controls(throttle=1.0))
    for hands in (None, Controls(throttle=1.0)):
        readings = Readings(moment_at(run, 1, hands=hands), None, 0.0)
        assert (readings.controls.throttle, readings.asked) == (0.0, None)
