import pygame
import pytest

from benchmarks.visitor import Visitor
from railsim.storage.recording import load_recording
from railsim.ui.screens.drive.courses import ChallengeDrive, TutorialDrive
from railsim.ui.screens.leaderboard.screen import LeaderboardScreen
from railsim.ui.screens.leaderboard.standings import current_board
from railsim.ui.screens.stand.attract import AttractScreen
from railsim.ui.screens.stand.scenes import ACTS, LeaderboardScene
from railsim.ui.screens.stand.welcome import WelcomeScreen
from railsim.ui.shell.loading import TERMINATE
from railsim.ui.views.learning_scene import LearningScene


@pytest.fixture
def stand(window):
    window.app.change_settings(driver_name="Presenter")
    window.app.start_stand()
    window.frame()
    return window


def drivers_recorded(saves):
    return sorted(load_recording(path).header.driver for path in saves.glob("recordings/*"))


def test_a_visitor_goes_round_by_keyboard_alone(stand, saves):
    stand.press("x")
    stand.press("return")
    assert isinstance(stand.drive_as(Visitor(0)), TutorialDrive)
    stand.press("return")
    assert isinstance(stand.drive_as(Visitor(1)), ChallengeDrive)
    stand.press("escape")  # a stray press loses nothing
    stand.press("return")
    stand.press("return")
    assert "Give a name" in stand.messages[-1]
    stand.type("Zoë")
    stand.press("return")
    assert isinstance(stand.screen, LeaderboardScreen) and stand.screen.table.selected.name == "Zoë"
    stand.press("return")
    assert isinstance(stand.screen, AttractScreen) and len(stand.app.stack) == 2
    assert drivers_recorded(saves) == ["You", "Zoë"]


def test_a_visitor_goes_round_by_gamepad_alone_and_keeps_their_name_for_a_second_go(stand, saves):
    def press(buttons):
        for button in buttons.split():
            stand.pad(button if len(button) == 1 or button == "START" else f"DPAD_{button}")

    press("X RIGHT RIGHT A UP A")
    rival = stand.widget("Rival").value
    assert rival == next(iter(stand.widget("Rival").options))
    press("LEFT A")
    assert stand.drive_as(Visitor(1), by_pad=True).rival_asked_for == rival
    press("A RIGHT A A B LEFT DOWN A UP UP LEFT A")
    assert [result.name for result in current_board().results()] == ["Bk"]
    press("LEFT A")
    stand.drive_as(Visitor(2), by_pad=True)
    press("A START A X RIGHT A")
    assert drivers_recorded(saves) == ["Bk", "Bk"] and not stand.screen.is_named


def test_visitors_cannot_change_delete_or_quit_and_the_presenter_can_leave(stand, saves, tmp_path):
    settings = stand.app.settings
    stand.press("x")
    stand.click("Take the challenge")
    stand.press("escape")
    for screen in (stand.screen, LeaderboardScreen(stand.app)):
        if screen is not stand.screen:
            stand.push(screen)
        for key in ("m", "f11", "f12", "delete"):
            stand.press(key)
        stand.post(pygame.QUIT)
        stand.drop(tmp_path / "any.json")
        for name in ("Settings", "Remove…", "Library"):
            with pytest.raises(LookupError):
                stand.widget(name)
        assert stand.screen is screen and stand.app.is_running
    for _ in range(6):
        stand.press("escape")
        assert not stand.screen.is_tab
    assert stand.app.settings == settings and not (saves / "exports").exists()
    stand.press("q", pygame.KMOD_LCTRL)
    assert stand.app.is_stand
    stand.press("q", pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT)
    assert stand.screen.is_tab and stand.widget("Settings")


def test_the_system_can_still_end_a_stand(stand):
    stand.post(TERMINATE)
    stand.frame()
    assert not stand.app.is_running


def test_a_drive_that_is_walked_away_from_gives_way_to_the_loop(stand, saves):
    stand.press("x")
    stand.click("Take the challenge")
    drive = stand.screen
    stand.key_down("w")
    stand.wait(2)
    stand.key_up("w")
    stand.wait_until(lambda: stand.screen is not drive)
    assert isinstance(stand.screen, AttractScreen) and drive.run.state.speed_mps == 0
    assert len(drivers_recorded(saves)) == 1
    stand.press("x")
    assert isinstance(stand.screen, WelcomeScreen)


def test_a_result_is_not_swept_away_from_someone_who_only_held_a_key(stand):
    stand.press("x")
    stand.click("Take the challenge")
    drive = stand.screen
    while stand.screen is drive:
        drive.desk.set_handle(0.3)  # as a steady trigger does, with no events
        if drive.run.state.horn:
            drive.desk.acknowledge.press()
            drive.desk.acknowledge.release()
        stand.frame(0.1, draws=False)
    stand.wait(50)
    assert stand.widget("Join the leaderboard")
    stand.wait(11)
    assert isinstance(stand.screen, AttractScreen)


def test_attract_mode_starts_when_idle_shows_every_act_and_invites(window):
    watch = window.show("Watch")
    window.click("Settings")
    window.choose("Attract mode", "After 1 min untouched")
    window.press("escape")
    window.wait(59)
    assert window.screen is watch
    window.wait(2)
    attract, kinds = window.screen, set()
    for act in (*ACTS, ACTS[0]):
        window.wait_until(lambda act=act: attract.act is act)
        kinds.add(type(attract.scene))
    assert {LeaderboardScene, LearningScene} < kinds and not window.messages
    window.pad("A")
    assert window.app.tab == "Drive"
