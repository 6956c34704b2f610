"""What moves on a diagram: each node's level, and pulses along the links that carry most."""

from functools import lru_cache

import numpy as np
import pygame

from railsim.driving.brain import Link
from railsim.ui import theme
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.connectome.diagram import (
    CURVE_POINTS,
    GAINED,
    INHIBITS,
    LOST,
    Diagram,
    Selection,
    colour_of,
)

PULSING_LINKS = 12
PULSE_TRIP_S = 1.6
CANCELLED = theme.blend(theme.LINE, theme.MUTED, 0.45)
"""Throttle and brake cancel each other, and only what is left of one reaches the desk."""
_OPPOSITES = {"throttle": "brake", "brake": "throttle"}
_SHADES = 12
_FAINTEST_PULSE = 2


@lru_cache(maxsize=512)
def _node(diameter_px: int, shade: int, rim: Colour) -> pygame.Surface:
    lit = theme.TEXT if shade >= 0 else INHIBITS
    return paint.disc(diameter_px, theme.blend(theme.BACKGROUND, lit, abs(shade) / _SHADES), rim)


@lru_cache(maxsize=128)
def _pulse(colour: Colour, shade: int, scale: float) -> tuple[Colour, pygame.Surface]:
    """The colour of a lit link, and the dot that runs along it."""
    share = min(1.0, shade / _SHADES)
    dot = paint.disc(round((3 + 4 * share) * scale), theme.blend(colour, theme.TEXT, 0.6), colour)
    return theme.blend(theme.PANEL, colour, 0.5 + 0.5 * share), dot


class Activity:
    """One tick's worth, worked out once for all the frames that show it."""

    def __init__(
        self,
        diagram: Diagram,
        levels: dict[str, float],
        selected: Selection = None,
        is_held: bool = False,
    ) -> None:
        """With no levels, the brain is at rest. A train that is held gets no throttle."""
        self._diagram, self.levels = diagram, levels
        self._nodes: list[tuple[pygame.Surface, tuple[float, float]]] = []
        self._bars: list[tuple[Colour, pygame.Rect]] = []
        self._pulses: list[tuple[int, Colour, pygame.Surface]] = []
        for name, node in diagram.layout.nodes.items():
            level = min(levels.get(name, 0.0), 1.0)  # a relu node has no upper bound
            diameter = diagram.diameters[name]
            is_live = name in diagram.live
            rim = theme.WARNING if name == selected else theme.MUTED if is_live else theme.LINE
            sprite = _node(diameter, round(level * _SHADES * (1 if is_live else 0.3)), rim)
            x, y = diagram.places[name]
            self._nodes.append((sprite, (x - diameter / 2 + 0.5, y - diameter / 2 + 0.5)))
            if levels and node.kind == "output":
                left, size = x + diameter / 2 + 3 * diagram.scale, diagram.text_px
                bar = pygame.Rect(left, y + 0.45 * size, 4 * size, 0.32 * size)
                opposed = max(0.0, levels.get(_OPPOSITES.get(name, ""), 0.0))
                opposed = 1.0 if is_held and name == "throttle" else opposed
                shares = {theme.LINE: 1.0, CANCELLED: level, theme.GOOD: level - min(opposed, 1.0)}
                self._bars += [
                    (colour, bar.move_to(width=bar.width * max(0.0, share)))
                    for colour, share in shares.items()
                ]
        if levels:
            sources = [min(levels.get(link.source, 0.0), 1.0) for link in diagram.links]
            carried = np.abs(diagram.strengths**2 * diagram.leads_anywhere * sources)
            for index in carried.argsort()[-PULSING_LINKS:].tolist():
                if (shade := round(_SHADES * carried.item(index) ** 0.5)) >= _FAINTEST_PULSE:
                    link = diagram.links[index]
                    colour = GAINED if link in diagram.gained else colour_of(link)
                    self._pulses.append((index, *_pulse(colour, shade, diagram.scale)))

    def draw(self, surface: pygame.Surface, time_s: float = 0.0, focus: Selection = None) -> None:
        """The links of the `focus` are traced out."""
        dots = []
        for index, colour, dot in self._pulses:
            curve = self._diagram.curves[index]
            if not self._diagram.links[index].delayed:
                pygame.draw.aalines(surface, colour, False, curve)
            point, share = divmod(
                (time_s / PULSE_TRIP_S + 0.618 * index) % 1 * (CURVE_POINTS - 1), 1
            )
            x, y = curve[int(point)].lerp(curve[int(point) + 1], share)
            dots.append((dot, (x - dot.width / 2 + 0.5, y - dot.height / 2 + 0.5)))
        if focus:
            self._trace_out(surface, focus)
        surface.fblits(dots + self._diagram.plates + self._nodes)
        for colour, bar in self._bars:
            surface.fill(colour, bar)

    def _trace_out(self, surface: pygame.Surface, focus: str | Link) -> None:
        diagram = self._diagram
        for index in diagram.links_of(focus):
            link, (xs, ys) = diagram.links[index], np.array(diagram.curves[index]).T
            colour = theme.blend(
                LOST if link in diagram.lost else colour_of(link), theme.TEXT, 0.35
            )
            paint.stroke(surface, colour, xs, ys, 2.6 * diagram.scale)
        if isinstance(focus, str):
            radius = diagram.diameters[focus] / 2 + 2.5 * diagram.scale
            pygame.draw.aacircle(surface, theme.WARNING, diagram.places[focus], radius)
