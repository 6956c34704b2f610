"""A visitor's first choice: to learn, or to go straight to the challenge."""

import pygame

from railsim.scenarios.experiments.courses import CHALLENGE, RIVALS, TUTORIAL
from railsim.ui import theme
from railsim.ui.logo import draw_logo
from railsim.ui.playback.replay import course_replay
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.drive.courses import STAND_RIVAL, TutorialDrive, drive_on
from railsim.ui.screens.drive.picture import CabPictures
from railsim.ui.widgets.base import draw_panel
from railsim.ui.widgets.cards import draw_key
from railsim.ui.widgets.layout import centred, columns, cut_bottom, cut_right, cut_top


class WelcomeScreen(Screen):
    about = "Choose a drive with the arrow keys or the D-pad, and start it with Enter or A."

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.rival = STAND_RIVAL
        self._rivals = {name: course_replay(CHALLENGE, name) for name in RIVALS}
        self._pictures = CabPictures()

    def build(self) -> None:
        px, form = self.px, self.form
        page = centred(self.area, px(1120), px(660))
        head = cut_top(page, px(56), px(14))
        self._logo_at = cut_right(head, px(132)).midleft
        form.label(head, "Can you outdrive an evolved driver?", 36, bold=True)
        self._hints_at = cut_bottom(page, px(30), px(14)).midleft
        self._cards = columns(page, 2, px(24))
        self._pictures.clear()
        rows = []
        for card, course, title in zip(
            self._cards, (TUTORIAL, CHALLENGE), ("New to this?", "Ready?"), strict=True
        ):
            inside = card.inflate(-px(32), -px(32))
            self._pictures.add(cut_top(inside, px(300), px(14)), course)
            form.label(cut_top(inside, px(36), px(6)), title, theme.TITLE_SIZE, bold=True)
            rows.append(cut_bottom(inside, px(52)))
            text = f"{course.blurb} {course_replay(course).duration}."
            form.label(inside, text, theme.HEADING_SIZE - 1, theme.MUTED, wraps=True)
        form.focus.button = form.button(rows[0], "Learn to drive", self._learn, "primary")
        captions = {
            name: f"Against {rival.name}, who scores {rival.card.score:.0f}"
            for name, rival in self._rivals.items()
        }
        place = cut_right(rows[1], px(310), px(10))
        form.button(rows[1], "Take the challenge", self._race, "primary")
        form.choice(place, "Rival", captions, self.rival, lambda name: setattr(self, "rival", name))

    def back(self) -> None:
        self.app.start_attract()

    def draw(self, surface: pygame.Surface) -> None:
        scale, (left, y) = self.app.scale, self._hints_at
        draw_logo(surface, self._logo_at, 1.5 * scale)
        for card in self._cards:
            draw_panel(surface, card, scale)
        self._pictures.draw(surface)
        keys = ("D-pad", "A") if self.app.is_pad_in_use else ("← →", "Enter")
        for name, meaning in zip(keys, ("Choose", "Start"), strict=True):
            left = draw_key(surface, name, meaning, scale, (left, y))

    def _learn(self) -> None:
        tutorial = TutorialDrive(self.app, TUTORIAL, None)
        tutorial.next_rival = self.rival
        self.app.push(tutorial)

    def _race(self) -> None:
        self.app.push(drive_on(self.app, CHALLENGE, self.rival))
