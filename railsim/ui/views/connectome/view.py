"""The connectome, with each node's activity and pulses along the links that carry most."""

import numpy as np
import pygame

from railsim.driving.brain import Brain
from railsim.driving.drivers import NetworkDriver
from railsim.sim.records import Table
from railsim.ui import theme
from railsim.ui.moment import Moment
from railsim.ui.text import draw_text
from railsim.ui.views import paint
from railsim.ui.views.connectome.diagram import (
    CURVE_POINTS,
    INHIBITS,
    Diagram,
    Selection,
    colour_of,
)

PULSING_LINKS = 16
PULSE_TRIP_S = 1.6
_TICKS_AHEAD = 512
"""Activity is worked out in blocks, since a recurrent network must relive the run to give any."""
_SHADES = 12


class ConnectomeView:
    def __init__(self) -> None:
        self._picture = paint.CachedPicture()
        self._diagram: Diagram | None = None
        self._block_of: Moment | None = None
        self._block_ticks = range(0)
        self._block: dict[str, Table] = {}

    def draw(self, surface: pygame.Surface, moment: Moment) -> None:
        driver = moment.driver
        is_person = moment.is_hand_driven or moment.next_state.by_person
        if not isinstance(driver, NetworkDriver):
            _explain_absence(surface, is_person, is_recording=driver is None)
        elif is_person:
            self._draw_nodes(surface, self._show(surface, driver.brain, None, 0.25), {})
            size = round(paint.BODY_PX * paint.scale_of(surface))
            plate = paint.chip("Resting while a person drives", size, theme.TEXT, theme.RAISED)
            paint.blit_at(surface, plate, center=surface.get_rect().center)
        else:
            diagram = self._show(surface, driver.brain, None, 0.55)
            activity = self._activity(driver, moment)
            _draw_pulses(surface, diagram, activity, moment.time_s)
            self._draw_nodes(surface, diagram, activity)

    def draw_still(self, surface: pygame.Surface, brain: Brain, selected: Selection = None) -> None:
        """The wiring alone. The links of a selected node, or one link, stand out with weights."""
        self._draw_nodes(surface, self._show(surface, brain, selected, 0.95), {}, selected)

    def node_at(self, point: tuple[float, float]) -> str | None:
        """The node at a point of the last picture. A sensor's or an output's name counts too."""
        if (diagram := self._diagram) is None:
            return None
        x = min(max(point[0], diagram.area.left), diagram.area.right)
        gaps = {name: place.distance_to((x, point[1])) for name, place in diagram.places.items()}
        nearest = min(gaps, key=gaps.__getitem__)
        return nearest if gaps[nearest] <= diagram.diameter_of(nearest) else None

    def _show(
        self, surface: pygame.Surface, brain: Brain, selected: Selection, brightness: float
    ) -> Diagram:
        diagram, fit = self._diagram, (surface.get_size(), paint.scale_of(surface))
        if diagram is None or diagram.brain is not brain or (diagram.size, diagram.scale) != fit:
            diagram = self._diagram = Diagram(brain, *fit)
        key = diagram, selected, brightness
        self._picture.show(
            surface, key, lambda image, _: diagram.paint(image, selected, brightness)
        )
        return diagram

    def _activity(self, driver: NetworkDriver, moment: Moment) -> dict[str, float]:
        known = self._block_of
        if not (
            known
            and (known.driver, known.journey) == (driver, moment.journey)
            and paint.identity_of(known.trace) == paint.identity_of(moment.trace)
            and moment.tick in self._block_ticks
        ):
            trace = moment.trace[: moment.tick + _TICKS_AHEAD]
            self._block_of, self._block_ticks = moment, range(moment.tick, len(trace))
            self._block = driver.activity(moment.journey, trace, len(self._block_ticks))
        row = moment.tick - self._block_ticks.start
        return {name: values.item(row) for name, values in self._block.items()}

    def _draw_nodes(
        self,
        surface: pygame.Surface,
        diagram: Diagram,
        activity: dict[str, float],
        selected: Selection = None,
    ) -> None:
        for name, node in diagram.layout.nodes.items():
            level, diameter = activity.get(name, 0.0), diagram.diameter_of(name)
            lit = theme.TEXT if level >= 0 else INHIBITS
            shade = round(abs(level) * _SHADES) / _SHADES * (1.0 if node.is_live else 0.3)
            rim = theme.WARNING if name == selected else theme.MUTED if node.is_live else theme.LINE
            sprite = paint.disc(diameter, theme.blend(theme.BACKGROUND, lit, shade), rim)
            x, y = diagram.places[name]
            surface.blit(sprite, (x - diameter / 2 + 0.5, y - diameter / 2 + 0.5))
            if node.kind == "output" and activity:
                left, size = x + diameter / 2 + 3 * diagram.scale, diagram.text_px
                bar = pygame.Rect(left, y + 0.45 * size, 4 * size, 0.32 * size)
                surface.fill(theme.LINE, bar)
                surface.fill(theme.GOOD, (bar.topleft, (bar.width * max(0.0, level), bar.height)))


def _draw_pulses(
    surface: pygame.Surface, diagram: Diagram, activity: dict[str, float], time_s: float
) -> None:
    carried = np.abs(diagram.weights * [activity[link.source] for link in diagram.links])
    full = np.abs(diagram.weights).max(initial=1e-9)
    for index in np.argsort(carried)[-PULSING_LINKS:].tolist():
        if (share := float(carried[index] / full) ** 0.5) < 0.15:
            continue
        curve, colour = diagram.curves[index].tolist(), colour_of(diagram.links[index])
        if not diagram.links[index].delayed:
            lit = theme.blend(theme.PANEL, colour, 0.5 + 0.5 * share)
            pygame.draw.aalines(surface, lit, False, curve)
        along = (time_s / PULSE_TRIP_S + 0.618 * index) % 1 * (CURVE_POINTS - 1)
        place = pygame.Vector2(curve[int(along)]).lerp(curve[int(along) + 1], along % 1)
        diameter = round((3 + 4 * share) * diagram.scale)
        pulse = paint.disc(diameter, theme.blend(colour, theme.TEXT, 0.6), colour)
        paint.blit_at(surface, pulse, center=(place.x + 0.5, place.y + 0.5))


def _explain_absence(surface: pygame.Surface, is_person: bool, is_recording: bool) -> None:
    lines = "Driven by written rules", "The reference driver has no network."
    if is_person:
        lines = "Driven by a person", "The brain at work here is not on show."
    elif is_recording:
        lines = "A recorded drive", "It keeps the controls, not the network."
    surface.fill(theme.PANEL)
    scale, (x, y) = paint.scale_of(surface), surface.get_rect().center
    draw_text(surface, lines[0], 15 * scale, bold=True, midbottom=(x, y))
    draw_text(surface, lines[1], 12 * scale, theme.MUTED, midtop=(x, y + 4 * scale))
