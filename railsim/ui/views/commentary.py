"""A running commentary, for someone who has never been in a cab."""

import numpy as np
import pygame

from railsim.sim.railway.cab import HANDLE_NOTICED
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
GLANCE_S = 1.5
ROLLING_MPS, SPARE_S = 3.0, 10.0


def draw_replay(
    surface: pygame.Surface, views: RunViews, replay: Replay, time_s: float, scale: float
) -> None:
    """The views, captioned with who is driving, where, and what they are doing."""
    moment = replay.moment(time_s)
    views.draw(surface, moment)
    strip = views.caption.inflate(-2 * theme.GAP * scale, 0)
    news, colour = news_of(replay, moment)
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


def news_of(replay: Replay, moment: Moment) -> tuple[str, theme.Colour]:
    state = moment.state
    if moment.time_s >= replay.end_s:
        has_arrived = state.outcome == Outcome.ARRIVED.value
        ending = "Arrived" if has_arrived else "The run ends here"
        return f"{ending}. Score {replay.card.score:.1f}", theme.GOOD
    for incident in reversed(replay.incidents):
        if 0 <= moment.time_s - replay.time_of(incident.tick) < INCIDENT_TOLD_S:
            return incident.text, theme.DANGER
    if warning := _mistake(moment) or _event(moment):
        return warning, theme.WARNING
    return _doing(moment), theme.ACCENT


def _mistake(moment: Moment) -> str:
    """A belief that is more hopeful than the signal, once it has outlasted an ordinary glance."""
    recent = moment.recent(GLANCE_S)
    is_hopeful = recent["signal_in_sight"] & (recent["perceived_aspect"] > recent["aspect"])
    if not (moment.has_limits and is_hopeful.all()):
        return ""
    state = moment.state
    true, believed = (
        theme.ASPECT_NAMES[each].lower() for each in (state.aspect, state.perceived_aspect)
    )
    if moment.is_misread:
        return f"Misread: it takes {true} for {believed}"
    return f"The signal is {true}, but it has not looked"


def _event(moment: Moment) -> str:
    state = moment.state
    if moment.obstruction_m is not None:
        is_waiting = state.obstruction_clears_s > 0
        return (
            "Waiting for the line to be cleared"
            if is_waiting
            else "Obstruction: the train must stop"
        )
    recent = moment.recent(INCIDENT_TOLD_S)
    aspects = recent["aspect"][recent["signal_index"] == state.signal_index]
    if state.aspect == Aspect.RED and aspects.any():
        return "The signal has gone back to red"
    if moment.is_looking_away and moment.setup.own_call_number:  # a lamp's glance would flicker
        return "Looking away, to take a radio call"
    for event in moment.journey.events:
        if event.kind == "speed_restriction" and event.cue_m <= state.position_m < event.position_m:
            return f"A temporary limit of {event.limit_mps * KMH_PER_MPS:.0f} km/h is ahead"
        if (
            event.kind == "fog_bank"
            and recent["position_m"][0] < event.position_m <= state.position_m
        ):
            return f"Into a fog bank: it can see {event.visibility_m:.0f} m"
    return ""


def _doing(moment: Moment) -> str:
    state, journey = moment.state, moment.journey
    if state.dwell_left_s > 0:
        name = journey.station_names[state.station_index - 1]
        return f"At {name}, {abs(state.last_stop_error_m):.1f} m from the mark"
    is_red = state.signal_in_sight and state.aspect == Aspect.RED
    if state.speed_mps == 0 and (is_red or state.tripped_signal >= 0):
        return "Waiting for the signal to clear"
    if state.horn:
        return (
            "Horn: it looks up, and must answer"
            if moment.has_limits
            else "Horn: the signal is not green"
        )
    if is_red:
        is_dark = journey.signals[state.signal_index].is_dark
        return f"{'A failed signal' if is_dark else 'Red'} ahead: the train must stop"
    to_stop_m = journey.scenario.stations[state.station_index].stop_m - state.position_m
    recent = moment.recent(STEADY_S)
    gain_mps2 = recent["acceleration_mps2"].mean()
    if (
        state.speed_mps > ROLLING_MPS
        and np.abs(recent["throttle"] - recent["brake"]).mean() < HANDLE_NOTICED
    ):
        is_early = state.lateness_s < -SPARE_S
        return (
            "Coasting: it is early, so it saves energy" if is_early else "Coasting, to save energy"
        )
    if gain_mps2 < -0.1 and state.speed_mps**2 > 2 * STOPPING_MPS2 * to_stop_m:
        return f"Braking for {journey.station_names[state.station_index]}"
    if state.signal_in_sight and state.aspect != Aspect.GREEN:
        return "Caution: a red may follow"
    if gain_mps2 < -0.15:
        return "Slowing down"
    if state.speed_mps == 0:
        return "Standing"
    pace = "Speeding up" if gain_mps2 > 0.15 else "Running"
    return f"{pace}, limit {state.limit_mps * KMH_PER_MPS:.0f} km/h"
