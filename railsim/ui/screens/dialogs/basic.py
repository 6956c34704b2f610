"""The box that every dialog has, and the three simplest dialogs."""

from collections.abc import Callable

import pygame

from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.text import font, paragraph
from railsim.ui.widgets.base import dim, draw_panel, is_enter
from railsim.ui.widgets.buttons import Choice, Style
from railsim.ui.widgets.layout import centred, cut_bottom, cut_left, cut_right, cut_top
from railsim.ui.widgets.table import ROW_HEIGHT, Column, Table

MARGIN, TITLE_HEIGHT = 24, 40
MAX_MENU_ROWS = 12


class Dialog(Screen):
    """A titled box on a dimmed window. `build` starts by calling `open_box`."""

    is_overlay = True

    def open(self) -> None:
        self.app.push(self)

    def open_box(self, title: str, width: float, height: float) -> pygame.Rect:
        """Return the room inside a box whose contents have this size, before scaling."""
        px = self.px
        self.box = centred(
            self.area, px(width + 2 * MARGIN), px(height + 2 * MARGIN + TITLE_HEIGHT)
        )
        inside = self.box.inflate(-2 * px(MARGIN), -2 * px(MARGIN))
        heading = cut_top(inside, px(TITLE_HEIGHT - theme.GAP), px(theme.GAP))
        close = cut_right(heading, heading.height)
        self.form.button(close, "", self.back, "quiet", icon="close", tip="Close")
        self.form.label(heading, title, theme.HEADING_SIZE, bold=True)
        return inside

    def add_row(self, inside: pygame.Rect, name: str) -> pygame.Rect:
        """Cut a labelled row off the top, and return the room for its control."""
        row = cut_top(inside, self.px(theme.CONTROL_HEIGHT), self.px(10))
        self.form.label(cut_left(row, self.px(110)), name, colour=theme.MUTED)
        return row

    def add_answers(
        self, inside: pygame.Rect, verb: str, on_accept: Callable[[], object], style: Style
    ) -> pygame.Rect:
        """Cut a row with Cancel and one more button off the bottom, and return its spare room."""
        row = cut_bottom(inside, self.px(theme.CONTROL_HEIGHT), self.px(theme.GAP))
        self.form.button(cut_right(row, self.px(150), self.px(8)), verb, on_accept, style)
        self.form.button(cut_right(row, self.px(100), self.px(8)), "Cancel", self.back)
        return row

    def draw(self, surface: pygame.Surface) -> None:
        dim(surface)
        draw_panel(surface, self.box, self.app.scale, edge=theme.LINE)


class Confirmation(Dialog):
    def __init__(
        self,
        app: Context,
        title: str,
        text: str,
        verb: str,
        on_yes: Callable[[], object],
        style: Style = "primary",
    ) -> None:
        super().__init__(app)
        self.title, self.text = title, text
        self._verb, self._on_yes, self._style = verb, on_yes, style

    def build(self) -> None:
        words = paragraph(self.text, self.px(theme.BODY_SIZE), self.px(440))
        inside = self.open_box(self.title, 440, words.height / self.app.scale + 56)
        self.add_answers(inside, self._verb, self._accept, self._style)
        self.form.label(inside, self.text, wraps=True)

    def handle(self, event: pygame.Event) -> bool:
        if is_accepted := is_enter(event) and self._style != "danger":
            self._accept()
        return is_accepted

    def _accept(self) -> None:
        self.app.pop(self)
        self._on_yes()


class Question(Dialog):
    """Stays open if `on_answer` raises a UserError, so that the answer can be put right."""

    def __init__(
        self, app: Context, title: str, text: str, verb: str, on_answer: Callable[[str], object]
    ) -> None:
        super().__init__(app)
        self.title, self.text = title, text
        self._verb, self._on_answer = verb, on_answer

    def build(self) -> None:
        inside = self.open_box(self.title, 440, 90)
        self.add_answers(inside, self._verb, self._accept, "primary")
        place = cut_top(inside, self.px(theme.CONTROL_HEIGHT))
        field = self.form.field(
            place, self.title, self.text, on_change=self._keep, on_enter=self._accept
        )
        field.focus()

    def _keep(self, text: str) -> None:
        self.text = text

    def _accept(self) -> None:
        self._on_answer(self.text.strip())
        self.app.pop(self)


class Menu[Value](Screen):
    is_overlay = True

    def __init__(
        self, app: Context, choice: Choice[Value], on_choose: Callable[[Value], object]
    ) -> None:
        super().__init__(app)
        self._opener, self._value, self._on_choose = choice.rect, choice.value, on_choose
        self._table: Table[tuple[Value, str]] = Table(
            "Menu",
            [Column("", lambda option: option[1])],
            list(choice.options.items()),
            on_open=self._choose,
            opens_on_click=True,
        )

    def build(self) -> None:
        px, rows, opener = self.px, self._table.rows, self._opener
        widest = max((font(px(theme.BODY_SIZE)).size(text)[0] for _, text in rows), default=0)
        width = max(opener.width, min(widest + px(40), px(520)))
        height = px(ROW_HEIGHT) * min(len(rows), MAX_MENU_ROWS)
        place = pygame.Rect(opener.left, opener.bottom + px(6), width, height)
        if place.bottom > self.area.bottom - px(6):
            place.bottom = opener.top - px(6)
        self.form.add(self._table.place(place.clamp(self.area.inflate(-8, -8)), self.app.scale))
        for row in rows:
            if row[0] == self._value:
                self._table.select(row)

    def handle(self, event: pygame.Event) -> bool:
        if is_dismissed := event.type == pygame.MOUSEBUTTONDOWN and event.button < 4:
            self.back()
        return is_dismissed

    def draw(self, surface: pygame.Surface) -> None:
        edge = self._table.rect.inflate(self.px(6), self.px(6))
        draw_panel(surface, edge, self.app.scale, edge=theme.MUTED)

    def _choose(self, option: tuple[Value, str]) -> None:
        self.app.pop(self)
        self._on_choose(option[0])
