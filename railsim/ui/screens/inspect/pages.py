"""The pages of the inspect screen. Each keeps its tables, and so their scroll, across rebuilds."""

from collections.abc import Sequence
from typing import Any

import pygame

from railsim.analysis.comparison import Comparison
from railsim.analysis.effects.habits import HABITS
from railsim.analysis.effects.what_if import control_label
from railsim.analysis.inspection import Inspection
from railsim.analysis.probes import PROBES
from railsim.driving.brain import Link
from railsim.sim.driver.sensors import Sensor
from railsim.ui import theme
from railsim.ui.glossary import Explanation
from railsim.ui.screen import Screen
from railsim.ui.screens.inspect import tables
from railsim.ui.text import draw_paragraph, draw_text, shortened
from railsim.ui.views.charts import LineChart, Series
from railsim.ui.views.connectome import ConnectomeView
from railsim.ui.widgets.layout import columns, cut_bottom, cut_right, cut_top
from railsim.ui.widgets.table import Table


class Page:
    """A connectome on the left, and a table with a note beneath it on the right."""

    table: Table[Any]
    note = ""

    def __init__(self, screen: Screen, inspection: Inspection) -> None:
        self.screen, self.inspection = screen, inspection
        self.selected: str | Link | None = None
        self.connectome = ConnectomeView()
        self.picture = pygame.Rect()

    def build(self, area: pygame.Rect) -> None:
        px = self.screen.px
        self.picture = area.copy()
        side = cut_right(self.picture, px(560), px(theme.GAP))
        self.build_side(side)
        self.screen.form.add(self.table.place(side, self.screen.app.scale))

    def build_side(self, side: pygame.Rect) -> None:
        self._note_area = cut_bottom(side, self.screen.px(52), self.screen.px(6))

    def select(self, part: str | Link) -> None:
        self.selected = part

    def click(self, position: tuple[int, int]) -> None:
        if self.picture.collidepoint(position):
            self.selected = None
            if part := self.connectome.part_at(position):
                self.select(part)

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        return self.connectome.explanations_at(point)

    def draw(self, surface: pygame.Surface) -> None:
        self.connectome.pointer = self.screen.app.pointer
        self.draw_picture(surface)
        if self.note:
            area, size_px = self._note_area, self.screen.px(theme.SMALL_SIZE)
            draw_paragraph(surface, self.note, size_px, area.w, theme.MUTED, topleft=area.topleft)

    def draw_picture(self, surface: pygame.Surface) -> None:
        pane = surface.subsurface(self.picture)
        self.connectome.draw_still(pane, self.inspection.brain, self.selected)


class WiringPage(Page):
    def __init__(self, screen: Screen, inspection: Inspection, is_measured: bool) -> None:
        super().__init__(screen, inspection)
        self.table = tables.node_table(inspection, is_measured, self.select)
        self._links = tables.link_table(inspection, self.select)
        self._links.set_rows(sorted(inspection.brain.links, key=lambda link: -abs(link.weight)))

    def build_side(self, side: pygame.Rect) -> None:
        below = cut_bottom(side, side.height * 2 // 5, self.screen.px(theme.GAP))
        self.screen.form.add(self._links.place(below, self.screen.app.scale))

    def select(self, part: str | Link) -> None:
        self.selected = part
        if isinstance(part, str):
            self.table.selected = part
            if self.table.rect:
                self.table.select(part)
            onward = [link for link in self.inspection.brain.links if link.source == part]
            into = self.inspection.anatomy.links_into.get(part, [])
            self._links.set_rows(list(dict.fromkeys(into + onward)))


class KnockoutPage(Page):
    note = (
        "Points of score lost without each part. Frozen holds it at its mean value, so that only "
        "its information is lost. Cut makes it carry nothing."
    )

    def __init__(self, screen: Screen, inspection: Inspection) -> None:
        super().__init__(screen, inspection)
        self.table = tables.knockout_table(inspection, self.select)


class BehaviourPage(Page):
    def __init__(self, screen: Screen, inspection: Inspection) -> None:
        super().__init__(screen, inspection)
        self.table = tables.behaviour_table(inspection)

    def draw(self, surface: pygame.Surface) -> None:
        self.note = "Each is decided by its measured effect. Select one to see what is measured."
        if self.table.selected:
            self.note = f"Effect: {PROBES[self.table.selected].method}."
        super().draw(surface)


class HabitPage(Page):
    def __init__(self, screen: Screen, inspection: Inspection) -> None:
        super().__init__(screen, inspection)
        self.table = tables.habit_table(inspection)

    def draw(self, surface: pygame.Surface) -> None:
        self.note = "It drives each journey again with one thing changed. Select a row to see what."
        if name := self.table.selected:
            habit, effect = HABITS[name], self.inspection.habits[name].text("z.1f")
            people = f" In people: {habit.in_people}." if habit.in_people else ""
            self.note = f"{habit.method}: {effect} {habit.unit}.{people}"
        super().draw(surface)


class ComparePage(Page):
    def __init__(self, screen: Screen, comparison: Comparison) -> None:
        super().__init__(screen, comparison.first)
        self.table, self.note = tables.comparison_table(comparison.rows()), comparison.verdict()
        self._panes = [(each, ConnectomeView()) for each in comparison.both]

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        return [found for _, view in self._panes for found in view.explanations_at(point)]

    def draw_picture(self, surface: pygame.Surface) -> None:
        px, rest = self.screen.px, self.picture.copy()
        height, size_px = (rest.height - px(6)) // 2, px(theme.SMALL_SIZE)
        for place, (inspection, view) in zip(("First", "Second"), self._panes, strict=True):
            pane = cut_top(rest, height, px(6))
            title = shortened(f"{place}: {inspection.champion.name}", size_px, pane.width, True)
            draw_text(surface, title, size_px, bold=True, topleft=cut_top(pane, px(20)).topleft)
            view.draw_still(surface.subsurface(pane), inspection.brain)


class ResponsePage(Page):
    """The strongest response curves, filling the page."""

    def __init__(self, screen: Screen, inspection: Inspection) -> None:
        super().__init__(screen, inspection)
        self._charts = [
            (LineChart(f"{curve.axis_label} → {control_label(curve.control)}"), curve)
            for curve in inspection.curves[:12]
        ]
        self.note = "No sensor moves any control."
        if self._charts:
            self.note = (
                "Each control as one sensor is swept, in situations from real drives: the mean "
                "in blue, quartiles in grey. Yellow dots span the readings met. The handle is "
                "throttle less brake."
            )

    def build(self, area: pygame.Rect) -> None:
        rest, gap = area.copy(), self.screen.px(theme.GAP)
        self._note_area = cut_bottom(rest, self.screen.px(18), gap)
        across, down = (3, 2) if len(self._charts) <= 6 else (4, -(-len(self._charts) // 4))
        height = (rest.height - gap * (down - 1)) // down
        self._panes = [
            pane for _ in range(down) for pane in columns(cut_top(rest, height, gap), across, gap)
        ]

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        return [
            Explanation(Sensor[curve.sensor].label, f"{Sensor[curve.sensor].meaning}.")
            for (_, curve), pane in zip(self._charts, self._panes, strict=False)
            if pane.collidepoint(point)
        ]

    def draw_picture(self, surface: pygame.Surface) -> None:
        for (chart, curve), pane in zip(self._charts, self._panes, strict=False):
            series = [Series("", curve.readings, ys, theme.LINE) for ys in (curve.low, curve.high)]
            series.append(Series("", curve.readings, curve.mean, theme.ACCENT))
            span = (-1.0 if curve.control == "handle" else 0.0, 1.0)
            chart.draw(surface.subsurface(pane), series, curve.met, y_range=span)
