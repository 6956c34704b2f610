import json
import shutil

import pygame
import pytest

from railsim.driving.scorecard import scorecard_of
from railsim.scenarios.bundled import find_file
from railsim.scenarios.train import load_train
from railsim.sim.railway.signals import show_aspects
from railsim.sim.state import Controls
from railsim.storage.recording import Recorder, recording_of
from railsim.ui import theme
from railsim.ui.playback.replay import RunChoice
from railsim.ui.screens.debrief import DebriefScreen
from railsim.ui.shell.warm_up import warm_up

LINE = {
    "metadata": {"id": "Branch line"},
    "stops": {"unit": "m", "values": [0, 1500, 3000]},
    "speed limits": {"units": {"position": "m", "velocity": "km/h"}, "values": [[0, 80]]},
}


@pytest.fixture
def watch(window):
    screen = window.show("Watch")
    screen.watch("reference")
    window.frame(0.0)
    return screen


def test_it_opens_on_the_champion_with_its_train_moving(window):
    window.app.change_settings(has_seen_welcome=False)
    screen = window.show("Watch")
    window.wait(3)
    moment = screen.replay.moment(screen.playhead.time_s)
    assert moment.speed_mps > 0 and moment.driver.brain
    assert screen.views.panes.keys() == {"cab", "track", "mind", "connectome"}
    window.click("Welcome")
    assert window.app.settings.has_seen_welcome


def test_the_welcome_calls_only_a_network_a_network(window):
    window.app.change_settings(has_seen_welcome=False)
    screen = window.show("Watch")
    for driver, is_welcomed in (("reference", False), ("champion", True)):
        screen.watch(driver)
        window.frame()
        assert any(each.name == "Welcome" for each in screen.form.widgets) == is_welcomed


@pytest.mark.parametrize("frames_per_s", [11, 60, 144])
def test_a_champion_ends_as_in_evaluate_at_any_frame_rate(
    window, cli, tiny_experiment_file, frames_per_s
):
    arguments = "--experiment", tiny_experiment_file, "--seed", 3, "--routes", 1, "--json"
    (expected,) = json.loads(cli("evaluate", "champion", *arguments).out)["runs"]
    screen = window.show("Watch")
    screen.choose(RunChoice(seed=3, experiment=tiny_experiment_file))
    window.frame()
    window.choose("Speed", "64×")
    window.wait_until(lambda: screen.playhead.is_at_end, frame_s=1 / frames_per_s)
    shown = screen.replay.moment(screen.playhead.time_s)
    card = scorecard_of(shown.journey, shown.trace[: shown.tick + 1])
    assert card.model_dump(mode="json") == expected


def test_pause_speed_and_a_long_frame(window, watch):
    window.press("space")
    window.wait(2)
    assert watch.playhead.time_s == 0
    window.click("Play or pause")
    for key, presses, rate in (("=", 9, 64), ("-", 12, 0.25)):
        for _ in range(presses):
            window.key_down(key)
        window.frame(0.0)
        before_s = watch.playhead.time_s
        window.wait(1)
        assert watch.playhead.time_s - before_s == pytest.approx(rate)
    watch.playhead.rate, before_s = 1.0, watch.playhead.time_s
    window.frame(30.0)
    assert watch.playhead.time_s - before_s == pytest.approx(0.1)


def test_seeking_both_ways_and_by_marker(window, watch):
    window.press("p")
    line, playhead = watch.timeline, watch.playhead
    for share in (0.8, 0.3):
        window.drag(line.rect.center, (line.x_of(share * playhead.end_s), line.rect.centery))
        assert playhead.time_s == pytest.approx(share * playhead.end_s, abs=3)
    before_s = playhead.time_s
    window.press("left")
    assert playhead.time_s == before_s - 10
    red = next(mark for mark in line.marks if mark.kind == "red")
    window.click((line.x_of(red.time_s), line.rect.centery))
    assert playhead.time_s == red.time_s - 8
    window.click("Next marker")
    assert playhead.time_s > red.time_s
    window.click("Previous marker")
    assert playhead.time_s == red.time_s - 8
    window.press("end")
    window.press("space")
    assert playhead.is_playing and playhead.time_s < 1


@pytest.mark.parametrize("size", [(960, 540), (1024, 1300), (2560, 1080)])
def test_nothing_overlaps_or_leaves_the_window(window, watch, size):
    window.resize(size)
    for _ in range(4):
        window.press("v")
        placed = [each.rect for each in watch.form.widgets if each.rect and each.name != "Camera"]
        rects = [*watch.views.panes.values(), *placed]
        assert all(watch.area.contains(rect) for rect in rects)
        assert all(len(rect.collidelistall(rects)) == 1 for rect in rects)


def test_changing_the_run(window, watch):
    window.click("Change…")
    window.choose("Driver", "champion")
    window.choose("Weather", "Rain")
    window.choose("Train", "railcar")
    window.choose("Train ahead", "reference")
    window.fill("Seed", "-1")
    window.click("Watch")
    assert "Seed: give a whole number" in window.messages[0]
    window.fill("Seed", "42")
    window.click("Watch")
    window.click("Next route")
    journey = watch.replay.run.journey
    assert (journey.seed, journey.weather, journey.drivers_ahead) == (43, "rain", ("reference",))
    assert journey.train_name == load_train("railcar").name and watch.replay.driver.brain


def test_dropped_files_go_where_they_belong(window, watch, tmp_path, tiny_experiment_file):
    (tmp_path / "line.JSON").write_text(json.dumps(LINE))
    shutil.copy(find_file("champion", "champion"), tmp_path / "mine.json")
    window.show("Drive")
    window.drop(tmp_path / "mine.json")
    for path in (tmp_path / "line.JSON", find_file("train", "railcar"), tiny_experiment_file):
        window.drop(path)
    assert window.screen is watch and window.messages == []
    assert watch.replay.run.journey.route.name == "Branch line"
    assert watch.replay.run.journey.train_name == load_train("railcar").name
    assert watch.replay.experiment.name == "tiny" and watch.replay.driver.brain


@pytest.mark.parametrize("name", ["a.json", "a.toml", "a.drive", "a.png", ""])
def test_a_bad_file_is_named_and_the_run_goes_on(window, watch, tmp_path, name):
    if name:
        (tmp_path / name).write_bytes(b"\x89 not this")
    before = watch.replay, window.app.choice
    window.drop(tmp_path / name)
    assert str(tmp_path / name) in window.messages[0]
    assert (watch.replay, window.app.choice) == before


def test_a_recording_plays_and_has_a_scorecard(
    window, watch, short_run, short_experiment, tmp_path
):
    recording_of(short_run, short_experiment, "Test", "reference").save(tmp_path / "a.drive")
    window.drop(tmp_path / "a.drive")
    assert watch.playhead.end_s == short_run.state.time_s
    window.click("Scorecard")
    assert isinstance(window.screen, DebriefScreen)
    assert window.screen.cards[0] == scorecard_of(short_run.journey, short_run.trace)


def test_an_interrupted_recording_can_be_driven_on(
    window, watch, short_run, short_experiment, saves
):
    run = short_run.branch(40)
    Recorder(saves / "a.drive", run, short_experiment, "Test", "reference")
    window.drop(saves / "a.drive")
    window.press("end")
    window.press("t")
    window.wait(1)
    assert window.screen.run.trace["by_person"].tolist() == [False] * 41 + [True] * 3


def test_incidents_are_marked_on_the_timeline(window, watch, short_run, short_experiment, saves):
    run = short_run.branch(0)
    for _ in range(200):
        run.advance(Controls(throttle=1.0))
    recording_of(run, short_experiment, "Flat out", "script").save(saves / "a.drive")
    window.drop(saves / "a.drive")
    line = watch.timeline
    places = [line.x_of(watch.replay.time_of(each.tick)) for each in watch.replay.incidents]
    assert places
    for x in places:
        assert window.surface.get_at((x, line.rect.centery - 7))[:3] == theme.WARNING


def test_a_screenshot_is_what_the_window_showed(window, watch, saves):
    window.press("p")
    window.press("f12")
    (path,) = (saves / "exports").iterdir()
    pane = watch.views.panes["track"]
    pictures = pygame.image.load(path), window.surface
    saved, shown = (pygame.image.tobytes(each.subsurface(pane), "RGB") for each in pictures)
    assert saved == shown and len(set(saved)) > 20


def test_a_video_is_saved_and_a_cancelled_one_leaves_nothing(window, watch, saves):
    imageio_ffmpeg = pytest.importorskip("imageio_ffmpeg")
    window.click("Save a video")
    window.click("Save")
    window.click("Cancel")
    assert list((saves / "exports").iterdir()) == []
    window.click("Save a video")
    window.choose("Part", "Next 10 s")
    window.choose("Speed", "64×")
    window.click("Save")
    window.wait_until(lambda: window.screen is watch)
    (path,) = (saves / "exports").iterdir()
    assert imageio_ffmpeg.count_frames_and_secs(path)[0] == 5


def test_gauges_that_took_turns_at_speed_catch_up_at_a_pause(window):
    screen = window.show("Watch")
    screen.playhead.rate = 64.0
    for _ in range(3):
        window.frame()
    window.key_down("space")
    pictures = set()
    for _ in range(3):
        window.frame(0.05)
        panes = screen.views.panes["mind"].union(screen.views.panes["connectome"])
        pictures.add(pygame.image.tobytes(window.surface.subsurface(panes), "RGB"))
    assert len(pictures) == 1


def test_drawing_compiles_nothing_that_loading_has_not(window):
    list(warm_up())
    known = list(show_aspects.signatures)
    screen = window.show("Watch")
    assert screen.replay.moment(0).state.signal_in_sight and show_aspects.signatures == known


def test_a_chosen_driver_brings_its_experiment_unless_one_was_chosen(window):
    screen = window.show("Watch")

    def experiment_after(name, caption):
        window.click("Change…")
        window.choose(name, caption)
        window.click("Watch")
        return screen.replay.experiment.name

    assert screen.replay.experiment.name == "human"
    assert experiment_after("Driver", "reference") == "human"
    assert experiment_after("Driver", "autopilot") == "railsim"
    assert experiment_after("Experiment", "night-shift") == "night-shift"
    assert experiment_after("Driver", "reference") == "night-shift"
