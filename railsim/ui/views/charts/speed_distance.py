"""Whole runs laid over each other, on the route's limits, signals and stations."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from railsim.driving.incidents import incidents_of
from railsim.scenarios.journey import Journey
from railsim.sim.compiler.records import Table
from railsim.sim.scenario import Aspect
from railsim.ui import theme
from railsim.ui.text import blit_at, draw_text, label, minutes_and_seconds
from railsim.ui.theme import Colour
from railsim.ui.views import aspects, paint
from railsim.ui.views.charts import speed_plot
from railsim.ui.views.charts.axes import GRID, Axis, draw_legend, draw_levels
from railsim.units import KMH_PER_MPS

MIN_SPAN_M = 150.0
_SNAP_PX = 9


class Curve(NamedTuple):
    label: str
    trace: Table
    colour: Colour


def aspects_met(journey: Journey, trace: Table) -> Table:
    """The most restrictive aspect that each signal showed while it was in a run's sight."""
    seen = trace["signal_in_sight"]
    met = np.full(len(journey.scenario.signals), Aspect.GREEN + 1)
    np.minimum.at(met, trace["signal_index"][seen], trace["aspect"][seen])
    met[journey.scenario.signals["is_dark"] & (met <= Aspect.GREEN)] = aspects.DARK
    return np.where(met > Aspect.GREEN, aspects.UNSEEN, met)[: len(journey.signals)]


class SpeedDistanceChart:
    """The first curve is the subject: the signals and incidents shown are the ones it met."""

    def __init__(self, journey: Journey, curves: Sequence[Curve]) -> None:
        self._journey, self._curves, self._trace = journey, curves, curves[0].trace
        self._incidents = incidents_of(journey, self._trace)
        self._picture = paint.CachedPicture()
        self._whole_m = journey.route.length_m * 1.01 + 25
        self._left_m, self._span_m = 0.0, self._whole_m
        self._x = self._y = Axis(0.0, 1.0, 0.0, 1.0)
        self._scale = 1.0

    def zoom_by(self, factor: float, pixel_x: float) -> None:
        """Zoom in by `factor`, about the place under `pixel_x`."""
        share = (pixel_x - self._x.low_px) / (self._x.high_px - self._x.low_px)
        span_m = min(max(self._span_m / factor, MIN_SPAN_M), self._whole_m)
        self._left_m += share * (self._span_m - span_m)
        self._span_m = span_m
        self.pan_by(0)

    def pan_by(self, pixels: float) -> None:
        """Drag the route to the right."""
        left_m = self._left_m - pixels / self._x.px_per_unit
        self._left_m = min(max(left_m, 0.0), self._whole_m - self._span_m)

    def tick_at(self, pixel_x: float) -> int:
        gaps = {each.tick: abs(self._place(each.tick)[0] - pixel_x) for each in self._incidents}
        if gaps and min(gaps.values()) <= _SNAP_PX * self._scale:
            return min(gaps, key=gaps.__getitem__)
        return _tick_reaching(self._trace, self._x.value_at(pixel_x))

    def draw(self, surface: pygame.Surface, pointer: tuple[float, float] | None = None) -> None:
        self._picture.show(surface, (self._left_m, self._span_m), self._paint)
        if pointer and self._x.low_px <= pointer[0] <= self._x.high_px:
            self._draw_read_out(surface, pointer[0])

    def _place(self, tick: int) -> tuple[float, float]:
        state = self._trace[tick]
        return self._x.px(state.position_m), self._y.px(state.speed_mps * KMH_PER_MPS)

    def _paint(self, image: pygame.Surface, scale: float) -> None:
        size = max(2, image.width - 52 * scale), max(2, image.height - 90 * scale)
        plot, self._scale = pygame.Rect((38 * scale, 46 * scale), size), scale
        fastest_kmh = max(curve.trace["speed_mps"].max() for curve in self._curves) * KMH_PER_MPS
        top_kmh = max(speed_plot.top_speed_kmh(self._journey), fastest_kmh)
        self._x = x = Axis(self._left_m, self._left_m + self._span_m, plot.left, plot.right)
        self._y = y = Axis(0.0, top_kmh * (1 + 16 * scale / plot.height), plot.bottom, plot.top)

        corner = 10 * scale, 7 * scale
        title = draw_text(image, "Speed, km/h", 12 * scale, bold=True, topleft=corner)
        entries = [(curve.label, curve.colour) for curve in self._curves]
        entries += [
            ("Limit", speed_plot.LIMIT_LINE),
            ("Incident" * bool(self._incidents), theme.DANGER),
        ]
        room = pygame.FRect(title.topright, (plot.right - title.right, title.height))
        draw_legend(image, entries, room, scale)
        draw_levels(image, plot, y, scale)
        speed_plot.draw_limits(image, self._journey, x, y, scale, are_labelled=False)
        speed_plot.draw_temporary_limits(image, self._journey.events, x, y, scale)
        self._paint_stations(image, plot, scale)
        self._paint_signals(image, plot.bottom + 13 * scale, scale)
        speed_plot.draw_distances(image, self._journey, x, plot.bottom + 24 * scale, scale)
        image.set_clip(plot.inflate(8 * scale, 10 * scale))
        for curve in reversed(self._curves):
            speeds = speed_plot.speeds_in_view(curve.trace, x, 2 * plot.width)
            speed_plot.draw_speeds(image, curve.colour, speeds, (x, y), 2 * scale)
        for incident in self._incidents:
            mark = paint.disc(round(11 * scale), theme.DANGER, theme.TEXT)
            blit_at(image, mark, center=self._place(incident.tick))
        image.set_clip(None)

    def _paint_stations(self, image: pygame.Surface, plot: pygame.Rect, scale: float) -> None:
        free_x, inside = 0.0, image.get_rect().inflate(-16 * scale, 0)
        stops_m = self._journey.route.stops_m.tolist()
        for stop_m, name in zip(stops_m, self._journey.station_names, strict=True):
            if self._x.low <= stop_m <= self._x.high:
                x = self._x.px(stop_m)
                image.fill(theme.LINE, (x, plot.top, max(1, int(scale)), plot.height))
                words = label(name, round(10 * scale), theme.MUTED)
                place = words.get_rect(midbottom=(x, plot.top - scale)).clamp(inside)
                if place.left >= free_x:
                    image.blit(words, place)
                    free_x = place.right + 6 * scale

    def _paint_signals(self, image: pygame.Surface, y: float, scale: float) -> None:
        image.fill(GRID, (self._x.low_px, y, self._x.high_px - self._x.low_px, 1))
        places_m = self._journey.signals["position_m"]
        met = aspects_met(self._journey, self._trace)
        shown = np.flatnonzero((self._x.low <= places_m) & (places_m <= self._x.high))
        room_px = (self._x.high_px - self._x.low_px) / max(1, len(shown))
        for index in shown[np.argsort(-met[shown], kind="stable")]:  # reds go on top
            least_px = (13 if met[index] in (Aspect.RED, aspects.DARK) else 5) * scale
            size_px = min(16 * scale, max(least_px, 0.7 * room_px))
            badge = aspects.aspect_badge(int(met[index]), round(size_px))
            blit_at(image, badge, center=(self._x.px(places_m[index]), y))

    def _draw_read_out(self, surface: pygame.Surface, pixel_x: float) -> None:
        tick, scale = self.tick_at(pixel_x), self._scale
        texts = [(each.text, theme.DANGER) for each in self._incidents if each.tick == tick]
        position_m = self._trace[tick].position_m if texts else self._x.value_at(pixel_x)
        x, top = self._x.px(position_m), self._y.high_px
        limit_kmh = self._journey.route.limits_mps.step_at(np.array(position_m)) * KMH_PER_MPS
        texts.insert(0, (f"{position_m / 1000:.2f} km, limit {limit_kmh:.0f}", theme.TEXT))
        for curve in self._curves:
            if position_m <= curve.trace[-1].position_m:
                state = curve.trace[_tick_reaching(curve.trace, position_m)]
                text = f"{state.speed_mps * KMH_PER_MPS:.0f} km/h"
                if "time_s" in (curve.trace.dtype.names or ()):  # a planned run has no clock
                    text += f" at {minutes_and_seconds(state.time_s)}"
                texts.append((text, curve.colour))
        surface.fill(theme.TEXT, (x, top, 1, self._y.low_px - top))
        side, offset = ("topleft", 6) if x < surface.width / 2 else ("topright", -6)
        for text, colour in texts:
            plate = paint.chip(text, round(paint.SMALL_PX * scale), colour, theme.BACKGROUND)
            top = blit_at(surface, plate, **{side: (x + offset * scale, top)}).bottom + 1


def _tick_reaching(trace: Table, position_m: float) -> int:
    return min(bisect_left(trace["position_m"], position_m), len(trace) - 1)
