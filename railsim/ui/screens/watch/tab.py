"""The screen that the window opens on."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from railsim.ui.playback.replay import OPENING_TRIP, Trip, is_recording, recorded_replay
from railsim.ui.screens.trip_dialog import TripDialog
from railsim.ui.screens.watch.replay_screen import ReplayScreen
from railsim.ui.screens.watch.welcome import Welcome
from railsim.ui.widgets.layout import cut_left

if TYPE_CHECKING:
    from railsim.ui.shell.app import App


class WatchScreen(ReplayScreen):
    def __init__(self, app: "App") -> None:
        super().__init__(app, OPENING_TRIP.replay())
        self._trip = OPENING_TRIP

    def enter(self) -> None:
        if self._trip != self.app.trip:  # it was changed on the Drive screen
            with self.app.reporting():
                self.take_trip(self.app.trip)

    def watch(self, name_or_path: str | Path) -> None:
        """Replay a recording, or put a driver on the current route in their own experiment."""
        if is_recording(name_or_path):
            self.show(recorded_replay(Path(name_or_path)))
        else:
            self.take_trip(replace(self.app.trip, driver=name_or_path, experiment=None))

    def take_trip(self, trip: Trip) -> None:
        self.show(trip.replay())
        self._trip = self.app.trip = trip

    def open_file(self, path: Path) -> bool:
        if is_recording(path):
            self.watch(path)
        else:
            self.take_trip(self.app.trip.with_file(path))
        return True

    def build(self) -> None:
        super().build()
        if self.replay.has_brain and not self.app.settings.has_seen_welcome:
            self.form.add(Welcome(self.app, self.views.panes["cab"], self._dismiss_welcome))

    def build_origin(self, place: pygame.Rect) -> None:
        self.form.button(
            cut_left(place, self.px(112), self.px(4)),
            "Change…",
            lambda: self.app.push(TripDialog(self.app, "Watch", self.take_trip)),
            tip="Choose the driver, route, weather and train",
        )
        self.form.button(place, "Next route", lambda: self.take_trip(self.app.trip.next_route()))

    def _dismiss_welcome(self) -> None:
        self.app.change_settings(has_seen_welcome=True)
        self.rebuild()
