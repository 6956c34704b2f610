"""The compiled network and batch against neat-python's network and against single runs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.evolution.stock_network import CONFIG, stock_genome, stock_network
from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.evolution.breeding.distance import Distances
from railsim.evolution.breeding.genes import CHANCE, GenomeConfig, brain_of
from railsim.evolution.breeding.genome import Genome
from railsim.scenarios.experiments.evolution_settings import MAX_LINKS, MAX_NODES
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.batch import HIDDEN_ROWS, MOST_GENES, RunQueue, final_states
from railsim.sim.compiler.lane_types import LANES
from railsim.sim.driver.outputs import Output
from railsim.sim.network.evaluator import new_values, propagate
from railsim.sim.network.wiring import wire, wire_inputs
from railsim.sim.packing import batch_of
from railsim.sim.state import Outcome
from railsim.storage.catalogue import open_driver, open_journey

WILD = load_experiment().varied(
    network={"activations": ["sigmoid", "gauss", "tanh", "clamped"]},
    evolution={"neat": {"one_node_share": 0.5, "add_node_chance": 0.5, "max_weight": 2}},
)
seeds = st.integers(0, 10**6)


def bred(seed, network=WILD.network, count=4, generations=40):
    CHANCE.seed(seed)
    config = GenomeConfig(network, WILD.evolution.neat)
    genomes = [Genome(key) for key in range(count)]
    for genome in genomes:
        genome.configure_new(config)
    for _ in range(generations):
        for place in range(count):
            child = Genome(place)
            child.configure_crossover(*CHANCE.choices(genomes, k=2), config)
            child.mutate(config)
            genomes[place] = child
    return genomes


@given(seeds)
def test_the_network_agrees_with_neat_pythons_in_every_lane(seed):
    genes = bred(seed)[0].genes
    network, _ = wire(wire_inputs({}), *genes)
    values, stock = new_values(network), stock_network(stock_genome(genes))
    readings = np.random.default_rng(seed).random((18, LANES), np.float32)
    values[:18] = readings
    propagate(network, values)
    expected = [stock.activate(column.tolist()) for column in readings.T]
    assert pytest.approx(np.array(expected), abs=1e-3) == values[list(Output)].T


@given(seeds)
def test_genetic_distance_is_neat_pythons(seed):
    genomes = [*bred(seed, generations=8), *bred(seed + 1, generations=3)]
    stock = [stock_genome(genome.genes) for genome in genomes]
    expected = [stock[0].distance(other, CONFIG.genome_config) for other in stock]
    assert Distances(genomes).from_genome(0) == pytest.approx(expected)


@given(seeds, st.booleans(), st.booleans())
def test_breeding_keeps_to_the_experiments_rules(seed, is_recurrent, outputs_feed):
    rules = {"recurrent": is_recurrent, "outputs_feed_nodes": outputs_feed}
    network = WILD.network.model_copy(update=rules)
    for genome in bred(seed, network):
        brain = brain_of(genome.genes, network)  # refuses cycles and loose ends
        assert all(abs(link.weight) <= 2 for link in brain.links)
        assert is_recurrent or not any(link.delayed for link in brain.links)
        assert outputs_feed or not any(link.source in brain.outputs for link in brain.links)


def test_a_delayed_link_carries_the_last_ticks_value():
    clamped, row = 3, Output.throttle.value
    network, _ = wire(wire_inputs({}), {row: (clamped, 0.25)}, {(row, row, True): 1.0})
    values, seen = new_values(network), []
    for _ in range(3):
        propagate(network, values)
        seen.append(values[row, 0])
    assert seen == [0.25, 0.5, 0.75]


def relatives_of(brain, count):
    """From near copies to hopeless drivers, some of them recurrent."""
    random = np.random.default_rng(0)
    for index in range(count):
        data = brain.model_dump()
        for link in data["links"]:
            link["weight"] += random.normal(0, 0.3 * (index % 4))
        echo = {"source": "brake", "target": "throttle", "weight": -0.5, "delayed": True}
        data["links"] = [*data["links"], *[echo] * (index % 3 == 0)]
        yield NetworkDriver(Brain.model_validate(data))


@pytest.mark.parametrize(
    "name", ["railsim", "night-shift", "night-shift-human", "rail-003b", "rail-002"]
)
def test_a_batch_ends_every_run_in_the_very_state_that_it_reaches_alone(name):
    experiment = load_experiment(name).varied(
        route={"length_km": 12, "stations": 2}, world={"max_ticks": 0}
    )
    journeys = [
        open_journey(experiment.overridden(train=train), seed)
        for seed, train in enumerate(["commuter", "railcar", "express", "commuter", "commuter"])
    ]
    brain = open_driver("autopilot").driver.brain
    drivers = list(relatives_of(brain.model_copy(update={"limits": experiment.driver.limits}), 12))
    batch = batch_of([journey.scenario for journey in journeys])
    finals = final_states(batch, [driver.network for driver in drivers])
    alone = [[driver.drive(journey).state.item() for journey in journeys] for driver in drivers]
    assert finals.tolist() == alone
    assert len(set(finals["outcome"].flat)) > 1


@given(seeds, st.booleans())
def test_kin_that_are_merged_each_drive_as_they_would_alone(short_journey, seed, is_recurrent):
    network = WILD.network.model_copy(update={"recurrent": is_recurrent})
    genomes = [*bred(seed, network, count=12), *bred(seed + 1, network, count=8)]
    queue = RunQueue(
        batch_of([short_journey.scenario] * 2), wire_inputs(network.sensor_ranges()), 20, np.inf
    )
    assert queue.add([genome.packed for genome in genomes]) == 20
    queue.drive()
    drivers = [NetworkDriver(brain_of(genome.genes, network)) for genome in genomes]
    alone = [[driver.drive(short_journey).state.item()] * 2 for driver in drivers]
    assert queue.finals.tolist() == alone


def test_a_queue_has_room_for_the_largest_network():
    assert MAX_NODES <= HIDDEN_ROWS and MAX_NODES + len(Output) + MAX_LINKS <= MOST_GENES


def test_a_run_that_falls_too_far_behind_is_left_there(short_journey):
    standing, _ = wire(wire_inputs({}), {Output.brake.value: (0, 5.0)}, {})
    final = final_states(batch_of([short_journey.scenario]), [standing], give_up_late_s=30)[0, 0]
    assert (final.outcome, final.time_s) == (Outcome.RUNNING, 30)
