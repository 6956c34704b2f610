"""The part of the line that is in view, and where it falls on the screen."""

from typing import NamedTuple

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats
from railsim.ui.playback.moment import Moment
from railsim.ui.views.charts.axes import Axis

_SAMPLES = np.linspace(0.0, 1.0, 49)
_GENTLEST_FULL_SLOPE = 0.009
"""Heights are stretched to fill their room, but flatter ground than this is left looking flat."""


class Scene(NamedTuple):
    surface: pygame.Surface
    moment: Moment
    x: Axis
    rail_xs: Floats
    rail_ys: Floats
    scale: float  # of text
    unit: float  # of things that stand by the line

    def rail_y[Values: (float, Floats)](self, xs: Values) -> Values:
        return np.interp(xs, self.rail_xs, self.rail_ys)

    def foot(self, position_m: float) -> tuple[float, float]:
        x = self.x.px(float(position_m))
        return x, float(self.rail_y(x))

    def in_view(self, positions_m: Floats, margin_m: float) -> range:
        """The indexes of those rising positions that are on screen, or nearly."""
        first, last = positions_m.searchsorted((self.x.low - margin_m, self.x.high + margin_m))
        return range(first, last)

    def may_show(self, position_m: float) -> bool:
        """A person who is driving learns nothing here that they could not see from the cab."""
        moment = self.moment
        return not moment.is_hand_driven or position_m <= moment.position_m + moment.sighting_m


def scene_of(surface: pygame.Surface, moment: Moment, x: Axis, scale: float) -> Scene:
    unit = min(surface.height / 88, 2.2 * scale)
    span_m = x.high - x.low
    heights_m = moment.journey.heights_m(x.low + span_m * _SAMPLES)
    low_m, high_m = heights_m.min(), heights_m.max()
    room_px = 0.22 * surface.height
    px_per_m = room_px / max(high_m - low_m, _GENTLEST_FULL_SLOPE * min(span_m, 4000.0))
    middle_y = surface.height - 12 * scale - room_px / 2
    rail_ys = middle_y - (heights_m - (low_m + high_m) / 2) * px_per_m
    return Scene(surface, moment, x, surface.width * _SAMPLES, rail_ys, scale, unit)
