import os
import subprocess
import sys

import pygame
import pytest

import railsim
from railsim.storage.recording import recording_of
from railsim.storage.settings import Settings
from railsim.ui.shell.app import App
from railsim.ui.shell.loading import TERMINATE
from railsim.ui.shell.window import Display


@pytest.fixture
def launch(cli, monkeypatch):
    """Runs a command's real loop, closes the window after its first frame, and gives its screen."""
    draw, screens = App.draw, []

    def draw_then_quit(app, surface):
        draw(app, surface)
        screens.append(app.screen)
        pygame.event.post(pygame.Event(TERMINATE))

    def launch(*arguments):
        assert cli(*arguments).status == 0
        return screens[-1]

    monkeypatch.setattr(App, "draw", draw_then_quit)
    return launch


@pytest.mark.parametrize(
    ("arguments", "screen"),
    [
        ((), "WatchScreen"),
        (("--attract",), "AttractScreen"),
        (("--stand",), "AttractScreen"),
        (("drive", "--course", "2"), "RungDrive"),
        (("drive", "--lesson"), "TutorialDrive"),
        (("drive", "--challenge"), "ChallengeDrive"),
    ],
)
def test_each_command_opens_its_screen(launch, arguments, screen):
    assert type(launch(*arguments)).__name__ == screen


def test_version(cli):
    assert cli("--version").out == f"railsim {railsim.__version__}\n"


def test_options_choose_the_run(launch):
    options = "--seed", 5, "--weather", "Fog", "--behind", "reference"
    for run in (launch("drive", *options).run, launch("replay", "reference", *options).replay.run):
        journey = run.journey
        assert (journey.seed, journey.weather, journey.drivers_ahead) == (5, "fog", ("reference",))


def test_a_course_takes_any_rival_and_its_name_as_people_type_it(launch):
    drive = launch("drive", "--course", " First Stop", "--against", "reference")
    assert (drive.course.name, drive.options.ghost.name) == ("first-stop", "reference")


def test_replay_plays_a_recording(launch, short_run, short_experiment, tmp_path):
    recording_of(short_run, short_experiment, "Test", "Someone").save(tmp_path / "a.drive")
    assert launch("replay", tmp_path / "a.drive").replay.name == "Someone"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("replay", "champoin"), "champion"),
        (("replay", "missing.drive"), "missing.drive"),
        (("replay", "a.drive", "--seed", 3), "its own route"),
        (("drive", "--course", "fgo"), "fog"),
        (("drive", "--course", "1", "--challenge"), "--course"),
        (("drive", "--course", "1", "--against", "nobody"), "nobody"),
        (("drive", "--behind", "nobody"), "nobody"),
        (("drive", "--challenge", "--seed", 3), "--challenge"),
    ],
)
def test_bad_input_is_refused(cli, arguments, cause):
    finished = cli(*arguments)
    assert finished.status == 2 and cause in finished.err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-m", "railsim"]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert finished.returncode == 2 and "no display" in finished.stderr
    assert "Traceback" not in finished.stderr


def test_the_pointer_is_in_pixels_on_a_dense_screen(window):
    display = Display(Settings(window_size=(1000, 600)))
    display.surface = lambda: pygame.Surface((2000, 1200))
    window.post(pygame.MOUSEBUTTONDOWN, pos=(30, 40), button=1)
    clicks = [event.pos for event in display.events() if event.type == pygame.MOUSEBUTTONDOWN]
    display.close()
    assert clicks == [(60, 80)]
