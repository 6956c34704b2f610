"""The three ways to have a go."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pygame

from railsim.scenarios.experiments.courses import CHALLENGE, TUTORIAL
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import (
    OPENING_CHOICE,
    Replay,
    RunChoice,
    is_recording,
    recorded_replay,
)
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.dialogs.run_choice import RunChoiceDialog
from railsim.ui.screens.drive.courses import ChallengeDrive, TutorialDrive, champion_on
from railsim.ui.screens.drive.own_drive import OwnDrive
from railsim.ui.screens.leaderboard import LeaderboardScreen
from railsim.ui.text import shortened
from railsim.ui.views.cab import CabView
from railsim.ui.widgets.base import draw_panel, is_enter
from railsim.ui.widgets.layout import centred, columns, cut_bottom, cut_left, cut_right, cut_top


class Offer(NamedTuple):
    title: str
    text: str
    verb: str
    drive: type[OwnDrive]
    replay: Replay
    pictured_m: float  # where on the line its picture is taken
    aside: tuple[str, Callable[[], object]] | None = None


class DriveMenu(Screen):
    about = OwnDrive.about

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self._tutorial, self._challenge = champion_on(TUTORIAL), champion_on(CHALLENGE)
        self._choice, self._full_run = OPENING_CHOICE, OPENING_CHOICE.replay()

    def enter(self) -> None:
        self.rebuild()
        if self._choice != self.app.choice:
            with self.app.reporting():
                self.choose(self.app.choice)

    def build(self) -> None:
        px, form = self.px, self.form
        page = centred(self.area, px(1200), px(620))
        form.label(cut_top(page, px(38)), "Your turn", theme.TITLE_SIZE, bold=True)
        promise = "You get the same train, the same signals and the same score as the networks."
        form.label(cut_top(page, px(24), px(16)), promise, colour=theme.MUTED)
        self._build_preferences(cut_bottom(page, px(theme.CONTROL_HEIGHT), px(20)))
        self._cards = columns(page, 3, px(20))
        self._pictures = []
        for offer, card in zip(self._offers(), self._cards, strict=True):
            inside = card.inflate(-px(24), -px(24))
            frame = cut_top(inside, px(256), px(14))
            self._pictures.append((_picture(offer, frame.size), frame))
            self._build_offer(offer, inside)

    def handle(self, event: pygame.Event) -> bool:
        if is_started := is_enter(event):
            self.start(self._suggested())
        return is_started

    def draw(self, surface: pygame.Surface) -> None:
        for card in self._cards:
            draw_panel(surface, card, self.app.scale)
        surface.blits(self._pictures)

    def shortcuts(self) -> list[tuple[str, str]]:
        return [("Enter", "Start the highlighted drive")]

    def _offers(self) -> list[Offer]:
        full, journey = self._full_run, self._full_run.run.journey
        minutes = journey.scenario.setup.timetable_s / 60
        return [
            Offer(
                "Tutorial",
                "An instructor talks you through the handles, the signals, the horn and your "
                "first stop. About 4 minutes.",
                "Learn to drive",
                TutorialDrive,
                self._tutorial,
                150.0,
            ),
            Offer(
                "Challenge",
                "A caution, a red and a station, against the champion's ghost. Under 3 "
                "minutes, for a place on the leaderboard.",
                "Take the challenge",
                ChallengeDrive,
                self._challenge,
                _red_m(self._challenge) - 70,
                ("Leaderboard", self._show_leaderboard),
            ),
            Offer(
                "Full run",
                f"{journey.route.length_m / 1000:.0f} km in {minutes:.0f} minutes. "
                "Time can be sped up.\n"
                f"Against {shortened(full.name, 15, 285)}\n"
                f"{shortened(full.where, 15, 340)}",
                "Drive this run",
                OwnDrive,
                full,
                journey.route.stops_m[0] - 110,
                (
                    "Change…",
                    lambda: self.app.push(RunChoiceDialog(self.app, "Choose", self.choose)),
                ),
            ),
        ]

    def _suggested(self) -> str:
        return "Challenge" if self.app.settings.has_had_lesson else "Tutorial"

    def _build_offer(self, offer: Offer, inside: pygame.Rect) -> None:
        px, form = self.px, self.form
        form.label(cut_top(inside, px(30), px(6)), offer.title, theme.HEADING_SIZE + 3, bold=True)
        row = cut_bottom(inside, px(42))
        form.label(inside, offer.text, colour=theme.MUTED, wraps=True)
        if offer.aside:
            form.button(cut_right(row, px(130), px(8)), *offer.aside)
        is_suggested = offer.title == self._suggested()
        form.button(
            row, offer.verb, lambda: self.start(offer.title), "primary" if is_suggested else "plain"
        )

    def _build_preferences(self, row: pygame.Rect) -> None:
        px, form, app = self.px, self.form, self.app
        form.label(cut_left(row, px(90)), "Your name", colour=theme.MUTED)
        form.field(
            cut_left(row, px(200), px(8)),
            "Your name",
            app.settings.driver_name,
            max_length=40,
            on_change=lambda name: app.change_settings(driver_name=name.strip() or "You"),
        )
        form.button(cut_left(row, px(140)), "Controls…", app.open_settings)
        for text, setting in (("Braking advice", "shows_braking_advice"), ("Ghost", "races_ghost")):
            place = cut_right(row, px(60 + 8 * len(text)), px(16))
            form.toggle(place, text, getattr(app.settings, setting), app.setter_of(setting))
        form.label(cut_right(row, px(110)), "On a full run:", colour=theme.MUTED)

    def choose(self, choice: RunChoice) -> None:
        self._full_run = choice.replay()
        self._choice = self.app.choice = choice

    def race(self, path: Path) -> None:
        """Set off at once against a champion, or against the ghost of a recording."""
        if is_recording(path):
            self.app.push(OwnDrive(self.app, recorded_replay(path)))
        else:
            self.choose(replace(self.app.choice, driver=path, experiment=None))
            self.start("Full run")

    def start(self, title: str) -> None:
        offer = next(offer for offer in self._offers() if offer.title == title)
        self.app.push(offer.drive(self.app, offer.replay))

    def _show_leaderboard(self) -> None:
        self.app.push(LeaderboardScreen(self.app, self._challenge.experiment, CHALLENGE.seed))


def _red_m(replay: Replay) -> float:
    signals = replay.run.journey.signals
    return float(signals[signals["hold_s"].argmax()].position_m)


def _picture(offer: Offer, size: tuple[int, int]) -> pygame.Surface:
    """The view through the windscreen, without the desk."""
    run = offer.replay.run
    tick = min(int(run.trace["position_m"].searchsorted(offer.pictured_m)), run.tick)
    cab = pygame.Surface((size[0], round(size[1] / 0.68)))
    CabView().draw(cab, Moment(run.journey, run.trace, offer.replay.time_of(tick)))
    return cab.subsurface((0, 0), size)
