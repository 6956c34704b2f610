"""The check of controls and sound, in a cab that stands still."""

import pygame

from railsim.driving.manual import Desk
from railsim.driving.run import Run
from railsim.scenarios.journey import Journey
from railsim.trials.journal import SoundCheck
from railsim.ui import theme
from railsim.ui.input.actions import Action
from railsim.ui.input.controller import Controller
from railsim.ui.playback.moment import CabAids, Moment
from railsim.ui.screens.trial.page import Page, PageHost
from railsim.ui.text import draw_text
from railsim.ui.views.cab import CabView
from railsim.ui.widgets.base import arrow_of, draw_panel
from railsim.ui.widgets.cards import draw_key
from railsim.ui.widgets.icons import icon
from railsim.ui.widgets.layout import cut_left, cut_right, cut_top

TASKS = {
    Action.THROTTLE: "Open the throttle",
    Action.BRAKE: "Apply the brake",
    Action.EMERGENCY: "Emergency brake",
    Action.ANSWER: "Answer a call",
    Action.ACKNOWLEDGE: "Silence the horn",
}
_ANSWERS: dict[SoundCheck, str] = {"heard": "Yes", "not_heard": "No"}


class CheckPage(Page):
    width = 1200

    def __init__(self, host: PageHost, journey: Journey, aids: CabAids, has_calls: bool) -> None:
        self._tasks = [action for action in TASKS if has_calls or action is not Action.ANSWER]
        self._aids = aids
        self.done: set[Action] = set()
        self.answer: SoundCheck | None = None
        title = "Try the controls and the sound"
        super().__init__(host, title, "Continue", lambda: host.checked(self.answer))
        self._run, self._desk, self._cab = Run(journey), Desk(), CabView()
        self._controller = Controller(self.app, self._desk, self._cab, self._acknowledge)

    @property
    def is_ready(self) -> bool:
        return self.answer is not None and self.done.issuperset(self._tasks)

    def build(self) -> None:
        super().build()
        px, form, height = self.px, self.form, self.px(theme.CONTROL_HEIGHT)
        side = cut_left(self.body, px(320), px(16))
        self._rows = {action: cut_top(side, px(48), px(7)) for action in self._tasks}
        if Action.ACKNOWLEDGE not in self.done:
            return
        cut_top(side, px(12))
        form.label(
            cut_top(side, px(26), px(6)), "Did you hear the horn clearly? (← →)", 17, bold=True
        )
        form.segments(cut_top(side, px(42), px(16)), "Heard", _ANSWERS, self.answer, self._answer)
        if not self.app.sound.is_available:
            text = "This computer has no sound device, so the horn is only shown."
            form.label(side, text, colour=theme.WARNING, wraps=True)
            return
        row, settings = cut_top(side, height, px(12)), self.app.settings
        form.label(cut_left(row, px(70)), "Volume", colour=theme.MUTED)
        volume = 0.0 if settings.is_muted else settings.volume
        form.slider(row, "Volume", (0, 1), 0.05, volume, self._set_volume)
        form.button(cut_top(side, height), "Sound it again", self._sound_horn, icon="sound")

    def leave(self) -> None:
        self._controller.let_go()

    def handle(self, event: pygame.Event) -> bool:
        if Action.ACKNOWLEDGE in self.done and (right := arrow_of(event)[0]):
            self._answer(list(_ANSWERS)[right > 0])
            self.rebuild()
            return True
        return self._controller.handle(event) or super().handle(event)

    def update(self, elapsed_s: float) -> None:
        self._controller.update(elapsed_s)
        hands = self._desk.take()
        worked = (hands.throttle, hands.brake, hands.emergency, self._desk.answer.presses)
        self.done |= {action for action, level in zip(TASKS, worked, strict=False) if level}
        if set(self._tasks) - self.done == {Action.ACKNOWLEDGE}:
            self._sound_horn()
        self.app.sound.update(self._moment())
        super().update(elapsed_s)

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        px, scale = self.px, self.app.scale
        self._cab.draw(surface.subsurface(self.body), self._moment())
        upcoming = next((action for action in self._tasks if action not in self.done), None)
        for action, row in self._rows.items():
            draw_panel(surface, row, scale, edge=theme.ACCENT if action is upcoming else None)
            inside = row.inflate(-px(24), 0)
            tick = icon("tick", px(22), theme.GOOD if action in self.done else theme.LINE)
            surface.blit(tick, tick.get_rect(midleft=cut_left(inside, px(30)).midleft))
            draw_text(surface, TASKS[action], px(17), midleft=inside.midleft)
            key_at = cut_right(inside, px(92)).midleft
            draw_key(surface, self._controller.label(action), "", scale, key_at)

    def _moment(self) -> Moment:
        run = self._run
        return Moment(run.journey, run.trace, 0.0, hands=self._desk.peek(), aids=self._aids)

    def _sound_horn(self) -> None:
        self._run.state.horn = True

    def _acknowledge(self) -> None:
        if self._run.state.horn:
            self._run.state.horn = False
            self.done.add(Action.ACKNOWLEDGE)
            self.rebuild()

    def _answer(self, answer: SoundCheck) -> None:
        self.answer = answer

    def _set_volume(self, volume: float) -> None:
        self.app.change_settings(volume=volume, is_muted=False)
