"""Reads the joysticks that are plugged in, and works a desk from the calibrated ones."""

import math
from collections.abc import Callable

import pygame

from railsim.driving.manual import Desk
from railsim.storage.joysticks import Calibration, Lever, Notch

Readings = dict[str, float]
"""Where each of a device's axes, buttons and hats stands, from -1 to 1."""
PLUGGING = (pygame.JOYDEVICEADDED, pygame.JOYDEVICEREMOVED)
STICKINESS = 1.5
"""Another notch takes over once it is this many times nearer, so that jitter moves nothing."""

attached: dict[int, pygame.joystick.JoystickType] = {}
"""By instance id. SDL reports only the devices that are held open."""


def find_joysticks() -> None:
    """Call it at each of the `PLUGGING` events, which SDL also sends for what is there at first."""
    found = [pygame.Joystick(index) for index in range(pygame.joystick.get_count())]
    attached.clear()
    attached.update({device.get_instance_id(): device for device in found})


def calibration_key(instance_id: int | None) -> str | None:
    """The same from one launch to the next. Devices of one model are told apart by their order."""
    if instance_id is None or instance_id not in attached:
        return None
    guid = attached[instance_id].get_guid()
    twins = [other for other, device in attached.items() if device.get_guid() == guid]
    return f"{guid}-{twins.index(instance_id) + 1}"


def readings_of(instance_id: int) -> Readings:
    if not (device := attached.get(instance_id)):
        return {}
    found = {f"axis {n}": round(device.get_axis(n), 4) for n in range(device.get_numaxes())}
    found |= {f"button {n}": float(device.get_button(n)) for n in range(device.get_numbuttons())}
    for hat in range(device.get_numhats()):
        found[f"hat {hat} x"], found[f"hat {hat} y"] = device.get_hat(hat)
    return found


def notch_at(lever: Lever, readings: Readings, before: Notch | None) -> Notch | None:
    now = [readings.get(name, 0.0) for name in lever.inputs]
    nearest = min(lever.notches, key=lambda notch: math.dist(notch.readings, now))
    gap = math.dist(nearest.readings, now)
    if len(now) > 1 and gap > 0.5:  # between two notches, the buttons show no notch's pattern
        return before
    return before if before and math.dist(before.readings, now) < STICKINESS * gap else nearest


class Levers:
    """A lever sets the desk when it moves to another notch, and otherwise leaves it to the keys."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._notches: dict[tuple[int, Lever], Notch | None] = {}

    def update(self, calibration_of: Callable[[int], Calibration | None]) -> None:
        for instance_id in attached:
            if calibration := calibration_of(instance_id):
                readings = readings_of(instance_id)
                for lever in calibration.levers:
                    before = self._notches.get((instance_id, lever))
                    notch = self._notches[instance_id, lever] = notch_at(lever, readings, before)
                    if before and notch and notch != before:
                        self._set(lever, notch, before)

    def _set(self, lever: Lever, notch: Notch, before: Notch) -> None:
        desk = self._desk
        if lever.works == "handle":
            desk.set_handle(notch.level)
        else:
            setattr(desk, lever.works, notch.level)
        if notch.is_emergency:
            desk.emergency.press()
        elif before.is_emergency:
            desk.emergency.release()
