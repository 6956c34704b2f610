"""The context that screens are given, and one frame of the window."""

import math
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pygame

from railsim.storage.settings import Settings, settings_path
from railsim.trials.running.lsl import Outlets
from railsim.ui import theme
from railsim.ui.audio import Sound
from railsim.ui.export.pictures import new_export_path, save_screenshot
from railsim.ui.input.actions import Action
from railsim.ui.input.joysticks import PLUGGING, find_joysticks
from railsim.ui.input.keymap import DESK_PRESSES, PRESSES, Keymap
from railsim.ui.input.names import button_name, forget_layout
from railsim.ui.playback.replay import OPENING_CHOICE, Replay
from railsim.ui.screen import LEAVE_STAND_KEYS, HandBack, Screen
from railsim.ui.screens.debrief import DebriefScreen
from railsim.ui.screens.dialogs.basic import Menu
from railsim.ui.screens.dialogs.help import HelpDialog
from railsim.ui.screens.dialogs.settings import SettingsDialog
from railsim.ui.screens.drive.own_drive import OwnDrive
from railsim.ui.screens.stand.attract import AttractScreen
from railsim.ui.shell.loading import TERMINATE
from railsim.ui.shell.navigation import NAVIGATION_HEIGHT, NavigationBar
from railsim.ui.shell.stack import ScreenStack
from railsim.ui.views.paint import CachedPicture
from railsim.ui.widgets.base import is_key, is_pad_button
from railsim.ui.widgets.buttons import Choice
from railsim.ui.widgets.form import Form

if TYPE_CHECKING:
    from railsim.evolution.background import BackgroundEvolution

SAVE_AFTER_S = 0.5
VISITOR_GONE_S = 60.0
COVERED_REDRAW_S = 0.5
"""Screens under a dialog get no updates, so little changes there but by an event."""
LONGEST_STEP_S = 0.1
"""However long a frame takes, the world moves on by no more than this."""
_ACTIVITY = (*DESK_PRESSES, pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL)
_TRIGGERS = pygame.CONTROLLER_AXIS_TRIGGERLEFT, pygame.CONTROLLER_AXIS_TRIGGERRIGHT
_PULLED = 8000  # of 32767


class App(ScreenStack):
    """Knows nothing of the real window or clock: it is given events, times and a surface."""

    def __init__(self, size: tuple[int, int], settings: Settings) -> None:
        super().__init__()
        self.size = size
        self.settings = settings
        self.evolution: BackgroundEvolution | None = None
        self.lsl: Outlets | None = None
        self.keymap = Keymap(settings)
        self.choice = OPENING_CHOICE
        self.is_stand = False
        self.is_pad_in_use = False
        self.now_s = 0.0
        self.frame_s = 0.0
        self.idle_s = 0.0
        self.pointer = (-1, -1)
        self.navigation = NavigationBar(self, self.open_help)
        self._covered = CachedPicture()
        self._event_count = 0
        self._busy_at_s = 0.0
        self._save_at_s: float | None = None
        self._wants_screenshot = False

    @cached_property
    def sound(self) -> Sound:
        return Sound(self.settings.volume, self.settings.is_muted)

    @property
    def scale(self) -> float:
        return theme.scale_for(self.size)

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def label(self, action: Action) -> str:
        """The key or button to name in a hint, on the device that was used last."""
        buttons = self.keymap.buttons[action] if self.is_pad_in_use else ()
        return button_name(buttons[0]) if buttons else self.keymap.label(action)

    def change_settings(self, **changes: Any) -> None:
        if self.is_stand:
            return
        self.settings = self.settings.model_copy(update=changes)
        self.keymap = Keymap(self.settings)
        self._save_at_s = self.now_s + SAVE_AFTER_S  # not at each step of a dragged slider

    def setter_of(self, setting: str) -> Callable[[Any], None]:
        return lambda value: self.change_settings(**{setting: value})

    def take_screenshot(self) -> None:
        self._wants_screenshot = not self.is_stand

    def start_attract(self) -> None:
        """At a stand, this also closes whatever the last visitor left open."""
        self._set_stack([*(self.stack[:1] if self.is_stand else self.stack), AttractScreen(self)])

    def start_stand(self) -> None:
        self.show(self.tab)
        self.is_stand = True
        self.start_attract()
        self.toast(f"Stand mode. To leave it, press {LEAVE_STAND_KEYS}.")

    def leave_stand(self) -> None:
        self.is_stand = False
        self.show(self.tab)

    def open_file(self, path: Path) -> None:
        """Replay a champion or a recording, or watch on a route, train or experiment."""
        self.show("Watch").open_file(path)

    def race(self, path: Path) -> None:
        self.show("Drive").race(path)

    def inspect(self, path: Path) -> None:
        self.show("Inspect").open_file(path)

    def take_over(self, replay: Replay, time_s: float, hand_back: HandBack | None) -> None:
        self.push(OwnDrive(self, replay, time_s, hand_back))

    def debrief(self, replay: Replay) -> None:
        self.push(DebriefScreen(self, replay))

    def open_settings(self) -> None:
        self.push(SettingsDialog(self))

    def open_help(self) -> None:
        subject = next(screen for screen in reversed(self.stack) if not screen.is_overlay)
        self.push(HelpDialog(self, subject))

    def open_menu[Value](self, choice: Choice[Value], on_choose: Callable[[Value], object]) -> None:
        self.push(Menu(self, choice, on_choose))

    def step(self, events: Iterable[pygame.Event], frame_s: float) -> None:
        self.frame_s = frame_s
        self.now_s += frame_s
        self.idle_s += frame_s
        for event in events:
            if self.is_running:
                with self.reporting():
                    self._handle(event)
        if self.evolution:
            self.evolution.poll()
            if error := self.evolution.take_error():
                self.toast(error, is_error=True)
        self.sound.volume, self.sound.is_muted = self.settings.volume, self.settings.is_muted
        self._save_settings_by(self.now_s)
        self.toasts.update(min(frame_s, LONGEST_STEP_S))
        if self.is_running:
            with self.reporting():
                self._attract_if_idle()
                if not self._built(self.screen).form.is_typing:
                    pygame.key.set_repeat(0)  # a field that was closed while focused leaves it on
                self._built(self.screen).update(min(frame_s, LONGEST_STEP_S))

    def close(self) -> None:
        """Close everything, even if some of it fails."""
        with ExitStack() as closing:
            if self.evolution:
                closing.callback(self.evolution.close)
            for screen in self._tab_screens.values():
                closing.callback(screen.close)
            self._set_stack([])
            self._save_settings_by(math.inf)

    def _attract_if_idle(self) -> None:
        wait_s = VISITOR_GONE_S if self.is_stand else 60 * self.settings.attract_after_min
        open_screens = self.stack[1:] if self.is_stand else self.stack
        if not all(screen.allows_attract() for screen in open_screens):
            self._busy_at_s = self.now_s  # someone who holds a key down sends no events
        if 0 < wait_s < min(self.idle_s, self.now_s - self._busy_at_s):
            self.start_attract()

    def _save_settings_by(self, time_s: float) -> None:
        if self._save_at_s is not None and self._save_at_s <= time_s:
            self._save_at_s = None
            with self.reporting():
                self.settings.save(settings_path())

    def _set_stack(self, stack: list[Screen]) -> None:
        if self.stack:
            self.sound.silence()
        super()._set_stack(stack)

    def _built(self, screen: Screen) -> Screen:
        if screen.built_for != self.size:
            screen.built_for = self.size
            top = self.px(NAVIGATION_HEIGHT) if screen.has_bar else 0
            screen.area = pygame.Rect(0, top, self.size[0], self.size[1] - top)
            screen.form = Form(self)
            screen.build()
        return screen

    def _handle(self, event: pygame.Event) -> None:
        self.sound.notice(event)
        screen = self._built(self.screen)
        self._event_count += event.type != pygame.MOUSEMOTION
        if event.type in PRESSES or _is_trigger_pull(event):
            self.is_pad_in_use = event.type != pygame.KEYDOWN
        if event.type in _ACTIVITY or _is_trigger_pull(event):
            self.idle_s = 0.0
            self.pointer = getattr(event, "pos", self.pointer)
        if event.type in PLUGGING:
            find_joysticks()
        if event.type == TERMINATE or (event.type == pygame.QUIT and not self.is_stand):
            self.is_running = False
        elif self.is_stand and event.type in (pygame.QUIT, pygame.DROPFILE):
            self.toast("The window is in stand mode. Please ask the presenter.")
        elif self.is_stand and _is_leave_stand(event):
            self.leave_stand()
        elif event.type == pygame.DROPFILE:
            if not screen.open_file(Path(event.file)) and screen.has_bar:
                self.open_file(Path(event.file))
        elif screen.has_bar and self._built(self.navigation).form.handle(event):
            pass
        elif not (screen.form.handle(event) or screen.handle(event)):
            self._handle_shortcut(event)

    def _handle_shortcut(self, event: pygame.Event) -> None:
        is_pad_back = self.screen.is_menu and is_pad_button(event, pygame.CONTROLLER_BUTTON_B)
        if is_key(event, pygame.K_ESCAPE) or is_pad_back:
            self.screen.back()
        elif is_key(event, pygame.K_F1):
            self.open_help()
        elif is_key(event, pygame.K_F11):
            self.navigation.toggle_full_screen()
        elif self.keymap.pressed(event) is Action.MUTE:
            self.navigation.toggle_mute()
        elif self.keymap.pressed(event) is Action.SCREENSHOT:
            self.take_screenshot()
        elif event.type == pygame.KEYMAPCHANGED:
            forget_layout()
        elif self.screen.is_menu:
            self.screen.form.focus.move(event)

    def draw(self, surface: pygame.Surface) -> None:
        first = max(index for index, screen in enumerate(self.stack) if not screen.is_overlay)
        *covered, top = self.stack[first:]
        if covered:
            key = tuple(covered), self._event_count, self.now_s // COVERED_REDRAW_S
            self._covered.show(surface, key, lambda image, _: self._draw_screens(image, covered))
        self._draw_screens(surface, [top])
        if self._wants_screenshot:
            self._wants_screenshot = False
            with self.reporting():
                save_screenshot(surface, path := new_export_path("railsim", ".png"))
                self.toast(f"Saved {path}")
        self.toasts.draw(surface, self.scale, self.screen.shows_navigation and not self.is_stand)

    def _draw_screens(self, surface: pygame.Surface, screens: Iterable[Screen]) -> None:
        for screen in screens:
            if not screen.is_overlay:
                surface.fill(theme.BACKGROUND)
            layers = [screen, self.navigation] if screen.has_bar else [screen]
            for layer in layers:
                with self.reporting():
                    self._built(layer).draw(surface)
            for layer in layers:
                layer.form.draw(surface, is_live=screen is self.screen)


def _is_leave_stand(event: pygame.Event) -> bool:
    """By its letter or by its place, so that it works on a keyboard that has no Q."""
    if event.type != pygame.KEYDOWN:
        return False
    is_q = event.key == pygame.K_q or event.scancode == pygame.KSCAN_Q
    return bool(is_q and event.mod & pygame.KMOD_CTRL and event.mod & pygame.KMOD_SHIFT)


def _is_trigger_pull(event: pygame.Event) -> bool:
    """A stick that drifts, or a trigger that trembles at rest, is no sign of a person."""
    is_trigger = event.type == pygame.CONTROLLERAXISMOTION and event.axis in _TRIGGERS
    return bool(is_trigger and event.value > _PULLED)
