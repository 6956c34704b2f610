"""Sets up an evolution, starts, pauses, stops and continues it, and shows it learning."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pygame

from railsim.evolution.background import BackgroundEvolution
from railsim.evolution.runs.folder import EvolutionFolder
from railsim.evolution.runs.planning import extend_evolution
from railsim.files.errors import UserError
from railsim.scenarios.experiments.evolution_settings import MAX_GENERATIONS
from railsim.ui import theme
from railsim.ui.playback.replay import is_recording
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation, Question
from railsim.ui.screens.evolution.dashboard import Dashboard
from railsim.ui.screens.evolution.earlier_evolutions import EarlierEvolutions
from railsim.ui.screens.evolution.introduction import paint_introduction
from railsim.ui.screens.evolution.milestone_list import MilestoneList
from railsim.ui.screens.evolution.setup import SetupForm
from railsim.ui.screens.evolution.status import Status
from railsim.ui.views.learning_scene import LearningScene
from railsim.ui.views.paint import CachedPicture
from railsim.ui.widgets.base import draw_panel, is_key
from railsim.ui.widgets.explainer import Explainer
from railsim.ui.widgets.layout import centred, columns, cut_bottom, cut_left, cut_top

_MILESTONES, _NEW = "Milestones", "New evolution"


class LearningScreen(Screen):
    about = (
        "These are real earlier generations of the bundled champion. Each leap is shown at one "
        "spot of one journey, before and after. Green links are new, and pink ones were lost."
    )

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.scene = LearningScene()

    def build(self) -> None:
        place = pygame.Rect(0, 0, self.px(90), self.px(32))
        place.topright = self.area.move(-self.px(theme.GAP), self.px(6)).topright
        self.form.button(place, "Back", self.back, icon="left")
        self.form.add(Explainer(self.app, self.scene.view.explanations_at))

    def update(self, elapsed_s: float) -> None:
        self.scene.update(elapsed_s)
        self.scene.view.connectome.pointer = self.app.pointer

    def draw(self, surface: pygame.Surface) -> None:
        self.scene.draw(surface.subsurface(self.area))


class EvolutionScreen(Screen):
    about = (
        "Each generation, every driver in the population drives some routes, and the fittest "
        "breed. A champion is the driver that has done best so far on a separate set of routes. "
        "A milestone is a skill that a champion is measured to have: click one to see it before "
        "and after. In the brain, green links are new and pink ones were lost.\n\n"
        "Evolution goes on while you use other screens, and is saved as it goes. "
        "Drop an experiment, route or train file here to use it, or a saved folder to open it."
    )

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.setup = SetupForm(self)
        self.dashboard: Dashboard | None = None
        self._introduction = CachedPicture()
        self._side = _NEW
        self._built_with = False, ""  # whether there was history to show, and which notice

    @property
    def _has_history(self) -> bool:
        """Until the evolution has some, the introduction stays."""
        return self._built_with[0]

    @property
    def is_busy(self) -> bool:  # type: ignore[override]
        return bool(self.app.evolution and self.app.evolution.is_running)

    def shortcuts(self) -> Sequence[tuple[str, str]]:
        return (
            ("Space", "Pause or resume"),
            ("← →", "Earlier or later champion"),
            ("↑ ↓", "Open a milestone, before and after"),
            ("Page Up, Page Down", "Previous or next spot on the line"),
            ("Click a chart", "The champion nearest that generation"),
        )

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        evolution, explainer = self.app.evolution, Explainer(self.app)
        if evolution and not (self.dashboard and self.dashboard.evolution is evolution):
            self._take_up(evolution)
        self._built_with = self._news()
        self._main = self.area.inflate(-2 * gap, -2 * gap)
        side = cut_left(self._main, px(272), gap)
        self._panels = [cut_top(side, px(428), gap), side]
        upper, lower = (panel.inflate(-2 * gap, -2 * gap) for panel in self._panels)
        self._build_side(upper, explainer)
        self._build_status(lower)
        if notice := self._built_with[1]:
            form.label(cut_top(self._main, px(36), px(4)), notice, 13, theme.WARNING, wraps=True)
        if self.dashboard and self._has_history:
            self.dashboard.build(self._main.copy(), explainer)
        else:
            place = centred(
                cut_bottom(self._main.copy(), px(64)), px(280), px(theme.CONTROL_HEIGHT)
            )
            form.button(place, "See how the champion learned", self._show_learning, icon="play")
        form.add(explainer)

    def _build_side(self, room: pygame.Rect, explainer: Explainer) -> None:
        px, form, head = self.px, self.form, cut_top(room, self.px(30), self.px(4))
        if self.dashboard:
            form.segments(head, "Side", {n: n for n in (_MILESTONES, _NEW)}, self._side, self._turn)
        else:
            form.label(head, _NEW, bold=True)
        if self.dashboard and self._side == _MILESTONES:
            hint = "Click one to see before and after. Ticks are what the champion on show can do."
            form.label(cut_bottom(room, px(32), px(4)), hint, 12, theme.MUTED, wraps=True)
            listed = form.add(MilestoneList(room, self.app.scale, self.dashboard.showcase))
            explainer.ask(listed.explanations_at)
        else:
            self.setup.build(room)
            place = cut_bottom(room, px(theme.CONTROL_HEIGHT))
            form.button(place, "Start", self._start, "primary", icon="play")

    def _build_status(self, room: pygame.Rect) -> None:
        px, form, height = self.px, self.form, self.px(theme.CONTROL_HEIGHT)
        place = cut_bottom(room, height, px(6))
        form.button(place, "Earlier evolutions…", self._list_earlier, icon="folder")
        if evolution := self.app.evolution:
            left, right = columns(cut_bottom(room, height, px(2)), 2, px(6))
            self._go = form.button(left, "Pause", self._pause_or_go_on, icon="pause")
            self._stop = form.button(right, "Stop", evolution.stop, icon="stop")
        else:
            hint = "Every evolution is saved as it goes, so you can open and continue it later."
            form.label(room, hint, theme.SMALL_SIZE, theme.MUTED, wraps=True)
        self._status_place = room

    def _news(self) -> tuple[bool, str]:
        evolution = self.app.evolution
        return (bool(evolution.rows), evolution.notice) if evolution else (False, "")

    def _turn(self, side: str) -> None:
        self._side = side
        self.rebuild()

    def _take_up(self, evolution: BackgroundEvolution) -> None:
        self.dashboard = Dashboard(self, evolution)
        self.status = Status(evolution, self.dashboard.stages)
        self._side = _MILESTONES

    def handle(self, event: pygame.Event) -> bool:
        if is_key(event, pygame.K_SPACE) and self.is_busy:
            self._pause_or_go_on()
            return True
        return bool(self.dashboard and self._has_history and self.dashboard.handle(event))

    def open_file(self, path: Path) -> bool:
        """Champions and recordings are left to the app, which replays them."""
        if path.is_dir() or path.name == "run.json":
            self._open(EvolutionFolder(path if path.is_dir() else path.parent))
        elif not is_recording(path) and (choices := self.setup.choices.with_file(path)):
            self.setup.choose(choices)
            self.app.toast(f"The next evolution will use {path.name}")
        else:
            return False
        return True

    def update(self, elapsed_s: float) -> None:
        if not self.dashboard:
            return
        evolution = self.dashboard.evolution
        if self._has_history:
            self.dashboard.update(elapsed_s)
        if self._news() != self._built_with:
            self.rebuild()
        self.status.update(self.app.now_s)
        is_going = evolution.is_running and not evolution.is_paused
        self._go.text = "Pause" if is_going else "Resume" if evolution.is_running else "Continue"
        self._go.name, self._go.icon = self._go.text, "pause" if is_going else "play"
        self._stop.is_enabled = evolution.is_running and not evolution.is_stopping
        self._go.is_enabled = self._stop.is_enabled or not evolution.is_running

    def draw(self, surface: pygame.Surface) -> None:
        for panel in self._panels:
            draw_panel(surface, panel, self.app.scale)
        if self.dashboard:
            self.status.draw(surface, self._status_place, self.app.scale)
        if self.dashboard and self._has_history:
            self.dashboard.draw(surface)
            return
        evolution = self.app.evolution if self.is_busy else None
        experiment = evolution.plan.experiment if evolution else self.setup.choices.base
        facts = experiment.evolution.population, self.is_busy
        self._introduction.show(
            surface.subsurface(self._main),
            facts,
            lambda image, _: paint_introduction(image, self.app.scale, *facts),
        )

    def _start(self) -> None:
        workers = self.setup.workers()
        self._once_idle(lambda: self._show(self.setup.plan()).start(workers))

    def _show_learning(self) -> None:
        self.app.push(LearningScreen(self.app))

    def _list_earlier(self) -> None:
        self.app.push(EarlierEvolutions(self.app, self._open))

    def _open(self, folder: EvolutionFolder) -> None:
        if not (self.app.evolution and self.app.evolution.folder.path == folder.path):
            folder.plan()  # a folder with no evolution is refused before anything is stopped
            self._once_idle(lambda: self._show(folder))

    def _once_idle(self, action: Callable[[], object]) -> None:
        if self.is_busy:
            text = "Only one goes on at a time. This one is saved, and you can continue it later."
            Confirmation(self.app, "Stop the current evolution?", text, "Stop it", action).open()
        else:
            action()

    def _show(self, folder: EvolutionFolder) -> BackgroundEvolution:
        evolution = BackgroundEvolution(folder)
        self._take_up(evolution)  # first, since its journeys may be refused
        if self.app.evolution:
            self.app.evolution.close()
        self.app.evolution = evolution
        self._built_with = False, ""
        self.rebuild()
        return evolution

    def _pause_or_go_on(self) -> None:
        if not (evolution := self.app.evolution):
            return
        if evolution.is_running:
            (evolution.resume if evolution.is_paused else evolution.pause)()
        elif evolution.generation < evolution.plan.generations or evolution.error:
            evolution.start(self.setup.workers())
        else:
            title = "How many more generations?"
            Question(
                self.app, title, "100", "Evolve", lambda text: self._extend(evolution, text)
            ).open()

    def _extend(self, evolution: BackgroundEvolution, text: str) -> None:
        most, workers = MAX_GENERATIONS - evolution.generation, self.setup.workers()
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise UserError(f"Give a whole number from 1 to {most}, not '{text}'")
        extend_evolution(evolution.folder, evolution.generation + int(text))
        evolution.start(workers)
