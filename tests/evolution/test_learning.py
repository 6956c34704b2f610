"""What evolution climbs, and that it gets somewhere."""

import numpy as np
import pytest
from railway_kit import BRAKE, POWER, empty_line, line

from railsim.driving.drivers import ReferenceDriver
from railsim.driving.run import Run
from railsim.evolution.breeding.genome import Genome
from railsim.evolution.breeding.population import Population
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.scoring.crew import Crew
from railsim.evolution.scoring.fitness import FITNESS
from railsim.evolution.scoring.heat import Heat
from railsim.evolution.scoring.lessons import Lessons
from railsim.evolution.trainer import Trainer
from railsim.files.errors import UserError
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.packing import batch_of
from railsim.sim.state import Controls
from railsim.storage.catalogue import evaluate, open_driver, open_journey
from tests.railway_kit import FunctionDriver


def fitness_of(name, run, **changes):
    final = run.trace[-1:].copy()
    for column, value in changes.items():
        final[column] = value
    return FITNESS[name](final, batch_of([run.journey.scenario]).setups)[0]


@pytest.mark.parametrize("name", FITNESS)
def test_no_fitness_looks_at_attention(name, short_run):
    columns = ["attention", "attention_sum", "effective_attention", "fatigue", "strain"]
    assert fitness_of(name, short_run, **dict.fromkeys(columns, 0.0)) == fitness_of(name, short_run)


@pytest.mark.parametrize(
    "fault", ["signals_passed_at_danger", "aws_missed", "emergency_brakes", "overspeed_s"]
)
def test_a_fault_costs_fitness_but_never_makes_standing_still_pay(fault, short_run, short_journey):
    standing = FunctionDriver(lambda _: Controls(brake=1.0)).drive(short_journey)
    faulty = fitness_of("professional", short_run, **{fault: 50})
    assert fitness_of("professional", standing) < faulty < fitness_of("professional", short_run)


@pytest.mark.parametrize(
    "fault",
    [
        {"signals_passed_at_danger": 1},
        {"aws_missed": 1},
        {"emergency_brakes": 1},
        {"false_presses": 3},
        {"worst_overspeed_mps": 2},
        {"closest_call": 0.95},
        {"closest_stop": 1.1},
        {"energy_jpkg": 1e5},
    ],
)
def test_the_economical_fitness_minds_a_fault_and_a_near_one(fault, short_run, short_journey):
    standing = FunctionDriver(lambda _: Controls(brake=1.0)).drive(short_journey)
    calm = {"closest_call": 0.5, "closest_stop": 0.5}
    faulty = fitness_of("economical", short_run, **calm | fault)
    assert fitness_of("economical", standing) < faulty < fitness_of("economical", short_run, **calm)


def test_thrift_is_asked_of_long_journeys_only(short_run):
    assert fitness_of("thrifty", short_run) == fitness_of("economical", short_run)
    journey = open_journey(load_experiment(), 0)
    run = ReferenceDriver().drive(journey)
    for share, late_s, lost in ((0.5, 16, 0), (0.7, 0, 0.13), (0.6, 26, 0.1), (0.6, 999, 0.4)):
        end = {"energy_jpkg": share * journey.scenario.setup["flat_out_jpkg"], "lateness_s": late_s}
        kept = fitness_of("thrifty", run, **end) / fitness_of("economical", run, **end)
        assert kept == pytest.approx(np.exp(-lost))
    end["overspeed_s"] = 50
    kept = fitness_of("thrifty", run, **end) / fitness_of("economical", run, **end)
    assert kept == pytest.approx(np.exp(-0.45))


def test_pumping_the_handle_is_tallied_and_costs_fitness(short_run):
    run = Run(empty_line())
    for controls in (POWER, POWER, BRAKE, Controls(throttle=0.5, brake=0.5)):
        run.advance(controls)
    assert run.trace["handle_travel"].tolist() == [0, 1, 1, 3, 4]
    pumped = fitness_of("professional", short_run, handle_travel=short_run.tick)
    assert pumped < 0.9 * fitness_of("professional", short_run)


def test_random_networks_learn_to_make_their_stops(tmp_path):
    lesson = {"scenarios": 4, "drawn_from": 40}
    experiment = load_experiment().varied(
        route={"length_km": 3, "stations": 2},
        evolution={"lessons": [lesson], "validation_routes": 8, "generations": 80},
    )
    folder = plan_evolution(experiment, 1, out=tmp_path)
    Trainer(folder).run(1)
    first, last = (open_driver(folder.champion_paths()[end]).champion.test for end in (0, -1))
    assert first.mean_score < 50
    assert last.stops_share > 0.95
    assert last.mean_score > 70


def test_a_champion_scores_the_same_in_evolution_as_in_evaluate(tiny_experiment, tmp_path):
    experiment = tiny_experiment.varied(evolution={"population": 60, "generations": 20})
    folder = plan_evolution(experiment, 3, out=tmp_path)
    Trainer(folder).run(1)
    cards = list(
        evaluate(open_driver(folder.champion_path).driver, experiment, [0, 1], "validation")
    )
    best = Genome(0)
    best.nodes, best.links = folder.checkpoint().leader.genes.genes(experiment.network)
    results = Heat(Crew(), experiment, Lessons(experiment, 3).validation, 1).results([best])
    assert results.mean("score") == np.mean([card.score for card in cards])
    ticks = sum(card.running_time_s for card in cards) / experiment.world.tick_s
    assert results.total("ticks") == ticks


def test_many_small_species_beside_a_large_one_still_breed(tiny_experiment):
    population = Population(tiny_experiment, 0)
    amounts = population._reproduction._adjust_spawn_exact([14, 2, 2, 2], 16, 2)
    assert amounts == [10, 2, 2, 2]


@pytest.mark.parametrize("name", ["railsim", "night-shift", "human", "night-shift-human"])
def test_every_lesson_makes_journeys(name):
    experiment = load_experiment(name)
    for lesson in experiment.evolution.lessons:
        assert len(open_journey(experiment.varied(**lesson.changes), 0, "training").stations)


def test_the_autopilot_is_clean_on_unseen_routes():
    champion = open_driver("autopilot")
    cards = list(evaluate(champion.driver, champion.experiment, range(200)))
    assert all(card.clean and card.stops_made == 8 for card in cards)


def test_a_lesson_whose_train_cannot_work_the_line_gets_other_routes_and_says_so(tiny_experiment):
    steep = line(stops_m=(3000,), gradients_permil=((0, 0), (1000, -60), (1500, 0)))
    lessons = [{"scenarios": 1, "changes": {"train": "express"}}]
    experiment = tiny_experiment.varied(line=steep, evolution={"lessons": lessons})
    with pytest.raises(UserError, match="cannot stop"):
        open_journey(experiment.varied(train="express"), 0)
    trainer, told = Trainer(plan_evolution(experiment, 0)), []
    trainer.run(1, lambda progress: told.append(progress.notice))
    assert trainer.ticks and "Lesson 1 uses generated routes" in trainer.notice == told[0]
