from dataclasses import replace

import numpy as np
import pygame
import pytest
from built_brains import built
from view_helpers import brain_with, drawn, mask, moment_at, tick_before

from railsim.driving.drivers import NetworkDriver
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.scenario import Aspect
from railsim.sim.state import Controls
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.views.connectome import ConnectomeView, Contrast
from railsim.ui.views.connectome.activity import Activity
from railsim.ui.views.connectome.diagram import EXCITES, GAINED, INHIBITS, LOST, Diagram
from railsim.ui.views.mind.view import MODELLED_NOTE, MindView, gauges_of

SIZE = (340, 210)
TRUE, PERCEIVED = np.s_[:170, :62], np.s_[170:, :62]


def staged(run, **fields):
    tick = tick_before(run, run.journey.signals["position_m"][1] - 100)
    run = run.branch(tick)
    for name, value in fields.items():
        run.trace[name][tick] = value
    return moment_at(run, tick)


def test_a_lapse_shows_the_true_aspect_beside_the_misread_one(short_run):
    lapse = staged(short_run, aspect=Aspect.RED, perceived_aspect=Aspect.GREEN)
    pixels = drawn(MindView(), lapse, size=SIZE)
    assert mask(pixels[TRUE], theme.DANGER).any() and not mask(pixels[TRUE], theme.GOOD).any()
    assert mask(pixels[PERCEIVED], theme.GOOD).any()
    alert = drawn(MindView(), staged(short_run, aspect=3, perceived_aspect=3), size=SIZE)
    assert pixels[320, 12, 0] > alert[320, 12, 0] + 50  # the card turns red


def test_a_person_is_not_told_an_aspect_that_is_out_of_sight(short_run):
    moments = [staged(short_run, aspect=aspect, signal_in_sight=False) for aspect in Aspect]
    watched = {drawn(MindView(), each, size=SIZE).tobytes() for each in moments}
    by_hand = [replace(each, hands=Controls()) for each in moments]
    assert len(watched) == 4
    assert len({drawn(MindView(), each, size=SIZE).tobytes() for each in by_hand}) == 1


def test_a_persons_attention_is_the_modelled_one_and_says_so(short_run):
    moment = staged(short_run, alertness=0.25, effective_attention=0.9)
    replayed = staged(short_run, alertness=0.25, by_person=True)
    attention = gauges_of(moment)[0]
    assert (attention.history[-1], attention.note) == (0.9, "")
    for by_person in (replace(moment, hands=Controls()), replayed):
        attention = gauges_of(by_person)[0]
        assert (attention.history[-1], attention.note) == (0.25, MODELLED_NOTE)


@pytest.mark.parametrize("size", [SIZE, (760, 110), (300, 400)])
def test_a_gauge_fills_as_its_level_rises(short_run, size):
    view = MindView()
    low, high = (
        mask(drawn(view, staged(short_run, workload=level), size=size), theme.RIVAL).sum()
        for level in (0.1, 0.9)
    )
    assert high > low + 40


def still(view, brain, selected=None):
    surface = pygame.Surface((500, 300))
    view.draw_still(surface, brain, selected)
    return pygame.surfarray.array3d(surface)[:, :275]  # without the key


@pytest.mark.parametrize(
    ("weight", "shown", "absent"), [(2, EXCITES, INHIBITS), (-2, INHIBITS, EXCITES)]
)
def test_a_links_colour_gives_its_sign(weight, shown, absent):
    pixels = still(ConnectomeView(), brain_with(("fatigue", "brake", weight)))
    assert mask(pixels, shown, 30).sum() > 100 and not mask(pixels, absent, 60).any()


def test_a_node_can_be_picked_and_its_links_stand_out():
    brain = brain_with(("fatigue", "brake", -2), ("aws_alert", "acknowledge_aws", 2))
    view, places = ConnectomeView(), Diagram(brain, (500, 300), 0.8).places
    assert mask(still(view, brain), EXCITES, 30).any()
    assert view.part_at(places["brake"]) == "brake"
    assert view.part_at((10, places["fatigue"].y)) == "fatigue"
    assert view.part_at(Diagram(brain, (500, 300), 0.8).curves[0][3]) == brain.links[0]
    assert view.part_at((250, 2)) is None
    picked = still(view, brain, "brake")
    assert mask(picked, INHIBITS, 30).any() and not mask(picked, EXCITES, 60).any()


def test_every_part_of_a_brain_explains_itself():
    brain = brain_with(("fatigue", "h", -2), ("h", "brake", 1), hidden=["h"])
    view, diagram = ConnectomeView(), Diagram(brain, (500, 300), 0.8)
    still(view, brain)
    texts = {name: view.explanations_at(at)[0].text for name, at in diagram.places.items()}
    assert Sensor.fatigue.meaning in texts["fatigue"] and Output.brake.meaning in texts["brake"]
    assert "It is lowered by Fatigue. It raises Brake." in texts["h"]
    assert "It lowers a hidden node." in texts["fatigue"]
    assert "Nothing that this brain does" in texts["aws_alert"]
    (link,) = view.explanations_at(diagram.curves[1][12])
    assert link.title == "Fatigue → h" and "−2.00" in link.text and "down" in link.text


def test_links_gained_and_lost_are_marked_and_a_new_weight_is_not():
    def marked(*links):
        view = ConnectomeView()
        view.contrast = Contrast(brain_with(("fatigue", "brake", 2), ("aws_alert", "throttle", 2)))
        pixels = still(view, brain_with(("fatigue", "brake", 1), *links))
        return [bool(mask(pixels, colour, 40).any()) for colour in (GAINED, LOST)]

    assert marked(("aws_alert", "throttle", 3)) == [False, False]
    assert marked() == [False, True]
    assert marked(("aws_alert", "throttle", 3), ("aws_alert", "brake", 3)) == [True, False]


def test_nodes_light_up_with_the_networks_own_values_also_after_a_seek(short_journey):
    brain = brain_with(
        ("speed_headroom", "throttle", 2),
        ("braking_demand", "brake", 1.5),
        ("aws_alert", "acknowledge_aws", 2),
        ("throttle", "memory", -1, True),
        ("memory", "memory", 0.8, True),
        ("memory", "throttle", -0.4),
        hidden=["memory"],
    )
    driver = NetworkDriver(brain)
    run, view = driver.drive(short_journey), ConnectomeView()
    x, y = map(round, Diagram(brain, (500, 300), 0.8).places["throttle"])
    levels = run.trace["throttle"][1:]
    assert np.ptp(levels) > 0.5
    for tick in (int(levels.argmin()), 0, int(levels.argmax()), len(levels) - 1):
        pixels = drawn(view, moment_at(run, tick, driver=driver), size=(500, 300))
        expected = theme.blend(theme.BACKGROUND, theme.TEXT, levels[tick])
        assert np.abs(pixels[x, y] - expected).max() < 14


@pytest.mark.parametrize(("throttle", "brake"), [(1.0, 0.0), (1.0, 0.75), (0.5, 1.0), (1.0, 1.0)])
def test_only_what_is_left_of_throttle_and_brake_shows_as_acting(throttle, brake):
    diagram, surface = Diagram(brain_with(), (500, 300), 1.0), pygame.Surface((500, 300))
    Activity(diagram, {"throttle": throttle, "brake": brake}).draw(surface)
    acting = mask(pygame.surfarray.array3d(surface), theme.GOOD)
    for name, share in (("throttle", throttle - brake), ("brake", brake - throttle)):
        y = round(diagram.places[name].y)
        width = acting[:, y : y + diagram.text_px].any(axis=1).sum()
        assert width == pytest.approx(max(0, share) * 4 * diagram.text_px, abs=1)


def test_a_brain_shows_no_throttle_as_acting_while_the_doors_are_open(short_run):
    driver = NetworkDriver(built(throttle={"bias": 9}))
    trace, acting = short_run.trace, {}
    for are_open in (False, True):
        time_s = trace["time_s"][(trace["dwell_left_s"] > 0) == are_open][3]
        surface = pygame.Surface((500, 300))
        ConnectomeView().draw(surface, Moment(short_run.journey, trace, time_s, driver))
        acting[are_open] = mask(pygame.surfarray.array3d(surface)[:, :70], theme.GOOD).any()
    assert acting == {False: True, True: False}


def test_a_network_shows_no_activity_while_a_person_drives(short_run):
    driver = NetworkDriver(brain_with(("speed_headroom", "throttle", 2)))

    def pictures(**details):
        moments = [moment_at(short_run, tick, driver=driver, **details) for tick in (0, 200)]
        return {drawn(ConnectomeView(), each, size=SIZE).tobytes() for each in moments}

    assert len(pictures()) == 2 and len(pictures(hands=Controls())) == 1


def test_a_brain_with_no_links_is_still_drawn(short_run):
    moment = moment_at(short_run, 5, driver=NetworkDriver(brain_with()))
    assert mask(drawn(ConnectomeView(), moment, size=SIZE), theme.TEXT, 40).any()
