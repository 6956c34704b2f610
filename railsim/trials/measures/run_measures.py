"""The measures of a drive. One entry here gives a column of runs.csv and its line in the data
dictionary. With `compared`, the report also tests it, and a protocol may name it as an outcome.
"""

import math
import statistics
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from railsim.sim.scenario import BUFFER_GAP_M
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.measures.events import RUN_THROUGH_M, precision_of


class Range(NamedTuple):
    """The values that a measure can take, which decide the kind of its intervals."""

    low: float = -math.inf
    high: float = math.inf
    is_count: bool = False


ANY, AMOUNT, COUNT = Range(), Range(0), Range(0, is_count=True)


class Compared(NamedTuple):
    title: str
    decimals: int
    range: Range
    is_shared: bool = True  # it means the same for a program as for a person
    needs_whole_drive: bool = False  # part of a drive would give a misleading value


class Measure(NamedTuple):
    column: str
    kind: type
    meaning: str
    of: Callable[[RecordedDrive], Any] | None = (
        None  # by default, the scorecard's field of this name
    )
    compared: Compared | None = None

    def value(self, drive: RecordedDrive) -> Any:
        return self.of(drive) if self.of else getattr(drive.card, self.column)


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def from_elsewhere(drive: RecordedDrive) -> None:
    """For a column that the design or a participant's answers fill in."""


def _of_a_person(value: Callable[[RecordedDrive], Any]) -> Callable[[RecordedDrive], Any]:
    return lambda drive: value(drive) if drive.journal else None


def _of_the_task(tally: str) -> Callable[[RecordedDrive], Any]:
    return lambda drive: drive.card.task and getattr(drive.card.task, tally)


def _mean_stop_error_m(drive: RecordedDrive) -> float | None:
    stations = drive.events_called("station")
    errors_m = [stop.stop_error_m for stop in stations]
    no_stand_m = [RUN_THROUGH_M] * len(stations)
    if stations and len(stations) == drive.card.stops_total:
        no_stand_m[-1] = BUFFER_GAP_M
    return mean_of(
        worst_m if error_m is None else abs(error_m)
        for error_m, worst_m in zip(errors_m, no_stand_m, strict=True)
    )


def _missed_stops(drive: RecordedDrive) -> int:
    is_unfinished = drive.card.outcome == "running"
    due = int(drive.trace[-1].station_index) if is_unfinished else drive.card.stops_total
    return due - drive.card.stops_made


def _mean_frame_ms(drive: RecordedDrive) -> float | None:
    counts = drive.logged("frames")
    frames = sum(count.frames or 0 for count in counts)
    return 1000 * sum(count.duration_s or 0.0 for count in counts) / frames if frames else None


def _audio(drive: RecordedDrive) -> str | None:
    states = {entry.audio for entry in drive.logged("audio")}
    return "mixed" if len(states) > 1 else next(iter(states), None)


MEASURES = (
    Measure(
        "started",
        str,
        "When it began (ISO 8601, UTC)",
        lambda d: timestamp(d.header.created),
    ),
    Measure("seed", int, "The seed of the route"),
    Measure("weather", str, "clear, rain or fog"),
    Measure("aids", str, "The cab aids that the condition gives people", from_elsewhere),
    Measure(
        "outcome",
        str,
        "arrived, crashed, stalled, out_of_time, service_failed; running if unfinished",
    ),
    Measure("finished", bool, "The train stood at the terminus"),
    Measure("clean", bool, "All stops made, no red passed or AWS missed, never 10 km/h over"),
    Measure(
        "score",
        float,
        "0 to 100, the same for everyone",
        compared=Compared("Score", 1, Range(0, 100)),
    ),
    Measure("running_time_s", float, "On the railway's clock"),
    Measure("timetable_s", float, "The timetable's running time"),
    Measure(
        "lateness_s",
        float,
        "At the end; negative is early",
        compared=Compared("Lateness (s)", 1, ANY, needs_whole_drive=True),
    ),
    Measure("distance_m", float, "Distance driven"),
    Measure(
        "signals_passed_at_danger", int, "Reds passed", compared=Compared("Reds passed", 2, COUNT)
    ),
    Measure("reds_approached", int, "Held reds met"),
    Measure(
        "crashes",
        int,
        "Into the buffer stop or whatever was on the line",
        compared=Compared("Crashes", 2, Range(0, 1, is_count=True)),
    ),
    Measure("aws_horns", int, "AWS horns that sounded", lambda d: int(d.trace[-1].horns)),
    Measure(
        "aws_missed", int, "Horns not answered in time", compared=Compared("Horns missed", 2, COUNT)
    ),
    Measure(
        "mean_reaction_time_s",
        float,
        "Over the horns that have a reaction time",
        lambda d: mean_of(horn.reaction_time_s for horn in d.events_called("aws_horn")),
        Compared("AWS reaction time (s)", 3, AMOUNT, is_shared=False),
    ),
    Measure(
        "reaction_precision",
        str,
        "frame (real time) for a person, tick for a program",
        lambda d: precision_of(d.entries),
    ),
    Measure(
        "false_presses",
        int,
        "Acknowledgements with no horn or vigilance alarm",
        compared=Compared("False presses", 2, COUNT),
    ),
    Measure(
        "emergency_brakes",
        int,
        "Applications, by the driver or by a protection system",
        compared=Compared("Emergency brakes", 2, COUNT),
    ),
    Measure("tpws_trips", int, "Overspeed sensor interventions"),
    Measure("vigilance_trips", int, "Vigilance device interventions"),
    Measure("microsleeps", int, "Modelled, and so never for a person"),
    Measure(
        "overspeed_s",
        float,
        "Time more than 2 km/h over the limit",
        compared=Compared("Overspeed (s)", 1, AMOUNT),
    ),
    Measure("stops_made", int, "Stops within 10 m of the board"),
    Measure("stops_total", int, "Stops in the timetable"),
    Measure(
        "mean_stop_error_m",
        float,
        f"The mean size of the error at every station reached. Running through counts as "
        f"{RUN_THROUGH_M:g} m, and hitting the buffers as {BUFFER_GAP_M:g} m",
        _mean_stop_error_m,
        Compared("Stop error (m)", 2, AMOUNT),
    ),
    Measure(
        "mean_magnet_speed_kmh",
        float,
        "The mean speed at the magnets of red signals",
        lambda d: mean_of(red.speed_kmh for red in d.events_called("red_signal")),
        Compared("Speed at a red's magnet (km/h)", 1, AMOUNT),
    ),
    Measure("mean_attention", float, "A network's attention output; always 1 for a person"),
    Measure("idle_rate", float, "The share of ticks with neither throttle nor brake"),
    Measure(
        "energy_kwh",
        float,
        "Traction energy at the wheel, with none recovered",
        compared=Compared("Energy (kWh)", 1, AMOUNT, needs_whole_drive=True),
    ),
    Measure(
        "rms_jerk_mps3",
        float,
        "Root mean square of the change in acceleration",
        compared=Compared("RMS jerk (m/s³)", 3, AMOUNT, needs_whole_drive=True),
    ),
    Measure(
        "kss",
        float,
        "Sleepiness rated after this drive, 1 to 9",
        from_elsewhere,
        Compared("Sleepiness (KSS)", 1, Range(1, 9), is_shared=False),
    ),
    Measure(
        "tlx",
        float,
        "Raw NASA-TLX rated after this drive, 0 to 100",
        from_elsewhere,
        Compared("Workload (raw TLX)", 1, Range(0, 100), is_shared=False),
    ),
    Measure(
        "tick_s", float, "The simulation's step", lambda d: float(d.journey.scenario.setup.tick_s)
    ),
    Measure("mean_frame_ms", float, "The window's mean frame time", _mean_frame_ms),
    Measure(
        "frame_stalls",
        int,
        "Frames that took over 100 ms",
        _of_a_person(lambda d: len(d.logged("stall"))),
    ),
    Measure(
        "longest_stall_s",
        float,
        "The longest of those",
        lambda d: max((stall.duration_s or 0.0 for stall in d.logged("stall")), default=None),
    ),
    Measure(
        "paused_s",
        float,
        "Real time spent paused",
        _of_a_person(lambda d: math.fsum(pause.duration_s or 0.0 for pause in d.logged("pause"))),
    ),
    Measure(
        "retimed_s",
        float,
        "Real time spent sped up or slowed down",
        _of_a_person(lambda d: math.fsum(count.retimed_s or 0.0 for count in d.logged("frames"))),
    ),
    Measure("audio", str, "on, muted or unavailable; mixed if it changed during the drive", _audio),
    Measure(
        "sound_check",
        str,
        "heard or not_heard, as the participant said before driving",
        lambda d: d.journal and d.journal.header.sound_check,
    ),
    Measure("system", str, "The operating system", lambda d: d.journal and d.journal.header.system),
    Measure(
        "software_version",
        str,
        "The railsim that ran the drive",
        lambda d: d.header.software_version,
    ),
    Measure(
        "physics_version", int, "The version of its physics", lambda d: d.header.physics_version
    ),
    Measure(
        "missed_stops",
        int,
        "Stops not made within 10 m of the board. In an unfinished drive, only of those reached",
        _missed_stops,
        Compared("Stops missed", 2, COUNT),
    ),
    Measure(
        "hazards_failed",
        int,
        "Placed reds passed, obstructions hit and speed restrictions exceeded",
        lambda d: sum(each.has_failed for each in d.card.events) if d.card.events else None,
        Compared("Placed hazards failed", 2, COUNT),
    ),
    Measure(
        "mean_brake_reaction_s",
        float,
        "Over the signals that went back to red and the obstructions that the driver braked for",
        lambda d: mean_of(
            each.brake_reaction_s
            for each in d.events
            if each.event in ("back_to_red", "obstruction")
        ),
        Compared("Brake reaction time (s)", 3, AMOUNT),
    ),
    Measure("call_hits", int, "The driver's own calls answered in time", _of_the_task("hits")),
    Measure("call_misses", int, "Its own calls not answered in time", _of_the_task("misses")),
    Measure(
        "call_hit_rate",
        float,
        "The share of the driver's own calls that were answered in time",
        lambda d: mean_of(
            each.result == "hit"
            for each in d.events_called("call")
            if each.result in ("hit", "miss")
        ),
        Compared("Share of calls answered", 3, Range(0, 1)),
    ),
    Measure(
        "mean_call_reaction_s",
        float,
        "Over the hits that have a reaction time",
        lambda d: mean_of(
            each.reaction_time_s for each in d.events_called("call") if each.result == "hit"
        ),
        Compared("Call reaction time (s)", 3, AMOUNT),
    ),
    Measure(
        "false_answers",
        int,
        "Presses of the answer button with no call, or for another train's",
        _of_the_task("false_answers"),
        Compared("False answers", 2, COUNT, is_shared=False),
    ),
    Measure(
        "lsl_zero_s",
        float,
        "Lab Streaming Layer's clock at the drive's first frame, if the drive was sent",
        lambda d: next((entry.lsl_zero_s for entry in d.logged("lsl")), None),
    ),
    Measure("desk", str, "What the condition lets the desk tell people", from_elsewhere),
    Measure(
        "score_version", int, "The rules of its score. Scores under other rules do not compare"
    ),
)


def compared_in(measures: Iterable[Measure]) -> dict[str, Compared]:
    return {measure.column: measure.compared for measure in measures if measure.compared}
