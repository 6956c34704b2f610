"""What is printed on a key or a gamepad's button."""

import unicodedata
from functools import cache

import pygame

from railsim.ui.text import font

_SCANCODES = 512
_NO_CHARACTER = 1 << 30  # SDL's mark on the keycodes of keys such as F1
_CHARACTERS = range(ord("!"), 0x2200)  # the alphabets that the font has, and currency signs
_LETTER_KEYS = range(pygame.KSCAN_A, pygame.KSCAN_Z + 1)
# The keys that type a character, as USB scancodes from left to right.
_ROWS = (
    (53, *range(30, 40), 45, 46),
    (20, 26, 8, 21, 23, 28, 24, 12, 18, 19, 47, 48),
    (4, 22, 7, 9, 10, 11, 13, 14, 15, 51, 52),
    (100, 29, 27, 6, 25, 5, 17, 16, 54, 55, 56),
)
_PAD_BUTTONS = (
    *("A", "B", "X", "Y", "Back", "Guide", "Start", "Left stick", "Right stick", "LB", "RB"),
    *("D-pad up", "D-pad down", "D-pad left", "D-pad right"),
)


def key_name(scancode: int) -> str:
    if name := _legends().get(scancode):
        return name
    return pygame.key.name(scancode | _NO_CHARACTER, use_compat=False) or f"Key {scancode}"


def button_name(button: int) -> str:
    return _PAD_BUTTONS[button] if button < len(_PAD_BUTTONS) else f"Button {button}"


def forget_layout() -> None:
    _legends.cache_clear()


@cache
def _legends() -> dict[int, str]:
    """Names by scancode, for the keys that differ from one layout to another."""
    # pygame can look up only the other way, so this asks for every character.
    scancode_of = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    typed = {int(scancode_of[keycode]): chr(keycode) for keycode in _CHARACTERS}
    typed = {key: character for key, character in typed.items() if key and _is_legible(character)}
    if sum(key in typed for key in _LETTER_KEYS) < len(_LETTER_KEYS) / 2:
        return {}  # keyboards for Thai, Arabic and the like also carry the US legends
    turkish = {"ı": "I", "i": "İ"} if "ı" in typed.values() else {}
    legends = {key: turkish.get(letter) or _capital(letter) for key, letter in typed.items()}
    return _places_of_dead_keys(legends) | legends


def _is_legible(character: str) -> bool:
    measure = font(100).metrics
    is_a_box = measure(character) == measure("\uffff")
    return not is_a_box and unicodedata.category(character)[0] in "LNPS"


def _capital(character: str) -> str:
    """Not for ß or ς, whose capitals belong to other keys."""
    return character.upper() if character.upper().lower() == character else character


def _places_of_dead_keys(legends: dict[int, str]) -> dict[int, str]:
    """SDL does not say which accent a dead key types, so it is named by the key beside it."""
    places = dict.fromkeys((pygame.KSCAN_BACKSLASH, pygame.KSCAN_NONUSHASH), "Beside Enter")
    for row in _ROWS:
        for index, key in enumerate(row):
            known = [other for other in range(len(row)) if row[other] in legends]
            if key not in legends and known:
                nearest = min(known, key=lambda other: abs(other - index))
                side, keys = "right" if index > nearest else "left", abs(index - nearest)
                place = side.capitalize() if keys == 1 else f"{keys} {side}"
                places[key] = f"{place} of {legends[row[nearest]]}"
    return places
