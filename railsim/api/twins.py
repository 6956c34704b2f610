"""Driving styles and twins, as functions."""

from collections.abc import Iterable

from railsim.api.arguments import NameOrPath, experiment_of, whole_number
from railsim.paths import typed_path
from railsim.scenarios.experiments.experiment import Experiment
from railsim.storage.champion import Champion
from railsim.storage.recording import Recording
from railsim.twins import making
from railsim.twins.portrait import Portrait, portrait_of
from railsim.twins.sources import load_recordings

Drives = Recording | NameOrPath | Iterable[Recording | NameOrPath]


def driving_style(drives: Drives) -> Portrait:
    """How some recordings were driven. Each may be a recording, its file, or a folder of them."""
    return portrait_of(_recordings(drives))


def evolve_twin(
    drives: Drives,
    experiment: Experiment | NameOrPath | None = None,
    *,
    seed: int = 0,
    generations: int = making.GENERATIONS,
    workers: int = 1,
) -> Champion:
    """A champion that drives like some recordings. Save it, and its file is a driver."""
    return making.make_twin(
        _recordings(drives),
        None if experiment is None else experiment_of(experiment),
        seed=whole_number("seed", seed),
        generations=whole_number("generations", generations, least=1),
        workers=whole_number("workers", workers, least=1),
    ).champion


def _recordings(drives: Drives) -> list[Recording]:
    if isinstance(drives, Recording):
        return [drives]
    if isinstance(drives, str | bytes) or not isinstance(drives, Iterable):
        return load_recordings([typed_path(drives)])
    return [recording for each in drives for recording in _recordings(each)]
