"""Fitness, species and brain size by generation."""

from typing import NamedTuple

import numpy as np
import pygame

from railsim.analysis.story.stages import TUNING, Stage
from railsim.evolution.runs.folder import LogRow
from railsim.ui import theme
from railsim.ui.glossary import TERMS, Explanation
from railsim.ui.theme import Colour
from railsim.ui.views.charts import Band, LineChart, Series
from railsim.ui.widgets.base import draw_panel


class _Subject(NamedTuple):
    explanation: Explanation
    lines: dict[str, tuple[str, Colour]]  # by column of the log


SUBJECTS = (
    _Subject(
        Explanation(
            "Fitness",
            f"{TERMS['Fitness']} It drops when a harder lesson begins, at each change of shade. "
            "Dots along the foot mark milestones.",
        ),
        {
            "mean_fitness": ("average", theme.MUTED),
            "best_fitness": ("best", theme.ACCENT),
            "champion_fitness": ("champion", theme.WARNING),
        },
    ),
    _Subject(
        Explanation("Species", f"{TERMS['Species']} Tuning refines one brain, so it has just one."),
        {"species": ("", theme.GOOD)},
    ),
    _Subject(
        Explanation(
            "Brain size",
            "The fittest brain, which grows a link or a node at a time. In tuning it also has "
            "links on trial, and a champion keeps only the strongest.",
        ),
        {"links": ("links", theme.RIVAL), "hidden_nodes": ("hidden nodes", theme.TEXT)},
    ),
)
_COLUMNS = ("generation", *(column for subject in SUBJECTS for column in subject.lines))


class ProgressCharts:
    def __init__(self) -> None:
        self.charts = [LineChart(subject.explanation.title, "generation") for subject in SUBJECTS]
        self._table = np.zeros((0, len(_COLUMNS)))
        self._last_row: LogRow | None = None
        self._shown = [(self._table, list[int](), list[Band]())] * len(SUBJECTS)
        self._turn = 0

    def update(
        self, rows: list[LogRow], milestone_generations: list[int], stages: list[Stage]
    ) -> None:
        """Charts take new rows in turns, so that no frame has to repaint them all."""
        known = len(self._table)
        if known and (known > len(rows) or rows[known - 1] is not self._last_row):
            known = 0
        if fresh := [[getattr(row, column) for column in _COLUMNS] for row in rows[known:]]:
            self._table, self._last_row = np.vstack([self._table[:known], fresh]), rows[-1]
        self._turn = (self._turn + 1) % len(SUBJECTS)
        name = "tuning" * (not self._turn)  # the other charts have lines where it would stand
        bands = [Band(each.generation, name * (each.title == TUNING)) for each in stages]
        self._shown[self._turn] = self._table, milestone_generations, bands

    def draw(
        self, surface: pygame.Surface, places: list[pygame.Rect], scale: float, cursor: int | None
    ) -> None:
        for subject, chart, place, shown in zip(
            SUBJECTS, self.charts, places, self._shown, strict=True
        ):
            (table, marks, bands), inside = shown, place.inflate(-6 * scale, -6 * scale)
            draw_panel(surface, place, scale)
            series = [
                Series(name, table[:, 0], table[:, _COLUMNS.index(column)], colour)
                for column, (name, colour) in subject.lines.items()
            ]
            span = 0.0, max(10.0, 1.03 * table[:, 0].max(initial=0))
            marks = marks if subject is SUBJECTS[0] else []
            chart.draw(surface.subsurface(inside), series, marks, cursor, span, bands=bands)
