"""What an instructor would say, knowing no more of the signals than the learner can see."""

from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.sim.railway.stations import POOR_STOP_M
from railsim.sim.scenario import RED_STANDOFF_M, Aspect
from railsim.ui.input.actions import Action
from railsim.ui.playback.moment import Moment
from railsim.ui.screen import Context
from railsim.units import KMH_PER_MPS

TIME_TO_BRAKE, TIME_TO_BRAKE_FOR_LIMIT, TIME_TO_RELEASE = 0.63, 0.58, 0.18
"""Shares of full braking that the next stop or lower limit would need."""
TIME_TO_COAST, TIME_TO_COAST_IF_LATE = 0.12, 0.26
NEAR_M, NEARLY_THERE_M = 250.0, 80.0
LATE_S = 5.0
AT_LIMIT_MPS, EASING_OFF_MPS, WELL_UNDER_LIMIT = 1.0, 3.0, 0.28
HOLDING_THROTTLE = 0.3
_LOWER_LIMIT = "the lower limit"
_ASPECTS = {
    Aspect.GREEN: "Green: the line is clear. Its bell needs no answer.",
    Aspect.DOUBLE_YELLOW: "Two yellows: the next signal will be yellow. Be ready for the horn.",
    Aspect.YELLOW: "Yellow: you may pass it, but expect a red next. Be ready for the horn.",
    Aspect.RED: "Red: you must stop before it.",
}
Words = tuple[str, str]
"""A heading, and a sentence or two."""


def briefing(app: Context) -> Words:
    """For someone who has skipped the tutorial."""
    return f"Hold {app.label(Action.THROTTLE)} to set off", (
        f"The clock starts when you do. Answer each horn with {app.label(Action.ACKNOWLEDGE)}, "
        "and stop at each red and stop board. Keep time, and coast when you can."
    )


def signal_meaning(moment: Moment) -> str:
    return _ASPECTS[Aspect(moment.state.aspect)] if moment.state.signal_in_sight else ""


def advice(moment: Moment, app: Context) -> Words:
    heading, text = _emergencies(moment) or _standing(moment) or _moving(moment)
    keys = {action.name.lower(): app.label(action) for action in Action}
    bound = app.keymap.buttons if app.is_pad_in_use else app.keymap.keys
    keys["release"] = keys["throttle" if bound[Action.THROTTLE] else "brake_off"]
    keys["ease"] = keys["brake" if bound[Action.BRAKE] else "throttle_down"]
    for lever, fallback in (("close", "throttle_down"), ("unbrake", "release")):
        keys[lever] = keys["coast" if bound[Action.COAST] else fallback]
    return heading, text.format(**keys)


def _emergencies(moment: Moment) -> Words | None:
    state = moment.state
    if state.outcome:
        return "That is the end of the line", "Your debrief is on its way."
    if state.horn and moment.next_state.horn:
        return "Answer the horn", "Press {acknowledge} now, or the emergency brake comes on."
    if state.tripped_signal >= 0:
        return "You passed the red", "The brakes came on by themselves. Wait for the signaller."
    if state.emergency_applied:
        return "Emergency brake", "It stays on until the train stands. Then hold {throttle}."
    return None


def _standing(moment: Moment) -> Words | None:
    state = moment.state
    to_red_m, to_stop_m = _distances_m(moment)
    if state.speed_mps > 0:
        return None
    if state.dwell_left_s > 0:
        return "At the station", "Wait for the doors to close."
    if to_red_m <= HOLD_ZONE_M:
        return "Well stopped", "Wait here. The signal will clear in a few seconds."
    if to_red_m < NEAR_M:
        return "A little short", f"Draw forward gently with {{throttle}}, to {HOLD_ZONE_M:.0f} m."
    if POOR_STOP_M < to_stop_m < NEARLY_THERE_M:
        return "A little short", "Draw forward gently with {throttle}, up to the stop board."
    is_released = state.released_signal == state.signal_index
    return "The signal has cleared" if is_released else "Set off", "Hold {throttle} to pull away."


def _moving(moment: Moment) -> Words:
    state, speed_mps, demand = moment.state, moment.speed_mps, moment.state.braking_demand
    to_red_m, to_stop_m = _distances_m(moment)
    limit = f"{state.limit_mps * KMH_PER_MPS:.0f} km/h"
    is_braking = state.brake > 0
    is_stopping = is_braking and (to_red_m < HOLD_ZONE_M or to_stop_m < POOR_STOP_M)
    target = _braking_target(moment)
    brakes_at = TIME_TO_BRAKE_FOR_LIMIT if target == _LOWER_LIMIT else TIME_TO_BRAKE
    if is_stopping or demand > (TIME_TO_RELEASE if is_braking else brakes_at):
        return f"Brake for {target}", (
            "Match the brake lever to the mark beside it: {brake} for more, {release} for less."
        )
    if speed_mps > state.limit_mps + 0.3:
        return "Too fast", f"The limit is {limit}. Brake a little with {{brake}}."
    if is_braking:
        return "Let it roll", "Release the brake with {unbrake}."
    if min(to_red_m, to_stop_m) < NEARLY_THERE_M and speed_mps > 1.5:
        return "Nearly there", "Coast with {close}, and be ready to brake."
    if demand > (TIME_TO_COAST_IF_LATE if state.lateness_s > 0 else TIME_TO_COAST):
        return "Coast", "Close the throttle with {close}. Rolling is free, and saved energy scores."
    return _cruising(moment, limit)


def _cruising(moment: Moment, limit: str) -> Words:
    """Each piece of advice holds for a good while, since a restless handle loses points."""
    state = moment.state
    spare_mps, is_late = state.limit_mps - moment.speed_mps, state.lateness_s > LATE_S
    enough_mps = EASING_OFF_MPS if is_late else AT_LIMIT_MPS
    if spare_mps > (enough_mps if state.throttle > 0.5 else WELL_UNDER_LIMIT * state.limit_mps):
        return f"Speed up to {limit}", "Hold {throttle}. A brisk start keeps you to the timetable."
    if is_late and spare_mps > (0 if state.throttle else AT_LIMIT_MPS):
        return "Keep the speed up", (
            f"You are a little late. Set the throttle to {HOLDING_THROTTLE:.0%}: "
            "{throttle} for more, {ease} for less."
        )
    return f"The limit is {limit}", "Close the throttle with {close}. A train rolls a long way."


def _braking_target(moment: Moment) -> str:
    """Whichever of them needs the hardest braking on the level."""
    speed_mps, (to_red_m, to_stop_m) = moment.speed_mps, _distances_m(moment)
    section = moment.journey.scenario.sections[moment.state.section_index]
    targets = {
        "the red": (0.0, to_red_m - RED_STANDOFF_M),
        "the station": (0.0, to_stop_m),
        _LOWER_LIMIT: (section.target_mps, section.target_m - moment.position_m),
    }
    needs = {name: (speed_mps**2 - mps**2) / max(0.1, m) for name, (mps, m) in targets.items()}
    hardest = max(needs, key=needs.__getitem__)
    is_red_unseen = moment.state.perceived_aspect == Aspect.RED and not moment.state.signal_in_sight
    return "what is ahead" if is_red_unseen else hardest


def _distances_m(moment: Moment) -> tuple[float, float]:
    """To a red in sight, if there is one, and to the stop board."""
    state, scenario = moment.state, moment.journey.scenario
    is_red = state.signal_in_sight and state.aspect == Aspect.RED
    red_m = scenario.signals[state.signal_index].position_m if is_red else float("inf")
    stop_m = scenario.stations[state.station_index].stop_m
    return red_m - moment.position_m, stop_m - moment.position_m
