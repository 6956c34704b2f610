"""The terms that explain each part of the desk."""

from pygame import FRect

from railsim.ui.views import aspects
from railsim.ui.views.cab.desk.display import shows_ruler
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.cab.desk.switchgear import LAMPS, LEVERS, lamp_box

_INSTRUMENTS = {
    "emergency": ["Emergency brake"],
    "brake": ["Brake"],
    "brake_gauge": ["Brake force"],
    "speedometer": ["Speedometer", "Speed limit"],
    "throttle": ["Throttle", "Coasting"],
}


def terms_at(instrument: str, point: tuple[float, float], readings: Readings) -> list[str]:
    """`point` is in desk units, from the instrument's top left corner."""
    x, y = point
    if instrument == "lamps":
        return [LAMPS[name][1] for name in LAMPS if FRect(lamp_box(name)).collidepoint(point)]
    if instrument == "acknowledge":
        return ["Sunflower", "AWS"] if y < 84 else ["AWS", "Horn"]
    if instrument != "display":
        is_advised = instrument == "brake" and readings.advice is not None
        has_pointers = instrument in LEVERS and readings.asked is not None
        marks = ["Braking advice"] * is_advised + ["Lever pointers"] * has_pointers
        return _INSTRUMENTS[instrument] + marks
    if y < 102:
        at_left = "Dwell" if readings.state.dwell_left_s > 0 and y < 30 else "Next stop"
        return [at_left if x < 190 else "Timetable"]
    if shows_ruler(readings):
        return ["Stop gauge", "Stop board"]
    if x >= 190:
        return ["Lower limit"]
    if readings.sightings and readings.moment.aids.aspect_name:
        return ["Signal", *aspects.terms_of(readings.sightings[0].shown)]
    return ["Signal"]
