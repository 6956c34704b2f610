"""Recorded drives: the journey, the controls and the trace, so they play after the physics changes.

A file is one gzip stream: a line of JSON, then one fixed-size row for each tick, with the columns
that the JSON names. While a drive goes on its rows are appended, and the JSON gives no scorecard.
"""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic import AwareDatetime, Field

from railsim import __version__
from railsim.driving.run import Run
from railsim.driving.scorecard import Scorecard, scorecard_of
from railsim.files.errors import UserError
from railsim.files.reading import opened, parse_json
from railsim.files.versioned import Document
from railsim.files.writing import Appender, before_power_cut, claim_dated, write_atomically
from railsim.paths import saves_dir, typed_path
from railsim.scenarios.experiments.experiment import Experiment
from railsim.scenarios.journey import Journey
from railsim.sim import PHYSICS_VERSION
from railsim.sim.compiler.records import Table
from railsim.storage.champion import now
from railsim.storage.saved_journey import SavedJourney, restore_journey, save_journey
from railsim.storage.saved_trace import STATE_COLUMNS, ColumnTypes, read_trace, rows_of

RECORDING_SUFFIX = ".drive"
MAX_RECORDING_MB = 512


class RecordingHeader(Document):
    KIND = "recording"
    LIMIT_MB = 32

    name: str = Field(min_length=1, max_length=200)
    driver: str = Field(max_length=200)  # who drove; each tick also says whether a person did
    created: AwareDatetime = Field(default_factory=now)
    software_version: str = __version__
    physics_version: int = PHYSICS_VERSION
    ticks: int | None = Field(None, ge=0)  # absent, like the scorecard, until the file is finished
    scorecard: Scorecard | None = None
    columns: ColumnTypes = Field(STATE_COLUMNS, max_length=1000)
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

    def save(self, path: Path | str, name: str | None = None) -> None:
        path = typed_path(path)
        changes = {
            "name": name or self.header.name,
            "ticks": len(self.trace) - 1,
            "scorecard": self.scorecard(),
            "columns": STATE_COLUMNS,
        }
        content = self.header.model_copy(update=changes).to_bytes(path) + rows_of(self.trace)
        write_atomically(path, gzip.compress(content, compresslevel=1, mtime=0))


def recording_of(run: Run, experiment: Experiment, name: str, driver: str) -> Recording:
    journey = save_journey(run.journey)
    header = RecordingHeader(name=name, driver=driver, experiment=experiment, journey=journey)
    return Recording(header, run.journey, run.trace)


def recordings_dir() -> Path:
    return saves_dir() / "recordings"


def new_recording_path(name: str) -> Path:
    """Claims a file that no other drive has, among the saves."""
    return claim_dated(recordings_dir(), name, RECORDING_SUFFIX)


class Recorder:
    """Writes a drive as it goes, so that a kill loses nothing that `keep_up` has seen."""

    def __init__(
        self, path: Path, run: Run, experiment: Experiment, name: str, driver: str
    ) -> None:
        self.path = path
        self._run = run
        self._header = recording_of(run, experiment, name, driver).header
        self._packer = zlib.compressobj(1, wbits=31)
        self._rows_packed = len(run.trace)
        self._file = Appender(path, self._packed(self._header.to_bytes(path) + rows_of(run.trace)))

    def keep_up(self) -> None:
        """Append the ticks that the run has gained. After a UserError, a later call catches up."""
        fresh = self._run.trace[self._rows_packed :]
        if len(fresh):
            self._rows_packed += len(fresh)
            self._file.append(self._packed(rows_of(fresh)))

    def finish(self) -> Recording:
        """Complete the file, whether or not the run has reached its end. Nothing follows this."""
        Recording(self._header, self._run.journey, self._run.trace).save(self.path)
        return load_recording(self.path)

    def _packed(self, content: bytes) -> bytes:
        return self._packer.compress(content) + self._packer.flush(zlib.Z_SYNC_FLUSH)


def load_recording_header(path: Path) -> RecordingHeader:
    """Quicker than `load_recording`, for listings."""
    with _unpacking(path, RecordingHeader.LIMIT_MB * 2**20) as (header, _):
        return header


def load_recording(path: Path) -> Recording:
    with _unpacking(path) as (header, stream):
        journey = restore_journey(header.journey)
        trace, is_whole = read_trace(stream, header.columns, journey, header.ticks)
        is_finished = header.ticks is not None
        if not len(trace) or (is_finished and not (is_whole and len(trace) - 1 == header.ticks)):
            raise EOFError
    return Recording(header, journey, trace)


@contextmanager
def _unpacking(
    path: Path, bytes_needed: int = -1
) -> Iterator[tuple[RecordingHeader, gzip.GzipFile]]:
    limit_mb = RecordingHeader.LIMIT_MB
    with opened(path, MAX_RECORDING_MB) as file:
        try:
            stream = gzip.GzipFile(fileobj=io.BytesIO(before_power_cut(file.read(bytes_needed))))
            line = stream.readline(limit_mb * 2**20 + 1)
            if len(line) > limit_mb * 2**20:
                raise UserError(f"{path}: its header is larger than the limit of {limit_mb} MB")
            yield RecordingHeader.from_data(parse_json(line, path), path), stream
        except gzip.BadGzipFile, zlib.error:
            raise UserError(f"{path}: not a railsim recording, or damaged") from None
        except EOFError:
            raise UserError(f"{path}: the recording is cut short") from None
        except (ValueError, OverflowError) as error:
            raise UserError(f"{path}: the recording is damaged: {error}") from None
