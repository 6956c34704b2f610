"""Keys, triggers and the wheel on one desk, with no screen round it."""

from types import SimpleNamespace

import pygame
import pytest

from railsim.driving.manual import Desk
from railsim.storage.settings import Settings
from railsim.ui.input import names
from railsim.ui.input.actions import Action
from railsim.ui.input.controller import Controller
from railsim.ui.input.keymap import Keymap


class Rig:
    def __init__(self, handle=0.0, **settings):
        self.desk = Desk()
        self.desk.set_handle(handle)
        self.keymap = Keymap(Settings(**settings))
        self.controller = Controller(SimpleNamespace(keymap=self.keymap), self.desk)

    @property
    def levers(self):
        return pytest.approx((self.desk.throttle, self.desk.brake), abs=0.01)

    def pull(self, side, *travels, pad=0):
        axis = getattr(pygame, f"CONTROLLER_AXIS_TRIGGER{side}")
        for travel in travels:
            details = {"axis": axis, "value": round(32767 * travel), "instance_id": pad}
            self.controller.handle(pygame.Event(pygame.CONTROLLERAXISMOTION, details))

    def key(self, name, kinds=(pygame.KEYDOWN, pygame.KEYUP)):
        for kind in kinds:
            self.controller.handle(pygame.Event(kind, scancode=getattr(pygame, f"KSCAN_{name}")))


@pytest.mark.parametrize("handle", [-1.0, -0.7, -0.1, 0.1, 0.6])
@pytest.mark.parametrize("side", ["LEFT", "RIGHT"])
@pytest.mark.parametrize("travel", [0.09, 0.2])
def test_a_brushed_trigger_leaves_what_a_key_set(handle, side, travel):
    rig = Rig(handle)
    for now in (travel / 2, travel, 0):
        rig.pull(side, now)
        assert rig.desk.handle == handle


def test_a_trigger_takes_over_a_lever_only_where_it_catches_up_with_it():
    rig = Rig(-0.7)
    rig.pull("LEFT", 0.5, 0)
    assert rig.levers == (0, 0.7)
    rig.pull("LEFT", 0.5, 1, 0.53)
    assert rig.levers == (0, 0.5)
    rig.pull("LEFT", 0)
    assert rig.levers == (0, 0)


def test_only_a_firm_pull_on_the_throttle_releases_the_brake():
    rig = Rig(-0.7)
    rig.pull("RIGHT", 0.4)
    assert rig.levers == (0, 0.7)
    rig.pull("RIGHT", 1)
    assert rig.levers == (1, 0)


def test_the_brake_trigger_shuts_off_a_throttle_set_by_key():
    rig = Rig(1.0)
    rig.pull("LEFT", 0.342)
    assert rig.levers == (0, 0.3)


def test_triggers_alone_are_as_fine_as_their_travel():
    rig = Rig()
    rig.pull("RIGHT", 0.107)
    rig.pull("LEFT", 0.154)
    assert rig.levers == (0.05, 0.1)


def test_a_key_takes_the_brake_back_from_a_resting_finger():
    rig = Rig()
    rig.pull("LEFT", 0.154)
    for _ in range(5):
        rig.key("S")
    rig.pull("LEFT", 0.12, 0)
    assert rig.levers == (0, 0.6)


def test_a_trigger_that_once_held_full_brake_has_no_claim_on_it():
    rig = Rig()
    rig.pull("LEFT", 1)
    rig.key("W")
    rig.pull("LEFT", 0)
    rig.key("S")
    rig.pull("LEFT", 0.09, 0)
    assert rig.levers == (0, 1)


def test_a_brush_on_a_second_gamepad_leaves_the_first_ones_brake():
    rig = Rig()
    rig.pull("LEFT", 1)
    rig.pull("LEFT", 0.09, 0, pad=1)
    assert rig.levers == (0, 1)


@pytest.mark.parametrize(
    ("keys", "levers"),
    [
        ("Z Z Z A", (0.2, 0)),
        ("Q Q Q A", (0, 0.2)),
        ("Z A A A", (0, 0)),
        ("Z Z PERIOD PERIOD PERIOD A", (0.1, 0.3)),
    ],
)
def test_openbves_a_moves_one_notch_towards_coast(keys, levers):
    rig = Rig(key_preset="OpenBVE")
    for name in keys.split():
        rig.key(name)
    assert rig.levers == levers


def test_openbves_a_held_down_stops_at_coast():
    rig = Rig(-1.0, key_preset="OpenBVE")
    rig.key("A", [pygame.KEYDOWN])
    rig.controller.update(5.0)
    assert rig.levers == (0, 0)


def test_the_throttle_key_is_read_from_the_name_that_settings_files_give_it():
    assert Rig(keys={"power": (pygame.KSCAN_I,)}).keymap.keys[Action.THROTTLE] == (pygame.KSCAN_I,)


def test_a_persons_own_key_wins_over_a_presets_newer_use_of_it():
    keymap = Rig(key_preset="OpenBVE", keys={"coast": (), "mute": (pygame.KSCAN_A,)}).keymap
    assert keymap.action_of(pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_A)) is Action.MUTE


@pytest.fixture
def keyboard(monkeypatch):
    """Lays out the keyboard as SDL reports it: A to Z, then other keys. A dead key is absent."""

    def lay_out(letters="abcdefghijklmnopqrstuvwxyz", **others):
        places = {ord(letter): pygame.KSCAN_A + index for index, letter in enumerate(letters)}
        places[ord("1")] = pygame.KSCAN_1
        places |= {ord(sign): getattr(pygame, f"KSCAN_{key}") for key, sign in others.items()}
        scancodes = dict.fromkeys(range(0x10000), 0) | places
        monkeypatch.setattr(pygame.key, "ScancodeWrapper", lambda _: scancodes)
        names.forget_layout()
        return lambda key: names.key_name(getattr(pygame, f"KSCAN_{key}"))

    pygame.display.init()
    yield lay_out
    names.forget_layout()


def test_a_dead_key_is_named_by_its_neighbour(keyboard):
    german = keyboard(MINUS="ß")
    assert [german(key) for key in ("MINUS", "EQUALS", "GRAVE")] == ["ß", "Right of ß", "Left of 1"]
    czech = keyboard(MINUS="=")
    assert (czech("MINUS"), czech("EQUALS"), czech("SPACE")) == ("=", "Right of =", "Space")
    assert keyboard(MINUS="\u0301", EQUALS="+")("MINUS") == "Left of +"


@pytest.mark.parametrize("first", ["ก", "א", "ء", "क", "ა", "ក"])
def test_a_script_that_the_font_lacks_gives_the_latin_printed_beside_it(keyboard, first):
    name = keyboard("".join(chr(ord(first) + n) for n in range(25)) + "/", MINUS="_")
    assert [name(key) for key in ("A", "W", "Z", "MINUS")] == ["A", "W", "Z", "-"]


def test_a_capital_is_shown_only_if_it_is_that_keys_own(keyboard):
    greek = keyboard("αβψδεφγηιξκλμνοπ;ρστθωςχυζ")
    assert (greek("S"), greek("W")) == ("Σ", "ς")
    turkish = keyboard("abcdefghıjklmnopqrstuvwxyz", APOSTROPHE="i")
    assert (turkish("I"), turkish("APOSTROPHE")) == ("I", "İ")
