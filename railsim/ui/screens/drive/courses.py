"""The guided first drive, and the challenge."""

from collections.abc import Callable

import pygame

from railsim.driving.convoy import alone
from railsim.scenarios.experiments.courses import Course
from railsim.storage.catalogue import BEST_CHAMPION, open_driver, open_journey
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import Replay, replay_of
from railsim.ui.screen import Context
from railsim.ui.screens.drive import coach
from railsim.ui.screens.drive.own_drive import OwnDrive
from railsim.ui.screens.drive.screen import DriveOptions
from railsim.ui.screens.leaderboard import LeaderboardScreen
from railsim.ui.widgets.cards import Line, draw_card


def champion_on(course: Course) -> Replay:
    experiment = course.experiment()
    journey = open_journey(experiment, course.seed)
    journey = journey if course.has_train_ahead else alone(journey)
    return replay_of(open_driver(BEST_CHAMPION), experiment, journey)


class TutorialDrive(OwnDrive):
    def choose_options(self, app: Context) -> DriveOptions:
        return DriveOptions("Tutorial", False, shows_gauges=False, shows_braking_advice=True)

    def is_held(self) -> bool:
        """Time waits at the first horn, until it has been answered."""
        state = self.moment().state
        is_unanswered = state.horn and state.horns == 1 and self.run.state.horn
        return super().is_held() or (is_unanswered and not self.desk.acknowledge.is_pending)

    def draw_cards(self, surface: pygame.Surface, moment: Moment) -> None:
        heading, text = coach.advice(moment, self.app.keymap)
        lines = [
            Line("TUTORIAL", 11, theme.ACCENT, True),
            Line(heading, theme.HEADING_SIZE + 2, bold=True),
            Line(text),
        ]
        corner = self.views.panes["cab"].move(self.px(10), self.px(10)).topleft
        draw_card(surface, lines, 380, self.app.scale, topleft=corner)

    def on_over(self) -> None:
        if self.run.is_over:
            self.app.change_settings(has_had_lesson=True)
        super().on_over()


class ChallengeDrive(OwnDrive):
    """Everyone gets the same aids, so that the leaderboard is fair."""

    def choose_options(self, app: Context) -> DriveOptions:
        return DriveOptions(
            "Challenge", False, shows_gauges=False, shows_braking_advice=True, ghost=self._rival
        )

    def extra_offers(self, replay: Replay) -> dict[str, Callable[[], object]]:
        if not self.run.is_over:
            return {}
        board: LeaderboardScreen | None = None

        def open_leaderboard() -> None:
            nonlocal board
            card = board.unnamed if board else replay.card  # on offer until it has been added
            board = LeaderboardScreen(self.app, replay.experiment, replay.card.seed, card)
            self.app.push(board)

        return {"Leaderboard": open_leaderboard}
