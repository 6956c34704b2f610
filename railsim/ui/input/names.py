"""What is printed on a key or a gamepad's button."""

from functools import cache

import pygame

_SCANCODES = 512
_NO_CHARACTER = 1 << 30  # SDL's mark on the keycodes of keys such as F1
_CHARACTERS = range(1, 0x1100)  # the alphabets that keyboards carry, Latin to Georgian
_PAD_BUTTONS = (
    *("A", "B", "X", "Y", "Back", "Guide", "Start", "Left stick", "Right stick", "LB", "RB"),
    *("D-pad up", "D-pad down", "D-pad left", "D-pad right"),
)


def key_name(scancode: int) -> str:
    keycode = _layout().get(scancode, scancode | _NO_CHARACTER)
    name = pygame.key.name(keycode, use_compat=False) or f"Key {scancode}"
    return name.upper() if len(name.upper()) == 1 else name


def button_name(button: int) -> str:
    return _PAD_BUTTONS[button] if button < len(_PAD_BUTTONS) else f"Button {button}"


def forget_layout() -> None:
    _layout.cache_clear()


@cache
def _layout() -> dict[int, int]:
    """Keycodes by scancode. pygame can look up only the other way, so this asks for them all."""
    scancode_of = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    return {int(scancode_of[keycode]): keycode for keycode in _CHARACTERS}
