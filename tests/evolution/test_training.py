"""Screening, and that how a generation's work is shared changes nothing."""

import math

import numpy as np
import pytest

from railsim.evolution.breeding.population import Population
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.scoring.crew import Crew
from railsim.evolution.scoring.heat import Heat
from railsim.evolution.scoring.lessons import Lessons, draw_exercises
from railsim.evolution.scoring.training import Training
from railsim.evolution.trainer import Trainer
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.batch import RunQueue

SCREENED, SCENARIOS = 2, 5


@pytest.fixture(scope="module")
def screening(tiny_experiment):
    lessons = [{"scenarios": SCENARIOS, "drawn_from": 8}]
    settings = {"population": 60, "generations": 12, "screening_scenarios": SCREENED}
    return tiny_experiment.varied(evolution=settings | {"lessons": lessons, "go_on_share": 0.3})


def trained(experiment, population, generation):
    exercises = draw_exercises(experiment.evolution, 0, generation)
    training = Training(
        Crew(),
        experiment,
        Lessons(experiment, 0),
        exercises,
        experiment.evolution.screening_scenarios,
    )
    return training.finish(population, lambda: None)


def test_only_the_better_share_of_each_species_and_its_elite_go_on(screening):
    population = Population(screening, 0)
    trained(screening, population, 0)
    population.breed(0)
    whole = trained(screening.varied(evolution={"screening_scenarios": 0}), population, 1)
    results, genomes = trained(screening, population, 1), population.genomes

    went_on, elites = results.total("runs") == SCENARIOS, population.elite_places()
    assert set(results.total("runs")) == {SCREENED, SCENARIOS} and elites and went_on[elites].all()
    assert np.array_equal(results.fitness[went_on], whole.fitness[went_on])
    assert np.array_equal(results.fitness[:, :SCREENED], whole.fitness[:, :SCREENED])
    for members in population.species_places():
        due = min(len(members), max(2, math.ceil(0.3 * len(members))))
        assert went_on[members].sum() in (due, due + 1)
        dropped = [genomes[place].fitness for place in members if not went_on[place]]
        chosen = [genomes[x].fitness for x in members if went_on[x] and x not in elites]
        assert max(dropped, default=-math.inf) <= min(chosen, default=math.inf)

    first = Lessons(screening, 0).batch(draw_exercises(screening.evolution, 0, 1)[:SCREENED])
    early = Heat(Crew(), screening, first, 60, screening.evolution.give_up_late_s).results(genomes)
    really_run = np.where(went_on, whole.total("ticks"), early.total("ticks"))
    assert np.array_equal(results.total("ticks"), really_run)


def test_workers_full_queues_and_interruptions_change_nothing(screening, monkeypatch):
    Trainer(plain := plan_evolution(screening, 2)).run(1)
    monkeypatch.setattr("railsim.sim.batch.MOST_RUNS", 50)
    broken = plan_evolution(screening, 2)
    for generation in range(screening.evolution.generations):
        Trainer(broken).run(1 + generation % 4, lambda _: False)
    assert broken.log() == plain.log() and broken.checkpoint() == plain.checkpoint()


def test_a_helpers_error_is_raised(screening, monkeypatch):
    crew = Crew(2)
    heat = Heat(crew, screening, Lessons(screening, 0).validation, 60)
    calls = iter([MemoryError])

    def fail_once(_queue):
        for error in calls:
            raise error

    monkeypatch.setattr(RunQueue, "drive", fail_once)
    with pytest.raises(MemoryError):
        heat.enter_all(Population(screening, 0).genomes)
        crew.finish()


def test_the_first_exercises_come_from_different_lessons():
    settings = load_experiment("railsim").evolution
    lessons = [each.lesson for each in draw_exercises(settings, 0, 599)]
    assert lessons[:5] == [4, 3, 2, 1, 0]
    assert [lessons.count(index) for index in range(5)] == [x.scenarios for x in settings.lessons]


@pytest.mark.parametrize("name", ["rail-002", "rail-003", "rail-003b"])
def test_the_papers_drive_every_genome_on_every_route(name):
    assert load_experiment(name).tuned().evolution.screening_scenarios == 0
