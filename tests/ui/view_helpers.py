"""Drawing a view on a surface of its own, and finding colours in the result."""

import numpy as np
import pygame

from railsim.driving.brain import Brain, Link, Node
from railsim.sim.driver.sensors import SENSOR_RANGES
from railsim.ui.playback.moment import Moment


def drawn(view, *arguments, size=(900, 170)):
    """The pixels, indexed by x and then y."""
    surface = pygame.Surface(size)
    view.draw(surface, *arguments)
    return pygame.surfarray.array3d(surface).astype(int)


def mask(pixels, colour, tolerance=8):
    return np.abs(pixels.astype(int) - colour).max(axis=2) <= tolerance


def xs_of(pixels, colour, tolerance=8):
    return np.nonzero(mask(pixels, colour, tolerance))[0]


def moment_at(run, tick, **details):
    return Moment(run.journey, run.trace, float(run.trace[tick].time_s), **details)


def tick_before(run, position_m):
    return int(run.trace["position_m"].searchsorted(position_m)) - 1


def brain_with(*links, hidden=()):
    """Links are (source, target, weight), with True after them for a delayed one."""
    sensors = ("speed_headroom", "braking_demand", "aws_alert", "fatigue")
    return Brain(
        sensors={name: SENSOR_RANGES[name] for name in sensors},
        outputs={name: Node(bias=-0.5) for name in ("throttle", "brake", "acknowledge_aws")},
        hidden={name: Node() for name in hidden},
        links=[
            Link(source=source, target=target, weight=weight, delayed=bool(delayed))
            for source, target, weight, *delayed in links
        ],
    )
