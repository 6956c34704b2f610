from itertools import combinations, pairwise
from math import dist
from random import Random

import pytest
from railway_kit import STANDARD_SENSORS

from railsim.analysis.wiring.anatomy import label_of
from railsim.analysis.wiring.layout import lay_out
from railsim.driving.brain import Brain, Link, Node
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import SENSOR_RANGES


def brain_of(links, hidden=()):
    return Brain(
        sensors={name: SENSOR_RANGES[name] for name in STANDARD_SENSORS},
        outputs={output.name: Node() for output in Output},
        hidden={name: Node() for name in hidden},
        links=[Link(source=a, target=b, weight=1, delayed=delayed) for a, b, delayed in links],
    )


@pytest.mark.parametrize(("hidden_count", "link_count"), [(0, 5), (4, 30), (30, 150)])
def test_nodes_keep_apart_and_links_join_their_ends(hidden_count, link_count):
    random, hidden = Random(link_count), [f"h{number}" for number in range(hidden_count)]
    order, links = [*STANDARD_SENSORS, *hidden, *(output.name for output in Output)], set()
    while len(links) < link_count:
        source = random.randrange(len(order))
        target = random.randrange(len(STANDARD_SENSORS), len(order))
        links.add((order[source], order[target], source >= target))
    brain = brain_of(sorted(links), hidden)
    layout = lay_out(brain)
    places = {name: (node.x, node.y) for name, node in layout.nodes.items()}
    assert places.keys() == set(order)
    assert all(0 <= value <= 1 for place in places.values() for value in place)
    assert min(dist(*pair) for pair in combinations(places.values(), 2)) > 0.05
    curves = [layout.curve(link) for link in brain.links]
    assert len({frozenset(curve) for curve in curves}) == link_count
    for link, curve in zip(brain.links, curves, strict=True):
        assert (curve[0], curve[-1]) == (places[link.source], places[link.target])


def test_sensors_are_ordered_so_that_links_do_not_cross():
    links = [("current_speed", "attention", False), ("next_speed_limit", "throttle", False)]
    nodes = lay_out(brain_of(links), with_unused_sensors=False).nodes
    assert nodes["next_speed_limit"].y < nodes["current_speed"].y and "fatigue" not in nodes


def test_a_chain_runs_left_to_right_and_a_dead_end_is_marked():
    chain = ["stress", "a", "b", "brake"]
    links = [(*pair, False) for pair in pairwise(chain)]
    nodes = lay_out(brain_of([*links, ("fatigue", "dead", False)], ["b", "dead", "a"])).nodes
    assert [nodes[name].x for name in chain] == sorted({nodes[name].x for name in chain})
    assert nodes["stress"].is_live and not (nodes["dead"].is_live or nodes["fatigue"].is_live)


def test_names_read_as_words():
    brain = brain_of([("cognitive_load", "h12", False)], ["h12"])
    labels = [label_of(brain, part) for part in ("aws_alert", "attention", *brain.links)]
    assert labels == ["AWS horn", "Attention", "Workload → h12"]
