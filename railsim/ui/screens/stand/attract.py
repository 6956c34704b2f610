"""Loops through driving, evolution and the leaderboard until someone wants a turn."""

from itertools import cycle

import pygame

from railsim.ui import theme
from railsim.ui.input.keymap import DESK_PRESSES
from railsim.ui.logo import draw_logo
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.stand.scenes import ACTS
from railsim.ui.screens.stand.welcome import WelcomeScreen
from railsim.ui.text import draw_text
from railsim.ui.widgets.base import is_key
from railsim.ui.widgets.layout import cut_bottom


class AttractScreen(Screen):
    shows_navigation = False

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self._acts = cycle(ACTS)
        self._next_scene()

    def build(self) -> None:
        self._stage = self.area.copy()
        self._banner = cut_bottom(self._stage, self.px(88))

    def handle(self, event: pygame.Event) -> bool:
        if event.type not in (*DESK_PRESSES, pygame.MOUSEBUTTONDOWN):
            return False
        if self.app.is_stand:
            self.app.replace(self, WelcomeScreen(self.app))
            return True
        self.app.pop(self)  # someone who only stepped away gets their screen back
        if self.app.screen.is_tab and not is_key(event, pygame.K_ESCAPE):
            self.app.show("Drive")
        return True

    def update(self, elapsed_s: float) -> None:
        self._shown_s += elapsed_s
        if self._shown_s >= self.scene.duration_s:
            self.app.sound.silence()
            self._next_scene()
        self.scene.update(elapsed_s)

    def draw(self, surface: pygame.Surface) -> None:
        px, scale = self.px, self.app.scale
        self.scene.draw(surface.subsurface(self._stage))
        banner = self._banner.inflate(-px(56), 0)
        draw_logo(surface, banner.midleft, 1.5 * scale)
        x, y = banner.left + px(190), banner.centery + px(6)
        draw_text(surface, self.act.heading, px(theme.TITLE_SIZE), bold=True, bottomleft=(x, y))
        draw_text(surface, self.act.text, px(17), theme.MUTED, topleft=(x, y + px(2)))
        glow = round(abs(self.app.now_s % 2 - 1), 1)
        colour = theme.blend(theme.ACCENT, theme.TEXT, glow)
        invitation = "Press any key or button to have a go"
        draw_text(surface, invitation, px(22), colour, bold=True, midright=banner.midright)

    def _next_scene(self) -> None:
        self.act, self._shown_s = next(self._acts), 0.0
        self.scene = self.act.make_scene(self.app)
