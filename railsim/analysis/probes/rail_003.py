"""The behaviours that Rail-003 reports."""

import numpy as np

from railsim.analysis.probes.probe import (
    CALM,
    FEWEST_SITUATIONS,
    RESTED,
    STRESSED,
    TIRED,
    Probe,
    at_share_of_limit,
    mean_where,
    rise,
    strongest_relay,
)
from railsim.analysis.what_if import Bench
from railsim.scenarios.builder import SIGHTING_M
from railsim.sim.compiler.records import Table
from railsim.sim.scenario import Aspect

APPROACH_M = 400.0


def _near_restrictive_signal(bench: Bench) -> Table:
    seen = bench.situations
    restrictive = seen.states["aspect"] < Aspect.GREEN.value
    near: Table = seen.moving & restrictive & (seen.to_signal_m < APPROACH_M)
    return near


def _sustained_attention(bench: Bench) -> float:
    return mean_where(bench.usual.control("attention"), _near_restrictive_signal(bench))


def _context_vigilance(bench: Bench) -> float:
    seen, attention = bench.situations, bench.usual.control("attention")
    demanding = _near_restrictive_signal(bench)
    easy = seen.moving & (seen.states["aspect"] == Aspect.GREEN.value)
    if min(demanding.sum(), easy.sum()) < FEWEST_SITUATIONS:
        return 0.0
    return mean_where(attention, demanding) - mean_where(attention, easy)


def _fog_emergency_braking(bench: Bench) -> float:
    fog = SIGHTING_M["fog"] / SIGHTING_M["clear"]
    return rise(bench, "emergency_brake", {"visibility": 1.0}, {"visibility": fog})


def _station_approach_node(bench: Bench) -> float:
    far, near = {"distance_to_station": 1000.0}, {"distance_to_station": 100.0}
    slow, fast = (
        {**at_share_of_limit(bench, share), "distance_to_station": APPROACH_M} for share in (0.2, 1)
    )
    return strongest_relay(bench, [(far, near), (slow, fast)], np.negative)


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
        lambda bench: rise(bench, "attention", CALM, STRESSED),
        sensors=("stress",),
        outputs=("attention",),
        unselected_because="stress changes neither perception nor the train",
    ),
    Probe(
        "fatigue_weakens_braking",
        "Fatigue weakens braking",
        "fall in braking as fatigue goes from 0 to 0.6",
        lambda bench: -rise(bench, "braking", RESTED, TIRED),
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
        sensors=("distance_to_station", "current_speed"),
    ),
)
