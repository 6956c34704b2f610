"""An evolution on show: its champion's cab and brain, the population's race, and the charts."""

from functools import partial

import pygame

from railsim.evolution.background import BackgroundEvolution
from railsim.evolution.runs.folder import generation_of
from railsim.scenarios.experiments.evolution_settings import MAX_GENERATIONS
from railsim.storage.library.edits import keep
from railsim.ui import theme
from railsim.ui.screen import Screen
from railsim.ui.screens.evolution.progress_charts import ProgressCharts
from railsim.ui.screens.evolution.showcase import RATE, Showcase
from railsim.ui.text import draw_text, shortened
from railsim.ui.views import paint
from railsim.ui.views.cab import CabView
from railsim.ui.views.connectome import ConnectomeView
from railsim.ui.views.race import RaceView
from railsim.ui.widgets.base import draw_panel, is_click, is_key
from railsim.ui.widgets.layout import columns, cut_bottom, cut_left, cut_right, cut_top

NEWS_S = 2.0
_STEPS = (
    ("previous", "First champion", -MAX_GENERATIONS),
    ("left", "Earlier champion", -1),
    ("right", "Later champion", 1),
    ("next", "Follow the newest champion", MAX_GENERATIONS),
)


class Dashboard:
    def __init__(self, screen: Screen, evolution: BackgroundEvolution) -> None:
        self.evolution = evolution
        self.showcase = Showcase(evolution)
        self.race = RaceView()
        self._screen = screen
        self._charts = ProgressCharts()
        self._cab, self._connectome = CabView(), ConnectomeView()
        self._generations: list[int] = []

    def build(self, room: pygame.Rect) -> None:
        px, form = self._screen.px, self._screen.form
        gap = px(theme.GAP)
        self.chart_places = columns(cut_bottom(room, round(0.235 * room.height), gap), 3, gap)
        self._race_panel = cut_bottom(room, round(0.34 * room.height), gap)
        self._champion_panel = room.copy()
        inside = room.inflate(-px(12), -px(12))
        bar = cut_top(inside, px(36), px(4)).inflate(0, -px(4))
        self._brain_place = cut_right(inside, round(0.38 * inside.width), px(4))
        self.cab_place = inside

        self._steppers = {
            change: form.button(
                cut_left(bar, bar.height, px(2)),
                "",
                partial(self._step, change),
                icon=icon,
                tip=tip,
            )
            for icon, tip, change in _STEPS
        }
        self._openers = [
            form.button(cut_right(bar, px(84), px(4)), text, action, tip=tip)
            for text, action, tip in (
                ("Keep", self._keep, "Save a copy of this champion in the library"),
                ("Replay", self._replay, "Watch this champion on any route"),
            )
        ]
        self._heading_place = bar.inflate(-px(16), 0)

    def handle(self, event: pygame.Event) -> bool:
        if is_key(event, pygame.K_LEFT, pygame.K_RIGHT):
            self._step(1 if event.key == pygame.K_RIGHT else -1)
            return True
        for chart, place in zip(self._charts.charts, self.chart_places, strict=True):
            if is_click(event, place):
                self.showcase.go_to_generation(chart.x_at(event.pos[0] - place.left))
                return True
        return False

    def update(self, elapsed_s: float) -> None:
        evolution, showcase = self.evolution, self.showcase
        showcase.update(elapsed_s)
        self.race.update(evolution.race, elapsed_s)
        if len(self._generations) != len(evolution.champions):
            self._generations = [generation_of(path) for path in evolution.champions]
        self._charts.update(evolution.rows, self._generations)
        for change, button in self._steppers.items():
            button.is_enabled = showcase.index > 0 if change < 0 else showcase.chosen is not None
        for button in self._openers:
            button.is_enabled = showcase.champion is not None

    def draw(self, surface: pygame.Surface) -> None:
        scale, showcase = self._screen.app.scale, self.showcase
        draw_panel(surface, self._champion_panel, scale)
        self._draw_heading(surface, scale)
        if moment := showcase.moment:
            self._cab.draw(surface.subsurface(self.cab_place), moment)
            self._connectome.draw(surface.subsurface(self._brain_place), moment)
            is_news = showcase.chosen is None and showcase.shown_for_s < NEWS_S
            text, colour = f"{RATE:g}× speed", theme.TEXT
            if is_news and self.evolution.is_running:
                text, colour = "New champion", theme.WARNING
            corner = self.cab_place.move(6 * scale, 6 * scale).topleft
            surface.blit(paint.chip(text, round(12 * scale), colour), corner)
        draw_panel(surface, self._race_panel, scale)
        race_place = self._race_panel.inflate(-6 * scale, -6 * scale)
        self.race.draw(surface.subsurface(race_place), self.evolution.is_running)
        cursor = None if showcase.chosen is None else self._generations[showcase.chosen]
        self._charts.draw(surface, self.chart_places, scale, cursor)

    def _draw_heading(self, surface: pygame.Surface, scale: float) -> None:
        showcase, place, title = self.showcase, self._heading_place, "No champion"
        if showcase.path:
            number = f"Champion {showcase.index + 1} of {len(self.evolution.champions)}"
            title = f"{number}, from generation {generation_of(showcase.path)}"
        x, y = place.midleft
        draw_text(surface, title, 14 * scale, bold=True, bottomleft=(x, y + scale))
        caption = shortened(showcase.caption, 12 * scale, place.width)
        draw_text(surface, caption, 12 * scale, theme.MUTED, topleft=(x, y + scale))

    def _step(self, change: int) -> None:
        self.showcase.go_to(self.showcase.index + change)

    def _replay(self) -> None:
        if self.showcase.path:
            self._screen.app.open_file(self.showcase.path)

    def _keep(self) -> None:
        if champion := self.showcase.champion:
            keep(champion)
            self._screen.app.toast(f"'{champion.name}' is in the library")
