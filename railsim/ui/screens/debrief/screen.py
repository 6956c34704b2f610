"""Scores, speeds and incidents, each of which leads into the replay."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import pygame

from railsim.driving.incidents import Incident
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.ui import theme
from railsim.ui.input.actions import Action
from railsim.ui.playback.replay import Replay
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.debrief.scores import COLOURS, draw_scores
from railsim.ui.screens.watch.replay_screen import ReplayScreen
from railsim.ui.screens.watch.timeline import LEAD_IN_S
from railsim.ui.text import font, minutes_and_seconds, shortened
from railsim.ui.views.charts import Curve, SpeedDistanceChart
from railsim.ui.views.panes import ZOOM_PER_NOTCH
from railsim.ui.widgets.base import is_click
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top
from railsim.ui.widgets.table import Column, Table

_ENDINGS = {
    "running": "Left unfinished",
    "crashed": "Crashed",
    "stalled": "Stood still for too long",
    "out_of_time": "Out of time",
    "service_failed": "Service failure",
}


def verdict(card: Scorecard, rival: Scorecard, rival_name: str) -> str:
    if not card.finished:
        return _ENDINGS.get(card.outcome, "Unfinished")
    lead = round(card.score, 1) - round(rival.score, 1)
    standing = f"{abs(lead):.1f} {'ahead of' if lead > 0 else 'behind'}" if lead else "level with"
    return f"{'A clean run' if card.clean else 'Arrived'}, {standing} {rival_name}"


class DebriefScreen(Screen):
    about = (
        "A score is progress, stops and punctuality, less the penalties, and never below 0. Click "
        "an incident, or anywhere on the chart, to watch that moment. The wheel zooms the chart."
    )

    def __init__(
        self, app: Context, replay: Replay, offers: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        super().__init__(app)
        rival = replay.rival_or_default()
        self.replay = replace(replay, rival=rival)
        self.names = replay.name, rival.name
        self.cards = replay.card, scorecard_of(rival.run.journey, rival.run.trace)
        self._offers = offers or {}
        trace = replay.run.trace
        curves = map(
            Curve,
            (shortened(name, 12, 200) for name in self.names),
            (trace, rival.run.trace),
            COLOURS,
        )
        self._chart = SpeedDistanceChart(replay.run.journey, list(curves))
        self._incidents: Table[Incident] = Table(
            "Incidents",
            [
                Column("Time", lambda each: minutes_and_seconds(replay.time_of(each.tick))),
                Column("Where", lambda each: f"{trace[each.tick].position_m / 1000:.2f} km"),
                Column("Incident (click to watch it)", lambda each: each.text, 5),
            ],
            replay.incidents,
            on_open=lambda incident: self.watch(incident.tick),
            opens_on_click=True,
            empty_text="No incidents",
        )

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        page = self.area.inflate(-px(40), -px(32))
        head = cut_top(page, px(60), gap)
        row = cut_right(head, px(98 + 162 * (1 + len(self._offers)))).inflate(0, -px(20))
        offers = {"Watch the replay": lambda: self.watch(0), **self._offers}
        form.button(cut_right(row, px(90), px(8)), "Done", self.back)
        for index, (text, on_press) in enumerate(reversed(offers.items())):
            place = cut_right(row, px(154), px(8))
            form.button(place, text, on_press, "plain" if index else "primary")
        title = verdict(*self.cards, self.names[1])
        fit = head.width / font(px(theme.TITLE_SIZE), True).size(title)[0]
        size = pygame.math.clamp(fit * theme.TITLE_SIZE - 1, theme.HEADING_SIZE, theme.TITLE_SIZE)
        form.label(cut_top(head, px(38)), title, size, bold=True)
        form.label(head, self.replay.where, colour=theme.MUTED)
        self._scores_at = cut_left(page, px(470), gap)
        self._scores = pygame.Surface(self._scores_at.size)
        self._scores.fill(theme.BACKGROUND)
        draw_scores(self._scores, self.app.scale, self.names, self.cards)
        rows = min(max(len(self.replay.incidents), 2), 6)
        form.add(self._incidents.place(cut_bottom(page, px(32) * (rows + 1), gap), self.app.scale))
        self.chart_at = page

    def watch(self, tick: int) -> None:
        time_s = self.replay.time_of(tick) - LEAD_IN_S
        self.app.push(ReplayScreen(self.app, self.replay, time_s))

    def handle(self, event: pygame.Event) -> bool:
        left, pointer = self.chart_at.left, self.app.pointer
        action = self.app.keymap.pressed(event)
        if is_click(event, self.chart_at):
            self.watch(self._chart.tick_at(event.pos[0] - left))
        elif event.type == pygame.MOUSEWHEEL and self.chart_at.collidepoint(pointer):
            self._chart.zoom_by(ZOOM_PER_NOTCH**event.y, pointer[0] - left)
        elif action in (Action.REWIND, Action.SKIP):
            self._chart.pan_by(self.chart_at.width / (4 if action is Action.REWIND else -4))
        else:
            return False
        return True

    def draw(self, surface: pygame.Surface) -> None:
        surface.blit(self._scores, self._scores_at)
        (x, y), chart = self.app.pointer, self.chart_at
        pointer = (x - chart.left, y - chart.top) if chart.collidepoint(x, y) else None
        self._chart.draw(surface.subsurface(chart), pointer)

    def shortcuts(self) -> list[tuple[str, str]]:
        keys = " or ".join(map(self.app.keymap.label, (Action.REWIND, Action.SKIP)))
        return [(keys, "Move along a zoomed chart")]
