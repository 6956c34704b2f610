"""The driver's state of mind: gauges with their recent history, and the signal as they read it."""

from typing import NamedTuple

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats
from railsim.sim.driver.perception import NEVER_MISREAD_ATTENTION
from railsim.sim.scenario import Rules
from railsim.ui import theme
from railsim.ui.glossary import Explanation, explain, terms_in
from railsim.ui.playback.moment import Moment
from railsim.ui.text import blit_at, draw_text, label
from railsim.ui.theme import Colour
from railsim.ui.views import aspects, paint
from railsim.ui.views.mind.eyes_and_hands import draw_hands, draw_looks
from railsim.ui.views.paint import BODY_PX, SMALL_PX

HISTORY_S = 120.0
MODELLED_NOTE = "modelled from control activity"
_STRESS: Colour = (255, 128, 104)

Terms = tuple[pygame.FRect, list[str]]
"""A place, and the terms in the glossary that explain it."""


class Gauge(NamedTuple):
    name: str
    history: Floats
    colour: Colour
    note: str = ""


def gauges_of(moment: Moment) -> list[Gauge]:
    recent, setup = moment.recent(HISTORY_S), moment.setup
    is_modelled = (
        recent["by_person"] | moment.is_hand_driven | (setup.score_version == Rules.RAIL_002.value)
    )
    is_modelled[-1] |= moment.next_state.by_person
    attention = np.where(is_modelled, recent["alertness"], recent["effective_attention"])
    return [
        Gauge("Attention", attention, theme.ACCENT, MODELLED_NOTE if is_modelled[-1] else ""),
        Gauge("Fatigue", recent["fatigue"], theme.WARNING),
        Gauge("Stress", recent["stress"], _STRESS),
        Gauge("Workload", recent["workload"], theme.RIVAL),
    ]


class MindView:
    def __init__(self) -> None:
        self._picture = paint.CachedPicture()
        self._offset = (0, 0)
        self._terms: list[Terms] = []

    def draw(self, surface: pygame.Surface, moment: Moment) -> None:
        def repaint(image: pygame.Surface, scale: float) -> None:
            self._terms = _paint(image, scale, moment)

        key = (
            moment.journey,
            moment.trace[moment.tick : moment.tick + 2].tobytes(),
            moment.is_hand_driven,
        )
        self._picture.show(surface, key, repaint)
        self._offset = surface.get_abs_offset()

    def explanations_at(self, point: tuple[float, float]) -> list[Explanation]:
        """Of whatever was last drawn at a point of the window."""
        inside = pygame.Vector2(point) - self._offset
        return [
            explain(term) for at, terms in self._terms if at.collidepoint(inside) for term in terms
        ]


def _paint(image: pygame.Surface, scale: float, moment: Moment) -> list[Terms]:
    gap = 8 * scale
    area = pygame.FRect(image.get_rect()).inflate(-2.5 * gap, -2 * gap)
    signals, gauges = area.copy(), area.copy()
    if area.width > 520 * scale and area.height < 150 * scale:
        signals.width = 290 * scale
        signals.height = min(area.height, 70 * scale)
        signals.centery = area.centery
        gauges.width -= signals.width + 2 * gap
        gauges.right = area.right
    else:
        share = 0.2 if moment.has_limits else 0.3
        signals.height = min(max(share * area.height, 44 * scale), 66 * scale)
        gauges.height -= signals.height + gap
        gauges.bottom = area.bottom
    terms = _draw_signals(image, signals, scale, moment)
    if moment.has_limits and gauges.height > 60 * scale:
        height = min(0.7 * gauges.height, 120 * scale)
        looks = pygame.Rect(gauges.topleft, (gauges.width, 0.3 * height))
        hands = pygame.Rect(looks.move(0, gap / 2).bottomleft, (gauges.width, 0.7 * height - gap))
        draw_looks(image, looks, scale, moment)
        draw_hands(image, hands, scale, moment)
        terms += [
            (pygame.FRect(looks), ["Look", "Belief"]),
            (pygame.FRect(hands), ["Reaction time"]),
        ]
        gauges.top, gauges.height = gauges.top + height, gauges.height - height

    columns = 1 if gauges.height > 0.6 * gauges.width else 2
    columns = 4 if gauges.height < 62 * scale else columns
    width = (gauges.width + 1.5 * gap) / columns
    height = (gauges.height + gap / 2) * columns / 4
    for index, gauge in enumerate(gauges_of(moment)):
        row, column = divmod(index, columns)
        left, top = gauges.left + column * width, gauges.top + row * height
        cell = pygame.Rect(left, top, width - 1.5 * gap, height - gap / 2)
        plot = _draw_gauge(image, cell, scale, gauge, moment)
        if gauge.name == "Attention":
            _annotate_attention(image, plot, scale, gauge, moment)
        terms.append((pygame.FRect(cell), [gauge.name]))
    return terms


def _xs(plot: pygame.Rect, count: int, moment: Moment) -> Floats:
    step = plot.width * moment.setup.tick_s / HISTORY_S
    xs: Floats = plot.right - 1 - step * np.arange(count - 1.0, -1.0, -1.0)
    return np.maximum(xs, plot.left)


def _draw_gauge(
    image: pygame.Surface, cell: pygame.Rect, scale: float, gauge: Gauge, moment: Moment
) -> pygame.Rect:
    """A heading, the history, and a bar of the present level. Returns the history's place."""
    level, size = float(gauge.history[-1]), 12 * scale
    size = min(size, cell.width / 7.4)
    name = draw_text(image, gauge.name, size, theme.MUTED, topleft=cell.topleft)
    draw_text(image, f"{level:.0%}", size, theme.TEXT, bold=True, topright=cell.topright)
    bar = pygame.Rect(0, name.bottom + scale, 6 * scale, max(4, cell.bottom - name.bottom - scale))
    bar.right = cell.right
    plot = pygame.Rect(cell.left, bar.top, cell.width - bar.width - 3 * scale, bar.height)
    image.fill(theme.BACKGROUND, plot)
    image.fill(theme.RAISED, bar)
    filled = round(bar.height * level)
    image.fill(gauge.colour, (bar.left, bar.bottom - filled, bar.width, filled))
    ys = plot.bottom - 1.5 - gauge.history * (plot.height - 3)
    xs, ys = paint.thinned(_xs(plot, len(ys), moment), ys, 80)
    paint.fill_under(
        image, theme.blend(theme.BACKGROUND, gauge.colour, 0.2), xs, ys, plot.bottom - 1
    )
    paint.stroke(image, gauge.colour, xs, ys, 1 if scale < 1.4 else scale)
    return plot


def _annotate_attention(
    image: pygame.Surface, plot: pygame.Rect, scale: float, gauge: Gauge, moment: Moment
) -> None:
    if gauge.note:
        size = round(min(10 * scale, plot.width / 16.5))
        words = label(gauge.note, size, theme.TEXT)
        image.fill(theme.BACKGROUND, words.get_rect(midbottom=plot.midbottom).inflate(size / 2, 0))
        blit_at(image, words, midbottom=plot.midbottom)
    elif moment.setup.attention_gate and not moment.has_limits:
        y = plot.bottom - 1.5 - NEVER_MISREAD_ATTENTION * (plot.height - 3)
        for x in range(plot.left, plot.right - 2, round(7 * scale)):
            image.fill(theme.MUTED, (x, y, 2 * scale, 1))
        recent = moment.recent(HISTORY_S)
        misread = recent["signal_in_sight"] & (recent["aspect"] != recent["perceived_aspect"])
        for lapse_x in _xs(plot, len(recent), moment)[misread].tolist():
            image.fill(
                theme.DANGER, (lapse_x - scale, plot.bottom - 5 * scale, 2 * scale, 5 * scale)
            )


def _draw_signals(
    image: pygame.Surface, area: pygame.FRect, scale: float, moment: Moment
) -> list[Terms]:
    state, shown = moment.state, aspects.next_signal_shown(moment)
    if state.signal_index >= len(moment.journey.signals):
        pygame.draw.rect(image, theme.RAISED, area, border_radius=round(6 * scale))
        text = "No more signals before the terminus"
        draw_text(image, text, 12 * scale, theme.MUTED, center=area.center)
        return [(area, ["Terminus"])]
    # A look that leaves a driver more wary than it need be is no cause for alarm.
    is_wary = moment.has_limits and state.perceived_aspect < state.aspect
    is_lapse = moment.is_misread and not is_wary
    verb = "expects" if not state.signal_in_sight else "believes" if moment.has_limits else "sees"
    heading = f"You {verb[:-1]}" if moment.is_hand_driven else f"Driver {verb}"
    if state.time_s < state.asleep_until_s:
        heading, is_lapse = "Microsleep!", True
    elif is_lapse:
        heading = "Misread as"
    elif state.signal_in_sight and state.perceived_aspect != state.aspect:
        heading = "Still expects" if moment.is_misread else "Not looked yet"
    elif shown == aspects.DARK and state.signal_in_sight:
        heading = "Treated as"
    left = pygame.FRect(area.topleft, (area.width / 2 - 3 * scale, area.height))
    _draw_card(image, left, scale, "Signal shows", shown, is_alarming=False)
    right = left.move_to(right=area.right)
    _draw_card(image, right, scale, heading, state.perceived_aspect, is_lapse)
    lapses = [each.title for each in terms_in(heading)] or ["Belief"]
    return [
        (left, ["Signal", *aspects.terms_of(shown)]),
        (right, [*lapses, *aspects.terms_of(state.perceived_aspect)]),
    ]


def _draw_card(
    image: pygame.Surface,
    card: pygame.FRect,
    scale: float,
    heading: str,
    aspect: int,
    is_alarming: bool,
) -> None:
    ground = theme.blend(theme.RAISED, theme.DANGER, 0.35 * is_alarming)
    pygame.draw.rect(image, ground, card, border_radius=round(6 * scale))
    badge = aspects.aspect_badge(aspect, round(min(card.height - 14 * scale, 0.26 * card.width)))
    x = blit_at(image, badge, midleft=(card.left + 6 * scale, card.centery)).right + 6 * scale
    fit = min(scale, (card.right - x) / 92)
    tone = theme.TEXT if is_alarming else theme.MUTED
    draw_text(image, heading, SMALL_PX * fit, tone, bottomleft=(x, card.centery - scale))
    draw_text(image, aspects.NAMES[aspect], BODY_PX * fit, bold=True, topleft=(x, card.centery))
