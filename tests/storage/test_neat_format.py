"""Networks to and from neat-python's JSON format, checked against neat-python itself."""

import json
import re
import shutil
from pathlib import Path
from random import Random

import neat
import numpy as np
import pytest
from neat.export import export_network_json
from neat.export.json_format import validate_json

from railsim import api
from railsim.api.policy import ChampionPolicy
from railsim.files.errors import UserError
from railsim.scenarios.bundled import bundled_files
from railsim.sim.network.activations import Activation
from railsim.storage.catalogue import open_driver
from railsim.storage.champion import Champion
from railsim.storage.library.edits import rename
from railsim.storage.library.entry import Home, champions_dir, read_entry

ACTIVATIONS = neat.activations.ActivationFunctionSet()
AGGREGATIONS = neat.aggregations.AggregationFunctionSet()
CLASSES = {"feedforward": neat.nn.FeedForwardNetwork, "recurrent": neat.nn.RecurrentNetwork}


def stock_network(kind="feedforward", inputs=18, seed=0):
    """Five outputs, of which the last is never worked out, and four hidden nodes."""
    random, known, nodes = Random(seed), list(range(-1, -inputs - 1, -1)), []
    order = [40, 7, 0, 12, 1, 9, 2, 3]
    for key in order:
        sources = random.sample(known + [*order, 4, 99] * (kind == "recurrent"), 5)
        activation = ACTIVATIONS.get(random.choice(list(Activation.__members__)))
        aggregation = AGGREGATIONS.get(random.choice(["sum", "mean"]))
        links = [(source, random.uniform(-0.6, 0.6)) for source in dict.fromkeys(sources)]
        bias, response = random.uniform(-0.3, 0.3), random.uniform(0.5, 1.5)
        nodes.append((key, activation, aggregation, bias, response, links))
        known += [key] * 3 * (kind == "feedforward")
    return CLASSES[kind](list(range(-1, -inputs - 1, -1)), [0, 1, 2, 3, 4], nodes)


def rebuilt_by_neat(data):
    nodes = [
        (
            node["id"],
            ACTIVATIONS.get(node["activation"]["name"]),
            AGGREGATIONS.get(node["aggregation"]["name"]),
            node["bias"],
            node["response"],
            [(x["from"], x["weight"]) for x in data["connections"] if x["to"] == node["id"]],
        )
        for node in data["nodes"]
        if node["type"] != "input"
    ]
    topology = data["topology"]
    return CLASSES[data["network_type"]](topology["input_keys"], topology["output_keys"], nodes)


def assert_same_outputs(stock, path):
    policy, random = ChampionPolicy(path), np.random.default_rng(0)
    for readings in random.random((20, len(stock.input_nodes)), np.float32):
        expected = stock.activate(readings.tolist())
        assert policy(readings)[: len(expected)] == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("name", bundled_files("champion"))
def test_a_champion_passes_the_validator_and_reads_back_whole(cli, tmp_path, name):
    path = tmp_path / "net.json"
    assert cli("export-brain", name, "--out", path).status == 0
    data = json.loads(path.read_bytes())
    assert validate_json(data)
    assert Champion.load(path) == open_driver(name).champion
    assert api.evaluate(path, routes=2) == api.evaluate(name, routes=2)
    assert_same_outputs(rebuilt_by_neat(data), path)
    path.write_text(json.dumps(data, sort_keys=True))  # as many tools save JSON
    assert Champion.load(path) == open_driver(name).champion


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("seed", range(4))
def test_a_stock_network_gives_the_same_outputs_there_and_back(tmp_path, kind, seed):
    export_network_json(stock_network(kind, seed=seed), tmp_path / "stock.json")
    assert_same_outputs(stock_network(kind, seed=seed), tmp_path / "stock.json")
    api.export_brain(tmp_path / "stock.json", path := tmp_path / "again.json")
    assert_same_outputs(rebuilt_by_neat(json.loads(path.read_bytes())), tmp_path / "stock.json")


def test_a_stock_network_has_the_sensors_and_limits_that_the_api_gave_it(tmp_path):
    def opened(inputs, own=None):
        metadata = {"fitness": 3.0} | ({"railsim": own} if own else {})
        export_network_json(stock_network(inputs=inputs), tmp_path / "mine.json", metadata)
        return Champion.load(tmp_path / "mine.json")

    for name, own in (("railsim", None), ("human", None), ("night-shift-human", True)):
        experiment = api.load_experiment(name)
        champion = opened(len(experiment.network.sensors), own and {"experiment": name})
        assert (champion.name, champion.experiment) == ("mine", experiment)
        assert list(champion.brain.sensors.items()) == [*experiment.network.sensor_ranges().items()]
        assert champion.brain.limits == experiment.driver.limits
    sensors = ["gradient", "current_speed", "aws_alert", "stress", "fatigue"]
    assert list(opened(5, {"sensors": sensors}).brain.sensors) == sensors
    with pytest.raises(UserError, match="5 inputs, but the experiment 'railsim' has 18 sensors"):
        opened(5)


def test_a_drivers_own_limits_travel_whatever_its_experiment_has(tmp_path, fixtures_dir):
    data = json.loads((fixtures_dir / "champion-v1.json").read_bytes())
    for own, experiments in (({"reaction_s": 1.5}, None), (None, {"reaction_s": 2})):
        data["brain"]["limits"], data["experiment"]["driver"]["limits"] = own, experiments
        (tmp_path / "champion.json").write_text(json.dumps(data))
        api.export_brain(tmp_path, tmp_path / "net.json")
        limits = Champion.load(tmp_path / "net.json").brain.limits
        assert (limits and limits.reaction_s) == (own and 1.5)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda d: d["nodes"][0]["activation"].update(name="sin"), "40 has the activation 'sin'"),
        (lambda d: d["nodes"][1]["activation"].update(custom=True), "7 has the custom activation"),
        (lambda d: d["nodes"][0]["aggregation"].update(name="max"), "the aggregation 'max'"),
        (lambda d: d.update(network_type="ctrnn"), "not 'ctrnn'"),
        (lambda d: d.update(format_version="2.0"), "not 2.0"),
        (lambda d: d["nodes"].append(d["nodes"][0]), "node 40 is listed twice"),
        (lambda d: d["connections"][0].update({"from": 77}), "from 77 to 40 lacks a node"),
        (lambda d: d["connections"][0].update({"from": 40}), "form a cycle"),
        (lambda d: d["topology"]["output_keys"].pop(), "4 outputs, but the experiment"),
        (lambda d: d["metadata"].update(railsim={"experiment": "humen"}), "mean 'human'"),
    ],
)
def test_what_railsim_cannot_run_is_refused_by_name(cli, tmp_path, spoil, message):
    spoil(data := json.loads(export_network_json(stock_network())))
    (path := tmp_path / "net.json").write_text(json.dumps(data))
    status, _, said = cli("evaluate", path)
    assert status == 2 and message in said and "net.json" in said


def test_what_neat_python_cannot_run_is_refused_and_nothing_is_replaced(
    cli, tmp_path, fixtures_dir
):
    data = json.loads((fixtures_dir / "champion-v1.json").read_bytes())
    data["brain"]["hidden"] |= {"a": {}, "b": {}}
    data["brain"]["links"] += [
        {"source": "a", "target": "b", "weight": 1},
        {"source": "b", "target": "a", "weight": 1, "delayed": True},
    ]
    (mixed := tmp_path / "mixed.json").write_text(json.dumps(data))
    out = tmp_path / "net.json"
    assert "link b -> a is delayed" in cli("export-brain", mixed, "--out", out).err
    assert "reference driver" in cli("export-brain", "reference", "--out", out).err
    assert not out.exists()
    assert "--overwrite" in cli("export-brain", "champion", "--out", mixed).err


def test_such_a_file_is_a_driver_anywhere(cli, tmp_path, tiny_experiment):
    champions_dir().mkdir()
    path = champions_dir() / "mine.json"
    own = {"experiment": tiny_experiment.model_dump(mode="json")}
    export_network_json(stock_network(), path, {"railsim": own, "fitness": 7})
    assert cli("inspect", path, "--routes", 1).status == 0
    assert (
        cli("render", path, "--at", 1, "--view", "brain", "--out", tmp_path / "a.png").status == 0
    )
    convoy = tiny_experiment.varied(signalling={"trains_ahead": [path]})
    assert api.record("reference", convoy).journey.drivers_ahead == ("mine",)
    rename(read_entry(path, Home.SAVED), "Renamed")
    assert read_entry(path, Home.SAVED).name == "Renamed"
    data = json.loads(path.read_bytes())
    assert validate_json(data) and data["metadata"]["fitness"] == 7


def test_the_manuals_round_trip_scores_the_same_in_both(tmp_path, monkeypatch):
    docs = Path(__file__).parents[2] / "docs"
    (example,) = re.findall(
        r"```python\n(.*?)```", (docs / "neat-python.md").read_text("utf-8"), re.S
    )
    (tmp_path / "docs").mkdir()
    shutil.copy(docs / "neat-python.ini", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    exec(example, names := {})
    assert names["in_railsim"] == pytest.approx(names["winner"].fitness, abs=0.5)
    assert names["in_railsim"] > 5 and Champion.load(Path("mine-again.json")).name == "mine"


def test_a_disabled_connection_carries_nothing(tmp_path):
    data = json.loads(export_network_json(stock_network()))
    data["connections"].append({"from": 3, "to": 40, "weight": 5.0, "enabled": False})
    (tmp_path / "net.json").write_text(json.dumps(data))
    assert_same_outputs(stock_network(), tmp_path / "net.json")
