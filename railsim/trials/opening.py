"""Opens what a user names as a trial: a protocol, or a folder that is already under way."""

from pathlib import Path
from typing import NamedTuple

from railsim.files.writing import file_stem
from railsim.paths import saves_dir
from railsim.trials.design import Design
from railsim.trials.folder import TrialFolder, is_trial
from railsim.trials.preparing import Benchmarks, design_from, protocol_names


class Source(NamedTuple):
    design: Design
    benchmarks: Benchmarks | None  # none while they have yet to be driven
    default_folder: Path

    def folder(self, path: Path | None = None) -> TrialFolder:
        return TrialFolder.for_design(path or self.default_folder, self.design, self.benchmarks)


def trials_dir() -> Path:
    return saves_dir() / "trials"


def open_source(protocol_or_folder: str) -> Source:
    path = Path(protocol_or_folder).expanduser()
    if protocol_or_folder.strip().lower() not in protocol_names() and is_trial(path):
        trial = TrialFolder(path)
        return Source(trial.design, trial.benchmarks, path)
    return Source(
        design_from(protocol_or_folder), None, trials_dir() / file_stem(path.stem.lower())
    )
