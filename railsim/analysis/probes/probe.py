"""What a probe is, and the measurements that several of them share."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from railsim.analysis.effects.what_if import Settings, WhatIf
from railsim.driving.brain import Brain
from railsim.sim.compiler.records import Table
from railsim.sim.railway.cab import HANDLE_NOTICED

NOTICEABLE = 0.05
"""A twentieth of a control's travel."""
FEWEST_SITUATIONS = 10

RESTED, TIRED = {"fatigue": 0.0}, {"fatigue": 0.6}  # twelve minutes since the last stop
CALM, STRESSED = {"stress": 0.0}, {"stress": 0.6}  # two incidents
QUIET, HORN = ({"aws_alert": level, "sunflower": 0.0} for level in (0.0, 1.0))  # as at a magnet
OF_THE_SIGNAL = ("distance_to_signal", "signal_nearness", "signal_urgency")
OF_THE_STOP = ("distance_to_station", "stop_nearness", "stop_urgency")


class Finding(NamedTuple):
    effect: float
    fires: bool
    reversed: bool  # as large an effect the other way

    @property
    def word(self) -> str:
        return "yes" if self.fires else "reversed" if self.reversed else "no"


class Probe(NamedTuple):
    name: str
    title: str
    method: str  # what `measure` returns
    measure: Callable[[WhatIf], float]
    threshold: float = NOTICEABLE
    sensors: tuple[str | tuple[str, ...], ...] = ()  # of a group, any one will do
    outputs: tuple[str, ...] = ()
    is_adaptive: bool = True  # the paper credits it to selection, so chance must not explain it
    unselected_because: str = ""  # why nothing favours it in a driver with no limits, if so

    def applies_to(self, brain: Brain) -> bool:
        groups = ([each] if isinstance(each, str) else each for each in self.sensors)
        has_sensors = all(brain.sensors.keys() & group for group in groups)
        return has_sensors and set(self.outputs) <= set(brain.outputs)

    def run(self, what_if: WhatIf) -> Finding:
        effect = self.measure(what_if) + 0.0
        return Finding(effect, effect >= self.threshold, effect <= -self.threshold)


def mean_where(values: Table, chosen: Table) -> float:
    """Too few situations show nothing."""
    return float(values[chosen].mean()) if chosen.sum() >= FEWEST_SITUATIONS else 0.0


def rise(
    what_if: WhatIf, control: str, before: Settings, after: Settings, where: Table | None = None
) -> float:
    """How far a control rises on the move, on average, when some readings change.

    Throttle and braking are averaged where they are in use either before or after.
    """
    first, second = (what_if.respond(readings).control(control) for readings in (before, after))
    chosen = what_if.driving if where is None else what_if.driving & where
    if control in ("net_throttle", "net_brake"):
        chosen = chosen & (np.maximum(first, second) > HANDLE_NOTICED)
    return mean_where(second - first, chosen)


def strongest_through_a_hidden_node(
    what_if: WhatIf, changes: Sequence[tuple[Settings, Settings]], size: Callable[[Table], Table]
) -> float:
    """How much one hidden node alone passes on to the handle, of the change that it passes least.

    Each change is of readings, before and after. `size` turns the handle's rise into the effect.
    """
    responses = [
        (before, what_if.respond(before), what_if.respond(after)) for before, after in changes
    ]
    strongest = 0.0
    for node in what_if.brain.hidden:
        least = math.inf
        for before, *pair in responses:
            steady, told = (what_if.respond(before, {node: each.value(node)}) for each in pair)
            gain = told.control("handle") - steady.control("handle")
            if (least := min(least, mean_where(size(gain), what_if.driving))) <= strongest:
                break
        strongest = max(strongest, least)
    return strongest


def at_share_of_limit(what_if: WhatIf, share: float) -> Settings:
    limit_mps = what_if.situations.states["limit_mps"]
    return {"current_speed": share * limit_mps, "speed_headroom": (1 - share) * limit_mps}


def at_distance(
    what_if: WhatIf, sensors: tuple[str, ...], distance_m: float, speeds_mps: Table | None = None
) -> Settings:
    """Every reading of the signal, or of the stop, as it would be from some way off."""
    seen = what_if.situations
    gaps_m = seen.to_signal_m if sensors == OF_THE_SIGNAL else seen.to_station_m
    readings = seen.readings_if(
        what_if.brain,
        position_m=seen.states["position_m"] + gaps_m - distance_m,
        speed_mps=seen.states["speed_mps"] if speeds_mps is None else speeds_mps,
    )
    return {name: readings[name] for name in sensors if name in readings}
