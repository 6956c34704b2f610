"""What the organiser's desk shows about one protocol or trial folder."""

from typing import NamedTuple

from railsim.scenarios.bundled import bundled_files
from railsim.trials.design.preview import DrivePreview
from railsim.trials.running.folder import TrialFolder, is_trial
from railsim.trials.running.opening import open_source, trials_dir
from railsim.trials.running.participants import Participant
from railsim.ui.text import minutes_and_seconds
from railsim.ui.widgets.table import Column


class Offer(NamedTuple):
    caption: str
    kind: str
    target: str  # what `open_source` takes


class Enrolled(NamedTuple):
    participant: Participant
    progress: str
    group: str


OFFER_COLUMNS: list[Column[Offer]] = [
    Column("", lambda offer: offer.caption, 2),
    Column("", lambda offer: offer.kind, 1.1, is_number=True),
]
DRIVE_COLUMNS: list[Column[DrivePreview]] = [
    Column("Condition", lambda drive: drive.condition, 2.6),
    Column("Setting", lambda drive: drive.setting, 6),
    Column("Time", lambda drive: minutes_and_seconds(drive.timetable_s), 0.9, is_number=True),
]
ENROLLED_COLUMNS: list[Column[Enrolled]] = [
    Column("Participant", lambda row: row.participant.id, 2),
    Column("Progress", lambda row: row.progress, 2.6),
    Column("Note", lambda row: " · ".join(filter(None, [row.group, row.participant.note])), 3.4),
    Column("Order", lambda row: str(row.participant.order), 0.9, is_number=True),
]


def standing_offers() -> list[Offer]:
    """The bundled protocols, then the trials in the saves."""
    folders = sorted(path for path in trials_dir().glob("*") if is_trial(path))
    offers = [Offer(name, "protocol", name) for name in bundled_files("protocol")]
    return offers + [Offer(path.name, "folder", str(path)) for path in folders]


class Checkup:
    """Making one checks the protocol, and raises UserError if it will not do."""

    def __init__(self, offer: Offer) -> None:
        self.offer = offer
        self.source = open_source(offer.target)
        self.preview = self.source.preview()
        self.path = self.source.default_folder

    def enrolled(self) -> list[Enrolled]:
        if not is_trial(self.path):
            return []
        trial, rows = TrialFolder(self.path), []
        for folder in reversed(trial.participants()):
            steps, total = folder.steps_left(trial.design), len(trial.design.drives_in_order(1))
            done = total - sum(step.kind == "drive" for step in steps)
            progress = f"{done} of {total} drives, unfinished" if steps else "Finished"
            role = " (stand-in)" if folder.participant.stand_in else ""
            group = trial.design.group_of(folder.participant.order)
            rows.append(Enrolled(folder.participant, progress + role, group))
        return rows
