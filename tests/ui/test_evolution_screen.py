import shutil
import time

import numpy as np
import pygame
import pytest
from built_brains import DRIVING, built
from view_helpers import mask

from railsim.analysis.story.lineage import Lineage
from railsim.analysis.story.passages import highlights_of
from railsim.evolution.runs.folder import EvolutionFolder, generation_of
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.trainer import Trainer
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.champion import Champion
from railsim.storage.library.entry import champions_dir
from railsim.ui import theme
from railsim.ui.playback.showcase import ACT_S, Showcase


def wait_for_trainer(window, condition):
    def has_happened():
        assert not window.app.evolution.error
        return condition() or time.sleep(0.02)

    window.wait_until(has_happened, limit_s=240, frame_s=0.02)


def pixels_in(window, place):
    return pygame.surfarray.array3d(window.surface.subsurface(place))


@pytest.fixture
def finished(window, tiny_experiment):
    """A finished run that had several champions."""
    experiment = tiny_experiment.varied(evolution={"validate_every": 1, "population": 30})
    for seed in range(10):
        Trainer(folder := plan_evolution(experiment, seed, 8)).run(1)
        if len(folder.champion_paths()) >= 3:
            return folder
    pytest.fail("no run improved twice")


def test_a_run_is_started_paused_left_stopped_and_continued(window, tiny_experiment_file):
    screen = window.show("Evolve")
    window.drop(tiny_experiment_file)
    window.fill("Seed", "2")
    window.fill("Generations", "100000")
    window.fill("Workers", "1")
    window.click("Start")
    evolution = window.app.evolution
    assert (evolution.plan.seed, evolution.plan.experiment.name) == (2, "tiny")
    wait_for_trainer(window, lambda: evolution.generation >= 3)
    window.click("Pause")
    window.wait(1, 0.02)
    showcase = screen.dashboard.showcase
    assert evolution.is_paused and showcase.shown.champion.generation in evolution.races
    window.click("Population")
    window.wait(0.5, 0.02)
    assert [lane.entry.species is None for lane in showcase.lanes] == [True] + [False] * 7
    for place, colour in zip(
        screen.dashboard.chart_places, (theme.ACCENT, theme.GOOD, theme.RIVAL), strict=True
    ):
        assert mask(pixels_in(window, place)[:, 25:], colour, 60).any()

    window.choose("Side", "New evolution")
    window.click("Start")
    assert "Stop the current evolution" in window.screen.title
    window.click("Cancel")
    window.click("Resume")
    window.show("Library")
    generation = evolution.generation
    wait_for_trainer(window, lambda: evolution.generation > generation + 3)

    window.show("Evolve")
    window.click("Stop")
    wait_for_trainer(window, lambda: not evolution.is_running)
    stopped_at = evolution.generation
    assert evolution.folder.checkpoint().generation == stopped_at and not evolution.error
    window.click("Continue")
    wait_for_trainer(window, lambda: evolution.generation > stopped_at)
    window.app.close()
    assert not evolution.is_running and len(EvolutionFolder.all_saved()) == 1
    assert evolution.folder.checkpoint().generation == evolution.generation


def test_an_earlier_run_opens_and_its_champions_can_be_stepped_through(window, finished):
    screen = window.show("Evolve")
    window.click("Earlier evolutions…")
    window.choose("Evolutions", finished.path.name, clicks=2)
    window.wait(0.3)
    dashboard, paths = screen.dashboard, finished.champion_paths()
    showcase = dashboard.showcase
    assert window.screen is screen and showcase.shown.champion == Champion.load(paths[-1])
    window.click("First champion")
    assert showcase.shown.champion == Champion.load(paths[0])
    window.press("right")
    assert showcase.shown.champion.generation == generation_of(paths[1])
    window.click("Keep")
    assert [Champion.load(path) for path in champions_dir().iterdir()] == [Champion.load(paths[1])]
    window.click(dashboard.chart_places[0].move(-3, 0).midright)
    assert showcase.shown.champion == Champion.load(paths[-1])

    window.click("Continue")
    window.fill("How many more generations?", "lots")
    window.click("Evolve")
    assert "whole number" in window.messages[-1] and not window.app.evolution.is_running
    window.fill("How many more generations?", "5")
    window.press("return")
    assert finished.plan().generations == 13 and window.app.evolution.is_running


@pytest.fixture
def story(window, short_experiment):
    """The dashboard of an evolution whose champions stand, crash, are damaged, and drive."""
    experiment = short_experiment.varied(evolution={"population": 10, "validation_routes": 1})
    Trainer(folder := plan_evolution(experiment, 0, 1)).run(1)
    brains = [built(brake={"bias": 5}), built(throttle={"bias": 5}), built(), built(**DRIVING)]
    for generation, brain in enumerate(brains, 1):
        champion = Champion(name="x", brain=brain, experiment=experiment, generation=generation)
        folder.save_champion(champion)
    folder.champion_paths()[2].write_text("{")
    screen = window.show("Evolve")
    window.drop(folder.path)
    screen.dashboard.lineage.measure_all()  # waiting in frames would let the acts play on
    window.frame()
    return screen.dashboard


def open_milestone(window, title):
    places = window.widget("Milestones").places
    window.click(next(place for each, place in places.items() if each.title == title).center)
    window.wait(0.5, 0.02)


def test_a_milestone_plays_before_and_after_with_cab_race_and_brain_in_step(window, story):
    showcase, view = story.showcase, story.view
    open_milestone(window, "Stops at stations")
    verdicts = []
    for generation in (2, 4, 2):
        window.wait(1)
        shown, moment = showcase.shown, showcase.moment
        assert (
            shown.champion.generation == generation and moment.driver.brain == shown.champion.brain
        )
        (passage,) = (lane.passage for lane in showcase.lanes if lane.entry.place == shown.place)
        driven_s = passage.times_s[0] + showcase.driven_s
        assert driven_s < passage.times_s[-1]  # beyond that, only the cab goes on
        in_lane_m = np.interp(driven_s, passage.times_s, passage.positions_m)
        assert moment.position_m == pytest.approx(in_lane_m, abs=1)
        verdicts.append(passage.is_good)
        window.wait(ACT_S - 1)
    assert verdicts == [False, True, False]
    assert [lane.entry.label for lane in showcase.lanes] == ["Gen. 1", "Gen. 2", "Gen. 4"]
    assert "stands still" in showcase.lanes[0].passage.text

    window.click(view.race_place.move(20, 40).topleft)
    assert showcase.shown.champion.generation == 1 and not showcase.told
    assert showcase.spot.test == "start" and "never gets going" in view.caption
    window.press("right")
    assert "crashes after" in view.caption and "scores" not in view.caption
    window.press("right")
    assert "not valid JSON" in showcase.error


def test_the_race_keeps_a_lane_for_whoever_gained_a_skill(short_experiment, tmp_path):
    brains = [built(), built(throttle={"bias": 5}), *[built(**DRIVING)] * 28]
    paths = [tmp_path / f"{index}.json" for index in range(len(brains))]
    for path, brain in zip(paths, brains, strict=True):
        Champion(name="x", brain=brain, experiment=short_experiment).save(path)
    showcase = Showcase(lineage := Lineage(paths, short_experiment))
    lineage.measure_all()
    while showcase.is_lining_up or not showcase.lanes:
        showcase.update(0.3)
    places = [lane.entry.place for lane in showcase.lanes]
    assert (places[:3], places[-1], len(places)) == ([0, 1, 2], 29, 8)


def test_the_cab_skips_from_one_stop_or_red_to_the_next(window, story):
    showcase, visited = story.showcase, []
    spots = highlights_of(showcase.shown.run)
    for _ in spots:
        visited.append(showcase.spot)
        assert abs(showcase.moment.position_m - showcase.spot.position_m) < 450
        window.wait(ACT_S + 0.1)
    assert visited == spots and {"stop", "red"} <= {spot.test for spot in spots}


def test_a_milestone_is_announced_only_when_it_is_news(window, story):
    evolution, showcase = story.evolution, story.showcase
    assert not showcase.told
    coasts = built(
        **DRIVING | {"throttle": {"bias": -5, "speed_headroom": 8, "braking_demand": -16}}
    )
    newest = showcase.shown.champion.model_copy(update={"brain": coasts, "generation": 9})
    evolution.champions.append(evolution.folder.save_champion(newest))
    window.wait_until(lambda: showcase.told, frame_s=0.001)
    assert showcase.told.after == 4 and showcase.shown.champion.generation == 4
    window.wait(2 * ACT_S + 0.5)
    assert not showcase.told and showcase.shown.champion.generation == 9


def test_a_championship_contested_afresh_is_said_to_be(window, story):
    story.evolution.notice = "The championship is contested afresh."
    window.wait(0.2)
    assert any(getattr(w, "text", "") == story.evolution.notice for w in window.screen.form.widgets)


def test_an_evolution_whose_champions_are_gone_still_opens(window, story, tmp_path):
    copy = shutil.copytree(story.evolution.folder.path, tmp_path / "bare")
    shutil.rmtree(copy / "champions")
    window.drop(copy)
    for key in ("left", "right", "down", "page down"):
        window.press(key)
    window.wait(ACT_S + 1)
    assert window.screen.dashboard.showcase.shown is None and not window.widget("Keep").is_enabled


def test_the_bundled_champions_story_needs_no_saves(window):
    window.show("Evolve")
    window.click("See how the champion learned")
    scene, shown = window.screen.scene, []
    for _ in range(round(scene.duration_s / ACT_S)):
        window.wait(ACT_S / 2)
        shown.append(scene.showcase.shown.place)
        window.wait(ACT_S / 2 + 0.1)
    window.wait(ACT_S / 2)
    assert shown == [i for leap in scene.leaps for i in (leap.before, leap.after) if i is not None]
    assert mask(
        pixels_in(window, scene.view.race_place.move(window.screen.area.topleft)), theme.ACCENT
    ).any()


def test_the_form_plans_the_run_that_it_shows(window, fixtures_dir):
    screen = window.show("Evolve")
    window.choose("Experiment", "rail-003b")
    assert screen.setup.choices.experiment() == load_experiment("rail-003b")
    window.choose("Evolution settings", "Tuned")
    window.choose("Train", "railcar")
    window.drop(route := fixtures_dir / "small-line.json")
    window.fill("Generations", "12")
    window.resize((1280, 720))
    window.click("Start")
    plan = window.app.evolution.plan
    expected = load_experiment("rail-003b").tuned().overridden(route=route, train="railcar")
    assert plan.experiment == expected.varied(evolution={"generations": 12})
    assert "--tuned" in plan.command and str(fixtures_dir) not in plan.command


@pytest.mark.parametrize(
    ("field", "text"), [("Seed", "-1"), ("Generations", "x"), ("Workers", "0")]
)
def test_a_bad_number_is_named_and_starts_nothing(window, field, text):
    window.show("Evolve")
    window.fill(field, text)
    window.click("Start")
    assert window.messages[-1].startswith(field)
    assert window.app.evolution is None and not EvolutionFolder.all_saved()


def test_a_bad_file_is_named_and_changes_no_choice(window, tmp_path):
    screen = window.show("Evolve")
    before = screen.setup.choices
    (tmp_path / "mine.toml").write_text("[evolution]\npopulaton = 5\n")
    window.drop(tmp_path / "mine.toml")
    assert "mine.toml" in window.messages[-1] and "population" in window.messages[-1]
    window.drop(tmp_path)
    assert "run.json" in window.messages[-1] and screen.setup.choices == before
