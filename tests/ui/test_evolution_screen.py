import time

import pygame
import pytest
from view_helpers import mask

from railsim.evolution.runs.folder import RunFolder, generation_of
from railsim.evolution.runs.planning import plan_run
from railsim.evolution.trainer import Trainer
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.storage.champion import Champion
from railsim.storage.library.entry import champions_dir
from railsim.ui import theme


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
        Trainer(folder := plan_run(experiment, seed, 8)).run(1)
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
    wait_for_trainer(window, lambda: evolution.generation >= 3 and evolution.race)
    window.click("Pause")
    window.wait(0.5)
    assert evolution.is_paused and screen.dashboard.showcase.path == evolution.champions[-1]
    assert screen.dashboard.race.race.racers
    for place, colour in zip(
        screen.dashboard.chart_places, (theme.ACCENT, theme.GOOD, theme.RIVAL), strict=True
    ):
        assert mask(pixels_in(window, place)[:, 25:], colour, 60).any()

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
    assert not evolution.is_running and len(RunFolder.saved_runs()) == 1
    assert evolution.folder.checkpoint().generation == evolution.generation


def test_an_earlier_run_opens_and_its_champions_can_be_stepped_through(window, finished):
    screen = window.show("Evolve")
    window.click("Earlier evolutions…")
    window.choose("Evolutions", finished.path.name, clicks=2)
    window.wait(0.3)
    dashboard, paths = screen.dashboard, finished.champion_paths()
    assert window.screen is screen and dashboard.showcase.path == paths[-1]
    window.click("First champion")
    assert dashboard.showcase.champion == Champion.load(paths[0])
    window.press("right")
    assert dashboard.showcase.champion.generation == generation_of(paths[1])
    window.click("Keep")
    assert [Champion.load(path) for path in champions_dir().iterdir()] == [Champion.load(paths[1])]
    window.click(dashboard.chart_places[0].move(-3, 0).midright)
    assert dashboard.showcase.path == paths[-1]

    paths[0].write_text("{")
    window.click("First champion")
    assert "not valid JSON" in dashboard.showcase.caption

    window.click("Continue")
    window.fill("How many more generations?", "lots")
    window.click("Evolve")
    assert "whole number" in window.messages[-1] and not window.app.evolution.is_running
    window.fill("How many more generations?", "5")
    window.press("return")
    assert finished.plan().generations == 13 and window.app.evolution.is_running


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
    assert window.app.evolution is None and not RunFolder.saved_runs()


def test_a_bad_file_is_named_and_changes_no_choice(window, tmp_path):
    screen = window.show("Evolve")
    before = screen.setup.choices
    (tmp_path / "mine.toml").write_text("[evolution]\npopulaton = 5\n")
    window.drop(tmp_path / "mine.toml")
    assert "mine.toml" in window.messages[-1] and "population" in window.messages[-1]
    window.drop(tmp_path)
    assert "run.json" in window.messages[-1] and screen.setup.choices == before
