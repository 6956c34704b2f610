"""The dialog that lists saved evolutions."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from railsim.evolution.runs.folder import EvolutionFolder
from railsim.files.errors import UserError
from railsim.ui.screen import Context
from railsim.ui.screens.dialogs.basic import Dialog
from railsim.ui.screens.dialogs.file_picker import FilePicker
from railsim.ui.text import date_text
from railsim.ui.widgets.layout import cut_left
from railsim.ui.widgets.table import Column, Table


class _Evolution:
    """Read only when its row is first drawn, so that any number of evolutions list at once."""

    def __init__(self, folder: EvolutionFolder) -> None:
        self.folder = folder

    @cached_property
    def cells(self) -> _Cells:
        try:
            plan, rows = self.folder.plan(), self.folder.log()
        except UserError:
            return _Cells("⚠ Unreadable", "", "")
        done = f"{rows[-1].generation if rows else 0} of {plan.generations}"
        fitness = f"{rows[-1].champion_fitness:.1f}" if rows else ""
        return _Cells(done, fitness, date_text(plan.created))


class _Cells(NamedTuple):
    generations: str
    fitness: str
    started: str


class EarlierEvolutions(Dialog):
    def __init__(self, app: Context, on_open: Callable[[EvolutionFolder], object]) -> None:
        super().__init__(app)
        self._on_open = on_open
        columns: list[Column[_Evolution]] = [
            Column("Evolution", lambda row: row.folder.path.name, 2.2),
            Column("Generations", lambda row: row.cells.generations, 1.2, is_number=True),
            Column("Fitness", lambda row: row.cells.fitness, 0.8, is_number=True),
            Column("Started", lambda row: row.cells.started, 1.5, is_number=True),
        ]
        rows = [_Evolution(folder) for folder in EvolutionFolder.all_saved()]
        self._table = Table(
            "Evolutions",
            columns,
            rows,
            on_open=lambda row: self._open(row.folder.path),
            empty_text="No evolutions yet. Each one that you start is saved as it goes.",
        )
        self._table.selected = next(iter(rows), None)

    def build(self) -> None:
        inside = self.open_box("Earlier evolutions", 680, 400)
        spare = self.add_answers(inside, "Open", self._open_selected, "primary")
        place = cut_left(spare, self.px(180))
        self.form.button(place, "Another folder…", self._browse, icon="folder")
        self.form.add(self._table.place(inside, self.app.scale))

    def _browse(self) -> None:
        FilePicker(self.app, "Choose the folder of an evolution", [], self._open).open()

    def _open_selected(self) -> None:
        if self._table.selected:
            self._open(self._table.selected.folder.path)

    def _open(self, path: Path) -> None:
        self._on_open(EvolutionFolder(path))
        self.app.pop(self)
