"""A drive's journal: what the trace cannot hold, such as when a key went down.

It is a file of JSON lines: a header, then entries appended as they happen. A kill can only tear
the last line, which is then ignored.
"""

import platform
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import AwareDatetime, Field

from railsim import __version__
from railsim.files.checking import Checked, check
from railsim.files.reading import parse_json, read_bytes
from railsim.files.versioned import Document
from railsim.files.writing import Appender, before_power_cut

JOURNAL_SUFFIX = ".log"
MAX_JOURNAL_MB = 64

Audio = Literal["on", "muted", "unavailable"]
SoundCheck = Literal["heard", "not_heard"]
EntryKind = Literal[
    "horn", "press", "control", "cue", "answer",
    "stall", "pause", "audio", "frames", "lsl", "completed", "aborted",
]  # fmt: skip


def precise_now() -> datetime:
    return datetime.now(UTC)


class JournalHeader(Document):
    KIND = "trial-drive"

    course: int = Field(ge=0)
    started: AwareDatetime = Field(default_factory=precise_now)
    software_version: str = __version__
    system: str = Field(default_factory=platform.system)
    sound_check: SoundCheck | None = None  # a stand-in has none


class Entry(Checked):
    kind: EntryKind
    time_s: float  # on the railway's clock
    clock_s: float = 0.0  # real time since the drive's first frame
    tick: int | None = None  # horn, cue: the tick at which it began
    duration_s: float | None = None  # of a stall, a pause, the frames, or the frame before an act
    frames: int | None = None
    retimed_s: float | None = None  # frames: how much of that was sped up or slowed down
    audio: Audio | None = None
    name: str | None = Field(None, max_length=80)  # cue: what could be seen or heard
    throttle: float | None = None  # control: the desk after the movement
    brake: float | None = None
    emergency: bool | None = None
    lsl_zero_s: float | None = None  # lsl: Lab Streaming Layer's clock when `clock_s` was 0


class Journal(NamedTuple):
    header: JournalHeader
    entries: list[Entry]

    def of_kind(self, kind: EntryKind) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == kind]


class JournalWriter:
    def __init__(self, path: Path, header: JournalHeader) -> None:
        self._file = Appender(path, header.to_bytes(path))

    def add(self, entry: Entry) -> None:
        self._file.append(entry.model_dump_json(exclude_none=True).encode() + b"\n")


def read_journal(path: Path, *, last_only: bool = False) -> Journal:
    first, _, rest = before_power_cut(read_bytes(path, MAX_JOURNAL_MB)).partition(b"\n")
    header = JournalHeader.from_data(parse_json(first, path), path)
    *lines, _torn = rest.split(b"\n")
    lines = lines[-1:] if last_only else lines
    return Journal(header, [check(Entry, parse_json(line, path), path) for line in lines])
