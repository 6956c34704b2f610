"""Mutations that add a whole reflex: a hidden node that acts only when its readings call for it.

A node that must be built link by link is useless until it is finished, and is lost on the way.
"""

from railsim.evolution.breeding.genes import CHANCE, GenomeConfig, Links, Nodes, hidden_among
from railsim.evolution.breeding.mutation import add_node

COPIED_SHARE = 0.5
VETO_SHARE = 0.5
BOLDNESS = (1.0, 4.0)
"""A gentle reflex trims a handle. Only a bold one can press a button that has learned to rest."""

choice, random = CHANCE.choice, CHANCE.random


def gain_reflex(nodes: Nodes, links: Links, config: GenomeConfig) -> None:
    hidden = hidden_among(nodes)
    if hidden and random() < COPIED_SHARE:
        node = _copy_with_another_sensor(nodes, links, config, choice(hidden))
    elif node := new_reflex(nodes, links, config):
        links[node, choice(config.outputs), False] = config.new_weight(choice(BOLDNESS))
    if node and random() < VETO_SHARE:  # any high reading of this sensor silences it
        links.setdefault((choice(config.sensors), node, False), -random() * config.neat.max_weight)


def new_reflex(nodes: Nodes, links: Links, config: GenomeConfig) -> int | None:
    """A node with one or two random sensors and a threshold at a random reading, but no effect."""
    weights = {
        choice(config.sensors): config.within_limits(choice((-1, 1)) * (1 + 4 * random()))
        for _ in range(choice((1, 1, 2)))
    }
    bias = -sum(weight * random() for weight in weights.values())
    if node := add_node(nodes, links, config, choice(config.activations), bias, len(weights) + 2):
        links |= {(sensor, node, False): weight for sensor, weight in weights.items()}
    return node


def _copy_with_another_sensor(
    nodes: Nodes, links: Links, config: GenomeConfig, model: int
) -> int | None:
    """What works for one thing may work for the next, as braking for a stop does for a limit."""
    own = {link: weight for link, weight in links.items() if model in link[:2]}
    inward = [link for link in own if link[1] == model]
    if not inward or not (node := add_node(nodes, links, config, *nodes[model], len(own) + 1)):
        return None
    (swapped,) = CHANCE.choices(inward, [own[link] ** 2 + 1e-9 for link in inward])
    for link, weight in own.items():
        source, target = (node if end == model else end for end in link[:2])
        copy = (
            (choice(config.sensors), node, False) if link == swapped else (source, target, link[2])
        )
        links[copy] = weight
    return node
