"""Champions and recorded drives: find one, see its figures, open it, rename it or delete it."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import pygame

from railsim.storage.champion import Champion
from railsim.storage.library import edits
from railsim.storage.library.entry import Entry, Home, usual_order
from railsim.storage.library.listing import Library
from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation, Question
from railsim.ui.screens.library.columns import COLUMNS, kind_of
from railsim.ui.screens.library.details import Details
from railsim.ui.screens.twin.screen import TwinScreen
from railsim.ui.screens.twin.trouble import TroubleScreen
from railsim.ui.text import draw_text
from railsim.ui.widgets.base import draw_panel, is_key
from railsim.ui.widgets.layout import columns, cut_bottom, cut_left, cut_right, cut_top
from railsim.ui.widgets.table import Table

FIRST_READING_S = 0.4
READING_PER_FRAME_S, CHECKING_PER_FRAME_S = 0.05, 0.002
RELIST_S = 1.0
_SHELVES = {"all": "All", "champions": "Champions", "drives": "Drives"}


class LibraryScreen(Screen):
    about = (
        "The champions that come with railsim, those that you have evolved, and your recorded "
        "drives. Click a heading to sort. A clean run passes no red, misses no AWS horn, is never "
        "10 km/h too fast and makes every stop. Drop a file on the window to open it."
    )

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.library = Library()
        self.details: Details | None = None
        self._shelf, self._search, self._with_former = "all", "", False
        self.table: Table[Entry] = Table(
            "Library files",
            COLUMNS,
            on_open=self._replay,
            empty_text="Nothing here. Evolved champions and your drives are added by themselves.",
        )

    def shortcuts(self) -> Sequence[tuple[str, str]]:
        return ("↑ ↓", "Select"), ("Enter", "Replay"), ("F2", "Rename"), ("Delete", "Delete")

    def enter(self) -> None:
        self._seen_of_evolution = self._evolution_news()
        self.library.refresh(self._with_former)
        self.library.read(FIRST_READING_S)
        self._list()

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        rest = self.area.inflate(-2 * gap, -2 * gap)
        self._panel = cut_right(rest, px(372), gap)
        bar = cut_top(rest, px(theme.CONTROL_HEIGHT), gap)
        shelf = cut_left(bar, px(290), gap)
        form.segments(shelf, "Show", _SHELVES, self._shelf, self._show_shelf)
        search = cut_left(bar, px(220), gap)
        form.field(search, "Search", self._search, hint="Search", on_change=self._search_for)
        former = cut_left(bar, px(190))
        form.toggle(former, "Former champions", self._with_former, self._show_former)
        self._count_at = bar.midright
        form.add(self.table.place(rest, self.app.scale))

        self._inside = inside = self._panel.inflate(-2 * gap, -2 * gap)
        lower = columns(cut_bottom(inside, px(theme.CONTROL_HEIGHT), px(6)), 2, px(6))
        middle = columns(cut_bottom(inside, px(theme.CONTROL_HEIGHT), px(6)), 2, px(6))
        upper = columns(cut_bottom(inside, px(theme.CONTROL_HEIGHT), px(6)), 3, px(6))
        act = self._on_selected
        self._replay_button = form.button(
            upper[0], "Replay", act(self._replay), "primary", icon="play"
        )
        self._race_button = form.button(upper[1], "Race", act(self._race), tip="Drive against it")
        self._inspect_button = form.button(upper[2], "Inspect", act(self._inspect))
        self._twin_button = form.button(
            middle[0], "Make a twin", act(self._explore), tip="Evolve a driver who drives like this"
        )
        self._trouble_button = form.button(
            middle[1], "Find trouble", act(self._explore), tip="Send it over a thousand routes"
        )
        self._rename_button = form.button(lower[0], "Rename", act(self._ask_name))
        self._delete_button = form.button(lower[1], "Delete", act(self._ask_to_delete))

    def handle(self, event: pygame.Event) -> bool:
        if is_key(event, pygame.K_F2) and self._rename_button.is_enabled:
            self._on_selected(self._ask_name)()
        elif is_key(event, pygame.K_DELETE) and self._delete_button.is_enabled:
            self._on_selected(self._ask_to_delete)()
        else:
            return False
        return True

    def update(self, elapsed_s: float) -> None:
        if self._seen_of_evolution != self._evolution_news():
            self.enter()
        if self.library.read(READING_PER_FRAME_S):
            if not self.library.unread_count or self.app.now_s > self._listed_s + RELIST_S:
                self._list()
        elif self.library.check(CHECKING_PER_FRAME_S):
            self._list()
        entry = self.table.selected
        if entry is not (self.details and self.details.entry):
            self.details = Details(entry) if entry else None
        opens = bool(entry and not entry.problem)
        is_users = bool(entry and entry.home is not Home.BUNDLED)
        self._replay_button.is_enabled = self._race_button.is_enabled = opens
        self._inspect_button.is_enabled = opens and not (entry and entry.is_drive)
        self._trouble_button.is_enabled = self._inspect_button.is_enabled
        self._twin_button.is_enabled = opens and not self._inspect_button.is_enabled
        self._rename_button.is_enabled = opens and is_users
        self._delete_button.is_enabled = is_users

    def draw(self, surface: pygame.Surface) -> None:
        draw_panel(surface, self._panel, self.app.scale)
        if self.details:
            self.details.draw(surface, self._inside, self.app.scale)
        count, unread = len(self.table.rows), self.library.unread_count
        text = f"Reading {unread:,} more…" if unread else f"{count:,} file{'s' * (count != 1)}"
        draw_text(surface, text, self.px(theme.SMALL_SIZE), theme.MUTED, midright=self._count_at)

    def _evolution_news(self) -> object:
        evolution = self.app.evolution
        return evolution and (len(evolution.champions), evolution.is_running)

    def _list(self) -> None:
        words, table = self._search.casefold().split(), self.table
        entries, self._listed_s = self.library.entries, self.app.now_s
        if self._shelf != "all":
            entries = [each for each in entries if each.is_drive == (self._shelf == "drives")]
        for word in words:
            entries = [each for each in entries if word in _searchable(each)]
        entries.sort(key=usual_order)
        was, place = table.selected, table.rows.index(table.selected) if table.selected else 0
        table.set_rows(entries)
        if table.rows and table.selected is None:
            same_file = (each for each in table.rows if was and each.path == was.path)
            table.selected = next(same_file, table.rows[min(place, len(table.rows) - 1)])

    def _show_shelf(self, shelf: str) -> None:
        self._shelf = shelf
        self._list_from_top()

    def _search_for(self, text: str) -> None:
        self._search = text
        self._list_from_top()

    def _list_from_top(self) -> None:
        self._list()
        if self.table.rows:
            self.table.select(self.table.rows[0])

    def _show_former(self, with_former: bool) -> None:
        self._with_former = with_former
        self.enter()

    def _on_selected(self, action: Callable[[Entry], None]) -> Callable[[], None]:
        return lambda: action(self.table.selected) if self.table.selected else None

    def _replay(self, entry: Entry) -> None:
        if not entry.problem:
            self.app.open_file(entry.path)

    def _race(self, entry: Entry) -> None:
        self.app.race(entry.path)

    def _inspect(self, entry: Entry) -> None:
        self.app.inspect(entry.path)

    def _explore(self, entry: Entry) -> None:
        app, content = self.app, entry.load()
        app.push(
            TroubleScreen(app, content)
            if isinstance(content, Champion)
            else TwinScreen(app, content)
        )

    def _ask_name(self, entry: Entry) -> None:
        Question(self.app, "Rename", entry.name, "Save name", partial(_rename, entry)).open()

    def _ask_to_delete(self, entry: Entry) -> None:
        def delete() -> None:
            with _kept_from_evolution(entry):
                edits.delete(entry)
            self.enter()

        text = f"'{entry.name}' will be deleted for good."
        if entry.evolution_folder:
            text += " The rest of its evolution stays, and can be continued."
        Confirmation(
            self.app, "Delete this file?", text, "Delete for good", delete, "danger"
        ).open()


def _searchable(entry: Entry) -> str:
    return f"{entry.name} {entry.experiment} {kind_of(entry)} {entry.path.name}".casefold()


def _rename(entry: Entry, name: str) -> None:
    with _kept_from_evolution(entry):
        edits.rename(entry, name)


def _kept_from_evolution(entry: Entry) -> AbstractContextManager[None]:
    """Refuses an evolution that is running, whose next champion could be overwritten."""
    from railsim.evolution.runs.folder import EvolutionFolder  # slow to import, and seldom needed

    return (
        EvolutionFolder(entry.evolution_folder).locked()
        if entry.evolution_folder
        else nullcontext()
    )
