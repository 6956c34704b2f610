"""The slow work that the window hands to another process."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from railsim.driving.drivers import NetworkDriver
from railsim.driving.scorecard import Summary, summarise
from railsim.evolution.background import background_workers
from railsim.files.errors import UserError
from railsim.processes.watched_call import Tell
from railsim.scenarios.experiments.experiment import Experiment
from railsim.sim.compiler.records import Table
from railsim.storage.catalogue import open_journey
from railsim.storage.champion import Champion
from railsim.storage.recording import (
    RECORDING_SUFFIX,
    Recording,
    load_recording,
    load_recording_header,
    recordings_dir,
)
from railsim.twins.likeness import lookalike
from railsim.twins.making import Progress, make_twin
from railsim.twins.sources import sources_of
from railsim.twins.style import Style, style_of
from railsim.twins.trouble import Survey, Trouble

MOST_OTHER_DRIVES, NEWEST_LOOKED_AT = 11, 200
CURVE_POINTS = 200
"""So few that a message always fits a pipe whole, and reading it never waits for the sender."""


class TwinNews(NamedTuple):
    share: float
    is_test: bool
    curve: Table  # positions and speeds on the first drive's journey


class TwinResult(NamedTuple):
    twin: Champion
    style: Style
    twin_style: Style
    other_drives: int  # by the same driver, which it could also learn from


def twin_job(recording: Recording, with_others: bool, tell: Tell[TwinNews]) -> TwinResult:
    def news_of(progress: Progress) -> TwinNews:
        trace = NetworkDriver(progress.brain()).drive(recording.journey).trace
        some = trace[np.linspace(0, len(trace) - 1, CURVE_POINTS).astype(int)]
        curve = np.rec.fromarrays([some[n] for n in columns], [(n, "f4") for n in columns])
        return TwinNews(progress.share, progress.is_test, curve)

    columns = "position_m", "speed_mps"
    every = [each.recording for each in sources_of([*_others_like(recording), recording])[0]]
    used = every if with_others else [recording]
    made = make_twin(
        used,
        workers=background_workers(),
        on_progress=lambda progress: tell(lambda: news_of(progress)),
    )
    drives = [each.drive for each in sources_of(used)[0]]
    twin_style = lookalike(made.champion.driver(), drives).style
    return TwinResult(made.champion, style_of(drives), twin_style, len(every) - len(used))


def _others_like(recording: Recording) -> Sequence[Recording]:
    """The newest among the saves that have the same driver, oldest first."""
    found: list[Recording] = []
    for path in sorted(recordings_dir().glob(f"*{RECORDING_SUFFIX}"))[::-1][:NEWEST_LOOKED_AT]:
        with suppress(UserError):
            is_same = load_recording_header(path).driver == recording.header.driver
            found += [load_recording(path)] if is_same else []
        if len(found) == MOST_OTHER_DRIVES:
            break
    return found[::-1]


def trouble_job(
    champion: Champion, experiment: Experiment, routes: int, tell: Tell[float]
) -> tuple[Summary, list[Trouble]]:
    survey = Survey(champion.driver())
    for seed in range(routes):
        tell(lambda: len(survey.cards) / routes)
        survey.drive(open_journey(experiment, seed))
    return summarise(survey.cards), survey.troubles()
