"""Sends a champion over many routes, and lists where it got into trouble, to be watched."""

from functools import partial

import pygame

from railsim.driving.scorecard import Summary
from railsim.processes.watched_call import WatchedCall
from railsim.scenarios.experiments.experiment import Experiment, load_experiment
from railsim.storage.catalogue import Entrant, open_journey
from railsim.storage.champion import Champion
from railsim.twins.jobs import trouble_job
from railsim.twins.trouble import Mishap, Trouble
from railsim.ui import theme
from railsim.ui.playback.replay import replay_of
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.watch.replay_screen import ReplayScreen
from railsim.ui.widgets.cards import draw_progress
from railsim.ui.widgets.layout import cut_bottom, cut_right, cut_top
from railsim.ui.widgets.table import ROW_HEIGHT, Column, Table

ROUTES = 1000
LEAD_IN_S = 25.0
SETTINGS = {"usual": "Its own railway", "fog": "Fog", "night": "Night shift"}
Found = tuple[Summary, list[Trouble]]


def experiment_for(champion: Champion, setting: str) -> Experiment:
    own = champion.experiment
    if setting == "night":
        return load_experiment("night-shift-human").model_copy(update={"train": own.train})
    return own.overridden(weather="fog") if setting == "fog" else own


class _CaseScreen(ReplayScreen):
    about = "One of this driver's runs, from shortly before it gets into trouble."

    def build_origin(self, place: pygame.Rect) -> None:
        self.form.button(place, "Back to the cases", self.back, icon="left")


class TroubleScreen(Screen):
    about = (
        "The driver drives many routes that it has never seen. Select a kind of trouble to list "
        "its cases, and click a case to watch it. A circumstance is named when it is much "
        "commoner in that trouble than in all the driving."
    )

    def __init__(self, app: Context, champion: Champion) -> None:
        super().__init__(app)
        self._champion = champion
        self.found: dict[str, Found] = {}
        self._call: WatchedCall[Found, float] | None = None
        self.troubles: Table[Trouble] = Table(
            "Troubles",
            [
                Column("Trouble", lambda each: each.label, 2),
                Column("Runs", lambda each: f"{each.runs:,}", 0.6),
                Column("Often", lambda each: each.where, 5),
            ],
            on_select=lambda each: self.cases.set_rows(each.mishaps),
            empty_text="No trouble",
        )
        self.cases: Table[Mishap] = Table(
            "Cases",
            [
                Column("Route", lambda each: str(each.seed), 0.8),
                Column("Where", lambda each: f"{each.position_m / 1000:.1f} km", 0.9),
                Column("Speed", lambda each: f"{each.speed_kmh:.0f} km/h", 0.9),
                Column("Case (click to watch it)", lambda each: ", ".join(each.circumstances), 5),
            ],
            on_open=self.watch,
            opens_on_click=True,
        )
        self.choose("usual")

    def allows_attract(self) -> bool:
        return self._call is None

    def choose(self, setting: str) -> None:
        self.close()
        self._setting, self._share = setting, 0.0
        self._experiment = experiment_for(self._champion, setting)
        if setting not in self.found:
            self._call = WatchedCall(partial(trouble_job, self._champion, self._experiment, ROUTES))
        self._list()

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        page = self.area.inflate(-px(40), -px(28))
        head = cut_top(page, px(44))
        place = cut_right(head, px(430), gap).inflate(0, -px(8))
        form.segments(place, "Setting", SETTINGS, self._setting, self.choose)
        title = f"{self._champion.name} in trouble"
        form.label(head, title, theme.TITLE_SIZE + 4, bold=True)
        line, foot = cut_top(page, px(26), gap), cut_bottom(page, px(40), gap)
        form.button(cut_right(foot, px(110), gap), "Done", self.back)
        if twin := self._champion.twin:
            caution = f"This is the twin's trouble, and only a guess at its driver's. {twin.trust}"
            form.label(foot, caution, theme.SMALL_SIZE, theme.MUTED, wraps=True)
        self._bar = page.move_to(height=px(12), centery=page.centery).inflate(-page.width // 3, 0)
        text = f"Driving {ROUTES:,} routes"
        if found := self.found.get(self._setting):
            summary = found[0]
            text = (
                f"{summary.clean_share:.1%} of {summary.routes:,} runs were clean, and the mean "
                f"score was {summary.mean_score:.1f}."
            )
            rows = 1 + min(max(len(self.troubles.rows), 2), 6)
            form.add(self.troubles.place(cut_top(page, px(ROW_HEIGHT) * rows, gap), self.app.scale))
            if self.cases.rows:
                form.add(self.cases.place(page, self.app.scale))
        form.label(line, text, theme.BODY_SIZE + 1, theme.MUTED)

    def update(self, elapsed_s: float) -> None:
        if call := self._call:
            self._share = call.news() or self._share
            if call.is_done:
                self._call = None
                self.found[self._setting] = call.result()
                self._list()

    def draw(self, surface: pygame.Surface) -> None:
        if self._call:
            draw_progress(surface, self._bar, self._share)

    def close(self) -> None:
        if self._call:
            self._call.abandon()
        self._call = None

    def watch(self, mishap: Mishap) -> None:
        champion, experiment = self._champion, self._experiment
        entrant = Entrant(champion.driver(), experiment, champion)
        replay = replay_of(entrant, experiment, open_journey(experiment, mishap.seed))
        self.app.push(_CaseScreen(self.app, replay, mishap.time_s - LEAD_IN_S))

    def _list(self) -> None:
        troubles = self.found[self._setting][1] if self._setting in self.found else []
        self.troubles.set_rows(troubles)
        self.troubles.selected = troubles[0] if troubles else None
        self.cases.set_rows(troubles[0].mishaps if troubles else [])
        self.rebuild()
