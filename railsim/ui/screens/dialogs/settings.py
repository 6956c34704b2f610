"""Sound, the screen, attract mode, and keys and buttons."""

import pygame

from railsim.storage.settings import KeyPreset
from railsim.ui import theme
from railsim.ui.input.actions import KEY_PRESETS, Action
from railsim.ui.input.keymap import PRESSES, RESERVED_KEYS
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Confirmation, Dialog
from railsim.ui.screens.dialogs.joysticks import JoysticksDialog
from railsim.ui.widgets.base import is_key
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top
from railsim.ui.widgets.table import Column, Table

_WAITS_MIN = (1, 2, 5, 15)


class SettingsDialog(Dialog):
    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self._bindings: Table[Action] = Table(
            "Controls",
            [
                Column("Click to change", lambda action: action.value, 1.6),
                Column("Key", lambda action: app.keymap.key_names(action), 1.2),
                Column("Gamepad", lambda action: app.keymap.button_names(action), 0.8),
            ],
            list(Action),
            on_open=lambda action: app.push(BindingDialog(app, action)),
            opens_on_click=True,
        )

    def build(self) -> None:
        inside = self.open_box("Settings", 980, 500)
        self._build_general(cut_left(inside, self.px(320), self.px(36)))
        self._build_controls(inside)

    def _build_general(self, column: pygame.Rect) -> None:
        px, form, app, settings = self.px, self.form, self.app, self.app.settings

        def row(space_above: int = 0) -> pygame.Rect:
            cut_top(column, px(space_above))
            return cut_top(column, px(theme.CONTROL_HEIGHT), px(4))

        heading = "Sound" if app.sound.is_available else "Sound (no audio device was found)"
        form.label(row(), heading, colour=theme.MUTED, bold=True)
        form.slider(row(), "Volume", (0, 1), 0.05, settings.volume, app.setter_of("volume"))
        form.toggle(row(), "Mute", settings.is_muted, app.setter_of("is_muted"))
        form.label(row(16), "Screen", colour=theme.MUTED, bold=True)
        form.toggle(row(), "Full screen", settings.is_full_screen, app.setter_of("is_full_screen"))
        form.label(row(16), "Attract mode", colour=theme.MUTED, bold=True)
        waits = {0: "Only when asked"} | {
            minutes: f"After {minutes} min untouched"
            for minutes in sorted({*_WAITS_MIN, settings.attract_after_min} - {0})
        }
        set_wait = app.setter_of("attract_after_min")
        form.choice(row(), "Attract mode", waits, settings.attract_after_min, set_wait)
        form.button(row(4), "Start it now", self._start_attract, icon="play")

    def _build_controls(self, column: pygame.Rect) -> None:
        px, form = self.px, self.form
        row = cut_top(column, px(theme.CONTROL_HEIGHT), px(8))
        form.label(cut_left(row, px(90)), "Controls", colour=theme.MUTED, bold=True)
        form.button(cut_right(row, px(90), px(8)), "Reset", self._reset)
        presets = {name: name for name in KEY_PRESETS}
        form.segments(row, "Preset", presets, self.app.settings.key_preset, self._use_preset)
        note = (
            "The right trigger is throttle and the left is brake. The mouse drags the cab's levers."
        )
        form.label(cut_bottom(column, px(24), px(8)), note, theme.SMALL_SIZE, theme.MUTED)
        place = cut_left(cut_bottom(column, px(theme.CONTROL_HEIGHT), px(8)), px(300))
        form.button(
            place, "Joysticks and train controllers…", lambda: JoysticksDialog(self.app).open()
        )
        form.add(self._bindings.place(column, self.app.scale))

    def _use_preset(self, preset: KeyPreset) -> None:
        def change() -> None:
            self.app.change_settings(key_preset=preset, keys={})
            self.rebuild()

        if self.app.settings.keys:
            self.rebuild()
            text = f"The {preset} keys will replace the ones that you chose."
            Confirmation(self.app, "Change preset?", text, "Replace", change).open()
        else:
            change()

    def _reset(self) -> None:
        self.app.change_settings(keys={}, pad_buttons={})

    def _start_attract(self) -> None:
        self.back()
        self.app.start_attract()


class BindingDialog(Dialog):
    def __init__(self, app: Context, action: Action) -> None:
        super().__init__(app)
        self._action = action

    def build(self) -> None:
        inside = self.open_box(self._action.value, 440, 30)
        self.form.label(inside, "Press a key or a gamepad button. Esc cancels.", colour=theme.MUTED)

    def handle(self, event: pygame.Event) -> bool:
        if event.type not in PRESSES or is_key(event, pygame.K_ESCAPE):
            return False
        if is_key(event, *RESERVED_KEYS):
            self.app.toast("F1 and F11 are kept for help and full screen.", is_error=True)
            return True
        keymap = self.app.keymap
        if (loser := keymap.action_of(event)) and loser is not self._action:
            self.app.toast(f"That no longer does '{loser.value}'.")
        self.app.change_settings(**keymap.rebound(self._action, event))
        self.back()
        return True
