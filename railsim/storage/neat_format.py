"""neat-python's JSON format for a network, to and from the data of a champion file.

That format numbers its inputs and outputs without naming them. The names, and all else that a
champion file holds, go under `railsim` in its metadata.
"""

from collections import Counter
from graphlib import TopologicalSorter
from pathlib import PurePath
from typing import Any, Literal

from pydantic import Field, field_validator

from railsim.driving.brain import Brain, Link, Node
from railsim.files.checking import Checked, check, unknown
from railsim.files.errors import UserError, blaming
from railsim.scenarios.bundled import is_bundled
from railsim.scenarios.experiments.evolution_settings import (
    MAX_LINKS,
    MAX_NODES,
    OutputName,
    SensorName,
    SensorRange,
)
from railsim.scenarios.experiments.experiment import (
    DEFAULT_EXPERIMENT,
    HUMAN_EXPERIMENT,
    Experiment,
    experiment_names,
    load_experiment,
)
from railsim.scenarios.experiments.limits import Limits
from railsim.sim.network.activations import Activation

FORMAT_VERSION = "1.0"
ASSUMED_EXPERIMENTS = (DEFAULT_EXPERIMENT, HUMAN_EXPERIMENT)
"""A file that names no experiment is taken for the one of these that has as many sensors."""
_ALWAYS_ZERO = Node(activation="clamped")


class _Function(Checked):
    name: str
    custom: bool = False


class _Node(Checked):
    id: int
    type: Literal["input", "hidden", "output"]
    activation: _Function = _Function(name="identity")
    aggregation: _Function = _Function(name="sum")
    bias: float = 0.0
    response: float = 1.0


class _Connection(Checked):
    source: int = Field(alias="from")
    target: int = Field(alias="to")
    weight: float
    enabled: bool


class _Topology(Checked):
    num_inputs: int
    num_outputs: int
    input_keys: tuple[int, ...]
    output_keys: tuple[int, ...]


class _Network(Checked):
    format_version: str
    network_type: str
    metadata: dict[str, Any]
    topology: _Topology
    nodes: tuple[_Node, ...] = Field(max_length=2 * MAX_NODES)
    connections: tuple[_Connection, ...] = Field(max_length=MAX_LINKS)

    @field_validator("format_version")
    @classmethod
    def _is_known(cls, version: str) -> str:
        if version.partition(".")[0] != FORMAT_VERSION.partition(".")[0]:
            raise ValueError(f"railsim reads version {FORMAT_VERSION}, not {version:.20}")
        return version


class _Railsim(Checked):
    """`metadata.railsim`. What is left out is as the API gives it to a controller."""

    name: str | None = None
    experiment: Any = None  # a bundled name, or every setting
    sensors: tuple[SensorName, ...] | None = None
    ranges: dict[SensorName, SensorRange] = Field(default_factory=dict)
    outputs: tuple[OutputName, ...] | None = None
    hidden: dict[int, str] = Field(default_factory=dict)
    limits: Limits | None = None
    champion: dict[str, Any] = Field(default_factory=dict)  # the rest of a champion file


def is_neat_network(data: dict[str, Any]) -> bool:
    return "network_type" in data and "format" not in data


def champion_data_from(data: dict[str, Any], source: object) -> dict[str, Any]:
    if (kind := data["network_type"]) not in ("feedforward", "recurrent"):
        raise UserError(
            f"{source}: railsim runs feedforward and recurrent networks, not {kind!r:.40}"
        )
    network = check(_Network, data, source)
    own = check(_Railsim, network.metadata.get("railsim", {}), f"{source}: metadata.railsim")
    with blaming(source):
        experiment = _experiment(own, len(network.topology.input_keys))
        brain = _brain(network, own, experiment)
    defaults = {
        "format": "railsim-champion",
        "version": 1,
        "name": PurePath(str(source)).stem[:200],
        "note": f"From neat-python, with the sensors of '{experiment.name}'.",
        "created": network.metadata.get("created_timestamp", "1970-01-01T00:00:00Z"),
    }
    named = {"name": own.name} if own.name else {}
    return defaults | own.champion | named | {"brain": brain, "experiment": experiment}


def _experiment(own: _Railsim, input_count: int) -> Experiment:
    if isinstance(name := own.experiment, str):
        if not is_bundled("experiment", name):
            raise UserError(unknown("experiment", name, experiment_names()))
        return load_experiment(name)
    if own.experiment is not None:
        return check(Experiment, own.experiment, "metadata.railsim.experiment")
    assumed = [load_experiment(name) for name in ASSUMED_EXPERIMENTS]
    fitting = (each for each in assumed if len(each.network.sensors) == input_count)
    return assumed[0] if own.sensors else next(fitting, assumed[0])


def _sensors(own: _Railsim, experiment: Experiment) -> dict[str, tuple[float, float]]:
    usual = experiment.network
    names = usual.sensors if own.sensors is None else own.sensors
    chosen = usual.model_copy(update={"sensors": names, "ranges": usual.ranges | own.ranges})
    return chosen.sensor_ranges()


def _named(keys: tuple[int, ...], names: list[str], what: str, where: str) -> dict[int, str]:
    if len(keys) != len(set(names)):
        raise UserError(
            f"the network has {len(keys)} {'inputs' if what == 'sensors' else what}, but {where} "
            f"{len(set(names))} {what}; give its experiment, or its {what} in order, in the "
            f'metadata, as in {{"railsim": {{"{what}": ["{names[0] if names else ""}", ...]}}}}'
        )
    return dict(zip(keys, dict.fromkeys(names), strict=True))


def _brain(network: _Network, own: _Railsim, experiment: Experiment) -> Brain:
    topology, sensors = network.topology, _sensors(own, experiment)
    nodes = {node.id: node for node in network.nodes if node.type != "input"}
    for keys in ([n.id for n in network.nodes], topology.input_keys + topology.output_keys):
        for key, _ in filter(lambda item: item[1] > 1, Counter(keys).items()):
            raise UserError(f"node {key} is listed twice")

    def where(given: object) -> str:
        return "its metadata names" if given else f"the experiment '{experiment.name}' has"

    inputs = _named(topology.input_keys, list(sensors), "sensors", where(own.sensors))
    output_names = list(own.outputs or experiment.network.outputs)
    outputs = _named(topology.output_keys, output_names, "outputs", where(own.outputs))
    hidden = {key: own.hidden.get(key, f"h{key}") for key in sorted(nodes.keys() - outputs.keys())}
    if len(set(hidden.values())) < len(hidden) or hidden.keys() & inputs.keys():
        raise UserError("a hidden node has the name or the number of another node")
    names = inputs | outputs | hidden

    is_recurrent = network.network_type == "recurrent"
    connections = [each for each in network.connections if each.enabled]
    fan_in, links = Counter(each.target for each in connections), []
    for each in connections:
        if each.target not in nodes or not (each.source in names or is_recurrent):
            raise UserError(f"the connection from {each.source} to {each.target} lacks a node")
        if each.source in names:  # a recurrent network leaves out nodes that stay at 0
            node = nodes[each.target]
            share = 1 / fan_in[node.id] if node.aggregation.name == "mean" else 1
            link = {
                "source": names[each.source],
                "target": names[each.target],
                "weight": each.weight * node.response * share,
                "delayed": is_recurrent and each.source not in inputs,
            }
            links.append(link)
    parts = {
        "sensors": sensors,
        "outputs": {n: _node(nodes[k]) if k in nodes else _ALWAYS_ZERO for k, n in outputs.items()},
        "hidden": {name: _node(nodes[key]) for key, name in hidden.items()},
        "links": links,
        "limits": own.limits if "limits" in own.model_fields_set else experiment.driver.limits,
    }
    return check(Brain, parts, "as a railsim network")


def _node(node: _Node) -> dict[str, Any]:
    for kind, function, known in (
        ("activation", node.activation, list(Activation.__members__)),
        ("aggregation", node.aggregation, ["sum", "mean"]),
    ):
        if function.custom or function.name not in known:
            raise UserError(
                f"node {node.id} has the {'custom ' * function.custom}{kind} "
                f"'{function.name:.60}', and railsim has only neat-python's {', '.join(known)}"
            )
    return {"bias": node.bias, "activation": node.activation.name}


def neat_data_from(champion: dict[str, Any]) -> dict[str, Any]:
    """Nodes are in an order in which neat-python's own network classes can work them out."""
    rest = dict(champion)
    brain = Brain.model_validate(rest.pop("brain"))
    nodes = brain.outputs | brain.hidden
    keys = {name: -number for number, name in enumerate(brain.sensors, 1)}
    keys |= {name: number for number, name in enumerate(nodes)}
    between_nodes = [link for link in brain.links if link.source in nodes]
    _refuse_mixed_timing(between_nodes)
    order = TopologicalSorter({name: list[str]() for name in nodes})
    for link in between_nodes:
        if not link.delayed:
            order.add(link.target, link.source)

    own = _Railsim(
        name=rest.pop("name"),
        experiment=rest.pop("experiment"),
        sensors=tuple(brain.sensors),
        ranges=brain.sensors,
        outputs=tuple(brain.outputs),
        hidden={keys[name]: name for name in brain.hidden},
        limits=brain.limits,
        champion=rest,
    )
    worked_out = [
        _Node(
            id=keys[name],
            type="output" if name in brain.outputs else "hidden",
            activation=_Function(name=nodes[name].activation),
            bias=nodes[name].bias,
        )
        for name in order.static_order()
    ]
    given = [
        _Node(id=keys[name], type="input", aggregation=_Function(name="none"))
        for name in brain.sensors
    ]
    return {
        "format_version": FORMAT_VERSION,
        "network_type": "recurrent" if any(x.delayed for x in brain.links) else "feedforward",
        "metadata": {"created_timestamp": rest["created"], "railsim": own.model_dump(mode="json")},
        "topology": {
            "num_inputs": len(brain.sensors),
            "num_outputs": len(brain.outputs),
            "input_keys": [keys[name] for name in brain.sensors],
            "output_keys": [keys[name] for name in brain.outputs],
        },
        "nodes": [node.model_dump() for node in worked_out + given],
        "connections": [
            {"from": keys[x.source], "to": keys[x.target], "weight": x.weight, "enabled": True}
            for x in brain.links
        ],
    }


def _refuse_mixed_timing(between_nodes: list[Link]) -> None:
    by_timing = {link.delayed: f"{link.source} -> {link.target}" for link in between_nodes}
    if len(by_timing) > 1:
        raise UserError(
            f"its link {by_timing[True]} is delayed by a tick and {by_timing[False]} is not, but "
            "neat-python delays either all links between nodes or none"
        )
