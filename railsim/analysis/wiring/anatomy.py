"""What can be told from a brain's wiring alone."""

from collections.abc import Callable, Iterable
from functools import partial
from graphlib import TopologicalSorter
from typing import NamedTuple

from railsim.driving.brain import Brain, Link
from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
from railsim.sim.state import Controls

BUTTONS = [output.name for output in Output if Controls.__annotations__[output.control] is bool]


class Anatomy(NamedTuple):
    links_into: dict[str, list[Link]]  # for each output and hidden node, strongest first
    live_nodes: set[str]  # the outputs, and each sensor and node with a path to one
    live_links: list[Link]  # those on a path to an output
    vestigial: list[str]  # hidden nodes with no path to an output
    unused_sensors: list[str]  # likewise
    depth: int  # the most hidden nodes that a signal passes through within one tick


def anatomy_of(brain: Brain) -> Anatomy:
    links_into: dict[str, list[Link]] = {name: [] for name in brain.outputs | brain.hidden}
    for link in sorted(brain.links, key=lambda link: -abs(link.weight)):
        links_into[link.target].append(link)
    live, unexplored = set(brain.outputs), list(brain.outputs)
    while unexplored:
        sources = {link.source for link in links_into.get(unexplored.pop(), ()) if link.weight}
        unexplored += sources - live
        live |= sources
    live_links = [link for link in brain.links if link.weight and link.target in live]
    return Anatomy(
        links_into=links_into,
        live_nodes=live,
        live_links=live_links,
        vestigial=[name for name in brain.hidden if name not in live],
        unused_sensors=[name for name in brain.sensors if name not in live],
        depth=max(depths_along(brain, live_links).values(), default=0),
    )


def link_name(link: Link, word_for: Callable[[str], str] = str) -> str:
    return f"{word_for(link.source)} → {word_for(link.target)}" + " (delayed)" * link.delayed


def label_of(brain: Brain, part: str | Link) -> str:
    """What people are shown in place of a name from the file."""
    if isinstance(part, Link):
        return link_name(part, partial(label_of, brain))
    if part in brain.sensors:
        return Sensor[part].label
    return Output[part].label if part in brain.outputs else part


def depths_along(brain: Brain, links: Iterable[Link]) -> dict[str, int]:
    """For each node, the most hidden nodes that a signal has met within a tick on leaving it."""
    sources: dict[str, list[str]] = {name: [] for name in brain.outputs}
    for link in links:
        sources.setdefault(link.target, []).extend([link.source] * (not link.delayed))
    depths: dict[str, int] = {}
    for name in TopologicalSorter(sources).static_order():
        before = max((depths[source] for source in sources.get(name, ())), default=0)
        depths[name] = before + (name in brain.hidden)
    return depths
