"""What the attract loop shows, in turn."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple, Protocol

import pygame

from railsim.scenarios.experiments.settings import WEATHERS
from railsim.storage.catalogue import BEST_CHAMPION
from railsim.ui import theme
from railsim.ui.playback.replay import RunChoice
from railsim.ui.screen import Context
from railsim.ui.screens.leaderboard.standings import (
    PODIUM_HEIGHT,
    current_board,
    draw_podium,
    standings_of,
    standings_table,
)
from railsim.ui.screens.watch.timeline import marks_of
from railsim.ui.views.commentary import draw_replay
from railsim.ui.views.learning_scene import LearningScene
from railsim.ui.views.panes import Arrangement, RunViews
from railsim.ui.views.world.viewpoints import CameraName
from railsim.ui.widgets.layout import centred, cut_top

RATE = 2.0
ROUTES = 10_000
NIGHT_EXPERIMENT = "night-shift-human"


class Scene(Protocol):
    duration_s: float

    def update(self, elapsed_s: float) -> None: ...
    def draw(self, surface: pygame.Surface) -> None: ...


class DrivingScene:
    """The approach to a station or a red, on a route and in a weather picked by chance."""

    duration_s = 20.0

    def __init__(
        self,
        arrangement: Arrangement,
        ends_at: str,
        app: Context,
        experiment: str | None = None,
        camera: CameraName = "cab",
    ) -> None:
        self._app, self._arrangement, self._views = app, arrangement, RunViews()
        self._views.cab.camera = camera
        chance = Random()
        choice = RunChoice(
            BEST_CHAMPION, chance.randrange(ROUTES), experiment, chance.choice(WEATHERS)
        )
        self._replay = choice.replay()
        ends_s = [mark.time_s for mark in marks_of(self._replay) if mark.kind == ends_at]
        end_s = chance.choice(ends_s or [0.0]) + (20 if ends_at == "red" else 4)
        self._time_s = max(0.0, end_s - RATE * self.duration_s)

    def update(self, elapsed_s: float) -> None:
        self._time_s += RATE * elapsed_s
        self._app.sound.update(self._replay.moment(self._time_s), RATE)

    def draw(self, surface: pygame.Surface) -> None:
        self._views.arrange(self._arrangement, surface.get_rect(), self._app.scale)
        draw_replay(surface, self._views, self._replay, self._time_s, self._app.scale)


class LeaderboardScene:
    duration_s = 12.0

    def __init__(self, app: Context) -> None:
        self._app, self._table = app, standings_table()
        self._table.set_rows(standings_of(current_board()))

    def update(self, elapsed_s: float) -> None:
        pass

    def draw(self, surface: pygame.Surface) -> None:
        px, scale = self._app.px, self._app.scale
        page = centred(surface.get_rect(), px(960), surface.height - px(48))
        podium = cut_top(page, px(PODIUM_HEIGHT), px(theme.GAP))
        draw_podium(surface, podium, scale, self._table.rows)
        self._table.place(page, scale).draw(surface, (-1, -1))


class Act(NamedTuple):
    heading: str
    text: str
    make_scene: Callable[[Context], Scene]


ACTS = (
    Act(
        "Nobody taught this driver",
        "It is a neural network, and it evolved.",
        partial(DrivingScene, "cab", "station"),
    ),
    Act(
        "This is how it learned",
        "The best of each generation had offspring.",
        lambda _: LearningScene(),
    ),
    Act(
        "This is its whole brain",
        "Sensors on the left, controls on the right.",
        partial(DrivingScene, "brain", "red"),
    ),
    Act("Could you do better?", "Same train, same signals, same score.", LeaderboardScene),
    Act(
        "It has never seen this line",
        "Every route is made afresh.",
        partial(DrivingScene, "track", "station", camera="chase"),
    ),
    Act(
        "It can tire",
        "And a tired driver can misread a signal.",
        partial(DrivingScene, "overview", "red", experiment=NIGHT_EXPERIMENT),
    ),
    Act("Your name could be here", "The challenge takes three minutes.", LeaderboardScene),
)
