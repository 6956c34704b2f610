"""The pages that a participant reads between drives."""

import math
from collections.abc import Callable
from typing import Protocol

import pygame

from railsim.trials.design.questionnaires import Value
from railsim.trials.journal import SoundCheck
from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation
from railsim.ui.text import draw_text, font, minutes_and_seconds, paragraph
from railsim.ui.widgets.base import is_enter, is_pad_button
from railsim.ui.widgets.cards import draw_progress
from railsim.ui.widgets.layout import centred, cut_bottom, cut_left, cut_right, cut_top

READING_SIZE = 20
BUTTON_HEIGHT, MAX_HEIGHT = 44, 660
FRAME_HEIGHT = 190
"""What a page needs besides its body."""
DEAF_S = 0.4
"""A page ignores Enter for this long, so that one press too many cannot skip it."""


class PageHost(Protocol):
    """What a page needs of the flow that shows it."""

    app: Context
    participant_id: str

    @property
    def way_out(self) -> str: ...
    @property
    def progress(self) -> float: ...
    def ask_to_stop(self) -> None: ...
    def checked(self, sound_check: SoundCheck | None) -> None: ...
    def draft(self) -> dict[str, Value]: ...
    def keep_draft(self, marks: dict[str, Value]) -> None: ...


class Page(Screen):
    """A title, room for a body, and a button that goes on once `is_ready`."""

    shows_navigation = False
    is_busy = True
    about = (
        "Follow the page, then press its button, Enter, or Start on a gamepad. The arrow keys and "
        "the D-pad answer questions. Esc stops the trial for now."
    )
    width, height = 860, MAX_HEIGHT

    def __init__(self, host: PageHost, title: str, verb: str, on_go: Callable[[], object]) -> None:
        super().__init__(host.app)
        self.host, self.title, self.verb, self._on_go = host, title, verb, on_go
        self.other_choice: tuple[str, Callable[[], object]] | None = None
        self._shown_s = 0.0

    @property
    def is_ready(self) -> bool:
        return True

    def go(self) -> None:
        self._on_go()

    def go_if_ready(self) -> None:
        if self.is_ready and self._shown_s >= DEAF_S:
            self.go()

    def build(self) -> None:
        px = self.px
        self.body = centred(self.area, px(self.width), px(self.height))
        self._bar = cut_top(self.body, px(4), px(10))
        name = f"Participant {self.host.participant_id}"  # the trial's name could bias them
        self.form.label(cut_top(self.body, px(20), px(8)), name, theme.SMALL_SIZE, theme.MUTED)
        self.form.label(cut_top(self.body, px(40), px(14)), self.title, theme.TITLE_SIZE, bold=True)
        self.foot = cut_bottom(self.body, px(BUTTON_HEIGHT), px(16))
        place = cut_right(self.foot, px(200), px(theme.GAP))
        self.button = self.form.button(place, self.verb, self.go, "primary")
        self.button.is_enabled = self.is_ready
        if self.other_choice:
            self.form.button(cut_right(self.foot, px(170), px(theme.GAP)), *self.other_choice)
        if way_out := self.host.way_out:
            self.form.button(cut_left(self.foot, px(130)), way_out, self.back, "quiet")

    def back(self) -> None:
        self.host.ask_to_stop()

    def handle(self, event: pygame.Event) -> bool:
        if not (is_enter(event) or is_pad_button(event, pygame.CONTROLLER_BUTTON_START)):
            return False
        self.go_if_ready()
        return True

    def update(self, elapsed_s: float) -> None:
        self._shown_s += elapsed_s
        self.button.is_enabled = self.is_ready

    def draw(self, surface: pygame.Surface) -> None:
        draw_progress(surface, self._bar, self.host.progress)


class TextPage(Page):
    """Text that is too long for the window is read a leaf at a time."""

    least_height = 300

    def __init__(
        self, host: PageHost, title: str, text: str, verb: str, on_go: Callable[[], object]
    ) -> None:
        super().__init__(host, title, verb, on_go)
        self.text = text
        self._leaf = self._last_leaf = 0

    @property
    def is_at_end(self) -> bool:
        return self._leaf == self._last_leaf

    def build(self) -> None:
        size_px = self.px(READING_SIZE)
        self._words = paragraph(self.text, size_px, self.px(self.width))
        needed = round(self._words.height / self.app.scale) + FRAME_HEIGHT
        self.height = min(max(needed, self.least_height), MAX_HEIGHT)
        super().build()
        line_px = font(size_px).get_linesize()
        self._leaf_px = self.body.height // line_px * line_px
        self._last_leaf = max(0, math.ceil(self._words.height / self._leaf_px) - 1)
        self._leaf = min(self._leaf, self._last_leaf)
        self.button.is_enabled = self.is_ready
        if not self.is_at_end:
            self.button.text = "More"
        if self._leaf:
            self.form.button(
                cut_right(self.foot, self.px(120), self.px(theme.GAP)),
                "Back",
                lambda: self._turn(-1),
            )

    def go(self) -> None:
        super().go() if self.is_at_end else self._turn(1)

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        leaf = (0, self._leaf * self._leaf_px, self.body.width, self._leaf_px)
        surface.blit(self._words, self.body, leaf)

    def _turn(self, leaves: int) -> None:
        self._leaf += leaves
        self.rebuild()


class BreakPage(TextPage):
    least_height = 460

    def __init__(self, host: PageHost, minutes: float, on_go: Callable[[], object]) -> None:
        super().__init__(host, "Break", "Rest until the clock runs down.", "Continue", on_go)
        self._ends_s = self.app.now_s + 60 * minutes

    @property
    def is_ready(self) -> bool:
        return self.app.now_s >= self._ends_s

    def build(self) -> None:
        super().build()
        self.form.button(cut_right(self.foot, self.px(130)), "End it early", self._ask, "quiet")

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        left = minutes_and_seconds(max(0, math.ceil(self._ends_s - self.app.now_s)))
        colour = theme.GOOD if self.is_ready else theme.TEXT
        draw_text(surface, left, self.px(120), colour, bold=True, center=self.body.center)

    def _ask(self) -> None:
        text = "The protocol gives everyone the same rest."
        Confirmation(self.app, "End the break early?", text, "End break", self.go).open()
