"""A gamepad's two triggers, as levers that spring back."""

import pygame

from railsim.driving.manual import Desk

AXIS_MAX, DEAD_ZONE = 32767, 0.06
BRUSH = 0.2
"""A lighter pull changes nothing that was set in some other way."""
FIRM_PULL = 0.5
"""The throttle trigger releases a brake that was set in some other way only beyond this."""
_LEVERS = {
    pygame.CONTROLLER_AXIS_TRIGGERRIGHT: ("throttle", "brake", FIRM_PULL),
    pygame.CONTROLLER_AXIS_TRIGGERLEFT: ("brake", "throttle", BRUSH),
}


class Triggers:
    """A trigger holds its lever for as long as the lever stands where the trigger is."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._pulls = {"throttle": 0.0, "brake": 0.0}

    def pull(self, axis: int, value: int) -> bool:
        """Return whether that moved a lever."""
        if axis not in _LEVERS:
            return False
        desk, (lever, opposite, overrules_at) = self._desk, _LEVERS[axis]
        level = max(0.0, (value / AXIS_MAX - DEAD_ZONE) / (1 - DEAD_ZONE))
        setting, is_opposed = getattr(desk, lever), not self._holds(opposite)
        needed = 0.0 if self._holds(lever) else max(setting, BRUSH)
        if is_opposed and level > setting:
            needed = max(needed, overrules_at)
        self._pulls[lever] = level
        if level < needed or level == setting:
            return False
        if is_opposed and level > setting:
            setattr(desk, opposite, 0.0)
        setattr(desk, lever, level)
        return True

    def _holds(self, lever: str) -> bool:
        return getattr(self._desk, lever) in (0.0, self._pulls[lever])
