import pygame
import pytest

from railsim.storage.settings import Settings, load_settings_or_defaults, settings_path
from railsim.ui.input import names
from railsim.ui.input.actions import KEY_PRESETS, Action


@pytest.fixture
def settings(window):
    window.show("Drive")
    window.click("Settings")
    return window.screen


def test_choices_take_effect_and_are_saved(window, settings):
    window.slide("Volume", 0.25)
    window.click("Mute")
    window.click("Full screen")
    window.choose("Preset", "OpenBVE")
    window.wait(1)
    saved, complaint = load_settings_or_defaults()
    assert (saved.volume, saved.is_muted, saved.is_full_screen) == (0.25, True, True)
    assert (saved.key_preset, complaint) == ("OpenBVE", "")
    assert (window.app.sound.volume, window.app.sound.is_muted) == (0.25, True)
    window.press("m")
    window.app.close()
    assert not load_settings_or_defaults()[0].is_muted


def test_rebinding_takes_a_key_from_its_old_action(window, settings):
    window.choose("Controls", Action.ACKNOWLEDGE.value)
    window.press("f1")
    window.press("w")
    window.choose("Controls", Action.ACKNOWLEDGE.value)
    window.pad("B")
    keymap = window.app.keymap
    assert (keymap.key_names(Action.ACKNOWLEDGE), keymap.key_names(Action.THROTTLE)) == ("W", "Up")
    assert keymap.button_names(Action.ACKNOWLEDGE) == "B" and not keymap.buttons[Action.EMERGENCY]
    window.choose("Preset", "Open Rails")
    window.click("Cancel")
    assert window.app.keymap.label(Action.ACKNOWLEDGE) == "W"
    window.click("Reset")
    assert window.app.keymap.label(Action.ACKNOWLEDGE) == "Space"


@pytest.mark.parametrize("preset", KEY_PRESETS)
def test_no_preset_uses_a_key_twice(preset):
    codes = [code for codes in KEY_PRESETS[preset].values() for code in codes]
    assert len(codes) == len(set(codes))


def test_labels_follow_the_keyboard_layout(window, settings, monkeypatch):
    assert window.app.keymap.label(Action.THROTTLE) == "W"
    azerty = dict.fromkeys(range(0x10000), 0)
    azerty |= {ord(key): pygame.KSCAN_A + n for n, key in enumerate("qbcdefghijkl,noparstuvzxyw")}
    with monkeypatch.context() as patch:
        patch.setattr(pygame.key, "ScancodeWrapper", lambda _: azerty)
        window.post(pygame.KEYMAPCHANGED)
        window.frame()
        label = window.app.keymap.label(Action.THROTTLE)
    names.forget_layout()
    assert label == "Z"


@pytest.mark.parametrize("content", ['{"volume', '{"format": "railsim-settings", "version": 99}'])
def test_unusable_settings_are_kept_and_defaults_used(saves, content):
    settings_path().write_text(content)
    settings, complaint = load_settings_or_defaults()
    assert settings == Settings() and "settings.json" in complaint
    assert (saves / "settings-unreadable.json").read_text() == content


def test_the_first_format_opens(fixtures_dir):
    settings = Settings.load(fixtures_dir / "settings-v1.json")
    assert (settings.driver_name, settings.keys) == ("Zoë", {"acknowledge": (pygame.KSCAN_Q,)})


def test_help_lists_the_keys_in_force_and_pauses_a_drive(window):
    window.app.change_settings(key_preset="Open Rails")
    window.show("Drive")
    window.click("Take the challenge")
    window.press("f1")
    assert ("Z", Action.ACKNOWLEDGE.value) in window.screen.keys
    window.press("f1")
    assert window.screen.is_paused


def test_the_screen_under_a_dialog_shows_what_the_dialog_changes(window):
    window.show("Drive")
    speaker = window.widget("Sound on or off").rect
    window.click("Settings")
    before = pygame.image.tobytes(window.surface.subsurface(speaker), "RGB")
    window.click("Mute")
    window.frame(0.0)
    assert pygame.image.tobytes(window.surface.subsurface(speaker), "RGB") != before
