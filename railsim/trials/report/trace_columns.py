"""What each column of a trace means, for the data dictionary."""

from railsim.sim.scenario import Aspect
from railsim.sim.state import Outcome
from railsim.trials.measures.run_measures import MEASURES

_ASPECTS, _OUTCOMES = (
    ", ".join(f"{member.value} {member.name.lower().replace('_', ' ')}" for member in names)
    for names in (Aspect, Outcome)
)
_MEANINGS = {
    "tick": "Steps since the start. A row holds the controls of the step that led to it",
    "time_s": "On the railway's clock",
    "outcome": _OUTCOMES,
    "throttle": "The throttle's position, 0 to 1",
    "brake": "The brake's position, 0 to 1",
    "emergency_pressed": "The emergency brake button is down",
    "acknowledge_pressed": "The acknowledge button is down",
    "attention": "The effort that a program chose to make, 0 to 1; always 1 for a person",
    "by_person": "A person was driving",
    "fresh_press": "The acknowledge button went down in this tick",
    "position_m": "Of the front of the train, from the origin",
    "speed_mps": "The train's speed",
    "acceleration_mps2": "Over this tick",
    "traction_level": "The share of full traction that has built up",
    "traction_mps2": "Tractive force for each kilogram of inertia",
    "brake_level": "The share of full service braking that has built up",
    "emergency_applied": "The emergency brake is on, for any reason",
    "section_index": "The stretch with one gradient and limit that the train is on, from 0",
    "limit_mps": "The speed limit in force",
    "signal_index": "The next signal, from 0",
    "aspect": f"What the next signal shows: {_ASPECTS}",
    "perceived_aspect": "What the modelled driver takes it to show",
    "expected_aspect": "What the last signal and the AWS lead a driver to expect of it",
    "signal_in_sight": "The next signal is within sighting distance",
    "red_seen_s": "When the modelled driver last took the next signal for red",
    "released_signal": "Held signals up to this one have cleared",
    "release_at_s": "When the held signal ahead will clear; 0 until the train has stood at it",
    "approached_signal": "The last held red that was approached",
    "tripped_signal": "The red that was passed, or -1 once it has cleared",
    "magnet_index": "AWS magnets passed",
    "horn": "The AWS horn is sounding",
    "horn_tick": "The tick at which it last began",
    "sunflower": "The AWS indicator shows an acknowledged warning",
    "controls_worked_s": "When the driver last worked a control",
    "worked_handle": "Throttle less brake at that time",
    "vigilance_alarm": "The vigilance alarm is sounding",
    "station_index": "The next stop, from 0",
    "dwell_left_s": "Until the doors close",
    "last_stop_error_m": "At the last station, positive beyond the board",
    "lateness_s": "Against the timetable here; negative is early",
    "standing_s": "How long the train has stood without cause",
    "braking_demand": "The share of service braking that the most pressing target needs",
    "effective_attention": "Modelled attention, after fatigue and familiarity",
    "alertness": "Modelled from control activity alone, 0 to 1",
    "weariness": "The part of modelled fatigue that comes of time since the last stop",
    "strain": "The part of modelled fatigue that comes of paying attention",
    "fatigue": "Modelled, 0 to 1",
    "stress": "Modelled, 0 to 1",
    "workload": "Modelled, 0 to 1",
    "sleepiness_kss": "Modelled, on the Karolinska scale from 1 to 9",
    "asleep_until_s": "When the last modelled microsleep ends",
    "bells": "AWS bells so far",
    "horns": "AWS horns so far",
    "stops_excellent": "Stops within 2 m so far",
    "stops_acceptable": "Stops 2 to 5 m out so far",
    "idle_ticks": "Ticks with neither throttle nor brake so far",
    "handle_travel": "Handle movement so far; from coast to full throttle is 1",
    "stop_error_sum_m": "The sum of the errors of the stops made so far",
    "near_stop_credit": "Evolution's credit so far for stations that were overrun slowly",
    "punctuality_credit": "The sum over the stops made so far, each 1 if on time",
    "overspeed_m": "Distance gained so far by running over the limit",
    "attention_sum": "The sum of attention over the ticks so far",
    "closest_call": "The largest share of service braking needed so far to stop at a red",
    "penalty_points": "Under the Rail-002 paper's rules, so far",
}
_TALLIES = {measure.column: f"{measure.meaning} (so far)" for measure in MEASURES}


def trace_meaning(column: str) -> str:
    return (_TALLIES | _MEANINGS).get(column, column.replace("_", " ").capitalize())
