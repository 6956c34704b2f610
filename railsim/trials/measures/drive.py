"""One recorded drive, with what its measures are worked out from."""

from functools import cached_property

import numpy as np

from railsim.driving.incidents import incidents_of
from railsim.sim.railway.stations import EXCELLENT_STOP_M, ON_TIME_S
from railsim.storage.recording import Recording
from railsim.trials.journal import Entry, EntryKind, Journal
from railsim.trials.measures.columns import Event
from railsim.trials.measures.events import events_of


class RecordedDrive:
    def __init__(self, recording: Recording, journal: Journal | None = None) -> None:
        """`journal` is a person's, and none for a program."""
        self.header, self.journey, self.trace = recording.header, recording.journey, recording.trace
        self.card = recording.scorecard()
        self.journal = journal
        self.entries = journal.entries if journal else None

    @cached_property
    def events(self) -> list[Event]:
        return events_of(self.journey, self.trace, self.entries)

    def events_called(self, name: str) -> list[Event]:
        return [event for event in self.events if event.event == name]

    def logged(self, kind: EntryKind) -> list[Entry]:
        return self.journal.of_kind(kind) if self.journal else []

    @property
    def has_a_fault(self) -> bool:
        """Something has gone wrong that a fresh attempt would wipe out."""
        final = self.trace[-1]
        return bool(
            incidents_of(self.journey, self.trace)
            or final.false_presses
            or final.closest_call > 1  # too fast to stop at a red
            or final.lateness_s > ON_TIME_S
            or np.abs(self.trace["last_stop_error_m"]).max() > EXCELLENT_STOP_M
        )
