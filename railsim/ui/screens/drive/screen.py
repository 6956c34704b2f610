"""A person at the controls, with the aids that the options allow and no others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import pygame

from railsim.driving.ghost import Ghost
from railsim.driving.manual import Desk
from railsim.driving.run import Run
from railsim.files.errors import UserError
from railsim.storage.recording import Recorder
from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.input.actions import Action
from railsim.ui.input.controller import DESK_ACTIONS, Controller
from railsim.ui.playback.moment import CabAids, Moment
from railsim.ui.playback.playhead import RATE_NAMES, next_rate
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation
from railsim.ui.screens.drive.ghost_sight import shown_position_m
from railsim.ui.screens.drive.notices import Notices
from railsim.ui.screens.drive.race_card import race_lines
from railsim.ui.text import draw_text, shortened
from railsim.ui.views.panes import GAP, SIDE_WIDTH, Panes, RunViews
from railsim.ui.widgets.base import dim, draw_panel
from railsim.ui.widgets.cards import Line, draw_card, draw_key
from railsim.ui.widgets.explainer import Explainer
from railsim.ui.widgets.form import Offers
from railsim.ui.widgets.layout import centred, cut_bottom, cut_right, cut_top

BAR_HEIGHT, STRIP_HEIGHT = 46, 150
_HINTS = {
    Action.THROTTLE: "Throttle",
    Action.THROTTLE_UP: "Throttle",
    Action.THROTTLE_DOWN: "Less",
    Action.BRAKE: "Brake",
    Action.BRAKE_ON: "Brake on",
    Action.BRAKE_OFF: "Off",
    Action.COAST: "Coast",
    Action.TOWARDS_COAST: "Ease",
    Action.ACKNOWLEDGE: "Acknowledge",
    Action.EMERGENCY: "Emergency",
}
LINGER_S, LINGER_FOR_NOTICE_S = 1.5, 3.5
"""How long the last moment of a run stays in view."""


@dataclass(frozen=True)
class DriveOptions:
    title: str = ""
    allows_time_acceleration: bool = True
    shows_gauges: bool = True
    shows_track: bool = True
    shows_braking_advice: bool = False
    ghost: Ghost | None = None
    aids: CabAids = field(default_factory=CabAids)
    allows_chase_camera: bool = False
    shows_points: bool = False  # grades for stops, notices of failures, and the race in points


class DriveScreen(Screen):
    """Subclasses say what follows the drive. Whoever made the recorder finishes it."""

    shows_navigation = False
    about = (
        "Keep to the limit, stop within 10 m of each stop board, and never pass a red.\n\nA horn "
        "sounds before any signal that is not green: acknowledge it at once, or the emergency "
        "brake comes on. Some trains also have a vigilance alarm, which is answered in the same "
        "way.\n\nWith the mouse, drag the levers or turn the wheel. On a gamepad, the triggers are "
        "throttle and brake, and A acknowledges."
    )

    def __init__(
        self, app: Context, run: Run, options: DriveOptions, recorder: Recorder | None = None
    ) -> None:
        super().__init__(app)
        self.run, self.options, self.recorder = run, options, recorder
        self.desk = Desk.as_left_in(run.state)
        self.time_s = float(run.state.time_s)
        self.rate = 1.0
        self.is_paused = False
        self.views = RunViews()
        self.controller = Controller(app, self.desk, self.views.cab, self.on_acknowledge)
        self._pause_reason = ""
        self._linger_s = LINGER_FOR_NOTICE_S if options.shows_points else LINGER_S
        self.notices = Notices(run)
        self._has_complained = False

    @property
    def is_menu(self) -> bool:
        return self.is_paused

    def on_frame(self, moment: Moment) -> None:
        """Called each frame, as soon as the moment has been sounded."""

    def on_acknowledge(self) -> None:
        """Called for each fresh press, from any device."""

    def on_over(self) -> None:
        """The run has ended, and its last moment has been shown."""
        self.app.pop(self)

    def on_abandon(self) -> None:
        """The person has chosen to end the drive early."""
        self.app.pop(self)

    def pause_choices(self) -> Offers:
        text = "It cannot be taken up again."
        return {
            "End this drive": lambda: Confirmation(
                self.app, "End this drive?", text, "End drive", self.on_abandon, "danger"
            ).open()
        }

    def is_held(self) -> bool:
        """While true the desk works, but time stands still."""
        return False

    def moment(self) -> Moment:
        run, ghost, aids = self.run, self.options.ghost, self.options.aids
        hands, is_answering = self.desk.peek(), self.desk.answer.is_pending
        moment = Moment(
            run.journey, run.trace, self.time_s, hands=hands, aids=aids, is_answering=is_answering
        )
        return replace(moment, ghost_m=shown_position_m(ghost, moment)) if ghost else moment

    def pause(self, reason: str = "") -> None:
        if not self.is_paused:
            self.is_paused, self._pause_reason = True, reason
            self.controller.let_go()
            self.rebuild()

    def resume(self) -> None:
        self.is_paused = False
        self.rebuild()

    def build(self) -> None:
        px, options, rest = self.px, self.options, self.area.copy()
        self.bar = cut_bottom(rest, px(BAR_HEIGHT)).inflate(-px(2 * theme.GAP), -px(12))
        self.views.panes = _panes(rest, px, options.shows_track, options.shows_gauges)
        self.form.add(Explainer(self.app, self._explanations_at))
        if self.is_paused:
            choices = {"Resume": self.resume} | self.pause_choices()
            self._menu = self._build_pause_menu(self._pause_reason, choices)
        else:
            place = cut_right(self.bar, px(96), px(8))
            self.form.button(place, "Pause", self.pause, icon="pause")

    def leave(self) -> None:
        self.pause()

    def back(self) -> None:
        (self.resume if self.is_paused else self.pause)()

    def handle(self, event: pygame.Event) -> bool:
        action = self.app.keymap.pressed(event)
        if event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWMINIMIZED):
            self.pause("The window lost focus")
        elif event.type in (pygame.CONTROLLERDEVICEREMOVED, pygame.JOYDEVICEREMOVED):
            self.pause("A gamepad or joystick was disconnected")
        elif action is Action.PAUSE:
            self.back()
        elif action in (Action.SLOWER, Action.FASTER) and self.options.allows_time_acceleration:
            self.rate = next_rate(self.rate, 1 if action is Action.FASTER else -1)
        elif action is Action.CAMERA and self.options.allows_chase_camera:
            self.views.cab.next_camera(("cab", "chase"))
        elif self.is_paused and event.type != pygame.CONTROLLERAXISMOTION:  # triggers stay true
            return False
        else:
            return self.views.zoom(event, self.app.pointer) or self.controller.handle(event)
        return True

    def update(self, elapsed_s: float) -> None:
        if not self.is_paused:
            self.controller.update(elapsed_s)
        is_moving = not (self.is_paused or self.is_held())
        if is_moving:
            self._advance_to(self.time_s + elapsed_s * self.rate)
        moment = self.moment()
        self.app.sound.update(moment, 0.0 if self.is_paused else self.rate)
        self.on_frame(moment)
        self._record()
        if self.options.shows_points and not self.is_paused:
            self.notices.update(moment.tick, elapsed_s)
        if is_moving and self.run.is_over and self.time_s >= self.run.state.time_s:
            self._linger_s -= elapsed_s
            if self._linger_s <= 0:
                self._linger_s = float("inf")
                self.on_over()

    def draw(self, surface: pygame.Surface) -> None:
        moment = self.moment()
        advice = moment.state.braking_demand if self.options.shows_braking_advice else None
        self.views.draw(surface, moment, advice)
        self._draw_hints(surface)
        self.draw_cards(surface, moment)
        self.notices.draw(surface, self.views.panes["cab"], self.app.scale)
        if self.is_paused:
            dim(surface)
            draw_panel(surface, self._menu, self.app.scale, edge=theme.LINE)

    def draw_cards(self, surface: pygame.Surface, moment: Moment) -> None:
        options, scale = self.options, self.app.scale
        corners = self.views.panes["cab"].inflate(-self.px(20), -self.px(20))
        if options.title:
            draw_card(
                surface, [Line(options.title, bold=True)], 320, scale, topleft=corners.topleft
            )
        if options.ghost:
            lines = race_lines(options.ghost, moment, options.shows_points)
            draw_card(surface, lines, 320, scale, topright=corners.topright)

    def shortcuts(self) -> Sequence[tuple[str, str]]:
        actions = [action for action in Action if action in DESK_ACTIONS]
        if not self.run.journey.has_task:
            actions.remove(Action.ANSWER)
        rates = (Action.SLOWER, Action.FASTER) * self.options.allows_time_acceleration
        camera = (Action.CAMERA,) * self.options.allows_chase_camera
        return self.app.keymap.shortcuts(*actions, Action.PAUSE, *camera, *rates)

    def _explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        """Only outside trials, and not under the pause menu."""
        is_covered = self.is_paused and self._menu.collidepoint(point)
        return (
            self.views.explanations_at(point)
            if self.options.shows_points and not is_covered
            else ()
        )

    def _draw_hints(self, surface: pygame.Surface) -> None:
        app, scale, bar = self.app, self.app.scale, self.bar
        bindings = app.keymap.buttons if app.is_pad_in_use else app.keymap.keys
        hints = [(app.label(action), text) for action, text in _HINTS.items() if bindings[action]]
        if self.run.journey.has_task:
            hints.append((app.label(Action.ANSWER), "Answer"))
        hints.append((app.label(Action.PAUSE), "Pause") if app.is_pad_in_use else ("F1", "Help"))
        if self.options.allows_time_acceleration:
            keys = f"{app.label(Action.SLOWER)}  {app.label(Action.FASTER)}"
            hints.append((keys, f"Time {RATE_NAMES[self.rate]}"))
        left = bar.left
        for name, meaning in hints:
            if left < bar.right - self.px(130):
                left = draw_key(surface, name, meaning, scale, (left, bar.centery))
        if not self.app.sound.is_available or self.app.settings.is_muted:
            words = shortened(
                "No sound: watch for the horn", theme.SMALL_SIZE * scale, bar.right - left
            )
            if not words.endswith("…"):
                draw_text(
                    surface, words, theme.SMALL_SIZE * scale, theme.WARNING, midright=bar.midright
                )

    def _build_pause_menu(self, reason: str, choices: Offers) -> pygame.Rect:
        px, form = self.px, self.form
        box = centred(self.area, px(340), px(106 + 48 * len(choices)))
        inside = box.inflate(-px(48), -px(44))
        form.label(cut_top(inside, px(34)), "Paused", theme.TITLE_SIZE, bold=True)
        reason = reason or f"{self.app.label(Action.PAUSE)} resumes"
        form.label(cut_top(inside, px(24), px(12)), reason, colour=theme.MUTED)
        for index, (text, on_press) in enumerate(choices.items()):
            form.button(
                cut_top(inside, px(40), px(8)), text, on_press, "plain" if index else "primary"
            )
        return box

    def _record(self) -> None:
        """A full disk is reported once, and does not stop the train."""
        try:
            if self.recorder:
                self.recorder.keep_up()
        except UserError as error:
            if not self._has_complained:
                self.app.toast(f"This drive is not being saved: {error}", is_error=True)
            self._has_complained = True

    def _advance_to(self, time_s: float) -> None:
        """A tick takes the controls as it starts, so the state it leads to is known at once."""
        run = self.run
        while not run.is_over and run.state.time_s <= time_s:
            starts = run.state
            controls = self.desk.take()
            run.advance(controls, answers=self.desk.has_answered)
            self.desk.obey_interlock(run.state)
            if self.rate > 1 and (starts.horn or starts.vigilance_alarm or starts.call_is_open):
                self.rate, time_s = 1.0, float(starts.time_s)  # leave the full time to answer
        self.time_s = min(time_s, float(run.state.time_s))


def _panes(
    area: pygame.Rect, px: Callable[[float], int], shows_track: bool, shows_gauges: bool
) -> Panes:
    found, gap = {}, px(GAP)
    if shows_track or shows_gauges:
        strip = cut_bottom(area, px(STRIP_HEIGHT), gap)
        if shows_track and shows_gauges:
            found["mind"] = cut_right(strip, px(SIDE_WIDTH), gap)
        found["track" if shows_track else "mind"] = strip
    return found | {"cab": area}
