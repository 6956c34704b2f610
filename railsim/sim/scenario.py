"""What stays fixed during a run: the line, the train, the weather and the rules."""

from enum import IntEnum
from typing import Annotated, NamedTuple, get_args

from railsim.sim.compiler.records import Floats, Table, new_table

FAR_M = 1e9
"""The position of the end markers that spare the step any bounds checks."""
SIGNAL_END_MARKERS = 3
MAGNET_DISTANCE_M = 183.0
CLEAR_SIGHTING_M = 800.0
RED_STANDOFF_M = 25.0
"""How far short of a red a driver aims to stop."""
BUFFER_GAP_M = 20.0
"""From the terminus stop board to the buffer stop."""


class Aspect(IntEnum):
    RED = 0
    YELLOW = 1
    DOUBLE_YELLOW = 2
    GREEN = 3


class Rules(IntEnum):
    """How a run is scored. A saved journey keeps its rules, so that it keeps its score."""

    RAIL_002 = 0  # which also brings that paper's penalties into the step
    FIRST_RELEASE = 1
    WITH_ECONOMY = 2


SCORE_VERSION = max(Rules).value


class Setup:
    """The scalars of a scenario. A field that a saved file lacks takes its default, or else 0."""

    tick_s: float
    max_ticks: int
    noise_seed: int
    length_m: float
    station_count: int
    dwell_s: float
    aws_window_s: float  # to answer the horn
    timetable_s: float
    flat_out_jpkg: float  # the traction work of the fastest run, which economy is judged against
    # Forces are per kilogram of inertia, rotating parts included.
    train_length_m: float
    inertia_kg: float
    gravity_mps2: float
    davis_a_mps2: float
    davis_b_per_s: float
    davis_c_per_m: float
    rated_brake_mps2: float
    service_brake_mps2: float  # as far as the rail allows
    emergency_brake_mps2: float
    build_up_per_s: float
    adhesion_mps2: float
    sighting_m: float
    visibility: float
    familiarity: float
    start_clock_h: float
    start_awake_h: float
    attention_gate: bool
    attention_costs: bool
    pinned_attention: float  # negative when the driver chooses
    circadian_fatigue: bool
    microsleeps: bool
    tpws: bool
    vigilance_device: bool
    score_version: int = Rules.FIRST_RELEASE.value
    # A person's limits, as `Limits` explains them. A network drives with its own in their place.
    has_limits: bool
    look_every_s: float
    misreading: float
    judging_error: float
    reaction_s: float
    slowing: float
    stress_effect: float
    notches: int
    notches_per_s: float
    has_events: bool  # an obstruction or a call, which a run without them never looks up
    # The secondary task.
    answer_window_s: float
    look_away_s: float
    own_call_number: int  # 0 where calls carry no number, and all are the driver's own


class Section:
    """A stretch with one gradient and one limit, as it applies to the front of the train."""

    start_m: float
    end_m: float
    limit_mps: float
    next_limit_mps: float
    gradient: float  # rise over run
    height_m: float
    # Braking work: the kinetic energy per kilogram that full service braking, helped or hindered
    # by gravity, takes out between the origin and a point. Differences give braking curves.
    braking_work_jpkg: float
    braking_mps2: float
    # The lower limit ahead for which braking must start first.
    target_m: float
    target_mps: float
    target_work_jpkg: float
    # What a driver knows of the route: the next lower limit, and the next that is lower still.
    lower_m: float
    lower_mps: float
    lower_still_m: float
    lower_still_mps: float
    gradient_ahead: float
    visibility: float = 1.0  # as far as a fog bank allows
    # The timetable, less dwells.
    due_s: float
    pace_s_per_m: float


class Signal:
    position_m: float
    stop_work_jpkg: float  # braking work at the stand-off point
    occupied_at_s: float  # the train ahead is in this signal's block between these two times
    clear_at_s: float
    hold_s: float  # above 0: red until this long after a train has stood at it
    sighting_m: float = FAR_M  # as far as a fog bank allows
    held_from_m: float  # the hold begins when the train gets here
    tpws_m: float
    tpws_mps: float
    best_aspect: int
    is_dark: bool  # unlit: counts as red until the signaller lets the train by
    magnet_failed: bool
    diverges: bool  # its route indicator is lit


class Station:
    stop_m: float
    stop_work_jpkg: float
    due_s: float


class Waypoint:
    """A point on the path of the train ahead."""

    time_s: float
    rear_m: float


class Obstruction:
    position_m: float = FAR_M
    seen_from_m: float = FAR_M
    stop_work_jpkg: float  # braking work at the stand-off point
    hold_s: float


class Call:
    """One call of the secondary task."""

    time_s: float = FAR_M
    number: int


class Rows(NamedTuple):
    """What a table holds. It ends in markers: rows whose `end_column` is FAR_M or more."""

    layout: type
    end_column: str
    end_markers: int = 1


class Scenario(NamedTuple):
    """A table that may be empty defaults to its end marker alone."""

    setup: Setup
    traction_mps2: Floats  # at each whole km/h
    sections: Annotated[Table, Rows(Section, "end_m")]
    signals: Annotated[Table, Rows(Signal, "position_m", SIGNAL_END_MARKERS)]
    stations: Annotated[Table, Rows(Station, "stop_m")]
    train_ahead: Annotated[Table, Rows(Waypoint, "time_s")]
    obstructions: Annotated[Table, Rows(Obstruction, "seen_from_m")] = new_table(Obstruction, 1)
    calls: Annotated[Table, Rows(Call, "time_s")] = new_table(Call, 1)


TABLES: dict[str, Rows] = {
    name: get_args(Scenario.__annotations__[name])[1] for name in Scenario._fields[2:]
}
