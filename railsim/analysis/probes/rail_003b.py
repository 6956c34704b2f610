"""The behaviours that Rail-003b reports."""

import numpy as np

from railsim.analysis.effects.what_if import WhatIf
from railsim.analysis.probes.probe import (
    CALM,
    HORN,
    OF_THE_SIGNAL,
    QUIET,
    RESTED,
    STRESSED,
    TIRED,
    Probe,
    at_distance,
    rise,
    strongest_through_a_hidden_node,
)
from railsim.sim.scenario import Aspect

STOPPING_M = 200.0
_RED, _YELLOW = ({"signal_aspect": float(aspect)} for aspect in (Aspect.RED, Aspect.YELLOW))


def _familiarity_raises_attention(what_if: WhatIf) -> float:
    return rise(what_if, "attention", {"route_familiarity": 0.1}, {"route_familiarity": 0.9})


def _red_and_yellow(what_if: WhatIf) -> float:
    """A yellow in place of a red also takes away the braking demand that the red made."""
    seen = what_if.situations
    stopping = seen.states["perceived_aspect"] == Aspect.RED.value
    stopping &= (seen.to_signal_m < STOPPING_M) & (seen.to_station_m > 3 * STOPPING_M)
    return -rise(what_if, "command", _YELLOW | {"braking_demand": 0.0}, {}, stopping)


def _reads_the_aspect(what_if: WhatIf) -> float:
    return -rise(what_if, "command", _YELLOW, _RED, what_if.situations.to_signal_m < STOPPING_M)


def _dead_mans_switch(what_if: WhatIf) -> float:
    fit = {"fatigue": 0.0, "cognitive_load": 0.0, "sleepiness": 1.0}
    spent = {"fatigue": 1.0, "cognitive_load": 1.0, "sleepiness": 9.0}
    return rise(what_if, "emergency_brake", fit, spent)


def _eases_near_signals(what_if: WhatIf) -> float:
    far, near = (at_distance(what_if, OF_THE_SIGNAL, distance_m) for distance_m in (900, 100))
    return -rise(what_if, "net_throttle", far, near)


def _arousal_integrator(what_if: WhatIf) -> float:
    return strongest_through_a_hidden_node(what_if, [(RESTED, TIRED), (CALM, STRESSED)], np.abs)


PROBES = (
    Probe(
        "familiarity_raises_attention",
        "Familiarity raises attention",
        "rise in attention as familiarity goes from 0.1 to 0.9",
        _familiarity_raises_attention,
        sensors=("route_familiarity",),
        outputs=("attention",),
    ),
    Probe(
        "red_and_yellow",
        "Different responses to red and yellow",
        f"command within {STOPPING_M:.0f} m of a red, below what a yellow there would have brought",
        _red_and_yellow,
        threshold=0.1,
        sensors=("signal_aspect",),
    ),
    Probe(
        "reads_the_aspect",
        "Red told from yellow by the aspect itself",
        "fall in the command from yellow to red near a signal, with braking demand unchanged",
        _reads_the_aspect,
        sensors=("signal_aspect",),
    ),
    Probe(
        "dead_mans_switch",
        "Dead man's switch",
        "rise in the share of situations with the emergency brake pressed, as fatigue, workload "
        "and sleepiness go from least to most",
        _dead_mans_switch,
        threshold=0.5,
        sensors=("fatigue",),
        outputs=("emergency_brake",),
        unselected_because="an emergency stop neither rests a driver nor earns anything",
    ),
    Probe(
        "fatigue_raises_throttle",
        "Fatigue raises throttle",
        "rise in throttle as fatigue goes from 0 to 0.6",
        lambda what_if: rise(what_if, "net_throttle", RESTED, TIRED),
        sensors=("fatigue",),
        outputs=("throttle",),
        unselected_because="speed is worth the same to a tired driver as to a rested one",
    ),
    Probe(
        "stress_lowers_throttle",
        "Stress lowers throttle",
        "fall in throttle as stress goes from 0 to 0.6",
        lambda what_if: -rise(what_if, "net_throttle", CALM, STRESSED),
        sensors=("stress",),
        outputs=("throttle",),
        unselected_because="stress changes neither perception nor the train",
    ),
    Probe(
        "aws_cuts_throttle",
        "AWS cuts throttle",
        "fall in throttle when the horn sounds",
        lambda what_if: -rise(what_if, "net_throttle", QUIET, HORN),
        threshold=0.1,
        sensors=("aws_alert",),
        outputs=("throttle",),
    ),
    Probe(
        "eases_near_signals",
        "Easing off near signals",
        "fall in throttle as the next signal comes from 900 m to 100 m",
        _eases_near_signals,
        sensors=(OF_THE_SIGNAL,),
        outputs=("throttle",),
    ),
    Probe(
        "arousal_integrator",
        "Arousal integrator",
        "movement of the handle through one hidden node, both by fatigue and by stress",
        _arousal_integrator,
        sensors=("fatigue", "stress"),
        unselected_because="neither fatigue nor stress changes which handle setting is best",
    ),
)
