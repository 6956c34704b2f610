"""What a probe is, and the measurements that several of them share."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from railsim.analysis.what_if import Bench, Settings
from railsim.driving.brain import Brain
from railsim.sim.compiler.records import Table
from railsim.sim.railway.cab import HANDLE_NOTICED

NOTICEABLE = 0.05
"""A twentieth of a control's travel."""
FEWEST_SITUATIONS = 10

RESTED, TIRED = {"fatigue": 0.0}, {"fatigue": 0.6}  # twelve minutes since the last stop
CALM, STRESSED = {"stress": 0.0}, {"stress": 0.6}  # two incidents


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
    measure: Callable[[Bench], float]
    threshold: float = NOTICEABLE
    sensors: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    is_adaptive: bool = True  # the paper credits it to selection, so chance must not explain it
    unselected_because: str = ""  # why nothing in the model favours it, if nothing does

    def applies_to(self, brain: Brain) -> bool:
        return set(self.sensors) <= set(brain.sensors) and set(self.outputs) <= set(brain.outputs)

    def run(self, bench: Bench) -> Finding:
        effect = self.measure(bench) + 0.0
        return Finding(effect, effect >= self.threshold, effect <= -self.threshold)


def mean_where(values: Table, chosen: Table) -> float:
    """Too few situations show nothing."""
    return float(values[chosen].mean()) if chosen.sum() >= FEWEST_SITUATIONS else 0.0


def rise(
    bench: Bench, control: str, before: Settings, after: Settings, where: Table | None = None
) -> float:
    """How far a control rises on the move, on average, when some readings change.

    Power and braking are averaged where they are in use either before or after.
    """
    first, second = (bench.respond(readings).control(control) for readings in (before, after))
    chosen = bench.situations.moving if where is None else bench.situations.moving & where
    if control in ("power", "braking"):
        chosen = chosen & (np.maximum(first, second) > HANDLE_NOTICED)
    return mean_where(second - first, chosen)


def strongest_relay(
    bench: Bench, changes: Sequence[tuple[Settings, Settings]], size: Callable[[Table], Table]
) -> float:
    """How much one hidden node alone passes on to the handle, of the change that it passes least.

    Each change is of readings, before and after. `size` turns the handle's rise into the effect.
    """
    responses = [(before, bench.respond(before), bench.respond(after)) for before, after in changes]
    strongest = 0.0
    for node in bench.brain.hidden:
        least = math.inf
        for before, *pair in responses:
            steady, told = (bench.respond(before, {node: each.value(node)}) for each in pair)
            gain = told.control("handle") - steady.control("handle")
            if (least := min(least, mean_where(size(gain), bench.situations.moving))) <= strongest:
                break
        strongest = max(strongest, least)
    return strongest


def at_share_of_limit(bench: Bench, share: float) -> Settings:
    limit_mps = bench.situations.states["limit_mps"]
    return {"current_speed": share * limit_mps, "speed_headroom": (1 - share) * limit_mps}
