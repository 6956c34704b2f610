"""Recorded drives: the journey, the controls and the trace, so they play after the physics changes.

A file is one gzip stream: a line of JSON, then one fixed-size row for each tick, with the columns
that the JSON names. While a drive goes on its rows are appended, and the JSON gives no scorecard.
"""

import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import AwareDatetime, Field

from railsim import __version__
from railsim.driving.run import Run
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.files.errors import UserError
from railsim.files.reading import parse_json, read_bytes
from railsim.files.versioned import Document
from railsim.files.writing import write_atomically, writing_to
from railsim.scenarios.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.sim import PHYSICS_VERSION
from railsim.sim.records import Table, dtype_of, new_table
from railsim.sim.state import Outcome, State
from railsim.storage.champion import now
from railsim.storage.saved_journey import SavedJourney, restore_journey, save_journey

RECORDING_SUFFIX = ".drive"
MAX_RECORDING_MB = 256
"""Once unpacked: about 60 hours of driving."""
_MAX_HEADER_BYTES = 32 * 2**20
_STATE = dtype_of(State)
_STATE_COLUMNS: Any = {name: _STATE[name].str for name in _STATE.names or ()}


class RecordingHeader(Document):
    KIND = "recording"

    name: str = Field(min_length=1, max_length=200)
    driver: str = Field(max_length=200)  # who drove; each tick also says whether a person did
    created: AwareDatetime = Field(default_factory=now)
    software_version: str = __version__
    physics_version: int = PHYSICS_VERSION
    ticks: int | None = Field(None, ge=0)  # absent, like the scorecard, until the file is finished
    scorecard: Scorecard | None = None
    columns: dict[str, Literal["<f8", "<i4", "|b1"]] = Field(_STATE_COLUMNS, min_length=1)
    experiment: Experiment
    journey: SavedJourney


@dataclass(frozen=True, eq=False)
class Recording:
    header: RecordingHeader
    journey: Journey
    trace: Table

    @property
    def was_interrupted(self) -> bool:
        """The program stopped before it could finish the file."""
        return self.header.ticks is None

    def scorecard(self) -> Scorecard:
        return self.header.scorecard or scorecard_of(self.journey, self.trace)

    def run(self) -> Run:
        return Run(self.journey, self.trace)

    def save(self, path: Path, name: str | None = None) -> None:
        changes = {
            "name": name or self.header.name,
            "ticks": len(self.trace) - 1,
            "scorecard": self.scorecard(),
            "columns": _STATE_COLUMNS,
        }
        content = _header_line(self.header.model_copy(update=changes)) + _rows(self.trace)
        write_atomically(path, gzip.compress(content, compresslevel=1, mtime=0))


def recording_of(run: Run, experiment: Experiment, name: str, driver: str) -> Recording:
    journey = save_journey(run.journey)
    header = RecordingHeader(name=name, driver=driver, experiment=experiment, journey=journey)
    return Recording(header, run.journey, run.trace)


class Recorder:
    """Writes a drive as it goes, so that a kill loses nothing that `keep_up` has seen."""

    def __init__(
        self, path: Path, run: Run, experiment: Experiment, name: str, driver: str
    ) -> None:
        self.path = path
        self._run = run
        self._header = recording_of(run, experiment, name, driver).header
        self._packer = zlib.compressobj(1, wbits=31)
        self._rows_written = len(run.trace)
        write_atomically(path, self._packed(_header_line(self._header) + _rows(run.trace)))

    def keep_up(self) -> None:
        """Append the ticks that the run has gained."""
        fresh = self._run.trace[self._rows_written :]
        if len(fresh):
            self._rows_written += len(fresh)
            with writing_to(self.path), self.path.open("ab") as file:
                file.write(self._packed(_rows(fresh)))

    def finish(self) -> Recording:
        """Complete the file, whether or not the run has reached its end. Nothing follows this."""
        Recording(self._header, self._run.journey, self._run.trace).save(self.path)
        return load_recording(self.path)

    def _packed(self, content: bytes) -> bytes:
        return self._packer.compress(content) + self._packer.flush(zlib.Z_SYNC_FLUSH)


def load_recording_header(path: Path) -> RecordingHeader:
    """Quicker than `load_recording`, for listings."""
    unpacker, packed, line = zlib.decompressobj(31), read_bytes(path, MAX_RECORDING_MB), b""
    while b"\n" not in line and packed and len(line) < _MAX_HEADER_BYTES:
        line += _unpack(unpacker, packed, 2**17, path)
        packed = unpacker.unconsumed_tail
    return _parse_header(line.partition(b"\n")[0], path)


def load_recording(path: Path) -> Recording:
    unpacker = zlib.decompressobj(31)
    content = _unpack(unpacker, read_bytes(path, MAX_RECORDING_MB), MAX_RECORDING_MB * 2**20, path)
    if unpacker.unconsumed_tail:
        raise UserError(f"{path}: unpacks to more than the limit of {MAX_RECORDING_MB} MB")
    line = content[: content.find(b"\n") + 1]
    header = _parse_header(line, path)
    row = np.dtype(list(header.columns.items()))
    count = (len(content) - len(line)) // row.itemsize
    if count == 0 or (
        header.ticks is not None and not (unpacker.eof and count == header.ticks + 1)
    ):
        raise UserError(f"{path}: the recording is cut short")
    saved = np.frombuffer(content, row, count, len(line))
    trace = new_table(State, count, **{n: saved[n] for n in header.columns if n in _STATE_COLUMNS})
    try:
        journey = restore_journey(header.journey)
        _check_trace(journey, trace)
    except (ValueError, OverflowError) as error:
        raise UserError(f"{path}: the recording is damaged: {error}") from None
    return Recording(header, journey, trace)


def _check_trace(journey: Journey, trace: Table) -> None:
    """Compiled code will use these as indexes, unchecked."""
    signals = len(journey.signals)
    for column, low, high in (
        ("section_index", 0, len(journey.scenario.sections) - 1),
        ("station_index", 0, len(journey.stations)),
        ("signal_index", 0, signals),
        ("magnet_index", 0, signals),
        ("tripped_signal", -1, signals - 1),
        ("outcome", 0, max(Outcome)),
        ("aspect", 0, 3),
        ("perceived_aspect", 0, 3),
        ("position_m", 0, 2 * journey.route.length_m),
        ("speed_mps", 0, 1000),
    ):
        if not (low <= trace[column].min() and trace[column].max() <= high):
            raise ValueError(f"{column} is out of range")
    if not np.array_equal(trace["tick"], np.arange(len(trace))):
        raise ValueError("its ticks are out of order")


def _unpack(unpacker: Any, packed: bytes, max_bytes: int, path: Path) -> bytes:
    try:
        return bytes(unpacker.decompress(packed, max_bytes))
    except zlib.error:
        raise UserError(f"{path}: not a railsim recording, or damaged") from None


def _parse_header(line: bytes, path: Path) -> RecordingHeader:
    return RecordingHeader.from_data(parse_json(line, path), path)


def _header_line(header: RecordingHeader) -> bytes:
    return json.dumps(header.to_data(), separators=(",", ":")).encode() + b"\n"


def _rows(trace: Table) -> bytes:
    """Fields are laid out without gaps, so only the padding that ends each row is dropped."""
    used = sum(np.dtype(kind).itemsize for kind in _STATE_COLUMNS.values())
    return trace.view(np.uint8).reshape(len(trace), -1)[:, :used].tobytes()
