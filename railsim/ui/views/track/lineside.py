"""Stations, junctions, signals and the equipment between the rails."""

from functools import lru_cache

import numpy as np
import pygame

from railsim.sim.scenario import BUFFER_GAP_M, MAGNET_DISTANCE_M, Aspect
from railsim.ui import theme
from railsim.ui.text import blit_at, draw_text
from railsim.ui.theme import Colour
from railsim.ui.views import aspects, paint
from railsim.ui.views.track.landscape import RAIL
from railsim.ui.views.track.scene import Scene

PLATFORM_SPARE_M = 15.0
_STATION: Colour = (104, 120, 146)
NAMEBOARD: Colour = (30, 62, 112)
_POST = theme.blend(theme.LINE, RAIL, 0.5)


def draw_stations(scene: Scene, keep_clear: list[pygame.Rect]) -> None:
    journey, surface, unit = scene.moment.journey, scene.surface, scene.unit
    stops_m = np.append(0.0, journey.route.stops_m)
    names = (journey.origin_name, *journey.station_names)
    length_m = float(journey.scenario.setup.train_length_m) + 2 * PLATFORM_SPARE_M
    width, free_x = max(length_m * scene.x.px_per_unit, 8 * unit), 0.0
    for index in scene.in_view(stops_m, length_m):
        right = scene.x.px(stops_m.item(index) + PLATFORM_SPARE_M)
        middle = (max(right - width, 0) + min(right, surface.width)) / 2
        y = scene.rail_y(middle)
        if width > 16 * unit:
            _draw_platform(scene, right - width, right)
        else:
            surface.fill(_STATION, (right - width, y - 4 * unit, width, 4 * unit))
            surface.fill(_STATION, (middle, y - 28 * unit, max(1, unit), 28 * unit))
        size_px = round(paint.SMALL_PX * scene.scale)
        board = paint.chip(names[index], size_px, theme.TEXT, NAMEBOARD)
        place = board.get_rect(midbottom=(middle, y - 28 * unit)).clamp(surface.get_rect())
        if (covered := place.collidelist(keep_clear)) >= 0:
            place.top = keep_clear[covered].bottom + 1
        if 0 < right < surface.width + width and place.left >= free_x:
            free_x = surface.blit(board, place).right + 4 * scene.scale
        if index and width > 70 * unit:
            x, y = scene.foot(stops_m[index])
            surface.fill(theme.TEXT, (x, y - 14 * unit, max(1, unit), 14 * unit))
            sign = paint.chip("S", round(7 * unit), theme.BACKGROUND, theme.TEXT)
            blit_at(surface, sign, bottomleft=(x, y - 12 * unit))
    x, y = scene.foot(journey.route.length_m + BUFFER_GAP_M)
    if x < surface.width:
        pygame.draw.polygon(surface, _POST, [(x, y), (x, y - 9 * unit), (x + 9 * unit, y)])
        surface.fill(theme.DANGER, (x, y - 10 * unit, 3 * unit, 5 * unit))


def _draw_platform(scene: Scene, left: float, right: float) -> None:
    """The platform, and a canopy on pillars."""
    unit = scene.unit
    xs = np.linspace(left, right - unit, max(2, round((right - left) / (34 * unit))))
    ys = scene.rail_y(xs)
    for x, y in paint.points_of(xs, ys):
        scene.surface.fill(_STATION, (x, y - 25 * unit, max(1, unit), 25 * unit))
    for height, thickness in ((25, 3), (2.5, 5)):
        edge = paint.points_of(xs, ys - height * unit)
        pygame.draw.lines(scene.surface, _STATION, False, edge, max(1, round(thickness * unit)))


def draw_junctions(scene: Scene) -> None:
    """A loop runs beside the line and rejoins it; a branch leaves for good."""
    for junction in scene.moment.journey.junctions:
        left, right = scene.x.px(junction.start_m), scene.x.px(junction.end_m)
        if right < 0 or left > scene.surface.width:
            continue
        shares = np.array([0.0, 0.16, 0.84, 1.0])
        xs = left + shares * max(right - left, 8 * scene.unit)
        rises = np.array([0, 7, 7, 0] if junction.is_loop else [0, 3, 11, 12]) * scene.unit
        is_taken = junction.diverges and _is_known(scene, junction.signal_index)
        colour = theme.TEXT if is_taken else _POST
        paint.stroke(scene.surface, colour, xs, scene.rail_y(xs) - rises, 1.6 * scene.scale)
        if right - left > 60 * scene.scale:
            text = ("Loop" if junction.is_loop else "Junction") + (
                ", diverging" if is_taken else ""
            )
            x = (left + right) / 2
            place = x, scene.rail_y(x) - 12 * scene.unit
            plate = paint.chip(text, round(10 * scene.scale), theme.TEXT)
            blit_at(scene.surface, plate, midbottom=place)


def _is_known(scene: Scene, signal_index: int) -> bool:
    moment = scene.moment
    seen_up_to = moment.state.signal_index + moment.state.signal_in_sight
    return not moment.is_hand_driven or bool(signal_index < seen_up_to)


def signals_shown(scene: Scene, indexes: range) -> list[int]:
    """What each of some signals is drawn as showing."""
    moment, part = scene.moment, slice(indexes.start, indexes.stop)
    if moment.is_hand_driven:
        next_index, shown = moment.state.signal_index, aspects.next_signal_shown(moment)
        return [shown if index == next_index else aspects.UNSEEN for index in indexes]
    true = moment.aspects[part]
    return list(np.where(moment.journey.signals["is_dark"][part], aspects.DARK, true).tolist())


def draw_signals(scene: Scene) -> list[pygame.Rect]:
    """Returns where it wrote under the line."""
    signals = scene.moment.journey.signals
    indexes = scene.in_view(signals["position_m"], 250.0)
    part = signals[indexes.start : indexes.stop]
    xs = scene.x.px(part["position_m"])
    spacing_px = scene.moment.journey.route.length_m / max(1, len(signals)) * scene.x.px_per_unit
    size = round(min(17 * scene.unit, max(6 * scene.scale, 0.45 * spacing_px)))
    sprites = []
    feet = paint.points_of(xs, scene.rail_y(xs))
    rows = zip(indexes, feet, signals_shown(scene, indexes), part["diverges"].tolist(), strict=True)
    for index, (x, y), aspect, diverges in rows:
        is_plain = aspect in (Aspect.GREEN, aspects.UNSEEN)
        size_px = size if is_plain else max(size, round(11 * scene.scale))
        sprite = _signal(aspect, size_px, diverges and _is_known(scene, index))
        sprites.append((is_plain, sprite, (x - sprite.width / 2, y - sprite.height)))
    scene.surface.fblits([each[1:] for each in sorted(sprites, key=lambda each: -each[0])])
    if not shows_equipment(scene):
        return []
    return [label for index in indexes for label in _draw_equipment(scene, index)]


def shows_equipment(scene: Scene) -> bool:
    return MAGNET_DISTANCE_M * scene.x.px_per_unit > 30 * scene.scale


def shows_failed(scene: Scene, index: int) -> bool:
    moment = scene.moment
    is_known = index < moment.state.magnet_index or not moment.is_hand_driven
    return is_known and bool(moment.journey.signals[index].magnet_failed)


@lru_cache(maxsize=64)
def _signal(aspect: int, size_px: int, has_route_indicator: bool) -> pygame.Surface:
    sprite = pygame.Surface((2 * size_px, round(2.9 * size_px)), pygame.SRCALPHA)
    post_px, head_y = max(1, size_px // 8), round(0.6 * size_px)
    sprite.fill(_POST, (size_px - post_px // 2, head_y, post_px, sprite.height))
    blit_at(sprite, aspects.aspect_badge(aspect, size_px), midtop=(size_px, head_y))
    for lamp in range(3 * has_route_indicator):
        place = size_px * (1 - 0.2 * lamp), size_px * (0.48 - 0.18 * lamp)
        blit_at(sprite, paint.disc(max(2, size_px // 4), theme.TEXT), center=place)
    return sprite


def _draw_equipment(scene: Scene, index: int) -> list[pygame.Rect]:
    surface, scale, signal = scene.surface, scene.scale, scene.moment.journey.signals[index]
    is_close, has_failed = scene.x.px_per_unit > 1.2 * scale, shows_failed(scene, index)
    x, y = scene.foot(signal.position_m - MAGNET_DISTANCE_M)
    colour, labels = theme.DANGER if has_failed else theme.WARNING, []
    surface.fill(colour, (x, y + scale, 7 * scale, 3 * scale))
    if has_failed or is_close:
        text, place = "AWS failed" if has_failed else "AWS", (x + 10 * scale, y + 7 * scale)
        labels.append(draw_text(surface, text, 9 * scale, colour, midleft=place))
    if scene.moment.setup.tpws:
        x, y = scene.foot(signal.tpws_m)
        for bar in range(1, 4):
            surface.fill(theme.ACCENT, (x - 3 * bar * scale, y + scale, 2 * scale, 4 * scale))
        if is_close:
            place = x - 12 * scale, y + 7 * scale
            labels.append(draw_text(surface, "TPWS", 9 * scale, theme.ACCENT, midright=place))
    return labels
