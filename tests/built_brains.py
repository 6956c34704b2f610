"""Small brains written out for tests."""

from railway_kit import STANDARD_SENSORS

from railsim.driving.brain import Brain, Link, Node
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import SENSOR_RANGES

DRIVING = {
    "throttle": {"bias": -0.8, "speed_headroom": 1.7, "brake": -1.6},
    "brake": {"bias": -0.7, "braking_demand": 6.6, "speed_headroom": -4.0},
    "acknowledge_aws": {"bias": -1, "aws_alert": 2},
    "attention": {"bias": 3},
}
"""Enough to make every stop."""


def built(sensors=STANDARD_SENSORS, **nodes):
    """Each keyword is a node, with its `bias` and its weights by source; `~source` is delayed."""
    outputs = [name for name in Output.__members__ if name not in sensors]
    nodes = {name: {"bias": -2} for name in outputs} | nodes
    made = {name: Node(bias=inputs.get("bias", 0)) for name, inputs in nodes.items()}
    return Brain(
        sensors={name: SENSOR_RANGES[name] for name in sensors},
        outputs={name: made[name] for name in outputs},
        hidden={name: node for name, node in made.items() if name not in outputs},
        links=[
            Link(source=source.lstrip("~"), target=target, weight=weight, delayed="~" in source)
            for target, inputs in nodes.items()
            for source, weight in inputs.items()
            if source != "bias"
        ],
    )
