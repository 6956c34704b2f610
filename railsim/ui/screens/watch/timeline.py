"""A run from start to end, with its stations, reds and incidents, to click or drag along."""

from typing import NamedTuple

import numpy as np
import pygame

from railsim.driving.incidents import ticks_where_it_rises
from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.playback.playhead import Playhead
from railsim.ui.playback.replay import Replay
from railsim.ui.text import minutes_and_seconds
from railsim.ui.views.aspects import aspect_badge
from railsim.ui.widgets.base import Drag, Widget, share_along
from railsim.ui.widgets.cards import Line, draw_card, draw_progress

LEAD_IN_S = 8.0
"""A marker is opened this long before it happens, to show how it came about."""
SNAP = 6


class Mark(NamedTuple):
    time_s: float
    kind: str  # "station", "red" or "incident", in the order of drawing
    text: str

    @property
    def opens_at_s(self) -> float:
        return max(0.0, self.time_s - LEAD_IN_S)


def marks_of(replay: Replay) -> list[Mark]:
    trace, names = replay.run.trace, replay.run.journey.station_names
    marks = [
        Mark(replay.time_of(tick), "station", names[trace[tick].station_index - 1])
        for tick in ticks_where_it_rises(trace["stops_made"])
    ]
    marks += [
        Mark(replay.time_of(tick), "red", "Signal held at red")
        for tick in ticks_where_it_rises(trace["reds_approached"])
    ]
    return marks + [Mark(replay.time_of(i.tick), "incident", i.text) for i in replay.incidents]


class Timeline(Widget):
    def __init__(self, rect: pygame.Rect, scale: float, replay: Replay, playhead: Playhead) -> None:
        super().__init__(rect, "Timeline")
        self.marks = marks_of(replay)
        self._scale, self._playhead = scale, playhead
        self._bar = rect.inflate(-round(14 * scale), round(5 * scale) - rect.height)
        self._drag = Drag()
        # One marker of a kind for each pixel, however eventful the run.
        self._placed = {(mark.kind, self.x_of(mark.time_s)): mark for mark in self.marks}
        edges = np.diff(replay.run.trace["by_person"][1:], prepend=False, append=False)
        ends = [self.x_of(replay.time_of(tick)) for tick in np.flatnonzero(edges).tolist()]
        self._by_person = list(zip(ends[::2], ends[1::2], strict=True))

    def x_of(self, time_s: float) -> int:
        return self._bar.left + round(self._bar.width * time_s / (self._playhead.end_s or 1))

    def jump(self, direction: int) -> None:
        """Go to the next marker, or back to the one before."""
        now_s, end_s = self._playhead.time_s, self._playhead.end_s
        times_s = [mark.opens_at_s for mark in self.marks]
        if direction > 0:
            self._playhead.seek(min((t for t in times_s if t > now_s + 0.01), default=end_s))
        else:
            self._playhead.seek(max((t for t in times_s if t < now_s - 2), default=0.0))

    def handle(self, event: pygame.Event) -> bool:
        if not self._drag.follow(event, self.rect):
            return False
        mark = self._mark_near(event.pos[0]) if event.type == pygame.MOUSEBUTTONDOWN else None
        self._playhead.seek(mark.opens_at_s if mark else self._time_at_s(event.pos[0]))
        return True

    def draw(self, surface: pygame.Surface, pointer: tuple[int, int]) -> None:
        bar, scale, playhead = self._bar, self._scale, self._playhead
        draw_progress(surface, bar, playhead.time_s / (playhead.end_s or 1))
        for left, right in self._by_person:
            surface.fill(theme.RIVAL, (left, bar.bottom + 3 * scale, right - left, 2 * scale))
        for kind, x in self._placed:
            self._draw_mark(surface, kind, x)
        knob = self.x_of(playhead.time_s), bar.centery
        pygame.draw.aacircle(surface, theme.TEXT, knob, 7 * scale)
        if self.rect.collidepoint(pointer):
            mark = self._mark_near(pointer[0])
            clock = minutes_and_seconds(mark.time_s if mark else self._time_at_s(pointer[0]))
            lines = [Line(f"{clock}  {mark.text}" if mark else clock, theme.SMALL_SIZE)]
            side = "bottomleft" if pointer[0] < bar.centerx else "bottomright"
            draw_card(surface, lines, 400, scale, **{side: (pointer[0], self.rect.top)})

    def _draw_mark(self, surface: pygame.Surface, kind: str, x: int) -> None:
        y, size = self._bar.centery, 5 * self._scale
        if kind == "station":
            pygame.draw.aacircle(surface, theme.MUTED, (x, y), size)
            pygame.draw.aacircle(surface, theme.BACKGROUND, (x, y), size / 2)
        elif kind == "red":
            badge = aspect_badge(Aspect.RED, round(3 * size))
            surface.blit(badge, badge.get_rect(center=(x, y)))
        else:
            corners = [(x - size, y - 2.2 * size), (x + size, y - 2.2 * size), (x, y - size / 2)]
            pygame.draw.polygon(surface, theme.WARNING, corners)

    def _time_at_s(self, x: int) -> float:
        return share_along(self._bar, x) * self._playhead.end_s

    def _mark_near(self, x: int) -> Mark | None:
        near = [key for key in self._placed if abs(key[1] - x) <= SNAP * self._scale]
        return self._placed[min(reversed(near), key=lambda key: abs(key[1] - x))] if near else None
