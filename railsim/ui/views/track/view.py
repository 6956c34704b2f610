"""The side view: the line above, and the limits and the speed so far beneath it."""

import numpy as np
import pygame

from railsim.ui import theme
from railsim.ui.glossary import Explanation, explain
from railsim.ui.playback.moment import Moment
from railsim.ui.text import blit_at
from railsim.ui.views import paint
from railsim.ui.views.charts import speed_plot
from railsim.ui.views.charts.axes import Axis
from railsim.ui.views.track import events, landscape, lineside, trains
from railsim.ui.views.track.notices import notices_of
from railsim.ui.views.track.scene import Scene, scene_of
from railsim.ui.views.track.terms import terms_at
from railsim.units import KMH_PER_MPS

MIN_SPAN_M, DEFAULT_SPAN_M = 200.0, 2400.0
TRAIN_PLACE = 0.3
"""The share of the view that lies behind the front of the train."""
_ZOOM_EASING = 0.3
_END_MARGIN = 0.03


class TrackView:
    def __init__(self) -> None:
        self._span_m = self._wanted_span_m = DEFAULT_SPAN_M
        self._widest_m = np.inf
        self._shown: tuple[Scene, int] | None = None  # with the row at which the chart ends
        self._overview, self._whole_limits = paint.CachedPicture(), paint.CachedPicture()

    def zoom_by(self, factor: float) -> None:
        """Above 1 is closer, down to one platform. Below 1 is wider, up to the whole route."""
        span_m = min(self._wanted_span_m, self._widest_m) / factor
        self._wanted_span_m = min(max(span_m, MIN_SPAN_M), self._widest_m)

    def draw(self, surface: pygame.Surface, moment: Moment) -> None:
        (width, height), scale = surface.get_size(), paint.scale_of(surface)
        if min(width, height) < 60 * scale:
            surface.fill(theme.PANEL)
            return
        x = self._follow(moment, width, scale)
        overview_px = round(14 * scale) if height > 135 * scale else 0
        scene_px = round(0.58 * (height - overview_px))
        scene = scene_of(surface.subsurface(0, 0, width, scene_px), moment, x, scale)
        landscape.draw_backdrop(scene)
        trains.draw_beam(scene)
        landscape.draw_ground(scene)
        lineside.draw_junctions(scene)
        notices = notices_of(scene)
        lineside.draw_stations(scene, keep_clear=[notice.place for notice in notices])
        landscape.draw_gradients(scene, keep_clear=lineside.draw_signals(scene))
        events.draw_events(scene)
        trains.draw_trains(scene)
        surface.fblits([notice[:2] for notice in notices])
        chart = surface.subsurface(0, scene_px, width, height - scene_px - overview_px)
        self._draw_chart(chart, moment, x, scale)
        self._shown = scene, height - overview_px
        if overview_px:
            strip = surface.subsurface(0, height - overview_px, width, overview_px)
            self._draw_overview(strip, moment, x, scale)

    def explanations_at(self, point: tuple[float, float]) -> list[Explanation]:
        """Of whatever was last drawn at a point of the window."""
        if not self._shown:
            return []
        scene, chart_end = self._shown
        x, y = pygame.Vector2(point) - scene.surface.get_abs_offset()
        if y >= scene.surface.height:
            terms = ["Speed graph", "Speed limit"] if y < chart_end else ["Route map"]
        else:
            noticed = [each.term for each in notices_of(scene) if each.place.collidepoint(x, y)]
            terms = noticed or terms_at(scene, (x, y))
        return [explain(term) for term in terms]

    def _follow(self, moment: Moment, width: int, scale: float) -> Axis:
        length_m, train_m = (
            moment.journey.route.length_m,
            moment.setup.train_length_m,
        )
        self._widest_m = (length_m + 2 * train_m) / (1 - 2 * _END_MARGIN)
        wanted_m = min(self._wanted_span_m, self._widest_m)
        ratio = wanted_m / min(self._span_m, self._widest_m)
        self._span_m = wanted_m if abs(ratio - 1) < 0.01 else wanted_m / ratio ** (1 - _ZOOM_EASING)
        span_m = self._span_m
        behind_m = max(TRAIN_PLACE * span_m, min(1.25 * train_m, 0.7 * span_m))
        spare_m = train_m + _END_MARGIN * span_m
        left_m = min(max(moment.position_m - behind_m, -spare_m), length_m + spare_m - span_m)
        return Axis(left_m, left_m + span_m, 0.0, width)

    def _draw_chart(self, chart: pygame.Surface, moment: Moment, x: Axis, scale: float) -> None:
        journey, floor_y = moment.journey, chart.height - round(15 * scale)
        headroom = 11 * scale / max(4.0, floor_y - 14 * scale)  # for the top limit's label
        y = Axis(0.0, speed_plot.top_speed_kmh(journey) * (1 + headroom), floor_y, 3 * scale)

        def paint_limits(image: pygame.Surface, _: float) -> None:
            speed_plot.draw_limits(image, journey, x, y, scale)
            speed_plot.draw_distances(image, journey, x, floor_y, scale)

        if self._span_m == self._widest_m:  # the busiest view is also the one that stands still
            self._whole_limits.show(chart, journey, paint_limits)
        else:
            chart.fill(theme.PANEL)
            paint_limits(chart, scale)
        orders = events.known_events(moment, "speed_restriction")
        speed_plot.draw_temporary_limits(chart, orders, x, y, scale)
        _draw_speed(chart, moment, x, y, scale)

    def _draw_overview(
        self, strip: pygame.Surface, moment: Moment, view: Axis, scale: float
    ) -> None:
        """The whole route as a line of stops, with the part in view marked."""
        route, y = moment.journey.route, strip.height // 2
        x = Axis(0.0, route.length_m, 12 * scale, strip.width - 12 * scale)
        here, thickness = x.px(moment.position_m), 2 * round(scale)
        left, right = (round(x.px(min(max(end, 0.0), x.high))) for end in (view.low, view.high))

        def paint_route(image: pygame.Surface, _: float) -> None:
            window = left - 4 * scale, y - 5 * scale, right - left + 8 * scale, 10 * scale
            pygame.draw.rect(image, theme.RAISED, window, border_radius=round(4 * scale))
            image.fill(theme.LINE, (x.low_px, y - thickness / 2, x.high_px - x.low_px, thickness))
            image.fill(theme.ACCENT, (x.low_px, y - thickness / 2, here - x.low_px, thickness))
            for stop_x in x.px(np.append(0.0, route.stops_m)).tolist():
                rim = theme.ACCENT if stop_x <= here else theme.MUTED
                stop = paint.disc(2 * round(3.5 * scale), theme.PANEL, rim)
                blit_at(image, stop, center=(stop_x, y))

        self._overview.show(strip, (moment.journey, left, right, round(here)), paint_route)
        for position_m, colour in ((moment.ghost_m, theme.RIVAL), (moment.position_m, theme.TEXT)):
            if position_m is not None:
                dot = paint.disc(2 * round(3.5 * scale), colour)
                blit_at(strip, dot, center=(x.px(position_m), y))


def _draw_speed(surface: pygame.Surface, moment: Moment, x: Axis, y: Axis, scale: float) -> None:
    speed_kmh = moment.speed_mps * KMH_PER_MPS
    positions_m, speeds_kmh = speed_plot.speeds_in_view(moment.trace[: moment.tick + 1], x, 300)
    speeds = np.append(positions_m, moment.position_m), np.append(speeds_kmh, speed_kmh)
    speed_plot.draw_speeds(surface, theme.ACCENT, speeds, (x, y), 2 * scale)
    is_speeding = moment.next_state.overspeed_s > moment.state.overspeed_s
    colour = theme.DANGER if is_speeding else theme.ACCENT
    here = x.px(moment.position_m), y.px(min(speed_kmh, y.high))
    dot = blit_at(surface, paint.disc(round(8 * scale), colour, theme.TEXT), center=here)
    side = "bottomright" if dot.left > 70 * scale else "bottomleft"  # clear of the limits to come
    place = dot.centerx + (8 if side == "bottomleft" else -8) * scale, y.low_px - scale
    plate = paint.chip(f"{speed_kmh:.0f} km/h", round(11 * scale), colour, theme.BACKGROUND)
    blit_at(surface, plate, **{side: place})
