"""The last stage of an evolution, and the lessons and reflexes that lead up to it."""

import numpy as np
import pytest

from railsim.evolution.breeding.checkpoint import Standing
from railsim.evolution.breeding.genes import CHANCE, GenomeConfig, feeds, hidden_among
from railsim.evolution.breeding.population import Population
from railsim.evolution.breeding.reflexes import gain_reflex
from railsim.evolution.breeding.sensitivity import sensitivity
from railsim.evolution.breeding.tuning import Tuner
from railsim.evolution.runs.planning import plan_evolution
from railsim.evolution.scoring.lessons import after_a_generation
from railsim.evolution.trainer import Trainer
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.activations import Activation
from railsim.storage.catalogue import open_driver, open_journey

THROTTLE, BRAKE, SIGMOID = Output.throttle.value, Output.brake.value, Activation.sigmoid.value
SPEED, GRIP, HORN = Sensor.current_speed.value, Sensor.rail_grip.value, Sensor.aws_alert.value


@pytest.fixture(scope="module")
def human():
    """One short lesson on equal terms, tuned from the fourth generation."""
    tuning = {"from_generation": 4, "population": 16, "rewire_every": 5, "links": 6}
    settings = {"population": 20, "generations": 16, "validate_every": 2, "validation_routes": 2}
    return load_experiment("human").varied(
        route={"length_km": 2, "stations": 1},
        world={"weather": "clear"},
        network={"outputs": ["throttle", "brake"]},
        evolution=settings | {"tuning": tuning, "lessons": [{"scenarios": 2, "drawn_from": 4}]},
    )


def small_genes():
    nodes = {THROTTLE: (SIGMOID, 0.3), BRAKE: (SIGMOID, -1.0)}
    ends = [(SPEED, THROTTLE), (GRIP, THROTTLE), (HORN, BRAKE)]
    return nodes, {(*pair, False): 0.0 for pair in ends}


def tuner_of(experiment, **changes):
    config = GenomeConfig(experiment.network, experiment.evolution.neat)
    settings = experiment.evolution.tuning.model_copy(update=changes)
    return Tuner(settings, config, 0, small_genes(), small_genes())


def test_tuning_finds_the_best_weight_through_noise_that_is_larger_than_the_gain(human):
    tuner = tuner_of(human, trial_links=0, trial_reflexes=0)
    tuner.shape, luck = np.eye(5), np.random.default_rng(0)
    for _ in range(600):
        weights = np.array([links[SPEED, THROTTLE, False] for _, links in tuner.copies()])
        tuner.learn(-((weights - 2) ** 2) + luck.normal(0, 0.1, len(weights)))
    assert tuner.contender()[1][SPEED, THROTTLE, False] == pytest.approx(2, abs=0.15)


def test_copies_come_in_opposite_pairs_and_differ_less_as_tuning_settles(human):
    tuner = tuner_of(human, population=2000, spread=0.2, settling_generations=100)
    tuner.shape = np.eye(5)
    for tuner.steps, spread in ((0, 0.2), (1500, 0.1)):
        biases = np.array([nodes[THROTTLE][1] for nodes, _ in tuner.copies()]) - 0.3
        assert biases[:1000] == pytest.approx(-biases[1000:])
        assert biases.std() == pytest.approx(spread, rel=0.06)


def test_a_constant_sensor_is_felt_like_the_bias_and_a_silent_one_not_at_all(human):
    quiet = human.varied(faults={"failed_magnet_chance": 1})
    felt = sensitivity(small_genes(), quiet, [open_journey(quiet, 0)])
    throttle_bias, _, _, grip, horn = range(5)
    slope = (1 / (1 + np.exp(-5 * 0.4)) - 1 / (1 + np.exp(-5 * 0.2))) / 0.2
    assert felt[throttle_bias, [throttle_bias, grip]] == pytest.approx(slope**2, rel=1e-3)
    assert not felt[horn].any()


def test_rewiring_keeps_the_strongest_links_and_adds_trials_that_change_nothing(human):
    tuner = tuner_of(human, links=2)
    for _, links in (tuner.centre, tuner.average):
        links |= dict(zip(links, (-0.4, 0.01, 0.2), strict=True))
    tuner.rewire(human, [open_journey(human, 0)])
    nodes, links = tuner.centre
    into_outputs = {k: w for k, w in links.items() if w and k[1] in (THROTTLE, BRAKE)}
    assert into_outputs == {(SPEED, THROTTLE, False): -0.4, (HORN, BRAKE, False): 0.2}
    assert len(hidden_among(nodes)) == 3 and len(links) > 15
    assert len(tuner.contender()[1]) == 2


def test_workers_and_interruptions_change_nothing_while_tuning(human):
    Trainer(plain := plan_evolution(human, 1)).run(1)
    broken = plan_evolution(human, 1)
    for generation in range(human.evolution.generations):
        Trainer(broken).run(1 + generation % 3, lambda _: False)
    assert plain.checkpoint().population.tuner.steps == 12
    assert broken.log() == plain.log() and broken.checkpoint() == plain.checkpoint()
    assert open_driver(plain.champion_path).driver.brain.limits == human.driver.limits


def test_a_mastered_lesson_is_cut_short_and_one_lucky_generation_is_not_mastery():
    settings = load_experiment("human").evolution
    bar, second = settings.mastery_fitness, settings.lessons[1].from_generation
    assert after_a_generation(Standing(), settings, 7, 100).skipped == 0
    assert after_a_generation(Standing(fitness=bar - 1), settings, 7, bar).skipped == 0
    assert after_a_generation(Standing(fitness=bar), settings, 7, bar) == Standing(
        skipped=second - 7
    )
    unhurried = settings.model_copy(update={"mastery_fitness": None})
    assert after_a_generation(Standing(fitness=bar), unhurried, 7, bar).skipped == 0


def test_every_reflex_leads_from_a_sensor_to_an_output_without_a_circle(human):
    config = GenomeConfig(human.network, human.evolution.neat)
    nodes, links = small_genes()
    CHANCE.seed(0)
    for _ in range(40):
        gain_reflex(nodes, links, config)
    assert len(hidden_among(nodes)) == 40
    for node in hidden_among(nodes):
        assert any(feeds(links, sensor, node) for sensor in config.sensors)
        assert any(feeds(links, node, output) for output in config.outputs)
    assert not any(feeds(links, target, source) for source, target, _ in links)
    assert max(map(abs, links.values())) <= human.evolution.neat.max_weight


def test_the_first_genomes_are_small_and_random():
    first, other = (Population(load_experiment("human"), seed).genomes for seed in (0, 1))
    assert not any(hidden_among(genome.nodes) or len(genome.links) > 8 for genome in first)
    assert not set.intersection(*(set(genome.links) for genome in first))
    assert first[0].genes != other[0].genes


def test_finishing_changes_nothing_before_it_and_then_contests_the_championship_afresh(human):
    last = {"after_generation": 9, "fitness": "paper", "settling_generations": 5, "links": 3}
    Trainer(plain := plan_evolution(human, 1)).run(1)
    finishing = human.varied(evolution={"finishing": last})
    Trainer(finished := plan_evolution(finishing, 1)).run(1)
    assert finished.log()[:8] == plain.log()[:8]
    assert finished.log()[9].best_fitness != plain.log()[9].best_fitness
    assert "generation-0000009.json" in [path.name for path in finished.champion_paths()]
    assert len(finished.checkpoint().population.tuner.centre.links) < len(
        plain.checkpoint().population.tuner.centre.links
    )

    broken = plan_evolution(finishing, 1)
    for _ in range(human.evolution.generations):
        Trainer(broken).run(1, lambda _: False)
    assert broken.log() == finished.log() and broken.checkpoint() == finished.checkpoint()
