"""Views through the windscreen, to illustrate a choice of drive."""

import pygame

from railsim.scenarios.experiments.courses import Course
from railsim.ui.playback.replay import Replay, course_replay
from railsim.ui.views.cab import CabView

WINDSCREEN_SHARE = 0.64
"""Of the cab's height. The desk beneath is left out."""
BEFORE_RED_M, BEFORE_STOP_M = 60.0, 90.0


class CabPictures:
    """They are painted one to a frame, so that a screen with many opens at once."""

    def __init__(self) -> None:
        self._wanted: list[tuple[pygame.Rect, Course | Replay]] = []
        self._painted: dict[tuple[tuple[int, int], Course | Replay], pygame.Surface] = {}

    def clear(self) -> None:
        """Forget where they go. Those that are added again need no repainting."""
        keys = {(place.size, subject) for place, subject in self._wanted}
        self._painted = {key: image for key, image in self._painted.items() if key in keys}
        self._wanted = []

    def add(self, place: pygame.Rect, subject: Course | Replay) -> None:
        self._wanted.append((place, subject))

    def draw(self, surface: pygame.Surface) -> None:
        may_paint = True
        for place, subject in self._wanted:
            key = place.size, subject
            if key not in self._painted and may_paint:
                self._painted[key], may_paint = _paint(*key), False
            if key in self._painted:
                surface.blit(self._painted[key], place)


def _paint(size: tuple[int, int], subject: Course | Replay) -> pygame.Surface:
    """The approach to its first red, or else to its first station."""
    replay = course_replay(subject, "reference") if isinstance(subject, Course) else subject
    journey, trace = replay.run.journey, replay.run.trace
    reds_m = journey.signals["position_m"][journey.signals["hold_s"] > 0] - BEFORE_RED_M
    place_m = min([*reds_m, journey.route.stops_m[0] - BEFORE_STOP_M])
    tick = min(int(trace["position_m"].searchsorted(place_m)), replay.run.tick)
    cab = pygame.Surface((max(size[0], 3 * size[1]), round(1.1 * size[1] / WINDSCREEN_SHARE)))
    CabView().draw(cab, replay.moment(replay.time_of(tick)))
    return cab.subsurface(((cab.width - size[0]) // 2, size[1] // 20), size).copy()
