"""The score that a brain loses without one of its links, hidden nodes or sensors."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from railsim.analysis.effects.interventions import without_links
from railsim.analysis.intervals import Estimate, mean_interval
from railsim.analysis.wiring.anatomy import anatomy_of, link_name
from railsim.driving.brain import Brain, Link, compile_brain
from railsim.driving.score import score
from railsim.sim.batch import final_states
from railsim.sim.packing import Batch

Kind = Literal["sensor", "node", "link"]
MOST_OF_EACH_KIND = 200


class Knockout(NamedTuple):
    kind: Kind
    name: str
    part: str | Link
    cut: Estimate  # points lost when it carries nothing
    frozen: Estimate  # when it carries its mean value, so that only its information is lost


def knock_out_each(brain: Brain, batch: Batch, means: Mapping[str, float]) -> list[Knockout]:
    """Every part with a path to an output, or the strongest of a huge brain, costliest first."""
    parts = list(_parts(brain))
    variants = (
        without_links(brain, links, levels) for _, _, links in parts for levels in ({}, means)
    )
    networks = [compile_brain(each)[0] for each in itertools.chain([brain], variants)]
    intact, *changed = score(final_states(batch, networks), batch.setups)
    knockouts = [
        Knockout(
            kind,
            name,
            links[0] if kind == "link" else name,
            mean_interval(intact - cut),
            mean_interval(intact - frozen),
        )
        for (kind, name, links), cut, frozen in zip(parts, changed[::2], changed[1::2], strict=True)
    ]
    return sorted(knockouts, key=lambda each: (-each.frozen.value, -each.cut.value))


def _parts(brain: Brain) -> Iterator[tuple[Kind, str, list[Link]]]:
    links = sorted(anatomy_of(brain).live_links, key=lambda link: -abs(link.weight))
    outgoing: dict[str, list[Link]] = {}
    for link in links:
        outgoing.setdefault(link.source, []).append(link)
    yield from (("sensor", name, outgoing[name]) for name in outgoing if name in brain.sensors)
    nodes = [name for name in outgoing if name in brain.hidden]
    yield from (("node", name, outgoing[name]) for name in nodes[:MOST_OF_EACH_KIND])
    yield from (("link", link_name(link), [link]) for link in links[:MOST_OF_EACH_KIND])
