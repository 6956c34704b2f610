import json
from random import Random
from xml.etree import ElementTree

import numpy as np
import pytest
from built_brains import DRIVING, built
from matplotlib.image import imread
from railway_kit import STANDARD_SENSORS

from railsim.analysis.brain_pictures import save_diagram
from railsim.analysis.comparison import Comparison
from railsim.analysis.inspection import Inspection
from railsim.analysis.intervals import mean_interval
from railsim.analysis.published import open_brain
from railsim.analysis.wiring.anatomy import anatomy_of
from railsim.analysis.wiring.pruning import pruned
from railsim.driving.brain import Node
from railsim.driving.drivers import NetworkDriver
from railsim.scenarios.experiments.limits import Limits
from railsim.sim.network.activations import Activation
from railsim.storage.champion import Champion

NAME = r"Zoë's <b>$\best$</b> [red]"
CLUTTERED = DRIVING | {
    "attention": {"bias": 3, "stress": 0.1, "gradient": 0.0},
    "emergency_brake": {"bias": -2, "idle": 1},
    "idle": {"fatigue": 1},
    "dead": {"visibility": 1},
}


@pytest.fixture
def champion(short_experiment):
    return Champion(name=NAME, brain=built(**CLUTTERED), experiment=short_experiment)


@pytest.fixture
def champion_file(champion, tmp_path):
    champion.save(tmp_path / "cluttered.json")
    return tmp_path / "cluttered.json"


def test_published_002_has_two_vestigial_nodes_and_ignores_attention(cli):
    found = json.loads(cli("inspect", "Published-002", "--json", "--routes", 1).out)
    assert (found["links"], found["hidden_nodes"], found["vestigial_nodes"]) == (14, 2, 2)
    assert found["unused_sensors"] == ["attention"]
    assert found["probes"]["unused_attention"]["fires"]
    assert found["probes"]["vestigial_nodes"]["effect"] == 2


@pytest.mark.parametrize(("paper", "links", "hidden"), [("003", 21, 1), ("003b", 33, 7)])
def test_reconstructions_hold_the_tabled_links_and_say_what_they_are(paper, links, hidden):
    champion = open_brain(f"published-{paper}")
    assert (len(champion.brain.links), len(champion.brain.hidden)) == (links, hidden)
    assert "reconstruction" in champion.name


def test_anatomy_follows_paths_to_outputs():
    anatomy = anatomy_of(built(**CLUTTERED))
    assert anatomy.vestigial == ["dead"]
    assert {"visibility", "gradient"} <= set(anatomy.unused_sensors)
    assert "fatigue" not in anatomy.unused_sensors
    assert anatomy.depth == 1


def test_knockouts_and_curves_tell_vital_parts_from_idle_ones(champion):
    inspection = Inspection(champion, routes=4)
    assert inspection.performance.really_drives
    lost = {each.name: (each.frozen.value, each.cut.value) for each in inspection.knockouts}
    assert min(lost["braking_demand"] + lost["braking_demand → brake"]) > 50
    assert lost["idle"] == lost["stress → attention"] == (0, 0)
    curves = {(curve.sensor, curve.control): curve.mean for curve in inspection.curves}
    assert curves["braking_demand", "handle"][-1] < -0.9 < 0 < curves["braking_demand", "handle"][0]
    assert not any(sensor == "fatigue" for sensor, _ in curves)


def test_a_sensor_with_few_readings_is_swept_over_those_alone(champion):
    brain = built(**DRIVING | {"attention": {"signal_aspect": 1}})
    narrowed = brain.model_copy(update={"sensors": brain.sensors | {"signal_aspect": (0, 1)}})
    curves = Inspection(champion.model_copy(update={"brain": narrowed}), routes=1).curves
    (curve,) = (each for each in curves if each.sensor == "signal_aspect")
    assert curve.readings == [0, 1, 2, 3] and curve.mean[0] < curve.mean[1] == curve.mean[3]


def test_freezing_a_constant_costs_nothing_and_cutting_it_does(short_experiment):
    nodes = DRIVING | {"one": {"bias": 9}, "attention": {"bias": -3, "one": 6}}
    champion = Champion(name="x", brain=built(**nodes), experiment=short_experiment)
    one = next(each for each in Inspection(champion, routes=4).knockouts if each.name == "one")
    assert one.frozen.value == 0 < one.cut.value


@pytest.mark.parametrize("throttle", [{"bias": -5}, {"bias": 5}], ids=["standing", "flat out"])
def test_a_brain_that_cannot_drive_is_said_not_to(throttle, short_experiment):
    champion = Champion(name="x", brain=built(throttle=throttle), experiment=short_experiment)
    assert "does not really drive" in Inspection(champion, routes=2).driving_text()


@pytest.mark.parametrize(("own", "railways"), [(None, Limits()), (Limits(reaction_s=1), None)])
def test_knockouts_are_driven_with_the_brains_own_limits(own, railways, champion):
    def lost_on(limits):
        experiment = champion.experiment.varied(driver={"limits": limits and limits.model_dump()})
        brain = champion.brain.model_copy(update={"limits": own})
        moved = champion.model_copy(update={"brain": brain, "experiment": experiment})
        return {each.name: each.cut.value for each in Inspection(moved, 2).knockouts}

    assert lost_on(railways)["aws_alert"] == lost_on(own)["aws_alert"] > 0


@pytest.mark.parametrize("activation", Activation.__members__)
def test_every_activation_is_drawn_and_pruned_soundly(
    activation, champion, short_journey, tmp_path
):
    """A node with no upper bound can press a button through a light link."""
    nodes = {"h": {"current_speed": 20}, "emergency_brake": {"bias": -2, "h": 1}}
    brain = built(**DRIVING | nodes).model_copy(
        update={"hidden": {"h": Node(activation=activation)}}
    )
    before, after = (NetworkDriver(each).drive(short_journey) for each in (brain, pruned(brain)))
    assert np.array_equal(before.trace, after.trace)
    save_diagram(champion.model_copy(update={"brain": brain}), tmp_path / "a.svg")
    assert activation in set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_a_pruned_brain_keeps_its_limits():
    brain = built(**CLUTTERED).model_copy(update={"limits": Limits(notches=4)})
    assert pruned(brain).limits == Limits(notches=4)


def test_pruning_never_changes_a_drive(short_journey):
    random, removed = Random(0), 0
    for _ in range(40):
        nodes = {name: dict(inputs) for name, inputs in DRIVING.items()}
        nodes |= {name: {"bias": random.gauss(-1, 1)} for name in ("emergency_brake", *"abcd")}
        for _ in range(10):
            source = random.choice([*STANDARD_SENSORS[:8], *(f"~{name}" for name in nodes)])
            nodes[random.choice(list(nodes))][source] = random.choice([0, 1, 1]) * random.gauss(
                0, 1
            )
        brain = built(**nodes)
        before, after = (NetworkDriver(b).drive(short_journey) for b in (brain, pruned(brain)))
        assert np.array_equal(before.trace, after.trace)
        removed += len(brain.links) - len(pruned(brain).links)
    assert removed > 100


def test_command_prints_draws_and_prunes(cli, champion_file, tmp_path):
    svg, png, copy = (tmp_path / name for name in ("a.SVG", "b.png", "pruned.json"))
    files = ("--diagram", svg, "--curves", png, "--prune", copy)
    done = cli("inspect", champion_file, "--routes", 2, *files)
    assert done.status == 0
    assert NAME in done.out
    assert "dead (vestigial)" in done.out
    assert {NAME, "Braking demand", "dead"} <= set(ElementTree.parse(svg).getroot().itertext())
    assert imread(png)[..., :3].std() > 0.05
    assert not Champion.load(copy).brain.hidden

    compared = cli("inspect", champion_file, "--routes", 2, "--compare", copy, "--json")
    comparison = json.loads(compared.out)["comparison"]
    assert comparison["score_gain"]["value"] == max(comparison["disagreement"].values()) == 0
    assert comparison["weights"]["visibility → dead"] == [1, None]


def test_comparison_shows_what_differs(cli, champion, champion_file, tmp_path):
    deaf = built(**DRIVING | {"acknowledge_aws": {"bias": -1}})
    champion.model_copy(update={"brain": deaf}).save(tmp_path / "deaf.json")
    out = cli("inspect", champion_file, "--routes", 2, "--compare", tmp_path / "deaf.json").out
    assert "points less than the first" in out and "AWS horn → AWS button" in out
    assert "aws" not in out and "_" not in out
    assert all(word in next(n for n in out.splitlines() if "reflex" in n) for word in ("yes", "no"))


@pytest.mark.parametrize(
    ("gains", "words"),
    [
        ([-100, -100, -100], "100.0 points less than the first on every route."),
        ([0, 0], "the same as the first on every route."),
        ([-9, -10, -11], "10.0 points less than the first on average (95% interval: 7.5 to 12.5)"),
        ([1, 2, 3], "2.0 points more than the first on average (95% interval: -0.5 to 4.5)"),
    ],
)
def test_a_comparison_is_put_in_plain_words(gains, words, champion):
    comparison = Comparison(Inspection(champion), champion)
    comparison.score_gain, comparison.disagreement = mean_interval(gains), {"acknowledge_aws": 0.5}
    assert words in comparison.verdict() and "AWS button 0.50" in comparison.verdict()


def test_bad_input_is_named_and_loses_nothing(cli, champion_file, tmp_path):
    before = champion_file.read_bytes()
    for arguments, cause in [
        (["reference"], "no brain"),
        (["published-004"], "did you mean 'published-00"),
        ([champion_file, "--prune", champion_file], "already exists"),
        ([champion_file, "--diagram", champion_file], ".svg or .png"),
        ([champion_file, "--compare", tmp_path / "gone.json"], "gone.json"),
    ]:
        done = cli("inspect", *arguments)
        assert (done.status, cause in done.err) == (2, True), done.err
    assert champion_file.read_bytes() == before
