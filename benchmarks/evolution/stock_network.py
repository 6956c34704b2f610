"""railsim's genes as stock neat-python's genome and network."""

from types import SimpleNamespace

from neat.activations import ActivationFunctionSet
from neat.aggregations import AggregationFunctionSet
from neat.genes import DefaultConnectionGene, DefaultNodeGene
from neat.genome import DefaultGenome
from neat.nn import FeedForwardNetwork

from railsim.evolution.breeding.genes import Genes
from railsim.scenarios.experiments.experiment import load_experiment
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.network.activations import Activation

CONFIG = SimpleNamespace(
    genome_config=SimpleNamespace(
        input_keys=[Sensor[name].value for name in load_experiment().network.sensors],
        output_keys=[output.value for output in Output],
        activation_defs=ActivationFunctionSet(),
        aggregation_function_defs=AggregationFunctionSet(),
        compatibility_weight_coefficient=0.5,
        compatibility_disjoint_coefficient=1.0,
    )
)


def stock_genome(genes: Genes) -> DefaultGenome:
    nodes, links = genes
    genome = DefaultGenome(0)
    for key, (activation, bias) in nodes.items():
        node = genome.nodes[key] = DefaultNodeGene(key)
        node.activation, node.bias = Activation(activation).name, bias
        node.aggregation, node.response, node.time_constant = "sum", 1.0, 1.0
    for innovation, ((source, target, _), weight) in enumerate(links.items()):
        link = DefaultConnectionGene((source, target), innovation)
        link.weight, link.enabled = weight, True
        genome.connections[source, target] = link
    return genome


def stock_network(genome: DefaultGenome) -> FeedForwardNetwork:
    return FeedForwardNetwork.create(genome, CONFIG)
