"""The speedometer, the brake gauge and the AWS sunflower."""

import math

from railsim.scenarios.journey import Journey
from railsim.ui import theme
from railsim.ui.views.cab.desk.panel import BEZEL_FOOT, BEZEL_TOP, WELL, Panel
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.canvas import Point, towards
from railsim.units import KMH_PER_MPS

SWING_DEGREES = 135.0
SPEEDOMETER: Point = (86, 80)
BRAKE_GAUGE: Point = (62, 68)
SUNFLOWER: Point = (48, 44)
AWS_BUTTON: Point = (48, 111)
_PETALS = [
    (towards(SUNFLOWER, 30.5, degrees), towards(SUNFLOWER, 9, degrees))
    for degrees in range(0, 360, 36)
]


def _bearing(share: float) -> float:
    return SWING_DEGREES * (2 * min(1.02, share) - 1)


def _scale(panel: Panel, centre: Point, radius: float, top: int, step: int, size: float) -> None:
    for mark in range(0, 4 * top + 1, step):
        degrees, is_numbered = _bearing(mark / 4 / top), mark % (4 * step) == 0
        inner = towards(centre, radius - (7 if is_numbered else 3.5), degrees)
        tone = theme.TEXT if is_numbered else theme.MUTED
        panel.line(inner, towards(centre, radius, degrees), 1.8 if is_numbered else 1, tone)
        if is_numbered:
            panel.text(str(mark // 4), size, center=towards(centre, radius - 19, degrees))


def speedometer_range_kmh(journey: Journey) -> tuple[int, int]:
    """The top of the dial, and the step between its numbers."""
    needed_kmh = float(journey.scenario.sections["limit_mps"].max()) * KMH_PER_MPS + 10
    step = 20 * math.ceil(needed_kmh / 165)
    return step * max(3, math.ceil(needed_kmh / step)), step


def speedometer_face(panel: Panel, range_kmh: tuple[int, int]) -> None:
    panel.dial(SPEEDOMETER, 85)
    panel.arc(SPEEDOMETER, (73, 78), (-SWING_DEGREES, SWING_DEGREES), theme.RAISED)
    _scale(panel, SPEEDOMETER, 70, *range_kmh, 12.5)
    panel.text("km/h", 11, theme.MUTED, center=(SPEEDOMETER[0], 114))


def speedometer(panel: Panel, readings: Readings, top_kmh: int) -> None:
    speed_kmh = round(readings.moment.speed_mps * KMH_PER_MPS, 1)
    limit_kmh = readings.state.limit_mps * KMH_PER_MPS
    speed, limit = _bearing(speed_kmh / top_kmh), _bearing(limit_kmh / top_kmh)
    tone = theme.DANGER if readings.is_overspeed else theme.TEXT
    needle = theme.DANGER if readings.is_overspeed else theme.WARNING
    panel.arc(SPEEDOMETER, (73, 78), (-SWING_DEGREES, limit), theme.ACCENT)
    roundel = (SPEEDOMETER[0], 141)
    panel.disc(roundel, 17, theme.DANGER)
    panel.disc(roundel, 13.5, theme.TEXT)
    panel.text(f"{limit_kmh:.0f}", 13 if limit_kmh > 99.5 else 15, WELL, center=roundel)
    panel.settle()
    if readings.is_overspeed:
        panel.arc(SPEEDOMETER, (71, 80), (limit, speed), theme.DANGER)
    panel.line(
        towards(SPEEDOMETER, 80, limit), towards(SPEEDOMETER, 66, limit), 7, theme.ACCENT, 0.1
    )
    panel.line(SPEEDOMETER, towards(SPEEDOMETER, 70, speed), 8, needle, 0.2)
    panel.disc(SPEEDOMETER, 25, tone)
    panel.text(f"{speed_kmh:.0f}", 24, WELL, center=SPEEDOMETER)


def brake_gauge_face(panel: Panel) -> None:
    panel.plate("BRAKE FORCE")
    panel.dial(BRAKE_GAUGE, 55)
    _scale(panel, BRAKE_GAUGE, 47, 100, 50, 11)
    panel.text("%", 11, theme.MUTED, center=(BRAKE_GAUGE[0], 106))


def brake_gauge(panel: Panel, readings: Readings) -> None:
    degrees = round(_bearing(readings.moment.between("brake_level")))
    tone = theme.DANGER if readings.state.emergency_applied else theme.WARNING
    panel.line(towards(BRAKE_GAUGE, -10, degrees), towards(BRAKE_GAUGE, 45, degrees), 5, tone, 0.25)
    panel.disc(BRAKE_GAUGE, 6.5, BEZEL_TOP, BEZEL_FOOT)


def aws_face(panel: Panel) -> None:
    panel.plate("AWS")
    panel.dial(SUNFLOWER, 37)
    panel.dial(AWS_BUTTON, 24)


def _sunflower(panel: Panel, tone: theme.Colour) -> None:
    for tip, root in _PETALS:
        panel.line(tip, root, 10, tone, 0.3)
    panel.disc(SUNFLOWER, 10, theme.RAISED, WELL)


def aws(panel: Panel, readings: Readings) -> None:
    state = readings.state
    _sunflower(panel, theme.WARNING if state.sunflower else theme.PANEL)
    panel.settle()
    if readings.has_bell_rung:
        panel.arc(SUNFLOWER, (33.5, 37.5), (0, 365), theme.GOOD)

    is_calling = state.horn or state.vigilance_alarm
    face = theme.WARNING if is_calling else theme.blend(theme.WARNING, WELL, 0.3)
    if is_calling:
        panel.halo(AWS_BUTTON, 52, theme.WARNING, 1.0 if readings.is_flash_on else 0.4)
    push_button(panel, AWS_BUTTON, 18, face, readings.controls.acknowledge)


def push_button(
    panel: Panel, centre: Point, radius: float, colour: theme.Colour, is_pressed: bool
) -> None:
    light, dark = theme.blend(colour, (255, 255, 255), 0.3), theme.blend(colour, WELL, 0.4)
    panel.disc(centre, radius, theme.blend(colour, WELL, 0.6))
    if is_pressed:
        panel.disc(centre, 0.84 * radius, dark, colour)
    else:
        panel.disc((centre[0], centre[1] - 0.14 * radius), 0.95 * radius, light, dark)
        panel.disc((centre[0], centre[1] - 0.16 * radius), 0.72 * radius, colour)
