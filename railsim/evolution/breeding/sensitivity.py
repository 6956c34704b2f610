"""How much each of a network's biases and weights moves its outputs, as it really drives."""

from collections.abc import Sequence

import numpy as np

from railsim.driving.drivers import NetworkDriver
from railsim.evolution.breeding.genes import Genes, brain_of, name_of
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Floats

MOMENTS_PER_JOURNEY = 400
NUDGE = 0.1
LEAST_SLOPE = 0.1
"""An output that is flat where it now works would not stay so if its weights were left to drift."""


def sensitivity(genes: Genes, experiment: Experiment, journeys: Sequence[Journey]) -> Floats:
    """For each pair of numbers, biases first, the mean product of their effects on the outputs."""
    nodes, links = genes

    def driver_of(genes: Genes) -> NetworkDriver:
        return NetworkDriver(brain_of(genes, experiment.network, experiment.driver.limits))

    traces = [driver_of(genes).drive(journey).trace for journey in journeys]
    moments = [trace[:: 1 + len(trace) // MOMENTS_PER_JOURNEY].copy() for trace in traces]

    def levels_of(genes: Genes) -> dict[str, Floats]:
        driver = driver_of(genes)
        parts = [driver.activity(j, m, len(m)) for j, m in zip(journeys, moments, strict=True)]
        return {name: np.hstack([part[name] for part in parts], dtype=float) for name in parts[0]}

    levels = levels_of(genes)
    outputs = experiment.network.outputs
    slopes = {}
    for node, (activation, bias) in nodes.items():
        up, down = (
            levels_of((nodes | {node: (activation, bias + nudge)}, links))
            for nudge in (NUDGE, -NUDGE)
        )
        name = name_of(node)
        up[name] = np.maximum(up[name], down[name] + 2 * NUDGE * LEAST_SLOPE)
        slopes[node] = np.array([up[each] - down[each] for each in outputs]) / (2 * NUDGE)
    by_link = (slopes[target] * levels[name_of(source)] for source, target, _ in links)
    effects = np.array([*slopes.values(), *by_link]).reshape(len(nodes) + len(links), -1)
    products: Floats = effects @ effects.T / len(levels[outputs[0]])
    return products
