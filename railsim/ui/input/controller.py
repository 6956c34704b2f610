"""Works a desk from the keyboard, a gamepad, a joystick and the mouse."""

from collections import defaultdict
from collections.abc import Callable
from typing import Protocol

import pygame

from railsim.driving.manual import Button, Desk, notched
from railsim.ui.input.actions import Action
from railsim.ui.input.joysticks import Levers
from railsim.ui.input.keymap import DESK_PRESSES, Keymap
from railsim.ui.input.triggers import Triggers
from railsim.ui.views.cab import CabView, Control

FIRST_REPEAT_S, REPEAT_S = 0.25, 0.07
DETENT_S = 0.35
"""A held combined handle rests this long at coast, so that it is easy to stop there."""
_NOTCHES = {
    Action.THROTTLE: ("handle", 1),
    Action.BRAKE: ("handle", -1),
    Action.THROTTLE_UP: ("throttle", 1),
    Action.THROTTLE_DOWN: ("throttle", -1),
    Action.BRAKE_ON: ("brake", 1),
    Action.BRAKE_OFF: ("brake", -1),
}
DESK_ACTIONS = (
    Action.COAST,
    Action.TOWARDS_COAST,
    Action.ACKNOWLEDGE,
    Action.EMERGENCY,
    Action.ANSWER,
    *_NOTCHES,
)


class HasKeymap(Protocol):
    """The keymap is asked for afresh at each event, since the settings can change in a pause."""

    @property
    def keymap(self) -> Keymap: ...


class Controller:
    def __init__(
        self,
        app: HasKeymap,
        desk: Desk,
        cab: CabView | None = None,
        on_acknowledge: Callable[[], None] | None = None,
    ) -> None:
        self._app, self._desk, self._cab = app, desk, cab
        self._on_acknowledge = on_acknowledge
        self._repeats_in_s: dict[Action, float] = {}
        self._triggers: dict[int, Triggers] = defaultdict(lambda: Triggers(desk))  # by gamepad
        self._levers = Levers(desk)
        self._grabbed: Control | None = None

    def label(self, action: Action) -> str:
        return self._app.keymap.label(action)

    def handle(self, event: pygame.Event) -> bool:
        """Return whether the event worked the desk."""
        action = self._app.keymap.action_of(event)
        if action and action in DESK_ACTIONS:
            self._work(action, event.type in DESK_PRESSES)
            return True
        if event.type == pygame.CONTROLLERAXISMOTION:
            pad = event.dict.get("instance_id", 0)
            is_calibrated = self._app.keymap.calibration_of(pad)
            return not is_calibrated and self._triggers[pad].pull(event.axis, event.value)
        return self._cab is not None and self._use_mouse(event, self._cab)

    def update(self, elapsed_s: float) -> None:
        self._levers.update(self._app.keymap.calibration_of)
        for action in self._repeats_in_s:
            self._repeats_in_s[action] -= elapsed_s
            while self._repeats_in_s[action] <= 0:
                self._repeats_in_s[action] += self._notch(action)

    def let_go(self) -> None:
        """Releases are not reported to a window that has lost the keyboard."""
        self._repeats_in_s.clear()
        self._grabbed = None
        self._desk.acknowledge.release()
        self._desk.emergency.release()
        self._desk.answer.release()

    def _work(self, action: Action, is_down: bool) -> None:
        if action is Action.ACKNOWLEDGE:
            self._push(self._desk.acknowledge, is_down)
        elif action is Action.EMERGENCY:
            self._push(self._desk.emergency, is_down)
        elif action is Action.ANSWER:
            self._push(self._desk.answer, is_down)
        elif not is_down:
            self._repeats_in_s.pop(action, None)
        elif action is Action.COAST:
            self._desk.set_handle(0.0)
        else:
            self._repeats_in_s[action] = max(FIRST_REPEAT_S, self._notch(action))

    def _push(self, button: Button, is_down: bool) -> None:
        is_fresh = is_down and not button.is_down
        (button.press if is_down else button.release)()
        if is_fresh and button is self._desk.acknowledge and self._on_acknowledge:
            self._on_acknowledge()

    def _notch(self, action: Action) -> float:
        """Move a lever one notch, and return how long a held key waits for the next."""
        desk = self._desk
        if action is Action.TOWARDS_COAST:
            action = Action.THROTTLE_DOWN if desk.throttle else Action.BRAKE_OFF
        lever, notches = _NOTCHES[action]
        if lever != "handle":
            setattr(desk, lever, notched(getattr(desk, lever), notches))
            return REPEAT_S
        desk.set_handle(notched(desk.handle, notches, lowest=-1.0))
        return REPEAT_S if desk.handle else DETENT_S

    def _use_mouse(self, event: pygame.Event, cab: CabView) -> bool:
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._desk.set_handle(notched(self._desk.handle, event.y, lowest=-1.0))
            return True
        if getattr(event, "button", None) == pygame.BUTTON_RIGHT and hasattr(event, "pos"):
            self._push(self._desk.answer, event.type == pygame.MOUSEBUTTONDOWN)
            return True
        is_left = getattr(event, "button", None) == pygame.BUTTON_LEFT
        is_release = event.type == pygame.MOUSEBUTTONUP and is_left
        if event.type == pygame.MOUSEBUTTONDOWN and is_left:
            self._grabbed = cab.control_at(event.pos)
        elif event.type != pygame.MOUSEMOTION and not is_release:
            return False
        if not (control := self._grabbed):
            return False
        if control in ("throttle", "brake"):
            setattr(self._desk, control, cab.lever_setting(control, event.pos))
        else:
            self._push(getattr(self._desk, control), not is_release)
        if is_release:
            self._grabbed = None
        return True
