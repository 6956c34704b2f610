"""What is written over the picture: alarms, so that none has to be heard, and aids."""

import pygame

from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import draw_text, label
from railsim.ui.views import aspects
from railsim.ui.views.cab.desk.display import precise_distance
from railsim.ui.views.cab.desk.panel import WELL
from railsim.ui.views.cab.desk.readings import EMERGENCY_CAUSES, Readings
from railsim.ui.views.canvas import Canvas
from railsim.ui.views.world.signal_heads import Head, Sighting

MIN_TEXT_PX, MIN_MARKER_PX = 10, 18
LAMPS_BELOW_MARKER = 4
CALL = (120, 200, 255)
"""No signal has this colour."""

Words = tuple[pygame.Rect, str]


def alarms(readings: Readings) -> list[tuple[str, theme.Colour]]:
    state, causes = readings.state, readings.emergency_causes
    if readings.has_crashed:
        return [("Crash", theme.DANGER)]
    emergency = "Emergency brake" + (f": {EMERGENCY_CAUSES[causes[0]]}" if causes else "")
    candidates = (
        (state.horn, "AWS horn: acknowledge", theme.WARNING),
        (state.vigilance_alarm, "Vigilance alarm: acknowledge", theme.WARNING),
        (state.emergency_applied, emergency, theme.DANGER),
        (state.obstruction_clears_s > 0, "Wait: the line is being cleared", theme.ACCENT),
        (readings.moment.time_s < state.asleep_until_s, "Microsleep", theme.MUTED),
    )
    return [(text, colour) for is_on, text, colour in candidates if is_on]


def paint_banners(canvas: Canvas, readings: Readings, unit: float, clear_px: float) -> list[Words]:
    """Alarms keep out of the top `clear_px`."""
    size_px, written = max(MIN_TEXT_PX, round(20 * unit)), []
    top_px = max(2.6 * size_px, clear_px + size_px)
    for number, (text, colour) in enumerate(alarms(readings)):
        fill = colour if readings.is_flash_on else theme.blend(colour, (255, 255, 255), 0.35)
        written.append(_pill(canvas, text, top_px + 2.4 * size_px * number, size_px, (WELL, fill)))
    moment = readings.moment
    if moment.ghost_m is not None:
        lead_m = moment.ghost_m - moment.position_m
        text = f"Ghost {precise_distance(abs(lead_m))} {'ahead' if lead_m > 0 else 'behind'}"
        size_px = max(MIN_TEXT_PX, round(14 * unit))
        text = text if abs(lead_m) >= 0.5 else "Level with the ghost"
        y = canvas.height - 1.6 * size_px
        written.append(_pill(canvas, text, y, size_px, (theme.RIVAL, WELL)))
    return written


def paint_call(canvas: Canvas, moment: Moment, unit: float) -> list[Words]:
    """The secondary task, low on the left, so that attending to it takes the eyes off the line."""
    if not moment.journey.has_task:
        return []
    number, own = moment.call_shown, moment.setup.own_call_number
    unit = max(unit, 0.6)
    panel = pygame.Rect(34 * unit, 0, (190 if own else 56) * unit, 56 * unit)
    panel.bottom = round(canvas.height - 12 * unit)
    canvas.box(panel, 10 * unit, WELL, 0.92)
    lamp = (panel.left + 28 * unit, panel.centery)
    canvas.disc(lamp, 16 * unit, theme.RAISED if number is None else CALL)
    if number is not None:
        canvas.halo(lamp, 44 * unit, CALL, 0.7)
    if own:
        x, called = panel.left + 56 * unit, "Radio quiet" if number is None else f"Calling {number}"
        tone = theme.MUTED if number is None else theme.TEXT
        draw_text(
            canvas.surface, called, 21 * unit, tone, bold=True, midleft=(x, lamp[1] - 9 * unit)
        )
        place = (x, lamp[1] + 14 * unit)
        draw_text(canvas.surface, f"You are train {own}", 14 * unit, theme.MUTED, midleft=place)
    return [(panel, "Call")]


def paint_signal_marker(canvas: Canvas, head: Head, sighting: Sighting, unit: float) -> None:
    """A badge on a pointer above the signal, plainly no part of the railway."""
    size_px = max(MIN_MARKER_PX, round(34 * unit))
    x, top = head.lamp(LAMPS_BELOW_MARKER)
    tip = (x, max(top - 0.3 * size_px, 2.0 * size_px))
    badge = aspects.aspect_badge(sighting.shown, size_px)
    place = badge.get_rect(midbottom=(x, tip[1] - 0.45 * size_px))
    canvas.line(place.midbottom, tip, 0.45 * size_px, theme.TEXT, 0.0)
    canvas.box(place.inflate(size_px / 8, size_px / 8), 0.3 * size_px, theme.TEXT)
    canvas.surface.blit(badge, place)


def _pill(
    canvas: Canvas, text: str, y: float, size_px: int, colours: tuple[theme.Colour, theme.Colour]
) -> Words:
    ink, fill = colours
    centre = (canvas.width / 2, y)
    place = label(text, size_px, ink, True).get_rect(center=centre)
    canvas.box(place.inflate(1.8 * size_px, 0.7 * size_px), size_px, fill, 0.95)
    draw_text(canvas.surface, text, size_px, ink, bold=True, center=centre)
    return place.inflate(size_px, size_px), text
