"""A run's row of measures."""

import statistics
from collections.abc import Iterable
from dataclasses import fields
from datetime import UTC, datetime
from typing import Any

from railsim.storage.recording import Recording
from railsim.trials.design.design import Course
from railsim.trials.journal import Journal
from railsim.trials.measures.columns import Event, RunLabel, RunRow
from railsim.trials.measures.events import precision_of

_COLUMNS = {field.name for field in fields(RunRow)}


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return statistics.fmean(known) if known else None


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def run_row(
    label: RunLabel,
    course: Course,
    recording: Recording,
    events: list[Event],
    journal: Journal | None,
) -> RunRow:
    """`journal` is a person's, and none for a program. Ratings are filled in afterwards."""
    header, card = recording.header, recording.scorecard()
    return RunRow(
        **vars(label),
        **card.model_dump(include=_COLUMNS),
        **(_window_measures(journal) if journal else {}),
        started=timestamp(header.created),
        aids=" ".join(course.condition.aids),
        aws_horns=int(recording.trace["horns"][-1]),
        mean_reaction_time_s=mean_of(event.reaction_time_s for event in events),
        reaction_precision=precision_of(journal.entries if journal else None),
        mean_stop_error_m=mean_of(card.stop_errors_m),
        mean_magnet_speed_kmh=mean_of(e.speed_kmh for e in events if e.event == "red_signal"),
        tick_s=float(recording.journey.scenario.setup.tick_s),
        software_version=header.software_version,
        physics_version=header.physics_version,
    )


def _window_measures(journal: Journal) -> dict[str, Any]:
    counts = journal.of_kind("frames")
    frames = sum(count.frames or 0 for count in counts)
    frames_s = sum(count.duration_s or 0.0 for count in counts)
    stalls_s = [stall.duration_s or 0.0 for stall in journal.of_kind("stall")]
    audio = {entry.audio for entry in journal.of_kind("audio")}
    return {
        "mean_frame_ms": 1000 * frames_s / frames if frames else None,
        "frame_stalls": len(stalls_s),
        "longest_stall_s": max(stalls_s, default=None),
        "paused_s": sum((pause.duration_s or 0.0 for pause in journal.of_kind("pause")), 0.0),
        "retimed_s": sum((count.retimed_s or 0.0 for count in counts), 0.0),
        "audio": "mixed" if len(audio) > 1 else next(iter(audio), None),
        "sound_check": journal.header.sound_check,
        "system": journal.header.system,
    }
