"""The ways to have a go: the ladder, the tutorial, the challenge and a full run."""

from functools import partial
from pathlib import Path

import pygame

from railsim.scenarios.experiments.courses import CHALLENGE, COURSES, LADDER, TUTORIAL, Course
from railsim.storage.library.listing import driver_choices
from railsim.storage.settings import NO_NAME
from railsim.ui import theme
from railsim.ui.playback.replay import (
    OPENING_CHOICE,
    RunChoice,
    course_replay,
    is_recording,
    recorded_replay,
)
from railsim.ui.screen import LEAVE_STAND_KEYS, Context, Screen
from railsim.ui.screens.dialogs.basic import Confirmation
from railsim.ui.screens.dialogs.run_choice import RunChoiceDialog
from railsim.ui.screens.drive.courses import Rival, drive_on
from railsim.ui.screens.drive.own_drive import OwnDrive
from railsim.ui.screens.drive.picture import CabPictures
from railsim.ui.screens.leaderboard.screen import LeaderboardScreen
from railsim.ui.text import shortened
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top


class DriveMenu(Screen):
    about = (
        "New to driving? The tutorial teaches it in a few minutes.\n\nThe ladder is five short "
        "courses. Its first three rivals are the champion's own ancestors, from early in its "
        "evolution. You win a rung by scoring more than its rival.\n\nChoose a rival at the top to "
        "race any driver, also one that you evolved, on any course."
    )

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self._choice, self._full_run = OPENING_CHOICE, OPENING_CHOICE.replay()
        self._pictures = CabPictures()
        self.choose_rival(None)

    def enter(self) -> None:
        self.rebuild()
        self._drivers = driver_choices()
        if self._choice != self.app.choice:
            with self.app.reporting():
                self.choose(self.app.choice)

    def choose_rival(self, rival: Rival) -> None:
        self._rivals = {course: course_replay(course, rival) for course in COURSES.values()}
        self.rival = rival
        self.rebuild()
        if rival:
            self.choose(self.app.choice.with_driver(rival))

    def choose(self, choice: RunChoice) -> None:
        self._full_run = choice.replay()
        self._choice = self.app.choice = choice

    def race(self, path: Path) -> None:
        """Set off against the ghost of a recording, or make a champion the rival everywhere."""
        if is_recording(path):
            self.app.push(OwnDrive(self.app, recorded_replay(path)))
        else:
            self.choose_rival(path)
            self.app.toast(f"Choose where to race {self._full_run.name}")

    def start(self, course: Course | None) -> None:
        """With no course, the full run."""
        app = self.app
        app.push(drive_on(app, course, self.rival) if course else OwnDrive(app, self._full_run))

    def build(self) -> None:
        px, form, gap = self.px, self.form, self.px(theme.GAP)
        page = centred(self.area, px(1232), px(640))
        head = cut_top(page, px(40), px(6))
        rivals: dict[Rival, str] = {None: "Each course's own"}
        if self.rival:
            rivals[self.rival] = self._rivals[CHALLENGE].name
        place = cut_right(head, px(260), px(8)).inflate(0, -px(6))
        rivals.update(self._drivers.items())
        form.choice(place, "Rival", rivals, self.rival, self.choose_rival)
        form.label(cut_right(head, px(44)), "Rival", colour=theme.MUTED)
        form.label(cut_left(head, px(170)), "The ladder", theme.TITLE_SIZE, bold=True)
        promise = "You get the same train, signals and score as your rival. Outscore it to win."
        form.label(head.move(0, px(4)), promise, colour=theme.MUTED)
        self._build_preferences(cut_bottom(page, px(theme.CONTROL_HEIGHT), px(14)))
        self._pictures.clear()
        rungs = columns(cut_top(page, px(316), px(16)), len(LADDER), gap)
        others = columns(page, 3, gap)
        self._cards = [*zip(rungs, LADDER, strict=True), *((card, None) for card in others)]
        for card, course in zip(rungs, LADDER, strict=True):
            self._build_rung(card.inflate(-px(20), -px(20)), course)
        tutorial, challenge, full_run = (card.inflate(-px(20), -px(20)) for card in others)
        self._build_course(tutorial, TUTORIAL, "Learn to drive")
        form.button(
            cut_left(challenge.move_to(top=challenge.bottom - px(38), height=px(38)), px(130)),
            "Leaderboard",
            lambda: self.app.push(LeaderboardScreen(self.app)),
        )
        self._build_course(challenge, CHALLENGE, "Take the challenge", indent=138)
        self._build_full_run(full_run)

    def draw(self, surface: pygame.Surface) -> None:
        for card, course in self._cards:
            is_won = course and course.name in self.app.settings.rungs_won
            draw_panel(surface, card, self.app.scale, edge=theme.GOOD if is_won else None)
        self._pictures.draw(surface)

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("Arrow keys", "Choose a drive"), ("Enter", "Start it")]

    def _suggested(self) -> Course:
        settings = self.app.settings
        if not (settings.has_had_lesson or settings.rungs_won):
            return TUTORIAL
        return next((each for each in LADDER if each.name not in settings.rungs_won), CHALLENGE)

    def _add_start(self, place: pygame.Rect, verb: str, course: Course) -> None:
        start = partial(self.start, course)
        if course is self._suggested():
            self.form.focus.button = self.form.button(place, verb, start, "primary")
        else:
            self.form.button(place, verb, start)

    def _build_rung(self, inside: pygame.Rect, course: Course) -> None:
        px, form, rival = self.px, self.form, self._rivals[course]
        number, small = LADDER.index(course) + 1, theme.SMALL_SIZE
        self._pictures.add(cut_top(inside, px(132), px(8)), course)
        title = cut_top(inside, px(28))
        if course.name in self.app.settings.rungs_won:
            form.label(cut_right(title, px(36)), "Won", colour=theme.GOOD, bold=True)
        form.label(title, f"{number}  {course.title}", theme.HEADING_SIZE, bold=True)
        form.label(cut_top(inside, px(22), px(6)), course.blurb, small, theme.MUTED)
        name = shortened(rival.name, theme.BODY_SIZE, 110, True)
        to_beat = f"{name} scores {rival.card.score:.1f}"
        form.label(cut_top(inside, px(22)), to_beat, colour=theme.RIVAL, bold=True)
        form.label(cut_top(inside, px(20)), rival.blurb, small, theme.MUTED)
        self._add_start(cut_bottom(inside, px(38)), f"Drive rung {number}", course)

    def _build_card(self, inside: pygame.Rect, title: str, text: str) -> None:
        heading = cut_top(inside, self.px(28), self.px(2))
        self.form.label(heading, title, theme.HEADING_SIZE, bold=True)
        self.form.label(inside, text, theme.BODY_SIZE - 1, theme.MUTED, wraps=True)

    def _build_course(
        self, inside: pygame.Rect, course: Course, verb: str, indent: int = 0
    ) -> None:
        row, rival = cut_bottom(inside, self.px(38), self.px(10)), self._rivals[course]
        cut_left(row, self.px(indent))
        self._add_start(row, verb, course)
        self._pictures.add(cut_left(inside, self.px(130), self.px(12)), course)
        against = f"\nAgainst {shortened(rival.name, 14, 170)}." * (course is CHALLENGE)
        self._build_card(inside, course.title, f"{course.blurb} {rival.duration}.{against}")

    def _build_full_run(self, inside: pygame.Rect) -> None:
        px, full = self.px, self._full_run
        row = cut_bottom(inside, px(38), px(10))
        change = partial(RunChoiceDialog, self.app, "Choose", self.choose)
        self.form.button(cut_left(row, px(130), px(8)), "Change…", lambda: change().open())
        self.form.button(row, "Drive this run", partial(self.start, None))
        self._pictures.add(cut_left(inside, px(130), px(12)), full)
        text = (
            f"{full.run.journey.route.length_m / 1000:.0f} km. {full.duration}, and time can be "
            f"sped up.\n{shortened(full.where, 14, 230)}\nAgainst {shortened(full.name, 14, 170)}."
        )
        self._build_card(inside, "Full run", text)

    def _build_preferences(self, row: pygame.Rect) -> None:
        px, form, app = self.px, self.form, self.app
        form.label(cut_left(row, px(90)), "Your name", colour=theme.MUTED)
        form.field(
            cut_left(row, px(200), px(8)),
            "Your name",
            app.settings.driver_name,
            max_length=40,
            on_change=lambda name: app.change_settings(driver_name=name.strip() or NO_NAME),
        )
        form.button(cut_left(row, px(120), px(8)), "Controls…", app.open_settings)
        tip = "Lock the window into a loop for visitors"
        form.button(cut_left(row, px(130)), "Stand mode…", self._offer_stand, tip=tip)
        for text, setting in (("Braking advice", "shows_braking_advice"), ("Ghost", "races_ghost")):
            place = cut_right(row, px(60 + 8 * len(text)), px(16))
            form.toggle(place, text, getattr(app.settings, setting), app.setter_of(setting))
        form.label(cut_right(row, px(110)), "On a full run:", colour=theme.MUTED)

    def _offer_stand(self) -> None:
        text = (
            "Visitors can take the tutorial and the challenge, and join the leaderboard. They "
            "cannot delete anything, change the settings or close the window.\n\n"
            f"To leave stand mode, press {LEAVE_STAND_KEYS}."
        )
        Confirmation(self.app, "Start stand mode?", text, "Start", self.app.start_stand).open()
