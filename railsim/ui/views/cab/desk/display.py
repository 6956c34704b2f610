"""The screen on the desk: the next stop, the clock, and the next signal."""

from railsim.sim.railway.stations import (
    ACCEPTABLE_STOP_M,
    EXCELLENT_STOP_M,
    ON_TIME_S,
    POOR_STOP_M,
    STOP_GAUGE_M,
)
from railsim.sim.scenario import BUFFER_GAP_M, Aspect
from railsim.sim.state import Outcome
from railsim.ui import theme
from railsim.ui.playback.moment import Moment
from railsim.ui.text import lateness_text
from railsim.ui.views.cab.desk.panel import BEZEL_FOOT, BEZEL_TOP, WELL, Panel, deferred
from railsim.ui.views.cab.desk.readings import Readings
from railsim.ui.views.world.signal_heads import Head, Sighting, paint_lights
from railsim.units import KMH_PER_MPS

LEFT, RIGHT = 16, 284
RULER_M = 60.0
LIMIT_NOTICE_M = 1500.0
STOP_BANDS = (
    (POOR_STOP_M, theme.blend(theme.WARNING, WELL, 0.65)),
    (ACCEPTABLE_STOP_M, theme.WARNING),
    (EXCELLENT_STOP_M, theme.GOOD),
)


def precise_distance(distance_m: float) -> str:
    return f"{distance_m / 1000:.2f} km" if distance_m >= 999.5 else f"{max(0, distance_m):.0f} m"


def stop_text(beyond_m: float, has_stopped: bool) -> str:
    if -beyond_m > STOP_GAUGE_M:
        return precise_distance(-beyond_m)
    side = " over" if beyond_m >= 0.05 else " short" if has_stopped and beyond_m <= -0.05 else ""
    return f"{abs(beyond_m):.1f} m{side}"


def rough_stop_text(beyond_m: float, has_stopped: bool) -> str:
    """Without the gauge, only what knowing the route would tell."""
    if has_stopped:
        return "Stopped"
    return "Platform" if -beyond_m < STOP_GAUGE_M else f"{-beyond_m / 1000:.1f} km"


def display_face(panel: Panel) -> None:
    panel.box((0, -2, panel.width, panel.height + 4), 11, BEZEL_TOP, BEZEL_FOOT)
    panel.box((2, 0, panel.width - 4, panel.height), 9, (10, 20, 32), WELL)
    panel.line((LEFT, 102), (RIGHT, 102), 1, theme.LINE)


def _stop_shown(moment: Moment) -> tuple[int, float, bool]:
    """The station's number, how far beyond its board the train is, and whether it has called."""
    state, stations = moment.state, moment.journey.stations
    has_stopped = state.dwell_left_s > 0 or state.outcome == Outcome.ARRIVED.value
    number = min(state.station_index - int(has_stopped), len(stations) - 1)
    return number, moment.position_m - stations[number].stop_m, has_stopped


def shows_ruler(readings: Readings) -> bool:
    is_near = -_stop_shown(readings.moment)[1] < RULER_M
    return readings.moment.aids.stop_gauge and is_near and readings.state.dwell_left_s == 0


def display(panel: Panel, readings: Readings) -> None:
    moment, state = readings.moment, readings.state
    journey, count = moment.journey, len(readings.moment.journey.stations)
    number, beyond_m, has_stopped = _stop_shown(moment)

    heading = f"{'STOP' if has_stopped else 'NEXT STOP'}  {number + 1} OF {count}"
    if state.dwell_left_s > 0:
        heading = f"DOORS CLOSE IN {state.dwell_left_s:.0f} s"
    panel.text(heading, 12, theme.ACCENT, midleft=(LEFT, 18))
    panel.text(journey.station_names[number], 21, max_width=RIGHT - LEFT, midleft=(LEFT, 43))
    panel.settle()
    minutes, seconds = divmod(int(journey.clock_h(moment.time_s) * 3600), 60)
    clock = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    panel.text(clock, 12, theme.MUTED, midleft=(RIGHT - 54, 18))
    to_stop = (stop_text if moment.aids.stop_gauge else rough_stop_text)(beyond_m, has_stopped)
    panel.text(to_stop, 29, max_width=175, midleft=(LEFT, 77))
    tone = theme.WARNING if state.lateness_s > ON_TIME_S else theme.GOOD
    panel.text(lateness_text(state.lateness_s), 17, tone, max_width=92, midright=(RIGHT, 80))

    if shows_ruler(readings):
        _stopping_ruler(panel, beyond_m)
    else:
        _signal(panel, readings)
        if moment.aids.limit_countdown:
            _lower_limit(panel, readings)


def _stopping_ruler(panel: Panel, beyond_m: float) -> None:
    def x_of(along_m: float) -> float:
        return LEFT + (RIGHT - LEFT) * min(1.0, (along_m + RULER_M) / (RULER_M + BUFFER_GAP_M))

    panel.box((LEFT, 136, RIGHT - LEFT, 8), 4, theme.RAISED)
    for half_m, tone in STOP_BANDS:
        panel.box((x_of(-half_m), 136, x_of(half_m) - x_of(-half_m), 8), 0, tone)
    panel.line((x_of(0), 112), (x_of(0), 150), 1.2, theme.TEXT)
    front = x_of(beyond_m)
    panel.box((LEFT, 117, max(2, front - LEFT), 15), 5, theme.ACCENT)


def _signal(panel: Panel, readings: Readings) -> None:
    moment, aids, left = readings.moment, readings.moment.aids, LEFT
    if readings.state.signal_index >= len(moment.journey.signals):
        if aids.signal_countdown:
            panel.text("No more signals", 14, theme.MUTED, midleft=(LEFT, 130))
        return
    sighting = next(iter(readings.sightings), None)
    if sighting and aids.aspect_name:
        left += 26
        _repeater(panel, sighting)
        tone = theme.ASPECT_COLOURS[sighting.aspect]
        panel.text(_aspect_text(sighting), 17, tone, max_width=150, midleft=(left, 140))
    elif sighting and sighting.is_dark and sighting.aspect != Aspect.RED:
        # The signaller's word is no aid: nothing outside could give it.
        panel.text("Go at caution", 17, theme.WARNING, midleft=(left, 140))
    elif aids.aspect_name:
        panel.text("Out of sight", 17, theme.MUTED, midleft=(left, 140))
    if aids.signal_countdown:
        to_go_m = moment.journey.signals[readings.state.signal_index].position_m - moment.position_m
        panel.text(f"SIGNAL  {precise_distance(to_go_m)}", 12, theme.MUTED, midleft=(left, 119))
    elif aids.aspect_name:
        panel.text("SIGNAL", 12, theme.MUTED, midleft=(left, 119))


def _aspect_text(sighting: Sighting) -> str:
    if sighting.is_dark:
        return "Dark: stop" if sighting.aspect == Aspect.RED else "Dark: go at caution"
    return theme.ASPECT_NAMES[sighting.aspect] + ", left" * sighting.shows_route


@deferred
def _repeater(panel: Panel, sighting: Sighting) -> None:
    head = Head(panel.at(LEFT + 8, 145), 3.8 * panel.unit, 4.1 * panel.unit)
    housing = (*panel.at(LEFT + 1, 110), 14 * panel.unit, 42 * panel.unit)
    panel.canvas.box(housing, 7 * panel.unit, BEZEL_TOP, lower=BEZEL_FOOT)
    for number in range(4):
        panel.canvas.disc(head.lamp(number), head.radius_px, WELL)
    if not sighting.is_dark:
        paint_lights(panel.canvas, head, sighting._replace(shows_route=False), 3.0)


def _lower_limit(panel: Panel, readings: Readings) -> None:
    section = readings.moment.journey.scenario.sections[readings.state.section_index]
    distance_m = section.target_m - readings.moment.position_m
    if distance_m < LIMIT_NOTICE_M and section.target_mps < section.limit_mps:
        panel.text(f"IN {precise_distance(distance_m)}", 12, theme.MUTED, midright=(RIGHT, 119))
        limit = f"{section.target_mps * KMH_PER_MPS:.0f} km/h"
        panel.text(limit, 17, theme.TEXT, midright=(RIGHT, 140))
