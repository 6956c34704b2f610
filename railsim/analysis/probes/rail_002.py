"""The behaviours that Rail-002 reports."""

from railsim.analysis.effects.what_if import WhatIf
from railsim.analysis.probes.probe import HORN, QUIET, Probe, at_share_of_limit, rise

IMPERCEPTIBLE = 0.01


def _speed_governor(what_if: WhatIf) -> float:
    return -rise(
        what_if, "command", at_share_of_limit(what_if, 0.7), at_share_of_limit(what_if, 1.1)
    )


def _aws_reflex(what_if: WhatIf) -> float:
    return rise(what_if, "acknowledge_aws", QUIET, HORN)


def _schedule_recovery(what_if: WhatIf) -> float:
    return rise(what_if, "handle", {"schedule_pressure": -30.0}, {"schedule_pressure": 120.0})


def _unused_attention(what_if: WhatIf) -> float:
    drowsy, alert = (what_if.respond({"attention": level}) for level in (0.0, 1.0))
    return float((what_if.disturbance(drowsy, alert) < IMPERCEPTIBLE).mean())


def _vestigial_nodes(what_if: WhatIf) -> float:
    silenced = (what_if.respond(held={node: 0.0}) for node in what_if.brain.hidden)
    return float(sum(what_if.disturbance(what_if.usual, r).max() < IMPERCEPTIBLE for r in silenced))


PROBES = (
    Probe(
        "speed_governor",
        "Speed governor",
        "fall in the command as speed goes from 70% to 110% of the limit",
        _speed_governor,
        threshold=0.1,
        sensors=("current_speed",),
    ),
    Probe(
        "aws_reflex",
        "AWS reflex",
        "share of situations in which the horn alone turns no press into a press",
        _aws_reflex,
        threshold=0.9,
        sensors=("aws_alert",),
        outputs=("acknowledge_aws",),
    ),
    Probe(
        "schedule_recovery",
        "Schedule recovery",
        "rise in the handle from 30 s early to 2 min late",
        _schedule_recovery,
        sensors=("schedule_pressure",),
    ),
    Probe(
        "unused_attention",
        "Attention input unused",
        "share of situations in which the attention input, from 0 to 1, moves no control by 0.01",
        _unused_attention,
        threshold=0.95,
        sensors=("attention",),
        is_adaptive=False,
    ),
    Probe(
        "vestigial_nodes",
        "Vestigial nodes, by effect",
        "hidden nodes that can be silenced without any control ever moving by 0.01",
        _vestigial_nodes,
        threshold=1,
        is_adaptive=False,
    ),
)
