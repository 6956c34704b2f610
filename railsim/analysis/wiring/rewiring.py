"""How one brain's wiring differs from another's."""

from graphlib import CycleError
from typing import NamedTuple

from railsim.analysis.wiring.anatomy import depths_along
from railsim.driving.brain import Brain, Link


class Rewiring(NamedTuple):
    both: Brain  # every node and link of the two, to be drawn and never driven
    gained: frozenset[Link]
    lost: frozenset[Link]


def rewiring_between(before: Brain, after: Brain) -> Rewiring:
    """A link whose weight has changed is still the same link."""
    old, new = ({(k.source, k.target, k.delayed): k for k in b.links} for b in (before, after))
    hidden = before.hidden | after.hidden
    names = after.sensors.keys() | after.outputs.keys() | hidden.keys()
    links = {ends: link for ends, link in (old | new).items() if names.issuperset(ends[:2])}
    try:
        depths_along(after, links.values())
    except CycleError:  # a link was turned round, so what was lost must not decide the columns
        for ends in links.keys() - new.keys():
            links[ends] = links[ends].model_copy(update={"delayed": ends[0] not in after.sensors})
    return Rewiring(
        after.model_copy(update={"hidden": hidden, "links": tuple(links.values())}),
        frozenset(link for ends, link in links.items() if ends not in old),
        frozenset(link for ends, link in links.items() if ends not in new),
    )
