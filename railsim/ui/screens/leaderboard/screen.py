"""The leaderboard, with the newest result picked out."""

import pygame

from railsim.trials.leaderboard import Leaderboard, Result, failure_of
from railsim.ui import theme
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation
from railsim.ui.screens.leaderboard.standings import (
    PODIUM_HEIGHT,
    current_board,
    draw_podium,
    standings_of,
    standings_table,
)
from railsim.ui.text import date_text, shortened
from railsim.ui.widgets.form import Offers
from railsim.ui.widgets.layout import centred, cut_bottom, cut_left, cut_right, cut_top


class LeaderboardScreen(Screen):
    about = (
        "The best drives of the challenge on this computer, with the bundled drivers in violet. A "
        "drive that crashed, passed a red or missed the station takes no place. Drives under "
        "earlier rules keep their scores, on boards of their own."
    )

    def __init__(
        self,
        app: Context,
        newest: Result | None = None,
        offers: Offers | None = None,
    ) -> None:
        super().__init__(app)
        self._newest, self._offers = newest, offers or {}
        self._boards = {(current := current_board()): "Today's rules"}
        for board, latest in () if app.is_stand else current.others().items():
            self._boards[board] = f"Earlier rules, until {date_text(latest.driven)}"
        self.table = standings_table()
        self._show(current)

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        rest = centred(self.area, px(960), self.area.height - px(36))
        heading = cut_top(rest, px(40), gap)
        if len(self._boards) > 1:
            place = cut_right(heading, px(320), gap).inflate(0, -px(6))
            form.choice(place, "Rules", self._boards, self._board, self._show)
        form.label(heading, self._heading(), theme.TITLE_SIZE, bold=True)
        self._podium = cut_top(rest, px(PODIUM_HEIGHT), gap)
        foot = cut_bottom(rest, px(40), gap)
        form.add(self.table.place(rest, self.app.scale))
        for row in self.table.rows:
            if row.result and row.result == self._newest and not self.table.selected:
                self.table.select(row)
        way_on = "Next visitor" if self.app.is_stand else "Close"
        form.offer(foot, {**self._offers, way_on: self.back})
        if not self.app.is_stand:
            form.button(cut_left(foot, px(120)), "Remove…", self._ask_to_remove, "quiet")

    def back(self) -> None:
        self.app.start_attract() if self.app.is_stand else super().back()

    def draw(self, surface: pygame.Surface) -> None:
        draw_podium(surface, self._podium, self.app.scale, self.table.rows)

    def _heading(self) -> str:
        for row in self.table.rows:
            if row.result and row.result == self._newest:
                name = shortened(row.name, theme.TITLE_SIZE, 260, True)
                if not row.place:
                    return f"No place for {name}: {failure_of(row.card).lower()}"
                count = sum(bool(each.result) for each in self.table.rows)
                return f"{name} is number {row.place} of {count}"
        return "Leaderboard"

    def _show(self, board: Leaderboard) -> None:
        self._board = board
        self.table.set_rows(standings_of(board))
        self.rebuild()

    def _ask_to_remove(self) -> None:
        if not (self.table.selected and (result := self.table.selected.result)):
            self.app.toast("Select a person's drive first.")
            return

        def remove() -> None:
            self._board.remove(result)
            self._show(self._board)

        text = f"'{result.name}' leaves the leaderboard for good."
        Confirmation(self.app, "Remove this drive?", text, "Remove", remove, "danger").open()
