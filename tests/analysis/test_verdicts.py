import pytest

from railsim.analysis.intervals import Estimate, share_interval
from railsim.analysis.probes import PROBES
from railsim.analysis.probes.probe import Finding
from railsim.analysis.study.measuring import ArmResult, Measured
from railsim.analysis.study.plan import arm_of
from railsim.analysis.study.scenario_counts import Gap, Measure
from railsim.analysis.study.tables import Cell, Grid
from railsim.analysis.study.verdicts import Tally, tallies
from railsim.scenarios.experiments.experiment import load_experiment


@pytest.mark.parametrize(
    ("probe", "shown_by", "drivers", "by_chance", "verdict"),
    [
        ("aws_reflex", 9, 10, 3, "reproduced"),
        ("aws_reflex", 9, 10, 70, "unclear"),
        ("aws_reflex", 4, 4, 0, "unclear"),
        ("aws_reflex", 4, 10, 3, "unclear"),
        ("aws_reflex", 1, 10, 3, "not reproduced"),
        ("aws_reflex", 0, 0, 3, "unclear"),
        ("unused_attention", 9, 10, 70, "reproduced"),
        ("dead_mans_switch", 0, 10, 3, "untestable"),
        ("dead_mans_switch", 10, 10, 3, "reproduced"),
    ],
)
def test_verdict_on_a_behaviour(probe, shown_by, drivers, by_chance, verdict):
    tally = Tally(PROBES[probe], shown_by, 0, drivers, 0.0, share_interval(by_chance, 100), 10, 10)
    assert tally.verdict == verdict


@pytest.mark.parametrize(
    ("published", "low", "high", "verdict"),
    [
        (4, 0.5, 2, "reproduced"),
        (4, -1, 2, "not reproduced"),
        (4, -1, 5, "unclear"),
        (4, float("nan"), float("nan"), "unclear"),
        (-21, -9, -1, "reproduced"),
        (-21, 1, 30, "not reproduced"),
    ],
)
def test_verdict_on_a_difference(published, low, high, verdict):
    assert Gap(Measure("", float, published), 0, 0, Estimate(0, low, high, 10)).verdict == verdict


def test_too_few_seeds_settle_no_difference():
    assert Gap(Measure("", float, 4), 0, 0, Estimate(5, 5, 5, 2)).verdict == "unclear"


def test_only_champions_that_drive_are_counted():
    def champion(drives, fires):
        performance = type("Performance", (), {"really_drives": drives})
        findings = {"aws_reflex": Finding(float(fires), fires, False)}
        return Measured(performance, {}, findings, [findings], {})

    champions = [champion(True, True), champion(True, False), *[champion(False, True)] * 2]
    tally = tallies(ArmResult(arm_of(load_experiment(), "own", [0]), [], champions, {}))[
        "aws_reflex"
    ]
    assert tally.figure == "1 of 2; 3 of all 4; unevolved 75%"


@pytest.mark.parametrize(
    ("experiment", "verdict"),
    [
        ("railsim", "untestable"),
        ("human", "not reproduced"),
        ("night-shift-human", "not reproduced"),
    ],
)
def test_claims_about_stress_and_fatigue_get_verdicts_under_a_persons_limits(experiment, verdict):
    absent = {name: Finding(0, False, False) for name, p in PROBES.items() if p.unselected_because}
    champion = Measured(type("Performance", (), {"really_drives": True}), {}, absent, [absent], {})
    arm = arm_of(load_experiment(experiment), "own", [0])
    found = tallies(ArmResult(arm, [], [champion] * 10, {}))
    assert [tally.verdict for tally in found.values()] == [verdict] * 6


def test_names_cannot_break_a_markdown_table():
    text = Grid("T", ["a|b"], [[Cell("<i>\n*x*")]]).markdown()
    assert text.splitlines()[2:] == [r"| a\|b |", "| --- |", r"| \<i\> \*x\* |"]
