"""Choosing a file or a folder."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pygame

from railsim.files.errors import UserError
from railsim.paths import typed_path
from railsim.ui import theme
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.widgets.layout import cut_left, cut_top
from railsim.ui.widgets.table import Column, Table


class Entry(NamedTuple):
    path: Path
    is_folder: bool

    def caption(self) -> str:
        return _legible(self.path.name) + ("/" if self.is_folder else "")


class FilePicker(Dialog):
    """With no suffixes it picks a folder. It stays open if `on_pick` raises a UserError."""

    def __init__(
        self,
        app: Context,
        title: str,
        suffixes: Sequence[str],
        on_pick: Callable[[Path], object],
        folder: Path | None = None,
    ) -> None:
        super().__init__(app)
        self._title, self._suffixes, self._on_pick = title, tuple(suffixes), on_pick
        self._table: Table[Entry] = Table(
            "Files",
            [Column("", Entry.caption)],
            on_select=self._fill_in,
            on_open=lambda entry: self._go(entry.path),
            empty_text=f"No {' or '.join(suffixes)} files here" if suffixes else "No folders here",
        )
        self._list(folder.absolute() if folder and folder.is_dir() else Path.cwd())

    def build(self) -> None:
        px = self.px
        inside = self.open_box(self._title, 680, 448)
        spare = self.add_answers(inside, "Open", self._accept, "primary")
        hint = "You can also type a path, or drop it on the window."
        self.form.label(spare, hint, theme.SMALL_SIZE, theme.MUTED)
        row = cut_top(inside, px(theme.CONTROL_HEIGHT), px(8))
        up = cut_left(row, row.height, px(8))
        self.form.button(up, "", lambda: self._list(self._folder.parent), icon="up", tip="Up")
        shown = _legible(str(self._folder))
        self._field = self.form.field(row, "Path", shown, max_length=4096, on_enter=self._accept)
        self.form.add(self._table.place(inside, self.app.scale))

    def handle(self, event: pygame.Event) -> bool:
        """Typing begins a path, with no need to click on the field first."""
        if event.type != pygame.TEXTINPUT or self._field.is_focused:
            return super().handle(event)
        self._field.focus()
        return self.form.handle(event)

    def open_file(self, path: Path) -> bool:
        self._pick(path)
        return True

    def _list(self, folder: Path) -> None:
        try:
            entries = [
                Entry(path, path.is_dir()) for path in folder.iterdir() if path.name[0] != "."
            ]
        except OSError as error:
            raise UserError(f"{folder}: {error.strerror}") from None
        wanted = [e for e in entries if e.is_folder or e.path.suffix.lower() in self._suffixes]
        self._folder = folder
        self._table.set_rows([])  # back to the top
        self._table.set_rows(sorted(wanted, key=lambda e: (not e.is_folder, e.path.name.lower())))
        self.rebuild()

    def _fill_in(self, entry: Entry) -> None:
        self._field.text = _legible(str(entry.path))

    def _accept(self) -> None:
        typed = self._field.text.strip().strip("\"'")  # file managers copy paths with quotes
        path = self._folder / typed_path(typed)
        (self._go if self._suffixes else self._pick)(path)

    def _go(self, path: Path) -> None:
        (self._list if path.is_dir() else self._pick)(path)

    def _pick(self, path: Path) -> None:
        self._on_pick(path)
        self.app.pop(self)


def _legible(name: str) -> str:
    return name.encode(errors="replace").decode()
