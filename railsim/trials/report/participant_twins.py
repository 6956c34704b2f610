"""A twin for each participant. It lives in their folder, so withdrawing them deletes it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from railsim.files.errors import UserError
from railsim.storage.champion import Champion
from railsim.storage.recording import Recording
from railsim.trials.measures.columns import RunLabel
from railsim.trials.measures.drive import RecordedDrive
from railsim.trials.report.rows import ParticipantRows
from railsim.trials.running.folder import TrialFolder
from railsim.trials.running.participants import PARTICIPANT_FILE, ParticipantFolder
from railsim.twins.making import GENERATIONS, make_twin
from railsim.twins.sources import sources_of

TWIN_FILE = "twin.json"


class Fitted(NamedTuple):
    participant: str
    path: Path | None
    remark: str  # how far to trust the twin, or why there is none


def analysed(runs: Sequence[tuple[RunLabel, RecordedDrive]]) -> list[Recording]:
    """Call it once the protocol's exclusions have been applied to the labels."""
    return [Recording(d.header, d.journey, d.trace) for label, d in runs if label.analysed]


def current_twin(folder: Path, recordings: Sequence[Recording]) -> Champion | None:
    """The twin in a participant's folder, if it came from these very drives."""
    with suppress(UserError):
        twin = Champion.load(folder / TWIN_FILE)
        drives = tuple(each.described() for each in sources_of(recordings)[0])
        return twin if twin.twin and twin.twin.drives == drives else None
    return None


def fit_twins(
    path: Path,
    workers: int = 1,
    generations: int = GENERATIONS,
    on_progress: Callable[[float], object] = lambda share: None,
) -> list[Fitted]:
    """For everybody whom the report studies. A twin that is up to date is left as it is."""
    trial = TrialFolder(path)
    folders = trial.participants()
    people = [each for each in folders if not each.participant.stand_in] or folders
    if not people:
        raise UserError(f"{path} has no participants yet")
    fitted: list[Fitted] = []

    def report(share: float) -> None:
        on_progress((len(fitted) + share) / len(people))

    for folder in people:
        try:
            twin = _twin_of(trial, folder, workers, generations, report)
        except UserError as error:
            fitted.append(Fitted(folder.participant.id, None, str(error)))
        else:
            assert twin.twin
            fitted.append(Fitted(folder.participant.id, folder.path / TWIN_FILE, twin.twin.trust))
    return fitted


def _twin_of(
    trial: TrialFolder,
    folder: ParticipantFolder,
    workers: int,
    generations: int,
    report: Callable[[float], None],
) -> Champion:
    runs: list[tuple[RunLabel, RecordedDrive]] = []
    ParticipantRows(trial.design, folder, True, lambda *run: runs.append(run))
    if not (recordings := analysed(runs)):
        raise UserError("None of their drives is analysed")
    if twin := current_twin(folder.path, recordings):
        return twin
    twin = make_twin(
        recordings,
        of=folder.participant.id,
        workers=workers,
        generations=generations,
        on_progress=lambda progress: report(progress.share),
    ).champion
    with trial.changing():
        is_withdrawn = folder.participant.key in trial.withdrawn_keys()
        if is_withdrawn or not (folder.path / PARTICIPANT_FILE).exists():
            raise UserError("They were withdrawn meanwhile")
        twin.save(folder.path / TWIN_FILE)
    return twin
