"""A scrolling list, with columns if need be. Only the rows in view are drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pygame

from railsim.ui import theme
from railsim.ui.text import draw_text, shortened
from railsim.ui.widgets.base import Drag, Widget, draw_panel, is_click, is_enter
from railsim.ui.widgets.icons import icon

ROW_HEIGHT = 32
_KEY_STEPS = {pygame.K_UP: -1, pygame.K_DOWN: 1, pygame.K_PAGEUP: -10, pygame.K_PAGEDOWN: 10}
_PAD_STEPS = {pygame.CONTROLLER_BUTTON_DPAD_UP: -1, pygame.CONTROLLER_BUTTON_DPAD_DOWN: 1}


@dataclass(frozen=True)
class Column[Row]:
    heading: str
    text: Callable[[Row], str]
    share: float = 1.0  # of the width, against the other columns
    sort_key: Callable[[Row], Any] | None = None  # with one, a click on the heading sorts
    is_number: bool = False


class Table[Row](Widget):
    """Keep one across rebuilds, and `place` it again, to keep its scroll, order and selection."""

    def __init__(
        self,
        name: str,
        columns: Sequence[Column[Row]],
        rows: Sequence[Row] = (),
        *,
        on_select: Callable[[Row], object] | None = None,
        on_open: Callable[[Row], object] | None = None,  # a double click, or Enter
        opens_on_click: bool = False,
        empty_text: str = "",
        colour_of: Callable[[Row], theme.Colour] = lambda _: theme.TEXT,
    ) -> None:
        super().__init__(pygame.Rect(), name)
        self.columns = columns
        self.rows = list(rows)
        self.selected: Row | None = None
        self.sorted_by: Column[Row] | None = None
        self.is_descending = False
        self._on_select, self._on_open = on_select, on_open
        self._opens_on_click = opens_on_click
        self._empty_text, self._colour_of = empty_text, colour_of
        self._first = 0
        self._pointer = (-1, -1)
        self._drag = Drag()

    def place(self, rect: pygame.Rect, scale: float) -> Table[Row]:
        self.rect, self._scale, self._row_px = pygame.Rect(rect), scale, round(ROW_HEIGHT * scale)
        head_px = self._row_px if any(column.heading for column in self.columns) else 0
        self._body = pygame.Rect(rect.left, rect.top + head_px, rect.width, rect.height - head_px)
        self._bar = pygame.Rect(rect.right - 12 * scale, self._body.top, 12 * scale, self._body.h)
        self._shown = max(1, self._body.height // self._row_px)
        self._scroll_to(self._first)
        return self

    def set_rows(self, rows: Sequence[Row]) -> None:
        self.rows = list(rows)
        if self.sorted_by and self.sorted_by.sort_key:
            self.rows.sort(key=self.sorted_by.sort_key, reverse=self.is_descending)
        if self.selected not in self.rows:
            self.selected = None
        self._first = min(self._first, max(0, len(self.rows) - 1))

    def select(self, row: Row) -> None:
        """Select a row and bring it into view, without calling `on_select`."""
        self.selected, index = row, self.rows.index(row)
        self._scroll_to(min(index, max(self._first, index - self._shown + 1)))

    def row_rect(self, index: int) -> pygame.Rect:
        top = self._body.top + (index - self._first) * self._row_px
        return pygame.Rect(self.rect.left, top, self.rect.width, self._row_px)

    def cells(self, top: int) -> list[tuple[Column[Row], pygame.Rect]]:
        margin = 6 * self._scale
        unit = (self.rect.width - 2 * margin) / sum(column.share for column in self.columns)
        cells, left = [], self.rect.left + margin
        for column in self.columns:
            cell = pygame.Rect(left, top, unit * column.share, self._row_px)
            cells.append((column, cell.inflate(-2 * margin, 0)))
            left += unit * column.share
        return cells

    def handle(self, event: pygame.Event) -> bool:
        if len(self.rows) > self._shown and self._drag.follow(event, self._bar):
            share = (event.pos[1] - self._bar.top) / self._bar.height
            self._scroll_to(round(share * len(self.rows) - self._shown / 2))
        elif event.type == pygame.MOUSEWHEEL and self.rect.collidepoint(self._pointer):
            self._scroll_to(self._first - 3 * event.y)
        elif is_click(event, self.rect):
            self._click(event.pos, getattr(event, "clicks", 1))
        elif (step := _step_of(event)) and self.rows:
            index = -1 if self.selected is None else self.rows.index(self.selected)
            self._choose(self.rows[min(max(index + step, 0), len(self.rows) - 1)])
        elif is_enter(event) and self._on_open and self.selected is not None:
            self._on_open(self.selected)
        else:
            return False
        return True

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        self._pointer, scale = pointer, self._scale
        draw_panel(surface, self.rect, scale)
        if self._body.top > self.rect.top:
            self._draw_headings(surface)
        size_px = theme.BODY_SIZE * scale
        if not self.rows:
            draw_text(surface, self._empty_text, size_px, theme.MUTED, center=self._body.center)
        for index, row in enumerate(
            self.rows[self._first : self._first + self._shown], self._first
        ):
            place = self.row_rect(index)
            if row == self.selected:
                draw_panel(surface, place, scale, theme.blend(theme.PANEL, theme.ACCENT, 0.25))
            elif place.collidepoint(pointer):
                draw_panel(surface, place, scale, theme.RAISED)
            for column, cell in self.cells(place.top):
                words = shortened(column.text(row), size_px, cell.width)
                draw_text(
                    surface,
                    words,
                    size_px,
                    self._colour_of(row),
                    bold=False,
                    **_anchor(column, cell),
                )
        if len(self.rows) > self._shown:
            thumb = self._bar.inflate(-8 * scale, 0)
            thumb.height = max(self._row_px, self._bar.height * self._shown // len(self.rows))
            travel = self._bar.height - thumb.height
            thumb.top += travel * self._first // (len(self.rows) - self._shown)
            pygame.draw.rect(surface, theme.MUTED, thumb, border_radius=thumb.width)

    def _draw_headings(self, surface: pygame.Surface) -> None:
        pygame.draw.line(surface, theme.LINE, self._body.topleft, self._body.move(-1, 0).topright)
        size_px = theme.SMALL_SIZE * self._scale
        for column, cell in self.cells(self.rect.top):
            colour = theme.ACCENT if column is self.sorted_by else theme.MUTED
            words = shortened(column.heading, size_px, cell.width, True)
            place = draw_text(surface, words, size_px, colour, bold=True, **_anchor(column, cell))
            if column is self.sorted_by:
                arrow = icon("down" if self.is_descending else "up", round(1.2 * size_px), colour)
                left = place.left - arrow.width if column.is_number else place.right
                surface.blit(arrow, arrow.get_rect(midleft=(left, place.centery)))

    def _click(self, position: tuple[int, int], clicks: int) -> None:
        for column, cell in self.cells(self.rect.top):
            if column.heading and column.sort_key and cell.collidepoint(position):
                is_again = column is self.sorted_by
                self.is_descending = not self.is_descending if is_again else column.is_number
                self.sorted_by, self._first = column, 0
                self.set_rows(self.rows)
        line = (position[1] - self._body.top) // self._row_px
        if 0 <= line < min(self._shown, len(self.rows) - self._first):
            row = self.rows[self._first + line]
            self._choose(row)
            if self._on_open and (self._opens_on_click or clicks == 2):
                self._on_open(row)

    def _choose(self, row: Row) -> None:
        self.select(row)
        if self._on_select:
            self._on_select(row)

    def _scroll_to(self, first: int) -> None:
        self._first = max(0, min(first, len(self.rows) - self._shown))


def _step_of(event: pygame.Event) -> int:
    if event.type == pygame.CONTROLLERBUTTONDOWN:
        return _PAD_STEPS.get(event.button, 0)
    return _KEY_STEPS.get(event.key, 0) if event.type == pygame.KEYDOWN else 0


def _anchor(column: Column[Any], cell: pygame.Rect) -> dict[str, tuple[float, float]]:
    return {"midright": cell.midright} if column.is_number else {"midleft": cell.midleft}
