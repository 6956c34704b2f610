"""Removes whatever provably cannot affect a brain's driving, on any route."""

import math
from pathlib import Path

from railsim.analysis.wiring.anatomy import BUTTONS, anatomy_of
from railsim.driving.brain import Brain, Link, Node
from railsim.storage.champion import Champion

_ROUNDING_MARGIN = 1e-3
_SPANS = {"tanh": (-1.0, 1.0), "clamped": (-1.0, 1.0), "relu": (0.0, math.inf)}
"""Of the values that do not lie from 0 to 1."""
_NEVER_PRESSED = Node(bias=-1.0)


def pruned(brain: Brain) -> Brain:
    """The remaining links keep their order, so every sum keeps its last bit."""
    live = anatomy_of(brain).live_links
    idle = {name for name in BUTTONS if name in brain.outputs and _is_idle(brain, name, live)}
    outputs = {name: _NEVER_PRESSED if name in idle else n for name, n in brain.outputs.items()}
    links = tuple(link for link in live if link.target not in idle)
    anatomy = anatomy_of(brain.model_copy(update={"links": links}))
    hidden = {name: node for name, node in brain.hidden.items() if name not in anatomy.vestigial}
    kept = {"outputs": outputs, "hidden": hidden, "links": tuple(anatomy.live_links)}
    return brain.model_copy(update=kept)


def save_pruned(champion: Champion, path: Path) -> str:
    """Returns a sentence on what was removed."""
    before, after = champion.brain, pruned(champion.brain)
    champion.model_copy(update={"brain": after, "name": f"{champion.name:.190}, pruned"}).save(path)
    return (
        f"Pruned from {len(before.links)} links to {len(after.links)}, and from "
        f"{len(before.hidden)} hidden nodes to {len(after.hidden)}: {path}"
    )


def _is_idle(brain: Brain, button: str, links: list[Link]) -> bool:
    """Whether a button feeds nothing, and no values of its sources could press it."""
    node, nodes = brain.outputs[button], brain.outputs | brain.hidden
    if node.activation == "gauss" or any(link.source == button for link in links):
        return False
    highest, size = node.bias, 1.0 + abs(node.bias)
    for link in links:
        if link.target == button:
            activation = nodes[link.source].activation if link.source in nodes else "sensor"
            highest += max(link.weight * end for end in _SPANS.get(activation, (0.0, 1.0)))
            size += abs(link.weight)
    return highest < -_ROUNDING_MARGIN * size
