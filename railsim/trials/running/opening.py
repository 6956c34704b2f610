"""Opens what a user names as a trial: a protocol, or a folder that is already under way."""

import itertools
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from railsim.files.errors import UserError
from railsim.files.writing import file_stem
from railsim.paths import saves_dir, typed_path
from railsim.scenarios.bundled import is_bundled
from railsim.storage.recording import Recording
from railsim.trials.design.benchmarks import drive_benchmarks
from railsim.trials.design.design import Design, PlannedDrive
from railsim.trials.design.from_protocol import design_from
from railsim.trials.design.preview import Preview, preview_of
from railsim.trials.running.folder import TrialFolder, is_trial


class Source(NamedTuple):
    design: Design
    trial: TrialFolder | None  # none for a protocol, whose drives have yet to be driven
    default_folder: Path

    def folder(self, path: Path | None = None) -> TrialFolder:
        path = path or self.default_folder
        if not self.trial and is_trial(path):
            begun = TrialFolder(path)
            if _is_from_another_release(begun.design, self.design):
                return begun
        return TrialFolder.for_design(path, self.design, self.trial)

    def _benchmarks(self, drive: PlannedDrive) -> list[Recording]:
        if self.trial:
            return self.trial.benchmarks(drive)
        return drive_benchmarks(self.design, drive)

    def preview(self) -> Preview:
        return preview_of(self.design, self._benchmarks)


def _is_from_another_release(begun: Design, design: Design) -> bool:
    """One protocol, read with other bundled drivers and defaults. The trial keeps what it had."""
    with suppress(tomllib.TOMLDecodeError):
        is_same = tomllib.loads(begun.protocol_text) == tomllib.loads(design.protocol_text)
        return is_same and _release_of(begun) != _release_of(design)
    return False


def _release_of(design: Design) -> tuple[object, ...]:
    return design.software_version, design.physics_version, design.generator_version


def trials_dir() -> Path:
    return saves_dir() / "trials"


def folder_for(protocol_path: Path, design: Design) -> Path:
    """In the saves. A protocol that has been changed gets a new folder, numbered on."""
    stem = file_stem(protocol_path.stem.lower())
    for number in itertools.count(1):
        path = trials_dir() / (stem if number == 1 else f"{stem}-{number}")
        with suppress(UserError):
            if not is_trial(path):
                break
            begun = TrialFolder(path).design
            if _is_from_another_release(begun, design) or not begun.differences_from(design):
                break
    return path


def open_source(protocol_or_folder: str) -> Source:
    path = typed_path(protocol_or_folder)
    if not is_bundled("protocol", protocol_or_folder) and is_trial(path):
        trial = TrialFolder(path)
        return Source(trial.design, trial, path)
    design = design_from(protocol_or_folder)
    return Source(design, None, folder_for(path, design))
