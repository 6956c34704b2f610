"""Whether a claimed behaviour holds among the champions of one arm."""

import statistics
from enum import StrEnum
from typing import NamedTuple

from railsim.analysis.intervals import Estimate, share_interval
from railsim.analysis.probes import PROBES
from railsim.analysis.probes.probe import Probe
from railsim.analysis.study.measuring import ArmResult

FEWEST_DRIVERS = 5
RULES = (
    f"A behaviour is reproduced when more than half of at least {FEWEST_DRIVERS} driving champions "
    "show it, and the interval of that share lies above the interval for unevolved networks. "
    "Claims that something goes unused need only the first. Failing that, a claim is untestable "
    "when nothing selects for it, which is so only for drivers without a person's limits. It is "
    "not reproduced when the interval lies below one half, and otherwise unclear."
)


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    NOT_REPRODUCED = "not reproduced"
    UNCLEAR = "unclear"
    UNTESTABLE = "untestable"


class Tally(NamedTuple):
    probe: Probe
    shown_by: int
    reversed_in: int
    drivers: int
    median_effect: float | None
    unevolved: Estimate
    # Whether they drive or not. No verdict rests on these.
    shown_by_any: int
    champions: int
    has_limits: bool = False  # then stress, fatigue and workload all change what a driver can do

    @property
    def share(self) -> Estimate:
        return share_interval(self.shown_by, self.drivers)

    @property
    def verdict(self) -> Verdict:
        beats_chance = self.share.low > self.unevolved.high or not self.probe.is_adaptive
        if self.drivers >= FEWEST_DRIVERS and self.share.value > 0.5 and beats_chance:
            return Verdict.REPRODUCED
        if self.probe.unselected_because and not self.has_limits:
            return Verdict.UNTESTABLE
        return Verdict.NOT_REPRODUCED if self.share.high < 0.5 else Verdict.UNCLEAR

    @property
    def figure(self) -> str:
        opposite = f", reversed in {self.reversed_in}" if self.reversed_in else ""
        parts = [f"{self.shown_by} of {self.drivers}{opposite}" if self.drivers else "none drives"]
        if self.drivers < min(FEWEST_DRIVERS, self.champions):
            parts.append(f"{self.shown_by_any} of all {self.champions}")
        return "; ".join([*parts, f"unevolved {self.unevolved.value:.0%}"])


def tallies(result: ArmResult) -> dict[str, Tally]:
    """One for each probe that applies to the arm's networks."""
    found = {}
    for name in result.champions[0].findings:
        findings = [each.findings[name] for each in result.drivers]
        chance = [net[name].fires for each in result.champions for net in each.unevolved]
        found[name] = Tally(
            probe=PROBES[name],
            shown_by=sum(finding.fires for finding in findings),
            reversed_in=sum(finding.reversed for finding in findings),
            drivers=len(findings),
            median_effect=statistics.median(f.effect for f in findings) if findings else None,
            unevolved=share_interval(sum(chance), len(chance)),
            shown_by_any=sum(each.findings[name].fires for each in result.champions),
            champions=len(result.champions),
            has_limits=result.arm.experiment.driver.limits is not None,
        )
    return found
