"""A probe for each behaviour that the papers report, decided by its measured effect."""

from railsim.analysis.effects.what_if import WhatIf
from railsim.analysis.probes import rail_002, rail_003, rail_003b
from railsim.analysis.probes.probe import Finding

PROBES_BY_PAPER = {
    "rail-002": rail_002.PROBES,
    "rail-003": rail_003.PROBES,
    "rail-003b": rail_003b.PROBES,
}
PROBES = {probe.name: probe for probes in PROBES_BY_PAPER.values() for probe in probes}


def run_probes(what_if: WhatIf) -> dict[str, Finding]:
    """The findings of each probe whose sensors and outputs the brain has."""
    return {name: p.run(what_if) for name, p in PROBES.items() if p.applies_to(what_if.brain)}
