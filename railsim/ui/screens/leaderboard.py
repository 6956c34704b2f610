"""The short challenge's leaderboard, for open days."""

from typing import NamedTuple

import pygame

from railsim.driving.scorecard import Scorecard
from railsim.files.errors import UserError
from railsim.scenarios.experiments.experiment import Experiment
from railsim.storage import catalogue
from railsim.trials.labels import MAX_LABEL_LENGTH
from railsim.trials.leaderboard import Leaderboard, Result, ranking
from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation
from railsim.ui.text import draw_text, minutes_and_seconds, shortened
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top
from railsim.ui.widgets.table import Column, Table

MEDALS = (theme.WARNING, (200, 208, 220), (214, 144, 92))
_PROGRAMS = {catalogue.BEST_CHAMPION: "The evolved champion", "reference": "The reference driver"}


class Standing(NamedTuple):
    place: int | None  # programs are shown among the people, but take no place
    name: str
    card: Scorecard
    result: Result | None


def _stops(card: Scorecard) -> str:
    worst = f", within {max(card.stop_errors_m):.1f} m" if card.stop_errors_m else ""
    return f"{card.stops_made} of {card.stops_total}{worst}"


_COLUMNS: list[Column[Standing]] = [
    Column("Place", lambda row: str(row.place or "–"), 0.6),
    Column("Driver", lambda row: row.name, 3),
    Column("Stops", lambda row: _stops(row.card), 1.8),
    Column("Reds passed", lambda row: str(row.card.signals_passed_at_danger), 1.1, is_number=True),
    Column("Time", lambda row: minutes_and_seconds(row.card.running_time_s), 0.9, is_number=True),
    Column("Score", lambda row: f"{row.card.score:.1f}", 0.9, is_number=True),
]


class LeaderboardScreen(Screen):
    about = "The best drives of the challenge on this computer. Time splits equal scores."

    def __init__(
        self, app: Context, experiment: Experiment, seed: int, scorecard: Scorecard | None = None
    ) -> None:
        """With a scorecard, it first asks whose drive that was."""
        super().__init__(app)
        self._board = Leaderboard(experiment, seed)
        self.unnamed, self._name = scorecard, ""
        self._programs = [
            Standing(None, caption, card, None)
            for name, caption in _PROGRAMS.items()
            for card in catalogue.evaluate(catalogue.open_driver(name).driver, experiment, [seed])
        ]
        self.table = Table("Leaderboard", _COLUMNS, on_select=lambda _: self.rebuild())
        self._newest: Result | None = None
        self._read()

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        rest = centred(self.area, px(960), self.area.height - px(36))
        heading = cut_top(rest, px(40), gap)
        if card := self.unnamed:
            form.button(cut_right(heading, px(140), px(8)), "Add my drive", self._add, "primary")
            form.field(
                cut_right(heading, px(280), gap),
                "Name",
                self._name,
                max_length=MAX_LABEL_LENGTH,
                on_change=self._keep_name,
                on_enter=self._add,
            ).focus()
            form.label(
                cut_right(heading, px(276)), f"You scored {card.score:.1f}. Your name or alias:"
            )
        form.label(heading, "Leaderboard", theme.TITLE_SIZE, bold=True)
        self._podium = columns(cut_top(rest, px(112), gap), len(MEDALS), gap)
        foot = cut_bottom(rest, px(theme.CONTROL_HEIGHT), gap)
        form.add(self.table.place(rest, self.app.scale))
        for row in self.table.rows:
            if row.result and row.result == self._newest:
                self.table.select(row)
                self._newest = None
        form.button(cut_right(foot, px(120)), "Close", self.back)
        remove = form.button(cut_left(foot, px(120)), "Remove…", self._ask_to_remove, "quiet")
        remove.is_enabled = bool(self.table.selected and self.table.selected.result)

    def draw(self, surface: pygame.Surface) -> None:
        px = self.px
        people = [row for row in self.table.rows if row.result]
        for index, (box, colour) in enumerate(zip(self._podium, MEDALS, strict=True)):
            row = people[index] if index < len(people) else None
            draw_panel(surface, box, self.app.scale, edge=colour if row else None)
            inside = box.inflate(-px(36), -px(24))
            medal = cut_left(inside, px(52), px(16)).center
            pygame.draw.aacircle(surface, colour if row else theme.LINE, medal, px(26))
            draw_text(surface, str(index + 1), px(26), theme.BACKGROUND, bold=True, center=medal)
            if row:
                name = shortened(row.name, px(theme.HEADING_SIZE), inside.width)
                draw_text(
                    surface, name, px(theme.HEADING_SIZE), topleft=inside.move(0, px(6)).topleft
                )
                score = f"{row.card.score:.1f}"
                draw_text(surface, score, px(42), colour, bold=True, bottomleft=inside.bottomleft)
            else:
                draw_text(surface, "Still free", px(17), theme.MUTED, midleft=inside.midleft)

    def _read(self) -> None:
        results = enumerate(self._board.results(), 1)
        people = [Standing(place, each.name, each.scorecard, each) for place, each in results]
        self.table.set_rows(sorted(people + self._programs, key=lambda row: ranking(row.card)))
        self.rebuild()

    def _keep_name(self, name: str) -> None:
        self._name = name

    def _add(self) -> None:
        if self.unnamed:
            if not self._name.strip():
                raise UserError("Type a name or an alias first")
            self._newest, self.unnamed = self._board.add(self._name, self.unnamed), None
            self._read()

    def _ask_to_remove(self) -> None:
        if not (self.table.selected and (result := self.table.selected.result)):
            return

        def remove() -> None:
            self._board.remove(result)
            self._read()

        text = f"'{result.name}' leaves the leaderboard for good."
        Confirmation(self.app, "Remove this drive?", text, "Remove", remove, "danger").open()
