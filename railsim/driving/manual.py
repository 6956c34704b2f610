"""A person's controls, which move at any moment and are taken once a tick."""

from dataclasses import dataclass

from railsim.sim.compiler.kernel import uncompiled
from railsim.sim.railway.cab import is_held
from railsim.sim.state import Controls, State

NOTCHES = 10


class Button:
    """Keeps a tap until a tick takes it, and lets a tick see the release between two taps."""

    def __init__(self) -> None:
        self.is_down = False
        self.presses = 0
        self._is_tapped = False
        self._was_taken_down = False

    @property
    def is_pending(self) -> bool:
        """It has been pressed since the last tick."""
        return self._is_tapped

    def press(self) -> None:
        self.presses += not self.is_down
        self._is_tapped |= not self.is_down
        self.is_down = True

    def release(self) -> None:
        self.is_down = False

    def take_tap(self) -> bool:
        """For a button that counts once, however long it is held."""
        was_tapped, self._is_tapped = self._is_tapped, False
        return was_tapped

    def take(self) -> bool:
        if self._is_tapped and self._was_taken_down:
            self._was_taken_down = False
        else:
            self._was_taken_down = self._is_tapped or self.is_down
            self._is_tapped = False
        return self._was_taken_down


@dataclass
class Desk:
    throttle: float = 0.0
    brake: float = 0.0

    def __post_init__(self) -> None:
        self.emergency = Button()
        self.acknowledge = Button()
        self.answer = Button()  # for the secondary task
        self.has_answered = False  # in the tick that was last taken

    @classmethod
    def as_left_in(cls, state: State) -> Desk:
        """The handles where the last driver had them, netted to one side."""
        desk = cls()
        desk.set_handle(float(state.throttle - state.brake))
        return desk

    def obey_interlock(self, state: State) -> None:
        """An emergency application or a station stop puts the handle to full brake."""
        if uncompiled(is_held)(state):
            self.set_handle(-1.0)

    def take(self) -> Controls:
        """The controls for the tick that starts now."""
        emergency, acknowledge = self.emergency.take(), self.acknowledge.take()
        self.has_answered = self.answer.take_tap()
        return Controls(self.throttle, self.brake, emergency, acknowledge, 1.0, by_person=True)

    def peek(self) -> Controls:
        """The controls as they stand this instant, for drawing."""
        emergency, acknowledge = self.emergency.is_down, self.acknowledge.is_down
        return Controls(self.throttle, self.brake, emergency, acknowledge, 1.0, by_person=True)

    @property
    def handle(self) -> float:
        """Both levers as one combined handle, from full brake at -1 to full throttle at 1."""
        return self.throttle - self.brake

    def set_handle(self, handle: float) -> None:
        self.throttle, self.brake = min(max(0.0, handle), 1.0), min(max(0.0, -handle), 1.0)


def notched(level: float, notches: int, lowest: float = 0.0) -> float:
    """A lever's level after moving it some notches from the nearest one."""
    return min(max((round(level * NOTCHES) + notches) / NOTCHES, lowest), 1.0)
