"""Driving a course: the tutorial, a rung of the ladder, or the challenge."""

from pathlib import Path

import pygame

from railsim.scenarios.experiments.courses import CHALLENGE, LADDER, RIVALS, TUTORIAL, Course
from railsim.trials.leaderboard import Result, ranking
from railsim.ui import theme
from railsim.ui.playback.moment import CabAids, Moment
from railsim.ui.playback.replay import Replay, course_replay
from railsim.ui.screen import Context
from railsim.ui.screens.debrief.verdict import margin_of
from railsim.ui.screens.drive import coach
from railsim.ui.screens.drive.own_drive import OwnDrive
from railsim.ui.screens.drive.screen import DriveOptions
from railsim.ui.screens.leaderboard.name_entry import NameScreen
from railsim.ui.screens.leaderboard.screen import LeaderboardScreen
from railsim.ui.screens.leaderboard.standings import current_board, programs
from railsim.ui.widgets.cards import Line, draw_card
from railsim.ui.widgets.form import Offers

Rival = str | Path | None
"""A bundled name or a file, or None for the course's own."""
STAND_RIVAL = RIVALS[1]
"""One that a visitor has a chance against."""


def drive_on(app: Context, course: Course, rival: Rival = None) -> CourseDrive:
    kinds = {TUTORIAL: TutorialDrive, CHALLENGE: ChallengeDrive}
    return kinds.get(course, RungDrive)(app, course, rival)


class CourseDrive(OwnDrive):
    """Everyone gets the same aids, whatever their settings, so that scores compare."""

    def __init__(self, app: Context, course: Course, rival: Rival) -> None:
        self.course, self.rival_asked_for = course, rival
        super().__init__(app, course_replay(course, rival))

    def choose_options(self, app: Context) -> DriveOptions:
        is_clear = self.course.weather == "clear"
        return DriveOptions(
            self.course.title,
            allows_time_acceleration=False,
            shows_gauges=False,
            shows_braking_advice=self.course is not LADDER[-1],
            ghost=None if self.course is TUTORIAL else self.rival,
            aids=CabAids(signal_marker=is_clear),
            allows_chase_camera=True,
            shows_points=True,
        )

    def afresh(self) -> CourseDrive:
        again = drive_on(self.app, self.course, self.rival_asked_for)
        again.driver_name = self.driver_name
        return again

    def go_on_to(self, course: Course, rival: Rival) -> None:
        self.app.replace(self.app.screen, drive_on(self.app, course, rival))


class TutorialDrive(CourseDrive):
    next_rival: Rival = None

    def is_held(self) -> bool:
        """Time waits at the first horn, until it has been answered."""
        state = self.moment().state
        is_unanswered = state.horn and state.horns == 1 and self.run.state.horn
        return super().is_held() or (is_unanswered and not self.desk.acknowledge.is_pending)

    def draw_cards(self, surface: pygame.Surface, moment: Moment) -> None:
        heading, text = coach.advice(moment, self.app)
        lines = [
            Line("TUTORIAL", 11, theme.ACCENT, True),
            Line(heading, theme.HEADING_SIZE + 2, bold=True),
            Line(text),
            Line(coach.signal_meaning(moment), theme.BODY_SIZE - 1, theme.WARNING),
        ]
        corner = self.views.panes["cab"].move(self.px(10), self.px(10)).topleft
        draw_card(surface, lines, 380, self.app.scale, topleft=corner)

    def pause_choices(self) -> Offers:
        return self._way_on() | super().pause_choices()

    def conclude(self, replay: Replay) -> tuple[str, Offers]:
        if self.run.is_over:
            self.app.change_settings(has_had_lesson=True)
        return "", self._way_on()

    def _way_on(self) -> Offers:
        if self.app.is_stand:
            rival = self.next_rival or STAND_RIVAL
            return {"Take the challenge": lambda: self.go_on_to(CHALLENGE, rival)}
        return {"Start the ladder": lambda: self.go_on_to(LADDER[0], self.rival_asked_for)}


class RungDrive(CourseDrive):
    def conclude(self, replay: Replay) -> tuple[str, Offers]:
        """A rung is won by driving to the end, and outscoring its own rival."""
        number, rival = LADDER.index(self.course) + 1, self.rival_asked_for
        note = f"Rung {number} of {len(LADDER)}"
        if not (self.run.is_over and margin_of(replay.card, self.rival.card) > 0):
            return note, {}
        if rival in (None, self.course.rival):
            won = dict.fromkeys((*self.app.settings.rungs_won, self.course.name))
            self.app.change_settings(rungs_won=tuple(won))
            note, rival = f"{note} is won", None
        if number == len(LADDER):
            return note, {"Take the challenge": lambda: self.go_on_to(CHALLENGE, rival)}
        return note, {"Next rung": lambda: self.go_on_to(LADDER[number], rival)}


class ChallengeDrive(CourseDrive):
    result: Result | None = None  # once it is on the leaderboard

    def conclude(self, replay: Replay) -> tuple[str, Offers]:
        if not self.run.is_over:
            return "", {}
        rows = programs()
        beaten = sum(ranking(replay.card) < ranking(row.card) for row in rows)
        note = f"Ahead of {beaten} of the {len(rows)} bundled drivers" if beaten else ""
        return note, {"Join the leaderboard": lambda: self._join(replay)}

    def _join(self, replay: Replay) -> None:
        app, debrief = self.app, self.app.screen

        def drive_again() -> None:
            app.pop(app.screen)
            app.replace(debrief, self.afresh())

        def board() -> LeaderboardScreen:
            return LeaderboardScreen(app, self.result, {"Drive again": drive_again})

        def add(name: str) -> None:
            self.result = current_board().add(name, replay.card)
            self.driver_name = self.result.name
            app.replace(app.screen, board())
            self.save_recording()

        known = self.driver_name if self.is_named else ""
        app.push(board() if self.result else NameScreen(app, replay.card.score, known, add))
