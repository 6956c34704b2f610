"""Giving a name, from the keyboard or letter by letter with a gamepad."""

from collections.abc import Callable
from string import ascii_uppercase, digits

import pygame

from railsim.files.errors import UserError
from railsim.trials.labels import MAX_LABEL_LENGTH
from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.text import draw_text
from railsim.ui.widgets.base import arrow_of, draw_panel, is_click, is_enter, is_pad_button
from railsim.ui.widgets.cards import draw_key
from railsim.ui.widgets.layout import centred, columns, cut_right, cut_top

KEYS = (*ascii_uppercase, *digits, "-", "Space", "Delete", "Done")
ROW_LENGTH = 10
_PAD_HINTS = (("D-pad", "Choose a letter"), ("A", "Add it"), ("B", "Delete"), ("Start", "Done"))
_KEY_HINTS = (("Enter", "Done"), ("Esc", "Back"))


class NameScreen(Screen):
    """Stays open if `on_name` raises a UserError, so that the name can be put right."""

    about = "Type a name or an alias. It is shown on the leaderboard, and kept with your recording."

    def __init__(
        self, app: Context, score: float, name: str, on_name: Callable[[str], object]
    ) -> None:
        super().__init__(app)
        self.name, self.key_index = name, 0
        self._score, self._on_name = score, on_name

    @property
    def is_menu(self) -> bool:
        return False

    def build(self) -> None:
        px, form = self.px, self.form
        page = centred(self.area, px(800), px(520))
        form.label(cut_top(page, px(48)), f"You scored {self._score:.1f}", 36, bold=True)
        question = "What name or alias shall we put on the leaderboard?"
        form.label(cut_top(page, px(30), px(18)), question, theme.HEADING_SIZE, theme.MUTED)
        row = cut_top(page, px(44), px(28))
        form.button(cut_right(row, px(160), px(12)), "Add my drive", self._accept, "primary")
        self._field = form.field(
            row,
            "Name",
            self.name,
            max_length=MAX_LABEL_LENGTH,
            on_change=lambda name: setattr(self, "name", name),
            on_enter=self._accept,
        )
        self._field.focus()
        rows = [cut_top(page, px(60), px(8)) for _ in range(len(KEYS) // ROW_LENGTH)]
        self._keys = [key for row in rows for key in columns(row, ROW_LENGTH, px(8))]
        self._hints_at = page.move(0, px(8)).midleft

    def handle(self, event: pygame.Event) -> bool:
        right, down = arrow_of(event)
        clicked = [key for key, at in zip(KEYS, self._keys, strict=True) if is_click(event, at)]
        if right or down:
            row, column = divmod(self.key_index, ROW_LENGTH)
            self.key_index = ((row + down) * ROW_LENGTH + (column + right) % ROW_LENGTH) % len(KEYS)
        elif clicked or is_pad_button(event, pygame.CONTROLLER_BUTTON_A):
            self._press(clicked[0] if clicked else KEYS[self.key_index])
        elif is_pad_button(event, pygame.CONTROLLER_BUTTON_B):
            self._press("Delete") if self.name else self.back()
        elif is_pad_button(event, pygame.CONTROLLER_BUTTON_START) or is_enter(event):
            self._accept()
        else:
            return False
        return True

    def draw(self, surface: pygame.Surface) -> None:
        scale, is_pad = self.app.scale, self.app.is_pad_in_use
        for index, (key, place) in enumerate(zip(KEYS, self._keys, strict=True)):
            is_lit = index == self.key_index if is_pad else place.collidepoint(self.app.pointer)
            draw_panel(surface, place, scale, theme.ACCENT if is_lit else theme.PANEL)
            colour = theme.BACKGROUND if is_lit else theme.TEXT if is_pad else theme.MUTED
            size_px = (24 if len(key) == 1 else 15) * scale
            draw_text(surface, key, size_px, colour, bold=True, center=place.center)
        left, y = self._hints_at
        for name, meaning in _PAD_HINTS if is_pad else _KEY_HINTS:
            left = draw_key(surface, name, meaning, scale, (left, y))

    def _press(self, key: str) -> None:
        if key == "Done":
            self._accept()
            return
        letter = " " if key == "Space" else key.lower() if self.name[-1:].isalpha() else key
        self._field.text = self.name[:-1] if key == "Delete" else self.name + letter
        self.name = self._field.text
        self._field.focus(selects_all=False)

    def _accept(self) -> None:
        if not self.name.strip():
            raise UserError("Give a name or an alias first")
        self._on_name(self.name)
