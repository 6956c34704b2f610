"""The glass and its frame: rain, wipers, and the eyelids of a driver who nods off."""

import math
from functools import lru_cache

import numpy as np
import pygame

from railsim.sim.records import Floats
from railsim.ui.moment import Moment
from railsim.ui.views.cab.atmosphere import Atmosphere
from railsim.ui.views.cab.canvas import Canvas, Point, circle, towards

FRAME, FRAME_EDGE, SEAL = (26, 32, 43), (58, 69, 88), (8, 10, 14)
WIPER_PIVOTS = (0.36, 0.78)
PARKED_DEGREES, SWEEP_DEGREES = -88.0, 122.0
WIPE_S = 2.2
BLADE = (0.36, 1.0)
"""Where the rubber starts and ends, along the wiper."""
DROP_LIFE_S = 7.0
BLINK_S = 0.4

_RANDOM = np.random.default_rng(0)
_STREAKS, _DROPS = _RANDOM.random((4, 170)), _RANDOM.random((4, 190))


def paint_rain(canvas: Canvas, air: Atmosphere, speed_mps: float, time_s: float) -> None:
    """Streaks fall, and fan out from straight ahead as the train gathers speed."""
    across, down, pace, phase = _STREAKS
    turns = time_s * (2.2 + 1.6 * pace) + phase
    starts = np.stack([(across + 0.37 * (turns // 1)) % 1, down * 1.1 - 0.25], axis=1)
    headings = (starts - (0.5, 0.4)) * min(1.2, speed_mps / 22) + (0.03, 0.42)
    tails = (starts + headings * (turns % 1)[:, None] * 0.6) * canvas.size
    heads = tails + headings * (0.07 + 0.1 * pace[:, None]) * canvas.size
    half = np.outer(0.35 + 0.5 * pace, (canvas.height / 500, 0))
    tone = [min(255.0, 60 + 1.1 * level) for level in air.horizon]
    canvas.polygons(np.stack([tails, heads + half, heads - half], axis=1), tone, 0.5)


def paint_drops(canvas: Canvas, air: Atmosphere, time_s: float) -> None:
    across, down, size, delay = _DROPS
    centres = np.stack([across, down], axis=1) * canvas.size
    ages_s = (time_s + delay * DROP_LIFE_S) % DROP_LIFE_S
    is_there = np.ones(len(centres), bool)
    for pivot in _pivots(canvas):
        since_s = _since_wiped_s(centres - pivot, _wiper_length(canvas), time_s)
        is_there &= since_s > (0.1 + size * 7919 % 1) * WIPE_S
    centres[:, 1] += size**3 * ages_s**2 * canvas.height / 900
    radii = (1.4 + 3.6 * size**2) * canvas.height / 530 * np.minimum(1, DROP_LIFE_S - ages_s)
    centres, radii = centres[is_there, None], radii[is_there, None, None]
    outline = circle(10) * (0.9, 1.1)
    bright = [min(255.0, 50 + 1.15 * level) for level in air.horizon]
    canvas.polygons(centres + radii * outline, (14, 20, 28), 0.42, bright)
    canvas.polygons(centres + radii * (0.28 * outline[::2] + (-0.2, 0.4)), bright, 0.8)


def _since_wiped_s(from_pivot: Floats, length: float, time_s: float) -> Floats:
    reach = np.hypot(*from_pivot.T) / length
    share = (
        np.degrees(np.arctan2(from_pivot[:, 0], -from_pivot[:, 1])) - PARKED_DEGREES
    ) / SWEEP_DEGREES
    out_s = np.arccos(1 - 2 * np.clip(share, 0, 1)) / math.tau * WIPE_S
    since_s = np.minimum((time_s - out_s) % WIPE_S, (time_s + out_s) % WIPE_S)
    is_swept = (share < 1) & (reach > BLADE[0]) & (reach < BLADE[1])
    return np.where(is_swept, since_s, np.inf)


def _pivots(canvas: Canvas) -> list[Point]:
    return [(share * canvas.width, 1.005 * canvas.height) for share in WIPER_PIVOTS]


def _wiper_length(canvas: Canvas) -> float:
    return min(0.78 * canvas.height, 0.32 * canvas.width)


def paint_wipers(canvas: Canvas, time_s: float) -> None:
    """They are parked at time 0."""
    degrees = PARKED_DEGREES + SWEEP_DEGREES * (1 - math.cos(math.tau * time_s / WIPE_S)) / 2
    length = _wiper_length(canvas)
    for pivot in _pivots(canvas):
        heel, tip = (towards(pivot, length * share, degrees - 1.2) for share in BLADE)
        canvas.line(heel, tip, length / 75, SEAL, 0.6)
        canvas.line(pivot, towards(pivot, 0.68 * length, degrees), length / 45, FRAME, 0.45)
        canvas.disc(pivot, length / 28, FRAME_EDGE, lower=SEAL)


def paint_frame(canvas: Canvas) -> None:
    width, height = canvas.size
    unit = min(width / 1280, height / 530)
    for inset, tone, lower in ((7, SEAL, None), (2, FRAME_EDGE, None), (0, FRAME, (17, 21, 29))):
        foot, head, roof = ((size + inset) * unit for size in (10, 44, 12))
        canvas.polygon([(0, 0), (width, 0), (width, roof), (0, roof)], tone)
        pillar = [(0, 0), (head, 0), (foot, height), (0, height)]
        # Overlapping wedges round off the corner.
        wedges = [
            [
                (0, 0),
                (head + along * unit, roof),
                (head - down * unit * 34 / 530 - 2 * unit, roof + down * unit),
            ]
            for along, down in ((34, 6), (26, 14), (18, 23), (9, 34))
        ]
        for shape in (pillar, *wedges):
            shades = (tone, 1.0, lower if shape is pillar else None)
            canvas.polygon(shape, *shades)
            canvas.polygon([(width - x, y) for x, y in shape], *shades)


def eyes_closed(moment: Moment) -> float:
    """From 0 to 1."""
    until_s = moment.state.asleep_until_s
    if moment.time_s >= until_s:
        return 0.0
    tick = moment.tick
    while tick and moment.trace[tick - 1].asleep_until_s == until_s:
        tick -= 1
    since_s = moment.time_s - moment.trace[tick].time_s
    return float(min(1.0, since_s / BLINK_S, (until_s - moment.time_s) / BLINK_S))


def paint_eyelids(canvas: Canvas, closed: float) -> None:
    upper, lower = _eyelids(canvas.size)
    reach = upper.height * closed * (2 - closed)
    canvas.surface.blit(upper, (0, reach - upper.height))
    canvas.surface.blit(lower, (0, canvas.height - reach))


@lru_cache(maxsize=1)
def _eyelids(size: tuple[int, int]) -> tuple[pygame.Surface, pygame.Surface]:
    across, down = np.ogrid[-1:1:96j, 0:1:64j]
    lid = pygame.Surface((96, 64), pygame.SRCALPHA)
    lid.fill((14, 5, 7))
    pygame.surfarray.pixels_alpha(lid)[:] = 250 * np.clip(
        (0.72 + 0.28 * across**2 - down) * 6, 0, 1
    )
    upper = pygame.transform.smoothscale(lid, (size[0], max(1, int(0.7 * size[1]))))
    return upper, pygame.transform.flip(upper, False, True)
