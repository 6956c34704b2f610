"""What changes during a run: one train and its driver. A trace is an array of these."""

from collections.abc import Callable
from enum import IntEnum
from typing import Annotated, NamedTuple

from railsim.sim.scenario import TABLES, Aspect, Scenario

Bounds = Callable[[Scenario], tuple[float, float]]


class Outcome(IntEnum):
    RUNNING = 0
    ARRIVED = 1
    CRASHED = 2
    STALLED = 3
    OUT_OF_TIME = 4
    SERVICE_FAILED = 5


class Controls(NamedTuple):
    """The handles and buttons for one tick. Levels run from 0 to 1. A new field goes last."""

    throttle: float = 0.0
    brake: float = 0.0
    emergency: bool = False
    acknowledge: bool = False
    attention: float = 1.0
    by_person: bool = False  # a person brings their own attention, so the gate does not apply


def _row_of(table: str, first: int = 0) -> Bounds:
    """From `first`, one value for each real row and one more: the end marker, or -1 for none."""
    markers = TABLES[table].end_markers
    return lambda scenario: (first, first + len(getattr(scenario, table)) - markers)


def _on_the_line(scenario: Scenario) -> tuple[float, float]:
    return 0, 2 * scenario.setup.length_m


def _one_of(kinds: type[IntEnum]) -> Bounds:
    return lambda _: (0, max(kinds))


def _numbered(kinds: type[IntEnum]) -> str:
    return ", ".join(f"{kind.value} {kind.name.lower().replace('_', ' ')}" for kind in kinds)


class State:
    """Each field has its meaning, for a trial's data dictionary, and may have `Bounds`.

    A saved trace is held to those. Every index needs them, since compiled code checks none.
    """

    tick: Annotated[int, "Steps since the start. A row holds the controls that led to it"]
    time_s: Annotated[float, "On the railway's clock"]
    outcome: Annotated[int, _numbered(Outcome), _one_of(Outcome)]
    # The controls during the tick that led here.
    throttle: Annotated[float, "The throttle's position, 0 to 1"]
    brake: Annotated[float, "The brake's position, 0 to 1"]
    emergency_pressed: Annotated[bool, "The emergency brake button is down"]
    acknowledge_pressed: Annotated[bool, "The acknowledge button is down"]
    attention: Annotated[float, "A program's chosen effort, 0 to 1; always 1 for a person"]
    by_person: Annotated[bool, "A person was driving"]
    fresh_press: Annotated[bool, "The acknowledge button went down in this tick"]
    answer_pressed: Annotated[bool, "A person pressed the secondary task's button in this tick"]
    # Motion, at the front of the train.
    position_m: Annotated[float, "Of the front of the train, from the origin", _on_the_line]
    speed_mps: Annotated[float, "The train's speed", lambda _: (0, 1000)]
    acceleration_mps2: Annotated[float, "Over this tick"]
    traction_level: Annotated[float, "The share of full traction that has built up"]
    traction_mps2: Annotated[float, "Tractive force for each kilogram of inertia"]
    force_mps2: Annotated[float, "Traction less braking, for each kilogram of inertia"]
    brake_level: Annotated[float, "The share of full service braking that has built up"]
    emergency_applied: Annotated[bool, "The emergency brake is on, for any reason"]
    section_index: Annotated[int, "The section of line, from 0", _row_of("sections")]
    limit_mps: Annotated[float, "The speed limit in force"]
    # The next signal.
    signal_index: Annotated[int, "The next signal, from 0", _row_of("signals")]
    aspect: Annotated[int, f"What the next signal shows: {_numbered(Aspect)}", _one_of(Aspect)]
    perceived_aspect: Annotated[int, "What the driver takes it to show", _one_of(Aspect)]
    expected_aspect: Annotated[int, "What the driver expects it to show", _one_of(Aspect)]
    signal_in_sight: Annotated[bool, "The next signal is within sighting distance"]
    red_seen_s: Annotated[float, "When the modelled driver last took the next signal for red"]
    released_signal: Annotated[int, "Held signals up to this one have cleared"]
    release_at_s: Annotated[float, "When a held signal will clear; 0 until the train stands there"]
    approached_signal: Annotated[int, "The last held red that was approached"]
    tripped_signal: Annotated[int, "The red passed, or -1 once it clears", _row_of("signals", -1)]
    # The next obstruction.
    obstruction_index: Annotated[int, "The next obstruction, from 0", _row_of("obstructions")]
    obstruction_seen: Annotated[bool, "The modelled driver has seen it"]
    obstruction_clears_s: Annotated[float, "When it will go; 0 until the train stands before it"]
    # The secondary task.
    call_is_open: Annotated[bool, "A call of the secondary task can be answered"]
    looking_away_until_s: Annotated[float, "When a driver with limits looks back after a call"]
    answer_due_s: Annotated[float, "When a program will answer the call"]
    # Cab protection.
    magnet_index: Annotated[int, "AWS magnets passed", _row_of("signals")]
    horn: Annotated[bool, "The AWS horn is sounding"]
    horn_tick: Annotated[int, "The tick at which it last began"]
    sunflower: Annotated[bool, "The AWS indicator shows an acknowledged warning"]
    controls_worked_s: Annotated[float, "When the driver last worked a control"]
    worked_handle: Annotated[float, "Throttle less brake at that time"]
    vigilance_alarm: Annotated[bool, "The vigilance alarm is sounding"]
    # The next stop.
    station_index: Annotated[int, "The next stop, from 0", _row_of("stations")]
    dwell_left_s: Annotated[float, "Until the doors close"]
    last_stop_error_m: Annotated[float, "At the last station, positive beyond the board"]
    lateness_s: Annotated[float, "Against the timetable here; negative is early"]
    standing_s: Annotated[float, "How long the train has stood without cause"]
    braking_demand: Annotated[float, "The share of service braking that the hardest target needs"]
    # The driver.
    effective_attention: Annotated[float, "Modelled attention, after fatigue and familiarity"]
    alertness: Annotated[
        float, "Rail-002's attention, which fades in the 90 s after a control was last worked"
    ]
    weariness: Annotated[float, "The part of modelled fatigue that comes of time since a stop"]
    strain: Annotated[float, "The part of modelled fatigue that comes of paying attention"]
    fatigue: Annotated[float, "Modelled, 0 to 1"]
    stress: Annotated[float, "Modelled, 0 to 1"]
    workload: Annotated[float, "Modelled, 0 to 1"]
    sleepiness_kss: Annotated[float, "Modelled, on the Karolinska scale from 1 to 9"]
    asleep_until_s: Annotated[float, "When the last modelled microsleep ends"]
    # A driver with a person's limits. It believes `perceived_aspect`.
    urge_to_look: Annotated[float, "A driver with a person's limits looks at the signal at 1"]
    looked_s: Annotated[float, "When it last looked"]
    misjudgement: Annotated[float, "The share by which distances seem longer to it than they are"]
    reaction_s: Annotated[float, "The mean time that its decisions now take to reach its hands"]
    decided_handle: Annotated[float, "Its decision on the way: full brake is -1, full throttle 1"]
    decided_handle_due_s: Annotated[float, "When that will reach its hand"]
    aimed_handle: Annotated[float, "The last decision that has reached its hand"]
    decided_buttons: Annotated[float, "Those on the way: 1 for AWS, plus 2 for the emergency brake"]
    decided_buttons_due_s: Annotated[float, "When that will reach its hands"]
    aimed_buttons: Annotated[float, "The last such decision that has reached its hands"]
    # Tallies.
    looks: Annotated[int, "Its looks at a signal so far"]
    failed_looks: Annotated[int, "Those in which it saw only what it expected"]
    calls: Annotated[int, "Calls of the secondary task so far", _row_of("calls")]
    call_hits: Annotated[int, "The driver's own calls answered in time so far"]
    call_misses: Annotated[int, "The driver's own calls not answered in time so far"]
    false_answers: Annotated[int, "Presses so far with no call, or for another train's"]
    signals_passed_at_danger: Annotated[int, "Reds passed so far"]
    speed_past_reds_mps: Annotated[float, "The speeds at which reds were passed so far, added up"]
    reds_approached: Annotated[int, "Held reds met so far"]
    bells: Annotated[int, "AWS bells so far"]
    horns: Annotated[int, "AWS horns so far"]
    aws_missed: Annotated[int, "Horns not answered in time so far"]
    false_presses: Annotated[int, "Presses with no horn or vigilance alarm so far"]
    emergency_brakes: Annotated[int, "Applications on the move so far, for any cause"]
    tpws_trips: Annotated[int, "Overspeed sensor interventions so far"]
    vigilance_trips: Annotated[int, "Vigilance device interventions so far"]
    microsleeps: Annotated[int, "Modelled microsleeps so far; never a person's"]
    stops_made: Annotated[int, "Stops within 10 m of the board so far", _row_of("stations")]
    stops_excellent: Annotated[int, "Stops within 2 m so far"]
    stops_acceptable: Annotated[int, "Stops 2 to 5 m out so far"]
    idle_ticks: Annotated[int, "Ticks with neither throttle nor brake so far"]
    handle_travel: Annotated[float, "Handle movement so far; from coast to full throttle is 1"]
    stop_error_sum_m: Annotated[float, "The sum of the errors of the stops made so far"]
    near_stop_credit: Annotated[float, "Evolution's credit so far for stations overrun slowly"]
    punctuality_credit: Annotated[float, "The sum over the stops made, each 1 if within 30 s"]
    timekeeping_credit: Annotated[float, "The sum over the stops made, each 1 if not late"]
    overspeed_s: Annotated[float, "Time more than 2 km/h over the limit so far"]
    overspeed_m: Annotated[float, "Distance gained so far by running over the limit"]
    overspeed_m2ps: Annotated[float, "The square of the excess speed, summed over the time so far"]
    worst_overspeed_mps: Annotated[float, "The most that the train has been over the limit so far"]
    energy_jpkg: Annotated[float, "Traction work at the wheel so far, per kilogram of inertia"]
    force_changes_mps2: Annotated[float, "All changes of traction or braking on the move, added up"]
    attention_sum: Annotated[float, "The sum of attention over the ticks so far"]
    closest_call: Annotated[float, "The largest share of service braking yet needed for a red"]
    closest_stop: Annotated[float, "The same, to stop no more than 5 m beyond a station's board"]
    penalty_points: Annotated[float, "Under the Rail-002 paper's rules, so far"]
