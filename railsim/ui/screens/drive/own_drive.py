"""A drive of the person's own choosing: recorded among the saves, and followed by a debrief."""

from collections.abc import Sequence

import pygame

from railsim.driving.drivers import Driver
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.planning.calls import task_briefing
from railsim.sim.railway.ending import STALLED_AFTER_S
from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.storage.catalogue import BEST_CHAMPION, open_driver
from railsim.storage.recording import Recorder, new_recording_path, recording_of
from railsim.storage.settings import NO_NAME
from railsim.ui import theme
from railsim.ui.input.actions import Action
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import Replay
from railsim.ui.screen import Context, HandBack
from railsim.ui.screens.debrief.screen import DebriefScreen
from railsim.ui.screens.drive import coach
from railsim.ui.screens.drive.screen import DriveOptions, DriveScreen
from railsim.ui.widgets.cards import Line, draw_card
from railsim.ui.widgets.form import Offers
from railsim.ui.widgets.layout import cut_right

PROMPT_AFTER_S = 6.0


class OwnDrive(DriveScreen):
    """Takes over a replay at a time. From its start, that is a race against its driver."""

    def __init__(
        self,
        app: Context,
        source: Replay,
        time_s: float = 0.0,
        hand_back_to: HandBack | None = None,
    ) -> None:
        self._source, self._hand_back_to = source, hand_back_to
        self._network: Driver = source.driver or open_driver(BEST_CHAMPION).driver
        self.rival = source.rival or source.as_ghost()
        # The tick under way has already taken its controls.
        run = source.run.branch(source.moment(time_s).tick + 1 if time_s else 0)
        super().__init__(app, run, self.choose_options(app))
        self._first_tick = run.tick
        self._from_s = self.time_s = time_s
        self._is_waiting = time_s == 0
        self.driver_name = NO_NAME if app.is_stand else app.settings.driver_name
        self._other_drivers = source.name.split(" and ") if time_s else []

    @property
    def is_named(self) -> bool:
        return self.driver_name != NO_NAME

    def choose_options(self, app: Context) -> DriveOptions:
        ghost = self.rival if app.settings.races_ghost else None
        advises = app.settings.shows_braking_advice
        return DriveOptions(
            shows_braking_advice=advises, ghost=ghost, allows_chase_camera=True, shows_points=True
        )

    def conclude(self, replay: Replay) -> tuple[str, Offers]:
        """Take note of the result, and return a remark and more buttons for the debrief."""
        return "", {}

    def afresh(self) -> OwnDrive:
        return OwnDrive(self.app, self._source, self._from_s, self._hand_back_to)

    def allows_attract(self) -> bool:
        is_left = self.app.is_stand and self.run.state.speed_mps == 0
        return self.is_paused or self.is_held() or is_left

    def is_held(self) -> bool:
        return self._is_waiting

    def pause_choices(self) -> Offers:
        return {
            "Start again": lambda: self.app.replace(self, self.afresh()),
            **({} if self.app.is_stand else {"Settings": self.app.open_settings}),
            "Finish and see the score": self.on_over,
            "Leave": self.on_abandon,
        }

    def build(self) -> None:
        super().build()
        if self._hand_back_to and not self.is_paused:
            tip = f"Let it drive on ({self.app.label(Action.SWAP_DRIVER)})"
            place = cut_right(self.bar, self.px(110), self.px(8))
            self.form.button(place, "Hand back", self.hand_back, tip=tip)

    def handle(self, event: pygame.Event) -> bool:
        if self._hand_back_to and self.app.keymap.pressed(event) is Action.SWAP_DRIVER:
            self.hand_back()
            return True
        return super().handle(event)

    def update(self, elapsed_s: float) -> None:
        if self._is_waiting:
            self._is_waiting = self.desk.throttle == 0
            self.desk.take()  # trying the buttons before the start costs nothing
        was_driven = self.run.tick > self._first_tick
        super().update(elapsed_s)
        if self.run.tick > self._first_tick and not was_driven:
            self._start_recording()

    def draw_cards(self, surface: pygame.Surface, moment: Moment) -> None:
        super().draw_cards(surface, moment)
        if self._is_waiting:
            heading, text = coach.briefing(self.app)
            text += f" {task_briefing(moment.journey, self.app.label(Action.ANSWER))}".rstrip()
        elif moment.state.standing_s > PROMPT_AFTER_S and not moment.state.emergency_applied:
            heading, text = coach.advice(moment, self.app)
            if moment.journey.obstruction_m(moment.state):
                heading = "The line is blocked"
                text = f"Draw up to within {HOLD_ZONE_M:.0f} m, and wait for it to be cleared."
            text += f" The run ends after {STALLED_AFTER_S / 60:.0f} minutes at a needless stand."
        else:
            return
        lines = [Line(heading, theme.HEADING_SIZE, bold=True), Line(text, colour=theme.MUTED)]
        at = self.views.panes["cab"].move(0, self.px(10)).midtop
        draw_card(surface, lines, 600, self.app.scale, midtop=at)

    def shortcuts(self) -> Sequence[tuple[str, str]]:
        swap = self.app.keymap.shortcuts(Action.SWAP_DRIVER) if self._hand_back_to else []
        return [*super().shortcuts(), *swap]

    def hand_back(self) -> None:
        assert self._hand_back_to
        if self.run.tick > self._first_tick:
            self._other_drivers.append(self._network.name)
            self._network.finish(self.run)
            self._hand_back_to(self._replay(), self.time_s)
        self.app.pop(self)

    def on_over(self) -> None:
        replay, app = self._replay(), self.app
        remark, offers = self.conclude(replay)
        offers = {"Drive again": lambda: app.replace(app.screen, self.afresh())} | offers
        app.replace(self, DebriefScreen(app, replay, offers, remark))

    def close(self) -> None:
        self.save_recording()

    def save_recording(self) -> None:
        if self.recorder:
            # Written afresh, since who drove is known only now.
            recording_of(self.run, *self._labels()).save(self.recorder.path)

    def _drivers(self) -> str:
        """Everyone who drove a part, so that a network's driving never passes as a person's."""
        # The person comes first, or a shortened name would read the same as the rival's.
        return " and ".join(dict.fromkeys([self.driver_name, *self._other_drivers]))[:200]

    def _replay(self) -> Replay:
        by_person = self.run.trace["by_person"][1:]
        is_mind_known = self._source.driver or by_person[: self._first_tick].all()
        return Replay(
            self._drivers(),
            "Driven by hand" if by_person.all() else "Driven in turns",
            self._source.experiment,
            self.run,
            self._network if is_mind_known else None,
            self.rival,
        )

    def _labels(self) -> tuple[Experiment, str, str]:
        """The recording's experiment, name and driver."""
        experiment = self._source.experiment
        name = self.options.title or self.run.journey.route.name[:200] or experiment.name
        if self.options.title and self.is_named:
            name = f"{name} by {self.driver_name}"
        return experiment, name, self._drivers()

    def _start_recording(self) -> None:
        experiment, name, driver = self._labels()
        with self.app.reporting():
            self.recorder = Recorder(new_recording_path(name), self.run, experiment, name, driver)
