"""The screen that the window opens on."""

from pathlib import Path

import pygame

from railsim.ui.playback.replay import OPENING_CHOICE, RunChoice, is_recording, recorded_replay
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.run_choice import RunChoiceDialog
from railsim.ui.screens.watch.replay_screen import ReplayScreen
from railsim.ui.screens.watch.welcome import Welcome
from railsim.ui.widgets.layout import cut_left


class WatchScreen(ReplayScreen):
    def __init__(self, app: Context) -> None:
        super().__init__(app, OPENING_CHOICE.replay())
        self._choice = OPENING_CHOICE

    def enter(self) -> None:
        if self._choice != self.app.choice:  # it was changed on the Drive screen
            with self.app.reporting():
                self.choose(self.app.choice)

    def watch(self, name_or_path: str | Path) -> None:
        """Replay a recording, or put a driver on the current route in their own experiment."""
        if is_recording(name_or_path):
            self.show(recorded_replay(Path(name_or_path)))
        else:
            self.choose(self.app.choice.with_driver(name_or_path))

    def choose(self, choice: RunChoice) -> None:
        self.show(choice.replay())
        self._choice = self.app.choice = choice

    def open_file(self, path: Path) -> bool:
        if is_recording(path):
            self.watch(path)
        else:
            self.choose(self.app.choice.with_file(path))
        return True

    def build_overlays(self) -> None:
        if self.surgery and not self.surgery.can_undo and not self.app.settings.has_seen_welcome:
            self.form.add(Welcome(self.app, self.views.panes["cab"], self._dismiss_welcome))

    def build_origin(self, place: pygame.Rect) -> None:
        self.form.button(
            cut_left(place, self.px(112), self.px(4)),
            "Change…",
            lambda: self.app.push(RunChoiceDialog(self.app, "Watch", self.choose)),
            tip="Choose the driver, route, weather and train",
        )
        self.form.button(place, "Next route", lambda: self.choose(self.app.choice.next_route()))

    def _dismiss_welcome(self) -> None:
        self.app.change_settings(has_seen_welcome=True)
        self.rebuild()
