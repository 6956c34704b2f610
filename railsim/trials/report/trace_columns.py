"""What each column of a trace means, for the data dictionary."""

from railsim.sim.driver.outputs import Output
from railsim.sim.driver.sensors import Sensor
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
    "by_person": "A person was driving",
    "fresh_press": "The acknowledge button went down in this tick",
    "closest_stop": "The largest share of the brake needed so far to stop by 5 m beyond a board",
    "speed_past_reds_mps": "The speeds at which reds were passed so far, added up",
    "answer_pressed": "A person pressed the secondary task's button in this tick",
    "obstruction_index": "The next obstruction, from 0",
    "obstruction_seen": "The modelled driver has seen it",
    "obstruction_clears_s": "When it will be cleared; 0 until the train has stood before it",
    "call_is_open": "A call of the secondary task can be answered",
    "looking_away_until_s": "When a driver on equal terms looks back at the line after a call",
    "answer_due_s": "When a program will answer the call",
    "calls": "Calls of the secondary task so far",
    "call_hits": "The driver's own calls answered in time so far",
    "call_misses": "The driver's own calls not answered in time so far",
    "false_answers": "Presses so far with no call, or for another train's",
    "position_m": "Of the front of the train, from the origin",
    "acceleration_mps2": "Over this tick",
    "traction_level": "The share of full traction that has built up",
    "traction_mps2": "Tractive force for each kilogram of inertia",
    "brake_level": "The share of full service braking that has built up",
    "emergency_applied": "The emergency brake is on, for any reason",
    "section_index": "The stretch with one gradient and limit that the train is on, from 0",
    "signal_index": "The next signal, from 0",
    "aspect": f"What the next signal shows: {_ASPECTS}",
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
    "controls_worked_s": "When the driver last worked a control",
    "worked_handle": "Throttle less brake at that time",
    "vigilance_alarm": "The vigilance alarm is sounding",
    "station_index": "The next stop, from 0",
    "dwell_left_s": "Until the doors close",
    "last_stop_error_m": "At the last station, positive beyond the board",
    "lateness_s": "Against the timetable here; negative is early",
    "standing_s": "How long the train has stood without cause",
    "effective_attention": "Modelled attention, after fatigue and familiarity",
    "weariness": "The part of modelled fatigue that comes of time since the last stop",
    "strain": "The part of modelled fatigue that comes of paying attention",
    "asleep_until_s": "When the last modelled microsleep ends",
    "force_mps2": "Traction less braking, for each kilogram of inertia",
    "urge_to_look": "A driver with a person's limits looks at the signal when this reaches 1",
    "looked_s": "When it last looked",
    "misjudgement": "The share by which distances now seem longer to it than they are",
    "reaction_s": "How long its decisions now take to reach its hands, on average",
    "decided_handle": "Its decision on the way, from full brake at -1 to full throttle at 1",
    "decided_handle_due_s": "When that will reach its hand",
    "aimed_handle": "The last decision that has reached its hand",
    "decided_buttons": "Those that it has decided on: 1 for AWS, plus 2 for the emergency brake",
    "decided_buttons_due_s": "When that will reach its hands",
    "aimed_buttons": "The last such decision that has reached its hands",
    "looks": "Its looks at a signal so far",
    "failed_looks": "Those in which it saw only what it expected",
    "timekeeping_credit": "The sum over the stops made so far, each 1 if not late",
    "overspeed_m2ps": "The square of the excess speed, summed over the time so far",
    "worst_overspeed_mps": "The most that the train has been over the limit so far",
    "energy_jpkg": "Traction work at the wheel so far, for each kilogram of inertia",
    "force_changes_mps2": "Every change in traction or braking on the move so far, added up",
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
_SENSED_AS = {
    "workload": "cognitive_load", "sleepiness_kss": "sleepiness", "alertness": "attention",
    "perceived_aspect": "signal_aspect", "limit_mps": "speed_limit", "speed_mps": "current_speed",
}  # fmt: skip
_MEANINGS |= {output.column: output.meaning for output in Output}
_TALLIES = {measure.column: f"{measure.meaning} (so far)" for measure in MEASURES}


def trace_meaning(column: str) -> str:
    sensor = Sensor.__members__.get(_SENSED_AS.get(column, column))
    otherwise = column.replace("_", " ").capitalize() if sensor is None else sensor.meaning
    return (_TALLIES | _MEANINGS).get(column, otherwise)
