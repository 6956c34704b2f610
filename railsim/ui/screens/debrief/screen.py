"""Who won and what would gain most, then the scores, the speeds and the incidents."""

from concurrent.futures import Future
from dataclasses import replace

import numpy as np
import pygame

from railsim.driving.drivers import ReferenceDriver
from railsim.driving.incidents import Incident
from railsim.processes.background_call import in_a_thread
from railsim.scenarios.journey import Journey
from railsim.scenarios.least_energy import least_energy_of
from railsim.storage.recording import recording_of
from railsim.ui import theme
from railsim.ui.input.actions import Action
from railsim.ui.playback.replay import Replay
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.debrief.scores import COLOURS, draw_scores
from railsim.ui.screens.debrief.verdict import biggest_gain, failures_of, headline, margin_of
from railsim.ui.screens.twin import style_strip
from railsim.ui.screens.twin.screen import TwinScreen
from railsim.ui.screens.watch.replay_screen import ReplayScreen
from railsim.ui.screens.watch.timeline import LEAD_IN_S
from railsim.ui.text import font, minutes_and_seconds, shortened, signed
from railsim.ui.views.charts import Curve, SpeedDistanceChart
from railsim.ui.views.panes import ZOOM_PER_NOTCH
from railsim.ui.widgets.base import draw_panel, is_click
from railsim.ui.widgets.explainer import Explainer
from railsim.ui.widgets.form import Offers
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top
from railsim.ui.widgets.table import ROW_HEIGHT, Column, Table

BUTTON_HEIGHT, HEADLINE_SIZE = 40, 38
_PLACE_AND_SPEED = np.dtype([("position_m", float), ("speed_mps", float)])


def least_energy_curve(journey: Journey) -> Curve:
    least = least_energy_of(journey)
    trace = np.rec.fromarrays((least.positions_m, least.speeds_mps), _PLACE_AND_SPEED)
    return Curve(f"Least energy, {least.energy_kwh:.1f} kWh", trace, theme.GOOD)


class DebriefScreen(Screen):
    about = (
        "Rest the pointer on a line of the scores to see what it counts. Click an incident, or "
        "anywhere on the chart, to watch that moment. The wheel zooms the chart."
    )

    def __init__(
        self, app: Context, replay: Replay, offers: Offers | None = None, remark: str = ""
    ) -> None:
        """The last offer is the main way on."""
        super().__init__(app)
        rival = replay.rival_or_default()
        self.replay = replace(replay, rival=rival)
        self.names = replay.name, rival.name
        self.cards = replay.card, rival.card
        self.headline = headline(*self.names, margin_of(*self.cards))
        self.gain = biggest_gain(replay.card, [rival.card, replay.raced_by(ReferenceDriver()).card])
        self._offers, self._remark, self._is_zoomed = offers or {}, remark, False
        trace = replay.run.trace
        labels = (shortened(name, 12, 170) for name in self.names)
        self.curves = list(map(Curve, labels, (trace, rival.run.trace), COLOURS, strict=False))
        self._chart = SpeedDistanceChart(replay.run.journey, self.curves)
        self.style = style_strip.StyleStrip(replay.run, replay.name)
        self._least: Future[Curve] | None = in_a_thread(least_energy_curve, replay.run.journey)
        self._incidents: Table[Incident] = Table(
            "Incidents",
            [
                Column("Time", lambda each: minutes_and_seconds(replay.time_of(each.tick))),
                Column("Where", lambda each: f"{trace[each.tick].position_m / 1000:.2f} km"),
                Column(
                    "Incident" if app.is_stand else "Incident (click to watch it)",
                    lambda each: each.text,
                    5,
                ),
            ],
            replay.incidents,
            on_select=None if app.is_stand else lambda _: self.form.focus.clear(),
            on_open=lambda incident: self.watch(incident.tick),
            opens_on_click=True,
            empty_text="No incidents",
        )

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        page = self.area.inflate(-px(40), -px(28))
        head = cut_top(page, px(84), gap)
        self._gain_at = cut_right(head, px(470), px(20))
        self._build_verdict(head)
        self._build_gain(self._gain_at.inflate(-px(32), -px(14)))
        self._build_buttons(cut_bottom(page, px(BUTTON_HEIGHT), gap))
        self._scores_at = cut_left(page, px(470), gap)
        self._scores = pygame.Surface(self._scores_at.size)
        self._scores.fill(theme.BACKGROUND)
        rows = draw_scores(self._scores, self.app.scale, self.names, self.cards)
        shown = min(max(len(self.replay.incidents), 3), 4)
        lower_panel = cut_bottom(page, px(ROW_HEIGHT) * (shown + 1), gap)
        form.add(self._incidents.place(lower_panel, self.app.scale))
        form.add(self.style.place(cut_bottom(page, px(style_strip.HEIGHT), gap), self.app.scale))
        self.chart_at = page
        explainer = form.add(Explainer(self.app, self.style.explanations_at))
        for place, explanations in rows:
            explainer.add(place.move(self._scores_at.topleft), *explanations)

    def _build_verdict(self, head: pygame.Rect) -> None:
        px, form, card = self.px, self.form, self.replay.card
        margin = margin_of(*self.cards)
        colour = theme.GOOD if margin > 0 else theme.RIVAL if margin < 0 else theme.TEXT
        fit = head.width / font(px(HEADLINE_SIZE), True).size(self.headline)[0]
        size = pygame.math.clamp(fit * HEADLINE_SIZE - 1, theme.SMALL_SIZE, HEADLINE_SIZE)
        form.label(cut_top(head, px(52)), self.headline, size, colour, bold=True)
        failures = failures_of(card)
        ending = " · ".join(failures) or ("A clean run" if card.clean else "Arrived")
        width = font(px(theme.HEADING_SIZE), True).size(ending)[0] + 1
        colour = theme.DANGER if failures else theme.TEXT
        form.label(cut_left(head, width, px(16)), ending, theme.HEADING_SIZE, colour, bold=True)
        form.label(head, self._remark or self.replay.where, theme.BODY_SIZE + 1, theme.MUTED)

    def _build_gain(self, inside: pygame.Rect) -> None:
        px, form = self.px, self.form
        heading, text, points = self.gain or ("Nothing", "This run cannot be bettered.", 0.0)
        form.label(cut_top(inside, px(18)), "WHAT WOULD GAIN MOST", 11, theme.ACCENT, bold=True)
        row = cut_top(inside, px(30))
        if points:
            worth = f"about {signed(points)}"
            width = font(px(theme.HEADING_SIZE), True).size(worth)[0] + 1
            form.label(cut_right(row, width), worth, theme.HEADING_SIZE, theme.ACCENT, bold=True)
        form.label(row, heading, theme.HEADING_SIZE + 2, bold=True)
        form.label(inside, text, theme.BODY_SIZE - 1, theme.MUTED)

    def _build_buttons(self, row: pygame.Rect) -> None:
        """The ways on are at the right. The left is for doing something with this run."""
        px, form = self.px, self.form
        if self.app.is_stand:
            form.offer(row, {"Next visitor": self.app.start_attract} | self._offers)
        else:
            form.offer(row, {"Done": self.back} | self._offers)
            place = cut_left(row, px(180), px(8))
            form.button(place, "Watch the replay", lambda: self.watch(0), icon="play")
            tip = "Evolve a driver who drives like this"
            form.button(cut_left(row, px(140), px(8)), "Make a twin", self._make_twin, tip=tip)

    def _make_twin(self) -> None:
        replay = self.replay
        recording = recording_of(replay.run, replay.experiment, replay.where[:200], replay.name)
        self.app.push(TwinScreen(self.app, recording))

    def watch(self, tick: int) -> None:
        """Not at a stand, since a replay can save files."""
        if not self.app.is_stand:
            time_s = self.replay.time_of(tick) - LEAD_IN_S
            self.app.push(ReplayScreen(self.app, self.replay, time_s))

    def back(self) -> None:
        """At a stand, a stray press must not lose a result that could join the leaderboard."""
        if not (self.app.is_stand and len(self._offers) > 1):
            super().back()

    def handle(self, event: pygame.Event) -> bool:
        left, pointer = self.chart_at.left, self.app.pointer
        action = self.app.keymap.pressed(event)
        if is_click(event, self.chart_at):
            self.watch(self._chart.tick_at(event.pos[0] - left))
        elif event.type == pygame.MOUSEWHEEL and self.chart_at.collidepoint(pointer):
            self._chart.zoom_by(ZOOM_PER_NOTCH**event.y, pointer[0] - left)
            self._is_zoomed = True
        elif self._is_zoomed and action in (Action.REWIND, Action.SKIP):
            self._chart.pan_by(self.chart_at.width / (4 if action is Action.REWIND else -4))
        else:
            return False
        return True

    def update(self, elapsed_s: float) -> None:
        if (least := self._least) and least.done():
            self._least = None
            self.curves.append(least.result())
            self._chart = SpeedDistanceChart(self.replay.run.journey, self.curves)

    def draw(self, surface: pygame.Surface) -> None:
        draw_panel(surface, self._gain_at, self.app.scale, edge=theme.ACCENT)
        surface.blit(self._scores, self._scores_at)
        (x, y), chart = self.app.pointer, self.chart_at
        pointer = (x - chart.left, y - chart.top) if chart.collidepoint(x, y) else None
        self._chart.draw(surface.subsurface(chart), pointer)

    def shortcuts(self) -> list[tuple[str, str]]:
        keys = " or ".join(map(self.app.keymap.label, (Action.REWIND, Action.SKIP)))
        return [(keys, "Move along a zoomed chart")]
