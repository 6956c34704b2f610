"""The glass and its frame: rain, wipers, and the eyelids of a driver who nods off."""

import math
from functools import lru_cache

import numpy as np
import pygame

from railsim.sim.compiler.records import Floats
from railsim.ui.playback.moment import Moment
from railsim.ui.views.canvas import Canvas, Point, circle, towards
from railsim.ui.views.world.atmosphere import Atmosphere

FRAME, FRAME_EDGE, SEAL = (26, 32, 43), (58, 69, 88), (8, 10, 14)
WIPER_PIVOTS = (0.33, 0.72)
PARKED_DEGREES, SWEEP_DEGREES = -87.0, 150.0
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
    half = np.outer(0.5 + 0.6 * pace, (canvas.height / 500, 0))
    tone = [min(255.0, 85 + level) for level in air.horizon]
    canvas.polygons(np.stack([tails, heads + half, heads - half], axis=1), tone, 0.5)


def paint_drops(canvas: Canvas, air: Atmosphere, time_s: float) -> None:
    delay, out_s = _DROPS[3], _wiped_at_s(canvas.size)
    since_s = np.minimum((time_s - out_s) % WIPE_S, (time_s + out_s) % WIPE_S)
    is_there = ~(since_s < (0.1 + delay * 7919 % 1) * WIPE_S)
    across, down, size, delay = _DROPS[:, is_there]
    ages_s = (time_s + delay * DROP_LIFE_S) % DROP_LIFE_S
    centres = np.stack([across, down + size**3 * ages_s**2 / 900], axis=1)[:, None] * canvas.size
    radii = (1.8 + 4.4 * size**2) * canvas.height / 530 * np.minimum(1, DROP_LIFE_S - ages_s)
    outlines = radii[:, None, None] * circle(8) * (0.9, 1.1)
    bright = [min(255.0, 60 + 1.15 * level) for level in air.horizon]
    canvas.polygons(centres + outlines, (14, 20, 28), 0.5, bright)


@lru_cache(maxsize=4)
def _wiped_at_s(size: tuple[int, int]) -> Floats:
    """When in its outward stroke a wiper crosses each drop, or NaN where none reaches."""
    wiped_at_s = np.full(_DROPS.shape[1], np.nan)
    for pivot in _pivots(size):
        across, down = (_DROPS[:2].T * size - pivot).T
        reach = np.hypot(across, down) / _wiper_length(size)
        share = (np.degrees(np.arctan2(across, -down)) - PARKED_DEGREES) / SWEEP_DEGREES
        is_swept = (share > 0) & (share < 1) & (reach > BLADE[0]) & (reach < BLADE[1])
        wiped_at_s[is_swept] = np.arccos(1 - 2 * share[is_swept]) / math.tau * WIPE_S
    return wiped_at_s


def _pivots(size: tuple[int, int]) -> list[Point]:
    return [(share * size[0], 1.012 * size[1]) for share in WIPER_PIVOTS]


def _wiper_length(size: tuple[int, int]) -> float:
    return min(0.78 * size[1], 0.3 * size[0])


def paint_wipers(canvas: Canvas, time_s: float) -> None:
    degrees = PARKED_DEGREES + SWEEP_DEGREES * (1 - math.cos(math.tau * time_s / WIPE_S)) / 2
    length = _wiper_length(canvas.size)
    for pivot in _pivots(canvas.size):
        heel, tip = (towards(pivot, length * share, degrees - 1.2) for share in BLADE)
        canvas.line(heel, tip, length / 75, SEAL, 0.6)
        canvas.line(pivot, towards(pivot, 0.68 * length, degrees), length / 45, FRAME, 0.45)
        canvas.disc(pivot, length / 28, FRAME_EDGE, lower=SEAL)


def paint_frame(canvas: Canvas) -> None:
    for inset, tone in ((7, SEAL), (2, FRAME_EDGE), (0, FRAME)):
        canvas.polygons(_frame(canvas.size, inset), tone)


@lru_cache(maxsize=12)
def _frame(size: tuple[int, int], inset: float) -> Floats:
    """The roof, the pillars, and overlapping wedges that round off the corners between them."""
    unit = min(size[0] / 1280, size[1] / 530)
    width, height = size[0] / unit, size[1] / unit
    foot, head, roof = 10 + inset, 44 + inset, 12 + inset
    left = [[(0, 0), (head, 0), (foot, height), (0, height)]]
    for along, down in ((34, 6), (26, 14), (18, 23), (9, 34)):
        side = (head - (head - foot) * (roof + down) / height, roof + down)
        left.append([(0, 0), (head + along, 0), (head + along - 6, roof), side])
    top = [[(0, 0), (width, 0), (width, roof), (0, roof)]]
    right = [[(width - x, y) for x, y in shape] for shape in left]
    return np.multiply([*top, *left, *right], unit, dtype=np.float64)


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
