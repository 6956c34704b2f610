"""Learns a device's levers from where they stand as a person is asked for one notch at a time."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from railsim.driving.manual import NOTCHES
from railsim.files.errors import UserError
from railsim.storage.joysticks import Lever, LeverName, Notch
from railsim.ui.input.joysticks import Readings

LEAST_GAP = 0.02
"""Notches closer than this, on an axis that runs from -1 to 1, cannot be told apart."""
LEAST_TRAVEL = 0.2
"""An axis that moves less than this from end to end has only been jogged."""


class Position(NamedTuple):
    lever: LeverName
    name: str
    level: float
    is_emergency: bool = False


@dataclass(frozen=True)
class Layout:
    levers: tuple[LeverName, ...] = ("handle",)
    throttle_notches: int = 0  # 0 for a lever that moves smoothly
    brake_notches: int = 0
    has_emergency_notch: bool = False

    def positions(self) -> list[Position]:
        """In the order in which a hand meets them."""
        found = []
        for lever in self.levers:
            throttle = _side(lever, "throttle", self.throttle_notches)
            brake = _side(lever, "brake", self.brake_notches)
            brake += [Position(lever, "emergency", 1.0, True)] * self.has_emergency_notch
            if lever == "handle":
                brake = [each._replace(level=-each.level) for each in reversed(brake)]
                found += [*brake, Position(lever, "coast", 0.0), *throttle]
            else:
                found += [Position(lever, "off", 0.0), *(brake if lever == "brake" else throttle)]
        return found

    def is_smooth(self, position: Position) -> bool:
        is_brake = position.lever == "brake" or position.level < 0
        return not (self.brake_notches if is_brake else self.throttle_notches)


def _side(lever: LeverName, side: str, notches: int) -> list[Position]:
    inner = [Position(lever, f"{side} notch {n}", n / notches) for n in range(1, notches)]
    return [*inner, Position(lever, f"full {side}", 1.0)]


class Calibrator:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.positions = layout.positions()
        self.taken: list[Readings] = []
        self.levers: list[Lever] = []

    @property
    def wanted(self) -> Position | None:
        return self.positions[len(self.taken)] if len(self.taken) < len(self.positions) else None

    def take(self, readings: Readings) -> None:
        """Note the wanted position, or raise UserError and go on wanting it."""
        wanted = self.positions[len(self.taken)]
        pairs = zip(self.positions, [*self.taken, readings], strict=False)
        seen = {position: found for position, found in pairs if position.lever == wanted.lever}
        inputs = _inputs_that_tell_apart(seen)
        if clash := next((lever for lever in self.levers if {*lever.inputs} & {*inputs}), None):
            raise UserError(f"That is the {clash.works} lever. Move the {wanted.lever} lever.")
        if len(seen) == sum(position.lever == wanted.lever for position in self.positions):
            self.levers.append(self._lever(seen, inputs))
        self.taken.append(readings)

    def undo(self) -> None:
        del self.taken[-1]
        self.levers = [
            each for each in self.levers if self.wanted and each.works != self.wanted.lever
        ]

    def _lever(self, seen: dict[Position, Readings], inputs: list[str]) -> Lever:
        """A smooth stretch gets as many notches as a key has, evenly spread."""
        points = {place: np.array([found[n] for n in inputs]) for place, found in seen.items()}
        rest = next(point for place, point in points.items() if not place.level)
        notches = []
        for place, point in points.items():
            shares = [1.0]
            if place.level and not place.is_emergency and self._layout.is_smooth(place):
                if len(inputs) > 1 or not inputs[0].startswith("axis"):
                    raise UserError(
                        "This lever works switches. Start again, and count its notches."
                    )
                shares = [n / NOTCHES for n in range(1, NOTCHES + 1)]
            notches += [
                Notch(
                    level=place.level * share,
                    is_emergency=place.is_emergency,
                    readings=tuple((rest + share * (point - rest)).round(4).tolist()),
                )
                for share in shares
            ]
        return Lever(works=next(iter(seen)).lever, inputs=tuple(inputs), notches=tuple(notches))


def _inputs_that_tell_apart(seen: dict[Position, Readings]) -> list[str]:
    """The one axis that the lever moves, or else all the switches that it works."""
    *earlier, latest = seen
    if not earlier:
        return []
    values = {name: np.array([found[name] for found in seen.values()]) for name in seen[latest]}
    travel = {name: np.ptp(column) for name, column in values.items()}
    # An axis that has moved far less than another is a wobble of the hand.
    least = max(LEAST_GAP, LEAST_TRAVEL * max(travel.values(), default=0.0))
    moved = sorted((name for name in values if travel[name] >= least), key=travel.__getitem__)
    for name in reversed(moved):
        steps = np.diff(values[name])
        if name.startswith("axis") and ((steps >= LEAST_GAP).all() or (steps <= -LEAST_GAP).all()):
            return [name]
    for other in earlier:
        if all(abs(seen[other][name] - seen[latest][name]) < LEAST_GAP for name in moved):
            raise UserError(f"That reads the same as {other.name}. Move it to {latest.name}.")
    if any(np.abs(values[name] - values[name].round()).max() > 0.1 for name in moved):
        raise UserError(f"That is not beyond {earlier[-1].name}. Move it on to {latest.name}.")
    return sorted(moved)
