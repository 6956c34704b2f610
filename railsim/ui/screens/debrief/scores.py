"""Two scorecards, side by side."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame

from railsim.driving.score import ITEMS
from railsim.driving.scorecard import Scorecard
from railsim.ui import theme
from railsim.ui.glossary import Explanation, terms_in
from railsim.ui.text import draw_text, lateness_text, minutes_and_seconds, signed, two_lines
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.layout import cut_right, cut_top

COLOURS = (theme.ACCENT, theme.RIVAL)
COLUMN_WIDTH, MAX_ROW_HEIGHT = 136, 28


def _worst_stop(card: Scorecard) -> str:
    return f"{max(card.stop_errors_m):.1f} m" if card.stop_errors_m else "–"


_FIGURES: dict[str, Callable[[Scorecard], str]] = {
    "Running time": lambda card: minutes_and_seconds(card.running_time_s),
    "Against the timetable": lambda card: lateness_text(card.lateness_s, on_time_s=1.0),
    "Stops made": lambda card: f"{card.stops_made} of {card.stops_total}",
    "Worst stop": _worst_stop,
    "Time over the limit": lambda card: f"{card.overspeed_s:.1f} s",
    "Energy": lambda card: f"{card.energy_kwh:.1f} kWh",
}


class Row(NamedTuple):
    name: str
    values: list[str]
    explanations: list[Explanation]


def score_rows(cards: Sequence[Scorecard]) -> list[Row]:
    """A fault that neither run had is left out."""
    rows = []
    for item in ITEMS[cards[0].score_version]:
        values = [_points(card.items.get(item.name, 0.0)) for card in cards]
        name = f"{item.label}, of {item.points:g}" if item.points > 0 else item.label
        explanations = [Explanation(item.label, f"{item.meaning}."), *terms_in(item.label)]
        if item.points > 0 or set(values) != {"–"}:
            rows.append(Row(name, values, explanations))
    return rows


def _points(points: float) -> str:
    return signed(points) if round(points, 1) else "–"


def draw_scores(
    surface: pygame.Surface, scale: float, names: Sequence[str], cards: Sequence[Scorecard]
) -> list[tuple[pygame.Rect, list[Explanation]]]:
    """Returns where each row went, and what explains it."""
    draw_panel(surface, surface.get_rect(), scale)
    rest = surface.get_rect().inflate(-36 * scale, -24 * scale)
    width = round(COLUMN_WIDTH * scale)
    head = cut_top(rest, round(84 * scale))
    draw_text(
        surface,
        "Score out of 100",
        15 * scale,
        theme.MUTED,
        bottomleft=head.move(0, -6 * scale).bottomleft,
    )
    for name, card, colour in reversed(list(zip(names, cards, COLOURS, strict=True))):
        cell = cut_right(head, width)
        score = f"{card.score:.1f}"
        place = draw_text(surface, score, 38 * scale, bold=True, bottomright=cell.bottomright)
        for line in reversed(two_lines(name, 14 * scale, width - 10 * scale, True)):
            place = draw_text(
                surface, line, 14 * scale, colour, bold=True, bottomright=place.topright
            )

    figures = [
        Row(name, [*map(figure, cards)], terms_in(name)) for name, figure in _FIGURES.items()
    ]
    sections, explained = (score_rows(cards), figures), []
    spare = rest.height - 2 * round(14 * scale)
    height = min(round(MAX_ROW_HEIGHT * scale), spare // sum(map(len, sections)))
    for section in sections:
        rule = cut_top(rest, round(14 * scale))
        surface.fill(theme.LINE, (rule.left, rule.centery, rule.width, 1))
        for name, values, explanations in section:
            row = cut_top(rest, height)
            explained.append((row.copy(), explanations))
            draw_text(surface, name, 14 * scale, theme.MUTED, midleft=row.midleft)
            for value in reversed(values):
                colour = {"−": theme.DANGER, "–": theme.LINE}.get(value[0], theme.TEXT)
                draw_text(
                    surface, value, 14 * scale, colour, midright=cut_right(row, width).midright
                )
    return explained
