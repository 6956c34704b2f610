"""Evolves a twin from a recording while the user watches, and then offers what to do with it."""

import random
from functools import partial
from pathlib import Path

import pygame

from railsim.processes.watched_call import WatchedCall
from railsim.sim.compiler.records import Table
from railsim.storage.catalogue import Entrant, open_journey
from railsim.storage.champion import Champion
from railsim.storage.library.edits import keep
from railsim.storage.recording import Recording
from railsim.storage.twin_origin import CAUTION
from railsim.twins.jobs import TwinNews, TwinResult, twin_job
from railsim.twins.sources import sources_of
from railsim.twins.style import TERMS, style_of
from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.playback.replay import replay_of
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.twin.trouble import TroubleScreen
from railsim.ui.text import draw_text, shortened
from railsim.ui.views.charts import Curve, SpeedDistanceChart
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.cards import draw_progress
from railsim.ui.widgets.explainer import Explainer
from railsim.ui.widgets.form import Offers
from railsim.ui.widgets.layout import cut_bottom, cut_left, cut_right, cut_top

RACE_ROUTE = {"length_km": 2.5, "stations": 1, "limits_kmh": [60, 80]}
RACE_SEEDS = range(1000, 1_000_000)


class TwinScreen(Screen):
    about = (
        "A twin is a driver that has been evolved to drive like somebody's recordings, with their "
        "reaction time. It is kept in the library, like any champion. Twins have been checked on "
        "scripted drivers only, so take one as a sketch of a person."
    )

    def __init__(self, app: Context, recording: Recording) -> None:
        """Raises UserError if there is too little driving in it."""
        super().__init__(app)
        (self._source,), _ = sources_of([recording])
        self.result: TwinResult | None = None
        self.path: Path | None = None
        self.share: float | None = None
        self._style = style_of([self._source.drive])
        self._call: WatchedCall[TwinResult, TwinNews] | None = None
        self._show_twin(None)
        self._start(with_others=False)

    def allows_attract(self) -> bool:
        return self._call is None

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        page = self.area.inflate(-px(40), -px(28))
        result = None if self._call else self.result
        origin = result and result.twin.twin
        title = f"{result.twin.name} is ready" if result else "Evolving a twin"
        form.label(cut_top(page, px(44)), title, theme.TITLE_SIZE + 4, bold=True)
        if origin:
            about = f"{origin.description}. It is kept in the library."
        else:
            about = "Drivers are bred and tried on the same journey, and the most alike are kept."
        form.label(cut_top(page, px(26), gap), about, theme.BODY_SIZE + 1, theme.MUTED)
        self._build_buttons(cut_bottom(page, px(40), gap), result)
        self._lower_panel = cut_bottom(page, px(124), gap)
        inside = self._lower_panel.inflate(-px(32), -px(22))
        if origin:
            form.label(cut_top(inside, px(22)), "HOW FAR TO TRUST IT", 11, theme.ACCENT, bold=True)
            form.label(cut_top(inside, px(44)), f"{origin.fit} {origin.trust}", wraps=True)
            notices = " ".join([*origin.notices, CAUTION])
            form.label(inside, notices, theme.SMALL_SIZE, theme.MUTED, wraps=True)
        self._style_panel = cut_left(page, px(440), gap)
        self._chart_at = page
        inside = self._style_panel.inflate(-px(32), -px(20))
        height = inside.height // (len(TERMS) + 1)
        self._rows = [cut_top(inside, height) for _ in range(len(TERMS) + 1)]
        explainer = form.add(Explainer(self.app))
        for row, term in zip(self._rows[1:], TERMS.values(), strict=True):
            explainer.add(row, Explanation(term.label, f"{term.meaning}."))

    def _build_buttons(self, row: pygame.Rect, result: TwinResult | None) -> None:
        if not result:
            self.form.button(cut_right(row, self.px(110)), "Cancel", self.back)
            return
        twin = result.twin
        offers: Offers = {
            "Done": self.back,
            "Find its trouble": lambda: self.app.push(TroubleScreen(self.app, twin)),
            "Race it on a new route": partial(self._race, twin),
        }
        self.form.offer(row, offers)
        if count := result.other_drives:
            text = f"Learn from {count} more drive{'s' * (count > 1)}"
            tip = f"The newest in the library that {self._source.driver:.40} drove"
            place = cut_left(row, self.px(230))
            self.form.button(place, text, partial(self._start, with_others=True), tip=tip)

    def update(self, elapsed_s: float) -> None:
        if not (call := self._call):
            return
        if news := call.news():
            self.share, self._is_test = news.share, news.is_test
            self._show_twin(news.curve)
        if call.is_done:
            self._call = None
            self.rebuild()
            try:
                self._take(call.result())
            finally:
                if not self.result:
                    self.back()

    def close(self) -> None:
        if self._call:
            self._call.abandon()

    def draw(self, surface: pygame.Surface) -> None:
        scale, panel, chart = self.app.scale, self._lower_panel, self._chart_at
        (x, y) = self.app.pointer
        pointer = (x - chart.left, y - chart.top) if chart.collidepoint(x, y) else None
        self._chart.draw(surface.subsurface(chart), pointer)
        self._draw_styles(surface)
        draw_panel(surface, panel, scale)
        if self._call:
            bar = panel.inflate(-self.px(64), self.px(12) - panel.height).move(0, self.px(18))
            draw_progress(surface, bar, self.share or 0.0)
            above, size = bar.move(0, -self.px(30)), theme.HEADING_SIZE * scale
            draw_text(surface, self._stage, size, midleft=above.midleft)
            draw_text(surface, f"{self.share or 0:.0%}", size, bold=True, midright=above.midright)

    @property
    def _stage(self) -> str:
        if self.share is None:
            return "Getting ready. The first time, this takes longer."
        if self._is_test:
            return "First with one drive hidden, to see how well a twin can predict it"
        return "Evolving" if self.share < 0.97 else "Testing it on new routes"

    def _draw_styles(self, surface: pygame.Surface) -> None:
        scale, size, width = self.app.scale, theme.BODY_SIZE * self.app.scale, self.px(125)
        draw_panel(surface, self._style_panel, scale)
        twin_style = self.result.twin_style if self.result and not self._call else {}
        lines = [("Driving style", self._source.driver, "Twin")] + [
            (term.label, term.text(self._style[name]), term.text(twin_style.get(name)))
            for name, term in TERMS.items()
        ]
        for index, (row, (label, own, twins)) in enumerate(zip(self._rows, lines, strict=True)):
            colour = theme.MUTED if index else theme.TEXT
            draw_text(surface, label, size, colour, bold=not index, midleft=row.midleft)
            for text, colour, place in (
                (own, theme.ACCENT, row.move(-width, 0)),
                (twins, theme.RIVAL, row),
            ):
                text, colour = shortened(text, size, width, True), theme.TEXT if index else colour
                draw_text(surface, text, size, colour, bold=True, midright=place.midright)
            if index:
                pygame.draw.line(surface, theme.RAISED, row.topleft, row.topright)

    def _start(self, with_others: bool) -> None:
        self.share, self._is_test = None, False
        self._call = WatchedCall(partial(twin_job, self._source.recording, with_others))
        self.rebuild()

    def _take(self, result: TwinResult) -> None:
        """A twin that has learned from more drives takes the place of the first."""
        if self.path:
            result.twin.save(self.path)
        else:
            self.path = keep(result.twin)
        self.result, self._style = result, result.style
        self._show_twin(result.twin.driver().drive(self._source.recording.journey).trace)

    def _show_twin(self, trace: Table | None) -> None:
        recording = self._source.recording
        curves = [Curve(shortened(recording.header.driver, 12, 170), recording.trace, theme.ACCENT)]
        curves += [] if trace is None else [Curve("Twin", trace, theme.RIVAL)]
        self._chart = SpeedDistanceChart(recording.journey, curves)

    def _race(self, twin: Champion) -> None:
        experiment = twin.experiment.varied(route=RACE_ROUTE, world={"weather": "clear"})
        journey = open_journey(experiment, random.choice(RACE_SEEDS))
        replay = replay_of(Entrant(twin.driver(), experiment, twin), experiment, journey)
        self.app.take_over(replay, 0.0, None)
