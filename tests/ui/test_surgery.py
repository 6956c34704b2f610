import numpy as np
import pygame
import pytest
from built_brains import DRIVING, built

from railsim.storage.champion import Champion
from railsim.ui.views.connectome.diagram import Diagram


@pytest.fixture
def screen(window, short_experiment, tmp_path):
    brain = built(**DRIVING | {"attention": {"bias": 0.2}})
    Champion(name="Ann", brain=brain, experiment=short_experiment).save(tmp_path / "ann.json")
    screen = window.show("Watch")
    window.drop(tmp_path / "ann.json")
    screen.playhead.is_paused = True
    screen.playhead.seek(60)
    window.frame()
    return screen


def place_of(screen, source, target=None):
    pane = screen.views.panes["connectome"]
    diagram = Diagram(screen.surgery.intact.brain, pane.size, screen.app.scale)
    point = diagram.places[source]
    if target:
        ends = [(link.source, link.target) for link in diagram.links]
        point = diagram.curves[ends.index((source, target))][20]
    return round(pane.left + point.x), round(pane.top + point.y)


def card_text(window):
    return " ".join(line.text for line in window.widget("Surgery").lines)


def test_a_cut_link_changes_the_run_from_then_on_against_the_intact_ghost(window, screen):
    intact = screen.replay
    window.click(place_of(screen, "aws_alert", "acknowledge_aws"))
    cut = screen.replay
    assert np.array_equal(cut.run.trace[:121], intact.run.trace[:121])
    assert np.array_equal(cut.rival.run.trace, intact.run.trace)
    assert cut.card.aws_missed > intact.card.aws_missed
    assert (screen.playhead.time_s, screen.playhead.end_s) == (60, cut.end_s)
    assert [len(cut.moment(time_s).driver.brain.links) for time_s in (59, 60)] == [5, 4]
    assert "AWS horn → AWS button cut" in card_text(window) and "Missed the AWS" in card_text(
        window
    )

    window.click("Surgery")
    missed_s = cut.time_of(int(cut.run.trace["aws_missed"].searchsorted(1)))
    assert 0 < missed_s - screen.playhead.time_s <= 10
    window.click("Undo")
    assert screen.replay is intact and not card_text(window)
    assert not window.widget("Undo").is_enabled


def test_a_node_loses_all_its_links_and_a_second_click_mends_it(window, screen):
    intact = screen.replay
    window.click(place_of(screen, "speed_headroom"))
    assert {link.target for link in screen.surgery.latest.cut} == {"throttle", "brake"}
    window.click(place_of(screen, "fatigue"))  # it has no links
    window.click(place_of(screen, "speed_headroom"))
    assert np.array_equal(screen.replay.run.trace, intact.run.trace)
    window.press("z", pygame.KMOD_LCTRL)
    assert "2 links cut" in card_text(window)
    window.press("z", pygame.KMOD_LCTRL)
    assert screen.replay is intact


def test_tiredness_lasts_and_leaves_the_past_and_the_ghost_alone(window, screen):
    before = screen.replay.run.trace.copy()
    window.click("Make it tired")
    after = screen.replay.run.trace
    assert np.array_equal(after[:120], before[:120])
    assert np.array_equal(screen.replay.rival.run.trace, before)
    assert after[121].fatigue > 0.95 > 0.3 > before[121].fatigue
    assert after["sleepiness_kss"][121:].min() > before["sleepiness_kss"].max() + 2
    assert not window.widget("Make it tired").is_enabled

    screen.playhead.seek(20)  # a cut made earlier brings the tiredness forward with it
    window.click(place_of(screen, "brake"))
    assert screen.replay.run.trace[41].fatigue > 0.95
    assert "2 links cut, and a night without sleep" in card_text(window)


def test_surgery_at_the_end_starts_the_run_again_and_a_new_run_is_intact(window, screen):
    window.press("end")
    window.click(place_of(screen, "braking_demand"))
    assert screen.playhead.time_s == 0 and screen.replay.card.stops_made == 0
    window.click("Next route")
    assert screen.replay.rival is None and screen.views.connectome.contrast is None


def test_a_part_explains_itself_and_what_a_click_would_do(window, screen):
    window.post(pygame.MOUSEMOTION, pos=place_of(screen, "aws_alert"), rel=(0, 0), buttons=(0,) * 3)
    window.wait(0.6)
    ((title, text),) = window.widget("Explanation").shown
    assert title == "AWS horn" and text.endswith("Click to cut it.")
