from itertools import combinations, pairwise
from math import dist
from random import Random

import pytest
from railway_kit import STANDARD_SENSORS

from railsim.analysis.wiring.anatomy import label_of
from railsim.analysis.wiring.layout import lay_out
from railsim.analysis.wiring.rewiring import rewiring_between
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


def test_sensor_rows_stay_in_place_whatever_the_links():
    links = [("current_speed", "attention", False), ("next_speed_limit", "throttle", False)]
    wired, bare = (lay_out(brain_of(each)).nodes for each in (links, []))
    assert wired == bare
    assert "fatigue" not in lay_out(brain_of(links), with_unused_sensors=False).nodes


def test_a_chain_runs_left_to_right_and_a_hidden_node_sits_by_its_sensor():
    chain = ["stress", "a", "b", "brake"]
    links = [(*pair, False) for pair in pairwise(chain)]
    links += [("next_speed_limit", "c", False), ("c", "throttle", False)]
    nodes = lay_out(brain_of(links, ["b", "c", "a"])).nodes
    assert [nodes[name].x for name in chain] == sorted({nodes[name].x for name in chain})
    assert nodes["c"].y > 0.75


def test_links_gained_and_lost_are_told_from_those_reweighted():
    before = brain_of([("stress", "a", False), ("a", "b", False), ("b", "brake", False)], "ab")
    after = brain_of([("stress", "a", False), ("b", "a", False), ("a", "brake", False)], "ab")
    heavier = [link.model_copy(update={"weight": 3}) for link in after.links]
    both, gained, lost = rewiring_between(before, after.model_copy(update={"links": heavier}))
    assert {(k.source, k.target) for k in gained} == {("b", "a"), ("a", "brake")}
    assert {(k.source, k.target) for k in lost} == {("a", "b"), ("b", "brake")}
    assert lay_out(both).nodes["b"].x < lay_out(both).nodes["a"].x  # though a link was reversed


def test_names_read_as_words():
    brain = brain_of([("cognitive_load", "h12", False)], ["h12"])
    labels = [label_of(brain, part) for part in ("aws_alert", "attention", *brain.links)]
    assert labels == ["AWS horn", "Attention", "Workload → h12"]
