"""A brain's layout fitted to a surface, and the parts of its picture that never move."""

from typing import NamedTuple

import numpy as np
import pygame

from railsim.analysis.wiring.anatomy import anatomy_of, label_of
from railsim.analysis.wiring.layout import lay_out
from railsim.analysis.wiring.rewiring import rewiring_between
from railsim.driving.brain import Brain, Link
from railsim.sim.compiler.records import Floats
from railsim.ui import theme
from railsim.ui.text import draw_text, font, shortened
from railsim.ui.theme import Colour
from railsim.ui.views import paint

EXCITES: Colour = theme.ACCENT
INHIBITS: Colour = (255, 140, 90)
GAINED: Colour = theme.GOOD
LOST: Colour = (255, 84, 132)
CURVE_POINTS = 25
MOST_LINKS_DRAWN = 400
MOST_LINKS_WITH_WEIGHTS = 40
"""Past this, a link shows its weight only when it is picked out."""
FEW_LOST = 4
WEIGHT_CLEARANCE = 5
Selection = str | Link | None

_REACH_PX = 5
_T = np.linspace(0.0, 1.0, CURVE_POINTS)[:, None]
_BEZIER = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])
_BRIEFLY = {"Distance to ": "To ", "Emergency brake": "Emergency"}


def colour_of(link: Link) -> Colour:
    return EXCITES if link.weight >= 0 else INHIBITS


class Contrast(NamedTuple):
    """Another brain, against which the links gained and lost are marked."""

    brain: Brain
    word_for_lost: str = "lost"


class Diagram:
    def __init__(
        self,
        brain: Brain,
        size: tuple[int, int],
        scale: float,
        contrast: Contrast | None = None,
        keeps_rows: bool = False,
    ) -> None:
        """Unless it `keeps_rows`, unused sensors are left out where room is short."""
        self.brain, self.size, self.scale, self.contrast = brain, size, scale, contrast
        drawn, self.gained, self.lost = rewiring_between(
            contrast.brain if contrast else brain, brain
        )
        rows_px = max(1.0, size[1] - 30 * scale)
        self.layout = lay_out(drawn, keeps_rows or rows_px >= 15 * scale * len(brain.sensors))
        self.live = anatomy_of(brain).live_nodes
        nodes = self.layout.nodes
        row_px = rows_px / max(5, sum(node.kind == "sensor" for node in nodes.values()))
        self.text_px = round(max(7, min(14 * scale, row_px / 1.12, size[0] / 36)))
        self.node_px = round(max(5, min(0.8 * row_px, 1.15 * self.text_px)))
        self._is_narrow = size[0] < 48 * self.text_px
        left, right = (self._margin(kind) for kind in ("sensor", "output"))
        self.area = pygame.FRect(left, 7 * scale, max(10, size[0] - left - right), rows_px)
        corner, extent = np.array(self.area.topleft), np.array(self.area.size)
        self.places = {
            name: pygame.Vector2(*(corner + extent * (node.x, node.y)))
            for name, node in nodes.items()
        }
        self.links = sorted(drawn.links, key=lambda link: abs(link.weight))[-MOST_LINKS_DRAWN:]
        controls = np.array([self.layout.curve(link) for link in self.links]).reshape(-1, 4, 2)
        self._points = corner + extent * (_BEZIER @ controls)
        self.curves = [list(map(pygame.Vector2, curve)) for curve in self._points.tolist()]
        sizes = np.abs([link.weight for link in self.links])
        # The root keeps a light link visible beside one ten times its weight.
        self.strengths: Floats = np.sqrt(sizes / sizes.max(initial=1e-9))
        self.leads_anywhere = np.array(
            [link.target in self.live and link not in self.lost for link in self.links], bool
        )
        self.plates: list[tuple[pygame.Surface, pygame.Rect]] = []  # words that go over links
        crowding = min(1.0, 4 / max(1, len(drawn.hidden)) ** 0.5)
        shares = {"sensor": 1.0, "hidden": 1.25 * crowding, "output": 1.5}
        self.diameters = {
            name: max(4, round(self.node_px * shares[node.kind])) for name, node in nodes.items()
        }

    def part_at(self, point: tuple[float, float]) -> Selection:
        """The node at a point, or else the nearest link. A sensor's or output's name counts too."""
        level_with = min(max(point[0], self.area.left), self.area.right), point[1]
        gaps = {name: place.distance_to(level_with) for name, place in self.places.items()}
        nearest = min(gaps, key=gaps.__getitem__)
        if gaps[nearest] <= self.diameters[nearest] / 2 + 3 * self.scale:
            return nearest
        starts, steps = self._points[:, :-1] - point, np.diff(self._points, axis=1)
        along = (-(starts * steps).sum(2) / ((steps**2).sum(2) + 1e-9)).clip(0, 1)
        reaches = np.linalg.norm(starts + along[..., None] * steps, axis=2).min(1)
        is_near = reaches.min(initial=np.inf) <= _REACH_PX * self.scale
        return self.links[int(reaches.argmin())] if is_near else None

    def links_of(self, part: Selection) -> list[int]:
        """The indexes of a node's links, or of one link."""
        if isinstance(part, Link):
            return [index for index, link in enumerate(self.links) if link == part]
        return [index for index, k in enumerate(self.links) if part in (k.source, k.target)]

    def paint(self, image: pygame.Surface, selected: Selection, brightness: float) -> None:
        """Links, names and the key. `plates` and nodes go over this, and over any pulses."""
        chosen = self.links_of(selected)
        fineness = 2 if self.scale < 1.4 else 1
        large = pygame.Surface((image.width * fineness, image.height * fineness), 0, image)
        large.fill(theme.PANEL)
        boldest_px = self.scale * min(3.2, 17 / max(1, len(self.links)) ** 0.5)
        faintest = min(0.6, max(0.44, 18 / max(1, len(self.links))))
        # Each node's strongest input stays bright, or a control could seem to be wired to nothing.
        chief = set({link.target: index for index, link in enumerate(self.links)}.values())
        marked = [i for i, k in enumerate(self.links) if k in self.gained or k in self.lost]
        for index in sorted(range(len(self.links)), key=(chosen or marked).__contains__):
            link, strength = self.links[index], self.strengths[index]
            colour = colour_of(link)
            share = brightness * (1.0 if index in chief else faintest + (1 - faintest) * strength)
            width_px = max((1.2 if index in chief else 0.7) * self.scale, boldest_px * strength)
            if selected is not None:
                share = 1.0 if index in chosen else 0.13
            elif index in marked:  # they stand out less as they crowd each other
                colour = GAINED if link in self.gained else LOST
                share = min(1.0, max(0.55, 3 / len(marked) ** 0.5))
                width_px = 1.7 * share * self.scale
                share *= 1.0 if link in self.gained or len(self.lost) <= FEW_LOST else 0.6
            elif not self.leads_anywhere[index]:
                share *= 0.5
            colour = theme.blend(theme.PANEL, colour, share)
            self._paint_link(large, index, colour, max(1, round(fineness * width_px)))
        pygame.transform.smoothscale(large, image.get_size(), image)
        self.plates = []
        self._paint_names(image, selected)
        room_for = int(self.area.w * self.area.h / (105 * self.scale) ** 2)
        room_for *= len(self.links) <= MOST_LINKS_WITH_WEIGHTS
        strongest = np.flatnonzero(self.leads_anywhere)[::-1][:room_for].tolist()
        self._place_weights(chosen[::-1] if selected else strongest)
        self._paint_key(image)

    def _name(self, name: str) -> str:
        text = label_of(self.brain, name)
        for long, short in _BRIEFLY.items() if self._is_narrow else ():
            text = text.replace(long, short)
        return text

    def _margin(self, kind: str) -> float:
        names = [self._name(name) for name, node in self.layout.nodes.items() if node.kind == kind]
        widths = [font(self.text_px, kind == "output").size(name)[0] for name in names]
        return max(widths, default=0) + self.node_px + 10 * self.scale

    def _paint_link(self, large: pygame.Surface, index: int, colour: Colour, width_px: int) -> None:
        link, fineness = self.links[index], large.width / self.size[0]
        points = [point * fineness for point in self.curves[index]]
        for step in range(0, CURVE_POINTS - 1, 2 if link.delayed or link in self.lost else 1):
            pygame.draw.aaline(large, colour, points[step], points[step + 1], width_px)
        middle = CURVE_POINTS // 2
        along = points[middle + 1] - points[middle]
        if not self.layout.runs_forward(link) and along:
            along.scale_to_length(width_px + 4 * self.scale * fineness)
            head = [points[middle] + along.rotate(angle) for angle in (0, 135, -135)]
            pygame.draw.polygon(large, colour, head)

    def _paint_names(self, image: pygame.Surface, selected: Selection) -> None:
        has_room = len(self.brain.hidden) * 150 * self.text_px**2 < self.area.w * self.area.h
        for name, node in self.layout.nodes.items():
            (x, y), gap = self.places[name], self.diameters[name] / 2 + 3 * self.scale
            text, size = self._name(name), self.text_px
            tone = theme.MUTED if name in self.live else theme.blend(theme.PANEL, theme.MUTED, 0.5)
            tone = theme.TEXT if name == selected else tone
            if node.kind == "sensor":
                draw_text(image, text, size, tone, midright=(x - gap, y))
            elif node.kind == "output":
                draw_text(image, text, size, bold=True, bottomleft=(x + gap, y + 0.3 * size))
            elif has_room or name == selected:
                small = round(0.82 * size)
                plate = paint.chip(shortened(text, small, 9 * small, True), small, tone)
                self.plates.append((plate, plate.get_rect(midtop=(x, y + gap - 2 * self.scale))))

    def _place_weights(self, indexes: list[int]) -> None:
        """Each weight goes at the first spot along its link that nothing else has taken."""
        taken, clear_px = [place for _, place in self.plates], 2 * WEIGHT_CLEARANCE * self.scale
        for name, diameter in self.diameters.items():
            taken.append(pygame.Rect(0, 0, diameter, diameter).move_to(center=self.places[name]))
        for index in indexes:
            link = self.links[index]
            text = f"{link.weight:+.2f}".replace("-", "−")
            plate = paint.chip(text, round(0.82 * self.text_px), colour_of(link), theme.BACKGROUND)
            spots = [self.curves[index][point] for point in (12, 10, 14, 8, 16, 6, 18, 4, 20)]
            for place in (plate.get_rect(center=spot) for spot in spots):
                if place.inflate(clear_px, clear_px).collidelist(taken) < 0:
                    taken.append(place)
                    self.plates.append((plate, place))
                    break

    def _paint_key(self, image: pygame.Surface) -> None:
        size, y = min(10 * self.scale, image.width / 32), image.height - 11 * self.scale
        entries = [("+ excites", EXCITES), ("− inhibits", INHIBITS)]
        if self.gained:
            entries.append((f"{len(self.gained)} gained", GAINED))
        if self.lost and self.contrast:
            entries.append((f"{len(self.lost)} {self.contrast.word_for_lost}", LOST))
        if any(link.delayed for link in self.brain.links):
            entries.append(("dashed: a tick later", theme.MUTED))
        if hidden := len(self.brain.sensors.keys() - self.places.keys()):
            entries.append((f"{hidden} unused", theme.MUTED))
        x = 10 * self.scale
        for text, colour in entries:
            x = draw_text(image, text, size, colour, midleft=(x, y)).right + size
        count = len(self.brain.links)
        text = f"{MOST_LINKS_DRAWN} of " * (count > MOST_LINKS_DRAWN) + f"{count} links"
        if x + font(round(size)).size(text)[0] < image.width - 10 * self.scale:
            draw_text(image, text, size, theme.MUTED, midright=(image.width - 10 * self.scale, y))
