"""NEAT's usual mutations, which may touch any part of a genome at once."""

from railsim.evolution.breeding.genes import CHANCE, GenomeConfig, Links, Nodes, feeds, hidden_among
from railsim.scenarios.experiments.evolution_settings import MAX_LINKS, MAX_NODES
from railsim.sim.driver.sensors import SENSOR_COUNT
from railsim.sim.network.evaluator import FIRST_HIDDEN_ROW
from railsim.sim.network.wiring import LinkSpec

DELAYED_SHARE = 0.3
"""In a recurrent network, how many new links between nodes are delayed without needing to be."""

choice, gauss, random = CHANCE.choice, CHANCE.gauss, CHANCE.random


def mutate_anywhere(nodes: Nodes, links: Links, config: GenomeConfig) -> None:
    neat = config.neat
    _mutate_weights(nodes, links, config)
    if random() < neat.add_node_chance and links:
        split_link(nodes, links, config, choice(list(links)), weight=1.0, bias=0.0)
    if random() < neat.delete_node_chance and (hidden := hidden_among(nodes)):
        remove_node(nodes, links, choice(hidden))
    if random() < neat.add_link_chance:
        new_link = possible_link(nodes, links, config, choice(list(nodes)))
        if new_link:
            links.setdefault(new_link, config.new_weight())
    if random() < neat.delete_link_chance and links:
        del links[choice(list(links))]
    if random() < neat.change_activation_chance and (hidden := hidden_among(nodes)):
        node = choice(hidden)
        nodes[node] = (choice(config.activations), nodes[node][1])


def _mutate_weights(nodes: Nodes, links: Links, config: GenomeConfig) -> None:
    power, perturbed = choice(config.neat.perturb_power), config.neat.perturb_share
    changed = perturbed + config.neat.replace_share

    def mutated(weight: float, draw: float) -> float:
        if draw < perturbed:
            return config.within_limits(weight + gauss(0.0, power))
        return config.new_weight()

    for link, weight in links.items():
        if (draw := random()) < changed:
            links[link] = mutated(weight, draw)
    for node, (activation, bias) in nodes.items():
        if (draw := random()) < changed:
            nodes[node] = (activation, mutated(bias, draw))


def split_link(
    nodes: Nodes, links: Links, config: GenomeConfig, link: LinkSpec, weight: float, bias: float
) -> None:
    """Put a new node in the link, with this weight into it and this bias."""
    if node := add_node(nodes, links, config, choice(config.activations), bias, 1):
        source, target, is_delayed = link
        links[source, node, is_delayed] = config.within_limits(weight)
        links[node, target, False] = links.pop(link)


def add_node(
    nodes: Nodes, links: Links, config: GenomeConfig, activation: int, bias: float, new_links: int
) -> int | None:
    """A new hidden node, if the network has room for it and for its links."""
    if len(nodes) >= MAX_NODES or len(links) + new_links > MAX_LINKS:
        return None
    node, config.next_node = FIRST_HIDDEN_ROW + config.next_node, config.next_node + 1
    nodes[node] = (activation, config.within_limits(bias))
    return node


def remove_node(nodes: Nodes, links: Links, node: int) -> None:
    del nodes[node]
    for link in [link for link in links if node in link[:2]]:
        del links[link]


def possible_link(nodes: Nodes, links: Links, config: GenomeConfig, target: int) -> LinkSpec | None:
    """A link into `target` from a random source, if the network may have it. It may already."""
    feeders = list(nodes) if config.network.outputs_feed_nodes else hidden_among(nodes)
    source = choice(config.sensors + feeders)
    if len(links) >= MAX_LINKS:
        return None
    if source < SENSOR_COUNT:
        return source, target, False
    closes_loop = feeds(links, target, source)
    if config.network.recurrent:
        return source, target, closes_loop or random() < DELAYED_SHARE
    return None if closes_loop else (source, target, False)
