"""Choose a brain, and page through what is known about it as the measurements come in."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import pygame

from railsim.analysis.comparison import Comparison
from railsim.analysis.inspection import Inspection
from railsim.analysis.published import brain_names, open_brain
from railsim.analysis.wiring.pruning import save_pruned
from railsim.files.writing import claim, file_stem
from railsim.paths import saves_dir
from railsim.storage.catalogue import BEST_CHAMPION
from railsim.storage.library.entry import champions_dir
from railsim.storage.library.listing import driver_choices
from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.screens.inspect import pages
from railsim.ui.screens.inspect.background import BackgroundCalls, draw_diagram
from railsim.ui.text import draw_text
from railsim.ui.widgets.base import draw_panel, is_click
from railsim.ui.widgets.explainer import Explainer
from railsim.ui.widgets.layout import cut_left, cut_right, cut_top

_PAGES = ("Wiring", "Responses", "Knockouts", "Behaviours", "Habits", "Compare")
_FROM_FILE, _NOBODY = "Open a file…", "Compare with…"
Source = str | Path


class InspectScreen(Screen):
    about = (
        "How a brain is wired, and what each part of it measurably does on test routes. Click a "
        "node or a row to pick it out. The published brains are reconstructions from the papers' "
        "tables. Drop a champion file on the window to inspect it."
    )
    inspection: Inspection

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.calls = BackgroundCalls()
        self.page_name = _PAGES[0]
        self.pages: dict[str, pages.Page] = {}
        self._source: Source = BEST_CHAMPION
        self._other: Source = _NOBODY
        self._driving = ""
        self._brains: dict[Source, str] = {}

    def shortcuts(self) -> Sequence[tuple[str, str]]:
        return (("↑ ↓", "Select"),)

    def enter(self) -> None:
        kept: dict[Source, str] = {
            each: name for each, name in driver_choices().items() if isinstance(each, Path)
        }
        brains: dict[Source, str] = {name: name for name in brain_names()}
        if brains | kept != self._brains:
            self._brains = brains | kept
            self.rebuild()
        if not self.pages:
            self.inspect(self._source)

    def close(self) -> None:
        self.calls.abandon()

    def open_file(self, path: Path) -> bool:
        if path.suffix.lower() != ".json":
            return False
        self.inspect(path)
        return True

    def inspect(self, source: Source) -> None:
        self.inspection, self._source = Inspection(open_brain(source)), source
        self._other, self._driving = _NOBODY, "Measuring it on test routes…"
        self.pages = {"Wiring": pages.WiringPage(self, self.inspection, is_measured=False)}
        self.calls.abandon("Compare")
        self.calls.start("Measure", self.inspection.measured, self._show_measured)
        self.rebuild()

    def compare_with(self, source: Source) -> None:
        comparison, self._other = Comparison(self.inspection, open_brain(source)), source
        self.pages.pop("Compare", None)
        self.calls.start("Compare", comparison.measured, self._show_comparison)
        self._turn_to("Compare")

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        rest = self.area.inflate(-2 * gap, -2 * gap)
        bar = cut_top(rest, px(theme.CONTROL_HEIGHT), px(8))
        self._add_chooser(cut_left(bar, px(180), gap), "Brain", self._source, self.inspect)
        tip = "Save a copy without the parts that do nothing"
        form.button(cut_right(bar, px(120), px(6)), "Save pruned", self._save_pruned, tip=tip)
        form.button(cut_right(bar, px(130), gap), "Save diagram", self._save_diagram)
        self._add_chooser(cut_right(bar, px(170), gap), "Other", self._other, self.compare_with)
        form.segments(bar, "Page", {name: name for name in _PAGES}, self.page_name, self._turn_to)

        champion, line = self.inspection.champion, cut_top(rest, px(28))
        wiring = self.inspection.wiring_text()
        form.label(cut_right(line, px(560), gap), wiring, theme.SMALL_SIZE, theme.MUTED)
        form.label(line, champion.name, theme.HEADING_SIZE, bold=True)
        form.label(cut_top(rest, px(20)), self._driving, theme.SMALL_SIZE, theme.MUTED)
        if champion.note:
            note = f"{champion.note:.330}"
            form.label(cut_top(rest, px(34)), note, theme.SMALL_SIZE, theme.WARNING, wraps=True)
        cut_top(rest, px(8))
        self._body = rest
        if page := self.pages.get(self.page_name):
            page.build(rest)
            form.add(Explainer(self.app, page.explanations_at))

    def handle(self, event: pygame.Event) -> bool:
        if is_click(event, self._body) and (page := self.pages.get(self.page_name)):
            page.click(event.pos)
            return True
        return False

    def update(self, elapsed_s: float) -> None:
        self.calls.poll()

    def draw(self, surface: pygame.Surface) -> None:
        if page := self.pages.get(self.page_name):
            page.draw(surface)
            return
        is_comparing = self.page_name == "Compare"
        if ("Compare" if is_comparing else "Measure") in self.calls:
            text = "Driving the test routes " + "·" * (1 + int(2 * self.app.now_s) % 3)
        else:
            text = "Choose a brain to compare with" if is_comparing else "It could not be measured"
        draw_panel(surface, self._body, self.app.scale)
        at = self._body.move(-self.px(100), 0).center
        draw_text(surface, text, self.px(theme.BODY_SIZE), theme.MUTED, midleft=at)

    def _add_chooser(
        self, rect: pygame.Rect, name: str, chosen: Source, use: Callable[[Source], None]
    ) -> None:
        def choose(source: Source) -> None:
            self.rebuild()  # so that the caption goes back if nothing comes of it
            if source == _FROM_FILE:
                FilePicker(self.app, "Open a champion", [".json"], use, saves_dir()).open()
            elif source != _NOBODY:
                use(source)

        caption = chosen.name if isinstance(chosen, Path) else chosen
        options = self._brains | {chosen: self._brains.get(chosen, caption), _FROM_FILE: _FROM_FILE}
        self.form.choice(rect, name, options, chosen, choose)

    def _turn_to(self, page_name: str) -> None:
        self.page_name = page_name
        self.rebuild()

    def _show_measured(self, inspection: Inspection) -> None:
        selected = self.pages["Wiring"].selected
        self.inspection, self._driving = inspection, inspection.driving_text()
        self.pages |= {
            "Wiring": pages.WiringPage(self, inspection, is_measured=True),
            "Responses": pages.ResponsePage(self, inspection),
            "Knockouts": pages.KnockoutPage(self, inspection),
            "Behaviours": pages.BehaviourPage(self, inspection),
            "Habits": pages.HabitPage(self, inspection),
        }
        if selected:
            self.pages["Wiring"].select(selected)
        self.rebuild()

    def _show_comparison(self, comparison: Comparison) -> None:
        self.pages["Compare"] = pages.ComparePage(self, comparison)
        self.rebuild()

    def _save_diagram(self) -> None:
        champion = self.inspection.champion
        wanted = saves_dir() / "diagrams" / f"{file_stem(champion.name)}.svg"
        if str(wanted) not in self.calls:
            self.calls.start(str(wanted), partial(draw_diagram, champion, wanted), self.app.toast)

    def _save_pruned(self) -> None:
        champion = self.inspection.champion
        path = claim(champions_dir() / f"{file_stem(champion.name)}-pruned.json")
        self.app.toast(save_pruned(champion, path))
