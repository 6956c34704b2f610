import multiprocessing.connection
import time

import pytest

from railsim.storage.champion import Champion
from railsim.storage.library.edits import keep
from railsim.storage.recording import new_recording_path
from railsim.twins import jobs, making
from railsim.ui.playback.replay import Replay
from railsim.ui.screens.drive.own_drive import OwnDrive
from railsim.ui.screens.twin import screen, trouble
from tests.twins.twin_helpers import railway, scripted
from tests.ui.harness import Window


class CallHere:
    """Does a job at once, in this process, where it can be made small."""

    is_done = True

    def __init__(self, function):
        self.told = []
        self._result = function(lambda news: self.told.append(news()))

    def news(self):
        return self.told[-1]

    def result(self):
        return self._result

    def abandon(self):
        pass


@pytest.fixture
def window(monkeypatch):
    def small_twin(*drives, **options):
        return making.make_twin(*drives, **options, generations=3)

    monkeypatch.setattr(jobs, "make_twin", small_twin)
    monkeypatch.setattr(screen, "WatchedCall", CallHere)
    monkeypatch.setattr(trouble, "WatchedCall", CallHere)
    monkeypatch.setattr(trouble, "ROUTES", 4)
    window = Window()
    yield window
    window.app.close()


def debrief(window, run):
    window.show("Library")
    window.app.debrief(Replay("Ada", "Driven by hand", railway(), run))
    window.frame()


def test_the_debrief_shows_a_style_and_makes_a_twin_to_race_on_a_new_route(window, saves):
    debrief(window, scripted(margin_kmh=10).run())
    strip = window.widget("Driving style")
    assert strip.style["margin_kmh"] == pytest.approx(10, abs=2)
    assert strip.search.result().name in strip.most_alike
    window.click("Make a twin")
    window.frame()
    assert [Champion.load(path).name for path in saves.glob("champions/*")] == ["Twin of Ada"]
    window.click("Race it on a new route")
    assert isinstance(window.screen, OwnDrive)
    assert window.screen.rival.name == "Twin of Ada"
    assert window.screen.run.journey.seed != scripted().journey.seed


def test_a_drive_too_short_for_a_twin_gets_a_message(window):
    debrief(window, scripted().run().branch(20))
    window.click("Make a twin")
    assert "too little driving" in window.messages[-1]


def test_from_the_library_a_twin_can_go_on_to_learn_from_its_drivers_other_drives(window, saves):
    for seed, driver in enumerate(["Ada", "Ada", "Bo"]):
        scripted(seed, driver=driver).save(new_recording_path(f"drive {seed}"))
    window.show("Library")
    window.choose("Library files", "Drive 0")
    window.click("Make a twin")
    window.frame()
    window.click("Learn from 1 more drive")
    window.frame()
    (path,) = saves.glob("champions/*")
    assert [each.name for each in Champion.load(path).twin.drives] == ["Drive 0", "Drive 1"]
    window.click("Done")
    window.choose("Library files", "Twin")
    assert window.screen.table.selected.path == path


def test_a_case_of_trouble_opens_as_a_replay_of_that_moment(window):
    twin = making.make_twin([scripted(margin_kmh=-25)], generations=12).champion
    keep(twin)
    window.show("Library")
    window.choose("Library files", "Twin")
    window.click("Find trouble")
    window.choose("Setting", "Fog")
    window.frame()
    window.choose("Troubles", "Ran 10 km/h over a limit")
    case = window.screen.cases.rows[0]
    window.click(window.screen.cases.row_rect(0).center)
    replay = window.screen.replay
    assert (replay.run.journey.seed, replay.run.journey.weather) == (case.seed, "fog")
    state = replay.moment(case.time_s).state
    assert 3.6 * (state.speed_mps - state.limit_mps) > 10
    window.click("Back to the cases")
    assert case in window.screen.cases.rows


def test_cancelling_ends_the_real_process_and_keeps_nothing(saves):
    window = Window()
    debrief(window, scripted().run())
    window.click("Make a twin")
    making_screen = window.screen
    while making_screen.share is None:
        assert window.screen is making_screen, window.messages
        window.frame(0.0, draws=False)
        time.sleep(0.02)
    (child,) = multiprocessing.active_children()
    window.click("Cancel")
    assert multiprocessing.connection.wait([child.sentinel], timeout=10)
    assert not list(saves.glob("champions/*"))
    window.app.close()
