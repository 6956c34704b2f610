"""The lights of signals. A head is drawn to scale, but a lit lamp carries as far as it is seen."""

import math
from typing import NamedTuple

from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.views import aspects
from railsim.ui.views.canvas import Canvas, Point, Tone, towards
from railsim.ui.views.world.camera import Camera
from railsim.ui.views.world.models.lineside import (
    INDICATOR_LIGHTS,
    INDICATOR_PITCH,
    LAMP_PITCH,
    LAMP_RADIUS_M,
    LOWEST_LAMP_M,
    SIGNAL_X_M,
)
from railsim.ui.views.world.scenery.landscape import Landscape

LIT_LAMPS: dict[int, tuple[int, ...]] = {
    Aspect.RED: (0,),
    Aspect.YELLOW: (1,),
    Aspect.GREEN: (2,),
    Aspect.DOUBLE_YELLOW: (1, 3),
}
"""Counted from the bottom, as on a British head."""
MIN_GLARE_PX = 1.7
GLARE_SHARE = 0.0024
"""Of the focal length: the radius of a lamp that is too far off to have a size."""
DARK_RIM = (196, 204, 212)


class Sighting(NamedTuple):
    position_m: float
    aspect: int
    is_dark: bool
    shows_route: bool

    @property
    def shown(self) -> int:
        """As a badge would show it."""
        return aspects.DARK if self.is_dark else self.aspect


class Head(NamedTuple):
    lowest_lamp: Point
    radius_px: float  # of a lamp, to scale
    glare_px: float  # the radius that a lit one seems to have

    def lamp(self, number: int) -> Point:
        """Two lamps never come so close that a double yellow would look like a single one."""
        pitch_px = max(LAMP_PITCH * self.radius_px, 1.6 * self.glare_px)
        x, y = self.lowest_lamp
        return x, y - LAMP_PITCH * self.radius_px * min(number, 1) - pitch_px * max(number - 1, 0)


def signals_in_sight(moment: Moment) -> list[Sighting]:
    """Nearest first, by the simulation's own test of what the driver can see."""
    state = moment.state
    reach_m = state.position_m + moment.sighting_m
    last = int(moment.journey.signals["position_m"].searchsorted(reach_m, "right"))
    return [sighting_of(moment, index) for index in range(state.signal_index, last)]


def sighting_of(moment: Moment, index: int) -> Sighting:
    signal, aspect = moment.journey.signals[index], int(moment.aspects[index])
    shows_route = signal.diverges and aspect != Aspect.RED and not signal.is_dark
    return Sighting(float(signal.position_m), aspect, bool(signal.is_dark), bool(shows_route))


def head_on_screen(camera: Camera, land: Landscape, position_m: float) -> Head:
    x_m = land.sidings.verge_m(position_m) + SIGNAL_X_M
    column, row, scale = camera.project(x_m, LOWEST_LAMP_M, position_m)
    radius_px = LAMP_RADIUS_M * scale
    smallest_px = max(MIN_GLARE_PX, GLARE_SHARE * camera.eye.focal_px)
    return Head((column, row), radius_px, math.hypot(radius_px, smallest_px))


def paint_lights(canvas: Canvas, head: Head, sighting: Sighting, glow_radii: float) -> None:
    if sighting.is_dark:
        _paint_dark_rim(canvas, head)
        return
    for number in LIT_LAMPS[sighting.aspect]:
        colour = theme.ASPECT_COLOURS[sighting.aspect]
        _paint_lamp(canvas, head.lamp(number), head.glare_px, colour, glow_radii)
    pitch_px = INDICATOR_PITCH * max(head.radius_px, 0.8 * head.glare_px)
    for light in range(INDICATOR_LIGHTS * sighting.shows_route):
        centre = towards(head.lamp(4), pitch_px * light, -45)
        _paint_lamp(canvas, centre, 0.5 * head.glare_px, (245, 248, 255), glow_radii / 1.5)


def paint_backing(canvas: Canvas, head: Head, sighting: Sighting, opacity: float) -> None:
    """Dark round each lit lamp, as its plate would be, so that it stands out by day."""
    for number in () if sighting.is_dark else LIT_LAMPS[sighting.aspect]:
        canvas.disc(head.lamp(number), 1.8 * head.glare_px, (10, 12, 16), opacity)


def _paint_lamp(canvas: Canvas, centre: Point, radius: float, tone: Tone, glow: float) -> None:
    canvas.halo(centre, radius * glow / (1 + radius / 14), tone, 0.75)
    canvas.disc(centre, radius, tone)
    if radius > 4:
        canvas.halo(centre, 0.8 * radius, (255, 255, 255), 0.8)


def _paint_dark_rim(canvas: Canvas, head: Head) -> None:
    """The simulation lets a driver see that a signal is unlit, so its reflective rim must carry."""
    radius = max(head.radius_px, 0.45 * head.glare_px)
    x, foot = head.lowest_lamp[0], head.lowest_lamp[1] + 1.9 * radius
    for side in (-1, 1):
        edge = x + side * 2.0 * radius
        canvas.line((edge, foot), (edge, foot - 11.15 * radius), 0.7 + 0.2 * radius, DARK_RIM)
    canvas.box(
        (x - 1.7 * radius, foot - 11.15 * radius, 3.4 * radius, 11.15 * radius), 0, (0, 0, 0), 0.5
    )
