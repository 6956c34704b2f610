"""An evolution on show: its champions' cab, race and brain, and the charts."""

from functools import partial

import pygame

from railsim.analysis.story.lineage import Lineage
from railsim.analysis.story.milestones import MILESTONES
from railsim.analysis.story.stages import Stages
from railsim.driving.drivers import NetworkDriver
from railsim.evolution.background import BackgroundEvolution
from railsim.evolution.runs.folder import generation_of
from railsim.scenarios.experiments.evolution_settings import MAX_GENERATIONS
from railsim.storage.champion import Champion
from railsim.storage.library.edits import keep
from railsim.ui import theme
from railsim.ui.glossary import explain
from railsim.ui.playback.showcase import Entry, Showcase
from railsim.ui.screen import Screen
from railsim.ui.screens.evolution.progress_charts import SUBJECTS, ProgressCharts
from railsim.ui.text import draw_text, shortened
from railsim.ui.views.showcase import ShowcaseView
from railsim.ui.widgets.base import draw_panel, is_click, is_key
from railsim.ui.widgets.explainer import Explainer
from railsim.ui.widgets.layout import columns, cut_bottom, cut_left, cut_right, cut_top

_STEPS = (
    ("previous", "First champion", -MAX_GENERATIONS),
    ("left", "Earlier champion", -1),
    ("right", "Later champion", 1),
    ("next", "Follow the newest champion", MAX_GENERATIONS),
)


class Dashboard:
    def __init__(self, screen: Screen, evolution: BackgroundEvolution) -> None:
        self.evolution = evolution
        self.lineage = Lineage(evolution.champions, evolution.plan.experiment)
        self.stages = Stages(evolution.plan.experiment)
        self.showcase = Showcase(self.lineage)
        self.showcase.rivals_of = self._population_of
        self.view = ShowcaseView(self.showcase)
        self._screen = screen
        self._charts = ProgressCharts()
        self._races_population = False
        self._news_from = len(evolution.champions)  # earlier milestones are history, not news

    def build(self, room: pygame.Rect, explainer: Explainer) -> None:
        px, form = self._screen.px, self._screen.form
        gap = px(theme.GAP)
        self.chart_places = columns(cut_bottom(room, round(0.2 * room.height), gap), 3, gap)
        self._panel = room.copy()
        inside = room.inflate(-px(12), -px(12))
        bar = cut_top(inside, px(36), px(4)).inflate(0, -px(4))
        self.view.arrange(inside, px(4))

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
            form.button(cut_right(bar, px(76), px(4)), text, action, tip=tip)
            for text, action, tip in (
                ("Keep", self._keep, "Save a copy of this champion in the library"),
                ("Replay", self._replay, "Watch this champion on any route"),
            )
        ]
        self._heading_place = bar.inflate(-px(16), 0)
        self._build_race_controls(cut_top(self.view.race_place.move(0, px(2)), px(26)))
        explainer.add(self._heading_place, explain("Champion"), explain("Fitness"))
        for place, subject in zip(self.chart_places, SUBJECTS, strict=True):
            explainer.add(place, subject.explanation)
        explainer.ask(self.view.explanations_at)
        explainer.spares = self.view.brain_place

    def _build_race_controls(self, row: pygame.Rect) -> None:
        px, form = self._screen.px, self._screen.form
        for icon, tip, step in (("right", "Next spot", 1), ("left", "Previous spot", -1)):
            skip = partial(self.showcase.skip, step)
            form.button(cut_right(row, row.height, px(2)), "", skip, icon=icon, tip=tip)
        self._rivals = form.button(
            cut_right(row, px(112)), "Population", self._swap_rivals, "quiet"
        )

    def handle(self, event: pygame.Event) -> bool:
        if is_key(event, pygame.K_LEFT, pygame.K_RIGHT):
            self._step(1 if event.key == pygame.K_RIGHT else -1)
            return True
        if is_key(event, pygame.K_PAGEUP, pygame.K_PAGEDOWN):
            self.showcase.skip(1 if event.key == pygame.K_PAGEDOWN else -1)
            return True
        lane = self.view.race.lane_at(event.pos) if is_click(event, self._panel) else None
        if lane and lane.entry.place is not None:
            self.showcase.go_to(lane.entry.place)
            return True
        for chart, place in zip(self._charts.charts, self.chart_places, strict=True):
            if is_click(event, place) and self.evolution.champions:
                wanted = chart.x_at(event.pos[0] - place.left)
                gaps = [abs(generation_of(path) - wanted) for path in self.evolution.champions]
                self.showcase.go_to(gaps.index(min(gaps)))
                return True
        return False

    def update(self, elapsed_s: float) -> None:
        evolution, showcase = self.evolution, self.showcase
        self._announce()
        showcase.update(elapsed_s)
        self.view.connectome.pointer = self._screen.app.pointer
        reached = self.lineage.breakthroughs.values()
        self.stages.follow(evolution.rows)
        marks = [self._generation(each.after) for each in reached]
        self._charts.update(evolution.rows, marks, self.stages.begun)
        for change, button in self._steppers.items():
            is_following = showcase.chosen is None and not showcase.told
            button.is_enabled = showcase.index > 0 if change < 0 else not is_following
        for button in self._openers:
            button.is_enabled = showcase.shown is not None
        has_race = bool(showcase.shown and showcase.shown.champion.generation in evolution.races)
        self._rivals.is_enabled = has_race
        self._rivals.text = "Generations" if self._races_population and has_race else "Population"
        self._rivals.tip = (
            "Race this champion against other generations, or against its own"
            if has_race
            else "A population is kept only for champions crowned while this window watched"
        )

    def draw(self, surface: pygame.Surface) -> None:
        scale, showcase = self._screen.app.scale, self.showcase
        draw_panel(surface, self._panel, scale)
        self.view.draw(surface)
        self._draw_heading(surface, scale)
        is_following = showcase.chosen is None and not showcase.told
        cursor = None if is_following else self._generation(showcase.index)
        self._charts.draw(surface, self.chart_places, scale, cursor)

    def _announce(self) -> None:
        """While following the newest champion, show the latest milestone that is news."""
        news = [b for b in self.lineage.breakthroughs.values() if b.after >= self._news_from]
        is_free = self.showcase.chosen is None and not self.showcase.told
        if news and is_free and self.lineage.is_measured:
            self._news_from = news[-1].after + 1
            if news[-1].before is not None:
                self.showcase.tell(news[-1], repeats=False)

    def _generation(self, index: int) -> int:
        return generation_of(self.evolution.champions[index])

    def _draw_heading(self, surface: pygame.Surface, scale: float) -> None:
        showcase, place, index = self.showcase, self._heading_place, self.showcase.index
        title, facts = "No champion", []
        if index >= 0:
            title = f"Generation {self._generation(index):,}"
            facts = [f"champion {index + 1} of {len(self.evolution.champions)}"]
        if showcase.shown and (fitness := showcase.shown.champion.validation_fitness) is not None:
            facts.append(f"fitness {fitness:.1f}")
        if 0 <= index < len(self.lineage.skills):
            facts.append(f"{len(self.lineage.skills[index])} of {len(MILESTONES)} skills")
        x, y = place.left, place.centery + scale
        after = draw_text(surface, title, 14 * scale, bold=True, bottomleft=(x, y))
        start = after.move(10 * scale, scale).midright
        draw_text(surface, " · ".join(facts), 12 * scale, theme.MUTED, midleft=start)
        caption = self.view.caption if showcase.shown else showcase.error
        draw_text(surface, shortened(caption, 12 * scale, place.width), 12 * scale, topleft=(x, y))

    def _population_of(self, champion: Champion) -> list[Entry]:
        race = self.evolution.races.get(champion.generation or 0)
        return [
            Entry(
                "Newborn" if racer.is_newborn else f"Species {racer.species}",
                NetworkDriver(racer.brain),
                species=racer.species,
            )
            for racer in (race.racers if race and self._races_population else ())
        ]

    def _swap_rivals(self) -> None:
        self._races_population = not self._races_population
        self.showcase.played_s = 0.0
        self.showcase.line_up()

    def _step(self, change: int) -> None:
        self.showcase.go_to(self.showcase.index + change)

    def _replay(self) -> None:
        self._screen.app.open_file(self.evolution.champions[self.showcase.index])

    def _keep(self) -> None:
        if shown := self.showcase.shown:
            keep(shown.champion)
            self._screen.app.toast(f"'{shown.champion.name}' is in the library")
