"""The pages that ask a question. Nothing is chosen beforehand, so nothing is suggested."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pygame

from railsim.trials.design.questionnaires import MAX_ANSWER_LENGTH, Question, Value
from railsim.trials.running.answers import KSS_ITEM, KSS_STEPS, TLX_ITEMS, TLX_STEPS
from railsim.ui import theme
from railsim.ui.screens.trial.page import READING_SIZE, Page, PageHost, TextPage
from railsim.ui.text import draw_paragraph, draw_text, paragraph, shortened
from railsim.ui.widgets.base import arrow_of, draw_panel, is_click, is_key
from railsim.ui.widgets.fields import Slider
from railsim.ui.widgets.icons import icon
from railsim.ui.widgets.layout import columns, cut_bottom, cut_left, cut_right, cut_top

_DIGITS = {getattr(pygame, f"K_{pad}{n}"): n for n in range(10) for pad in ("", "KP")}
_AGREEMENT = {True: "I agree", False: "I do not agree"}
OnAnswer = Callable[[Any], object]


def _nudged(steps: Sequence[Any], answer: Any, by: int) -> Any:
    """An unanswered scale starts at its middle, so that neither end is favoured."""
    index = steps.index(answer) + by if answer in steps else len(steps) // 2
    return steps[min(max(index, 0), len(steps) - 1)]


class QuestionPage(Page):
    """What is marked is saved at once, so a kill loses nothing even before Continue."""

    hint = ""

    def __init__(self, host: PageHost, title: str, question: Question, on_answer: OnAnswer) -> None:
        super().__init__(host, title, "Continue", lambda: on_answer(self.answer))
        self.question = question
        self.mark: Any = host.draft().get(question.name)

    @property
    def answer(self) -> Value:
        answer: Value = None if self.mark == () else self.mark
        return answer

    @property
    def is_ready(self) -> bool:
        return self.question.accepts(self.answer)

    def put(self, mark: Value) -> None:
        self.mark = mark
        self.host.keep_draft({self.question.name: mark})

    def build(self) -> None:
        super().build()
        px, text = self.px, self.question.text
        if text != self.title:
            height = paragraph(text, px(READING_SIZE), self.body.width).height
            self.form.label(cut_top(self.body, height, px(16)), text, READING_SIZE, wraps=True)
        hint = self.hint + " You may leave this one out." * self.question.optional
        self.form.label(cut_bottom(self.body, px(20), px(4)), hint.strip(), colour=theme.MUTED)


class OptionsPage(QuestionPage):
    """A choice or a scale. A scale that names only its ends lies across the page."""

    def __init__(self, host: PageHost, title: str, question: Question, on_answer: OnAnswer) -> None:
        super().__init__(host, title, question, on_answer)
        self.is_scale = question.type == "scale"
        self._values: Sequence[Any] = question.points if self.is_scale else question.options
        self._captions = question.labels if self.is_scale else question.options
        self._is_across = len(self._captions) != len(self._values)
        self._numbers = question.points if self.is_scale else range(1, len(self._values) + 1)
        self._cursor: Any = None  # among options of which several may be chosen
        keys = "← →" if self._is_across else "↑ ↓"
        self.hint = f"Click an answer, press its number, or use {keys} or the D-pad."
        if question.multiple:
            self.hint = "Choose all that apply: click, press a number, or use ↑ ↓ and then →."

    def build(self) -> None:
        words = paragraph(self.question.text, READING_SIZE, self.width).height
        self.height = min(660, 210 + words + (130 if self._is_across else 55 * len(self._values)))
        super().build()
        px, count = self.px, len(self._values)
        if self._is_across:
            places = columns(cut_top(self.body, px(64), px(8)), count, px(7))
        else:
            pitch = min(px(55), self.body.height // count)
            places = [cut_top(self.body, pitch - pitch // 8, pitch // 8) for _ in self._values]
        self.places = dict(zip(self._values, places, strict=True))

    def handle(self, event: pygame.Event) -> bool:
        right, down = arrow_of(event)
        by_number = dict(zip(self._numbers, self._values, strict=True))
        clicked = [value for value, place in self.places.items() if is_click(event, place)]
        if clicked:
            self._choose(clicked[0])
        elif is_key(event, *_DIGITS) and _DIGITS[event.key] in by_number:
            self._choose(by_number[_DIGITS[event.key]])
        elif self.question.multiple and down:
            self._cursor = (
                _nudged(self._values, self._cursor, down) if self._cursor else self._values[0]
            )
        elif self.question.multiple and right and self._cursor:
            self._choose(self._cursor)
        elif not self.question.multiple and (by := right if self._is_across else down):
            self.put(_nudged(self._values, self.mark, by))
        else:
            return super().handle(event)
        return True

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        px = self.px
        for index, (value, place) in enumerate(self.places.items()):
            is_chosen = value in (self.mark or ()) if self.question.multiple else value == self.mark
            fill = theme.RAISED if place.collidepoint(self.app.pointer) else theme.PANEL
            fill = theme.blend(theme.PANEL, theme.ACCENT, 0.3) if is_chosen else fill
            edge = theme.TEXT if value == self._cursor else theme.ACCENT if is_chosen else None
            draw_panel(surface, place, self.app.scale, fill, edge)
            number_at = place.center if self._is_across else place.move(px(28), 0).midleft
            number = str(self._numbers[index])
            draw_text(surface, number, px(READING_SIZE), theme.ACCENT, bold=True, center=number_at)
            if not self._is_across:
                caption, size_px, room = (
                    self._captions[index],
                    px(READING_SIZE - 2),
                    place.width - px(104),
                )
                while size_px > px(11) and shortened(caption, size_px, room) != caption:
                    size_px -= 1
                draw_text(surface, caption, size_px, midleft=place.move(px(60), 0).midleft)
            if is_chosen and self.question.multiple:
                tick = icon("tick", px(22), theme.GOOD)
                surface.blit(tick, tick.get_rect(midright=place.move(-px(14), 0).midright))
        if self._is_across and self._captions:
            (low, high), size_px, width = self._captions, px(17), 0.45 * self.body.width
            draw_paragraph(surface, low, size_px, width, topleft=self.body.topleft)
            draw_paragraph(surface, high, size_px, width, topright=self.body.topright)

    def _choose(self, value: Any) -> None:
        if self.question.multiple:
            chosen = set(self.mark or ()) ^ {value}
            self.put(tuple(option for option in self._values if option in chosen))
        else:
            self.put(None if self.question.optional and value == self.mark else value)


class TypingPage(QuestionPage):
    def __init__(self, host: PageHost, title: str, question: Question, on_answer: OnAnswer) -> None:
        super().__init__(host, title, question, on_answer)
        self.mark = f"{self.mark:.15g}" if isinstance(self.mark, float) else self.mark or ""
        self.hint = "Type your answer."
        if question.type == "number":
            limits = {"at least": question.min, "at most": question.max}
            bounds = " and ".join(f"{side} {at:g}" for side, at in limits.items() if at is not None)
            self.hint = f"Type a number{', ' * bool(bounds)}{bounds}."

    @property
    def answer(self) -> Value:
        text: str = self.mark.strip()
        # A comma before one or two digits is a decimal sign. Before three it could be either.
        if self.question.type == "number" and re.fullmatch(r"[-+]?\d+(\.\d+|,\d\d?)?", text):
            return float(text.replace(",", "."))
        return text or None

    def build(self) -> None:
        self.height = 400 if self.question.type == "number" else 620
        super().build()
        px, place = self.px, cut_top(self.body, self.px(44), self.px(12))
        if self.question.type == "number":
            place = cut_left(place, px(200))
        field = self.form.field(
            place,
            "Answer",
            self.mark,
            max_length=MAX_ANSWER_LENGTH,
            on_change=self.put,
            on_enter=self.go_if_ready,
        )
        if not self.mark:  # focus selects the text, and the next key would replace it
            field.focus()

    def draw(self, surface: pygame.Surface) -> None:
        """A long answer scrolls out of its field, so the whole of it is shown below."""
        super().draw(surface)
        size_px, width = self.px(theme.BODY_SIZE), self.body.width
        if shortened(self.mark, size_px, width - self.px(24)) != self.mark:
            draw_paragraph(
                surface, self.mark, size_px, width, theme.MUTED, topleft=self.body.topleft
            )


class ConsentPage(TextPage):
    """The answer can be given only on the last leaf."""

    def __init__(self, host: PageHost, title: str, question: Question, on_answer: OnAnswer) -> None:
        super().__init__(host, title, question.text, "Continue", lambda: on_answer(self.agrees))
        self.agrees: bool | None = None

    @property
    def is_ready(self) -> bool:
        return not self.is_at_end or self.agrees is not None

    def build(self) -> None:
        super().build()
        if self.is_at_end:
            place = cut_right(self.foot, self.px(320), self.px(theme.GAP))
            self.form.segments(place, "Consent", _AGREEMENT, self.agrees, self._put)

    def handle(self, event: pygame.Event) -> bool:
        if self.is_at_end and (right := arrow_of(event)[0]):
            self._put(right < 0)
            self.rebuild()
            return True
        return super().handle(event)

    def _put(self, agrees: bool) -> None:
        self.agrees = agrees


def question_page(host: PageHost, title: str, question: Question, on_answer: OnAnswer) -> Page:
    if question.type == "consent":
        return ConsentPage(host, title, question, on_answer)
    is_typed = question.type in ("number", "text")
    return (TypingPage if is_typed else OptionsPage)(host, title, question, on_answer)


def kss_page(host: PageHost, on_rate: Callable[[dict[str, int]], object]) -> Page:
    title = "How sleepy have you felt in the last five minutes?"
    labels = tuple(KSS_STEPS.values())
    question = Question(name=KSS_ITEM, type="scale", text=title, min=1, max=9, labels=labels)
    return OptionsPage(host, title, question, lambda step: on_rate({KSS_ITEM: int(step)}))


class TlxPage(Page):
    width = 1040

    def __init__(self, host: PageHost, on_rate: Callable[[dict[str, int]], object]) -> None:
        title = "Mark each scale for the drive you have just done"
        super().__init__(host, title, "Continue", lambda: on_rate(self.answers))
        marks = host.draft().items()
        self.answers = {name: int(mark) for name, mark in marks if isinstance(mark, float)}
        self._current = 0  # the scale that the arrows mark

    @property
    def is_ready(self) -> bool:
        return len(self.answers) == len(TLX_ITEMS)

    def build(self) -> None:
        super().build()
        px = self.px
        hint = "Click each scale, or use the arrow keys or D-pad: ← → to mark, ↑ ↓ for another."
        self.form.label(self.foot.move(px(16), 0), hint, colour=theme.MUTED)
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
            self._answer(name, _nudged(TLX_STEPS, self.answers.get(name), right))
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
        self.host.keep_draft(dict(self.answers))
