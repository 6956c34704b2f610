"""What an instructor would say, knowing no more of the signals than the learner can see."""

from railsim.sim.railway.signals import HOLD_ZONE_M
from railsim.sim.railway.stations import POOR_STOP_M
from railsim.sim.scenario import Aspect
from railsim.ui.input.actions import Action
from railsim.ui.playback.moment import Moment
from railsim.ui.screen import Context
from railsim.units import KMH_PER_MPS

TIME_TO_BRAKE = 0.45
"""The share of full braking at which a learner is told to start."""
NEAR_M = 450.0
CLOSE_TO_LIMIT_MPS = 2.0
_ASPECTS = {
    Aspect.GREEN: ("Green: the line is clear", "A bell will ring as you near it. Carry on."),
    Aspect.DOUBLE_YELLOW: (
        "Two yellows: early warning",
        "The next signal will be yellow. Be ready for the horn: {acknowledge} answers it.",
    ),
    Aspect.YELLOW: (
        "Yellow: expect a red next",
        "You may pass this one. The horn will sound, and you have 2.5 seconds to answer it.",
    ),
}


def briefing(app: Context) -> tuple[str, str]:
    """For someone who has skipped the tutorial."""
    return f"Hold {app.label(Action.THROTTLE)} to set off", (
        f"The clock starts when you do. Answer each horn with {app.label(Action.ACKNOWLEDGE)}. "
        f"Stop within {HOLD_ZONE_M:.0f} m of a red, and within {POOR_STOP_M:.0f} m of a stop board."
    )


def advice(moment: Moment, app: Context) -> tuple[str, str]:
    """A heading and a sentence or two."""
    heading, text = _emergencies(moment) or _stopping(moment) or _running(moment)
    keys = {action.name.lower(): app.label(action) for action in Action}
    bound = app.keymap.buttons if app.is_pad_in_use else app.keymap.keys
    keys["ease"] = app.label(Action.COAST if bound[Action.COAST] else Action.THROTTLE_DOWN)
    keys["release"] = keys["throttle" if bound[Action.THROTTLE] else "brake_off"]
    return heading, text.format(**keys)


def _emergencies(moment: Moment) -> tuple[str, str] | None:
    state = moment.state
    if state.outcome:
        return "That is the end of the line", "Your debrief is on its way."
    if state.horn:
        return (
            "Answer the horn",
            "Press {acknowledge} now. Left unanswered, it sets off the emergency brake.",
        )
    if state.tripped_signal >= 0:
        return "You passed the red", "The brakes came on by themselves. Wait for the signaller."
    if state.emergency_applied:
        return (
            "Emergency brake",
            "It stays on until the train stands. Then hold {throttle} to go on.",
        )
    if moment.speed_mps > state.limit_mps + 0.3:
        return "Too fast", "You are over the limit. Brake a little with {brake}."
    return None


def _stopping(moment: Moment) -> tuple[str, str] | None:
    state, scenario = moment.state, moment.journey.scenario
    to_signal_m = scenario.signals[state.signal_index].position_m - moment.position_m
    to_stop_m = scenario.stations[state.station_index].stop_m - moment.position_m
    is_red = state.signal_in_sight and state.aspect == Aspect.RED
    if state.speed_mps == 0 and is_red and to_signal_m <= HOLD_ZONE_M:
        return "Well stopped", "Wait here. The signal will clear in a few seconds."
    if state.speed_mps == 0 and (is_red or POOR_STOP_M < to_stop_m < NEAR_M / 2):
        within = (
            f"{HOLD_ZONE_M:.0f} m of the red" if is_red else f"{POOR_STOP_M:.0f} m of the board"
        )
        return "A little short", f"Draw forward gently with {{throttle}}, to within {within}."
    if not (is_red or to_stop_m < NEAR_M or state.braking_demand > TIME_TO_BRAKE):
        return None
    target = "the red" if is_red else "the station" if to_stop_m < NEAR_M else "the lower limit"
    if state.braking_demand > TIME_TO_BRAKE or (state.brake > 0 and state.speed_mps > 0):
        return f"Brake for {target}", (
            "Match the brake lever to the advice mark beside it: {brake} for more, "
            "{release} for less."
        )
    if is_red:
        return (
            "Red: stop before it",
            "Trains take a long way to stop. You will be told when to brake.",
        )
    return "Station ahead", "Drive on with {throttle}. The desk counts down to the stop board."


def _running(moment: Moment) -> tuple[str, str]:
    state = moment.state
    if state.speed_mps < 3:
        is_released = state.released_signal == state.signal_index
        heading = "The signal has cleared" if is_released else "Set off"
        return heading, "Hold {throttle} to open the throttle."
    limit = f"{state.limit_mps * KMH_PER_MPS:.0f} km/h"
    if state.limit_mps - state.speed_mps < CLOSE_TO_LIMIT_MPS and state.throttle > 0.2:
        return (
            f"The limit is {limit}",
            "Shut off the throttle with {ease}. A train rolls a long way.",
        )
    if state.signal_in_sight and state.aspect in _ASPECTS:
        return _ASPECTS[Aspect(state.aspect)]
    return f"Keep just under {limit}", "{throttle} gives more throttle and {brake} brakes."
