"""A leaderboard as it is shown: a podium, and a table of people among the bundled drivers."""

from typing import NamedTuple

import pygame

from railsim.driving.scorecard import Scorecard
from railsim.scenarios.experiments.courses import CHALLENGE, RIVALS
from railsim.trials.leaderboard import Leaderboard, Result, failure_of, ranking
from railsim.ui import theme
from railsim.ui.playback.replay import course_journey, course_replay
from railsim.ui.text import draw_text, lateness_text, shortened
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.layout import columns, cut_left
from railsim.ui.widgets.table import Column, Table

MEDALS = (theme.WARNING, (200, 208, 220), (214, 144, 92))
PODIUM_HEIGHT = 112


class Standing(NamedTuple):
    place: int | None  # programs and failed runs are shown, but take no place
    name: str
    card: Scorecard
    result: Result | None  # none for a program


def current_board() -> Leaderboard:
    return Leaderboard.of(CHALLENGE.experiment(), course_journey(CHALLENGE))


def programs() -> list[Standing]:
    replays = (course_replay(CHALLENGE, name) for name in (*RIVALS, "reference"))
    return [Standing(None, replay.name.capitalize(), replay.card, None) for replay in replays]


def standings_of(board: Leaderboard) -> list[Standing]:
    """The bundled drivers appear only under today's rules, which are those that they drive by."""
    rows = [
        Standing(None if failure_of(each.scorecard) else place, each.name, each.scorecard, each)
        for place, each in enumerate(board.results(), 1)
    ]
    rows += programs() if board == current_board() else []
    return sorted(rows, key=lambda row: ranking(row.card))


def _stop(row: Standing) -> str:
    return failure_of(row.card) or f"Within {max([0.1, *row.card.stop_errors_m]):.1f} m"


def _colour(row: Standing) -> theme.Colour:
    return theme.RIVAL if not row.result else theme.TEXT if row.place else theme.MUTED


def standings_table() -> Table[Standing]:
    """A failed run shows no time or energy, since failing can save both."""
    return Table(
        "Leaderboard",
        [
            Column("Place", lambda row: str(row.place or "–"), 0.6),
            Column("Driver", lambda row: row.name if row.result else f"{row.name} (program)", 3),
            Column("Stop", _stop, 1.5),
            Column(
                "Arrival",
                lambda row: "–" if failure_of(row.card) else lateness_text(row.card.lateness_s, 1),
                is_number=True,
            ),
            Column(
                "Energy",
                lambda row: "–" if failure_of(row.card) else f"{row.card.energy_kwh:.1f} kWh",
                is_number=True,
            ),
            Column("Score", lambda row: f"{row.card.score:.1f}", 0.9, is_number=True),
        ],
        colour_of=_colour,
    )


def draw_podium(
    surface: pygame.Surface, area: pygame.Rect, scale: float, rows: list[Standing]
) -> None:
    placed = {row.place: row for row in rows}
    boxes = columns(area, len(MEDALS), round(theme.GAP * scale))
    for place, (box, colour) in enumerate(zip(boxes, MEDALS, strict=True), 1):
        row = placed.get(place)
        draw_panel(surface, box, scale, edge=colour if row else None)
        inside = box.inflate(-36 * scale, -24 * scale)
        medal = cut_left(inside, round(52 * scale), round(16 * scale)).center
        pygame.draw.aacircle(surface, colour if row else theme.LINE, medal, 26 * scale)
        draw_text(surface, str(place), 26 * scale, theme.BACKGROUND, bold=True, center=medal)
        if row:
            size_px = theme.HEADING_SIZE * scale
            name = shortened(row.name, size_px, inside.width)
            draw_text(surface, name, size_px, topleft=inside.move(0, 6 * scale).topleft)
            score = f"{row.card.score:.1f}"
            draw_text(surface, score, 42 * scale, colour, bold=True, bottomleft=inside.bottomleft)
        else:
            draw_text(surface, "Still free", 17 * scale, theme.MUTED, midleft=inside.midleft)
