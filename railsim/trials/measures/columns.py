"""The tidy tables. Each field's annotation is its entry in the data dictionary."""

from dataclasses import dataclass
from typing import Annotated

Number = float | None


@dataclass(kw_only=True)
class Who:
    participant: Annotated[str, "The pseudonymous id, or the name of a compared driver"]
    participant_key: Annotated[str, "Unique, and safe from a spreadsheet that takes 007 for 7"]
    role: Annotated[str, "person, stand_in (a program in a person's place), champion or reference"]


@dataclass(kw_only=True)
class ParticipantRow(Who):
    stand_in: Annotated[str | None, "The driver that took a person's place"]
    order: Annotated[int, "The row of the Latin square, from 1"]
    sequence: Annotated[str, "The conditions in the order of that row"]
    enrolled: Annotated[str, "When the id was entered (ISO 8601, UTC)"]
    drives_completed: Annotated[
        int, "Drives that count, so not the practice or unfinished attempts"
    ]
    note: Annotated[str, "The researcher's note"]
    group: Annotated[str, "Their levels of the factors that vary between participants"]
    excluded: Annotated[str, "The exclusion rule that leaves out all their drives, if any"] = ""


@dataclass(kw_only=True)
class WhoAndWhere(Who):
    condition: Annotated[
        str | None, "The condition's name, or practice; empty for a baseline rating"
    ]
    repeat: Annotated[int | None, "Which repeat of the condition, from 1; each has its own route"]
    place: Annotated[
        int | None, "The drive's place in this participant's order, from 1; 0 before that"
    ]
    analysed: Annotated[bool, "Whether the report's figures use this row"]


@dataclass(kw_only=True)
class RunLabel(WhoAndWhere):
    run: Annotated[str, "Joins runs, events and traces"]
    attempt: Annotated[int, "From 1. Above 1, the participant had already seen part of the route"]
    status: Annotated[
        str, "completed (the run ended), aborted (left on purpose) or interrupted (killed)"
    ]
    excluded: Annotated[str, "The protocol's exclusion rule that leaves it out, if any"] = ""


@dataclass(kw_only=True)
class Event:
    event: Annotated[
        str,
        "aws_horn, false_press, red_signal (its magnet was passed at red), station, frame_stall, "
        "pause, call (of the secondary task), a placed event's kind (as it came into sight), or "
        "an incident such as red_passed, overspeed or emergency_brake",
    ]
    time_s: Annotated[float, "On the railway's clock"]
    position_m: Annotated[float, "Of the front of the train"]
    speed_kmh: Annotated[float, "For red_signal, the speed at the magnet"]
    target: Annotated[
        str | None,
        "The station, the signal's number, a placed event's name, or a radio call's train",
    ] = None
    result: Annotated[
        str | None,
        "aws_horn: answered, missed, anticipated (pressed just before it), paused or stalled (the "
        "window was, during it) or cut_short. red_signal: stopped, cleared, passed or cut_short. "
        "station: made or missed. call: hit, miss, ignored, false_alarm or cut_short. A placed "
        "event: stopped, passed, hit, kept, exceeded, crossed, ran_through, stopped_needlessly, "
        "cut_short or not_reached",
    ] = None
    reaction_time_s: Annotated[Number, "From the onset of a horn or a call to the press"] = None
    reaction_precision: Annotated[
        str | None,
        "frame: real time from the frame that started the horn to the one that took the press. "
        "tick: whole ticks, where 0 is a press in the tick that begins with the horn",
    ] = None
    reaction_resolution_s: Annotated[Number, "The length of that frame or tick"] = None
    braking_onset_m: Annotated[
        Number, "How far before the red or the stop board braking for it began"
    ] = None
    braking_onset_s: Annotated[Number, "The time of that onset, on the railway's clock"] = None
    brake_reaction_s: Annotated[
        Number,
        "From a red or a hazard coming into sight to the first movement towards more brake: in "
        "real time for a person, and in whole ticks for a program",
    ] = None
    stop_error_m: Annotated[
        Number, "Where it stood, positive beyond the board; empty if it ran through"
    ] = None
    lateness_s: Annotated[Number, "At a station, against its timetable; negative is early"] = None
    duration_s: Annotated[Number, "Of a stall or a pause, in real time"] = None
    arrival_speed_kmh: Annotated[Number, "On reaching a placed event, unless it stopped"] = None
    margin_m: Annotated[Number, "How far short of a placed event it stood; negative beyond"] = None
    restart_s: Annotated[Number, "From the line being clear to the throttle, in whole ticks"] = None
    excess_kmh: Annotated[Number, "The most that it was over a speed restriction"] = None
    mean_speed_kmh: Annotated[Number, "Through a speed restriction or a fog bank"] = None


@dataclass(kw_only=True)
class Movement:
    time_s: Annotated[float, "On the railway's clock, as the last frame showed it"]
    clock_s: Annotated[float, "Real time since the drive's first frame"]
    throttle: Annotated[float, "After the movement, from 0 to 1"]
    brake: Annotated[float, "After the movement, from 0 to 1"]
    emergency: Annotated[bool, "The emergency button is down"]


@dataclass(kw_only=True)
class RatingRow(WhoAndWhere):
    scale: Annotated[str, "kss or tlx"]
    item: Annotated[str, "sleepiness; or one of the six TLX items, or raw_tlx for their mean"]
    value: Annotated[
        float, "KSS 1 (extremely alert) to 9; TLX 0 to 100, and high performance is failure"
    ]
    given: Annotated[str, "When it was answered (ISO 8601, UTC)"]


@dataclass(kw_only=True)
class AnswerRow(WhoAndWhere):
    questionnaire: Annotated[str, "Its name in the protocol"]
    question: Annotated[str, "Its name in the protocol"]
    answer: Annotated[
        str | None, "As it was given, with several choices parted by ' | '; empty if passed over"
    ]
    item_score: Annotated[Number, "What it adds to a score, after any reversal"]
    given: Annotated[str, "When it was answered (ISO 8601, UTC)"]
