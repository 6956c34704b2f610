"""Limits and speeds against distance, as the track view and the debrief both draw them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

import numpy as np
import pygame

from railsim.scenarios.journey import Journey, PlacedEvent
from railsim.sim.compiler.records import Floats, Table
from railsim.ui import theme
from railsim.ui.text import label
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.charts.axes import Axis, draw_foot_label
from railsim.units import KMH_PER_MPS

LIMIT_FILL = theme.blend(theme.PANEL, theme.RAISED, 0.9)
LIMIT_LINE = theme.blend(theme.LINE, theme.TEXT, 0.42)
_MOST_LIMIT_STEPS = 160


def top_speed_kmh(journey: Journey) -> float:
    return float(journey.route.limits_mps.values.max()) * KMH_PER_MPS


def limit_steps(journey: Journey, x: Axis) -> tuple[Floats, Floats]:
    """The edges, in pixels, and the posted limits in km/h of the steps that are in view.

    Where steps are too many to draw, the lowest of each group stands for it, so none is lost.
    """
    starts_m, limits_mps = journey.route.limits_mps
    first = max(0, int(starts_m.searchsorted(x.low, "right")) - 1)
    last = max(first + 1, int(starts_m.searchsorted(x.high)))
    starts_m, limits_mps = starts_m[first:last], limits_mps[first:last]
    if len(starts_m) > _MOST_LIMIT_STEPS:
        cells = starts_m // ((x.high - x.low) / _MOST_LIMIT_STEPS)
        opens = np.flatnonzero(np.diff(cells, prepend=-1) + np.diff(cells, append=np.inf))
        starts_m, limits_mps = starts_m[opens], np.minimum.reduceat(limits_mps, opens)
    edges_m = np.append(starts_m, journey.route.length_m).clip(x.low, x.high)
    return x.px(edges_m), limits_mps * KMH_PER_MPS


def draw_limits(
    surface: pygame.Surface,
    journey: Journey,
    x: Axis,
    y: Axis,
    scale: float,
    are_labelled: bool = True,
) -> None:
    edges, limits_kmh = limit_steps(journey, x)
    lefts, tops = edges.round().tolist(), y.px(limits_kmh).round().tolist()
    outline = []
    for left, right, top in zip(lefts, lefts[1:], tops, strict=False):
        surface.fill(LIMIT_FILL, (left, top, right - left, y.low_px - top))
        outline += [(left, top), (right, top)]
    pygame.draw.lines(surface, LIMIT_LINE, False, outline, max(1, int(scale)))
    if not are_labelled:
        return
    free_x, before_kmh, is_crowded = 0.0, 0.0, len(tops) * 50 * scale > surface.width
    for left, right, top, kmh in zip(lefts, lefts[1:], tops, limits_kmh.tolist(), strict=False):
        if right - left > 28 * scale:
            words = label(f"{kmh:.0f}", round(10 * scale), theme.TEXT, True)
            surface.blit(words, (left + 4 * scale, top - words.height))
        elif kmh < before_kmh and left > free_x and not is_crowded:  # a short restriction
            words = label(f"{kmh:.0f}", round(10 * scale), theme.WARNING, True)
            place = words.get_rect(midtop=((left + right) / 2, min(top, y.low_px - words.height)))
            free_x = surface.blit(words, place).right + words.width / 2
        before_kmh = kmh


def draw_temporary_limits(
    surface: pygame.Surface, events: Iterable[PlacedEvent], x: Axis, y: Axis, scale: float
) -> None:
    for order in events:
        if order.kind == "speed_restriction" and order.position_m < x.high and order.end_m > x.low:
            left, right = x.px(max(order.position_m, x.low)), x.px(min(order.end_m, x.high))
            top = y.px(order.limit_mps * KMH_PER_MPS)
            surface.fill(theme.WARNING, (left, top, max(2, right - left), max(1, 2 * scale)))


def speeds_in_view(trace: Table, x: Axis, most: int) -> tuple[Floats, Floats]:
    """The positions and speeds in km/h to draw, from just before the view to just after it."""
    positions_m = trace["position_m"]
    first = max(0, bisect_left(positions_m, x.low) - 1)
    last = bisect_right(positions_m, x.high) + 1
    speeds_kmh = trace["speed_mps"][first:last] * KMH_PER_MPS
    return paint.thinned(positions_m[first:last], speeds_kmh, most)


def draw_speeds(
    surface: pygame.Surface,
    colour: Colour,
    speeds: tuple[Floats, Floats],
    axes: tuple[Axis, Axis],
    width_px: float,
) -> None:
    x, y = axes
    paint.stroke(surface, colour, x.px(speeds[0]), y.px(speeds[1].clip(0, y.high)), width_px)


def draw_distances(
    surface: pygame.Surface, journey: Journey, x: Axis, top: float, scale: float
) -> None:
    for distance_m in x.ticks(90 * scale, least_step=10):
        if 0 <= distance_m <= journey.route.length_m:
            place = x.px(distance_m)
            surface.fill(theme.LINE, (place, top, max(1, int(scale)), 3 * scale))
            text = f"{distance_m / 1000:g} km"
            draw_foot_label(surface, text, place, top + 2 * scale, scale, surface.width)
