"""A running commentary, for someone who has never been in a cab."""

import pygame

from railsim.sim.scenario import Aspect
from railsim.sim.state import Outcome
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.playback.replay import Replay
from railsim.ui.text import draw_text, shortened
from railsim.ui.views.panes import RunViews
from railsim.ui.widgets.layout import cut_left
from railsim.units import KMH_PER_MPS

INCIDENT_TOLD_S = 6.0
STEADY_S = 4.0
"""Handles are averaged over this long, so that a fidgety driver does not make the words flicker."""
STOPPING_MPS2 = 0.3


def draw_replay(
    surface: pygame.Surface, views: RunViews, replay: Replay, time_s: float, scale: float
) -> None:
    """The views, captioned with who is driving, where, and what they are doing."""
    moment = replay.moment(time_s)
    views.draw(surface, moment)
    strip = views.caption.inflate(-2 * theme.GAP * scale, 0)
    news, colour = _news(replay, moment)
    views.said = [
        _draw_words(
            surface, strip, replay.name, theme.HEADING_SIZE * scale, theme.TEXT, 300 * scale
        ),
        _draw_words(surface, strip, replay.blurb, 14 * scale, theme.MUTED, 330 * scale, bold=False),
        _draw_words(surface, strip, news, 16 * scale, colour, 370 * scale),
    ]
    where = shortened(replay.where, 14 * scale, strip.width)
    draw_text(surface, where, 14 * scale, theme.MUTED, midright=strip.midright)


def _draw_words(
    surface: pygame.Surface,
    strip: pygame.Rect,
    words: str,
    size_px: float,
    colour: theme.Colour,
    room_px: float,
    bold: bool = True,
) -> tuple[pygame.Rect, str]:
    """Draw at the left of a strip, and cut off the room taken."""
    words = shortened(words, size_px, room_px, bold)
    place = draw_text(surface, words, size_px, colour, bold=bold, midleft=strip.midleft)
    cut_left(strip, place.width, strip.height // 2)
    return place, words


def _news(replay: Replay, moment: Moment) -> tuple[str, theme.Colour]:
    state = moment.state
    if moment.time_s >= replay.end_s:
        has_arrived = state.outcome == Outcome.ARRIVED.value
        ending = "Arrived" if has_arrived else "The run ends here"
        return f"{ending}. Score {replay.card.score:.1f}", theme.GOOD
    for incident in reversed(replay.incidents):
        if 0 <= moment.time_s - replay.time_of(incident.tick) < INCIDENT_TOLD_S:
            return incident.text, theme.DANGER
    return _doing(moment), theme.ACCENT


def _doing(moment: Moment) -> str:
    state, journey = moment.state, moment.journey
    if state.dwell_left_s > 0:
        name = journey.station_names[state.station_index - 1]
        return f"At {name}, {abs(state.last_stop_error_m):.1f} m from the mark"
    is_red = state.signal_in_sight and state.aspect == Aspect.RED
    if state.speed_mps == 0 and (is_red or state.tripped_signal >= 0):
        return "Waiting for the signal to clear"
    if state.horn:
        return "Horn: the signal is not green"
    if is_red:
        return "Red ahead: the train must stop"
    to_stop_m = journey.scenario.stations[state.station_index].stop_m - state.position_m
    first = max(0, moment.tick - round(STEADY_S / journey.scenario.setup.tick_s))
    gain_mps2 = moment.trace["acceleration_mps2"][first : moment.tick + 1].mean()
    if gain_mps2 < -0.1 and state.speed_mps**2 > 2 * STOPPING_MPS2 * to_stop_m:
        return f"Braking for {journey.station_names[state.station_index]}"
    if state.signal_in_sight and state.aspect != Aspect.GREEN:
        return "Caution: a red may follow"
    if gain_mps2 < -0.15:
        return "Slowing down"
    if state.speed_mps == 0:
        return "Standing"
    doing = "Speeding up" if gain_mps2 > 0.15 else "Running"
    return f"{doing}, limit {state.limit_mps * KMH_PER_MPS:.0f} km/h"
