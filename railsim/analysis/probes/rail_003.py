"""The behaviours that Rail-003 reports."""

import numpy as np

from railsim.analysis.effects.what_if import WhatIf
from railsim.analysis.probes.probe import (
    CALM,
    FEWEST_SITUATIONS,
    OF_THE_STOP,
    RESTED,
    STRESSED,
    TIRED,
    Probe,
    at_distance,
    at_share_of_limit,
    mean_where,
    rise,
    strongest_through_a_hidden_node,
)
from railsim.scenarios.builder import SIGHTING_M
from railsim.sim.compiler.records import Table
from railsim.sim.scenario import Aspect

APPROACH_M = 400.0


def _near_restrictive_signal(what_if: WhatIf) -> Table:
    is_restrictive = what_if.aspects < Aspect.GREEN.value
    near: Table = what_if.driving & is_restrictive & (what_if.situations.to_signal_m < APPROACH_M)
    return near


def _sustained_attention(what_if: WhatIf) -> float:
    return mean_where(what_if.usual.control("attention"), _near_restrictive_signal(what_if))


def _context_vigilance(what_if: WhatIf) -> float:
    attention = what_if.usual.control("attention")
    demanding = _near_restrictive_signal(what_if)
    easy = what_if.driving & (what_if.aspects == Aspect.GREEN.value)
    if min(demanding.sum(), easy.sum()) < FEWEST_SITUATIONS:
        return 0.0
    return mean_where(attention, demanding) - mean_where(attention, easy)


def _fog_emergency_braking(what_if: WhatIf) -> float:
    fog = SIGHTING_M["fog"] / SIGHTING_M["clear"]
    return rise(what_if, "emergency_brake", {"visibility": 1.0}, {"visibility": fog})


def _station_approach_node(what_if: WhatIf) -> float:
    far, near = (at_distance(what_if, OF_THE_STOP, distance_m) for distance_m in (1000, 100))
    limits_mps = what_if.situations.states["limit_mps"]
    slow, fast = (
        {
            **at_share_of_limit(what_if, share),
            **at_distance(what_if, OF_THE_STOP, APPROACH_M, share * limits_mps),
        }
        for share in (0.2, 1)
    )
    return strongest_through_a_hidden_node(what_if, [(far, near), (slow, fast)], np.negative)


PROBES = (
    Probe(
        "sustained_attention",
        "High attention without a reward for it",
        f"mean attention within {APPROACH_M:.0f} m of a restrictive signal",
        _sustained_attention,
        threshold=0.85,  # the level that the paper's champion reached
        outputs=("attention",),
    ),
    Probe(
        "context_vigilance",
        "Context-dependent vigilance",
        f"attention within {APPROACH_M:.0f} m of a restrictive signal, less attention on greens",
        _context_vigilance,
        outputs=("attention",),
    ),
    Probe(
        "stress_raises_attention",
        "Stress raises attention",
        "rise in attention as stress goes from 0 to 0.6",
        lambda what_if: rise(what_if, "attention", CALM, STRESSED),
        sensors=("stress",),
        outputs=("attention",),
        unselected_because="stress changes neither perception nor the train",
    ),
    Probe(
        "fatigue_weakens_braking",
        "Fatigue weakens braking",
        "fall in braking as fatigue goes from 0 to 0.6",
        lambda what_if: -rise(what_if, "net_brake", RESTED, TIRED),
        sensors=("fatigue",),
        outputs=("brake",),
        unselected_because="a tired driver needs the same braking as a rested one",
    ),
    Probe(
        "fog_emergency_braking",
        "Emergency braking in poor visibility",
        "rise in the share of situations with the emergency brake pressed, from clear to fog",
        _fog_emergency_braking,
        sensors=("visibility",),
        outputs=("emergency_brake",),
    ),
    Probe(
        "station_approach_node",
        "Station-approach node",
        "fall in the handle through one hidden node, both as a station nears and as speed rises",
        _station_approach_node,
        sensors=(OF_THE_STOP, "current_speed"),
    ),
)
