"""How far the weather, and any fog bank, lets a camera see."""

import numpy as np
import pygame

from railsim.scenarios.journey import Journey, PlacedEvent
from railsim.sim.compiler.records import Floats
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.raster.space import FAR_M, SLICE_DEPTHS_M, Eye
from railsim.ui.views.world.atmosphere import Atmosphere, atmosphere_at
from railsim.ui.views.world.viewpoints import SEAT_BACK_M, Viewpoint

RAIN_FADE = 2.4
"""Rain hides aspects at the sighting distance, but big shapes loom this many times further."""
FOG_CURVE = 1.5
BANK_HEIGHT_M = 70.0
GREYING_M = 500.0
"""Over this distance the light changes, as a fog bank comes near."""


def visible_range_m(journey: Journey) -> float:
    sighting_m = float(journey.scenario.setup.sighting_m)
    ranges_m = {"clear": FAR_M, "rain": RAIN_FADE * sighting_m, "fog": sighting_m + SEAT_BACK_M}
    return min(FAR_M, ranges_m[journey.weather])


def clarity_along(journey: Journey, view: Viewpoint) -> Floats:
    """The share of light that gets through from each slice."""
    share = SLICE_DEPTHS_M / min(FAR_M, visible_range_m(journey) + view.extra_sight_m)
    if journey.weather == "clear":
        clarity = np.exp(-1.15 * share)
    else:
        clarity = np.maximum(0.0, 1 - share) ** (FOG_CURVE if journey.weather == "fog" else 2.4)
    for bank in _banks(journey):
        clarity *= _through(bank, view, SLICE_DEPTHS_M)
    return np.asarray(clarity)


def air_at(journey: Journey, time_s: float, position_m: float) -> Atmosphere:
    clock_h = journey.clock_h(time_s)
    air = atmosphere_at(clock_h, journey.weather)
    gaps_m = [
        max(bank.position_m - position_m, position_m - bank.end_m) for bank in _banks(journey)
    ]
    share = min(1.0, 1 - min(gaps_m, default=GREYING_M) / GREYING_M)
    if share <= 0:
        return air
    foggy = atmosphere_at(clock_h, "fog")
    horizon, ambient = (
        tuple(np.add(tone, share * np.subtract(grey, tone)).tolist())
        for tone, grey in ((air.horizon, foggy.horizon), (air.ambient, foggy.ambient))
    )
    return air._replace(horizon=horizon, ambient=ambient)


def paint_banks(canvas: Canvas, journey: Journey, view: Viewpoint, eye: Eye, rows: int) -> None:
    """Over the first `rows` of the picture, which hold the sky."""
    banks = [bank for bank in _banks(journey) if _through(bank, view, np.array(FAR_M)) < 1]
    if not banks:
        return
    rises = np.maximum(1e-3, (eye.horizon_px - np.arange(rows)) / eye.focal_px)
    reaches_m = np.minimum(FAR_M, BANK_HEIGHT_M / rises)
    clarity = np.prod([_through(bank, view, reaches_m) for bank in banks], axis=0)
    column = pygame.Surface((1, rows), pygame.SRCALPHA)
    column.fill([round(level) for level in eye.haze])
    pygame.surfarray.pixels_alpha(column)[0] = 255 * (1 - clarity)
    canvas.surface.blit(pygame.transform.scale(column, (canvas.width, rows)))


def _banks(journey: Journey) -> list[PlacedEvent]:
    return [event for event in journey.events if event.kind == "fog_bank"]


def _through(bank: PlacedEvent, view: Viewpoint, depths_m: Floats) -> Floats:
    ends_m = (view.facing * (end_m - view.position_m) for end_m in (bank.position_m, bank.end_m))
    near_m, far_m = sorted(max(0.0, end_m) for end_m in ends_m)
    within_m = np.clip(depths_m, near_m, far_m) - near_m
    share = within_m / (bank.visibility_m + SEAT_BACK_M + view.extra_sight_m)
    return np.asarray(np.maximum(0.0, 1 - share) ** FOG_CURVE)
