import multiprocessing
import time

import pygame
import pytest

from railsim.processes.background_call import BackgroundCall
from railsim.storage.champion import Champion
from railsim.storage.library.entry import champions_dir


def wait_for(window, condition):
    deadline_s = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline_s
        time.sleep(0.05)
        window.frame(draws=False)
    window.frame()


def test_wiring_shows_at_once_and_measurements_follow(window, tmp_path):
    screen = window.show("Inspect")
    window.choose("Brain", "published-002")
    assert list(screen.pages) == ["Wiring"]
    window.choose("Nodes", "AWS button")
    assert [link.source for link in window.widget("Links").rows] == ["aws_alert"]

    window.choose("Other", "published-003")
    wait_for(window, lambda: {"Compare", "Knockouts"} <= screen.pages.keys())
    assert ("Links", "14", "21") in window.widget("Comparison").rows
    assert screen.pages["Wiring"].selected == "acknowledge_aws"
    pictures = set()
    for name in screen.pages:
        window.choose("Page", name)
        pictures.add(pygame.image.tobytes(window.surface.subsurface(0, 200, 1000, 400), "RGB"))
    assert len(pictures) == 6

    window.click("Save pruned")
    (saved,) = champions_dir().glob("*.json")
    assert not Champion.load(saved).brain.hidden

    (tmp_path / "bad.json").write_text("{")
    window.drop(tmp_path / "bad.json")
    assert "bad.json" in window.messages[-1]
    assert len(screen.pages) == 6

    window.show("Library")
    window.show("Inspect")
    window.choose("Brain", Champion.load(saved).name)
    assert screen.inspection.champion.name.endswith("pruned")
    screen.close()
    assert not multiprocessing.active_children()


def test_a_background_call_raises_what_its_call_raised():
    with pytest.raises(ValueError, match="not a number"):
        BackgroundCall(int, "not a number").result()
    assert not multiprocessing.active_children()
