"""What changes during a run: one train and its driver. A trace is an array of these."""

from enum import IntEnum
from typing import NamedTuple


class Outcome(IntEnum):
    RUNNING = 0
    ARRIVED = 1
    CRASHED = 2
    STALLED = 3
    OUT_OF_TIME = 4
    SERVICE_FAILED = 5


class Controls(NamedTuple):
    """The handles and buttons for one tick. Levels run from 0 to 1."""

    throttle: float = 0.0
    brake: float = 0.0
    emergency: bool = False
    acknowledge: bool = False
    attention: float = 1.0
    by_person: bool = False  # a person brings their own attention, so the gate does not apply


class State:
    tick: int
    time_s: float
    outcome: int
    # The controls during the tick that led here.
    throttle: float
    brake: float
    emergency_pressed: bool
    acknowledge_pressed: bool
    attention: float
    by_person: bool
    fresh_press: bool
    answer_pressed: bool  # the secondary task's button, which only a person has
    # Motion, at the front of the train.
    position_m: float
    speed_mps: float
    acceleration_mps2: float
    traction_level: float
    traction_mps2: float
    force_mps2: float  # traction less braking
    brake_level: float
    emergency_applied: bool
    section_index: int
    limit_mps: float
    # The next signal.
    signal_index: int
    aspect: int
    perceived_aspect: int
    expected_aspect: int
    signal_in_sight: bool
    red_seen_s: float  # when the driver last took it for red
    released_signal: int  # held signals up to this one have cleared
    release_at_s: float  # 0 until the train has stood at a held signal
    approached_signal: int
    tripped_signal: int  # the red that was passed, or -1 once it has cleared
    # The next obstruction.
    obstruction_index: int
    obstruction_seen: bool
    obstruction_clears_s: float  # 0 until the train has stood before it
    # The secondary task.
    call_is_open: bool
    looking_away_until_s: float
    answer_due_s: float  # when a program's press will come
    # Cab protection.
    magnet_index: int
    horn: bool
    horn_tick: int
    sunflower: bool
    controls_worked_s: float
    worked_handle: float
    vigilance_alarm: bool
    # The next stop.
    station_index: int
    dwell_left_s: float
    last_stop_error_m: float  # positive beyond the board
    lateness_s: float
    standing_s: float
    braking_demand: float
    # The driver.
    effective_attention: float
    alertness: float  # modelled from control activity alone
    weariness: float
    strain: float
    fatigue: float
    stress: float
    workload: float
    sleepiness_kss: float
    asleep_until_s: float
    # A driver with a person's limits. It believes `perceived_aspect`.
    urge_to_look: float  # it looks at 1
    looked_s: float
    misjudgement: float  # the share by which distances seem longer than they are
    reaction_s: float  # how long a decision now takes to reach the hands, on average
    decided_handle: float  # from full brake at -1 to full throttle at 1
    decided_handle_due_s: float
    aimed_handle: float  # the last decision that has reached the hand
    decided_buttons: float  # 1 for the AWS button, plus 2 for the emergency brake
    decided_buttons_due_s: float
    aimed_buttons: float
    # Tallies.
    looks: int
    failed_looks: int
    calls: int
    call_hits: int
    call_misses: int
    false_answers: int
    signals_passed_at_danger: int
    speed_past_reds_mps: float  # added up
    reds_approached: int
    bells: int
    horns: int
    aws_missed: int
    false_presses: int
    emergency_brakes: int
    tpws_trips: int
    vigilance_trips: int
    microsleeps: int
    stops_made: int
    stops_excellent: int
    stops_acceptable: int
    idle_ticks: int
    handle_travel: float  # from coast to full power is 1
    stop_error_sum_m: float
    near_stop_credit: float  # for stations overrun slowly
    punctuality_credit: float  # under the first release's rules, and Rail-002's
    timekeeping_credit: float
    overspeed_s: float
    overspeed_m: float  # distance gained by running over the limit
    overspeed_m2ps: float  # the square of the excess, summed over time
    worst_overspeed_mps: float
    energy_jpkg: float  # traction work at the wheel
    force_changes_mps2: float  # every change in traction or braking on the move, added up
    attention_sum: float
    closest_call: float  # the largest share of service braking ever needed to stop at a red
    closest_stop: float  # the same, to stop no more than 5 m beyond a station's board
    penalty_points: float
