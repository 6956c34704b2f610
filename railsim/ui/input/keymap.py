"""The keys and buttons now in force: a preset, with the person's own changes."""

from typing import Any

import pygame

from railsim.storage.joysticks import Calibration
from railsim.storage.settings import Settings
from railsim.ui.input.actions import KEY_PRESETS, PAD_BUTTONS, Action, Bindings
from railsim.ui.input.joysticks import calibration_key
from railsim.ui.input.names import button_name, key_name

RESERVED_KEYS = (pygame.K_ESCAPE, pygame.K_F1, pygame.K_F11)
PRESSES = (pygame.KEYDOWN, pygame.CONTROLLERBUTTONDOWN)
DESK_PRESSES = (*PRESSES, pygame.JOYBUTTONDOWN)
_STAND_INS = {
    Action.THROTTLE: Action.THROTTLE_UP,
    Action.BRAKE: Action.BRAKE_ON,
    Action.THROTTLE_DOWN: Action.TOWARDS_COAST,
}


class Keymap:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.keys = _changed(KEY_PRESETS[settings.key_preset], settings.keys)
        self.buttons = _changed(PAD_BUTTONS, settings.pad_buttons)

    def calibration_of(self, instance_id: int | None) -> Calibration | None:
        """A calibrated device is read by its calibration alone, even if it is also a gamepad."""
        return self._settings.joysticks.get(calibration_key(instance_id) or "")

    def action_of(self, event: pygame.Event) -> Action | None:
        """The action of a key or button that has gone down or come up."""
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            bindings, code = self.keys, event.scancode
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            if self.calibration_of(event.dict.get("instance_id")):
                return None
            bindings, code = self.buttons, event.button
        elif event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP) and (
            calibration := self.calibration_of(event.instance_id)
        ):
            saved, code = calibration.buttons, event.button
            bindings = {
                each: (saved[each.saved_name],) for each in Action if each.saved_name in saved
            }
        else:
            return None
        return next((action for action, codes in bindings.items() if code in codes), None)

    def pressed(self, event: pygame.Event) -> Action | None:
        return self.action_of(event) if event.type in DESK_PRESSES else None

    def label(self, action: Action) -> str:
        """The one key to name in a hint."""
        codes = self.keys[action] or self.keys[_STAND_INS.get(action, action)]
        return key_name(codes[0]) if codes else "(no key)"

    def key_names(self, action: Action) -> str:
        return " or ".join(map(key_name, self.keys[action]))

    def button_names(self, action: Action) -> str:
        return " or ".join(map(button_name, self.buttons[action]))

    def shortcuts(self, *actions: Action) -> list[tuple[str, str]]:
        return [(self.key_names(action), action.value) for action in actions if self.keys[action]]

    def rebound(self, action: Action, press: pygame.Event) -> dict[str, Any]:
        """The change of settings that gives an action this key or button, and no other action."""
        if press.type == pygame.KEYDOWN:
            setting, bindings, code = "keys", self.keys, press.scancode
        else:
            setting, bindings, code = "pad_buttons", self.buttons, press.button
        taken = {
            other.saved_name: tuple(kept for kept in codes if kept != code)
            for other, codes in bindings.items()
            if code in codes
        }
        return {setting: getattr(self._settings, setting) | taken | {action.saved_name: (code,)}}


def _changed(preset: Bindings, changes: dict[str, tuple[int, ...]]) -> Bindings:
    chosen = {code for codes in changes.values() for code in codes}
    return {
        action: changes.get(
            action.saved_name,
            tuple(code for code in preset.get(action, ()) if code not in chosen),
        )
        for action in Action
    }
