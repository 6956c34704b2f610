"""Opens what a user names as a trial: a protocol, or a folder that is already under way."""

import itertools
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from railsim.files.errors import UserError
from railsim.files.writing import file_stem
from railsim.paths import saves_dir, typed_path
from railsim.scenarios.bundled import is_bundled
from railsim.trials.design.design import Design
from railsim.trials.design.from_protocol import Benchmarks, design_from
from railsim.trials.running.folder import TrialFolder, is_trial


class Source(NamedTuple):
    design: Design
    benchmarks: Benchmarks | None  # none while they have yet to be driven
    default_folder: Path

    def folder(self, path: Path | None = None) -> TrialFolder:
        return TrialFolder.for_design(path or self.default_folder, self.design, self.benchmarks)


def trials_dir() -> Path:
    return saves_dir() / "trials"


def folder_for(protocol_path: Path, design: Design) -> Path:
    """In the saves. A protocol that has been changed gets a new folder, numbered on."""
    stem = file_stem(protocol_path.stem.lower())
    for number in itertools.count(1):
        path = trials_dir() / (stem if number == 1 else f"{stem}-{number}")
        with suppress(UserError):
            if not is_trial(path) or not TrialFolder(path).design.differences_from(design):
                break
    return path


def open_source(protocol_or_folder: str) -> Source:
    path = typed_path(protocol_or_folder)
    if not is_bundled("protocol", protocol_or_folder) and is_trial(path):
        trial = TrialFolder(path)
        return Source(trial.design, trial.benchmarks, path)
    design = design_from(protocol_or_folder)
    return Source(design, None, folder_for(path, design))
