"""Plates in the top corners: a slippery rail, and trains that are out of the picture."""

from typing import NamedTuple

import pygame

from railsim.ui import theme
from railsim.ui.text import shortened
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.track.landscape import LEAVES
from railsim.ui.views.track.scene import Scene
from railsim.ui.views.track.trains import OTHER_TRAIN


class Notice(NamedTuple):
    plate: pygame.Surface
    place: pygame.Rect
    term: str  # in the glossary


_TERMS = {LEAVES: "Adhesion", OTHER_TRAIN: "Train ahead", theme.RIVAL: "Ghost"}


def notices_of(scene: Scene) -> list[Notice]:
    moment, margin, size = scene.moment, 4 * scene.scale, round(10 * scene.scale)
    on_left: list[tuple[str, Colour]] = [("Low adhesion", LEAVES)] * moment.journey.low_adhesion
    on_right = []
    for name, position_m, colour in _trains_beyond(scene):
        gap = paint.distance_text(abs(position_m - moment.position_m))
        if position_m > moment.position_m:
            on_right.append((f"{name} {gap} →", colour))
        else:
            on_left.append((f"← {name} {gap}", colour))
    notices = []
    for side, x, inwards, texts in (
        ("topleft", margin, 1, on_left),
        ("topright", scene.surface.width - margin, -1, on_right),
    ):
        for text, colour in texts:
            plate = paint.chip(text, size, colour)
            notices.append(Notice(plate, plate.get_rect(**{side: (x, margin)}), _TERMS[colour]))
            x += inwards * (plate.width + margin)
    return notices


def _trains_beyond(scene: Scene) -> list[tuple[str, float, Colour]]:
    moment, beyond = scene.moment, []
    for rear_m in moment.rears_ahead_m[:1]:
        if rear_m > scene.x.high and scene.may_show(rear_m):
            name = next(iter(moment.journey.drivers_ahead), "Train ahead")
            beyond.append((shortened(name, 10, 200, True), rear_m, OTHER_TRAIN))
    if moment.ghost_m is not None and not scene.x.low <= moment.ghost_m <= scene.x.high:
        beyond.append(("Ghost", moment.ghost_m, theme.RIVAL))
    return beyond
