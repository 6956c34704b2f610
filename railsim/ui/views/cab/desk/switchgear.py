"""The levers, the emergency plunger and the warning lamps."""

from railsim.ui import theme
from railsim.ui.views.cab.desk.dials import push_button
from railsim.ui.views.cab.desk.panel import BEZEL_FOOT, BEZEL_TOP, WELL, Panel
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.cab.layout import LEVER_TRAVEL, Control

LEVERS: dict[Control, tuple[str, theme.Colour]] = {
    "throttle": ("THROTTLE", theme.ACCENT),
    "brake": ("BRAKE", theme.WARNING),
}
LAMPS = {
    "EMERGENCY": (theme.DANGER, "Emergency brake"),
    "OVERSPEED": (theme.DANGER, "Overspeed"),
    "TPWS": (theme.DANGER, "TPWS"),
    "VIGILANCE": (theme.WARNING, "Vigilance alarm"),
    "LOW GRIP": (theme.WARNING, "Adhesion"),
    "DOORS": (theme.ACCENT, "Doors"),
}
"""Each lamp's colour, and its term in the glossary."""
PLUNGER = (42, 68)


def _lever_y(lever: Control, setting: float) -> float:
    off_y, full_y = LEVER_TRAVEL[lever]
    return off_y + (full_y - off_y) * setting


def lever_face(panel: Panel, lever: Control) -> None:
    panel.plate(LEVERS[lever][0])
    top, bottom = sorted(LEVER_TRAVEL[lever])
    panel.box((panel.middle - 7, top - 9, 14, bottom - top + 18), 7, WELL, theme.LINE)
    panel.box((panel.middle - 6, top - 9, 12, bottom - top + 16.5), 6, (3, 4, 7))
    for notch in range(5):
        y = _lever_y(lever, notch / 4)
        for side in (-1, 1):
            start, end = panel.middle + 13 * side, panel.middle + (19 + 2 * notch) * side
            panel.line((start, y), (end, y), 1.5, theme.LINE if notch else theme.MUTED)


def lever(panel: Panel, readings: Readings, lever: Control) -> None:
    setting, colour = round(getattr(readings.controls, lever), 2), LEVERS[lever][1]
    y, off_y, middle = _lever_y(lever, setting), LEVER_TRAVEL[lever][0], panel.middle
    panel.line((middle, off_y), (middle, y), 4, colour)
    panel.box((middle - 26, y - 5, 52, 21), 10, WELL)
    panel.box((middle - 27, y - 11, 54, 22), 9, BEZEL_TOP, BEZEL_FOOT)
    panel.box((middle - 24, y - 9, 48, 17), 7, theme.LINE, theme.RAISED)
    shown = colour if setting else theme.MUTED
    panel.text(f"{setting:.0%}" if setting else "OFF", 12, shown, center=(middle, y - 0.5))
    if readings.asked and (asked := round(getattr(readings.asked, lever), 2)):
        asked_y = _lever_y(lever, asked)
        for side in (-1, 1):
            panel.line(
                (middle + 36 * side, asked_y), (middle + 29 * side, asked_y), 8, theme.TEXT, 0
            )
    if lever == "brake" and readings.advice:
        y = _lever_y(lever, min(1.0, readings.advice))
        tone = theme.GOOD if readings.advice < 1 else theme.DANGER
        for side in (-1, 1):
            panel.line((middle + 39 * side, y), (middle + 27 * side, y), 14, tone, 0)


def emergency_face(panel: Panel) -> None:
    panel.plate()
    panel.text("EMERGENCY", 11, theme.MUTED, center=(panel.middle, panel.height - 14))
    panel.disc(
        PLUNGER, 35, theme.blend(theme.WARNING, WELL, 0.25), theme.blend(theme.WARNING, WELL, 0.5)
    )
    panel.disc(PLUNGER, 28, WELL)


def emergency(panel: Panel, readings: Readings) -> None:
    is_applied = readings.controls.emergency or readings.state.emergency_applied
    if is_applied:
        panel.halo(PLUNGER, 47, theme.DANGER, 0.9)
    push_button(panel, PLUNGER, 26, theme.blend(theme.DANGER, WELL, 0.2), is_applied)


def lamp_box(name: str) -> tuple[int, int, int, int]:
    row, column = divmod(list(LAMPS).index(name), 2)
    return 7 + 83 * column, 9 + 49 * row, 79, 44


def _lamp(panel: Panel, name: str, is_lit: bool) -> None:
    box, colour = lamp_box(name), LAMPS[name][0]
    if is_lit:
        panel.box(box, 6, theme.blend(colour, (255, 255, 255), 0.25), colour)
    else:
        panel.box(box, 6, theme.blend(theme.RAISED, colour, 0.07), theme.PANEL)
    tone = WELL if is_lit else theme.blend(theme.LINE, theme.MUTED, 0.5)
    panel.text(name, 10.5, tone, center=(box[0] + box[2] / 2, box[1] + box[3] / 2))


def lamps_face(panel: Panel) -> None:
    panel.plate()
    for name in LAMPS:
        _lamp(panel, name, False)


def lamps(panel: Panel, readings: Readings) -> None:
    state = readings.state
    lit = {
        "EMERGENCY": state.emergency_applied,
        "OVERSPEED": readings.is_overspeed,
        "TPWS": {"tpws_trips", "signals_passed_at_danger"} & set(readings.emergency_causes),
        "VIGILANCE": state.vigilance_alarm or "vigilance_trips" in readings.emergency_causes,
        "LOW GRIP": readings.moment.journey.low_adhesion,
        "DOORS": state.dwell_left_s > 0,
    }
    for name, is_lit in lit.items():
        if is_lit:
            _lamp(panel, name, True)
