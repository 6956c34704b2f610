"""A trial's drive: only the aids that the condition allows, and every frame timed."""

from collections.abc import Callable

import pygame

from railsim.driving.ghost import Ghost
from railsim.trials.design.design import Condition
from railsim.trials.design.protocol import FULL_DESK
from railsim.trials.journal import Audio, Entry
from railsim.trials.running.attempts import LiveAttempt
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.lsl import Outlets
from railsim.trials.running.stopwatch import Stopwatch
from railsim.ui.playback.moment import CabAids, Moment
from railsim.ui.screen import Context
from railsim.ui.screens.drive import DriveOptions, DriveScreen


def desk_of(condition: Condition) -> CabAids:
    return CabAids(**{aid.replace("-", "_"): aid in condition.desk for aid in FULL_DESK})


class TimedDrive(DriveScreen):
    is_busy = True

    def __init__(
        self,
        app: Context,
        trial: TrialFolder,
        attempt: LiveAttempt,
        title: str,
        on_end: Callable[[], object],
    ) -> None:
        aids, ghost = attempt.drive.condition.aids, None
        if "ghost" in aids:
            rival = trial.benchmark(attempt.drive, min(1, len(trial.design.champions)))
            ghost = Ghost(rival.header.driver, rival.run())
        options = DriveOptions(
            title=title,
            allows_time_acceleration="time-acceleration" in aids,
            shows_gauges="gauges" in aids,
            shows_track="track-view" in aids,
            shows_braking_advice="braking-advice" in aids,
            ghost=ghost,
            aids=desk_of(attempt.drive.condition),
        )
        super().__init__(app, attempt.run, options)
        self._on_end, self._attempt = on_end, attempt
        self._is_drawn = False
        self._devices_lost = app.sound.devices_lost
        self._stopwatch = Stopwatch(self._note, lambda: self.app.now_s, attempt.run.journey.events)
        self._lsl_zero_s: float | None = None

    def is_held(self) -> bool:
        """The first picture is slow to make, so the drive and its timing begin after it."""
        return not self._is_drawn

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        self._is_drawn = True

    def on_frame(self, moment: Moment) -> None:
        if self.is_held():
            return
        self._stopwatch.follow(self.desk)
        self._stopwatch.frame(self.time_s, moment.state, self._audio(), self.rate, self.is_paused)
        if self.app.lsl:
            hands = self.desk.peek()
            train = self.time_s, moment.position_m, moment.speed_mps
            desk = hands.throttle, hands.brake, hands.emergency, hands.acknowledge
            clock_s = self.app.now_s - (self._stopwatch.first_s or 0.0)
            self.app.lsl.sample((*train, *desk), self._lsl_time_s(self.app.lsl, clock_s))
        with self.app.reporting():  # a full disk must not stop the train
            self._attempt.keep_up()

    def on_acknowledge(self) -> None:
        self._stopwatch.press()

    def on_over(self) -> None:
        self._on_end()

    def on_abandon(self) -> None:
        self._on_end()

    def leave(self) -> None:
        """A dialog stops the frames, which is a pause and not a stall."""
        super().leave()
        self.on_frame(self.moment())

    def close(self) -> None:
        if self.is_paused:
            self.on_frame(self.moment())
        self._stopwatch.stop()

    def _audio(self) -> Audio:
        sound = self.app.sound
        # Whatever device took over may not be one that the participant can hear.
        if not sound.is_available or sound.devices_lost > self._devices_lost:
            return "unavailable"
        return "muted" if sound.is_muted or not sound.volume else "on"

    def _note(self, entry: Entry) -> None:
        if lsl := self.app.lsl:
            lsl.mark(entry, self._lsl_time_s(lsl, entry.clock_s), self._attempt.name)
        with self.app.reporting():
            self._attempt.note(entry)

    def _lsl_time_s(self, lsl: Outlets, clock_s: float) -> float:
        if self._lsl_zero_s is None:
            self._lsl_zero_s = lsl.lsl_time_s(self._stopwatch.first_s or 0.0)
            self._note(Entry(kind="lsl", time_s=0.0, lsl_zero_s=self._lsl_zero_s))
        return self._lsl_zero_s + clock_s
