"""Some of a population, each on a track of its own, driving one route against the clock."""

from typing import TYPE_CHECKING

import numpy as np
import pygame

from railsim.sim.state import Outcome
from railsim.ui import theme
from railsim.ui.text import draw_text, label, shortened
from railsim.ui.theme import Colour
from railsim.ui.views import paint
from railsim.ui.views.charts.axes import GRID, Axis
from railsim.ui.views.track.trains import car_sprite

if TYPE_CHECKING:
    from railsim.evolution.race import Race, Racer

RACE_S, REST_S = 7.0, 2.0
"""Real time for which a race plays, and for which its result then stands."""
_SPECIES: tuple[Colour, ...] = (
    theme.ACCENT,
    theme.RIVAL,
    (255, 170, 110),
    (130, 225, 200),
    (255, 140, 190),
    (220, 220, 130),
    (130, 155, 255),
    (215, 222, 235),
)
_ENDINGS = {
    Outcome.ARRIVED: ("arrived", theme.GOOD),
    Outcome.CRASHED: ("crashed", theme.DANGER),
    Outcome.OUT_OF_TIME: ("too slow", theme.MUTED),
    Outcome.SERVICE_FAILED: ("failed", theme.MUTED),
}


def species_colour(species: int) -> Colour:
    return _SPECIES[species % len(_SPECIES)]


class RaceView:
    def __init__(self) -> None:
        self.race: Race | None = None
        self._played_s = 0.0
        self._course = paint.CachedPicture()

    def update(self, newest: "Race | None", elapsed_s: float) -> None:
        """A race plays to its end before the newest takes its place."""
        self._played_s += elapsed_s
        if self.race is None or self._played_s > RACE_S + REST_S:
            self.race, self._played_s = newest, 0.0

    def draw(self, surface: pygame.Surface, is_evolving: bool) -> None:
        scale, race = paint.scale_of(surface), self.race
        if race is None:
            when = "in a moment" if is_evolving else "when the run is continued"
            text = f"The population's trains will race here {when}."
            surface.fill(theme.PANEL)
            draw_text(surface, text, 13 * scale, theme.MUTED, center=surface.get_rect().center)
            return
        # Beginners get nowhere, so the course is only as long as the best of them needs.
        furthest_m = max(racer.positions_m[-1] for racer in race.racers)
        stop = min(int(race.stops_m.searchsorted(furthest_m)), len(race.stops_m) - 1)
        x = Axis(0.0, race.stops_m[stop], 52 * scale, max(53 * scale, surface.width - 62 * scale))
        lanes = Axis(-1, len(race.racers) - 1, 40 * scale, surface.height - 4 * scale)
        key = id(race), race.generation
        self._course.show(
            surface, key, lambda image, _: _paint_course(image, race, x, lanes, scale)
        )
        time_s = self._played_s / RACE_S * max(racer.times_s[-1] for racer in race.racers)
        for lane, racer in enumerate(race.racers):
            _draw_racer(
                surface, racer, time_s, (x, lanes.px(float(lane)), lanes.px_per_unit), scale
            )


def _paint_course(image: pygame.Surface, race: "Race", x: Axis, lanes: Axis, scale: float) -> None:
    heading = f"Generation {race.generation:,} on one route"
    title = draw_text(image, heading, 12 * scale, bold=True, topleft=(10 * scale, 6 * scale))
    room = pygame.FRect(title.topright, (image.width - title.right - 10 * scale, title.height))
    corner = room.midright
    for text, colour in (("× red passed", theme.DANGER), ("● stop made", theme.GOOD)):
        place = draw_text(image, text, 11 * scale, colour, midright=corner)
        corner = place.left - 14 * scale, place.centery
    caption = (
        "The leaders of its species, fittest first, then some newborn. Each species has a colour."
    )
    caption = shortened(caption, 11 * scale, room.width - 190 * scale)
    draw_text(image, caption, 11 * scale, theme.MUTED, midleft=room.move(10 * scale, 0).midleft)
    for lane in range(len(race.racers)):
        image.fill(GRID, (10 * scale, lanes.px(float(lane)), x.high_px - 10 * scale, max(1, scale)))
    free_x = 0.0
    for stop_m, name in zip(race.stops_m.tolist(), race.station_names, strict=True):
        if stop_m <= x.high:
            post = x.px(stop_m), lanes.low_px, max(1, scale), lanes.high_px - lanes.low_px
            image.fill(theme.LINE, post)
            words = label(name, round(10 * scale), theme.MUTED)
            place = words.get_rect(midbottom=post[:2]).clamp(image.get_rect())
            if place.left >= free_x:
                free_x = image.blit(words, place).right + 6 * scale


def _draw_racer(
    surface: pygame.Surface,
    racer: "Racer",
    time_s: float,
    lane: tuple[Axis, float, float],
    scale: float,
) -> None:
    x, y, lane_px = lane
    position_m = float(np.interp(time_s, racer.times_s, racer.positions_m))
    colour, front = species_colour(racer.species), x.px(position_m)
    surface.fill(
        theme.blend(theme.PANEL, colour, 0.5), (x.low_px, y, front - x.low_px, max(1, scale))
    )
    for places_m, tone in ((racer.stops_made_m, theme.GOOD), (racer.reds_passed_m, theme.DANGER)):
        for place_m in places_m[places_m <= position_m].tolist():
            if tone == theme.GOOD:
                mark = paint.disc(round(6 * scale), tone)
            else:
                mark = label("×", round(13 * scale), tone, True)
            paint.blit_at(surface, mark, center=(x.px(place_m), y))
    height = max(3, round(min(lane_px - 1, 14 * scale)))
    paint.blit_at(
        surface, car_sprite((round(3.4 * height), height), colour), bottomright=(front, y)
    )
    if time_s >= racer.times_s[-1]:
        text, tone = _ENDINGS.get(racer.outcome, ("gave up", theme.MUTED))
        size = min(10 * scale, lane_px + 1)
        draw_text(surface, text, size, tone, midleft=(front + 6 * scale, y - height / 2))
