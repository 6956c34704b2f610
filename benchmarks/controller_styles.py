"""More scripted styles, which work in other ways than those that twins were designed on.

Each is a controller for the Python API, so it knows only what the sensors of its experiment say.
"""

import random
from collections import deque

from railsim import api


def stepper(sensors, handle, _chance):
    """Has three brake steps, and waits for the braking computer to call for each."""
    demand, kmh, limit_kmh = sensors["braking_demand"], _kmh(sensors), _kmh(sensors, "speed_limit")
    if demand > (0.2 if handle < 0 else 0.45) and kmh > 0:
        return -1.0 if demand > 0.65 else -0.7 if demand > 0.4 else -0.3
    if kmh > limit_kmh - 1:
        return -0.3
    return 0.0 if kmh > limit_kmh - (6 if handle > 0 else 12) else 0.8


def creeper(sensors, _handle, _chance):
    """Is down to 30 km/h long before a station or a red, and creeps the rest of the way."""
    to_stand_m = 1000 * sensors["distance_to_station"]
    if sensors["signal_aspect"] < 0.1:
        to_stand_m = min(to_stand_m, 1000 * sensors["distance_to_signal"])
    wanted_kmh = 30 if to_stand_m < 800 else _kmh(sensors, "speed_limit") - 10
    if (demand := sensors["braking_demand"]) > 0.4:
        return -1.2 * demand
    return max(-0.5, 0.1 * (wanted_kmh - _kmh(sensors)))


def dreamer(sensors, handle, chance):
    """Leaves the handle alone for ten seconds or so at a time, unless it has to brake."""
    demand, spare_kmh = (
        sensors["braking_demand"],
        0.8 * _kmh(sensors, "speed_limit") - _kmh(sensors),
    )
    if demand > 0.3:
        return -1.3 * demand
    if handle < -0.2 or _kmh(sensors) < 3 or chance.random() < 0.05:
        return min(max(0.1 + 0.05 * spare_kmh + chance.gauss(0, 0.05), -0.2), 0.7)
    return handle


def timekeeper(sensors, _handle, _chance):
    """Has a person's eyes and hands. It runs faster when late, and slower when early."""
    urgency = max(sensors["stop_urgency"], sensors["limit_urgency"], sensors["later_limit_urgency"])
    if sensors["signal_aspect"] < 0.1:
        urgency = max(urgency, sensors["signal_urgency"])
    wanted_kmh = _kmh(sensors, "speed_limit") * (0.7 + 0.27 * sensors["schedule_pressure"])
    handle = min(1.0, 0.15 + 0.08 * (wanted_kmh - _kmh(sensors)))
    if sensors["stop_nearness"] > 0.97:
        handle = min(handle, 0.3)
    return min(handle, 1 - 4.5 * urgency) if urgency > 0.1 else handle


def _kmh(sensors, name="current_speed"):
    return 180 * sensors[name]


class Late:
    """Follows a rule from what it saw a while ago."""

    def __init__(self, rule, delay_s):
        self.__name__, self._rule, self._ticks = rule.__name__, rule, round(delay_s / 0.5)
        self._chance = random.Random(self.__name__)

    def reset(self):
        self._seen, self._handle = deque(maxlen=self._ticks + 1), 0.0

    def __call__(self, sensors):
        self._seen.append(sensors)
        seen = self._seen[0]
        self._handle = handle = self._rule(seen, self._handle, self._chance)
        return api.Controls(max(handle, 0), max(-handle, 0), acknowledge=seen["aws_alert"] > 0.5)


# A driver, its experiment, the changes to that, and the reaction time that they come to.
CONTROLLERS = {
    "stepper": (Late(stepper, 1.0), "railsim", {}, 1.0),
    "creeper": (Late(creeper, 0.5), "railsim", {}, 0.5),
    "dreamer": (Late(dreamer, 1.5), "railsim", {}, 1.5),
    "timekeeper": (Late(timekeeper, 0), "human", {"limits": {"reaction_s": 0.8}}, 0.8),
    "reference": ("reference", "human", {"limits": {"reaction_s": 1.2}}, 1.2),
}
