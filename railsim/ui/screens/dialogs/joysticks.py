"""Calibrates a joystick, a throttle quadrant or a train controller, and shows it working."""

from dataclasses import replace
from typing import Any

import pygame

from railsim.driving.manual import NOTCHES, Desk
from railsim.files.errors import UserError
from railsim.storage.joysticks import Calibration, LeverName
from railsim.ui import theme
from railsim.ui.input import joysticks
from railsim.ui.input.actions import Action
from railsim.ui.input.calibration import Calibrator, Layout
from railsim.ui.input.controller import Controller
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.text import draw_text
from railsim.ui.widgets.base import draw_panel, is_key
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top

BUTTON_ACTIONS = (Action.ACKNOWLEDGE, Action.EMERGENCY, Action.ANSWER, Action.PAUSE)
_LEVERS: dict[tuple[LeverName, ...], str] = {
    ("handle",): "One handle for throttle and brake",
    ("throttle", "brake"): "A throttle lever and a brake lever",
    ("throttle",): "A throttle lever only",
    ("brake",): "A brake lever only",
    (): "Buttons or pedals only",
}
_NOTCH_COUNTS = {0: "None: it moves smoothly"} | {
    count: f"{count} notches" for count in range(2, 2 * NOTCHES + 1)
}
_WIDTH, _HEIGHT, _AXES_SHOWN = 640, 400, 8


class JoysticksDialog(Dialog):
    """Describes a device before calibration, and lets a calibrated one be tried."""

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.desk = Desk()
        self._controller = Controller(app, self.desk)
        self._device = -1
        self._layout = Layout()

    @property
    def _key(self) -> str:
        return joysticks.calibration_key(self._device) or ""

    def enter(self) -> None:
        self.rebuild()

    def build(self) -> None:
        px, form, layout = self.px, self.form, self._layout
        inside = self.open_box("Joysticks and train controllers", _WIDTH, _HEIGHT)
        devices = {number: device.get_name() for number, device in joysticks.attached.items()}
        if not devices:
            text = "Plug in a joystick, a throttle quadrant or a train controller."
            form.label(cut_top(inside, px(60)), text, colour=theme.MUTED)
            return
        self._device = self._device if self._device in devices else next(iter(devices))
        form.choice(self.add_row(inside, "Device"), "Device", devices, self._device, self._choose)
        self._add_choice(inside, "Levers", _LEVERS, "levers")
        if {"handle", "throttle"} & {*layout.levers}:
            self._add_choice(inside, "Throttle", _NOTCH_COUNTS, "throttle_notches")
        if {"handle", "brake"} & {*layout.levers}:
            self._add_choice(inside, "Brake", _NOTCH_COUNTS, "brake_notches")
            form.toggle(
                self.add_row(inside, ""),
                "There is an emergency notch beyond full brake",
                layout.has_emergency_notch,
                lambda value: self._describe(has_emergency_notch=value),
            )
        row = cut_bottom(inside, px(theme.CONTROL_HEIGHT), px(theme.GAP))
        form.button(cut_right(row, px(150), px(8)), "Calibrate", self._calibrate, "primary")
        self._trial_place = cut_bottom(inside, px(116))
        if self._key in self.app.settings.joysticks:
            form.button(cut_right(row, px(110), px(8)), "Forget", self._forget)

    def handle(self, event: pygame.Event) -> bool:
        if event.type in joysticks.PLUGGING:
            self.rebuild()
        if event.type == pygame.CONTROLLERBUTTONDOWN:  # being tried, and not working the page
            return bool(self.app.keymap.calibration_of(event.instance_id))
        is_button = event.type in (pygame.JOYBUTTONDOWN, pygame.JOYBUTTONUP)
        return is_button and self._controller.handle(event)

    def update(self, elapsed_s: float) -> None:
        self._controller.update(elapsed_s)

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        if self._key not in self.app.settings.joysticks:
            return
        px, desk, place = self.px, self.desk, self._trial_place.copy()
        heading = cut_top(place, px(28)).midleft
        words = "Calibrated. Move it to try it."
        draw_text(surface, words, px(theme.BODY_SIZE), theme.GOOD, bold=True, midleft=heading)
        for name, level, colour in (
            ("Throttle", desk.throttle, theme.ACCENT),
            ("Brake", desk.brake, theme.WARNING),
            ("Emergency", float(desk.emergency.is_down), theme.DANGER),
            ("Acknowledge", float(desk.acknowledge.is_down), theme.GOOD),
        ):
            _draw_gauge(surface, cut_top(place, px(22)), name, level, colour, self.app.scale)

    def _add_choice(
        self, inside: pygame.Rect, name: str, options: dict[Any, str], field: str
    ) -> None:
        place, value = self.add_row(inside, name), getattr(self._layout, field)
        self.form.choice(place, name, options, value, lambda new: self._describe(**{field: new}))

    def _choose(self, device: int) -> None:
        self._device = device

    def _describe(self, **changes: Any) -> None:
        self._layout = replace(self._layout, **changes)

    def _calibrate(self) -> None:
        CalibrationDialog(self.app, self._device, self._layout).open()

    def _forget(self) -> None:
        saved = self.app.settings.joysticks
        self.app.change_settings(joysticks={key: saved[key] for key in saved if key != self._key})
        self.rebuild()


class CalibrationDialog(Dialog):
    """Asks for each position of each lever, and then for each button."""

    def __init__(self, app: Context, device: int, layout: Layout) -> None:
        super().__init__(app)
        self._device = device
        self._calibrator = Calibrator(layout)
        self._buttons: list[int | None] = []
        self.complaint = ""

    def build(self) -> None:
        px, form, wanted = self.px, self.form, self._calibrator.wanted
        done = len(self._calibrator.taken) + len(self._buttons)
        steps = len(self._calibrator.positions) + len(BUTTON_ACTIONS)
        inside = self.open_box(f"Calibration: step {done + 1} of {steps}", _WIDTH, _HEIGHT)
        if wanted:
            lever = wanted.lever if wanted.lever == "handle" else f"{wanted.lever} lever"
            self.request = f"Move the {lever} to {wanted.name}"
            advice = "Keep it there, and press Enter or click Next."
        else:
            self.request = f"Press the button for '{BUTTON_ACTIONS[len(self._buttons)].value}'"
            advice = "Skip it to leave that to the keyboard."
        form.label(cut_top(inside, px(44)), self.request, 24, theme.ACCENT, bold=True)
        colour = theme.DANGER if self.complaint else theme.MUTED
        form.label(cut_top(inside, px(30), px(20)), self.complaint or advice, colour=colour)
        row = self.add_answers(inside, "Next" if wanted else "Skip", self._next, "primary")
        if done:
            form.button(cut_left(row, px(100)), "Back", self._undo)
        self._axes_place = inside

    def handle(self, event: pygame.Event) -> bool:
        if self._device not in joysticks.attached:
            self.back()
            self.app.toast("The device was unplugged, so nothing was changed.", is_error=True)
        elif is_key(event, pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE):
            self._next()
        elif event.type == pygame.JOYBUTTONDOWN and event.instance_id == self._device:
            if not self._calibrator.wanted:
                self._take_button(event.button)
        else:  # a device that SDL also takes for a gamepad must not work this page as one
            return event.type == pygame.CONTROLLERBUTTONDOWN
        return True

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        place = self._axes_place.copy()
        axes = [pair for pair in joysticks.readings_of(self._device).items() if "axis" in pair[0]]
        for name, value in axes[:_AXES_SHOWN]:
            row = cut_top(place, self.px(28))
            _draw_gauge(surface, row, name.title(), (value + 1) / 2, theme.MUTED, self.app.scale)

    def _next(self) -> None:
        if not self._calibrator.wanted:
            self._take_button(None)
            return
        try:
            self._calibrator.take(joysticks.readings_of(self._device))
            self.complaint = ""
        except UserError as error:
            self.complaint = str(error)
        self.rebuild()

    def _take_button(self, button: int | None) -> None:
        self.rebuild()
        if any(f"button {button}" in lever.inputs for lever in self._calibrator.levers):
            return  # the lever has been moved
        if button is not None and button in self._buttons:
            self.complaint = "That button is taken. Press another, or skip this one."
            return
        self.complaint = ""
        self._buttons.append(button)
        if len(self._buttons) == len(BUTTON_ACTIONS):
            self._save()

    def _undo(self) -> None:
        (self._buttons.pop if self._buttons else self._calibrator.undo)()
        self.complaint = ""
        self.rebuild()

    def _save(self) -> None:
        chosen = zip(BUTTON_ACTIONS, self._buttons, strict=True)
        calibration = Calibration(
            name=joysticks.attached[self._device].get_name()[:200],
            levers=tuple(self._calibrator.levers),
            buttons={action.saved_name: button for action, button in chosen if button is not None},
        )
        key = joysticks.calibration_key(self._device)
        self.app.change_settings(joysticks={**self.app.settings.joysticks, key: calibration})
        self.back()


def _draw_gauge(
    surface: pygame.Surface,
    row: pygame.Rect,
    name: str,
    share: float,
    colour: theme.Colour,
    scale: float,
) -> None:
    label = cut_left(row, round(110 * scale))
    draw_text(surface, name, theme.BODY_SIZE * scale, theme.MUTED, midleft=label.midleft)
    bar = row.inflate(0, round(10 * scale) - row.height)
    draw_panel(surface, bar, scale, theme.RAISED)
    if share:
        draw_panel(
            surface, pygame.Rect(bar.topleft, (share * bar.width, bar.height)), scale, colour
        )
