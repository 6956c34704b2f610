"""The sleepiness and workload ratings. Nothing is chosen beforehand, so nothing is suggested."""

from collections.abc import Sequence
from functools import partial

import pygame

from railsim.trials.running.ratings import KSS_ITEM, KSS_STEPS, TLX_ITEMS, TLX_STEPS
from railsim.ui import theme
from railsim.ui.screens.trial.page import READING_SIZE, Page, PageHost
from railsim.ui.text import draw_text
from railsim.ui.widgets.base import arrow_of, draw_panel, is_click, is_key
from railsim.ui.widgets.fields import Slider
from railsim.ui.widgets.layout import cut_left, cut_top

_DIGITS = {getattr(pygame, f"K_{pad}{n}"): n for n in KSS_STEPS for pad in ("", "KP")}


class RatingPage(Page):
    hint: str

    def __init__(self, session: PageHost, title: str, item_count: int) -> None:
        self.answers: dict[str, int] = {}
        super().__init__(session, title, "Continue", lambda: session.rate(self.answers))
        self._item_count = item_count

    @property
    def is_ready(self) -> bool:
        return len(self.answers) == self._item_count

    def build(self) -> None:
        super().build()
        self.form.label(self.foot.move(self.px(16), 0), self.hint, colour=theme.MUTED)

    def nudge(self, item: str, steps: Sequence[int], by: int) -> None:
        """An unanswered scale starts at its middle, so that neither end is favoured."""
        answer = self.answers.get(item)
        index = len(steps) // 2 if answer is None else steps.index(answer) + by
        self.answers[item] = steps[min(max(index, 0), len(steps) - 1)]


class KssPage(RatingPage):
    hint = "Click a row, press its number, or use ↑ ↓ or the D-pad."

    def __init__(self, session: PageHost) -> None:
        super().__init__(session, "How sleepy have you felt in the last five minutes?", 1)

    def build(self) -> None:
        super().build()
        self.rows = {step: cut_top(self.body, self.px(48), self.px(7)) for step in KSS_STEPS}

    def handle(self, event: pygame.Event) -> bool:
        clicked = [step for step, row in self.rows.items() if is_click(event, row)]
        if down := arrow_of(event)[1]:
            self.nudge(KSS_ITEM, list(KSS_STEPS), down)
        elif clicked or is_key(event, *_DIGITS):
            self.answers[KSS_ITEM] = clicked[0] if clicked else _DIGITS[event.key]
        else:
            return super().handle(event)
        return True

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        px = self.px
        for step, row in self.rows.items():
            is_chosen = self.answers.get(KSS_ITEM) == step
            fill = theme.RAISED if row.collidepoint(self.app.pointer) else theme.PANEL
            fill = theme.blend(theme.PANEL, theme.ACCENT, 0.3) if is_chosen else fill
            draw_panel(surface, row, self.app.scale, fill, theme.ACCENT if is_chosen else None)
            number_at, words_at = (row.move(px(indent), 0).midleft for indent in (28, 60))
            draw_text(
                surface, str(step), px(READING_SIZE), theme.ACCENT, bold=True, center=number_at
            )
            draw_text(surface, KSS_STEPS[step], px(READING_SIZE - 2), midleft=words_at)


class TlxPage(RatingPage):
    width = 1040
    hint = "Click each scale, or use the arrow keys or D-pad: ← → to mark, ↑ ↓ for another."

    def __init__(self, session: PageHost) -> None:
        super().__init__(
            session, "Mark each scale for the drive you have just done", len(TLX_ITEMS)
        )
        self._current = 0  # the scale that the arrows mark

    def build(self) -> None:
        super().build()
        px = self.px
        self._rows: list[tuple[pygame.Rect, Slider]] = []
        for name, item in TLX_ITEMS.items():
            row = cut_top(self.body, px(77), px(7))
            inside = row.inflate(-px(36), -px(14))
            words = cut_left(inside, px(390), px(24))
            self.form.label(cut_top(words, px(24)), item.title, theme.HEADING_SIZE - 2, bold=True)
            self.form.label(words, item.question, colour=theme.MUTED, wraps=True)
            span, answer = (TLX_STEPS[0], TLX_STEPS[-1]), partial(self._answer, name)
            slider = self.form.slider(
                cut_top(inside, px(44)),
                item.title,
                span,
                TLX_STEPS.step,
                self.answers.get(name),
                answer,
            )
            self._rows.append((row, slider))

    def handle(self, event: pygame.Event) -> bool:
        right, down = arrow_of(event)
        self._current = (self._current + down) % len(TLX_ITEMS)
        if right:
            name, (_, slider) = list(TLX_ITEMS)[self._current], self._rows[self._current]
            self.nudge(name, TLX_STEPS, right)
            slider.value = self.answers[name]
        return bool(right or down) or super().handle(event)

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        px = self.px
        for (row, slider), item in zip(self._rows, TLX_ITEMS.values(), strict=True):
            is_current = row is self._rows[self._current][0]
            draw_panel(surface, row, self.app.scale, edge=theme.ACCENT if is_current else None)
            track = slider.rect.inflate(-px(16), 0)
            for step in TLX_STEPS:
                x = track.left + (track.width - 1) * step / 100
                reach = px(9 if step % 50 else 14)
                ends = (x, track.centery - reach), (x, track.centery + reach)
                pygame.draw.line(surface, theme.LINE, *ends, max(1, px(1.5)))
            size_px = px(theme.SMALL_SIZE + 1)
            draw_text(surface, item.low, size_px, topleft=track.bottomleft)
            draw_text(surface, item.high, size_px, topright=track.bottomright)

    def _answer(self, name: str, value: float) -> None:
        self.answers[name], self._current = round(value), list(TLX_ITEMS).index(name)
