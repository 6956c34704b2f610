"""Several drivers approaching one spot together, each on a track of its own."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pygame

from railsim.analysis.story.passages import Passage, Spot
from railsim.sim.railway.cab import HANDLE_NOTICED
from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.glossary import Explanation, terms_in
from railsim.ui.playback.showcase import PLAYING_S, Lane, Showcase
from railsim.ui.text import blit_at, draw_text, shortened
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.aspects import aspect_badge
from railsim.ui.views.charts.axes import GRID, Axis
from railsim.ui.views.track.trains import OTHER_TRAIN, car_sprite

_SPECIES: tuple[Colour, ...] = (
    theme.RIVAL,
    (255, 170, 110),
    (130, 225, 200),
    (255, 140, 190),
    (220, 220, 130),
    (130, 155, 255),
)
_HANDLES = {
    1: ("throttle", (255, 170, 110)),
    0: ("coasting", theme.GOOD),
    -1: ("brake", (130, 155, 255)),
}
_TONES = {True: theme.GOOD, False: (255, 112, 112), None: theme.MUTED}
_LANDMARKS = {
    "station": ("Stop board", theme.TEXT),
    "signal": ("Red", theme.DANGER),
    "magnet": ("Magnet", theme.WARNING),
    "board": ("Speed limit", theme.TEXT),
    "origin": ("Start", theme.MUTED),
}
_PLATFORM_M = (-100.0, 10.0)
_NAMES_PX, _RESULTS_PX, _HEAD_PX, _FOOT_PX, _TALLEST_LANE_PX = 84, 156, 34, 20, 34


def species_colour(species: int) -> Colour:
    return _SPECIES[species % len(_SPECIES)]


class RaceView:
    def __init__(self) -> None:
        self._ground = paint.CachedPicture()
        self._rows: list[tuple[pygame.Rect, Lane]] = []  # in the window
        self._landmark, self._term = pygame.Rect(), ""
        self._trails: dict[int, list[tuple[float, float, Colour]]] = {}

    def draw(self, surface: pygame.Surface, showcase: Showcase) -> None:
        scale, spot, lanes = paint.scale_of(surface), showcase.spot, showcase.lanes
        right = max((_NAMES_PX + 60) * scale, surface.width - _RESULTS_PX * scale)
        x = Axis(*spot.span_m, (_NAMES_PX + 36 * (spot.test == "start")) * scale, right)
        area = surface.get_rect(top=_HEAD_PX * scale)
        area.height = surface.height - (_HEAD_PX + _FOOT_PX) * scale
        lanes = [] if showcase.is_lining_up else lanes
        lane_px = min(area.height / max(1, len(lanes)), _TALLEST_LANE_PX * scale)
        rows = [area.move_to(top=area.top + n * lane_px, height=lane_px) for n in range(len(lanes))]
        offset = surface.get_abs_offset()
        self._rows = [(row.move(offset), lane) for row, lane in zip(rows, lanes, strict=True)]

        def paint_ground(image: pygame.Surface, _: float) -> None:
            _paint_heading(image, spot, x, scale)
            for row, lane in zip(rows, lanes, strict=True):
                _paint_lane(image, row, lane, x, lane.entry.place == showcase.index, scale)
            self._landmark = _paint_landmark(image, spot, x, area, scale).move(offset)
            self._term = _LANDMARKS[spot.landmark][0]
            self._trails = {id(lane): _trail_of(lane.passage, x) for lane in lanes}

        self._ground.show(surface, (showcase.line_ups, len(rows), showcase.index), paint_ground)
        driven_s, is_over = showcase.driven_s if rows else 0.0, showcase.played_s >= PLAYING_S
        for row, lane in zip(rows, lanes, strict=True):
            passage, size = lane.passage, 11 * scale
            if len(passage.times_s):
                self._draw_train(
                    surface, row, lane, x, driven_s, lane.entry.place == showcase.index
                )
            is_settled = driven_s >= passage.settled_s - 1e-6
            text = passage.text if is_settled else f"later {passage.text}" * is_over
            tone = _TONES[passage.is_good]
            text = shortened(text, size, surface.width - right - 10 * scale)
            draw_text(surface, text, size, tone, midleft=(right + 8 * scale, row.centery))

    def lane_at(self, point: tuple[int, int]) -> Lane | None:
        return next((lane for row, lane in self._rows if row.collidepoint(point)), None)

    def explanations_at(self, point: tuple[int, int]) -> Sequence[Explanation]:
        if self._landmark.collidepoint(point):
            return terms_in(self._term)
        if not (lane := self.lane_at(point)):
            return ()
        if lane.entry.place is None:
            who = "One of the population when this champion was crowned."
        else:
            who = "The champion of that generation. Click to ride with it."
        told = Explanation(lane.entry.label, f"{who} Here it {lane.passage.text}.")
        return [told, *terms_in(f"{lane.entry.label} {lane.passage.text}")]

    def _draw_train(
        self,
        surface: pygame.Surface,
        row: pygame.Rect,
        lane: Lane,
        x: Axis,
        driven_s: float,
        is_shown: bool,
    ) -> None:
        passage, scale = lane.passage, paint.scale_of(surface)
        position_m = np.interp(passage.times_s[0] + driven_s, passage.times_s, passage.positions_m)
        front, rail_y = min(x.px(float(position_m)), x.high_px), _rail_y(row)
        for start, end, colour in self._trails[id(lane)]:
            if start < front:
                surface.fill(colour, (start, rail_y, min(end, front) - start + 1, 2 * scale))
        colour = theme.ACCENT if is_shown else OTHER_TRAIN
        if lane.entry.species is not None:
            colour = species_colour(lane.entry.species)
        height = max(3, round(min(0.62 * row.height, 16 * scale)))
        car = car_sprite((round(3.2 * height), height), colour)
        hidden = max(0, round(_NAMES_PX * scale - (front - car.width)))  # it slides into view
        surface.blit(car, (front - car.width + hidden, rail_y - height), (hidden, 0, *car.size))


def _rail_y(row: pygame.Rect) -> int:
    return round(row.top + 0.78 * row.height)


def _trail_of(passage: Passage, x: Axis) -> list[tuple[float, float, Colour]]:
    """Stretches of one use of the handle, in pixels."""
    uses = (np.sign(passage.handles) * (np.abs(passage.handles) >= HANDLE_NOTICED))[1:]
    edges = np.flatnonzero(np.diff(uses, prepend=2, append=2)).tolist()
    places = x.px(passage.positions_m).tolist()
    return [
        (places[first], places[last], _HANDLES[int(uses[first])][1])
        for first, last in pairwise(edges)
    ]


def _paint_heading(image: pygame.Surface, spot: Spot, x: Axis, scale: float) -> None:
    title = shortened(spot.title, 13 * scale, image.width - 290 * scale, True)
    place = draw_text(image, title, 13 * scale, bold=True, midleft=(8 * scale, 15 * scale))
    where = f"at km {spot.position_m / 1000:.1f}" if spot.position_m else ""
    draw_text(image, where, 11 * scale, theme.MUTED, midleft=place.move(7 * scale, 1).midright)
    right, y = image.width - 4 * scale, image.height - _FOOT_PX / 2 * scale
    for words, colour in reversed(_HANDLES.values()):
        right = draw_text(image, words, 10 * scale, colour, midright=(right, y)).left - 8 * scale
    length = f"{x.high - x.low:,.0f} m"
    draw_text(image, length, 10 * scale, theme.MUTED, midleft=(8 * scale, y))


def _paint_lane(
    image: pygame.Surface, row: pygame.Rect, lane: Lane, x: Axis, is_shown: bool, scale: float
) -> None:
    if is_shown:
        fill = theme.blend(theme.PANEL, theme.ACCENT, 0.14)
        pygame.draw.rect(image, fill, row, border_radius=round(4 * scale))
    tone = theme.TEXT if is_shown else theme.MUTED
    name = shortened(lane.entry.label, 11 * scale, (_NAMES_PX - 8) * scale, is_shown)
    draw_text(image, name, 11 * scale, tone, bold=is_shown, midleft=(8 * scale, row.centery))
    left = _NAMES_PX * scale
    image.fill(theme.LINE if is_shown else GRID, (left, _rail_y(row), x.high_px - left, 2 * scale))


def _paint_landmark(
    image: pygame.Surface, spot: Spot, x: Axis, area: pygame.Rect, scale: float
) -> pygame.Rect:
    """Returns where its name went."""
    term, colour = _LANDMARKS[spot.landmark]
    line = pygame.Rect(x.px(spot.position_m), area.top, max(1, round(scale)), area.height)
    if spot.landmark == "station":
        start, end = (x.px(spot.position_m + reach_m) for reach_m in _PLATFORM_M)
        image.fill((14, 15, 17), (start, area.top, end - start, area.height), pygame.BLEND_RGB_ADD)
    image.fill(colour, line)
    if spot.landmark == "signal":
        badge = aspect_badge(Aspect.RED, round(15 * scale))
    else:
        badge = paint.chip(term.lower(), round(9 * scale), theme.BACKGROUND, colour)
    return blit_at(image, badge, midtop=line.move(0, scale).midbottom)
