"""The views of a run, arranged in panes."""

from collections.abc import Sequence
from itertools import cycle
from typing import Literal

import pygame

from railsim.ui.glossary import Explanation, terms_in
from railsim.ui.playback.moment import Moment
from railsim.ui.views.cab import CabView
from railsim.ui.views.connectome import ConnectomeView
from railsim.ui.views.mind import MindView
from railsim.ui.views.track import TrackView
from railsim.ui.widgets.layout import cut_bottom, cut_right, cut_top

Arrangement = Literal["overview", "cab", "track", "brain"]
ARRANGEMENTS: dict[Arrangement, str] = {
    "overview": "Overview",
    "cab": "Cab",
    "track": "Track",
    "brain": "Brain",
}
Panes = dict[str, pygame.Rect]
GAP, SIDE_WIDTH, TRACK_HEIGHT, MIND_HEIGHT = 6, 380, 130, 200
CAPTION_HEIGHT = 38
ZOOM_PER_NOTCH = 1.3
_TAKE_TURNS = ("mind", "connectome")
"""Each tick costs these a repaint, so when ticks race past they are renewed in alternate frames."""


def _arranged(arrangement: Arrangement, area: pygame.Rect, scale: float) -> Panes:
    rest, gap = area.copy(), round(GAP * scale)
    if arrangement == "cab":
        return {"cab": rest}
    if arrangement == "track":
        track = cut_bottom(rest, area.height * 2 // 5, gap)
        return {
            "track": track,
            "mind": cut_right(rest, round(SIDE_WIDTH * scale), gap),
            "cab": rest,
        }
    if arrangement == "brain":
        connectome = cut_right(rest, area.width * 11 // 20, gap)
        mind = cut_bottom(rest, round(MIND_HEIGHT * scale), gap)
        return {"connectome": connectome, "mind": mind, "cab": rest}
    side = cut_right(rest, round(SIDE_WIDTH * scale), gap)
    mind = cut_top(side, round(MIND_HEIGHT * scale), gap)
    track = cut_bottom(rest, round(TRACK_HEIGHT * scale), gap)
    return {"mind": mind, "connectome": side, "track": track, "cab": rest}


class RunViews:
    def __init__(self) -> None:
        self.cab = CabView()
        self.track = TrackView()
        self.mind = MindView()
        self.connectome = ConnectomeView()
        self._others: dict[str, TrackView | MindView | ConnectomeView] = {
            "track": self.track,
            "mind": self.mind,
            "connectome": self.connectome,
        }
        self.panes: Panes = {}
        self.caption = pygame.Rect()
        self.said: list[tuple[pygame.Rect, str]] = []  # in the caption
        self.is_racing = False  # every frame brings a new tick
        self._turns = cycle(_TAKE_TURNS)
        self._last: Moment | None = None

    def arrange(
        self, arrangement: Arrangement, area: pygame.Rect, scale: float, has_brain: bool = True
    ) -> None:
        """Leave a strip along the top for a caption, and share out the rest."""
        rest = area.copy()
        self.caption = cut_top(rest, round(CAPTION_HEIGHT * scale))
        self.panes = _arranged(arrangement, rest, scale)
        if arrangement == "overview" and not has_brain:
            self.panes["mind"].union_ip(self.panes.pop("connectome"))

    def draw(self, surface: pygame.Surface, moment: Moment, advice: float | None = None) -> None:
        last, self._last, resting = self._last, moment, next(self._turns)
        may_rest = self.is_racing and last is not None and last.journey is moment.journey
        for name, pane in self.panes.items():
            if name == "cab":
                self.cab.draw(surface.subsurface(pane), moment, advice)
            else:
                shown = last if last and may_rest and name == resting else moment
                self._others[name].draw(surface.subsurface(pane), shown)

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        """Of whatever was last drawn at a point of the window."""
        views: dict[str, CabView | TrackView | MindView] = {
            "cab": self.cab,
            "track": self.track,
            "mind": self.mind,
        }
        for name, view in views.items():
            if name in self.panes and self.panes[name].collidepoint(point):
                return view.explanations_at(point)
        return terms_in(" ".join(words for at, words in self.said if at.collidepoint(point)))

    def zoom(self, event: pygame.Event, pointer: tuple[int, int]) -> bool:
        """Take a turn of the wheel over the track view."""
        pane = self.panes.get("track")
        if event.type != pygame.MOUSEWHEEL or not pane or not pane.collidepoint(pointer):
            return False
        self.track.zoom_by(ZOOM_PER_NOTCH**event.y)
        return True
