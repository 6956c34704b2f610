"""Signal heads. One in sight is never hidden or too small to read, and no other is drawn at all."""

import math
from typing import NamedTuple

from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.views.canvas import Canvas, Point, towards
from railsim.ui.views.raster.space import NEAR_M
from railsim.ui.views.world.camera import Camera
from railsim.ui.views.world.models.lineside import SIGNAL_POST_M, SIGNAL_X_M
from railsim.ui.views.world.scenery.landscape import Landscape

LIT_LAMPS: dict[int, tuple[int, ...]] = {
    Aspect.RED: (0,),
    Aspect.YELLOW: (1,),
    Aspect.GREEN: (2,),
    Aspect.DOUBLE_YELLOW: (1, 3),
}
"""Counted from the bottom, as on a British head, so that position alone tells the aspect."""
LAMP_RADIUS_M = 0.13
MIN_LAMP_PX = 2.4
FARTHEST_M = 800.0
"""Magnified heads still shrink a little up to here, so that the nearer of two is plain."""
LAMP_PITCH, STALK = 2.45, 3.0
"""Lengths on a head are in lamp radii."""
PLATE, RIM, UNLIT = (10, 12, 16), (196, 204, 212), (62, 68, 78)


class Sighting(NamedTuple):
    position_m: float
    aspect: int
    is_dark: bool
    has_indicator: bool
    shows_route: bool


class Head(NamedTuple):
    foot: Point
    radius_px: float

    def lamp(self, number: int) -> Point:
        return self.foot[0], self.foot[1] - self.radius_px * (1.9 + LAMP_PITCH * number)


def signals_in_sight(moment: Moment) -> list[Sighting]:
    """Nearest first, by the simulation's own test of what the driver can see."""
    journey, state = moment.journey, moment.state
    sightings: list[Sighting] = []
    for index, signal in enumerate(journey.signals[state.signal_index :], state.signal_index):
        if signal.position_m - state.position_m > moment.setup.sighting_m:
            break
        aspect, is_dark = int(moment.aspects[index]), bool(signal.is_dark)
        has_indicator = any(junction.signal_index == index for junction in journey.junctions)
        shows_route = bool(signal.diverges) and aspect != Aspect.RED and not is_dark
        sightings.append(Sighting(signal.position_m, aspect, is_dark, has_indicator, shows_route))
    return sightings


def head_on_screen(camera: Camera, land: Landscape, position_m: float) -> Head:
    x_m = land.sidings.verge_m(position_m) + SIGNAL_X_M
    column, row, scale = camera.project(x_m, SIGNAL_POST_M, position_m)
    remoteness = min(1.0, (position_m - camera.eye.position_m) / FARTHEST_M)
    smallest_px = max(MIN_LAMP_PX, (0.0046 - 0.0017 * remoteness) * camera.eye.focal_px)
    radius_px = math.hypot(LAMP_RADIUS_M * scale, smallest_px)
    over_crest = camera.crest_row(position_m) - STALK * radius_px
    return Head((column, min(row, over_crest)), radius_px)


def paint_signals(
    canvas: Canvas, camera: Camera, land: Landscape, sightings: list[Sighting]
) -> None:
    for sighting in reversed(sightings):
        if sighting.position_m - camera.eye.position_m > NEAR_M:
            head = head_on_screen(camera, land, sighting.position_m)
            x, y = head.foot
            canvas.line((x, y - 1), (x, y + STALK * head.radius_px), 0.7 * head.radius_px, RIM, 0.6)
            if sighting.has_indicator:
                _paint_route_indicator(canvas, head, sighting.shows_route)
            is_misty = land.journey.weather != "clear"
            paint_head(canvas, head, sighting, 4.5 + 2.5 * camera.eye.darkness + 2 * is_misty)


def paint_head(canvas: Canvas, head: Head, sighting: Sighting, glow_radii: float) -> None:
    (x, foot), radius = head
    plate = (x - 1.8 * radius, foot - 11.15 * radius, 3.6 * radius, 11.15 * radius)
    edge = 0.6 + 0.1 * radius
    rim = (plate[0] - edge, plate[1] - edge, plate[2] + 2 * edge, plate[3] + 2 * edge)
    canvas.box(rim, 2 * radius + edge, RIM, 0.8)
    canvas.box(plate, 2 * radius, PLATE)
    for number in range(4):
        canvas.disc(head.lamp(number), 0.85 * radius, theme.PANEL, lower=UNLIT)
    if sighting.is_dark:
        return
    colour = theme.ASPECT_COLOURS[sighting.aspect]
    for number in LIT_LAMPS[sighting.aspect]:
        canvas.halo(head.lamp(number), radius * glow_radii, colour, 0.75)
        canvas.disc(head.lamp(number), 1.1 * radius, colour)
        if radius > 7:
            canvas.halo(head.lamp(number), 0.9 * radius, (255, 255, 255), 0.8)


def _paint_route_indicator(canvas: Canvas, head: Head, is_lit: bool) -> None:
    """Five white lights, leaning the way the route diverges."""
    radius, base = head.radius_px, head.lamp(4)
    tip = towards(base, 5.6 * radius, -45)
    for colour, width in ((RIM, 2.0 * radius + 1.5), (PLATE, 2.0 * radius)):
        canvas.line(base, tip, width, colour)
        for end in (base, tip):
            canvas.disc(end, width / 2, colour)
    for light in range(5):
        centre = towards(base, 1.4 * radius * light, -45)
        if is_lit:
            canvas.halo(centre, 2.2 * radius, (235, 242, 255), 0.5)
        canvas.disc(centre, 0.55 * radius, (255, 255, 255) if is_lit else UNLIT)
