"""Fitness, species and brain size by generation."""

from typing import NamedTuple

import numpy as np
import pygame

from railsim.evolution.runs.folder import LogRow
from railsim.ui import theme
from railsim.ui.text import draw_text, shortened
from railsim.ui.theme import Colour
from railsim.ui.views.charts import LineChart, Series
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.layout import cut_bottom


class _Subject(NamedTuple):
    title: str
    caption: str
    lines: dict[str, tuple[str, Colour]]  # by column of the log


_SUBJECTS = (
    _Subject(
        "Fitness",
        "How well they drive. Yellow dots mark new champions.",
        {
            "mean_fitness": ("average", theme.MUTED),
            "best_fitness": ("best", theme.ACCENT),
            "champion_fitness": ("champion", theme.WARNING),
        },
    ),
    _Subject(
        "Species",
        "Families of similar brains, which shelter new ideas.",
        {"species": ("", theme.GOOD)},
    ),
    _Subject(
        "Brain size",
        "The best brain grows a link or a node at a time.",
        {"links": ("links", theme.RIVAL), "hidden_nodes": ("hidden nodes", theme.TEXT)},
    ),
)
_COLUMNS = ("generation", *(column for subject in _SUBJECTS for column in subject.lines))


class ProgressCharts:
    def __init__(self) -> None:
        self.charts = [LineChart(subject.title, "generation") for subject in _SUBJECTS]
        self._table = np.zeros((0, len(_COLUMNS)))
        self._last_row: LogRow | None = None
        self._shown = [(self._table, list[int]())] * len(_SUBJECTS)
        self._turn = 0

    def update(self, rows: list[LogRow], champion_generations: list[int]) -> None:
        """Charts take new rows in turns, so that no frame has to repaint them all."""
        known = len(self._table)
        if known and (known > len(rows) or rows[known - 1] is not self._last_row):
            known = 0
        if fresh := [[getattr(row, column) for column in _COLUMNS] for row in rows[known:]]:
            self._table, self._last_row = np.vstack([self._table[:known], fresh]), rows[-1]
        self._turn = (self._turn + 1) % len(_SUBJECTS)
        self._shown[self._turn] = self._table, champion_generations

    def draw(
        self, surface: pygame.Surface, places: list[pygame.Rect], scale: float, cursor: int | None
    ) -> None:
        for subject, chart, place, shown in zip(
            _SUBJECTS, self.charts, places, self._shown, strict=True
        ):
            (table, marks), inside = shown, place.inflate(-6 * scale, -6 * scale)
            draw_panel(surface, place, scale)
            foot = cut_bottom(inside, round(17 * scale)).inflate(-16 * scale, 0)
            caption = shortened(subject.caption, 11 * scale, foot.width)
            draw_text(surface, caption, 11 * scale, theme.MUTED, topleft=foot.topleft)
            series = [
                Series(name, table[:, 0], table[:, _COLUMNS.index(column)], colour)
                for column, (name, colour) in subject.lines.items()
            ]
            span = 0.0, max(10.0, 1.03 * table[:, 0].max(initial=0))
            marks = marks if subject.title == "Fitness" else []
            chart.draw(surface.subsurface(inside), series, marks, cursor, span)
