"""Placed events, from the side: temporary limits, fog banks and obstructions."""

import numpy as np
import pygame

from railsim.scenarios.journey import PlacedEvent
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import blit_at
from railsim.ui.views import paint
from railsim.ui.views.track.scene import Scene
from railsim.units import KMH_PER_MPS

FOG = (214, 220, 228)
OBSTRUCTION = (255, 128, 32)


def known_events(moment: Moment, kind: str) -> list[PlacedEvent]:
    """A person who is driving is shown none before they could have seen it."""
    reach_m = moment.position_m + moment.sighting_m * (kind == "fog_bank")
    return [
        event
        for event in moment.journey.events
        if event.kind == kind and (event.cue_m <= reach_m or not moment.is_hand_driven)
    ]


def obstructions_m(moment: Moment) -> list[float]:
    """Those that have not yet been cleared away."""
    left = known_events(moment, "obstruction")[moment.state.obstruction_index :]
    return [event.position_m for event in left]


def draw_events(scene: Scene) -> None:
    surface, unit, size_px = scene.surface, scene.unit, round(10 * scene.scale)
    for bank in known_events(scene.moment, "fog_bank"):
        left, right = _columns(scene, bank)
        if right > left:
            mist = pygame.Surface((right - left, surface.height), pygame.SRCALPHA)
            mist.fill((*FOG, 90))
            surface.blit(mist, (left, 0))
            plate = paint.chip(f"Fog: {bank.visibility_m:.0f} m", size_px, theme.BACKGROUND, FOG)
            blit_at(surface, plate, midtop=((left + right) / 2, 4 * scene.scale))
    for order in known_events(scene.moment, "speed_restriction"):
        xs = np.linspace(*_columns(scene, order), 12)
        if xs[-1] > xs[0]:
            paint.stroke(surface, theme.WARNING, xs, scene.rail_y(xs), 3 * scene.scale)
        limit = f"{order.limit_mps * KMH_PER_MPS:.0f}"
        for at_m, text in ((order.warning_m, f"{limit} ahead"), (order.position_m, limit)):
            x, y = scene.foot(at_m)
            surface.fill(theme.WARNING, (x, y - 16 * unit, max(1, unit), 16 * unit))
            plate = paint.chip(text, size_px, theme.BACKGROUND, theme.WARNING)
            blit_at(surface, plate, midbottom=(x, y - 16 * unit))
    for at_m in obstructions_m(scene.moment):
        x, y = scene.foot(at_m)
        corners = [(x, y), (x + 16 * unit, y), (x + 8 * unit, y - 15 * unit)]
        pygame.draw.polygon(surface, OBSTRUCTION, corners)
        plate = paint.chip("Obstruction", size_px, theme.BACKGROUND, OBSTRUCTION)
        blit_at(surface, plate, midbottom=(x + 8 * unit, y - 17 * unit))


def _columns(scene: Scene, event: PlacedEvent) -> tuple[int, int]:
    ends = scene.x.px(np.array([event.position_m, event.end_m])).clip(0, scene.surface.width)
    return round(ends[0]), round(ends[1])
