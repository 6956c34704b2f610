"""Response curves: each control as one sensor is swept, in situations from real drives."""

from typing import NamedTuple

import numpy as np

from railsim.analysis.effects.what_if import WhatIf
from railsim.sim.driver.sensors import Sensor

POINTS = 13
FLAT = 0.01


class ResponseCurve(NamedTuple):
    sensor: str
    control: str
    readings: list[float]  # in SI, rising
    mean: list[float]
    low: list[float]  # the middle half of the situations lies between these two
    high: list[float]
    met: tuple[float, float]  # the lowest and highest reading on those drives

    @property
    def axis_label(self) -> str:
        sensor = Sensor[self.sensor]
        return sensor.label + (f" ({sensor.unit})" if sensor.unit else "")

    @property
    def swing(self) -> float:
        return max(self.mean) - min(self.mean)


def response_curves(what_if: WhatIf) -> list[ResponseCurve]:
    """The curves that are not flat, largest swing first."""
    moving = what_if.driving
    chosen = moving if moving.any() else ~moving
    curves = []
    for sensor, (zero, one) in what_if.brain.sensors.items():
        kind = Sensor[sensor]
        span = (kind.low, kind.high) if kind.levels else sorted((zero, one))
        readings = np.linspace(span[0], span[1], kind.levels or POINTS).tolist()
        responses = [what_if.respond({sensor: reading}) for reading in readings]
        seen = zero + what_if.activity[sensor] * (one - zero)
        for control in what_if.controls:
            levels = np.array([response.control(control)[chosen] for response in responses])
            if np.ptp(mean := levels.mean(axis=1)) >= FLAT:
                low, high = np.quantile(levels, [0.25, 0.75], axis=1).tolist()
                met = float(seen.min()), float(seen.max())
                curves.append(
                    ResponseCurve(sensor, control, readings, mean.tolist(), low, high, met)
                )
    return sorted(curves, key=lambda curve: -curve.swing)
