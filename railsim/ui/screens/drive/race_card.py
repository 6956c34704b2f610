"""How the race against a ghost stands."""

from functools import lru_cache

import numpy as np

from railsim.driving.ghost import SAME_STOP_M, Ghost, Lead
from railsim.driving.score import ITEMS, Item
from railsim.sim.compiler.records import dtype_of
from railsim.sim.state import State
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import shortened, signed
from railsim.ui.widgets.cards import Line

LEVEL = 0.05
"""A smaller gap, in points or seconds, would be shown as 0.0."""
ITEMS_SHOWN = 1


def race_lines(ghost: Ghost, moment: Moment, is_in_points: bool) -> list[Line]:
    name = shortened(f"Against {ghost.name}", theme.SMALL_SIZE, 480)  # two lines at most
    hidden = "Hidden: it has seen a signal that you have not" if moment.ghost_m is None else ""
    return [
        Line(name, theme.SMALL_SIZE, theme.RIVAL),
        *(_points(ghost, moment) if is_in_points else [_time_gap(ghost, moment)]),
        Line(hidden, theme.SMALL_SIZE, theme.MUTED),
    ]


def _points(ghost: Ghost, moment: Moment) -> list[Line]:
    state = moment.trace[moment.tick]
    points, by_item = _lead(ghost, state.tobytes())
    if abs(points) < LEVEL:
        gap, colour = "Level on points", theme.TEXT
    elif points > 0:
        gap = f"You lead by {points:.1f} points"
        colour = theme.TEXT if state.signals_passed_at_danger else theme.GOOD
    else:
        gap, colour = f"You trail by {-points:.1f} points", theme.WARNING
    largest = sorted(ITEMS[moment.setup.score_version], key=lambda item: -abs(by_item[item.name]))
    reasons = [
        Line(_reason(item, by_item[item.name]), theme.SMALL_SIZE, theme.MUTED)
        for item in largest[:ITEMS_SHOWN]
        if abs(by_item[item.name]) >= LEVEL
    ]
    return [Line(gap, theme.HEADING_SIZE, colour, True), *reasons, *_at_stake(ghost, moment)]


@lru_cache(maxsize=1)
def _lead(ghost: Ghost, state: bytes) -> Lead:
    """Scored once for all the frames of a tick."""
    return ghost.lead_of(np.frombuffer(state, dtype_of(State))[0])


def _at_stake(ghost: Ghost, moment: Moment) -> list[Line]:
    """What will turn into points at the next stop. Being early earns nothing."""
    state, lines = moment.state, []
    its = ghost.state_beside(state)
    if state.outcome or its.position_m < state.position_m - SAME_STOP_M:
        return []
    if round(later_s := max(0, state.lateness_s) - max(0, its.lateness_s)):
        lines.append(
            _stake(f"{abs(later_s):.0f} s {'more' if later_s > 0 else 'less'} late", later_s)
        )
    counts_energy = any(item.name == "economy" for item in ITEMS[moment.setup.score_version])
    if counts_energy and its.energy_jpkg > 0 and state.position_m > SAME_STOP_M:
        more = state.energy_jpkg / its.energy_jpkg - 1
        if more >= 1:
            lines.append(_stake(f"{more + 1:.1f} times the energy", more))
        elif round(more, 2):
            lines.append(_stake(f"{abs(more):.0%} {'more' if more > 0 else 'less'} energy", more))
    return lines


def _stake(text: str, loss: float) -> Line:
    return Line(text, theme.SMALL_SIZE, theme.WARNING if loss > 0 else theme.TEXT)


def _reason(item: Item, points: float) -> str:
    is_its_fault = item.points < 0 < points
    return f"{signed(points)}  {item.label}{', by your rival' * is_its_fault}"


def _time_gap(ghost: Ghost, moment: Moment) -> Line:
    """In no colour, since being first along the line does not win."""
    lead_s = ghost.lead_s(moment.time_s, moment.position_m, moment.speed_mps)
    if lead_s is None:
        gap = "It never got this far"
    elif abs(lead_s) < LEVEL:
        gap = "Level"
    else:
        gap = f"{abs(lead_s):.1f} s {'ahead of' if lead_s > 0 else 'behind'} you"
    return Line(gap, theme.HEADING_SIZE, bold=True)
