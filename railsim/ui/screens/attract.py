"""Loops through champions, routes and weathers until someone wants a turn."""

from random import Random
from typing import NamedTuple

import pygame

from railsim.scenarios.experiments.settings import WEATHERS
from railsim.storage.catalogue import BEST_CHAMPION
from railsim.ui import theme
from railsim.ui.input.keymap import PRESSES
from railsim.ui.logo import draw_logo
from railsim.ui.playback.replay import RunChoice
from railsim.ui.screen import Context, Screen
from railsim.ui.screens.watch.timeline import marks_of
from railsim.ui.text import draw_text
from railsim.ui.views.commentary import draw_replay
from railsim.ui.views.panes import Arrangement, RunViews
from railsim.ui.widgets.base import is_key
from railsim.ui.widgets.layout import cut_bottom

SCENE_S = 24.0
RATE = 2.0
ROUTES = 10_000
NIGHT_CHAMPION = "night-shift"


class Scene(NamedTuple):
    arrangement: Arrangement
    ends_at: str  # the kind of marker
    heading: str
    text: str
    driver: str = BEST_CHAMPION


SCENES = (
    Scene("cab", "station", "Nobody taught this driver", "It is a neural network, and it evolved."),
    Scene("brain", "red", "This is its whole brain", "Sensors on the left, controls on the right."),
    Scene("track", "station", "It has never seen this line", "Every route is made afresh."),
    Scene("overview", "red", "It can tire", "And a tired driver can misread a signal."),
    Scene("cab", "red", "Could you do better?", "Same train, same rules.", NIGHT_CHAMPION),
)


class AttractScreen(Screen):
    shows_navigation = False

    def __init__(self, app: Context) -> None:
        super().__init__(app)
        self.views = RunViews()
        self.scenes_shown = 0
        self._random = Random()
        self._next_scene()

    def build(self) -> None:
        rest = self.area.copy()
        self._banner = cut_bottom(rest, self.px(88))
        self.views.arrange(self.scene.arrangement, rest, self.app.scale)

    def handle(self, event: pygame.Event) -> bool:
        if event.type not in (*PRESSES, pygame.MOUSEBUTTONDOWN):
            return False
        self.app.pop(self)
        # Someone who only stepped away gets their screen back. A new visitor starts afresh.
        is_free = self.app.is_unattended or self.app.screen.is_tab
        if is_free and not is_key(event, pygame.K_ESCAPE):
            self.app.show("Drive")
        return True

    def update(self, elapsed_s: float) -> None:
        self.time_s += RATE * elapsed_s
        if self.time_s >= self._until_s:
            self._next_scene()
        self.app.sound.update(self.replay.moment(self.time_s), RATE)

    def draw(self, surface: pygame.Surface) -> None:
        px, scale = self.px, self.app.scale
        draw_replay(surface, self.views, self.replay, self.time_s, scale)
        banner = self._banner.inflate(-px(56), 0)
        draw_logo(surface, banner.midleft, 1.5 * scale)
        x, y = banner.left + px(190), banner.centery + px(6)
        draw_text(surface, self.scene.heading, px(theme.TITLE_SIZE), bold=True, bottomleft=(x, y))
        draw_text(surface, self.scene.text, px(17), theme.MUTED, topleft=(x, y + px(2)))
        glow = round(abs(self.app.now_s % 2 - 1), 1)
        colour = theme.blend(theme.ACCENT, theme.TEXT, glow)
        invitation = "Press any key to have a go"
        draw_text(surface, invitation, px(22), colour, bold=True, midright=banner.midright)

    def _next_scene(self) -> None:
        self.scene = scene = SCENES[self.scenes_shown % len(SCENES)]
        weather = WEATHERS[self.scenes_shown % len(WEATHERS)]
        self.replay = RunChoice(
            scene.driver, self._random.randrange(ROUTES), weather=weather
        ).replay()
        ends_s = [mark.time_s for mark in marks_of(self.replay) if mark.kind == scene.ends_at]
        end_s = self._random.choice(ends_s or [0.0]) + (20 if scene.ends_at == "red" else 4)
        self.time_s = max(0.0, end_s - RATE * SCENE_S)
        self._until_s = self.time_s + RATE * SCENE_S
        self.scenes_shown += 1
        self.rebuild()
